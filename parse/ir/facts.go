// Package ir holds what trailmark learns from one source file, and the data
// through which a language describes itself to the linker.
//
// Facts describe syntax, never meaning: types and receivers are expression
// trees, and no name in them is resolved. They depend on their file alone, hold
// no pointers, and never change once a Builder has finished them.
//
// Facts record what the code does, whatever their readers need: every assignment, part
// of a string, returned value and jump. A front end drops none of them.
//
// The words of this package:
//
//   - A declaration (Decl) is a function, a type or a namespace; the file itself is the module.
//   - A bind (Bind) gives a name a type or a value in a scope. Variables and fields are binds.
//   - A store (Store) assigns to anything but a name: `a.b = c`, `a[i] = c`.
//   - A site (Site) is a place that may give an edge: a call, a reference or a raise.
//   - A statement (Stmt) is one step of the code. Statements put all the above in order.
//   - A unit is the set of files that share their top-level names: a file, or a package.
//   - A prelude is source that declares what lies outside the repository, such as `list`.
package ir

// Indexes into the tables of a File. Each zero value has a meaning of its own.
type (
	Str     int32 // zero is the empty string
	ExprID  int32 // zero is the unknown expression; ids rise in evaluation order
	ScopeID int32 // zero is the top scope; a parent precedes its children
	DeclID  int32 // zero is the module; a parent precedes its children
	List    int32 // zero is the empty list
)

// File is the facts of one source file.
type File struct {
	Header
	Text        string   // every string, end to end
	Offsets     []uint32 // string s is Text[Offsets[s]:Offsets[s+1]]
	Lines       []Pos    // where each line starts
	Exprs       []Expr
	Positions   []Pos // by ExprID: where a Name, or the name in a Member, a Path or a Pair, is written
	Stmts       []Stmt
	Lists       []ExprID // each list is its length, then its items
	Scopes      []Scope
	Decls       []Decl
	Params      []Param // sorted by Decl
	Binds       []Bind
	Stores      []Store
	Returns     []Return // sorted by Decl
	Imports     []Import
	Wildcards   []Wildcard
	Sites       []Site
	Branches    []Branch // sorted by Decl, then as they are written
	Marks       []Mark
	Hints       []HintRow
	Diagnostics []Diagnostic
}

// Header is what holds for a file as a whole.
type Header struct {
	// Excluded has a bit for each configuration that leaves the file out, on two
	// independent axes (such as system and processor) that the language numbers.
	// Files that share no configuration do not see each other.
	Excluded [2]uint64
	// Package is the name of the declared package or namespace, for the Layout.
	Package Str
	// Exports is the scope that importers see: the top scope unless the language
	// lists its exports apart.
	Exports ScopeID
	// Offered, if not empty, holds String expressions: the only names that a
	// wildcard import of this file brings in.
	Offered List
	// Stateful says that its code may run in a Deployed type, and so may read and write a State.
	Stateful  bool
	Test      bool
	Generated bool
}

// Str returns the text of s.
func (f *File) Str(s Str) string { return f.Text[f.Offsets[s]:f.Offsets[s+1]] }

// List returns the items of l.
func (f *File) List(l List) []ExprID { return f.Lists[l+1 : int32(l)+1+int32(f.Lists[l])] }

// ParamsOf returns the parameters of d, in order.
func (f *File) ParamsOf(d DeclID) []Param {
	r := f.Decls[d].Params
	return f.Params[r.Start:r.End]
}

// ReturnsOf returns what d returns or yields.
func (f *File) ReturnsOf(d DeclID) []Return {
	r := f.Decls[d].Returns
	return f.Returns[r.Start:r.End]
}

// BranchesOf returns the decision points of d, those of its anonymous functions included.
func (f *File) BranchesOf(d DeclID) []Branch {
	r := f.Decls[d].Branches
	return f.Branches[r.Start:r.End]
}

// Range is a half-open run of rows in a table.
type Range struct{ Start, End int32 }

// ScopeKind says how a scope takes part in name look-up.
type ScopeKind uint8

// The kinds of scope.
const (
	TopScope       ScopeKind = iota
	NamespaceScope           // the body of a Namespace: visible to the code within
	MemberScope              // the body of a type: visible through a receiver (see Rules.ImplicitSelf)
	FunctionScope            // parameters and locals; also the type parameters of an Alias
	BlockScope               // a block, an arm or a loop
	ExportScope              // names seen by importers only (see Header.Exports)
)

// Scope is a region in which names are bound.
type Scope struct {
	Parent ScopeID
	Decl   DeclID // the innermost declaration that holds it
	Kind   ScopeKind
}

// DeclKind is what a declaration declares.
type DeclKind uint8

// The kinds of declaration.
const (
	Module DeclKind = iota
	Function
	Class // also a defined type over another, which is then its Type
	Struct
	Interface
	Trait
	Enum
	State     // a field of a Deployed type: see Builder.OpenState
	Namespace // with an Imported Type, its members are offered by that unit, which its code sees
	Object    // an object literal: a type with one instance; its Name only prefixes its members' ids
	Extension // members added to the type Owner, perhaps to implement Bases
	Variant   // a case of the Enum around it; Params are its payload
	Alias     // another name for Type; with no Type, an associated type bounded by Bases
	TypeParam // Bases are its bounds and Type its default; declared, in order, in the body of its owner
)

// DeclFlags qualify a declaration.
type DeclFlags uint32

// The flags of a declaration.
const (
	// Anonymous declarations get no node: calls in them belong to the named one
	// around. With a Name they are still bound, as a call signature is.
	Anonymous DeclFlags = 1 << iota
	// Unbound declarations bind no name: Name serves the node id alone.
	Unbound
	// Hoisted declarations bind their name outside any blocks around them.
	Hoisted
	// Abstract functions have no body and are implemented elsewhere. With
	// Anonymous, this is a function type. An Abstract Macro bind takes no part in linking.
	Abstract
	// Stub functions are overload signatures or prototypes. They get no node and
	// stand for the implementation of the same name, which for a member may be
	// declared elsewhere with an Owner.
	Stub
	Constructor
	Static
	Getter // reading the member runs it
	Setter // assigning the member runs it
	Async
	// Guard functions test that their first parameter has their Type.
	Guard
	// OwnSelf functions have a Self of their own even outside a type.
	OwnSelf
	// Final methods cannot be overridden.
	Final
	// Structural interfaces are implemented by any type that has their members.
	Structural
	// Optional members need not be present to implement a Structural interface.
	Optional
	// Exported declarations are meant for use from outside their module.
	Exported
	// Internal declarations are invisible to the other files of their unit, and to
	// wildcard imports other than textual inclusion. An Internal Object is the named arguments of a call.
	Internal
	// Test marks test code, with all that it holds, in a file that is not all tests.
	Test
	// Macro functions are expanded in place. They give way to a real function of
	// the same name.
	Macro
	// Partial types and namespaces of one name, in one unit or in one Partial
	// declaration, are one: each part has the members and the bases of all. A part with
	// an Owner is a member of that Owner, even if nothing declares it.
	Partial
	// Constant binds are fixed when the program is written: a `const`, an enum's member. A Constant
	// method cannot change its receiver.
	Constant
	// Weak functions give way to a namesake in another file, in the builds that have one. A Weak
	// variable or alias only announces its namesake: `extern int verbose;`, `typedef struct node node;`.
	// A Weak Extension implements its contract, but no value of its Owner shows its members.
	Weak
	// Published functions are named in a list of what their program offers: `EXPORT_SYMBOL(f);`.
	Published
	// Fulfils marks an Alias that gives a value to an associated type, and is known as that.
	Fulfils
	// Overrides marks a method that says that it takes the place of another: `override fun`.
	Overrides
	// RunsFile marks the Anonymous function that stands for a template: a call of it leads to the module.
	RunsFile
	// Deployed types are programs of their own, and a call on a value of one leaves the caller's.
	// A Static one only lends its code. A call of a Deployed function type leaves too.
	Deployed
	// Stored binds are those of a State.
	Stored
	// Referring binds, and the results of such functions, are no copies: they lead to what they are given.
	Referring
	// ReadOnly functions change nothing but their own variables. A ReadOnly local is never changed.
	ReadOnly
)

// Decl is a function, a type or a namespace. Variables and fields are Binds.
type Decl struct {
	BodyHash uint64 // ignores comments, layout and the named declarations within
	Span     Span   // from its decorators to its end, without its doc comment
	Name     Str
	Pos      Pos // of its name
	Doc      Str
	Scope    ScopeID // where it is declared
	Body     ScopeID // its parameters, type parameters and members
	// Owner is the type or object that a function declared outside it belongs to,
	// or that an Extension extends. An owned function binds no name in its scope.
	Owner ExprID
	// Type is a function's result (a Tuple if several) or what the Kind says.
	Type ExprID
	// TypeText is a function's result as written, where Type loses detail. An Extension may have its base and its Owner there.
	TypeText Str
	// Field names the field, of a type around it, that a generated method reads or, given an argument, sets.
	Field Str
	// Wrapper is the call through which a function got its name, as in
	// `const C = memo(() => …)`. The name also has that call's value.
	Wrapper ExprID
	// Head is the name that a Macro gives the function whose head it spells, in parts: Strings, and
	// the Integer positions of its parameters. It is Static if that function is Internal.
	//	#define COMMAND(name) int run_##name(void)
	Head List
	// Effects has the WriteSites and LendSites of a function that has a Referring parameter.
	Effects    List
	Bases      List // types extended, embedded or implemented, in order
	Decorators List // decorators, annotations or attributes, as Name, Member or Call
	Params     Range
	Returns    Range
	Branches   Range
	Code       Range // in Stmts, from its BodyStmt up to its EndStmt
	Flags      DeclFlags
	Kind       DeclKind
}

// Is reports whether d has any of the flags.
func (d *Decl) Is(flags DeclFlags) bool { return d.Flags&flags != 0 }

// IsNode reports whether d becomes a node of the graph.
func (d *Decl) IsNode() bool { return d.Kind <= Namespace && !d.Is(Anonymous|Stub) }

// ParamFlags qualify a parameter.
type ParamFlags uint16

// The flags of a parameter.
const (
	Receiver    ParamFlags = 1 << iota // written out, but supplied by a method call's receiver
	Variadic                           // takes the remaining arguments; Type is that of each
	KeywordRest                        // takes the remaining named arguments; Type is that of each
	KeywordOnly
	Omittable // has a default, or may be left out
	Property  // is also the field of its name, in the type around its function
	// Compared says of a KeywordRest that the fields which its arguments name are only read. They
	// name those of T if its Type is Key(Cast(0, T)).
	Compared
	// Supplied parameters are handed what a supplier gives: the one of their name, or else the first argument of their Default.
	Supplied
	// ByReference parameters take only an argument that is marked with AddressOf, and MayBeByReference ones take either kind.
	// See Rules.MarkedReferences.
	ByReference
	MayBeByReference
	// Lent and LentMutably say how a Receiver is taken, if not by value. See Rules.Ownership.
	Lent
	LentMutably
)

// Param is one parameter of a function, or one field of a Variant.
type Param struct {
	Decl        DeclID
	Name        Str // empty for a pattern
	Pos         Pos // of its name
	Type        ExprID
	Default     ExprID
	TypeText    Str // Type as written
	DefaultText Str
	Flags       ParamFlags
}

// BindKind says how a Bind relates to its variable.
type BindKind uint8

// The kinds of binding.
const (
	Declare   BindKind = iota // a new variable, or a field, in this scope
	Hoist                     // a variable of the nearest scope that is no block, new or not
	Assign                    // a variable declared elsewhere, found by look-up
	Parameter                 // made by Builder.Param
	Define                    // made by Builder.Open; Value is a Declared expression
	Link                      // another name for Value, as type or value: an import or an export; hoisted
)

// Bind gives a name a type, a value or both.
type Bind struct {
	Name   Str
	Pos    Pos     // of its name; zero if that is not written
	Extent Extent  // the statement that it is written in
	Scope  ScopeID // where it is written
	Type   ExprID
	Value  ExprID
	At     ExprID    // expressions from this id on run after it
	Stmt   StmtID    // zero for an export
	Flags  DeclFlags // Static, Optional, Internal, Constant; Hoisted for a Define
	Kind   BindKind
	Op     Op // of a compound assignment, whose Value includes the operation
}

// Enumerated starts the name that a file binds to say that it makes an enum of another's list.
// The rest is the Name of the Anonymous Enum that holds the names in that list.
const Enumerated = "enum of "

// WholeModule is the name under which a file exports the value that stands for
// the module itself, as with `module.exports = f`.
const WholeModule = "="

// Store is an assignment to anything but a name: mostly a Member or an Index.
type Store struct {
	Target, Type, Value ExprID
	Extent              Extent // the statement that it is written in
	Op                  Op     // as in a Bind
}

// Return is one value that a function returns or yields.
type Return struct {
	Decl  DeclID
	Value ExprID
	Yield bool
}

// Import is a dependency on another module. Imported expressions refer to it.
type Import struct {
	Path Str
	Span Span
	// SelfNamed imports bind, in the top scope, the name that the module gives itself.
	SelfNamed bool
	Kind      ImportKind
}

// ImportKind is how a module is asked for, where a language has several ways.
type ImportKind uint8

// The kinds of import.
const (
	StaticImport   ImportKind = iota // import x from "m"
	RequiredImport                   // require("m")
	DynamicImport                    // import("m")
	IncludedImport                   // include("m"), in a template
)

// Wildcard makes the members of a module, namespace or type visible in a scope,
// behind the names bound there.
type Wildcard struct {
	Scope   ScopeID
	From    ExprID
	Textual bool // an inclusion: Internal names come too
}

// SiteKind is what happens at a site.
type SiteKind uint8

// The kinds of site.
const (
	// CallSite is a Call or New. It always gives an edge, if only to a proxy.
	CallSite SiteKind = iota
	// ImpliedSite is a Call or New that has no callee written at it, such as the
	// application of what a decorator factory returned. It gives an edge only to a
	// function of the repository.
	ImpliedSite
	// ReferenceSite is a Name or Member used as a value. It gives an edge if it
	// names a function or a Getter.
	ReferenceSite
	// RaiseSite is the value or the type that is raised; unknown if there is none.
	RaiseSite
	// WriteSite is a place that is assigned. It gives an edge to each State that the place is part of.
	WriteSite
	// LendSite is a Tuple of a Call and of its receiver or an argument. It is a WriteSite of that, if a callee changes it.
	LendSite
)

// Cause is who makes a call that the code does not spell.
type Cause uint8

// The causes. Most calls have none.
const (
	ByWorker   Cause = iota + 1 // it is put on a queue
	ByProtocol                  // the runtime makes it on an object that a statement is given
	BySupplier                  // the runtime applies a decorator that is taken from a Supplied parameter
)

// Site is a place that may give an edge. It belongs to the node around its scope.
type Site struct {
	Span  Span // starts at the callee's name
	Scope ScopeID
	Expr  ExprID
	Kind  SiteKind
	Cause Cause
	Keyed bool // a library runs the callee, for a key that is written here
}

// Branch is a decision point: it adds one to the complexity of Decl.
type Branch struct {
	Span      Span
	Decl      DeclID
	Condition Str
}

// Diagnostic is a part of the file that could not be read.
type Diagnostic struct {
	Line    uint32
	EndLine uint32 // the last line that the parser gave up on; zero if that is not known
	Message Str
}
