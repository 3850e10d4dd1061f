package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const filterMethods fw.Words = "doFilter doFilterInternal shouldNotFilter filter"

var spring = &fw.Framework{
	Name:      "Spring",
	Languages: both,
	Flows:     springFlows,
	APIs: []fw.API{
		{Modules: "org.springframework.web.bind.annotation org.springframework.stereotype org.springframework.cloud", Rules: []fw.Rule{
			{Names: "Controller RestController", On: fw.OnClass, Role: fw.Narrows},
			{Names: "RequestMapping", On: fw.OnClass, Role: fw.Narrows, Path: "0 value path", Methods: "method"},
			{Names: "FeignClient", On: fw.OnClass, Role: fw.Disowns},
			{Names: "RequestMapping", On: fw.OnFunction, Role: fw.Annotates, Path: "0 value path", Methods: "method"},
			{Names: "GetMapping PostMapping PutMapping PatchMapping DeleteMapping", On: fw.OnFunction, Role: fw.Annotates, Path: "0 value path", Method: fw.Named},
		}},
		{Modules: "org.springframework.kafka org.springframework.amqp org.springframework.jms org.springframework.messaging org.springframework.graphql io.awspring.cloud", Rules: []fw.Rule{
			{Names: "KafkaListener RabbitListener JmsListener SqsListener KafkaHandler RabbitHandler", On: fw.OnFunction, Role: fw.Serves, Class: fw.Consumer, What: "listener", Path: "topics queues destination 0"},
			{Names: "MessageMapping SubscribeMapping", On: fw.OnFunction, Role: fw.Serves, What: "message handler", Path: "0 value"},
			{Names: "QueryMapping MutationMapping SubscriptionMapping SchemaMapping BatchMapping", On: fw.OnFunction, Role: fw.Serves, What: "GraphQL resolver"},
		}},
	},
	Middlewares: []fw.Middlewares{{Modules: "org.springframework jakarta javax", Types: "FilterRegistrationBean", Members: filterMethods, Wraps: []fw.Wrap{
		{Names: "Component Service Configuration", On: fw.OnClass, Bases: "*Filter GenericFilterBean", Reach: fw.Everywhere, Target: fw.Subject},
		{Names: "Bean", On: fw.OnFunction, Bases: "*Filter GenericFilterBean", Reach: fw.Everywhere, Target: fw.Returned},
		{Names: "ControllerAdvice RestControllerAdvice", On: fw.OnClass, Reach: fw.Advised},
		{Names: "ExceptionHandler", On: fw.OnFunction, Reach: fw.ItsClass, Target: fw.Subject, Sometimes: true},
		{Names: "WebFilter", On: fw.OnClass, Reach: fw.Everywhere, Target: fw.Subject, Paths: "0 value urlPatterns", Subtree: true},
		{Names: "addFilter addFilterBefore addFilterAfter addFilterAt", Reach: fw.Everywhere, Target: "0"},
		{Names: "FilterRegistrationBean", Reach: fw.Everywhere, Target: "0", Chains: true},
		{Names: "setFilter", Via: "FilterRegistrationBean", Reach: fw.Earlier, Target: "0"},
		{Names: "addUrlPatterns", Via: "FilterRegistrationBean", Reach: fw.Earlier, Paths: "0+", Subtree: true},
		{Names: "addInterceptor", Via: "InterceptorRegistry", Reach: fw.Everywhere, Target: "0", Members: "preHandle postHandle afterCompletion", Chains: true},
		{Names: "addPathPatterns", Reach: fw.Earlier, Paths: "0+"},
		{Names: "excludePathPatterns", Reach: fw.Earlier, NotPaths: "0+"},
		{Names: "PreAuthorize PostAuthorize Secured RolesAllowed", On: fw.OnDeclaration},
		{Names: "ModelAttribute InitBinder", On: fw.OnFunction, Reach: fw.ItsClass, Target: fw.Subject},
		{Names: "AssertTrue AssertFalse", On: fw.OnFunction, Reach: fw.Takers, Target: fw.Subject},
	}}},
	Wirings: springWirings,
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "org.springframework.jdbc org.springframework.r2dbc", Names: "query queryForObject queryForList queryForMap queryForRowSet queryForStream update batchUpdate execute sql", Text: "0"},
		{Class: fw.RunsCode, Modules: "org.springframework.expression", Names: "parseExpression"},
		{Class: fw.TouchesFile, Modules: "org.springframework.web.multipart", Names: "transferTo"},
		{Class: fw.Connects, Modules: "org.springframework.web.client", Names: "getForObject getForEntity postForObject postForEntity exchange execute retrieve"},
		{Class: fw.Connects, Modules: "org.springframework.web.reactive.function.client", Names: "retrieve exchange"},
	},
	Clients: []fw.Client{
		{Modules: "org.springframework.web.client org.springframework.web.reactive.function.client", Types: "WebClient RestClient", Based: true, Calls: []fw.ClientCall{
			{Names: "create builder", Via: "WebClient RestClient", Errand: fw.Creates, URL: "0"},
			{Names: "baseUrl", Errand: fw.Configures, URL: "0"},
			{Names: "uri", Via: fw.LowerVerbs + " method", URL: "0", Method: fw.Chained},
			{Names: "exchange execute", Via: "RestTemplate RestOperations", URL: "0", Methods: "1"},
			{Names: "getForObject getForEntity postForObject postForEntity postForLocation patchForObject put delete headForHeaders", Via: "RestTemplate RestOperations", URL: "0", Method: fw.Named},
		}},
		{Modules: "org.springframework.cloud org.springframework.web", Calls: []fw.ClientCall{
			{Names: "FeignClient", Errand: fw.Declares, URL: "path", Host: "0 name value"},
			{Names: "HttpExchange", Errand: fw.Declares, URL: "0 value url"},
			{Names: "GetMapping PostMapping PutMapping PatchMapping DeleteMapping", Errand: fw.Describes, URL: "0 value path", Method: fw.Named},
			{Names: "RequestMapping", Errand: fw.Describes, URL: "0 value path", Methods: "method", Method: "GET"},
			{Names: "GetExchange PostExchange PutExchange PatchExchange DeleteExchange", Errand: fw.Binds, URL: "0 value url", Method: fw.Named},
		}},
	},
	Reflection: fw.Reflection{
		Inert: "Transactional Async Cacheable CacheEvict CachePut Retryable PreAuthorize",
	},
}
