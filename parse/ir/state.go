package ir

// This file has the facts of programs whose variables outlast a run, as a contract's do.

// OpenState declares a State of the open type, binds its name as a field's, and enters it.
// With hasGetter it can also be called, with the Params and the Type that the caller goes on to give it.
func (b *Builder) OpenState(d Decl, typ, value ExprID, hasGetter bool) DeclID {
	flags := Stored | d.Flags&(Constant|Internal)
	if hasGetter {
		flags |= Getter
	}
	b.bind(Bind{Kind: Declare, Name: d.Name, Pos: d.Pos, Type: typ, Value: value, Flags: flags})
	d.Flags |= Unbound
	return b.Open(d)
}

// StateOf returns the declaration of a Stored bind.
func (f *File) StateOf(b *Bind) DeclID { return DeclID(f.Stmts[b.Stmt+1].X) }

// The marks of a function that anyone may send a message to. Their Variable is a word of the language.
const (
	// Visibility says who can call it: `external`.
	Visibility MarkKind = 192 + iota
	// Mutability says what it can change: `payable`.
	Mutability
)

// Qualify records such a mark.
func (b *Builder) Qualify(kind MarkKind, d DeclID, word string) {
	b.Marks = append(b.Marks, Mark{Kind: kind, Decl: d, Variable: b.Str(word)})
}

// The names of the binds by which a scope lets functions be called as members of their first argument.
const (
	// Attached serves the code in its scope, and in the heirs of a type.
	Attached = "attached functions"
	// AttachedEverywhere serves all code, for a type of its file.
	AttachedEverywhere = "attached functions everywhere"
)

// Attach lets a function, or those of a type, be called on the values of a receiver's type; on
// any value, if that is unknown. It needs Rules.ExtensionFunctions.
//
//	using Sums for uint256;  // total.add(1) is Sums.add(total, 1)
func (b *Builder) Attach(receiver, functions ExprID, everywhere bool) {
	name := Attached
	if everywhere {
		name = AttachedEverywhere
	}
	b.Bind(Declare, name, receiver, functions)
}
