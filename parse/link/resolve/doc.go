// Package resolve says what code means: which declaration a name denotes, what an expression
// may be, and what a call may run.
//
// Types come from declarations where there are any. Elsewhere values are followed through
// assignments, arguments, returns and fields, and the answer is marked as inferred. Reflection,
// computed names and code made by macros are not followed. It never asks which language it is
// looking at: each difference is one of ir.Rules.
//
// It has two users. Package link has an Evaluator perform the tasks of each file, which give
// edges and flows. Everything else asks a Resolver, once the flows are settled.
//
// Its words, beside those of packages index, value and memo:
//
//	use         a place where a name is read
//	space       the role in which a name is sought: as a value, a callee, a type or a symbol
//	variable    the binds of one name in one scope. Those that reach a use give its value there
//	receiver    the value whose member is taken; in a method, Self
//	ancestry    a type, then its bases and theirs, in the order that members are sought
//	contract    an interface or a trait
//	attached    said of a member that is declared apart from its type
//	signature   a function type, which is no particular function
//	prototype   a declaration that stands for a definition elsewhere (ir.Stub)
//	place       where a literal stands, which decides the type that is expected of it
//	concrete    said of values in which each placeholder is replaced by what it stands for
//	carried     said of what a declared type cannot tell: which function, which router
//	cost        how badly an argument fits a parameter
//
// A look-up returns a nil set if there is no such name or member, and an empty one if there
// is but nothing is known of it. No bound is silent: each notes a cut in the cells, which
// reaches the edge or the Answer that leaned on it.
package resolve
