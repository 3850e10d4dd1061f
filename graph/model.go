// Package graph is the immutable call graph of one repository: its nodes and edges, the edges at
// a node, and finding a node by name. It knows no language, file system or protocol.
//
// A node is a definition, or a proxy, which stands for a callee that is outside the repository or
// could not be bound. Its id, such as store:Store.save, names it in every graph of the same code.
// A NodeID numbers it within one graph, and means nothing to a reader of another.
//
// A producer fills a Data and hands it to New. One that makes a graph after each edit keeps its
// edges in shards and its numbers as they are, and hands the Parts to Assemble. A reader goes
// through the methods of Graph alone. The graph's order is the producer's: for a scan, file by
// file, and then the proxies. Numbers need not be in that order, so nothing is sorted by them.
//
// The packages below this one ask the questions: analysis follows calls, diff compares graphs,
// notes keeps annotations, search lists nodes, and encoding and diagram write graphs out.
package graph

// NodeID is a node's number in one Graph; in a Data, its position. Only Node.ID is stable between graphs.
type NodeID int32

// NodeKind is what a node stands for.
type NodeKind uint8

// The kinds of node.
const (
	Function NodeKind = iota
	Method
	Class
	Module
	Struct
	Interface
	Trait
	Enum
	Namespace
	Contract      // a class that is deployed on a chain
	Library       // code for contracts, with no state of its own
	StateVariable // of a contract or a library
	Proxy

	// These are symbols. A scan makes no node of one: a question that needs it adds it.
	Field
	Constant // also a member of an enum
	Variable // outside functions
	TypeAlias
)

// NodeFlags qualify a node.
type NodeFlags uint16

// The flags of a node.
const (
	Test        NodeFlags = 1 << iota // test code
	Generated                         // in a file that a program wrote
	Exported                          // meant for use from outside its module
	Abstract                          // declared without a body, and implemented elsewhere
	Constructor                       // runs when the type that contains it is constructed
	Getter                            // runs when its member is read or assigned; its uses are references
	Static                            // called on its class, not on an instance
	Synthetic                         // unnamed code that needs a node
	Binary                            // imported from the graph of a compiled program; it has no file

	// These are set only on a function that is not Exported.
	Hook        // a runtime or a framework calls it, for its name, its decorator or what it overrides
	Overridable // it may override a method of a base without saying so
)

// Prefixes of the ids of proxy nodes.
const (
	ExternalPrefix   = "proxy.external:"
	UnresolvedPrefix = "proxy.unresolved:"
)

// Span is a stretch of source. Lines count from 1 and are inclusive; columns are
// bytes of UTF-8, from 0.
type Span struct{ Line, Col, EndLine, EndCol uint32 }

// Node is a definition, or a proxy for a callee that is not one. Graphs share
// nodes, so one is never changed.
type Node struct {
	ID string
	// Name is the last part of the id. An unresolved proxy has the name that was called.
	Name string
	File string // relative to the root, with slashes; empty for a proxy
	// Describe returns the fields that few questions need. It is nil if there are none.
	Describe   func() Detail
	BodyHash   uint64 // ignores comments, layout and the nodes within
	Span       Span
	Complexity int32 // zero unless the node is a function or a method
	Flags      NodeFlags
	Kind       NodeKind
}

// Detail is the part of a node that is built on request.
type Detail struct {
	Parameters     []Parameter
	ReturnType     *Type
	TypeParameters []string
	Branches       []Branch
	Docstring      string
}

// Parameter is one parameter of a function.
type Parameter struct {
	Name    string `json:"name"`
	Type    *Type  `json:"type_ref,omitempty"`
	Default string `json:"default,omitempty"`
}

// Type is a type as a signature or a raise names it.
type Type struct {
	Name        string `json:"name"`
	Module      string `json:"module,omitempty"`
	GenericArgs []Type `json:"generic_args,omitempty"`
	// Supertypes holds, for a raised type, the qualified names that it can also be caught as.
	Supertypes []string `json:"supertypes,omitempty"`
}

// Branch is a decision point of a function.
type Branch struct {
	Span      Span
	Condition string
}

// EdgeKind is the relation that an edge records.
type EdgeKind uint8

// The kinds of edge.
const (
	Calls      EdgeKind = iota // one for each call site and declared target
	Dispatches                 // from a method to each method that overrides or implements it, however deep
	References                 // from a callable to a function that it passes, stores or reads as a property
	Contains                   // from an owner to a member
	Inherits
	Implements
	Imports       // from module to module, or to the external proxy of a dependency
	TypeUses      // from a callable to a type in its signature
	CorrespondsTo // from a function to its compiled form
	Reads         // from code to a state variable, for each place that reads it
	Writes        // likewise, also through a pointer to its storage
)

// Confidence is how sure an edge is. A greater one is less sure.
type Confidence uint8

// The levels of confidence.
const (
	Certain   Confidence = iota // scopes, imports and declared types settle it
	Inferred                    // values were followed through assignments, arguments or returns
	Uncertain                   // only the name matches
)

// Reason is why a call could not be bound.
type Reason uint8

// The reasons that an edge to an unresolved proxy can have.
const (
	NoReason          Reason = iota
	UnknownReceiver          // the receiver's type is not known
	UnknownMember            // the receiver's type is known, and lacks the member
	UnknownName              // nothing in scope has the name
	FunctionValue            // the callee is a value, and no named function is known to flow there
	AnonymousFunction        // the callee is a function literal, whose calls belong to the node around it
	AmbiguousOverload        // the types of the arguments do not tell the overloads apart
	UnknownKey               // a framework runs whatever is offered under a key, which could not be computed

	// OverHTTP is instead the reason for an edge from a request to the handler of its route.
	OverHTTP

	// These name a bound of the resolver, past which the call may have more callees than its edges show.
	TooManyValues
	TooManyItems
	TooManyAssignments
	TooManySources
	TooManyDeclarations
	TooManyRelatedTypes
	TooDeep
	TooMuchWork
)

// IsBound reports whether r names a bound that cut the search for a call's callees short.
func (r Reason) IsBound() bool { return r >= TooManyValues }

// Edge is a relation between two nodes. A call that could not be bound has one
// edge to an unresolved proxy, and its guesses are Uncertain edges with the same Site.
type Edge struct {
	From, To   NodeID
	Site       Span // in From's file; zero for an edge that has no site
	Kind       EdgeKind
	Confidence Confidence
	Dynamic    bool // the call or reference may reach what To dispatches to
	Reason     Reason
	Via        Via
}

// Resolution counts call sites by what became of them.
type Resolution struct {
	CallSites  int `json:"call_sites"`
	Resolved   int `json:"resolved"`
	External   int `json:"external"`
	Unresolved int `json:"unresolved"`
}

// SourceFile is a file that the graph was built from.
type SourceFile struct {
	Path     string
	Language string
}

// Omission is a file, a folder or a part of a file that the graph does not cover.
type Omission struct {
	Path   string `json:"file_path"`
	Line   int    `json:"line,omitempty"`
	Reason string `json:"reason"` // a short fixed phrase, by which omissions are counted
	Detail string `json:"detail,omitempty"`
}

// BoundReached is the reason of a diagnostic for a place, other than a call, where a bound of the
// resolver cut the work short. Unlike with any other diagnostic, the code there was read.
const BoundReached = "bound reached"

// Data is a whole graph as one plain value. Equal inputs give equal Data, in the same order.
type Data struct {
	Nodes       []*Node // file by file, each module first; then the proxies
	Edges       []Edge
	Raises      map[NodeID][]Type
	Entrypoints []Entrypoint
	Sinks       []Sink
	Requests    []Request // kept so that they can be matched to other repositories' routes
	Terminals   []Terminal
	Resolution  Resolution
	Files       []SourceFile // sorted by path
	Skipped     []Omission
	Diagnostics []Omission

	Configuration Configuration
	Declared      map[int]string // the descriptions of the edges that links.toml added, by position
}
