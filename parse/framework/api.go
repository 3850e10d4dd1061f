package framework

import "strings"

// API is the calls and decorators by which code hands its handlers to a framework.
type API struct {
	Modules Words // none: the names have no qualifier
	// Types are those whose values are routers, and the functions that make one. If there are
	// any, a method counts only on a chain of calls from one: `Router().get`, but not `Request.get`.
	Types Words
	// Roots are those of the Types that are a whole application, and so have no prefix.
	Roots Words
	// Presumed is the external name that a router is taken to have when only its use says that it is one, in a repository that imports the Modules.
	//	module.exports = app => { app.get("/users", (req, res) => …) }
	Presumed string
	Style    Style
	// KeepsPaths says that a router which it hands a request to sees the whole path, and so gets no prefix from
	// it. One of its own that a Subtree rule mounts is the exception.
	//	engine.Any("/api/*rest", gin.WrapH(mux))
	KeepsPaths bool
	// Separator stands between the namespace of a route and its name, as in "shop:cart".
	Separator string
	Rules     []Rule // the first that fits is taken
	// Spell, if set, gives the routes of a call, where its path or its handler follow from the calls
	// around by conventions that no rule can state. Of a rule's role, it then only counts whether that Derives.
	Spell func(*Call) []Listing
}

// Rule says what some names of an API do.
type Rule struct {
	Names Words
	Via   Words // none means any
	On    Placement
	Role  Role
	Trait Trait

	Path    Slot
	Target  Slot // the handler, or the router to mount. A decorator's is what it decorates
	Methods Slot
	Method  Method // where Methods is not filled
	Parent  Slot   // for Makes, the router that the new one is under: `Api(blueprint)`
	Through Slot   // a router to mount, on which the target is hung: `app.openapi(route, handler)`
	// Label is the name by which code asks for a route's URL. For a router, it is the namespace of such names.
	Label Slot
	// Flag is a truth value. For Makes, whether the paths of its resources end in a slash;
	// for Extends, whether the route is an item's.
	Flag Slot
	// FlagIs, for Versions, is the constants of which Flag, if it is filled, must be one.
	FlagIs Words
	// Around, if set, is where the middleware is: in each of its places. Else any function among the arguments is.
	Around Slot
	// Model is a class that the framework checks the handler's result against.
	Model Slot
	// Members are the methods that stand for middleware that is a class or an instance.
	Members Words
	// Version, for Narrows, is that of the routes.
	Version Slot

	Resource *Resource // the target is a class with a route for each action
	Dispatch *Dispatch // the target is a class whose methods get routes by a convention

	// Member is the method that stands for a class: for Serves, for one that is the target; for
	// Narrows, for one that it decorates and that has no route of its own. With
	// NamesModules, it is the variable that holds a module's namespace.
	Member string

	What  string // for Serves, what the target is
	Class Class  // for Serves
}

// Constructor, among Members, stands for those of a class.
const Constructor Words = "@new"

// Role is what a call or a decorator does.
type Role uint8

// The roles of a rule.
const (
	// Routes hangs the target under the receiver at the path: a router is mounted, and
	// anything else is a handler.
	//	app.get("/users", list)
	Routes Role = iota
	// Installs is like Routes, but functions are middleware.
	//	app.use("/admin", checkLogin, adminRouter)
	Installs
	// Makes gives a new router with its own path and methods, and hangs the target on it.
	//	users = Blueprint("users", __name__, url_prefix="/users")
	Makes
	// Derives is like Makes, and the new router is under the receiver.
	//	v1 := engine.Group("/v1")
	Derives
	// Narrows sets the path or the methods of the receiver, or of what it decorates.
	//	@RequestMapping("/users") class Users {}
	Narrows
	// Annotates makes a route of the function that it decorates, under the path of its class.
	//	@GetMapping("/{id}") User find(long id) {}
	Annotates
	// Disowns says that the class that it decorates describes another service's routes.
	//	@FeignClient("billing") interface Billing {}
	Disowns
	// Rebases sets a prefix for all the framework's annotated routes in its project, but those in its Target.
	//	app.setGlobalPrefix("api")
	Rebases
	// Versions puts each annotated route's Version, or else the Path, before it, after the Label or else the Member.
	//	app.enableVersioning({defaultVersion: "1"})
	Versions
	// Gathers hangs the classes in its Target under the class that it decorates.
	//	@Module({controllers: [Users]}) class Admin {}
	Gathers
	// Nests takes a tree of records, each with a Path for its Target, and further ones in Through.
	//	RouterModule.register([{path: "admin", module: Admin, children: […]}])
	Nests
	// Extends adds the method that it decorates to the routes of a resource.
	//	@action(detail=True) def archive(self, request, pk): ...
	Extends
	// Injects says that the framework calls the target for the function whose signature holds the call.
	//	def me(user=Depends(current_user)): ...
	Injects
	// Runs says that what the router in its Target is wrapped in is middleware of all its routes.
	//	http.ListenAndServe(":80", logged(mux))
	Runs
	// Serves makes an entrypoint of the target that is no route. Its path is a label.
	//	@click.command("sync") def sync(): ...
	Serves
)

// Placement restricts where a rule applies.
type Placement uint8

// The placements of a rule. Those that start with On are of decorators, annotations and attributes.
const (
	Anywhere Placement = iota
	InCall
	OnFunction
	OnClass
	OnDeclaration // on either
)

// Trait is a set of variations of a role.
type Trait uint32

// The traits of a rule.
const (
	// Lends passes the router to the functions among the arguments.
	//	r.Route("/users", func(r chi.Router) { r.Get("/", list) })
	Lends Trait = 1 << iota
	// OptionalPath says that the argument in the path's place may be the first handler.
	//	app.use(checkLogin)
	OptionalPath
	// RepeatsPath says that a path that is left out is that of the route before.
	//	app.get("/users", list).post(create)
	RepeatsPath
	// MethodInPath says that the path may start with a method.
	//	mux.HandleFunc("GET /users", list)
	MethodInPath
	// FullPaths says that a mounted router's paths already hold this prefix.
	//	api.HandleFunc("/api/users", list); mux.Handle("/api/", api)
	FullPaths
	// Subtree says that a handler also gets the paths below its own.
	//	r.Mount("/files", serveFiles)
	Subtree
	// OverridesPath says that the path takes the place of the mounted router's own.
	//	app.register_blueprint(users, url_prefix="/people")
	OverridesPath
	// Afterwards says that the methods also hold for a handler that the receiver was made with.
	//	r.HandleFunc("/users", list).Methods("GET")
	Afterwards
	// NamesModules says that text in the target names a module, whose routers are meant.
	//	include("shop.urls")
	NamesModules
	// OnlyRouters says that nothing in the target is a handler.
	//	app.include_router(users)
	OnlyRouters
	// KeyedByPath says that the target holds handlers by path.
	//	Application([("/users", Users)])
	KeyedByPath
	// PerItem says that the argument may be a list, each of whose items is read as the argument.
	//	server.route([{path: "/a", handler: a}, {path: "/b", handler: b}])
	PerItem
	// OnItem says that the route that extends a resource is always an item's.
	//	@detail_route() def archive(self, request, pk): ...
	OnItem
	// Segmented says that the arguments in the path's place that are text are its segments.
	//	app.get("users", ":id", use: show)
	Segmented
	// Also says that the rule holds beside the first that fits.
	//	Bun.serve({fetch: fallback, routes: {"/users": list}})
	Also
	// SelfNamed says that a route with no Label has the name of its handler.
	//	url_for("index")
	SelfNamed
	// InOrder says that middleware is only for what is registered after it, unless it takes an error as well.
	//	app.get("/open", show); app.use(checkLogin)
	InOrder
	// ByParameter says that middleware is for the routes that have a parameter which the path names.
	//	app.param("user", load)
	ByParameter
	// Encloses puts under the new router all that is registered while the first function among the arguments runs.
	//	m.Group("/users", func() { m.Get("/", list) })
	Encloses
	// Strips says that the new router takes its path off a request, whatever it is mounted under.
	//	http.StripPrefix("/api", mux)
	Strips
	// MayAnswer says that what is installed last at a path is a handler if it uses its response, and either cannot pass
	// a request on or has no route behind it.
	//	app.use("/files/:name", serveFiles())
	MayAnswer
	// KnownPath says that a path counts only if it is constant, since it is mostly left empty.
	//	m.SetURLPrefix(settings.Subpath)
	KnownPath
)

// Style is how a framework joins the parts of a path.
type Style uint8

// The styles of an API.
const (
	Slashed      Style = iota // one slash between parts: "/a" and "/" give "/a/"
	Trimmed                   // the same, but "/a" and "/" give "/a"
	Concatenated              // nothing between parts, and no anchors: "^a/" and "^b$" give "a/b"
)

// Join puts a prefix before the rest of a path.
func (s Style) Join(prefix, rest string) string {
	switch {
	case s == Concatenated:
		return unanchored(prefix) + unanchored(rest)
	case prefix == "":
		return rest
	case rest == "", s == Trimmed && rest == "/":
		return prefix
	}
	return strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(rest, "/")
}

func unanchored(pattern string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$"), `\Z`)
}
