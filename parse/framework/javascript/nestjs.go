package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var nestJS = &fw.Framework{
	Name:      "NestJS",
	Languages: scripts,
	APIs: []fw.API{
		{Modules: "@nestjs/common @nestjs/core", Style: fw.Trimmed, Rules: []fw.Rule{
			{Names: "Controller", On: fw.OnClass, Role: fw.Narrows, Path: "0.path 0"},
			{Names: fw.TitleVerbs + " All", On: fw.OnFunction, Role: fw.Annotates, Method: fw.Named, Path: "0"},
			{Names: "Sse", On: fw.OnFunction, Role: fw.Annotates, Method: "GET", Path: "0"},
			{Names: "setGlobalPrefix", Role: fw.Rebases, Path: "0"},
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
