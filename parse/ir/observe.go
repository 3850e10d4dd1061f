package ir

// A Watcher tells the linker which uses of libraries to report, by their resolved
// external names. Where no prelude gives a result's type, a name spells the calls that
// led to it, such as `express.Router().route().get`, so match its two ends. Methods
// are pure, fast and safe for concurrent use.
type Watcher interface {
	// Interest says what is wanted of a call, a construction or a decorator.
	Interest(language, name string) Interest
	// Tracks reports whether objects are followed through variables, parameters, fields
	// and results that are declared with this external type.
	Tracks(language, typeName string) bool
}

// Interest is a set of wishes about a call.
type Interest uint8

// The wishes of a Watcher.
const (
	// Known says that the call is the library's, even if the repository has a namesake.
	Known Interest = 1 << iota
	// Observed calls are reported as Observations. It implies Known.
	Observed
	// Fresh calls give a new Identity. The result of any other method of an Identity, and
	// any of its fields, is that same Identity.
	Fresh
	// Lends passes the call's Identity to the first parameter of each function it is given.
	Lends
	// Handles gives a synthetic node to each function literal among the arguments.
	Handles
)

// Identity is the identity of a library's value, or of a function or a class. It is
// the same wherever that value flows; zero is none.
type Identity uint64

// ExportPrefix starts the name under which a Watcher is asked about each name that a
// module exports. Each value given to that name is observed, as the only argument.
const ExportPrefix = "export "

// Hole stands, in the Text of a Thing, for a part that is not constant.
const Hole = "\x00"

// Observation is one use of a library that a Watcher asked for. Nodes are given by
// their position in the graph. A call that is fed from a literal table is observed once
// for each row, and one that forwards a path from its function's parameters once for each
// call of that function, where that call is.
type Observation struct {
	Language  string
	Name      string // what was called
	Node      int32  // the node whose code it is in
	Span      Span   // in that node's file
	Receivers []Identity
	Result    Identity // set if the call is Fresh
	Args      []Arg
	// Decorated is the function or the class that the use decorates, if it is a
	// decorator, an annotation or an attribute. A decorator that is a call may also be
	// observed as a plain call.
	Decorated *Thing
}

// Arg is an argument, an item of a list or a member of a record.
type Arg struct {
	Name   string  // empty unless it is given by name
	Things []Thing // what it may be; empty if that is not known
}

// ThingKind is what sort of value a Thing is.
type ThingKind uint8

// The kinds of thing.
const (
	TextThing     ThingKind = iota // a string or a number in Text, perhaps with Holes
	FunctionThing                  // Node. For a literal with no node, the node around it
	ClassThing                     // Node, also where it is the receiver of a library's method, as in `View.as_view()`
	InstanceThing                  // a value of the type Node
	ModuleThing                    // Node
	OutsideThing                   // a library's value or constant, named in Text
	ListThing                      // a list, a tuple, a mapping or a record, with Items
)

// Thing is a value that was passed to a library.
//
// A call that is given a function or a class, as in `auth(handler)`, is seen through:
// its Things are those that it wraps, and Wrappers are the functions of the repository
// that were called. A call of a function of the repository that gives no known
// function, as a handler's factory may, is that function.
type Thing struct {
	Kind     ThingKind
	Text     string
	Node     int32
	Identity Identity
	Items    []Arg
	Wrappers []int32
}
