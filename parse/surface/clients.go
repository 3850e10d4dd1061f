package surface

import (
	"slices"
	"strings"
	"sync"
)

// client is the rules of a library that sends HTTP requests. Names are matched as a library's are.
type client struct {
	keys    words // of languages
	modules words
	types   words // whose values may have a base URL
	// based says that a base URL may be set out of sight, so that a path need not be whole.
	based bool
	calls []clientCall // the first that fits is taken
}

// errand is what a call of a client does.
type errand uint8

const (
	sends      errand = iota
	creates           // gives a new client, whose base URL is url
	configures        // sets the base URL of its receiver
	declares          // says that the class that it decorates stands for a service at url
	describes         // says that the method that it decorates sends a request, if its class stands for a service
	binds             // the same, in any class
)

// clientCall says what some names of a client do.
type clientCall struct {
	names  words
	via    words
	errand errand
	url    slot
	host   slot // for declares: the service's name
	// methods gives the method. Where it is not filled the method is fixed, which may be
	// `named` or `chained`; but if options is filled with something unknown, it may be any.
	methods, options slot
	fixed            string
}

// chained, as a call's method, says that the call before it names one: `get().uri(…)`.
const chained = "chained"

const (
	scripts      words = "javascript typescript"
	axiosValues  words = ". create AxiosInstance Axios"
	pythonValues words = ". api Session session Client AsyncClient ClientSession"
)

var clients = []client{
	{keys: scripts, calls: []clientCall{{names: "fetch $fetch useFetch", url: "0", methods: "1.method", options: "1", fixed: "GET"}}},
	{keys: scripts, modules: "window globalThis self node-fetch cross-fetch isomorphic-fetch undici", calls: []clientCall{
		{names: "fetch node-fetch cross-fetch isomorphic-fetch default request", via: direct, url: "0", methods: "1.method", options: "1", fixed: "GET"},
	}},
	{keys: scripts, modules: "axios", types: "AxiosInstance Axios", based: true, calls: []clientCall{
		{names: "create", via: direct, errand: creates, url: "0.baseURL"},
		{names: lowerVerbs + " postForm putForm patchForm", via: axiosValues, url: "0", fixed: named},
		{names: "axios default request create() AxiosInstance", via: axiosValues, url: "0.url 0", methods: "0.method 1.method", options: "1", fixed: "GET"},
	}},
	{keys: scripts, modules: "ky got", based: true, calls: []clientCall{
		{names: "create extend", via: direct, errand: creates, url: "0.prefixUrl"},
		{names: lowerVerbs, via: ". create extend", url: "0", fixed: named},
		{names: "ky got", via: direct, url: "0", methods: "1.method", options: "1", fixed: "GET"},
	}},
	{keys: scripts, modules: "@angular/common/http", based: true, calls: []clientCall{
		{names: lowerVerbs, via: "HttpClient", url: "0", fixed: named},
		{names: "request", via: "HttpClient", url: "1", methods: "0"},
	}},
	{keys: "python", modules: "requests httpx aiohttp", types: "Client AsyncClient ClientSession", based: true, calls: []clientCall{
		{names: "Client AsyncClient", via: direct, errand: creates, url: "base_url"},
		{names: "ClientSession", via: direct, errand: creates, url: "0 base_url"},
		{names: lowerVerbs, via: pythonValues, url: "0 url", fixed: named},
		{names: "request stream build_request Request", via: pythonValues, url: "1 url", methods: "0 method"},
	}},
	{keys: "python", modules: "urllib.request", calls: []clientCall{
		{names: "urlopen Request", via: direct, url: "0 url", methods: "method", options: "1 data", fixed: "GET"},
	}},
	{keys: "go", modules: "net/http", calls: []clientCall{
		{names: "Get Head Post PostForm", via: ". Client DefaultClient", url: "0", fixed: named},
		{names: "NewRequest", via: direct, url: "1", methods: "0"},
		{names: "NewRequestWithContext", via: direct, url: "2", methods: "1"},
	}},
	{keys: "java kotlin", modules: "org.springframework.web.client org.springframework.web.reactive.function.client", types: "WebClient RestClient", based: true, calls: []clientCall{
		{names: "create builder", via: "WebClient RestClient", errand: creates, url: "0"},
		{names: "baseUrl", errand: configures, url: "0"},
		{names: "uri", via: lowerVerbs + " method", url: "0", fixed: chained},
		{names: "exchange execute", via: "RestTemplate RestOperations", url: "0", methods: "1"},
		{names: "getForObject getForEntity postForObject postForEntity postForLocation patchForObject put delete headForHeaders", via: "RestTemplate RestOperations", url: "0", fixed: named},
	}},
	{keys: "java kotlin", modules: "org.springframework.cloud org.springframework.web", calls: []clientCall{
		{names: "FeignClient", errand: declares, url: "path", host: "0 name value"},
		{names: "HttpExchange", errand: declares, url: "0 value url"},
		{names: "GetMapping PostMapping PutMapping PatchMapping DeleteMapping", errand: describes, url: "0 value path", fixed: named},
		{names: "RequestMapping", errand: describes, url: "0 value path", methods: "method", fixed: "GET"},
		{names: "GetExchange PostExchange PutExchange PatchExchange DeleteExchange", errand: binds, url: "0 value url", fixed: named},
	}},
	{keys: "rust", modules: "reqwest", calls: []clientCall{{names: lowerVerbs, via: ". blocking Client new build", url: "0", fixed: named}}},
}

type clientRule struct {
	*client
	*clientCall
}

// clientIndex holds the rules by the last segment of their names.
var clientIndex = sync.OnceValue(func() map[string][]clientRule {
	index := map[string][]clientRule{}
	for i := range clients {
		for j := range clients[i].calls {
			file(index, clients[i].calls[j].names, clientRule{&clients[i], &clients[i].calls[j]})
		}
	}
	return index
})

// clientRuleFor returns the rule that an external name has, and the qualifiers before its last segment.
func clientRuleFor(language, name string) (_ clientRule, before []string, found bool) {
	for _, r := range clientIndex()[lastSegment(name)] {
		if rest, ok := within(r.modules, name); ok && r.keys.has(language) {
			if before := qualifiers(rest); comesVia(r.via, before) {
				return r, before, true
			}
		}
	}
	return clientRule{}, nil, false
}

func isClientType(language, name string) bool {
	return slices.ContainsFunc(clients, func(c client) bool {
		if last := lastSegment(name); !strings.Contains(string(c.types), last) || !c.types.has(last) {
			return false
		}
		_, ok := within(c.modules, name)
		return ok && c.keys.has(language)
	})
}
