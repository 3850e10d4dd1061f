// Package framework is the vocabulary in which we write down what we know of code that
// lies outside a repository. It holds no knowledge itself: each sub-package has the values
// of one ecosystem, package all lists them, and package surface applies them.
//
// A framework is any such code: a web framework, a library, a language's standard library
// or a packaging tool. An external name is what the linker calls something of a
// framework's. It spells the calls that led to it, as in `express.Router().route().get`, so
// rules match its two ends: it starts with one of their Modules, its last segment is one of
// their Names, and the segment before that is one of their Via.
//
// A router is anything that routes hang under, and gives them a prefix: an application, a
// group, a controller class. A handler is the repository's function that a framework calls
// with outside input. A view is a class whose methods are handlers.
//
// See ai-docs/adding-a-framework.md.
package framework

import (
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Framework is all that we know of one framework. Only Name and Languages must be set.
// It is never changed.
type Framework struct {
	// Name is how its entrypoints name it, as in "Flask route GET /users".
	Name string
	// Unnamed leaves the name out of them, as in "__main__ block".
	Unnamed   bool
	Languages Words // the keys of those whose code can use it

	// Prelude declares its types, where a result's type is needed to follow a value. It
	// has the form of ir.Family.Prelude. A file that is named like one of the family's continues it.
	Prelude string
	// Interpreters are further ones for its languages, as in ir.Language.
	Interpreters []string
	// Macros are the names by which it declares members, or changes what some code means.
	Macros []ir.MacroRule
	// Qualifiers are the first segments of its names, where code can spell those with no import,
	// as `boost` is of `boost::asio::connect`, or a folder of a repository may be named alike.
	Qualifiers Words
	// Generates is the code that it writes into a repository, which is taken for its own.
	Generates Generated
	// Transparent lists segments that only unwrap a value, and so are passed over in any
	// external name: `connect().__enter__().execute` comes via `connect`.
	Transparent Words

	APIs         []API
	Middlewares  []Middlewares
	Controllers  *Controllers
	Views        Views
	Declarations []Declaration
	Exports      []Export
	Marks        []Mark
	Manifests    []Manifest
	// HandlersTakeRequests says that no handler in its languages takes only strings and numbers.
	HandlersTakeRequests bool
	// DecoratorsWrap says that in its languages a decorator of ours runs around the function that it decorates.
	DecoratorsWrap bool
	// SlashMatchesSubtree says that a route such as "/static/" also serves "/static/a/b".
	SlashMatchesSubtree bool

	// Matchers are the functions by which a test says what a mock is given. A call that is made on one, or given one, asks for nothing.
	Matchers Words

	Wirings    []Wiring
	Suite      *Suite
	Reflection Reflection

	Sinks        []Sink
	Repositories []Repository
	Contracts    *Contracts
	Clients      []Client
	Flows        *flow.Rules
}

// Generated is the modules that a library generates. They are seldom committed.
type Generated struct {
	Endings Words  // of the paths by which they are imported, without an extension
	Module  string // the external name that they stand for
}

// Mark makes an entrypoint of the code that its language gives a role.
type Mark struct {
	Kind  ir.MarkKind
	What  string // what the code is, as in "server action"
	Class Class
	// OfScripts says that the entrypoint is each file whose top-level code has the mark, or calls or includes code that has.
	OfScripts bool
}

// Class is the kind, the trust and the value of an entrypoint.
type Class uint8

// The classes of entrypoint.
const (
	Network  Class = iota // a handler of requests, or a function offered to foreign code
	Server                // the start of a program that serves
	Command               // a command that a user runs
	Consumer              // a reader of a queue or a schedule
	Start                 // a plain main
)
