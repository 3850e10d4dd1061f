// Package uses says where each declaration of a linked program is used. Nothing is stored: the
// files that spell a name are found, and the resolver is asked about each place in them.
//
// A use is bound as a call is, through scopes, imports and the receiver's type, and never by its
// name alone. Names in strings, and those that are computed or made by a macro, are not followed.
//
// Its words:
//
//	symbol      a field, a constant, a variable outside functions or a type alias. It has an id like a node's, but a scan makes no node of it
//	word        a name without its sigils, as `grep -w` finds it
//	occurrence  a name that is written in code, with what it is bound to
//	alias       another name that an import or an export gives a declaration
//	kin         declarations that are one thing to someone who renames it, as a field and a subtype's in its place are
//	spelling    another name that a tool or another language gives it, as a field's getter has
//	namesake    an occurrence of a declaration's word that is bound to something else
package uses
