package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// kind is what sort of thing a value is.
type kind uint8

const (
	instance  kind = iota // a value of the type sym, with args as its type arguments
	class                 // the type or namespace sym itself
	function              // sym, perhaps bound to recv
	module                // the unit called name; only its file sym, if that is set
	external              // what a library has under name: a module, a type, a function or a variable
	foreign               // a value of the external type called name
	constant              // the string or the number in name
	tuple                 // args are its items
	typeParam             // stands for whatever the type parameter sym is bound to
	flowing               // stands for whatever flows into its slot
)

type flags uint32

const (
	inferred   flags = 1 << iota // it was followed through assignments, arguments or returns
	exact                        // an instance of this very type, not of a subtype
	isSelf                       // the receiver of the method that it was found in
	isSuper                      // the receiver, seen as its bases
	asClass                      // a typeParam that stands for the class, not for its instances
	indirect                     // a function that was held in a variable, not named
	loose                        // an external value that may in truth be one of the repository's
	overloaded                   // a function that is one of several, to be chosen by the arguments
	constructs                   // a constructor that is being run to make recv
	ambiguous                    // an overload that the arguments could not tell from another
	numeric                      // a constant that is a number
	extended                     // a base that an Extension adds
	extending                    // an extension function that is bound to its receiver
	accessed                     // a tuple that stands for an implied accessor, whose result is its item
	classSide                    // a base that lends its methods to the class, not to its instances
	deferred                     // a method whose env is still in terms of the type parameters of recv
	inherits                     // a constructor that the class being constructed does not declare
	isPart                       // another part of a Partial type, among its ancestors
	wrapped                      // a function that a call reaches through a wrapper, with other arguments
	viaGetter                    // a function that is run by reading or assigning its member
)

// value is one thing that an expression may be. It is immutable once sealed.
type value struct {
	sym
	name     string
	args     []set
	env      []binding // the type parameters around its declaration
	recv     *value
	origin   site        // the expression that made a container or an external instance
	identity ir.Identity // of a library's value that a Watcher follows
	index    int32       // of a flowing value: see slot
	hash     uint64
	flags    flags
	kind     kind
	depth    uint8
	open     bool // substitution may change it
}

// site is an expression in a file.
type site struct {
	file *file
	expr ir.ExprID
}

// set is everything that an expression is known to be; empty means unknown. Sets
// are shared, so one is extended only through add, on a variable that began as nil.
type set []*value

const (
	maxSet   = 256
	maxDepth = 6 // of type arguments, so that recursive types stay finite
)

func (v *value) is(f flags) bool { return v.flags&f != 0 }

// seal finishes a value. Its hash depends on paths and positions only.
func seal(v value) *value {
	v.finish()
	return &v
}

func (v *value) finish() {
	h := uint64(v.kind) | uint64(v.flags)<<4 | uint64(uint32(v.index))<<32
	if v.file != nil {
		h = mix(h, v.key())
	}
	if v.name != "" {
		h = mix(h, hashOf(v.name))
	}
	if v.origin.file != nil {
		h = mix(mix(h, v.origin.file.hash), uint64(v.origin.expr))
	}
	if v.identity != 0 {
		h = mix(h, uint64(v.identity))
	}
	v.depth = 0
	v.open = v.kind == typeParam || v.kind == flowing && v.index >= 0 || v.is(isSelf) || v.captures()
	include := func(s set) {
		h = mix(h, uint64(len(s)))
		for _, part := range s {
			h, v.depth, v.open = mix(h, part.hash), max(v.depth, part.depth+1), v.open || part.open
		}
	}
	for _, arg := range v.args {
		include(arg)
	}
	for _, b := range v.env {
		h = mix(h, b.key())
		include(b.to)
	}
	if v.recv != nil {
		include(set{v.recv})
	}
	if v.depth > maxDepth {
		v.args, v.env, v.recv = nil, nil, nil
		v.finish()
		return
	}
	v.hash = h
}

// captures reports whether v is of a literal or a signature that may mention the
// type parameters around it.
func (v *value) captures() bool {
	if v.kind != instance && v.kind != function || len(v.file.typeParams) == 0 && !v.file.rules.ImplicitTypeParams {
		return false
	}
	d := v.decl()
	if d.Is(ir.Anonymous|ir.Unbound) && d.Owner == 0 || d.Kind == ir.Object {
		return true
	}
	around := v.parent().decl()
	return around.Kind == ir.Function || around.Kind == ir.Object || around.Is(ir.Anonymous)
}

// with returns v with some flags added and others removed.
func (v *value) with(added, removed flags) *value {
	if v.flags&^removed|added == v.flags {
		return v
	}
	changed := *v
	changed.flags = v.flags&^removed | added
	return seal(changed)
}

func (s set) with(added, removed flags) set {
	if !slices.ContainsFunc(s, func(v *value) bool { return v.flags&^removed|added != v.flags }) {
		return s
	}
	out := make(set, 0, len(s))
	for _, v := range s {
		out = out.add(v.with(added, removed))
	}
	return out
}

// like returns s, marked as inferred if v is.
func (s set) like(v *value) set { return s.with(v.flags&inferred, 0) }

func (s set) has(v *value) bool {
	return slices.ContainsFunc(s, func(other *value) bool { return other.hash == v.hash })
}

func (s set) add(v *value) set {
	if len(s) >= maxSet || s.has(v) {
		return s
	}
	return append(s, v)
}

func (s set) union(other set) set {
	if len(s) == 0 {
		return slices.Clip(other)
	}
	for _, v := range other {
		s = s.add(v)
	}
	return s
}

func (s set) filter(keep func(*value) bool) set {
	if !slices.ContainsFunc(s, func(v *value) bool { return !keep(v) }) {
		return slices.Clip(s)
	}
	var out set
	for _, v := range s {
		if keep(v) {
			out = append(out, v)
		}
	}
	return out
}

func (s set) any(test func(*value) bool) bool { return slices.ContainsFunc(s, test) }

// flatMap returns the union of f over s.
func (s set) flatMap(f func(*value) set) set {
	var out set
	for _, v := range s {
		out = out.union(f(v))
	}
	return out
}

// one returns the set of one value, made in one allocation.
func one(v value) set {
	made := &struct {
		value
		set [1]*value
	}{value: v}
	made.finish()
	made.set[0] = &made.value
	return made.set[:]
}

// present marks a name that was found, even if nothing is known of its value.
func present(s set) set {
	if s == nil {
		return set{}
	}
	return s
}

func (v *value) isOpen() bool { return v.open }

// isSignature reports whether v is a function type and no particular function.
func (v *value) isSignature() bool {
	return v.kind == function && v.decl().Is(ir.Abstract) && v.decl().Is(ir.Anonymous)
}

// isOutside reports whether v is of something that the repository does not declare.
func (v *value) isOutside() bool {
	return v.kind == external || v.kind == foreign || v.kind != flowing && v.file != nil && v.file.prelude
}

// typeName returns the unqualified name of v's type.
func (v *value) typeName() string {
	if v.file != nil {
		return v.sym.name()
	}
	return lastSegment(v.name)
}

// qualifiedName returns the external name of something outside.
func (v *value) qualifiedName() string {
	if v.file != nil {
		return v.externalName()
	}
	return v.name
}

func sameType(a, b *value) bool {
	if a.file != nil && b.file != nil {
		return a.sym == b.sym
	}
	return a.isOutside() && b.isOutside() && a.typeName() == b.typeName()
}
