package php

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

const (
	httpFoundation fw.Words = `Symfony\Component\HttpFoundation`
	controllers    fw.Words = `Symfony\Bundle\FrameworkBundle\Controller`
)

var symfonyFlows = &flow.Rules{
	Binders:  []flow.Global{{Names: "MapRequestPayload MapQueryString MapUploadedFile", Holds: flow.RemoteData}},
	Supplied: "@Autowire @CurrentUser @MapEntity",
	Request: flow.Request{
		Names: "request req", Open: "Request request req", Paths: "getPathInfo",
		Except: "getClientIp getClientIps getMethod isMethod getLocale getDefaultLocale getPreferredLanguage getScheme getPort getBasePath getBaseUrl " +
			"getScriptName getRequestFormat getPreferredFormat getContentTypeFormat isXmlHttpRequest isSecure hasSession",
	},
	Models: []flow.Model{
		{Modules: httpFoundation, Via: "RequestStack Request", Does: flow.Reads, Source: flow.TheOpenRequest,
			Names: "getCurrentRequest getMainRequest getMasterRequest createFromGlobals"},
		{Modules: httpFoundation, On: requests, Names: "getSession", Does: flow.Reads, Source: flow.TheSession},
		{Modules: anyModule, Names: "getInt getBoolean getAlpha getAlnum getDigits getEnum", Does: flow.Drops},
		{Modules: anyModule, Names: "getRealPath getPathname getMimeType guessExtension guessClientExtension getSize", Does: flow.Drops},
		{Modules: anyModule, Names: "getClientOriginalName getClientOriginalPath", Does: flow.Passes, From: "@", Undoes: flow.File},
		{Modules: anyModule, Names: "getClientOriginalExtension", Does: flow.Passes, From: "@", Cleans: flow.File},
		{Modules: httpFoundation + ` Illuminate\Http`, On: "*file *upload *image *photo *avatar request", Sink: flow.File, Takes: "0", Form: flow.AsMarkup,
			Names: "move store"},
		{Modules: httpFoundation, Via: fw.Direct, Names: "Response", Sink: flow.HTML, Takes: "0 $content", Form: flow.AsMarkup,
			Unless: hasHeaders},
		{Modules: httpFoundation, Via: "Response", Names: "setContent", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup},
		{Modules: httpFoundation + ` Illuminate\Http`, Names: "RedirectResponse setTargetUrl", Sink: flow.Redirect, Takes: "0 $url"},
		{Modules: httpFoundation, Via: fw.Direct, Names: "BinaryFileResponse", Sink: flow.File, Takes: "0 $file"},
		{Modules: httpFoundation, Via: fw.Direct, Names: "Response JsonResponse StreamedResponse", Does: flow.Drops},
		{Modules: controllers, Names: "redirect", Sink: flow.Redirect, Takes: "0 $url"},
		{Modules: controllers, Names: "file", Sink: flow.File, Takes: "0 $file"},
		{Modules: controllers + ` Symfony\Component\Routing`, Does: flow.Drops,
			Names: "render renderView json redirectToRoute generateUrl generate addFlash getParameter createNotFoundException"},
		{Modules: anyModule, On: "*form", Names: "handleRequest", Does: flow.Fills, From: "0", Into: "@"},
		{Modules: anyModule, On: "*form", Names: "createView", Does: flow.Drops},

		{Modules: `Symfony\Component\Process`, Names: "Process", Sink: flow.Exec, Takes: "0 $command", Form: flow.AsCommand},
		{Modules: `Symfony\Component\Process`, Names: "fromShellCommandline", Sink: flow.Exec, Takes: "0 $command"},
		{Modules: `Symfony\Component\Filesystem`, Via: "Filesystem", Names: "dumpFile appendToFile readFile remove mkdir touch chmod", Sink: flow.File, Takes: "0"},
		{Modules: `Symfony\Component\Filesystem`, Via: "Filesystem", Names: "copy rename symlink mirror", Sink: flow.File, Takes: "0 1"},
		{Modules: `Symfony\Component\Filesystem`, Via: "Path", Names: "canonicalize", Does: flow.Converts, From: "0", Cleans: flow.Canonical},
		{Modules: `Symfony\Component\Filesystem`, Via: "Path", Names: "isBasePath", Does: flow.IsInside, From: "1", Key: "0"},
		{Modules: `Symfony\Contracts\HttpClient Symfony\Component\HttpClient`, Names: "request", Sink: flow.Fetch, Takes: "1 $url"},
		{Modules: `Symfony\Component\ExpressionLanguage`, Names: "evaluate compile", Sink: flow.Eval, Takes: "0"},
		{Modules: `Symfony\Component\Yaml`, Names: "parse", Sink: flow.Deserialize, Takes: "0", Does: flow.Passes, From: "0",
			When: []flow.Condition{{At: "1", Text: "PARSE_OBJECT$"}}},
		{Modules: `Symfony\Component\DomCrawler`, Names: "filterXPath evaluate", Sink: flow.XPath, Takes: "0"},
		{Modules: `Symfony\Component\Ldap`, Names: "query", Sink: flow.LDAP, Takes: "0 1"},
		{Modules: `Symfony\Component\Ldap`, Names: "escape", Does: flow.Passes, From: "0", Cleans: flow.LDAP},
		{Modules: `Symfony\Component\HtmlSanitizer`, Names: "sanitize sanitizeFor", Does: flow.Passes, From: "last", Cleans: flow.HTML},
		{Modules: `Symfony\Component\String`, Names: "slug", Does: flow.Drops},
		{Modules: httpFoundation, Via: fw.Direct, Names: "Response", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: sendsHTML},
	},
}
