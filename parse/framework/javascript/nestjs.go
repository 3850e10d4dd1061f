package javascript

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// nestModules hold the decorators, and the types that an application may be declared with.
const nestModules fw.Words = "@nestjs/common @nestjs/core @nestjs/platform-express @nestjs/platform-fastify"

const nestEnhancers fw.Words = "UseGuards UseInterceptors UsePipes UseFilters"

var nestJS = &fw.Framework{
	Name:      "NestJS",
	Languages: scripts,
	Flows:     nestFlows,
	Wirings:   nestWirings,
	Middlewares: []fw.Middlewares{{Modules: nestModules, Members: "canActivate handleRequest getRequest intercept transform catch use", Wraps: []fw.Wrap{
		{Names: nestEnhancers, On: fw.OnDeclaration, Target: "0+"},
		{Names: nestEnhancers, On: fw.InCall, Reach: fw.ItsFunction, Target: "0+"},
		{Names: "Body Param Query UploadedFile UploadedFiles", On: fw.InCall, Reach: fw.ItsFunction, Target: "0+"},
		{Names: "useGlobalGuards useGlobalInterceptors useGlobalPipes useGlobalFilters", Reach: fw.Everywhere, Target: "0+"},
		{Names: "use", Via: "create INestApplication NestExpressApplication NestFastifyApplication", Reach: fw.Everywhere, Target: "0"},
		{Names: "Module", On: fw.OnClass, Reach: fw.Everywhere, Target: "0.providers", Provides: "APP_GUARD APP_INTERCEPTOR APP_PIPE APP_FILTER"},
		{Names: "apply", Via: "MiddlewareConsumer forRoutes", Reach: fw.Everywhere, Target: "0+", Chains: true},
		{Names: "forRoutes", Reach: fw.Earlier, Paths: "0+", Subtree: true},
		{Names: "exclude", Reach: fw.Earlier, NotPaths: "0+", Subtree: true},
	}}, {Modules: "class-validator class-transformer", Members: "validate", Wraps: []fw.Wrap{
		{Names: "Validate ValidateIf ValidateNested Transform", Reach: fw.Takers, Target: "0"},
		{Names: "registerDecorator", Reach: fw.ItsFunction, Target: "0.validator"},
	}}, {Modules: "@nestjs/passport", Text: fw.AliasName, Members: "validate", Wraps: []fw.Wrap{
		{Names: "AuthGuard", On: fw.InCall, Reach: fw.Enclosing, Target: "0"},
		{Names: "PassportStrategy", Reach: fw.Defines, Alias: "1 0", AliasOf: strategyName, Target: fw.Holder},
	}}},
	APIs: []fw.API{
		{Modules: nestModules, Style: fw.Trimmed, Rules: []fw.Rule{
			{Names: "Controller", On: fw.OnClass, Role: fw.Narrows, Path: "0.path 0", Version: "0.version"},
			{Names: "Version", On: fw.OnFunction, Role: fw.Narrows, Version: "0"},
			{Names: fw.TitleVerbs + " All", On: fw.OnFunction, Role: fw.Annotates, Method: fw.Named, Path: "0"},
			{Names: "Sse", On: fw.OnFunction, Role: fw.Annotates, Method: "GET", Path: "0"},
			{Names: "setGlobalPrefix", Role: fw.Rebases, Path: "0", Target: "1.exclude"},
			{Names: "enableVersioning", Role: fw.Versions, Path: "0.defaultVersion", Flag: "0.type", FlagIs: "URI", Label: "0.prefix", Member: "v"},
			{Names: "Module", On: fw.OnClass, Role: fw.Gathers, Target: "0.controllers"},
			{Names: "register", Via: "RouterModule", Role: fw.Nests, Path: "path", Target: "module", Through: "children"},
		}},
		{Modules: "@nestjs/microservices @nestjs/websockets @nestjs/bull", Rules: []fw.Rule{
			{Names: "MessagePattern EventPattern Process", On: fw.OnFunction, Role: fw.Serves, Class: fw.Consumer, What: "consumer", Path: "0"},
			{Names: "SubscribeMessage", On: fw.OnFunction, Role: fw.Serves, What: "socket event", Path: "0"},
			{Names: "GrpcMethod GrpcStreamMethod", On: fw.OnFunction, Role: fw.Serves, What: "gRPC method"},
		}},
	},
	Reflection: fw.Reflection{
		Hooks: []fw.Convention{
			{Names: ".onModuleInit .onModuleDestroy .onApplication* .beforeApplicationShutdown"},
		},
	},
}

// strategyName returns the name that a strategy of Passport has by default: jwt, for `passport-jwt.Strategy`.
func strategyName(library string) string {
	_, name, _ := strings.Cut(library, "passport-")
	return name[:strings.IndexAny(name+".", "-./")]
}
