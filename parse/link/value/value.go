package value

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// IsSetter reports whether an accessor is the one that assigning its member runs.
func (v *Value) IsSetter() bool {
	return v.Decl().Is(ir.Setter) || !v.Decl().Is(ir.Getter) && len(v.PassedParameters()) == 1
}

// SameDeclaration reports whether two ancestors are one, whatever their type arguments.
func SameDeclaration(a, b *Value) bool {
	return a.Def == b.Def && a.Name == b.Name && a.Is(ClassSide) == b.Is(ClassSide)
}

// IsContract reports whether v is of a type that others implement.
func (v *Value) IsContract() bool {
	return v.File != nil && (v.Decl().Kind == ir.Interface || v.Decl().Kind == ir.Trait)
}

// IsContainer reports whether v is a tuple, or a builtin whose content was inferred.
func (v *Value) IsContainer() bool {
	return v.Kind == Tuple && v.Is(Inferred) || v.Kind == Instance && v.File.Prelude && (v.Origin.File != nil || v.Is(Inferred) && len(v.Args) > 0)
}

// IsBuiltin reports whether v is an instance of the prelude's type of a name.
func (v *Value) IsBuiltin(name string) bool {
	return v.Kind == Instance && v.File.Prelude && name != "" && v.Def.Name() == name
}

// HoldsOurs reports whether a type argument of v is of the repository.
func (v *Value) HoldsOurs() bool {
	return slices.ContainsFunc(v.Args, func(arg Set) bool {
		return arg.Any(func(a *Value) bool { return a.IsOurs() || a.HoldsOurs() })
	})
}

// IsOurs reports whether v is a named type of the repository, or an instance of one.
func (v *Value) IsOurs() bool {
	return (v.Kind == Instance || v.Kind == Class) && !v.File.Prelude && v.Decl().Kind != ir.Object
}

// IsPlain reports whether v is a library's value that leads to nothing of ours.
func (v *Value) IsPlain() bool {
	return v.Identity == 0 && (v.Kind == Foreign || v.Kind == External && v.Recv != nil || v.Kind == Instance && v.File.Prelude) && v.Origin.File == nil && len(v.Args) == 0
}

// IsDirectFunction reports whether v is a function that was reached by its own name.
func IsDirectFunction(v *Value) bool {
	return v.Kind == Function && !v.Is(Indirect) && v.Decl().Name != 0
}

// IsMethod reports whether v is such a function, and no accessor.
func IsMethod(v *Value) bool { return IsDirectFunction(v) && !v.Is(ViaGetter) }

// ClassesOf returns the types of some values, as values themselves.
func ClassesOf(values Set) Set {
	return values.FlatMap(func(v *Value) Set {
		t := *v
		t.Origin = index.Expr{}
		switch v.Kind {
		case Instance:
			t.Kind = Class
		case Foreign:
			t.Kind = External
		case TypeParam:
			t.Flags |= AsClass
		case Function:
		default:
			return nil
		}
		return One(t)
	})
}

// Kind is what sort of thing a value is.
type Kind uint8

// The kinds of value.
const (
	Instance  Kind = iota // a value of the type Def, with Args as its type arguments
	Class                 // the type or namespace Def itself
	Function              // Def, perhaps bound to Recv
	Module                // the unit called Name; only its file Def, if that is set
	External              // what a library has under Name: a module, a type, a function or a variable
	Foreign               // a value of the external type called Name
	Constant              // the string or the number in Name
	Tuple                 // Args are its items
	TypeParam             // stands for whatever the type parameter Def is bound to
	Variable              // the symbol that row Position of Def.File.AllBinds declares; only where symbols are sought
	Flowing               // stands for whatever flows into its slot
)

// Flags say how a value was come by.
type Flags uint32

// The flags of a value.
const (
	Inferred   Flags = 1 << iota // it was followed through assignments, arguments or returns
	Exact                        // an instance of this very type, not of a subtype
	Self                         // the receiver of the method that it was found in
	Super                        // the receiver, seen as its bases
	AsClass                      // a TypeParam that stands for the class, not for its instances
	Indirect                     // a function that was held in a variable, not named
	Loose                        // an external value that may in truth be one of the repository's
	Overloaded                   // a function that is one of several, to be chosen by the arguments
	Constructs                   // a constructor that is being run to make Recv
	Ambiguous                    // an overload that the arguments could not tell from another
	Numeric                      // a constant that is a number
	Extended                     // a base that an Extension adds
	Extending                    // an extension function that is bound to its receiver
	Accessed                     // a tuple that stands for an implied accessor, whose result is its item
	ClassSide                    // a base that lends its methods to the class, not to its instances
	Deferred                     // a method whose Env is still in terms of the type parameters of Recv
	Inherits                     // a constructor that the class being constructed does not declare
	Wrapped                      // a function that a call reaches through a wrapper, with other arguments
	Shortened                    // its type arguments, or theirs, went deeper than MaxDepth and are left out
	Holding                      // a library's value that may itself be of its one type argument, and shows that type's members
	Asked                        // a library's value whose one type argument is a class that its maker was passed
	ViaGetter                    // a function that is run by reading or assigning its member
)

// Value is one thing that an expression may be. It is immutable once sealed.
type Value struct {
	index.Def
	Name     string
	Args     []Set
	Env      []Binding // the type parameters around its declaration
	Recv     *Value
	Origin   index.Expr // the expression that made a container or an external instance
	Identity Identity   // of a library's value that is followed one by one
	Position int32      // of a Flowing value: see Slot
	Hash     uint64
	alone    [1]*Value // itself, if it was sealed where it is
	Flags    Flags
	Kind     Kind
	depth    uint8
	Open     bool // substitution may change it
}

// Is reports whether v has any of some flags.
func (v *Value) Is(f Flags) bool { return v.Flags&f != 0 }

// Seal finishes a value. Its hash depends on names and keys only.
func Seal(v Value) *Value {
	v.Finish()
	v.alone[0] = &v
	return &v
}

// Alone returns the set of v alone. For a sealed value that allocates nothing.
func (v *Value) Alone() Set {
	if v.alone[0] != v {
		return Set{v}
	}
	return v.alone[:]
}

// Finish is Seal in place.
func (v *Value) Finish() {
	h := uint64(v.Kind) | uint64(v.Flags)<<4 | uint64(uint32(v.Position))<<32
	if v.File != nil {
		h = index.Mix(h, v.Key())
	}
	if v.Name != "" {
		h = index.Mix(h, index.HashOf(v.Name))
	}
	if v.Origin.File != nil {
		h = index.Mix(h, ^index.ExprKey(v.Origin.File, v.Origin.ID))
	}
	if v.Identity != 0 {
		h = index.Mix(h, uint64(v.Identity))
	}
	v.depth = 0
	v.Open = v.Kind == TypeParam || v.Kind == Flowing && v.Position >= 0 || v.Is(Self) || v.Captures()
	include := func(s Set) {
		h = index.Mix(h, uint64(len(s)))
		for _, part := range s {
			h, v.depth, v.Open = index.Mix(h, part.Hash), max(v.depth, part.depth+1), v.Open || part.Open
		}
	}
	for _, arg := range v.Args {
		include(arg)
	}
	for _, b := range v.Env {
		h = index.Mix(h, b.Key())
		include(b.To)
	}
	if v.Recv != nil {
		include(Set{v.Recv})
	}
	if v.depth > MaxDepth {
		v.Args, v.Env, v.Recv, v.Flags = nil, nil, nil, v.Flags|Shortened
		v.Finish()
		return
	}
	if v.Hash = h; v.Kind == Flowing {
		v.Hash = h&^(0xff<<classShift) | uint64(v.slotClass())<<classShift
	}
}

// Captures reports whether v is of a literal or a signature that may mention the
// type parameters around it.
func (v *Value) Captures() bool {
	if v.Kind != Instance && v.Kind != Function || len(v.File.TypeParams) == 0 && !v.File.Rules.ImplicitTypeParams {
		return false
	}
	d := v.Decl()
	if d.Is(ir.Anonymous|ir.Unbound) && d.Owner == 0 || d.Kind == ir.Object {
		return true
	}
	around := v.Parent().Decl()
	return around.Kind == ir.Function || around.Kind == ir.Object || around.Is(ir.Anonymous)
}

// With returns v with some flags added and others removed.
func (v *Value) With(added, removed Flags) *Value {
	if v.Flags&^removed|added == v.Flags {
		return v
	}
	changed := *v
	changed.Flags = v.Flags&^removed | added
	return Seal(changed)
}

// IsOpen reports whether v holds a placeholder.
func (v *Value) IsOpen() bool { return v.Open }

// IsSignature reports whether v is a function type and no particular function.
func (v *Value) IsSignature() bool {
	return v.Kind == Function && v.Decl().Is(ir.Abstract) && v.Decl().Is(ir.Anonymous)
}

// IsOutside reports whether v is of something that the repository does not declare.
func (v *Value) IsOutside() bool {
	return v.Kind == External || v.Kind == Foreign || v.Kind != Flowing && v.File != nil && v.File.Prelude
}

// TypeName returns the unqualified name of v's type.
func (v *Value) TypeName() string {
	if v.File != nil {
		return v.Def.Name()
	}
	return index.LastSegment(v.Name)
}

// QualifiedName returns the external name of something outside.
func (v *Value) QualifiedName() string {
	if v.File != nil {
		return v.ExternalName()
	}
	return v.Name
}

// SameType reports whether two values are of one type. Libraries' types are compared by their last names.
func SameType(a, b *Value) bool {
	if a.File != nil && b.File != nil {
		return a.Def == b.Def
	}
	return a.IsOutside() && b.IsOutside() && a.TypeName() == b.TypeName()
}

// IsNamedFunction reports whether v is a function and no literal.
func IsNamedFunction(v *Value) bool { return v.Kind == Function && !v.Decl().Is(ir.Anonymous) }

// Identity tells a library's object, a function or a class from all others. It is the same
// wherever the value flows; zero is none.
type Identity uint64
