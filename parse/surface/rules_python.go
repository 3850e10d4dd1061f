package surface

// restResource is the routes of a Django REST Framework view set.
var restResource = resource{
	collection: "list=GET create=POST",
	item:       "retrieve=GET update=PUT partial_update=PATCH destroy=DELETE",
	key:        "{pk}",
}

var pythonRules = language{
	keys: "python",
	views: views{
		members: "get=GET post=POST put=PUT patch=PATCH delete=DELETE head=HEAD options=OPTIONS " +
			"on_get=GET on_post=POST on_put=PUT on_patch=PATCH on_delete=DELETE",
		hooks: "dispatch dispatch_request setup initial prepare get_* form_* perform_* check_* filter_queryset paginate_queryset " +
			"render_to_response finalize_response test_func has_permission handle_no_permission",
		delegates: "list create retrieve update partial_update destroy",
		provided: []provision{
			{"TemplateView ListView DetailView RedirectView ArchiveIndexView ListAPIView RetrieveAPIView", "get"},
			{"FormView CreateView UpdateView DeleteView LoginView PasswordChangeView PasswordResetView PasswordResetConfirmView ListCreateAPIView", "get post"},
			{"CreateAPIView", "post"},
			{"UpdateAPIView RetrieveUpdateAPIView RetrieveUpdateDestroyAPIView", "put patch"},
			{"DestroyAPIView RetrieveDestroyAPIView RetrieveUpdateDestroyAPIView", "delete"},
			{"RetrieveUpdateAPIView RetrieveDestroyAPIView RetrieveUpdateDestroyAPIView", "get"},
			{"ModelViewSet ReadOnlyModelViewSet ListModelMixin", "list"},
			{"ModelViewSet ReadOnlyModelViewSet RetrieveModelMixin", "retrieve"},
			{"ModelViewSet CreateModelMixin", "create"},
			{"ModelViewSet UpdateModelMixin", "update partial_update"},
			{"ModelViewSet DestroyModelMixin", "destroy"},
		},
	},
	libraries: []library{
		{framework: "Flask", modules: "flask quart apiflask flask_smorest", types: "Flask Blueprint Quart APIFlask APIBlueprint Api", roots: "Flask Quart", rules: []rule{
			{names: "Flask Quart APIFlask", role: makes},
			{names: "Blueprint APIBlueprint", role: makes, path: "url_prefix"},
			{names: "register_blueprint", trait: onlyRouters | overridesPath, path: "url_prefix", target: "0 blueprint"},
			{names: "route websocket", on: onDeclaration, path: "0 rule", methods: "methods", method: "GET"},
			{names: lowerVerbs, on: onDeclaration, path: "0 rule", method: named},
			{names: "add_url_rule", path: "0 rule", target: "view_func 2", methods: "methods", method: "GET"},
			{names: "before_request after_request teardown_request errorhandler url_value_preprocessor", role: installs, target: "last"},
			{names: "command", via: "cli AppGroup group group()", on: onFunction, role: serves, class: command, what: "command", path: "0"},
		}},
		{framework: "Flask-RESTful", modules: "flask_restful flask_restx flask_restplus", types: "Api Namespace", rules: []rule{
			{names: "Api", role: makes, path: "prefix", parent: "0 app"},
			{names: "Namespace", role: makes, path: "path 0 name"},
			{names: "namespace", role: derives, path: "path 0 name"},
			{names: "add_namespace", trait: onlyRouters | overridesPath, path: "path 1", target: "0"},
			{names: "add_resource", path: "1+", target: "0"},
			{names: "route resource", on: onClass, path: "0+"},
		}},
		{framework: "FastAPI", modules: "fastapi", types: "FastAPI APIRouter", roots: "FastAPI", rules: []rule{
			{names: "FastAPI APIRouter", role: makes, path: "prefix"},
			{names: "include_router", trait: onlyRouters, path: "prefix", target: "0 router"},
			{names: "mount", trait: onlyRouters, path: "0 path", target: "1 app"},
			{names: lowerVerbs, on: onDeclaration, path: "0 path", method: named},
			{names: "api_route route websocket websocket_route", on: onDeclaration, path: "0 path", methods: "methods", method: "GET"},
			{names: "add_api_route add_route add_api_websocket_route add_websocket_route", path: "0 path", target: "1 endpoint route", methods: "methods", method: "GET"},
			{names: "middleware exception_handler", on: onDeclaration, role: installs},
			{names: "Depends Security", role: injects, target: "0 dependency"},
		}},
		{framework: "Starlette", modules: "starlette", types: "Starlette Router", rules: []rule{
			{names: "Starlette Router", role: makes, trait: onlyRouters, target: "routes 0"},
			{names: "Mount", role: makes, trait: onlyRouters, path: "0 path", target: "routes app 1"},
			{names: "Route WebSocketRoute", role: makes, path: "0 path", target: "1 endpoint", methods: "methods", method: "GET"},
			{names: "mount", trait: onlyRouters, path: "0 path", target: "1 app"},
			{names: "route websocket_route", on: onDeclaration, path: "0 path", methods: "methods", method: "GET"},
			{names: "add_route add_websocket_route", path: "0 path", target: "1 route", methods: "methods", method: "GET"},
		}},
		{framework: "Django", modules: "django.urls django.conf.urls", style: concatenated, rules: []rule{
			{names: "path re_path url", role: makes, path: "0 route regex", target: "1 view"},
			{names: "include", role: makes, trait: onlyRouters | namesModules, target: "0 arg"},
		}},
		{framework: "Django", modules: "django.views.decorators.http rest_framework.decorators", rules: []rule{
			{names: "require_GET require_POST", on: onFunction, role: narrows, method: named},
			{names: "require_safe", on: onFunction, role: narrows, method: "GET HEAD"},
			{names: "require_http_methods api_view", on: onFunction, role: narrows, methods: "0 http_method_names request_method_list", method: "GET"},
			{names: "action list_route", on: onFunction, role: extends, path: "url_path", methods: "methods 0", method: "GET", flag: "detail 1"},
			{names: "detail_route", on: onFunction, role: extends, trait: onItem, path: "url_path", methods: "methods 0", method: "GET"},
		}},
		{framework: "Django REST Framework", modules: "rest_framework.routers", rules: []rule{
			{names: "DefaultRouter SimpleRouter", role: makes, flag: "trailing_slash"},
			{names: "register", path: "0 prefix", target: "1 viewset", resource: &restResource},
		}},
		{framework: "Django Ninja", modules: "ninja", types: "NinjaAPI Router", rules: []rule{
			{names: "NinjaAPI Router", role: makes},
			{names: "add_router", trait: onlyRouters, path: "0 prefix", target: "1 router"},
			{names: lowerVerbs, on: onDeclaration, path: "0 path", method: named},
			{names: "api_operation", on: onDeclaration, methods: "0 methods", path: "1 path"},
		}},
		{framework: "aiohttp", modules: "aiohttp.web", rules: []rule{
			{names: "Application RouteTableDef", role: makes},
			{names: "add_routes", trait: onlyRouters, target: "0"},
			{names: "add_subapp", trait: onlyRouters, path: "0", target: "1"},
			{names: lowerVerbs + " view", via: "RouteTableDef", on: onDeclaration, path: "0", method: named},
			{names: "route", via: "RouteTableDef", on: onDeclaration, methods: "0", path: "1"},
			{names: lowerVerbs + " view", via: direct, role: makes, path: "0", target: "1", method: named},
			{names: "route", via: direct, role: makes, methods: "0", path: "1", target: "2"},
			{names: "add_get add_post add_put add_patch add_delete add_head add_options add_view", path: "0", target: "1", method: named},
			{names: "add_route", methods: "0", path: "1", target: "2"},
		}},
		{framework: "Sanic", modules: "sanic", types: "Sanic Blueprint get_app", rules: []rule{
			{names: "Sanic", role: makes},
			{names: "Blueprint", role: makes, path: "url_prefix 1"},
			{names: "group", via: "Blueprint", role: makes, trait: onlyRouters, path: "url_prefix", target: "0+"},
			{names: "blueprint", trait: onlyRouters | overridesPath, path: "url_prefix", target: "0"},
			{names: "route websocket", on: onDeclaration, path: "0 uri", methods: "methods 1", method: "GET"},
			{names: lowerVerbs, on: onDeclaration, path: "0 uri", method: named},
			{names: "add_route", target: "0 handler", path: "1 uri", methods: "methods 2", method: "GET"},
		}},
		{framework: "Tornado", modules: "tornado.web", style: concatenated, rules: []rule{
			{names: "Application", trait: keyedByPath, target: "0 handlers"},
			{names: "add_handlers", trait: keyedByPath, target: "1"},
			{names: "url URLSpec", path: "0", target: "1"},
		}},
		{framework: "Click", modules: "click rich_click asyncclick", rules: []rule{
			{names: "command group", on: onFunction, role: serves, class: command, what: "command", path: "0 name"},
		}},
		{framework: "Typer", modules: "typer", rules: []rule{
			{names: "command callback", on: onFunction, role: serves, class: command, what: "command", path: "0 name"},
			{names: "run", via: direct, role: serves, class: command, what: "command", target: "0"},
		}},
		{framework: "Celery", modules: "celery", rules: []rule{
			{names: "task shared_task periodic_task", on: onFunction, role: serves, class: consumer, what: "task"},
		}},
		{framework: "Dramatiq", modules: "dramatiq", rules: []rule{
			{names: "actor", on: onFunction, role: serves, class: consumer, what: "actor"},
		}},
		{framework: "MCP", modules: "mcp.server fastmcp", rules: []rule{
			{names: "tool call_tool", on: onFunction, role: serves, what: "tool"},
			{names: "resource read_resource prompt get_prompt", on: onFunction, role: serves, what: "resource or prompt"},
		}},
		{rules: []rule{
			{names: "__main__", role: serves, class: start, what: "__main__ block"},
		}},
	},
	// A URL configuration lists no entrypoints by itself: it is read where it is included.
	exports: []export{{names: "urlpatterns"}},
	declarations: []declaration{
		{framework: "Django", what: "management command", class: command, names: "handle handle_label handle_app_config", under: "management/commands"},
		{framework: "Lambda", what: "handler", names: "lambda_handler"},
		{framework: "Graphene", what: "resolver", names: "resolve_* mutate mutate_and_get_payload perform_mutation", imports: "graphene graphene_django", bases: "*ObjectType *Mutation Interface Connection"},
		{framework: "gRPC", what: "method", bases: "*Servicer", imports: "grpc", exported: true},
	},
	sinks: []sink{
		{runsCommand, "subprocess", direct, "run call check_call check_output Popen getoutput getstatusoutput"},
		{runsCommand, "os pty", direct, "system popen startfile spawn execl execle execlp execv execve execvp execvpe spawnl spawnlp spawnv spawnve spawnvp posix_spawn posix_spawnp"},
		{runsCommand, "asyncio paramiko pexpect", "", "create_subprocess_exec create_subprocess_shell exec_command spawn"},
		{runsSQL, "sqlite3 aiosqlite psycopg psycopg2 psycopg_pool pymysql MySQLdb mysql.connector aiomysql aiopg pyodbc pymssql cx_Oracle oracledb duckdb asyncpg databases peewee " +
			"sqlalchemy flask_sqlalchemy sqlmodel django.db", "", "execute executemany executescript execute_many execute_sql exec_driver_sql exec callproc"},
		{runsSQL, "asyncpg databases", "", "fetch fetchrow fetchval fetch_all fetch_one fetch_val"},
		{runsSQL, "sqlalchemy flask_sqlalchemy sqlmodel", ". sql expression SQLAlchemy", "text"},
		{runsSQL, "sqlalchemy flask_sqlalchemy sqlmodel", "Session AsyncSession session sessionmaker Connection", "query scalar scalars"},
		{runsSQL, "django.db", "", "raw extra RawSQL"},
		{runsSQL, "pandas", direct, "read_sql read_sql_query"},
		{runsCode, "", "", "eval exec compile __import__"},
		{runsCode, "importlib runpy", direct, "import_module run_path run_module"},
		{runsCode, "flask jinja2 mako.template django.template", "", "render_template_string from_string Template"},
		{deserializes, "pickle cPickle _pickle dill cloudpickle marshal shelve jsonpickle joblib torch", ". Unpickler", "load loads decode open"},
		{deserializes, "yaml", direct, "load load_all unsafe_load unsafe_load_all full_load full_load_all"},
		{deserializes, "pandas", direct, "read_pickle"},
		{deserializes, "xml lxml", "ElementTree etree minidom sax", "parse fromstring parseString XML"},
		{touchesFile, "", "", "open"},
		{touchesFile, "os io codecs aiofiles shutil", direct, "open remove unlink rename replace rmdir mkdir makedirs chmod chown symlink listdir copy copy2 copyfile copytree move rmtree unpack_archive"},
		{touchesFile, "pathlib", "", "open read_text read_bytes write_text write_bytes unlink rename mkdir rmdir chmod"},
		{touchesFile, "tarfile zipfile", "", "extract extractall"},
		{touchesFile, "flask fastapi starlette", "", "send_file send_from_directory FileResponse"},
		{connects, "requests httpx aiohttp urllib3", ". api Session session Client AsyncClient ClientSession PoolManager", lowerVerbs + " request send stream"},
		{connects, "urllib.request urllib2 http.client smtplib ftplib socket pycurl", "", "urlopen urlretrieve request SMTP SMTP_SSL FTP connect create_connection perform"},
	},
}
