// Package observe says what a file passes to the libraries that a Watcher asks about. It knows
// no framework, and reaches the linker only through resolve.Resolver.
//
// Its words:
//
//	observation  one use of a library, with what each of its arguments may be
//	thing        one value of an argument: a text, a function, a list of further things…
//	term         an expression that is read under some assumptions
//	assumption   that a parameter has the argument of one call, or that a loop is at one row of its table
//
// Values lose such pairings, so that `add("/a", a); add("/b", b)` gives two paths and two
// handlers. Observations keep them by following terms before they ask for values.
package observe

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// A Watcher says which uses of libraries are wanted, by the external names of resolve.Libraries.
// Its methods are pure, fast and safe for concurrent use.
type Watcher interface {
	resolve.Libraries
	// TakesHandlers reports whether each function literal that a callee is given gets a node.
	TakesHandlers(language, name string) bool
	// Encloses reports whether the calls that run within a callee's function are wanted, and MayAnswer whether the Answers of its last one are.
	Encloses(language, name string) bool
	MayAnswer(language, name string) bool
	// WantsText reports whether a use of an Inspected callee is wanted, given its arguments.
	WantsText(language, name string, args []Arg) bool
	// WantsExport reports whether the values that a module exports under a name are wanted.
	WantsExport(language, name string) bool
	// WantsContext reports whether the Context of a callee's uses is wanted.
	WantsContext(language, name string) bool
	// WantsSurroundings reports whether those of a name's uses are wanted, and which calls among their arguments stand for a list of their own.
	WantsSurroundings(language, name string, kind Kind) (deep bool, opens []string)
	// IsMatcher reports whether a function of a name stands, in a test, for a mock or for any of its arguments.
	IsMatcher(language, name string) bool
	// Injection returns the rules of a language's container, or nil.
	Injection(language string) *Injection
	// UsesService reports whether a callee is a method of a remote service's stub, or registers a server.
	UsesService(language, name string) (isStub, registers bool)
	// WantsDeclaration reports whether the functions of a name may be wanted.
	WantsDeclaration(language, name string) bool
	// MayDecorateTests reports whether a decorator whose name ends so may be Tested.
	MayDecorateTests(language, last string) bool
	// Variables returns the names of those of modules and classes whose values are wanted.
	Variables(language string) []string
	// DecoratorsWrap reports whether all decorators are wanted, and not just those beside one that is Watched.
	DecoratorsWrap(language string) bool
	// Injects reports whether a callee stands for its first argument, as a dependency.
	Injects(language, name string) bool
	// SendsRequests reports whether any HTTP client is known in a language, and IsClient whether a callee is of one.
	SendsRequests(language string) bool
	IsClient(language, name string) bool
	// Redirects reports whether a callee sends a client on to a URL.
	Redirects(language, name string) bool
	// Presumed returns the external name, if any, of a test's variable whose value is not known.
	Presumed(language, variable string) string
	// PresumedRouters returns the external names that a router of unknown origin may have, and
	// MayRegister whether one of them has a method of a name that takes a handler or a router.
	PresumedRouters(language string) []string
	MayRegister(language, method string) bool
	// IsTable reports whether a call or a decorator whose name ends so runs a test for each of some rows.
	IsTable(language, last string) bool
	// WrapsClients reports whether a language's requests are traced through wrappers, and Sends whether a callee sends one.
	WrapsClients(language string) bool
	Sends(language, name string) bool
	// ClientNamed returns the callee that a method of an unknown receiver is taken for by their names, if any.
	ClientNamed(language, receiver, method string) string
	// RouteNamed returns the name of the route whose URL a callee gives, or that its first argument is that name.
	RouteNamed(language, name string) (route string, byArgument bool)
	// HandlersTakeRequests reports whether every handler has a parameter that is no string or number.
	HandlersTakeRequests(language string) bool
}

// Kind is how a library is used.
type Kind uint8

// The kinds of observation.
const (
	Call      Kind = iota // Name is called, constructed or applied as a decorator
	Export                // a value, the only argument, is exported as Name
	Marked                // Node has the Mark, or else the only argument has
	Declared              // the function Node is declared, and is Decorated
	Injected              // a container fills a variable of Node with the only argument. If there is a Name, Node calls that member of one
	Record                // an object literal has the member Name. Its members are the Args
	Stubbed               // Name is called, and UsesService. Only a registration has Args
	Decorator             // Node has the library's decorator Name, or else ours, the only argument
	Held                  // the variable Name of the module or the class Node has a value, the first argument. A second is the class that it starts with
	Fields                // the types of the fields of the class Node have the names of the arguments, which may be classes
	Inspected             // Name is called or applied as a decorator. Of its Args, only texts and the names of types are known
)

// Observation is one use of a library; in test code, only of what is Tested. A call that is fed from a literal
// table is observed once for each row, and one that forwards a path from its function's
// parameters once for each call of that function, where that call is.
type Observation struct {
	Kind      Kind
	Language  string
	Name      string
	Mark      ir.MarkKind
	Node      graph.NodeID // the node whose code it is in
	Span      ir.Span      // in that node's file
	Receivers []value.Identity
	// Inherited is set if the receiver is one subclass's own of an object that a base makes. It is that of all subclasses.
	Inherited value.Identity
	Result    value.Identity // set if the call is Fresh
	// Site tells the place of a call from all others. Enclosed are those of the calls that run within the function that it is given.
	Site     value.Identity
	Enclosed []value.Identity
	// Presumed, if set, is the router of unknown origin that the call is chained to. It is observed once for each framework that it may be of.
	Presumed value.Identity
	Args     []Arg
	// Decorated is the function or the class that the use decorates, if it is a decorator, an
	// annotation or an attribute. A decorator that is a call may also be observed as a plain call.
	Decorated *Thing
	Context   Context
	InTest    bool
	// IsRequest says that it is a test's use of an HTTP client, or a redirect. Such a one is listed both as it is written
	// and under each assumption. The first is then Superseded, and the others are Assumed.
	IsRequest, Assumed, Superseded bool
}

// Context is what lies around a use, if the Watcher wants that.
type Context struct {
	Receiver     []Thing
	Surroundings []Arg  // each has a name that starts with `@`
	Variable     string // of the module, that holds a call which Injects
	Parameters   []Arg  // the declared types of a Decorated function's, without its receiver's
}

// Arg is an argument, an item of a list or a member of a record.
type Arg struct {
	Name   string  // empty unless it is given by name
	Things []Thing // what it may be; empty if that is not known
	Varies bool    // in a request, it is built from a parameter or from a loop's variable
}

// ThingKind is what sort of value a Thing is.
type ThingKind uint8

// The kinds of thing.
const (
	TextThing     ThingKind = iota // a string or a number, in Parts
	FunctionThing                  // Node. For a literal with no node, the node around it
	ClassThing                     // Node, also where it is the receiver of a library's method, as in `View.as_view()`
	InstanceThing                  // a value of the type Node
	ModuleThing                    // Node
	OutsideThing                   // a library's value or constant, called Name; or a truth value or a null, as written
	ListThing                      // a list, a tuple, a mapping or a record, with Items
)

// Thing is a value that was passed to a library.
//
// A call that is given a function or a class, as in `auth(handler)`, is seen through: its
// Things are those that it wraps, and Wrappers are the functions of the repository that were
// called. A call of a function of the repository that gives no known function, as a handler's
// factory may, is that function.
type Thing struct {
	Kind ThingKind
	// Parts are the constant stretches of a text. Something unknown stands between each two.
	Parts    []string
	Name     string
	Node     graph.NodeID
	Identity value.Identity
	Items    []Arg
	Wrappers []graph.NodeID
	Outer    []string // likewise, the functions of libraries
	// Exact says that an instance is of this very type. Derived says that an OutsideThing is an instance of our class Node.
	Exact, Derived bool
	Answers        Answering
}

// Answering is how often a function that is installed like middleware answers a request itself.
type Answering uint8

// The degrees of answering.
const (
	Never     Answering = iota // as far as is known
	Sometimes                  // it uses its response, and may pass a request on
	Always                     // it has no way to pass one on
)

// Found is what was observed in one file, before there is a graph. It is immutable.
type Found struct {
	drafts   []draft
	handlers []handler
	// Implied is for the caller of File to set.
	Implied []resolve.Implied
	// Cuts are the uses of which a bound left something out.
	Cuts []graph.Omission
}

// draft is an Observation whose nodes are positions in defs.
type draft struct {
	Observation
	defs []index.Def
	// use names the call. One that is observed under assumptions is not reported without them.
	use     value.Identity
	assumed bool
	// completes names more calls that are then not reported.
	completes []value.Identity
}

func (o *draft) node(s index.Def) graph.NodeID {
	o.defs = append(o.defs, s)
	return graph.NodeID(len(o.defs) - 1)
}

// handler is a function literal that gets a node.
type handler struct {
	def   index.Def
	label string
}

// Labels returns the name of each function literal that is to get a node, such as `<get /users>`.
func Labels(files []Found) map[*index.File]map[ir.DeclID]string {
	labels := map[*index.File]map[ir.DeclID]string{}
	for i := range files {
		for _, h := range files[i].handlers {
			if labels[h.def.File] == nil {
				labels[h.def.File] = map[ir.DeclID]string{}
			}
			if _, ok := labels[h.def.File][h.def.ID]; !ok {
				labels[h.def.File][h.def.ID] = h.label
			}
		}
	}
	return labels
}

// List returns the observations of some files, with the numbers that their nodes have in a graph.
func List(files []Found, number func(index.Def) graph.NodeID) []Observation {
	sharpened := map[value.Identity]bool{}
	for _, found := range files {
		for i := range found.drafts {
			if o := &found.drafts[i]; o.assumed {
				sharpened[o.use] = true
			}
			for _, use := range found.drafts[i].completes {
				sharpened[use] = true
			}
		}
	}
	var all []Observation
	for _, found := range files {
		for i := range found.drafts {
			if o := &found.drafts[i]; o.assumed || o.IsRequest || !sharpened[o.use] {
				all = append(all, o.numbered(number))
				all[len(all)-1].Assumed, all[len(all)-1].Superseded = o.assumed, !o.assumed && sharpened[o.use]
			}
		}
	}
	return all
}

func (o *draft) numbered(number func(index.Def) graph.NodeID) Observation {
	var args func([]Arg) []Arg
	thing := func(t Thing) Thing {
		t.Node, t.Items, t.Wrappers = number(o.defs[t.Node]), args(t.Items), slices.Clone(t.Wrappers)
		for i, wrapper := range t.Wrappers {
			t.Wrappers[i] = number(o.defs[wrapper])
		}
		return t
	}
	args = func(list []Arg) []Arg {
		list = slices.Clone(list)
		for i := range list {
			list[i].Things = slices.Clone(list[i].Things)
			for j, t := range list[i].Things {
				list[i].Things[j] = thing(t)
			}
		}
		return list
	}
	out := o.Observation
	out.Node, out.Args = number(o.defs[o.Node]), args(o.Args)
	out.Context.Surroundings = args(o.Context.Surroundings)
	if out.Context.Parameters = args(o.Context.Parameters); o.Context.Receiver != nil {
		out.Context.Receiver = args([]Arg{{Things: o.Context.Receiver}})[0].Things
	}
	if o.Decorated != nil {
		out.Decorated = new(thing(*o.Decorated))
	}
	return out
}
