package surface

const (
	upperVerbs words = "GET POST PUT PATCH DELETE HEAD OPTIONS CONNECT TRACE"
	titleVerbs words = "Get Post Put Patch Delete Head Options Connect Trace"
	lowerVerbs words = "get post put patch delete head options trace"
)

var goRules = language{
	keys:  "go",
	views: views{members: "ServeHTTP=ANY"},
	libraries: []library{
		{framework: "net/http", modules: "net/http", types: "ServeMux NewServeMux DefaultServeMux Handler", roots: "DefaultServeMux", rules: []rule{
			{names: "NewServeMux", role: makes},
			{names: "Handle HandleFunc", trait: methodInPath | fullPaths, path: "0", target: "1"},
			{names: "StripPrefix", via: direct, role: makes, path: "0", target: "1", trait: onlyRouters},
		}},
		{framework: "gin", modules: "github.com/gin-gonic/gin", types: "New Default Engine RouterGroup IRouter IRoutes", roots: "Engine", rules: []rule{
			{names: "New Default", via: direct, role: makes},
			{names: "Group", role: derives, path: "0"},
			{names: "Use", role: installs, target: "0+"},
			{names: upperVerbs + " Any", method: named, path: "0", target: "last"},
			{names: "Handle Match", methods: "0", path: "1", target: "last"},
			{names: "NoRoute", trait: subtree, target: "last"},
		}},
		{framework: "echo", modules: "github.com/labstack/echo", types: "New Echo Group", roots: "Echo", rules: []rule{
			{names: "New", via: direct, role: makes},
			{names: "Group", role: derives, path: "0"},
			{names: "Use Pre", role: installs, target: "0+"},
			{names: upperVerbs + " Any", method: named, path: "0", target: "1"},
			{names: "Add Match", methods: "0", path: "1", target: "2"},
		}},
		{framework: "chi", modules: "github.com/go-chi/chi", types: "NewRouter NewMux Router Mux", style: trimmed, rules: []rule{
			{names: "NewRouter NewMux", role: makes},
			{names: "Route", role: derives, trait: lends, path: "0"},
			{names: "Group", role: derives, trait: lends},
			{names: "With", role: derives},
			{names: "Use", role: installs, target: "0+"},
			{names: "Mount", trait: subtree, path: "0", target: "1"},
			{names: titleVerbs, method: named, path: "0", target: "1"},
			{names: "Handle HandleFunc", trait: methodInPath | fullPaths, path: "0", target: "1"},
			{names: "Method MethodFunc", methods: "0", path: "1", target: "2"},
		}},
		{framework: "gorilla/mux", modules: "github.com/gorilla/mux", types: "NewRouter Router Route", rules: []rule{
			{names: "NewRouter", role: makes},
			{names: "Path PathPrefix", role: derives, path: "0"},
			{names: "NewRoute Subrouter", role: derives},
			{names: "Methods", role: derives, trait: afterwards, methods: "0+"},
			{names: "Handle HandleFunc", role: derives, trait: fullPaths, path: "0", target: "1"},
			{names: "Handler HandlerFunc", role: derives, trait: fullPaths, target: "0"},
			{names: "Use", role: installs, target: "0+"},
		}},
		{framework: "fiber", modules: "github.com/gofiber/fiber", types: "New App Router Group", roots: "App", style: trimmed, rules: []rule{
			{names: "New", via: direct, role: makes},
			{names: "Group", role: derives, path: "0"},
			{names: "Route", role: derives, trait: lends, path: "0"},
			{names: "Use Mount", role: installs, trait: optionalPath, path: "0", target: "0+"},
			{names: titleVerbs + " All", method: named, path: "0", target: "last"},
			{names: "Add", methods: "0", path: "1", target: "last"},
		}},
		{framework: "httprouter", modules: "github.com/julienschmidt/httprouter", types: "New Router", rules: []rule{
			{names: "New", via: direct, role: makes},
			{names: upperVerbs, method: named, path: "0", target: "1"},
			{names: "Handle Handler HandlerFunc", methods: "0", path: "1", target: "2"},
		}},
		{framework: "Cobra", modules: "github.com/spf13/cobra", rules: []rule{
			{names: "Command", via: direct, role: serves, class: command, what: "command", path: "Use", target: "RunE Run"},
		}},
		{framework: "urfave/cli", modules: "github.com/urfave/cli", rules: []rule{
			{names: "Command App", via: direct, role: serves, class: command, what: "command", path: "Name", target: "Action"},
		}},
		{framework: "Lambda", modules: "github.com/aws/aws-lambda-go/lambda", rules: []rule{
			{names: "Start StartWithOptions StartHandlerFunc", role: serves, what: "handler", target: "0"},
		}},
		{framework: "MCP", modules: "github.com/mark3labs/mcp-go github.com/modelcontextprotocol/go-sdk", rules: []rule{
			{names: "AddTool", role: serves, what: "tool", target: "last"},
			{names: "AddResource AddResourceTemplate AddPrompt", role: serves, what: "resource or prompt", target: "last"},
		}},
	},
	declarations: []declaration{
		{framework: "net/http", what: "handler", names: "ServeHTTP", parameters: "*ResponseWriter *Request", unlessUsed: true},
		{framework: "gRPC", what: "method", bases: "Unimplemented*Server", imports: "google.golang.org/grpc", exported: true},
		{framework: "Connect", what: "method", imports: "connectrpc.com/connect github.com/bufbuild/connect-go", parameters: `*Context *connect.Request\[*`, exported: true},
	},
	sinks: []sink{
		{runsCommand, "os/exec golang.org/x/sys/execabs", direct, "Command CommandContext Cmd"},
		{runsCommand, "os syscall golang.org/x/sys/unix", direct, "StartProcess Exec ForkExec"},
		{runsCommand, "golang.org/x/crypto/ssh", "Session NewSession", "Run Start Output CombinedOutput"},
		{runsSQL, "database/sql github.com/jmoiron/sqlx github.com/jackc/pgx github.com/jackc/pgconn github.com/uptrace/bun github.com/gocql/gocql", "",
			"Exec ExecContext Query QueryContext QueryRow QueryRowContext Prepare PrepareContext SendBatch NewRaw"},
		{runsSQL, "github.com/jmoiron/sqlx", "", "Get GetContext Select SelectContext Queryx QueryxContext QueryRowx QueryRowxContext NamedExec NamedExecContext NamedQuery NamedQueryContext MustExec Preparex PrepareNamed"},
		{runsSQL, "gorm.io/gorm github.com/jinzhu/gorm", "", "Raw Exec Where Or Not Order Group Having Joins Select Table First Last Take Find Create Save Update Updates Delete"},
		{runsSQL, "xorm.io/xorm", "", "SQL Exec Query QueryString Where And Or OrderBy"},
		{runsCode, "plugin", direct, "Open"},
		{runsCode, "text/template html/template", "", "Parse"},
		{runsCode, "github.com/dop251/goja github.com/robertkrimen/otto github.com/yuin/gopher-lua github.com/traefik/yaegi github.com/expr-lang/expr go.starlark.net", "",
			"RunString RunScript Run Eval DoString DoFile ExecFile"},
		{deserializes, "encoding/gob encoding/xml gopkg.in/yaml go.yaml.in/yaml sigs.k8s.io/yaml github.com/goccy/go-yaml github.com/vmihailenco/msgpack", "", "Unmarshal Decode"},
		{touchesFile, "os io/ioutil", direct, "Open OpenFile Create ReadFile WriteFile ReadDir Remove RemoveAll Rename Mkdir MkdirAll Chmod Chown Symlink Link Truncate"},
		{touchesFile, "net/http", direct, "ServeFile"},
		{touchesFile, "github.com/gin-gonic/gin github.com/labstack/echo github.com/gofiber/fiber", "Context Ctx", "File FileAttachment Attachment SendFile SaveUploadedFile SaveFile"},
		{connects, "net/http", ". Client DefaultClient Transport RoundTripper", "Get Head Post PostForm Do RoundTrip"},
		{connects, "net crypto/tls net/smtp", ". Dialer", "Dial DialContext DialTimeout DialTCP DialUDP DialWithDialer SendMail"},
		{connects, "google.golang.org/grpc github.com/gorilla/websocket", "", "Dial DialContext NewClient"},
	},
}
