// Package notes keeps what is said of a node with that node, while the code changes.
//
// An annotation is a statement about a node. Pre-analysis generates some, which are never stored.
// A note is one that a user made or imported, with an anchor: enough of a description of its node
// to find it in a later graph. A note whose node cannot be found is an orphan.
//
// An anchor knows a node by its member, the name within its file, such as Store.save; that of a
// module is empty. Repeats are the definitions of one member in one file, namesakes those in other
// files, and twins the namesakes that have the same code too.
//
// A note follows its node through edits, and through moves that keep its name. In doubt it is
// orphaned, and never put on another node. The JSON form of a Note is stored, so it may only grow.
package notes
