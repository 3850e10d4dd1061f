package surface

const ecmascriptVerbs = lowerVerbs + " del all"

var ecmascriptRules = language{
	keys: "javascript typescript",
	libraries: []library{
		{framework: "Express", modules: "express express-promise-router express-serve-static-core", types: "() Express Application Router IRouter IRoute", roots: "Express Application", style: trimmed, rules: []rule{
			{names: "express express-promise-router Router", via: direct, role: makes},
			{names: "route", role: derives, path: "0"},
			{names: "use", role: installs, trait: optionalPath, path: "0", target: "0+"},
			{names: "param", role: installs, target: "last"},
			{names: ecmascriptVerbs, trait: optionalPath, method: named, path: "0", target: "last"},
		}},
		{framework: "Koa", modules: "koa koa-router @koa/router", types: "() koa koa-router router Router", style: trimmed, rules: []rule{
			{names: "koa koa-router router Router", via: direct, role: makes, path: "0.prefix"},
			{names: "prefix", role: narrows, path: "0"},
			{names: "use", role: installs, trait: optionalPath, path: "0", target: "0+"},
			{names: ecmascriptVerbs, method: named, path: "0", target: "last"},
		}},
		{framework: "Fastify", modules: "fastify", types: "() fastify FastifyInstance", style: trimmed, rules: []rule{
			{names: "fastify", via: direct, role: makes},
			{names: "register", role: derives, trait: lends, path: "1.prefix"},
			{names: "addHook", role: installs, target: "1"},
			{names: "route", methods: "0.method", path: "0.url 0.path", target: "0.handler"},
			{names: ecmascriptVerbs, method: named, path: "0", target: "1.handler last"},
		}},
		{framework: "Hono", modules: "hono @hono/zod-openapi", types: "Hono OpenAPIHono createApp", style: trimmed, rules: []rule{
			{names: "Hono OpenAPIHono createApp", role: makes},
			{names: "createRoute", role: makes, methods: "0.method", path: "0.path"},
			{names: "basePath", role: derives, path: "0"},
			{names: "route", trait: onlyRouters, path: "0", target: "1"},
			{names: "use", role: installs, trait: optionalPath, path: "0", target: "0+"},
			{names: "on", methods: "0", path: "1", target: "last"},
			{names: "openapi", through: "0", target: "1"},
			{names: ecmascriptVerbs, trait: optionalPath | repeatsPath, method: named, path: "0", target: "last"},
		}},
		{framework: "hapi", modules: "@hapi/hapi hapi", types: "server Server", roots: "Server", rules: []rule{
			{names: "route", trait: perItem, methods: "0.method", path: "0.path", target: "0.handler 0.options.handler 0.config.handler"},
		}},
		{framework: "NestJS", modules: "@nestjs/common @nestjs/core", style: trimmed, rules: []rule{
			{names: "Controller", on: onClass, role: narrows, path: "0.path 0"},
			{names: titleVerbs + " All", on: onFunction, role: annotates, method: named, path: "0"},
			{names: "Sse", on: onFunction, role: annotates, method: "GET", path: "0"},
			{names: "setGlobalPrefix", role: rebases, path: "0"},
		}},
		{framework: "NestJS", modules: "@nestjs/microservices @nestjs/websockets @nestjs/bull", rules: []rule{
			{names: "MessagePattern EventPattern Process", on: onFunction, role: serves, class: consumer, what: "consumer", path: "0"},
			{names: "SubscribeMessage", on: onFunction, role: serves, what: "socket event", path: "0"},
			{names: "GrpcMethod GrpcStreamMethod", on: onFunction, role: serves, what: "gRPC method"},
		}},
		{framework: "GraphQL", modules: "@nestjs/graphql type-graphql", rules: []rule{
			{names: "Query Mutation Subscription ResolveField FieldResolver", on: onFunction, role: serves, what: "resolver"},
		}},
		{framework: "GraphQL", modules: "@apollo/server apollo-server apollo-server-express apollo-server-lambda graphql-yoga @graphql-tools/schema", rules: []rule{
			{names: "ApolloServer createSchema makeExecutableSchema", role: serves, what: "resolver", target: "0.resolvers"},
		}},
		{framework: "tRPC", modules: "@trpc/server", rules: []rule{
			{names: "query mutation subscription", role: serves, what: "procedure", target: "0"},
		}},
		{framework: "Node", modules: "http https http2", rules: []rule{
			{names: "createServer createSecureServer", via: direct, role: serves, what: "HTTP handler", target: "last"},
		}},
		{framework: "Deno", modules: "Deno", rules: []rule{
			{names: "serve", role: serves, what: "HTTP handler", target: "0.handler last"},
		}},
		{framework: "Bun", modules: "Bun bun", rules: []rule{
			{names: "serve", role: serves, what: "HTTP handler", target: "0.fetch"},
			{names: "serve", trait: keyedByPath | also, target: "0.routes"},
		}},
		{framework: "socket.io", modules: "socket.io", types: "() Server Socket Namespace", rules: []rule{
			{names: "on once", role: serves, trait: lends, what: "event", path: "0", target: "1"},
		}},
		{framework: "Electron", modules: "electron", rules: []rule{
			{names: "on once handle handleOnce", via: "ipcMain", role: serves, what: "IPC channel", path: "0", target: "1"},
		}},
		{framework: "Commander", modules: "commander", rules: []rule{
			{names: "action", role: serves, class: command, what: "command", target: "0"},
		}},
		{framework: "BullMQ", modules: "bullmq", rules: []rule{
			{names: "Worker", role: serves, class: consumer, what: "worker", path: "0", target: "1"},
		}},
		{framework: "MCP", modules: "@modelcontextprotocol/sdk @modelcontextprotocol/server", rules: []rule{
			{names: "tool registerTool", role: serves, what: "tool", path: "0", target: "last"},
			{names: "resource registerResource prompt registerPrompt setRequestHandler", role: serves, what: "request handler", path: "0", target: "last"},
		}},
		{framework: "Next.js", rules: []rule{
			{names: "use_server", on: onFunction, role: serves, what: "server action"},
		}},
	},
	exports: []export{
		{framework: "Next.js", names: upperVerbs, under: "app", stems: "route", method: named, route: folderRoute},
		{framework: "Medusa", names: upperVerbs, under: "api", stems: "route", method: named, route: folderRoute},
		{framework: "Next.js", names: upperVerbs, stems: "route", method: named, route: folderRoute},
		{framework: "Next.js", names: "default handler =", under: "pages/api", route: fileRoute},
		{framework: "SvelteKit", names: upperVerbs, under: "routes", stems: "+server", method: named, route: folderRoute},
		{framework: "SvelteKit", names: "load", under: "routes", stems: "+page.server +layout.server", method: "GET", route: folderRoute},
		{framework: "SvelteKit", names: "actions", under: "routes", stems: "+page.server", member: "0.*", method: "POST", route: folderRoute},
		{framework: "Remix", names: "loader", under: "app/routes", method: "GET", route: dottedRoute},
		{framework: "Remix", names: "action", under: "app/routes", method: "POST", route: dottedRoute},
		{framework: "Nuxt", names: "default", under: "server/api server/routes", onlyFunctions: true, route: fileRoute},
		{framework: "Workers", names: "default", member: "0.fetch", what: "fetch handler"},
		{framework: "Workers", names: "default", member: "0.queue", what: "queue consumer", class: consumer},
		{framework: "Lambda", names: "handler lambdaHandler", what: "handler"},
	},
	sinks: []sink{
		{runsCommand, "child_process execa shelljs cross-spawn Bun Deno", direct, "exec execSync execFile execFileSync spawn spawnSync fork execa execaSync execaCommand cross-spawn $ Command"},
		{runsSQL, "pg mysql mysql2 mariadb mssql oracledb sequelize typeorm @libsql/client @planetscale/database", "", "query execute"},
		{runsSQL, "sqlite3 sqlite better-sqlite3 bun:sqlite D1Database", "Database () verbose open .", "run get all each exec prepare query"},
		{runsSQL, "knex kysely drizzle-orm sequelize postgres", "", "raw whereRaw joinRaw orderByRaw havingRaw literal unsafe execute executeTakeFirst"},
		{runsSQL, "@prisma/client", "", "$queryRaw $queryRawUnsafe $executeRaw $executeRawUnsafe"},
		{runsCode, "", "", "eval Function"},
		{runsCode, "vm vm2", "", "runInContext runInNewContext runInThisContext compileFunction Script run"},
		{runsCode, "ejs pug handlebars", direct, "render compile"},
		{deserializes, "node-serialize serialize-to-js v8 js-yaml libxmljs libxmljs2", direct, "unserialize deserialize load loadAll parseXml parseXmlString"},
		{touchesFile, "fs fs-extra graceful-fs Deno", direct, "readFile readFileSync writeFile writeFileSync appendFile appendFileSync createReadStream createWriteStream open openSync " +
			"unlink unlinkSync rm rmSync rmdir rmdirSync rename renameSync mkdir mkdirSync readdir readdirSync copyFile copyFileSync cp symlink chmod copy move remove outputFile readTextFile writeTextFile"},
		{touchesFile, "express", "Response", "sendFile download"},
		{connects, "", "", "fetch WebSocket"},
		{connects, "axios got ky node-fetch cross-fetch undici superagent request needle", ". create AxiosInstance extend", lowerVerbs + " request fetch axios got ky node-fetch cross-fetch"},
		{connects, "http https net tls", direct, "request get connect createConnection"},
	},
}
