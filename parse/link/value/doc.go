// Package value is what an expression may be, as far as calls care.
//
// Its words:
//
//	value        one thing that an expression may be: a function, a class, an instance of one…
//	set          all that it is known to be. The empty set is unknown, and nil is also "no such name"
//	outside      declared by a library or a prelude, not by the repository, whose own values are ours
//	placeholder  a value that stands for others: a type parameter, or whatever flows into a slot
//	slot         a parameter, a field or an item that any file may send values to
//	flow         one value that is sent to one slot
//	binding      what one placeholder stands for in a call or an instance; an environment is several
//	identity     what tells one of a library's objects from another of its type, such as two routers
//	bound        a limit that keeps the work in proportion to the code. To reach one is a cut
//
// Values and sets are immutable and hashed by content, so they compare alike in every pass.
package value
