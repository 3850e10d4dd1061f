package jvm

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var springFlows = &flow.Rules{
	Supplied: "@AuthenticationPrincipal @CurrentSecurityContext @Value @Autowired @RequestAttribute @SessionAttribute @Context @Current* " +
		"Model ModelMap ModelAndView BindingResult Errors Authentication RedirectAttributes SessionStatus UriComponentsBuilder Pageable",
	Records: "@Entity @Document @Table @TableName @Embeddable @MappedSuperclass",
	Returns: []flow.Model{
		{Sink: flow.Redirect, Takes: "0", Form: flow.AsBody, When: []flow.Condition{{At: "0", Text: "^redirect:"}}},
		{Sink: flow.HTML, Takes: "0", Form: flow.AsBody, When: []flow.Condition{{At: "0", Text: flow.Markup}}},
		{Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{Type: "String"}, {Type: "@ResponseBody @RestController"}},
			Unless: []flow.Condition{{Type: "*.produces"}, {At: "0", Text: "^(redirect|forward):"}}},
		{Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{Type: "ResponseEntity"}, {At: "0", Text: "."}}, Unless: []flow.Condition{{Type: "*.produces"}}},
	},
	Models: []flow.Model{
		{Modules: "org.springframework.jdbc", Via: "SimpleJdbcInsert SimpleJdbcCall", Names: "execute executeAndReturnKey executeAndReturnKeyHolder", Does: flow.Drops},
		{Modules: "org.springframework", Via: fw.Direct + " view", Names: "RedirectView", Sink: flow.Redirect, Takes: "0"},
		{Modules: "org.springframework", Names: "ModelAndView setViewName", Sink: flow.Redirect, Takes: "0", When: []flow.Condition{{At: "0", Text: "^redirect:"}}},
		{Modules: "org.springframework.http", Names: "location setLocation", Sink: flow.Redirect, Takes: "0"},
		{Modules: "org.springframework.http", Names: "ok body ResponseEntity", Sink: flow.HTML, Takes: "0", Form: flow.AsBody, When: []flow.Condition{{At: "0", Text: flow.Markup}}},
		{Modules: "org.springframework.http", Names: "ok body ResponseEntity", Does: flow.Keeps, From: "0", When: []flow.Condition{{At: "0", Text: `\x00`}},
			Unless: []flow.Condition{{At: "0", Text: flow.Markup}, {At: "2"}}},
		{Modules: "org.springframework.http", Names: "contentType setContentType", Does: flow.SendsData, When: []flow.Condition{{At: "0", Text: flow.NotHTML}}},
		{Modules: "org.springframework.http", Names: "header add set", Sink: flow.Redirect, Takes: "1", When: []flow.Condition{{At: "0", Text: `(?i)(^|\.)location$`}}},
		{Modules: "org.springframework", Via: "ResourceLoader ResourceUtils ApplicationContext", Names: "getResource getFile", Sink: flow.File, Takes: "0"},
		{Modules: "org.springframework.web", Names: "getRequest", Via: "ServletRequestAttributes", Does: flow.Reads, Source: flow.TheRequest},
		{Modules: "org.springframework.expression", Names: "parseExpression parseRaw", Sink: flow.Eval, Takes: "0"},
		{Modules: "org.springframework.ldap", Names: "search", Sink: flow.LDAP, Takes: "0 1", Form: flow.AsMarkup},
		{Modules: "org.springframework.web", Via: "MultipartFile", Names: "transferTo", Sink: flow.File, Takes: "0"},
		{Modules: "org.springframework.core.io", Names: "FileSystemResource UrlResource PathResource ClassPathResource", Sink: flow.File, Takes: "0"},
		{Modules: "org.springframework.util", Via: "FileCopyUtils FileSystemUtils", Names: "copy copyToByteArray deleteRecursively", Sink: flow.File, Takes: "0", When: isFile("0")},
		{Modules: "org.springframework.util", Via: "FileCopyUtils", Names: "copy", Sink: flow.File, Takes: "1", When: isFile("1")},
		{Modules: "org.springframework.web.util", Via: "HtmlUtils JavaScriptUtils", Names: "htmlEscape htmlEscapeDecimal htmlEscapeHex javaScriptEscape", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "org.springframework.web.util", Names: "queryParam queryParams path pathSegment buildAndExpand", Does: flow.Keeps, From: "@"},
		{Modules: "org.springframework.beans", Names: "copyProperties", Does: flow.Extends, From: "0", Into: "1"},
		{Modules: "org.springframework.data", Names: "save saveAndFlush saveAll", Does: flow.Saves, From: "0"},
		{Modules: "org.springframework.web.client", Via: "RestTemplate RestOperations", Sink: flow.Fetch, Takes: "0",
			Names: "put delete postForLocation patchForObject headForHeaders optionsForAllow"},
		{Modules: "org.springframework.web.client org.springframework.web.reactive.function.client", Names: "uri baseUrl create", Sink: flow.Fetch, Takes: "0"},
		{Modules: "org.springframework.util", Via: "SerializationUtils", Names: "deserialize", Sink: flow.Deserialize, Takes: "0"},
		{Modules: "org.springframework.util", Via: "StringUtils", Names: "getFilename getFilenameExtension", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Modules: "org.springframework.ldap", Names: "filter", Sink: flow.LDAP, Takes: "0"},
		{Modules: "org.springframework.ldap", Names: "is like filterEncode nameEncode EqualsFilter", Does: flow.Drops},
	},
}

func isFile(at flow.Places) []flow.Condition { return []flow.Condition{{At: at, Type: "File Path"}} }
