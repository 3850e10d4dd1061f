package ir

// The qualifiers are no operators. Each is the Op of the expression that it qualifies, which is mostly a type.
const (
	Immutable Op = 128 + iota // `const T`
	Mutable                   // `T&`, or a field that a Constant method can change
	Movable                   // `T&&`; of a value, `std::move(x)`
)
