package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// space is the role in which a name is sought. One name may mean a different thing in each.
type space uint8

const (
	valueSpace space = iota
	callSpace
	typeSpace
	// symbolSpace is valueSpace, but a variable or a field gives itself, not what it holds.
	symbolSpace
	spaces = 4
)

func (sp space) isValue() bool { return sp == valueSpace || sp == symbolSpace }

// suitability is how well a bind answers a look-up in some space.
type suitability uint8

const (
	unsuitable suitability = iota
	lastResort
	suitable
)

func suits(f *index.File, b *ir.Bind, home ir.ScopeID, sp space) suitability {
	kind := ir.Module // stands for a variable
	if b.Kind == ir.Declare && b.Flags&ir.Macro != 0 && b.Flags&ir.Abstract != 0 {
		return unsuitable
	}
	switch b.Kind {
	case ir.Link:
		return suitable
	case ir.Define:
		kind = f.Decls[f.Exprs[b.Value].A].Kind
	}
	methodsApart := f.Rules.SeparateMethodNames && f.Scopes[home].Kind == ir.MemberScope
	switch kind {
	case ir.Module:
		switch {
		case sp == typeSpace && (!f.Rules.TypesAreValues || b.Kind == ir.Parameter) && (f.Rules.SeparateTypeNames || f.IsLocal(b.Scope)),
			sp == typeSpace && f.Rules.TypesAreValues && b.Type != 0 && f.Scopes[b.Scope].Kind == ir.MemberScope,
			sp == callSpace && f.Rules.UncallableVariables:
			return unsuitable
		case sp == typeSpace && !f.Rules.TypesAreValues, sp == callSpace && methodsApart:
			return lastResort
		}
	case ir.Function:
		if sp == typeSpace && (f.Rules.SeparateTypeNames || f.Rules.TypesAreValues) {
			return unsuitable
		} else if sp == typeSpace || sp.isValue() && (methodsApart || f.Rules.OpenOverloads) && b.Flags&(ir.Getter|ir.Setter) == 0 {
			return lastResort
		}
	case ir.Variant:
	case ir.Class, ir.Enum, ir.Namespace:
		if sp != typeSpace && f.Rules.SeparateTypeNames && !f.Rules.OpenOverloads {
			return lastResort
		}
	default:
		if sp != typeSpace {
			return lastResort
		}
	}
	return suitable
}

// applicable appends the binds that can answer a use: those that suit its space best
// and, where order matters, belong to the declaration in force.
func applicable(f *index.File, binds []int32, entries []index.Entry, u use, sp space) []int32 {
	best, ordered := lastResort, f.Ordered(entries[0].Home) && u.at != 0
	for _, en := range entries {
		b := &f.AllBinds[en.Bind]
		suits := suits(f, b, en.Home, sp)
		if suits < best {
			continue
		}
		declares := b.Kind == ir.Declare || b.Kind == ir.Parameter
		if ordered && declares && b.At > u.at {
			break
		}
		if suits > best || ordered && declares {
			best, binds = suits, binds[:0]
		}
		if binds = append(binds, en.Bind); declares && f.AllBinds[binds[0]].Kind == ir.Assign { // a field may follow the methods that assign it
			binds[0], binds[len(binds)-1] = en.Bind, binds[0]
		}
	}
	return binds
}
