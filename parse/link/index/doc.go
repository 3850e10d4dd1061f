// Package index finds files, and the names that they bind. It knows no values: what a name
// means is for package resolve to say.
//
// Its words, beside those of package ir:
//
//	family      the files whose languages can use each other, with their layout and prelude
//	def         a declaration, with its file
//	entry       a bind, filed under its home: the scope that its variable lives in
//	symbol      anything that a name can denote: a def, a field, a variable or an import
//	listing     the defs that add to something declared elsewhere, such as the methods of a type
//	whole       a type or a namespace with all its parts, where it may be declared many times
//	wildcard    an import of all the names of a module: `from a import *`, `#include "a.h"`
//	view        the way in which one pass reads the index. It records what was read
//	dependency  one thing that was read: a file's skeleton, a detail, or a name that was sought, found or not
//	skeleton    what any reader of a file leans on: its place, its wildcards and its types
//	detail      one thing that is found in a file: a name, a type's members, what a function returns…
//	outline     the hashes of a file's skeleton and details. Two versions of it are compared by these
//	key         the hash that stands for a def or an expression, and follows it through edits
//
// An Index is immutable. New makes one from an older one, and says which dependencies
// differ, so that work which read none of those can be reused. Such work may still hold defs of
// an older version of a file: Def.In gives the present one.
package index
