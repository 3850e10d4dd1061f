package ir

// The qualifiers are no operators. Each is the Op of the expression that it qualifies, which is mostly a type.
const (
	Immutable Op = 128 + iota // `const T`; under Rules.Ownership, `&T` and `&x`
	Mutable                   // `T&`, or a field that a Constant method can change; under Rules.Ownership, `&mut T` and `&mut x`
	Movable                   // `T&&`; of a value, `std::move(x)`
	Opaque                    // of a result, that it names only the bounds of the one type that the function returns: `impl Iterator`
)

// Qualified returns x with a qualifier, unless it is a constant. An operation is put in a Union for that.
func (b *Builder) Qualified(x ExprID, qualifier Op) ExprID {
	switch e := &b.Exprs[x]; e.Kind {
	case Builtin, Literal:
		if e.B == 0 { // it may be shared
			return b.intern(Expr{Kind: e.Kind, Op: qualifier, A: e.A})
		}
		e.Op = qualifier
	case Name, Member, Path, Self, SelfType, Call, New, Tuple, Union, Index, Await, Cast, Narrowed, Apply:
		e.Op = qualifier
	case Binary, Unary:
		return b.addExpr(Expr{Kind: Union, Op: qualifier, B: int32(b.List(x))})
	}
	return x
}
