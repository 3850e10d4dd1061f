package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

func (r resolver) Denotes(at index.Expr) Answer[index.Symbol] {
	r.ask(at)
	a := r.symbols(r.denoted(at.File, at.File.Plain(at.ID)))
	a.Compares = r.isCompared(at.File, at.ID)
	return a
}

func (r resolver) StandsFor(s index.Symbol) Answer[index.Symbol] {
	r.ask(index.Expr{File: s.Def.File})
	if bind, ok := s.Bind(); ok {
		return r.symbols(r.repeatedByBind(s.Def.File, bind))
	}
	a := r.symbols(r.repeatedByDecl(s.Def))
	a.Items = slices.DeleteFunc(a.Items, func(other index.Symbol) bool { return other == s })
	return a
}

func (r resolver) symbols(found value.Set) (a Answer[index.Symbol]) {
	for _, v := range found {
		switch s, ok := r.symbolOf(v); {
		case ok && !slices.Contains(a.Items, s):
			a.Items, a.Confidence = append(a.Items, s), max(a.Confidence, confidenceOf(v))
		case v.IsOutside() && !v.Is(value.Loose|value.Inferred) && (r.view.File.Rules.FixedMembers || !mayBeOurs(v)), v.Kind == value.TypeParam, v.Kind == value.Module && index.NamespacePath(v.Name) != nil:
			a.Outside = true
		}
	}
	a.Cut = r.tasks.cutOf(found)
	return a
}

// repeatedByBind returns what a bind names or writes to, other than a variable of its own scope.
func (e *Evaluator) repeatedByBind(f *index.File, bind int32) value.Set {
	b := &f.AllBinds[bind]
	owner := index.Def{File: f, ID: f.Scopes[b.Scope].Decl}
	switch {
	case b.Kind == ir.Link: // one import may bring both a value and a type
		return e.resolve(f, b.Value, symbolSpace).Union(e.resolve(f, b.Value, typeSpace))
	case f.Rules.TextualInclusion && (b.Kind == ir.Assign || b.Scope == 0 && b.Flags&ir.Internal == 0):
		return e.declarations(f, b.Scope, f.Str(b.Name), e.names.lookup(f, b.Name, use{scope: b.Scope, at: b.At}, symbolSpace))
	case b.Kind == ir.Assign, f.Rules.TextualInclusion && owner.ReopensNamespace() && b.Kind == ir.Declare && b.Flags&ir.Internal == 0:
		return e.names.lookup(f, b.Name, use{scope: b.Scope, at: b.At}, symbolSpace)
	case owner.Decl().Kind == ir.Object:
		return e.property(owner, f.Str(b.Name))
	}
	return nil
}

// repeatedByDecl returns the definition that a declaration announces, or is a part of.
func (e *Evaluator) repeatedByDecl(s index.Def) value.Set {
	switch d := s.Decl(); {
	case !d.Is(ir.Stub) || s.IsMember():
		return e.withTags(e.required(e.declared(s)))
	case d.Kind == ir.Function:
		return e.names.lookup(s.File, d.Name, use{scope: d.Scope}, callSpace)
	default:
		return e.names.lookup(s.File, d.Name, use{scope: d.Scope}, typeSpace)
	}
}

// keyed returns the field that a named argument sets, or the parameter that it goes to.
//
//	Order{Note: "gift"}  // Order.Note
func (e *Evaluator) keyed(f *index.File, pair ir.ExprID) (found value.Set) {
	c := call{File: f, ID: f.RoleOf(pair).Call}
	if c.ID == 0 {
		return nil
	}
	name := f.KeyText(f.Exprs[pair].X())
	if x := c.expr(); x.Kind == ir.Apply { // Iterator<Item = u8>
		return e.associatedType(e.types.typeOf(f, x.X()), name)
	} else if x.Kind == ir.Literal {
		return e.entry(index.Expr(c), name)
	}
	callees := e.calls.callees(c)
	if len(callees) == 0 && f.Rules.UncallableVariables { // an annotation
		callees = e.resolve(f, c.expr().X(), typeSpace)
	}
	for _, callee := range callees {
		switch {
		case !f.Rules.FixedMembers:
			found = found.Union(e.keyword(c, name, callee))
		case callee.IsOutside(), callee.Kind == value.Class:
			found = found.Union(e.keyOfType(c, pair, callee))
		case callee.Kind == value.Function:
			parameter := parameterNamed(callee.Def, name)
			if parameter == nil && callee.Is(value.Constructs) && f.Rules.FixedMembers { // [Route("/", Name = "home")]
				parameter = e.keyOfType(c, pair, callee.Recv)
			}
			found = found.Union(parameter)
		}
	}
	return found
}

func parameterNamed(fn index.Def, name string) value.Set {
	for _, p := range fn.File.ParamsOf(fn.ID) {
		if fn.File.Str(p.Name) != name {
			continue
		} else if field, ok := propertyOfParameter(fn, p); ok {
			return variableOf(field)
		} else if entries := index.InScope(fn.File.Named(p.Name), fn.Decl().Body); len(entries) > 0 {
			return value.One(value.Value{Kind: value.Variable, Def: fn, Position: entries[0].Bind})
		}
		return outside(name) // a label, which binds nothing
	}
	return nil
}

// denoted returns what a name or a member means in its role.
func (e *Evaluator) denoted(f *index.File, id ir.ExprID) value.Set {
	switch x := f.Exprs[id]; x.Kind {
	case ir.Pair:
		return e.keyed(f, id)
	case ir.Index:
		return e.indexed(f, id)
	case ir.Payload:
		return e.matchedField(f, x)
	case ir.Union:
		return e.firstReading(f, x.Items())
	case ir.Builtin:
		return outside(f.LastName(id))
	case ir.Name, ir.Member, ir.Path:
		found := e.withFields(e.required(e.named(f, id)))
		if x.Kind == ir.Member && f.Exprs[x.X()].Kind == ir.Meta && !found.Any(isInside) && e.eval(f, x.X()).Any((*value.Value).IsContract) {
			return nil // `.failed` is a case of some type that meets the contract
		}
		if f.Rules.TextualInclusion && x.Kind != ir.Path {
			found = e.preprocessed(f, id, found)
		}
		if x.Kind == ir.Member && f.Rules.FixedMembers && !found.Any(isInside) && !f.RoleOf(id).IsType {
			return e.beyondOurs(f, id, found)
		} else if x.Kind == ir.Member && f.Rules.IndexedMembers {
			return e.openMember(f, id, found)
		}
		return found
	}
	return nil
}

// named is denoted for a Name, a Member or a Path.
func (e *Evaluator) named(f *index.File, id ir.ExprID) value.Set {
	if own := e.ownAssociatedType(f, f.Exprs[id]); len(own) > 0 {
		return own
	}
	role := f.RoleOf(id)
	if role.IsType {
		found := e.resolve(f, id, typeSpace)
		if holder := e.typeHolder(f, id, found); len(holder) > 0 {
			return holder
		} else if found.Any(isInside) || len(found) > 0 && !e.isConstantPattern(f, id) {
			return found
		}
	}
	if role.Call != 0 { // its arguments choose among overloads, and it may be a method that shares a field's name
		called := e.calls.callees(call{File: f, ID: role.Call}).Filter(func(v *value.Value) bool {
			return value.IsMethod(v) && !v.Is(value.Constructs) && v.File.Folded(v.Def.Name()) == f.Folded(f.LastName(id))
		})
		if len(called) > 0 && f.Rules.FixedTypes && !f.Rules.Overloading && !called[0].IsMember() { // var format = func() { … }
			return called.Union(e.resolve(f, id, symbolSpace).Filter(func(v *value.Value) bool { return v.Kind == value.Variable }))
		} else if len(called) > 0 && !f.Rules.FixedMembers && !f.Rules.SeparateMethodNames { // this.log = text => …
			return called.Union(e.resolve(f, id, symbolSpace).Filter(func(v *value.Value) bool { return v.Kind == value.Variable }))
		} else if len(called) > 0 {
			return called
		}
	}
	found, name := e.resolve(f, id, symbolSpace), f.LastName(id)
	switch {
	case name == f.Rules.CallMember && found.Any(func(v *value.Value) bool { return v.Kind == value.Function && v.Def.Name() != name }): // step.call
		return outside(name)
	case f.Rules.SeparateMethodNames && role.Call == 0 && !found.Any(isInside): // a method, as a value
		if methods := e.resolve(f, id, callSpace).Filter(value.IsMethod); methods.Any(isInside) {
			return methods
		}
	}
	return accessorsRun(f, found, id).Union(found.Filter(func(v *value.Value) bool { // a property is known by its getter, also where it is set
		return v.Is(value.ViaGetter) && !v.IsSetter() && v.Def.Name() == name
	}))
}

// isConstantPattern reports whether what is written like a type is a constant: `kind is Kind.Final or Kind.Late`.
func (e *Evaluator) isConstantPattern(f *index.File, id ir.ExprID) bool {
	return f.Rules.Properties && e.resolve(f, id, symbolSpace).Any(func(v *value.Value) bool {
		return v.Kind == value.Variable && v.File.AllBinds[v.Position].Flags&ir.Constant != 0
	})
}

// symbolOf returns the symbol that a value is, if it is one by name and not by what was stored.
func (e *Evaluator) symbolOf(v *value.Value) (index.Symbol, bool) {
	switch {
	case v.IsOutside() || v.Is(value.Indirect):
	case v.Kind == value.Variable:
		return symbolOfVariable(v), true
	case v.Kind == value.Function:
		return index.Symbol{Def: writtenAccessor(e.members.implementation(v.Def))}, true
	case v.Kind == value.Class:
		return index.Symbol{Def: v.Def}, true
	case v.Kind == value.Module:
		module, ok := e.moduleOf(v)
		return index.Symbol{Def: module}, ok
	}
	return index.Symbol{}, false
}

// moduleOf returns the file that stands for a module.
func (e *Evaluator) moduleOf(v *value.Value) (index.Def, bool) {
	if v.File != nil {
		return v.Def, true
	}
	if owners := e.flows.owners(v, ""); len(owners) > 0 {
		return owners[0], true
	}
	return index.Def{}, false
}
