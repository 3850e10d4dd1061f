package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// keyOfType returns what a name means as a key in a literal of a type.
//
//	Order{Note: "gift"}  // Order.Note
//	Prices{Tea: 3}       // of `type Prices map[Item]int`: the constant Tea
func (e *Evaluator) keyOfType(c call, pair ir.ExprID, typ *value.Value) value.Set {
	f := c.File
	key := f.Exprs[pair].X()
	name, instances := f.KeyText(key), e.types.instances(typ.Alone())
	isContainer := func(v *value.Value) bool {
		return v.Kind == value.Instance && v.File.Prelude && len(e.view.Member(v.Def, ir.ElemField)) > 0
	}
	switch {
	case c.expr().Kind != ir.New || !f.Rules.UnitMembers:
	case instances.Union(instances.FlatMap(e.types.underlying)).Any(isContainer),
		typ.IsOutside() && !isTypeName(name): // only its own unit could set such a field
		return e.names.lookup(f, ir.Str(f.Exprs[key].A), use{scope: f.ScopeOf(c.ID), at: pair}, symbolSpace)
	}
	if typ.IsOutside() {
		return typ.Alone()
	}
	return e.members.of(instances, name, symbolSpace)
}

// matchedField returns the field that a Payload names.
//
//	let Point { x, .. } = origin;
func (e *Evaluator) matchedField(f *index.File, x ir.Expr) value.Set {
	operands := f.List(x.Items())
	name := f.KeyText(operands[1])
	return e.types.concrete(e.resolve(f, operands[0], callSpace)).FlatMap(func(pattern *value.Value) value.Set {
		switch {
		case pattern.IsOutside():
			return pattern.Alone()
		case pattern.Kind == value.Function:
			return parameterNamed(pattern.Def, name)
		}
		return e.members.of(e.types.instances(pattern.Alone()), name, symbolSpace)
	})
}

// firstReading returns what the first of some readings of a name denotes that is ours, or else the last.
func (e *Evaluator) firstReading(f *index.File, readings ir.List) (found value.Set) {
	for _, reading := range f.List(readings) {
		if found = e.denoted(f, f.Plain(reading)); found.Any(isInside) {
			break
		}
	}
	return found
}

// required replaces each declaration that Fulfils a member of a trait by that member.
//
//	impl Store for Disk { type Error = Full; fn save() -> Self::Error { … } }  // Store::Error
func (e *Evaluator) required(found value.Set) value.Set {
	return found.FlatMap(func(v *value.Value) value.Set {
		if v.Kind != value.Class || !v.Decl().Is(ir.Fulfils) {
			return v.Alone()
		}
		return e.associatedType(e.types.directBases(v.Parent()), v.Def.Name())
	})
}

// associatedType returns the type of a name that some traits declare.
func (e *Evaluator) associatedType(traits value.Set, name string) value.Set {
	return traits.FlatMap(func(trait *value.Value) value.Set {
		if !trait.IsOurs() {
			return outside(name)
		}
		for _, a := range e.types.ancestry(trait.Def).Filter((*value.Value).IsOurs) {
			if own := e.members.own(a.Def, name, typeSpace); own != nil {
				return own
			}
		}
		return outside(name)
	})
}

// ownAssociatedType returns what `Self::Name` means in an Extension that gives Name a value.
func (e *Evaluator) ownAssociatedType(f *index.File, x ir.Expr) value.Set {
	if x.Kind != ir.Path || f.Exprs[x.X()].Kind != ir.SelfType {
		return nil
	}
	_, owner := f.Enclosing(ir.ScopeID(f.Exprs[x.X()].A))
	return e.members.own(index.Def{File: f, ID: owner}, f.Str(ir.Str(x.B)), typeSpace).Filter(func(v *value.Value) bool {
		return v.Kind == value.Class && v.Decl().Is(ir.Fulfils)
	})
}
