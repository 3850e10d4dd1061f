package resolve

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// withFields adds to some symbols the field of each generated accessor.
//
//	form.getCouponId()  // also couponId
func (e *Evaluator) withFields(found value.Set) value.Set {
	return found.FlatMap(func(v *value.Value) value.Set {
		all := v.Alone()
		if v.Kind != value.Function || v.IsOutside() || v.Is(value.Indirect) || v.Decl().Field == 0 {
			return all
		}
		if field, ok := v.Accessed(); ok {
			all = all.Union(variableOf(field).Like(v))
		}
		if !v.File.Rules.FixedMembers { // any ancestor or part may assign it too
			owner := e.types.ownInstance(e.view.Main(v.Parent()))
			all = all.Union(e.members.declaredMember(owner, owner, v.File.Str(v.Decl().Field), symbolSpace).Like(v))
		}
		return all
	})
}

func variableOf(field index.Symbol) value.Set {
	bind, _ := field.Bind()
	return value.One(value.Value{Kind: value.Variable, Def: field.Def, Position: bind})
}

// propertyOfParameter returns the field that a parameter of fn also is.
//
//	class Order(val note: String)
//	Order(note = "gift")  // Order.note
func propertyOfParameter(fn index.Def, p ir.Param) (index.Symbol, bool) {
	if p.Flags&ir.Property == 0 {
		return index.Symbol{}, false
	}
	f, name := fn.File, fn.File.Str(p.Name)
	if field, ok := fn.Parent().FieldNamed(name); ok {
		return field, true
	}
	for _, en := range index.InScope(f.Members, fn.Decl().Scope) { // it has a sigil
		if b := &f.AllBinds[en.Bind]; b.Kind != ir.Define && graph.Word(f.Str(b.Name)) == name {
			return fn.Parent().FieldNamed(f.Str(b.Name))
		}
	}
	return index.Symbol{}, false
}

// symbolOfVariable returns the symbol of a Variable. A bind that is not written may stand for a
// type, as its one value, or for a member of an enum that is also seen outside it.
func symbolOfVariable(v *value.Value) index.Symbol {
	f, b := v.File, &v.File.AllBinds[v.Position]
	switch typ := f.Exprs[b.Type]; {
	case b.Kind == ir.Parameter:
		if x := f.Exprs[b.Value]; x.Kind == ir.Argument {
			if field, ok := propertyOfParameter(index.Def{File: f, ID: ir.DeclID(x.A)}, f.ParamsOf(ir.DeclID(x.A))[x.B]); ok {
				return field
			}
		}
	case b.Pos != 0 || typ.Kind != ir.Declared:
	case b.Kind == ir.Hoist:
		return index.Symbol{Def: index.Def{File: f, ID: ir.DeclID(typ.A)}}
	case b.Flags&ir.Constant != 0:
		if member, ok := (index.Def{File: f, ID: ir.DeclID(typ.A)}).FieldNamed(f.Str(b.Name)); ok {
			return member
		}
	}
	return f.SymbolOf(v.Position, v.Decl().Body).Variable()
}

// writtenAccessor returns the setter of a property whose getter is only implied, and else s.
//
//	var count = 0
//	    set(value) { … }
func writtenAccessor(s index.Def) index.Def {
	if d := s.Decl(); d.Is(ir.Getter) && d.Is(ir.Anonymous) {
		for _, en := range index.InScope(s.File.Named(d.Name), d.Scope) {
			if b := &s.File.AllBinds[en.Bind]; b.Kind == ir.Define && b.Flags&ir.Setter != 0 {
				return s.File.SymbolOf(en.Bind, en.Home).Def
			}
		}
	}
	return s
}
