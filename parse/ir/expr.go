package ir

// ExprKind is the form of an expression. One tree serves values and types: the
// place where an expression is used says which it is. The Builder method named
// in each comment documents the operands.
type ExprKind uint8

// The forms of expression.
const (
	Unknown  ExprKind = iota
	Name              // A: Str, B: ScopeID
	Builtin           // A: Str
	Member            // A: object, B: Str
	Path              // A: qualifier, B: Str
	Imported          // A: index into Imports
	Declared          // A: DeclID
	Argument          // A: DeclID, B: position among its parameters
	Self              // A: ScopeID
	SelfType          // A: ScopeID
	Super             // A: ScopeID
	Call              // A: callee, B: List of arguments
	New               // A: type, B: List of arguments
	Pair              // A: key, B: value
	Spread            // A: operand
	String            // A: Str
	Integer           // A: the number
	Literal           // A: Str naming a builtin type, B: List of items
	Scalar            // A: Str naming a builtin type, B: Str that spells the value
	Text              // B: List of parts
	Tuple             // B: List of items
	Union             // B: List of alternatives; A: the StmtID of the construct that gives them, if any
	Index             // A: container, B: key
	Part              // A: operand, B: position
	Elem              // A: container
	Key               // A: container
	Await             // A: operand
	Payload           // A: subject, B: List of variant and key
	Binary            // A, B: operands of Op
	Unary             // A: operand of Op
	Cast              // A: value, B: type
	Narrowed          // A: value, B: type
	Excluded          // A: value, B: type
	Guarded           // A: value, B: the Call that tested it
	Apply             // A: generic type or function, B: List of type arguments
	TypeOf            // A: value
	Meta              // A: type
)

// Expr is one node of an expression tree.
type Expr struct {
	A, B int32
	Kind ExprKind
	Op   Op
}

// X returns operand A as an expression.
func (e Expr) X() ExprID { return ExprID(e.A) }

// Y returns operand B as an expression.
func (e Expr) Y() ExprID { return ExprID(e.B) }

// Items returns operand B as a list.
func (e Expr) Items() List { return List(e.B) }

// Fields that a prelude declares to tell the linker what a container holds.
const (
	ElemField  = "__elem__"  // what iterating gives
	ItemField  = "__item__"  // what indexing gives
	KeyField   = "__key__"   // what a loop over keys gives
	ValueField = "__value__" // what awaiting or unwrapping gives
	// MirrorField holds the name of a module whose variables a class shows as its members, where it has none.
	MirrorField = "__mirror__"
	KeyedField  = "__keyed__" // says that the fields of a subtype are its items, under their names
	// OpenField says that a container keeps the members that are assigned to it as its items, and has no others but those declared.
	OpenField = "__open__"
)

// LastName returns the name that an expression ends in: `c` for `a.b.c`, `a.b.c<T>`
// or `a.b.c()`. It is empty if there is none.
func (f *File) LastName(id ExprID) string {
	for {
		switch e := f.Exprs[id]; e.Kind {
		case Name, Builtin:
			return f.Str(Str(e.A))
		case Member, Path:
			return f.Str(Str(e.B))
		case Declared:
			return f.Str(f.Decls[e.A].Name)
		case Apply, Call, New, Cast, Narrowed, Excluded, Guarded:
			id = e.X()
		default:
			return ""
		}
	}
}

// Name is an identifier, looked up from the current scope. Any narrowing in force applies.
func (b *Builder) Name(name string) ExprID {
	return b.narrow(b.Place(b.add(Name, int32(b.Str(name)), int32(b.scope)), name))
}

// Builtin is a name of the prelude's global modules, which user code cannot shadow.
func (b *Builder) Builtin(name string) ExprID { return b.shared(Builtin, int32(b.Str(name))) }

// Namesake records a name that is written, and is no use of any declaration: a label, the name
// of a package, a parameter of a prototype. It is a Builtin with a position.
func (b *Builder) Namesake(name string) { b.NamesakeAt(name, b.PosOf(name)) }

// NamesakeAt is Namesake for a name that is no slice of the source.
func (b *Builder) NamesakeAt(name string, at Pos) {
	if at != 0 {
		b.Positions[b.add(Builtin, int32(b.Str(name)), 0)] = at
	}
}

// Readings is one written name that may be read in several ways, each a Name or a Member. It
// denotes the first of them that is bound.
//
//	switch (day) { case MONDAY: }  // a member of the enum, or else a constant in scope
func (b *Builder) Readings(readings ...ExprID) ExprID {
	x := b.Union(readings...)
	at := b.Positions[b.Plain(readings[0])]
	for _, reading := range readings {
		b.Positions[b.Plain(reading)] = 0
	}
	b.Positions[x] = at
	return x
}

// Member is `object.name`, as a value or as a qualified type. Any narrowing in force applies.
func (b *Builder) Member(object ExprID, name string) ExprID {
	return b.narrow(b.Place(b.add(Member, int32(object), int32(b.Str(name))), name))
}

// Path is `qualifier::name`, where the qualifier is a type or a module even if a
// variable shares its name.
func (b *Builder) Path(qualifier ExprID, name string) ExprID {
	return b.Place(b.add(Path, int32(qualifier), int32(b.Str(name))), name)
}

// Place gives x the position of a slice of the source, and returns x. Name, Member, Path
// and Named do so themselves; this is for a name that the front end has respelled.
func (b *Builder) Place(x ExprID, written string) ExprID {
	b.Positions[b.Plain(x)] = b.PosOf(written)
	return x
}

// Declared is the function, object or type that d declares. As a type it is a
// value of that type; a function then stands for its signature.
func (b *Builder) Declared(d DeclID) ExprID { return b.add(Declared, int32(d), 0) }

// Self is the receiver of the method around: the type itself in a Static one.
func (b *Builder) Self() ExprID { return b.narrow(b.add(Self, int32(b.scope), 0)) }

// SelfType is the type around. As a result type it means the receiver's type.
func (b *Builder) SelfType() ExprID { return b.add(SelfType, int32(b.scope), 0) }

// Super is the receiver, seen as its bases. New(Super) runs a base's constructor.
func (b *Builder) Super() ExprID { return b.add(Super, int32(b.scope), 0) }

// Call applies callee to arguments, which may be Pairs or Spreads. It makes no Site.
func (b *Builder) Call(callee ExprID, args ...ExprID) ExprID {
	return b.add(Call, int32(callee), int32(b.List(args...)))
}

// New constructs a value of a type. If the type has no constructor, Pairs keyed by
// Strings set those fields and other arguments set its fields in order. With an
// unknown type, the type that its place expects is meant. It makes no Site.
func (b *Builder) New(typ ExprID, args ...ExprID) ExprID {
	return b.add(New, int32(typ), int32(b.List(args...)))
}

// Pair is a named argument, a field of a New, or an entry of a mapping Literal.
func (b *Builder) Pair(key, value ExprID) ExprID { return b.add(Pair, int32(key), int32(value)) }

// Named is a Pair whose key is a name.
func (b *Builder) Named(name string, value ExprID) ExprID {
	return b.Place(b.Pair(b.String(name), value), name)
}

// Spread stands for all the elements of x, among arguments or items. Among the
// Bases of an Object, it copies the members of x.
func (b *Builder) Spread(x ExprID) ExprID { return b.add(Spread, int32(x), 0) }

// String is a string constant, without its quotes.
func (b *Builder) String(text string) ExprID { return b.shared(String, int32(b.Str(text))) }

// Joined is a Text: a string made of parts, as by interpolation. A part that is no string is shown as one.
func (b *Builder) Joined(parts ...ExprID) ExprID {
	switch {
	case len(parts) == 0:
		return b.String("")
	case len(parts) == 1 && b.Exprs[parts[0]].Kind == String:
		return parts[0]
	}
	return b.add(Text, 0, int32(b.List(parts...)))
}

// Scalar is a number, a character, a truth value or a null, as it is written. Its type is
// a builtin, or unknown if that is empty.
func (b *Builder) Scalar(builtin, written string) ExprID {
	return b.intern(Expr{Kind: Scalar, A: int32(b.Str(builtin)), B: int32(b.Str(written))})
}

// SomeString is a string whose text is not known.
func (b *Builder) SomeString() ExprID { return b.shared(String, -1) }

// Integer is a whole number of the type Rules.Integer.
func (b *Builder) Integer(n int32) ExprID { return b.shared(Integer, n) }

// Literal is a value of a builtin type: a number, a null, or a container and its
// items. Items fill the type's last parameter, and the keys of Pairs its first.
// For a container that may be filled later, use Container.
func (b *Builder) Literal(builtin string, items ...ExprID) ExprID {
	if len(items) == 0 {
		return b.shared(Literal, int32(b.Str(builtin)))
	}
	return b.Container(builtin, items...)
}

// Container is a Literal with an identity of its own even when it is empty, so
// that what is stored in it later can be found again.
func (b *Builder) Container(builtin string, items ...ExprID) ExprID {
	return b.add(Literal, int32(b.Str(builtin)), int32(b.List(items...)))
}

// Tuple is a fixed row of values or of types.
func (b *Builder) Tuple(items ...ExprID) ExprID { return b.add(Tuple, 0, int32(b.List(items...))) }

// Union is any of the values (a conditional, `a or b`) or types (`A | B`, and `A & B` too).
func (b *Builder) Union(alternatives ...ExprID) ExprID {
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return b.add(Union, 0, int32(b.List(alternatives...)))
}

// Index is `container[key]`. On a generic function or type it acts as Apply with
// key (or each item of a Tuple key) as the argument; as a type with a String key,
// it is the type of that member.
func (b *Builder) Index(container, key ExprID) ExprID {
	return b.add(Index, int32(container), int32(key))
}

// Part is what destructuring x gives at a position: an item of a tuple or a literal,
// else any element.
func (b *Builder) Part(x ExprID, position int) ExprID { return b.add(Part, int32(x), int32(position)) }

// Elem is what iterating over x gives.
func (b *Builder) Elem(x ExprID) ExprID { return b.add(Elem, int32(x), 0) }

// Key is what a loop over the keys of x gives.
func (b *Builder) Key(x ExprID) ExprID { return b.add(Key, int32(x), 0) }

// Await unwraps x (`await x`, `x?`): its ValueField if it has one, else x itself.
func (b *Builder) Await(x ExprID) ExprID { return b.add(Await, int32(x), 0) }

// Payload is what matching subject against a Variant or a tuple-like type binds,
// at key: an Integer position or a String field.
func (b *Builder) Payload(subject, variant, key ExprID) ExprID {
	return b.add(Payload, int32(subject), int32(b.List(variant, key)))
}

// Binary applies an operator to two operands. For one that may skip the second, use
// ShortCircuit. Where the language gives the result another type than Op says, Cast it.
func (b *Builder) Binary(op Op, x, y ExprID) ExprID {
	return b.addExpr(Expr{Kind: Binary, Op: op, A: int32(x), B: int32(y)})
}

// Unary applies an operator to one operand.
func (b *Builder) Unary(op Op, x ExprID) ExprID {
	return b.addExpr(Expr{Kind: Unary, Op: op, A: int32(x)})
}

// Cast is x seen as typ; with an unknown x, just some value of typ. It also tells a
// function or object literal x which type is expected of it, even if the Cast is unused.
func (b *Builder) Cast(x, typ ExprID) ExprID { return b.add(Cast, int32(x), int32(typ)) }

// Apply gives type arguments to a generic type or function.
func (b *Builder) Apply(generic ExprID, args ...ExprID) ExprID {
	return b.add(Apply, int32(generic), int32(b.List(args...)))
}

// TypeOf is, as a type, the type of the value x. Through it a type can be computed,
// as in TypeOf(Call(Cast(0, F))) for the result of the function type F.
func (b *Builder) TypeOf(x ExprID) ExprID { return b.add(TypeOf, int32(x), 0) }

// Meta is the type whose values are the class typ and its subclasses. As a value,
// it is that class.
func (b *Builder) Meta(typ ExprID) ExprID { return b.add(Meta, int32(typ), 0) }

func (b *Builder) add(kind ExprKind, x, y int32) ExprID {
	return b.addExpr(Expr{Kind: kind, A: x, B: y})
}

func (b *Builder) addExpr(x Expr) ExprID {
	b.Exprs, b.Positions = append(b.Exprs, x), append(b.Positions, 0)
	return ExprID(len(b.Exprs) - 1)
}

func (b *Builder) shared(kind ExprKind, x int32) ExprID { return b.intern(Expr{Kind: kind, A: x}) }

// intern returns one id for every use of a constant.
func (b *Builder) intern(x Expr) ExprID {
	id, ok := b.constants[x]
	if !ok {
		id = b.addExpr(x)
		b.constants[x] = id
	}
	return id
}
