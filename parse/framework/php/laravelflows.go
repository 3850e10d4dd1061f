package php

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

const (
	laravelRequests fw.Words = `Illuminate\Http\Request Illuminate\Foundation\Http\FormRequest request`
	requestFacades  fw.Words = `Illuminate\Support\Facades\Request Illuminate\Support\Facades\Input Request Input`
	sessionFacades  fw.Words = `Illuminate\Support\Facades\Session Session`
	redirectors     fw.Words = `redirect Redirect Illuminate\Support\Facades\Redirect Illuminate\Routing\Redirector`
	responders      fw.Words = `response Response Illuminate\Support\Facades\Response Illuminate\Routing\ResponseFactory Illuminate\Contracts\Routing`
	storages        fw.Words = `Storage Illuminate\Support\Facades\Storage Illuminate\Filesystem\FilesystemAdapter Illuminate\Contracts\Filesystem`
	fileFacades     fw.Words = `File Illuminate\Support\Facades\File Illuminate\Filesystem\Filesystem`
	validators      fw.Words = `validator Validator Illuminate\Support\Facades\Validator`
	strs            fw.Words = `Str Illuminate\Support\Str`

	// inputs are the methods of a request that give one of its items.
	inputs fw.Words = "input get query post string str cookie header json array collect old"
	// requests is how the variables that hold one are spelled.
	requests    fw.Words = "req *request"
	strictRules fw.Words = "integer int numeric decimal digits digits_between boolean bool accepted in enum Enum uuid ulid date date_format timezone " +
		"alpha alpha_num alpha_dash ip ipv4 ipv6 mac_address hex_color"
)

var laravelFlows = &flow.Rules{
	Supplied: "next",
	Request: flow.Request{
		Open: "FormRequest", Sessions: "session",
		Except: "user ip ips method secure ajax pjax wantsJson expectsJson is routeIs has hasAny filled anyFilled missing hasFile hasHeader hasCookie " +
			"boolean integer float date enum enums root isJson fingerprint hasValidSignature",
	},
	Returns: []flow.Model{returnsText},
	Models: []flow.Model{
		{Names: "request", Does: flow.Reads, Source: flow.TheOpenRequest, Unless: []flow.Condition{{At: "0"}}},
		{Names: "request old", Does: flow.Gets, From: "@", Key: "0", Into: "1", Source: flow.TheOpenRequest},
		{Modules: laravelRequests, Via: ". ()", On: requests, Names: inputs, Does: flow.Gets, From: "@", Key: "0", Into: "1"},
		{Modules: laravelRequests, Via: ". ()", On: requests, Names: "file allFiles", Does: flow.Gets, From: "@", Key: "0", Cleans: flow.File | flow.Fetch},
		{Modules: laravelRequests, Via: ". ()", On: requests, Names: "validate", Does: flow.Validates, From: "@", Key: "0", Strict: strictRules},
		{Modules: laravelRequests, Via: ". ()", Names: "validateWithBag", Does: flow.Validates, From: "@", Key: "1", Strict: strictRules},
		{Modules: laravelRequests, Via: ". ()", On: requests, Names: "only", Does: flow.Validates, From: "@", Key: "0+"},
		{Modules: laravelRequests, Via: ". ()", Names: "all except validated safe", Does: flow.Passes, From: "@"},
		{Modules: laravelRequests, Via: ". ()", On: requests, Names: "session", Does: flow.Reads, Source: flow.TheSession},
		{Modules: laravelRequests, Via: ". ()", On: requests, Names: "route", Does: flow.Passes, From: "@", Cleans: flow.Opaque},
		{Modules: `Illuminate\Foundation\Validation Illuminate\Routing\Controller`, Names: "validate", Does: flow.Validates, From: "0", Key: "1", Strict: strictRules},
		{Modules: validators, Via: fw.Direct, Names: "make validator", Does: flow.Validates, From: "0", Key: "1", Strict: strictRules},
		{Modules: validators, Names: "errors messages fails passes", Does: flow.Drops},
		{Modules: validators, Names: "validate validated safe", Does: flow.Keeps, From: "@"},
		{Modules: requestFacades, Via: fw.Direct, Does: flow.Reads, Source: flow.RemoteData,
			Names: inputs + " all only except segment segments path url fullUrl userAgent getContent bearerToken"},
		{Modules: `Cookie Illuminate\Support\Facades\Cookie`, Via: fw.Direct, Names: "get", Does: flow.Reads, Source: flow.RemoteData},
		{Names: "session", Does: flow.Reads, Source: flow.TheSession, Unless: []flow.Condition{{At: "0"}}},
		{Names: "session", Does: flow.Gets, From: "@", Key: "0", Into: "1", Source: flow.TheSession, When: []flow.Condition{{At: "0", Text: "."}}},
		{Names: "session", Does: flow.Extends, From: "0", Source: flow.TheSession},
		{Modules: sessionFacades, Via: fw.Direct, Names: "get pull", Does: flow.Gets, From: "@", Key: "0", Into: "1", Source: flow.TheSession},
		{Modules: sessionFacades, Via: fw.Direct, Names: "put flash", Does: flow.Puts, From: "1", Key: "0", Source: flow.TheSession, When: []flow.Condition{{At: "1"}}},
		{Modules: anyModule, Names: "flash", Does: flow.Puts, From: "1", Key: "0", When: []flow.Condition{{At: "1"}}},

		{Names: "redirect", Sink: flow.Redirect, Takes: "0 $to"},
		{Modules: redirectors, Names: "to away guest secure", Sink: flow.Redirect, Takes: "0 $path"},
		{Modules: redirectors + " back to_route", Names: "route signedRoute temporarySignedRoute action back intended with withErrors withInput withCookie", Does: flow.Drops},
		{Names: "response", Sink: flow.HTML, Takes: "0 $content", Form: flow.AsMarkup, Unless: hasHeaders},
		{Modules: responders, Via: ". ()", Names: "make", Sink: flow.HTML, Takes: "0 $content", Form: flow.AsMarkup,
			Unless: hasHeaders},
		{Modules: `Illuminate\Http`, Via: fw.Direct, Names: "Response", Sink: flow.HTML, Takes: "0 $content", Form: flow.AsMarkup,
			Unless: hasHeaders},
		{Modules: responders, Via: ". ()", Names: "download file", Sink: flow.File, Takes: "0 $file"},
		{Modules: responders, Via: ". ()", Names: "redirectTo redirectGuest", Sink: flow.Redirect, Takes: "0"},
		{Modules: responders, Via: ". ()", Names: "json jsonp view stream streamJson eventStream streamDownload redirectToRoute redirectToAction", Does: flow.Drops},
		{Modules: `Illuminate\Support`, Via: fw.Direct, Names: "HtmlString", Sink: flow.HTML, Takes: "0"},
		{Modules: `Blade Illuminate\Support\Facades\Blade`, Via: fw.Direct, Names: "render compileString", Sink: flow.TemplateSource, Takes: "0"},

		{Modules: storages, Names: "get put append prepend delete download response readStream writeStream deleteDirectory files allFiles", Sink: flow.File, Takes: "0"},
		{Modules: storages, Names: "copy move", Sink: flow.File, Takes: "0 1"},
		{Modules: storages, Names: "putFile putFileAs", Sink: flow.File, Takes: "0 2"},
		{Modules: storages, Names: "exists missing size mimeType lastModified url temporaryUrl disk", Does: flow.Drops},
		{Modules: fileFacades, Via: fw.Direct, Sink: flow.File, Takes: "0",
			Names: "get json lines sharedGet put append prepend replace delete chmod deleteDirectory cleanDirectory makeDirectory ensureDirectoryExists " +
				"glob files allFiles directories getRequire requireOnce"},
		{Modules: fileFacades, Via: fw.Direct, Names: "copy move copyDirectory moveDirectory link", Sink: flow.File, Takes: "0 1"},
		{Modules: anyModule, Names: "storeAs storePubliclyAs", Sink: flow.File, Takes: "0 1"},
		{Modules: anyModule, Names: "storePublicly hashName extension", Does: flow.Drops},
		{Modules: `Http Illuminate\Support\Facades\Http Illuminate\Http\Client`, Names: "get head post put patch delete baseUrl", Sink: flow.Fetch, Takes: "0 $url"},
		{Modules: `Http Illuminate\Support\Facades\Http Illuminate\Http\Client`, Names: "send", Sink: flow.Fetch, Takes: "1 $url"},
		{Modules: `Process Illuminate\Support\Facades\Process Illuminate\Process`, Names: "run start command", Sink: flow.Exec, Takes: "0", Form: flow.AsCommand},
		{Modules: `Artisan Illuminate\Support\Facades\Artisan`, Via: fw.Direct, Names: "call queue", Sink: flow.Exec, Takes: "0"},

		{Names: "abort dd", Does: flow.Halts},
		{Names: "e", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Names: "route action to_route view response config trans_choice bcrypt encrypt auth cache now", Does: flow.Drops},
		{Names: "base_path storage_path public_path resource_path app_path", Does: flow.Passes, From: "0", Cleans: flow.Fetch | flow.Prefixed},
		{Names: "collect optional", Does: flow.Keeps, From: "0"},
		{Names: "data_get", Does: flow.Gets, From: "0", Key: "1", Into: "2"},
		{Modules: `Arr Illuminate\Support\Arr`, Via: fw.Direct, Names: "get", Does: flow.Gets, From: "0", Key: "1", Into: "2"},
		{Modules: `Hash Crypt Auth Cache Config URL View Illuminate\Support\Facades Carbon Illuminate\Support\Carbon`, Does: flow.Drops,
			Names: "make encryptString attempt user route signedRoute parse createFromFormat"},
		{Modules: strs, Via: fw.Direct, Names: "slug length", Does: flow.Drops},
		{Modules: strs, Via: fw.Direct, Names: "isUuid isUlid", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm},
		{Modules: strs, Via: fw.Direct, Names: "startsWith", Does: flow.StartsWith, From: "0", Key: "1"},
		{Modules: `Js Illuminate\Support\Js`, Via: fw.Direct, Names: "from encode", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: responders + ` Illuminate\Http`, Via: ". ()", Names: "response make Response", Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: sendsHTML},
		{Modules: `Cache Illuminate\Support\Facades\Cache`, Names: "remember rememberForever", Does: flow.Passes, From: "last"},
		{Modules: anyModule, Names: "links", Does: flow.Drops},
		{Modules: `League\Flysystem`, Names: "normalizePath", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Modules: "BaconQrCode", Names: "writeString", Does: flow.Drops},
	},
}

// returnsText is for the frameworks that send a string as HTML, and anything else as JSON.
var returnsText = flow.Model{Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{At: "0", Text: "."}}}

// A response that is given headers is a page only if they say so.
var hasHeaders, sendsHTML = []flow.Condition{{At: "2 $headers"}}, []flow.Condition{{At: "2.Content-Type 2.content-type", Text: "html|svg"}}
