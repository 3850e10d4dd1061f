package surface

import (
	"path"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
)

// words is a list, written with spaces between its items.
type words string

func (w words) list() []string { return strings.Fields(string(w)) }

func (w words) has(word string) bool {
	for each := range strings.FieldsSeq(string(w)) {
		if each == word {
			return true
		}
	}
	return false
}

// matches takes each word for a pattern in which `*` is any text without a slash.
func (w words) matches(text string) bool {
	for pattern := range strings.FieldsSeq(string(w)) {
		if ok, _ := path.Match(pattern, text); ok { // a test checks the patterns
			return true
		}
	}
	return false
}

// class is the kind, the trust and the value of an entrypoint.
type class uint8

const (
	network  class = iota // a handler of requests, or a function offered to foreign code
	server                // the start of a program that serves
	command               // a command that a user runs
	consumer              // a reader of a queue or a schedule
	start                 // a plain main
)

func (c class) values() (kind string, trust graph.Trust, asset string) {
	switch c {
	case server:
		return "user_input", graph.UntrustedExternal, "high"
	case command:
		return "user_input", graph.UntrustedExternal, "medium"
	case consumer:
		return "third_party", graph.SemiTrustedExternal, "medium"
	case start:
		return "user_input", graph.TrustedInternal, "low"
	}
	return "api", graph.UntrustedExternal, "high"
}

// language is all the rules of one language.
type language struct {
	keys         words
	libraries    []library
	exports      []export
	declarations []declaration
	views        views
	sinks        []sink

	once  sync.Once
	index index
}

// library is the rules of one framework. An external name is the library's if it starts
// with one of the modules; a rule is then chosen by the name's last segment.
type library struct {
	framework string
	modules   words // none: the names have no qualifier
	// types are those whose values are routers. If there are any, a method counts only on
	// a chain of calls that has one of them, or a function that makes one, in it.
	types words
	// roots are those of the types that are a whole application, and so have no prefix.
	roots words
	style style
	rules []rule // the first that fits is taken
}

// style is how a library joins the parts of a path.
type style uint8

const (
	slashed      style = iota // one slash between parts: "/a" and "/" give "/a/"
	trimmed                   // the same, but "/a" and "/" give "/a"
	concatenated              // nothing between parts, and no anchors of regular expressions
)

// role is what a call or a decorator does.
type role uint8

const (
	// routes hangs the target under the receiver at path: a router is mounted, and
	// anything else is a handler. A decorator's target is what it decorates.
	routes role = iota
	// installs is like routes, but functions are middleware.
	installs
	// makes gives a new router with its own path and methods, and hangs the target on it.
	makes
	// derives is like makes, and the new router is under the receiver.
	derives
	// narrows sets the path or the methods of the receiver, or of what it decorates.
	narrows
	// annotates makes a route of the function that it decorates, under the path of its class.
	annotates
	// disowns says that the class that it decorates describes another service's routes.
	disowns
	// rebases sets a prefix for all the framework's mapped routes in its project.
	rebases
	// extends adds the method that it decorates to the routes of a resource.
	extends
	// injects says that the framework calls the target for the function whose signature holds the call.
	injects
	// serves makes an entrypoint of the target that is no route. Its path is a label.
	serves
)

// placement restricts where a rule applies.
type placement uint8

const (
	anywhere placement = iota
	inCall
	onFunction
	onClass
	onDeclaration
)

// trait is a variation of a role.
type trait uint16

const (
	lends         trait = 1 << iota // the router is passed to the functions among the arguments
	optionalPath                    // the argument in the path's place may be the first handler
	repeatsPath                     // a path that is left out is that of the route before
	methodInPath                    // the path may start with a method, as in "GET /a"
	fullPaths                       // a mounted router's paths already hold this prefix
	subtree                         // a handler also gets the paths below its own
	overridesPath                   // the path takes the place of the mounted router's own
	afterwards                      // the methods also hold for a handler that the receiver was made with
	namesModules                    // text in the target names a module, whose routers are meant
	onlyRouters                     // nothing in the target is a handler
	keyedByPath                     // the target is a record of handlers by path
	perItem                         // the argument may be a list, each of whose items is read as the argument
	onItem                          // the route that extends a resource is always an item's
	segmented                       // the arguments in the path's place that are text are its segments
	also                            // the rule holds beside the first that fits
)

// named, as a rule's method, says that the called name holds it: `get`, `GetMapping`.
const named = "named"

// rule says what some names of a library do.
type rule struct {
	names words
	via   words // what the segment before the name may be; `direct` for the module itself
	on    placement
	role  role
	trait trait

	path    slot
	target  slot
	methods slot
	method  string // where the methods are not given: HTTP methods or `named`; none means any
	parent  slot   // for makes: the router that the new one is under
	through slot   // for routes: a router to mount, on which the target is hung
	// flag is a truth value. For makes, whether the paths of its resources end in a slash;
	// for extends, whether the route is an item's.
	flag slot

	resource *resource // for routes: the target is a class with a route for each action

	what  string // for serves, what the target is
	class class
}

// direct, in a via, stands for the library's module.
const direct = "."

// views says how a class or its instance handles requests.
type views struct {
	members words // name=METHOD for each method that does
	// provided lists the members that a library's base classes have.
	provided []provision
	// hooks are patterns for the other methods that the framework calls.
	hooks words
	// delegates are the methods that a library's own handlers call.
	delegates words
}

type provision struct{ bases, members words }

// resource is the routes that a framework makes for a class.
type resource struct {
	collection, item words // name=METHOD
	// key is the path of an item within the collection.
	key string
}

// export makes an entrypoint of what a file exports.
type export struct {
	framework string
	names     words
	under     words // folders, one of which holds the file; none means anywhere
	stems     words // patterns for the file's name without its extension; none means any
	// onlyFunctions leaves out a value that is not known to be one, where a route would be listed at its module.
	onlyFunctions bool
	member        slot // where the handler is within the value; none means that it is the value
	method        string
	// route, if set, gives the path of the file that has this name below the folder.
	route func(folder, stem string) (method, path string)
	what  string
	class class
}

// declaration makes entrypoints of the functions that meet all of its conditions.
type declaration struct {
	framework string
	what      string
	class     class
	names     words // patterns
	bases     words // patterns for the name, plain or qualified, of an ancestor of the function's class
	// imports are modules, one of which the repository uses. With neither names nor bases,
	// the function's own file must import it.
	imports words
	under   words // as for an export
	// parameters is a pattern for each parameter's type as written, the receiver's aside.
	parameters words
	exported   bool
	// unlessUsed leaves out a function that is known to be middleware.
	unlessUsed bool
}

// sink names dangerous functions of a library.
type sink struct {
	class   string
	modules words // none: the names have no qualifier
	via     words // as in a rule
	names   words
}
