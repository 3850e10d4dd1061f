package framework

// Views says how a class or its instance handles the requests of a route that it is the
// target of. One framework's route may lead to another's view, so all of a language's apply.
//
//	class Users(View):
//	    def get(self, request): ...  # a member
//	    def setup(self, request): ... # a hook
type Views struct {
	Members Words // name=METHOD for each method that is a handler; the method may be ANY
	Hooks   Words // patterns for the other methods that the framework calls
	// Provided lists the members that the framework's own base classes have.
	Provided []Provision
	// Delegates are the methods that those members call, as a provided `get` calls `list`.
	Delegates Words
}

// Provision says that each of some base classes has some members.
type Provision struct{ Bases, Members Words }

// Resource is the routes that a framework makes for a class.
//
//	router.register("users", Users)  # GET /users is Users.list, GET /users/{pk} is Users.retrieve
type Resource struct {
	Collection, Item Words  // name=METHOD, and then any further path: edit=GET/edit
	Key              string // the path of an item within the collection
	// Name, if set, gives the name of an action's route from that of the resource.
	Name func(resource, action string) string
	// NamedBy is a variable of the class, whose value starts with a model. A resource with no Label has that model's name, in lower case.
	NamedBy string
}

// Dispatch says which methods of a class handle the requests of a route that it is the target of.
//
//	web.Router("/users", &Users{}, "get:List;post:Save")
type Dispatch struct {
	Hooks  Words // the methods that run around each handler
	Routes func(class string, methods []Member, args Arguments) []Dispatched
}

// Member is an exported method of a class, its own or inherited.
type Member struct{ Name, Doc string }

// Dispatched is a route of a Member.
type Dispatched struct {
	Member  string
	Path    string   // below that of the call
	Methods []string // in upper case; none means any
}

// Controllers describes classes whose public methods, the actions, are routes although
// nothing registers or annotates them. A class is a controller if it has one of the Bases,
// or if it, an ancestor or a method has one of the Attributes.
//
//	class UsersController : Controller { public IActionResult List() {} } // ANY /Users/List
type Controllers struct {
	Bases Words // the last segments of their external names
	// Suffix ends the name of a class that serves requests although others derive from it.
	Suffix     string
	NotActions Words // public methods that the framework does not route to
	Modules    Words // of the Attributes
	Attributes []Attribute
	// Default is the prefix of an action when neither it nor its class has a path.
	Default string
	// Path returns the whole path of an action.
	Path func(Action) string
}

// Attribute says what some attributes do to the controller or the action that has them.
// Any of them marks a controller.
type Attribute struct {
	Names   Words
	Path    Slot
	Methods Slot
	Method  Method // where Methods is not filled
	Label   Slot   // gives Action.ClassLabel or Action.Label
	Hides   bool   // it is no controller, or no action
}

// Action is one route of a controller's method.
type Action struct {
	Class, ClassPath, ClassLabel string // the path and the label may be inherited
	Name, Path, Label            string
}
