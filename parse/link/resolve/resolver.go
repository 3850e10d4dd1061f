package resolve

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Resolver answers questions about the code of a linked program. It records what it reads, so
// what is made of its answers can be kept until that changes. One goroutine may use it.
//
// It is all that uses, routes and data flow know of the evaluator.
type Resolver interface {
	// Denotes returns the declarations that a name, a member or the key of a Pair means, through
	// any imports. It has none for what lies outside the repository.
	Denotes(at index.Expr) Answer[index.Symbol]
	// StandsFor returns the declarations that a symbol only repeats: as an import, a prototype,
	// a part of a type, the key of a typed literal, or an assignment to another file's variable.
	StandsFor(s index.Symbol) Answer[index.Symbol]
	// MadeNames returns the names that a macro gives a function whose head it spells.
	MadeNames(fn index.Def) []string
	// Callees returns what a Call or a New may run. Of another expression, such as a bare
	// decorator, it returns what applying that would.
	Callees(at index.Expr) Answer[Callee]
	// Fits returns how the arguments of a Call or a New go to each of its Callees in the repository.
	Fits(at index.Expr) Answer[Fit]
	// TypeOf returns what an expression may be.
	TypeOf(at index.Expr) Answer[Type]
	// TextOf returns the strings that an expression may be.
	TextOf(at index.Expr) Answer[Text]
	// Instances returns what a value of a written type may be.
	Instances(typ index.Expr) Answer[Type]
	// Objects returns the classes of ours, and their instances, that an expression is or holds. What only flows there is left out.
	Objects(at index.Expr, depth Depth) Answer[Type]
	// Lineage returns a type, or that of a method, and then its ancestors.
	Lineage(of index.Def) []Ancestor
	// Functions returns those of a name at the top of a file, or else of its package.
	Functions(f *index.File, name string) []index.Def
	// Suppliers returns what supplies a name to a function. For no name, it returns the suppliers that run unasked.
	Suppliers(asker index.Def, name string) []index.Def
	// Changes returns each State that a WriteSite or a LendSite writes. For a write through a Referring parameter,
	// it returns the function that has that. It is Outside if the write may be at a computed address.
	Changes(effect index.Expr) Answer[index.Symbol]
	// Generated returns the qualified names of what a call runs in the generated files of the repository.
	Generated(call index.Expr) []string
	Publishing
}

// Answer is what a Resolver found. With no Items, it does not know.
type Answer[T index.Symbol | Callee | Fit | Type | Text] struct {
	Items      []T
	Confidence graph.Confidence // of the least sure
	// Outside says that a name means something that is no symbol of the repository, such as a library's.
	Outside bool
	// Compares says that a named argument only reads the field that it names: `orders.filter(note="")`.
	Compares bool
	// Cut names the bounds that were reached, if any. There may then be more than Items.
	Cut value.Bound
}

// TypeKind is what sort of thing a Type is.
type TypeKind uint8

// The kinds of type.
const (
	ConstantType  TypeKind = iota // the string or the number in Name
	InstanceType                  // a value of the type Def, which may be an object literal
	ClassType                     // the type or the namespace Def itself
	FunctionType                  // the function Def
	SignatureType                 // some function, of the function type Def
	ModuleType                    // the module Def
	TupleType                     // Items
	OutsideType                   // whatever a library has or gives under Name
)

// Type is one thing that an expression may be.
type Type struct {
	Kind TypeKind
	Def  index.Def // for a prototype or an overload's signature, its implementation
	Name string
	// Identity is that of a library's object, if Libraries has it followed. Such an object may
	// be of a class of ours, and Name is then that class's.
	Identity  value.Identity
	Origin    index.Expr // the expression that made a container
	Items     [][]Type
	HoldsOurs bool // a type argument of it is of the repository
	Callable  bool // it is a function, or an instance of a type that stands for one
	Exact     bool // it is an instance of this very type, and not of a subtype
	Inferred  bool // it was followed through assignments, arguments or results
}

// Callee is something that a call may run: a function, a constructor, a class that has none,
// or something outside.
type Callee struct {
	Type
	Constructs bool
	// Remote says that the call leaves the Deployed type that makes it, and Extending that its receiver is the first parameter.
	Remote, Extending bool
	// Library is the external name of something outside, or of the Fresh class that a
	// constructed class extends.
	Library  string
	Receiver value.Identity
	// Arguments says where each argument goes. It is empty for something that a library has.
	Arguments []Argument
}

// Argument is where one argument of a call goes.
type Argument struct {
	Expr      ir.ExprID // in the call's file
	Parameter int       // its position among those of the callee, or -1
	Field     string    // that it sets, for a class with no constructor
}

// Resolver returns the Resolver for the work in hand, which holds until End.
func (e *Evaluator) Resolver() Resolver { return resolver{e} }

type resolver struct{ *Evaluator }

// ask starts a question. Its asker may have come by the file in any way.
func (r resolver) ask(at index.Expr) {
	r.cells.BeginTask()
	r.view.Touch(at.File)
}

func leastSure(values value.Set) (c graph.Confidence) {
	for _, v := range values {
		c = max(c, confidenceOf(v))
	}
	return c
}

func (r resolver) Callees(at index.Expr) (a Answer[Callee]) {
	r.ask(at)
	c := call(at)
	var found value.Set
	if kind := c.expr().Kind; kind == ir.Call || kind == ir.New {
		found = r.calls.callees(c)
	} else {
		found, c = r.types.concrete(r.eval(at.File, at.ID)), call{}
	}
	a.Confidence, a.Cut = leastSure(found), r.tasks.cutOf(found)
	for _, v := range found {
		if t, ok := r.describe(v); ok {
			a.Items = append(a.Items, r.calleeOf(v, t, c))
		}
	}
	return a
}

func (e *Evaluator) calleeOf(v *value.Value, t Type, c call) Callee {
	callee := Callee{Type: t, Constructs: v.Is(value.Constructs), Remote: e.isRemote(v, c), Extending: v.Is(value.Extending)}
	if library := e.libraries.asLibrary(v); library.IsOutside() {
		if callee.Library = e.libraries.nameOf(library); library.Recv != nil {
			callee.Receiver = library.Recv.Identity
		}
	}
	switch {
	case v.IsOutside():
	case v.Kind == value.Function && !v.Is(value.Wrapped):
		for arg, i := range matched(v, c) {
			callee.Arguments = append(callee.Arguments, Argument{Expr: arg, Parameter: i})
		}
	case v.Kind == value.Class:
		for arg, field := range e.calls.fieldArguments(v, c) {
			callee.Arguments = append(callee.Arguments, Argument{Expr: arg, Parameter: -1, Field: field})
		}
	}
	return callee
}

func (r resolver) TypeOf(at index.Expr) Answer[Type] {
	r.ask(at)
	found := r.types.concrete(r.eval(at.File, at.ID))
	cut := r.tasks.cutOf(found)
	return Answer[Type]{Items: r.describeAll(found), Confidence: leastSure(found), Cut: cut}
}

func (e *Evaluator) describeAll(values value.Set) (types []Type) {
	for _, v := range values {
		if t, ok := e.describe(v); ok {
			types = append(types, t)
		}
	}
	return types
}

func (e *Evaluator) describe(v *value.Value) (t Type, ok bool) {
	t = Type{HoldsOurs: v.HoldsOurs(), Def: v.Def, Identity: v.Identity, Origin: v.Origin, Exact: v.Is(value.Exact), Inferred: v.Is(value.Inferred)}
	switch {
	case v.Kind == value.Constant:
		t.Kind, t.Name = ConstantType, v.Name
	case v.Kind == value.Tuple:
		t.Kind = TupleType
		for _, item := range v.Args {
			// What flows into an item may be this very tuple, so that is not followed further.
			t.Items = append(t.Items, e.describeAll(e.types.concrete(item).Filter(func(part *value.Value) bool { return part.Kind != value.Tuple || item.Has(part) })))
		}
	case v.IsSignature():
		t.Kind, t.Callable = SignatureType, true
	case v.IsOutside():
		t.Kind, t.Name, t.Def = OutsideType, e.libraries.nameOf(v), index.Def{}
	case v.Kind == value.Module:
		t.Kind = ModuleType
		t.Def, ok = e.moduleOf(v)
		return t, ok
	case v.Kind == value.Function:
		t.Kind, t.Def, t.Callable = FunctionType, e.members.implementation(v.Def), true
	case v.Kind == value.Class:
		t.Kind, t.Def = ClassType, v.Implementation()
	default:
		if t.Kind, t.Callable = InstanceType, e.calls.signature(v) != nil; v.Identity != 0 {
			t.Name = e.libraries.nameOf(v)
		}
	}
	return t, true
}
