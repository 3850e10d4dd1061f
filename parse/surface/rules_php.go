package surface

// laravelResource is the routes of a resource controller, but for its two forms.
var laravelResource = resource{
	collection: "index=GET store=POST",
	item:       "show=GET update=PUT update=PATCH destroy=DELETE",
	key:        "{id}",
}

const (
	phpVerbs         words = "get post put patch delete options any"
	slimRouters      words = "App create createFromContainer group RouteCollectorProxy RouteCollectorProxyInterface"
	laravelDatabases words = `Illuminate\Database Illuminate\Support\Facades\DB DB`
)

var phpRules = language{
	keys:  "php",
	views: views{members: "__invoke=ANY handle=ANY"},
	libraries: []library{
		{framework: "Symfony", modules: `Symfony\Component\Routing Sensio\Bundle\FrameworkExtraBundle Route`, style: concatenated, rules: []rule{
			{names: "Route", on: onClass, role: narrows, path: "0 $path", methods: "$methods"},
			{names: "Route", on: onFunction, role: annotates, path: "0 $path", methods: "$methods"},
		}},
		{framework: "Symfony", modules: `Symfony\Component\Messenger`, rules: []rule{
			{names: "AsMessageHandler", on: onDeclaration, role: serves, class: consumer, what: "message handler"},
		}},
		{framework: "API Platform", modules: `ApiPlatform\Metadata`, rules: []rule{
			{names: "Get GetCollection Post Put Patch Delete", role: serves, what: "operation", path: "$uriTemplate 0", target: "$controller"},
		}},
		{framework: "Laravel", modules: `Illuminate\Support\Facades\Route Route`, rules: []rule{
			{names: phpVerbs, on: inCall, path: "route", target: "handler", method: named},
			{names: "match", on: inCall, methods: "0", path: "route", target: "handler"},
			{names: "resource apiResource", on: inCall, role: makes, flag: "slash", path: "route", target: "handler", resource: &laravelResource},
		}},
		{framework: "Slim", modules: "Slim", types: slimRouters, rules: []rule{
			{names: "App", role: makes},
			{names: "create createFromContainer", via: "AppFactory", role: makes},
			{names: "group", role: derives, trait: lends, path: "0"},
			{names: phpVerbs, via: slimRouters, path: "0", target: "1", method: named},
			{names: "map", via: slimRouters, methods: "0", path: "1", target: "2"},
		}},
		{framework: "WordPress", rules: []rule{
			{names: "add_action add_filter", role: serves, what: "hook", path: "0", target: "1"},
			{names: "add_shortcode", role: serves, what: "shortcode", path: "0", target: "1"},
			{names: "register_rest_route", path: "route", methods: "2.methods", target: "2.callback 2.*.callback"},
		}},
		{framework: "PHP", rules: []rule{
			{names: "superglobals", role: serves, what: "script that reads the request"},
		}},
	},
	declarations: []declaration{
		{framework: "Symfony", what: "command", class: command, names: "execute __invoke", bases: "Command", imports: `Symfony\Component\Console`},
		{framework: "Laravel", what: "command", class: command, names: "handle __invoke", bases: "Command", imports: `Illuminate\Console`},
		{framework: "Laravel", what: "queued job", class: consumer, names: "handle", bases: "ShouldQueue", imports: "Illuminate"},
		{framework: "API Platform", what: "operation", names: "provide process", bases: "ProviderInterface ProcessorInterface", imports: "ApiPlatform"},
	},
	sinks: []sink{
		{runsCommand, "", "", "exec shell_exec system passthru popen proc_open pcntl_exec"},
		{runsCommand, `Symfony\Component\Process`, "", "Process fromShellCommandline"},
		{runsCommand, `Illuminate\Support\Facades\Process`, "", "run start"},
		{runsSQL, "", "", "mysql_query mysqli_query mysqli_real_query mysqli_multi_query mysqli_prepare mysqli_execute_query pg_query pg_query_params pg_prepare sqlsrv_query oci_parse odbc_exec"},
		{runsSQL, "PDO mysqli SQLite3 wpdb", direct, "query exec prepare real_query multi_query execute_query querySingle get_results get_row get_var get_col"},
		{runsSQL, "Doctrine", "", "executeQuery executeStatement executeUpdate createQuery createNativeQuery fetchAllAssociative fetchAssociative fetchOne"},
		{runsSQL, laravelDatabases, "", "raw statement unprepared whereRaw orWhereRaw selectRaw orderByRaw havingRaw groupByRaw fromRaw"},
		{runsSQL, laravelDatabases, ". connection Connection", "select insert update delete"},
		{runsCode, "", "", "eval create_function include include_once require require_once"},
		{runsCode, `Twig Illuminate\Support\Facades\Blade`, "Environment .", "createTemplate compileString"},
		{deserializes, "", "", "unserialize maybe_unserialize yaml_parse simplexml_load_string simplexml_load_file SimpleXMLElement"},
		{deserializes, "DOMDocument", direct, "load loadXML"},
		{touchesFile, "", "", "fopen file file_get_contents file_put_contents readfile unlink rename copy mkdir rmdir chmod chown symlink move_uploaded_file opendir scandir SplFileObject"},
		{touchesFile, `ZipArchive PharData Symfony\Component\Filesystem Illuminate\Support\Facades\Storage Illuminate\Support\Facades\File`, "", "extractTo dumpFile remove put get delete move copy download"},
		{connects, "", "", "curl_exec curl_multi_exec fsockopen stream_socket_client ftp_connect mail wp_remote_get wp_remote_post wp_remote_request"},
		{connects, `GuzzleHttp Illuminate\Support\Facades\Http Symfony\Contracts\HttpClient Psr\Http\Client`, ". Client ClientInterface HttpClientInterface withHeaders withToken timeout", "get post put patch delete request send sendRequest"},
	},
}
