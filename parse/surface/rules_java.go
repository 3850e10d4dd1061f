package surface

const servletAPI = "javax.servlet jakarta.servlet"

var javaRules = language{
	keys: "java",
	views: views{
		members: "doGet=GET doPost=POST doPut=PUT doDelete=DELETE doHead=HEAD doOptions=OPTIONS doTrace=TRACE service=ANY handle=ANY",
	},
	libraries: []library{
		{framework: "Spring", modules: "org.springframework.web.bind.annotation org.springframework.stereotype org.springframework.cloud", rules: []rule{
			{names: "Controller RestController", on: onClass, role: narrows},
			{names: "RequestMapping", on: onClass, role: narrows, path: "0 value path", methods: "method"},
			{names: "FeignClient", on: onClass, role: disowns},
			{names: "RequestMapping", on: onFunction, role: annotates, path: "0 value path", methods: "method"},
			{names: "GetMapping PostMapping PutMapping PatchMapping DeleteMapping", on: onFunction, role: annotates, path: "0 value path", method: named},
		}},
		{framework: "Spring WebFlux", modules: "org.springframework.web.reactive.function.server org.springframework.web.servlet.function", rules: []rule{
			{names: upperVerbs, via: "RequestPredicates", role: makes, path: "0", method: named},
			{names: "route", via: "RouterFunctions", role: makes, through: "0", target: "1"},
			{names: "andRoute", through: "0", target: "1"},
			{names: upperVerbs, trait: optionalPath, path: "0", target: "last", method: named},
		}},
		{framework: "Spring", modules: "org.springframework.kafka org.springframework.amqp org.springframework.jms org.springframework.messaging org.springframework.graphql io.awspring.cloud", rules: []rule{
			{names: "KafkaListener RabbitListener JmsListener SqsListener KafkaHandler RabbitHandler", on: onFunction, role: serves, class: consumer, what: "listener", path: "topics queues destination 0"},
			{names: "MessageMapping SubscribeMapping", on: onFunction, role: serves, what: "message handler", path: "0 value"},
			{names: "QueryMapping MutationMapping SubscriptionMapping SchemaMapping BatchMapping", on: onFunction, role: serves, what: "GraphQL resolver"},
		}},
		{framework: "JAX-RS", modules: "javax.ws.rs jakarta.ws.rs org.eclipse.microprofile.rest.client", style: trimmed, rules: []rule{
			{names: "ApplicationPath", on: onClass, role: rebases, path: "0 value"},
			{names: "RegisterRestClient", on: onClass, role: disowns},
			{names: "Path", on: onDeclaration, role: narrows, path: "0 value"},
			{names: upperVerbs, on: onFunction, role: annotates, method: named},
		}},
		{framework: "Micronaut", modules: "io.micronaut.http.annotation io.micronaut.http.client.annotation", style: trimmed, rules: []rule{
			{names: "Controller", on: onClass, role: narrows, path: "0 value"},
			{names: "Client", on: onClass, role: disowns},
			{names: titleVerbs, on: onFunction, role: annotates, path: "0 value uri uris", method: named},
		}},
		{framework: "Servlet", modules: "javax.servlet.annotation jakarta.servlet.annotation", rules: []rule{
			{names: "WebServlet", on: onClass, path: "0 value urlPatterns"},
		}},
		{framework: "Javalin", modules: "io.javalin", types: "Javalin create", roots: "Javalin", rules: []rule{
			{names: lowerVerbs, path: "0", target: "1", method: named},
		}},
		{framework: "HttpServer", modules: "com.sun.net.httpserver", rules: []rule{
			{names: "createContext", path: "0", target: "1"},
		}},
		{framework: "MCP", modules: "org.springframework.ai org.springaicommunity.mcp", rules: []rule{
			{names: "Tool McpTool", on: onFunction, role: serves, what: "tool"},
		}},
	},
	declarations: []declaration{
		{framework: "Servlet", what: "handler", names: "doGet doPost doPut doDelete doHead doOptions doTrace service", bases: "*Servlet", imports: servletAPI, parameters: "*ServletRequest *ServletResponse"},
		{framework: "Servlet", what: "filter", names: "doFilter doFilterInternal", bases: "*Filter GenericFilterBean", imports: servletAPI, parameters: "*ServletRequest *ServletResponse FilterChain"},
		{framework: "gRPC", what: "method", bases: "*ImplBase", imports: "io.grpc", exported: true},
		{framework: "Lambda", what: "handler", names: "handleRequest", bases: "RequestHandler RequestStreamHandler", imports: "com.amazonaws.services.lambda"},
		{
			framework: "Android", what: "component", imports: "android androidx", bases: "*Activity *Service BroadcastReceiver",
			names: "onCreate onStart onResume onNewIntent onActivityResult onReceive onBind onHandleIntent onStartCommand",
		},
	},
	sinks: []sink{
		{runsCommand, "java.lang", "Runtime getRuntime", "exec"},
		{runsCommand, "java.lang", ". ProcessBuilder", "ProcessBuilder command"},
		{runsCommand, "org.apache.commons.exec", "", "execute"},
		{runsSQL, "java.sql javax.sql", "", "execute executeQuery executeUpdate executeLargeUpdate executeBatch addBatch prepareStatement prepareCall"},
		{runsSQL, "org.springframework.jdbc org.springframework.r2dbc", "", "query queryForObject queryForList queryForMap queryForRowSet queryForStream update batchUpdate execute sql"},
		{runsSQL, "javax.persistence jakarta.persistence org.hibernate org.jdbi", "", "createQuery createNativeQuery createSQLQuery createUpdate createMutationQuery"},
		{runsSQL, "org.jooq org.apache.ibatis.session android.database.sqlite", "", "fetch execute resultQuery selectOne selectList rawQuery execSQL"},
		{runsCode, "javax.script groovy org.springframework.expression ognl org.mvel2 bsh", "", "eval evaluate parseExpression parseClass"},
		{runsCode, "java.lang", "Class ClassLoader", "forName loadClass defineClass"},
		{runsCode, "javax.naming", "", "lookup"},
		{deserializes, "java.io java.beans", "ObjectInputStream ObjectInput XMLDecoder", "readObject readUnshared"},
		{deserializes, "org.yaml.snakeyaml com.thoughtworks.xstream com.esotericsoftware.kryo com.alibaba.fastjson org.apache.commons.lang3.SerializationUtils", "", "load loadAs loadAll fromXML readClassAndObject parseObject deserialize"},
		{deserializes, "javax.xml jakarta.xml", "", "parse unmarshal createXMLStreamReader"},
		{touchesFile, "java.io", direct, "FileInputStream FileOutputStream FileReader FileWriter RandomAccessFile"},
		{touchesFile, "java.io", "File", "delete renameTo createNewFile mkdir mkdirs"},
		{touchesFile, "java.nio.file", "Files", "readAllBytes readString readAllLines lines write writeString newInputStream newOutputStream newBufferedReader newBufferedWriter copy move delete deleteIfExists createFile createDirectories"},
		{touchesFile, "org.springframework.web.multipart", "", "transferTo"},
		{connects, "java.net", "", "openConnection openStream Socket send sendAsync"},
		{connects, "org.springframework.web.client", "", "getForObject getForEntity postForObject postForEntity exchange execute retrieve"},
		{connects, "org.springframework.web.reactive.function.client okhttp3 org.apache.http org.apache.hc", "", "retrieve exchange newCall execute"},
	},
}
