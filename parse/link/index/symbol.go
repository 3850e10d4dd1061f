package index

import (
	"iter"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Symbol is something that a name can denote. Equal symbols are the same thing.
type Symbol struct {
	// Def is the symbol itself if that is a declaration, and else the one that holds it.
	Def Def
	// bind is one more than the row of File.AllBinds that first gives it its name, if it is no declaration.
	bind int32
}

// SymbolKind is what sort of thing a Symbol is.
type SymbolKind uint8

// The kinds of symbol.
const (
	FunctionSymbol SymbolKind = iota
	TypeSymbol                // also an alias and a type parameter
	ModuleSymbol              // also a namespace
	FieldSymbol
	ConstantSymbol // also a member of an enum
	VariableSymbol // outside functions
	LocalSymbol
	ParameterSymbol
	ImportSymbol // the name that an import or an export gives
	StateSymbol  // a field that has a node
)

// SymbolOf returns the symbol whose first bind is a row of AllBinds.
func (f *File) SymbolOf(bind int32, home ir.ScopeID) Symbol {
	if b := &f.AllBinds[bind]; b.Kind == ir.Define {
		return Symbol{Def: Def{f, ir.DeclID(f.Exprs[b.Value].A)}}
	} else if b.Flags&ir.Stored != 0 {
		return Symbol{Def: Def{f, f.StateOf(b)}}
	}
	return Symbol{Def{f, f.Scopes[home].Decl}, bind + 1}
}

// BindSymbol returns the symbol that one row of AllBinds would be, were it a variable of its own.
func (f *File) BindSymbol(bind int32) Symbol {
	return Symbol{Def{f, f.Scopes[f.AllBinds[bind].Scope].Decl}, bind + 1}
}

// Bind returns the row of AllBinds that declares s. It reports false if s is a declaration.
func (s Symbol) Bind() (int32, bool) { return s.bind - 1, s.bind > 0 }

// Variable returns the first symbol of the variable that s gives a value, however s was come by.
func (s Symbol) Variable() Symbol {
	if f := s.Def.File; s.bind > 0 && !f.isOrdered(s) {
		if entries := f.EntriesAround(s.bind - 1); len(entries) > 1 {
			if bind, ok := f.Declaring(entries); ok {
				return f.SymbolOf(bind, entries[0].Home)
			}
		}
	}
	return s
}

// isOrdered reports whether a namesake of s in its scope may be another variable: `let x = 1; let x = x + 1;`
func (f *File) isOrdered(s Symbol) bool { return f.Ordered(s.row().Scope) && s.row().Kind != ir.Assign }

func (s Symbol) row() *ir.Bind { return &s.Def.File.AllBinds[s.bind-1] }

// Name returns the name that s is declared under.
func (s Symbol) Name() string {
	if s.bind == 0 {
		return s.Def.Name()
	}
	return s.Def.File.Str(s.row().Name)
}

// Owner returns the declaration that s is written in.
func (s Symbol) Owner() Def {
	if s.bind == 0 {
		return s.Def.Parent()
	}
	return s.Def
}

// Span returns where s is declared, and where its name is written.
func (s Symbol) Span() (whole ir.Span, name ir.Pos) {
	if s.bind == 0 {
		return s.Def.Decl().Span, s.Def.Decl().Pos
	}
	return s.Def.File.SpanOf(s.row().Extent), s.row().Pos
}

// Kind returns what sort of thing s is.
func (s Symbol) Kind() SymbolKind {
	f, d := s.Def.File, s.Def.Decl()
	if s.bind == 0 {
		switch d.Kind {
		case ir.Function:
			return FunctionSymbol
		case ir.Module, ir.Namespace:
			return ModuleSymbol
		case ir.Variant:
			return ConstantSymbol
		case ir.State:
			return StateSymbol
		}
		return TypeSymbol
	}
	switch b := s.row(); {
	case b.Kind == ir.Link && b.Flags&ir.Macro == 0:
		return ImportSymbol
	case d.Kind == ir.Variant:
		return FieldSymbol
	case b.Kind == ir.Parameter:
		return ParameterSymbol
	case d.Kind == ir.Function || b.Kind == ir.Declare && f.Scopes[b.Scope].Kind == ir.BlockScope:
		return LocalSymbol
	case b.Kind == ir.Hoist && b.Flags&ir.Unbound != 0: // except OSError as error:
		return LocalSymbol
	case b.Flags&ir.Constant != 0:
		return ConstantSymbol
	case f.Scopes[d.Body].Kind == ir.MemberScope:
		return FieldSymbol
	}
	return VariableSymbol
}

// Symbols yields the named declarations of f, then its fields, constants, imports and the
// variables outside its functions.
func (f *File) Symbols() iter.Seq[Symbol] { return f.SymbolsNamed(func(string) bool { return true }) }

// SymbolsNamed yields the Symbols whose name passes a test.
func (f *File) SymbolsNamed(keep func(name string) bool) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for id := 1; id < len(f.Decls); id++ {
			if d := &f.Decls[id]; d.Name != 0 && d.Kind != ir.Object && d.Kind != ir.Extension && keep(f.Str(d.Name)) && !yield(Symbol{Def: Def{f, ir.DeclID(id)}}) {
				return
			}
		}
		for name := range ir.Str(len(f.Offsets) - 1) {
			for rest := f.Entries[f.first[name]:f.first[name+1]]; len(rest) > 0; {
				entries := InScope(rest, rest[0].Home)
				rest = rest[len(entries):]
				if home := entries[0].Home; !f.HoldsSymbols(home) || !keep(f.Str(name)) {
					continue
				}
				if bind, ok := f.Declaring(entries); ok && f.AllBinds[bind].Flags&ir.Stored == 0 && !yield(f.SymbolOf(bind, entries[0].Home)) {
					return
				}
			}
		}
	}
}

// HoldsSymbols reports whether the variables of a home can be named from outside a function.
func (f *File) HoldsSymbols(home ir.ScopeID) bool {
	return home >= 0 && (!f.IsLocal(home) || f.Decls[f.Scopes[home].Decl].Kind == ir.Variant)
}

// Declaring returns the bind that declares the variable of some entries: the first that is no
// plain assignment or import, else the first. It reports false if they are all declarations.
func (f *File) Declaring(entries []Entry) (bind int32, ok bool) {
	for _, en := range entries {
		switch kind := f.AllBinds[en.Bind].Kind; {
		case kind == ir.Define:
		case kind == ir.Assign, kind == ir.Link && f.AllBinds[en.Bind].Flags&ir.Macro == 0:
			if !ok || kind == ir.Assign && f.AllBinds[bind].Kind == ir.Link {
				bind, ok = en.Bind, true
			}
		default:
			return en.Bind, true
		}
	}
	return bind, ok
}
