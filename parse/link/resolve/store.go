package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// stored returns what is stored in a member that the type of v does not declare.
//
//	app.close = shutdown; app.close()  // runs shutdown
func (e *flows) stored(v *value.Value, name string) value.Set {
	rules := e.view.File.Rules
	if rules.FixedMembers {
		return nil
	}
	anyKey := rules.IndexedMembers || v.Kind == value.Instance && v.Decl().Kind == ir.Object // see storeItem
	if !anyKey && !e.view.IsWord(index.StoredWord, name) {
		e.cells.Trace.Followed = e.cells.Trace.Followed || !v.IsOutside()
		return nil
	}
	var found value.Set
	for _, owner := range e.owners(v, name) {
		field := value.Value{Kind: value.Flowing, Def: owner, Position: value.FieldSlot, Name: name}
		field.Finish()
		found = found.Union(e.content(field.Slot()))
	}
	return found
}

// isOpen reports whether v is a library's object whose added members are its own. See ir.OpenField.
//
//	dogs.methods.bark = bark; cats.methods.bark = hiss
func (e *flows) isOpen(v *value.Value) bool {
	return v.Kind == value.Instance && v.File.Prelude && len(e.view.Member(v.Def, ir.OpenField)) > 0
}

// added returns what is assigned to a member of an object that isOpen.
func (e *flows) added(v *value.Value, name string) value.Set {
	if v.Origin.File == nil {
		return nil
	} else if found := e.content(value.Seal(value.ItemSlot(v.Origin, value.KeyedSlot, name)).Slot()); len(found) > 0 {
		return found
	}
	return nil
}

// owners returns the declarations whose slots hold a member of v, its own first.
func (e *flows) owners(v *value.Value, name string) []index.Def {
	switch {
	case v.Kind == value.Module:
		if first := e.view.First(v.Name); first != nil {
			return []index.Def{{File: first}}
		}
	case v.IsOutside():
	case v.Kind == value.Function:
		return []index.Def{v.Def}
	case v.Kind == value.Instance || v.Kind == value.Class:
		var owners []index.Def
		for _, a := range e.types.ancestry(v.Def) {
			if a.Kind == value.Instance && !a.IsOutside() {
				owners = slices.AppendSeq(owners, e.view.PartsBinding(a.Def, name))
			}
		}
		return owners
	}
	return nil
}

// outflow returns what of an expression flows into a place, which may have a declared type.
// It forgets the cuts so far, which are not of these values.
func (e *flows) outflow(f *index.File, id ir.ExprID, typed bool) value.Set {
	e.cells.Trace.Cut = 0
	if f.Rules.FixedTypes && isComputed(f, id) {
		return nil
	} else if typed || f.Rules.FixedTypes {
		return e.carried(e.eval(f, id))
	}
	return e.eval(f, id)
}

// isComputed reports whether an expression is a constant or arithmetic, and so, where types are
// fixed, neither a function nor a library's object.
func isComputed(f *index.File, id ir.ExprID) bool {
	switch x := f.Exprs[id]; x.Kind {
	case ir.String, ir.Integer, ir.Scalar, ir.Text:
		return true
	case ir.Binary:
		if x.Op == ir.Add { // `clicked + handler` is a function
			return isComputed(f, x.Y())
		}
		return !x.Op.IsShortCircuit() && x.Op != ir.OtherOp
	}
	return false
}

// passArguments sends the arguments of a call to the parameters of a callee.
func (e *flows) passArguments(callee *value.Value, c call) {
	switch {
	case callee.Kind == value.Class && !callee.File.Prelude:
		for arg, name := range e.calls.fieldArguments(callee, c) {
			e.storeMember(callee, name, e.outflow(c.File, arg, true))
		}
	case callee.Kind != value.Function || callee.Is(value.Wrapped):
	case callee.File.Prelude:
		if args := c.arguments(); callee.Recv != nil && len(args) > 0 && slices.Contains(c.File.Rules.Collectors, callee.Def.Name()) {
			e.cells.Trace.Cut = 0
			e.storeItem(callee.Recv, nil, e.eval(c.File, args[len(args)-1]))
		}
	default:
		target := e.members.implementation(callee.Def)
		if target != callee.Def {
			callee = value.Seal(value.Value{Kind: value.Function, Def: target, Recv: callee.Recv, Flags: callee.Flags})
		}
		if callee.Is(value.Extending) {
			e.send(value.Value{Kind: value.Flowing, Def: target}, e.carried(callee.Recv.Alone()))
		}
		for arg, i := range matched(callee, c) {
			if i >= 0 {
				e.passArgument(c.File, arg, target, i)
			}
		}
	}
}

// passArgument sends an argument to parameter i of fn, unless a fixed type says all of that.
func (e *flows) passArgument(f *index.File, arg ir.ExprID, fn index.Def, i int) {
	declared := e.types.typeOf(fn.File, fn.File.ParamsOf(fn.ID)[i].Type)
	if !f.Rules.FixedTypes || len(declared) == 0 || e.carries(declared) {
		e.send(value.Value{Kind: value.Flowing, Def: fn, Position: int32(i)}, e.outflow(f, arg, !e.types.saysNothing(declared)))
	}
}

// store sends an assigned value to its target.
func (e *flows) store(f *index.File, s *ir.Store) {
	target, values := s.Target, e.outflow(f, s.Value, false)
	if e.nothingToSend(values) {
		return
	}
	x := f.Exprs[f.Plain(target)]
	if f.Rules.FixedTypes { // a variable, a field and the containers in them share one slot
		for _, v := range e.eval(f, target) {
			if v.IsField() {
				e.send(*v.With(0, v.Flags), values)
			}
		}
		return
	}
	if x.Kind != ir.Member && x.Kind != ir.Index {
		return
	}
	for _, holder := range e.types.concrete(e.eval(f, x.X())) {
		if x.Kind == ir.Member {
			e.storeMember(holder, f.Str(ir.Str(x.B)), values)
		} else {
			e.storeItem(holder, e.types.concrete(e.eval(f, x.Y())), values)
		}
	}
}

// storeMember sends values to every declaration of a member in the ancestry of
// holder, or to its own type if there is none.
func (e *flows) storeMember(holder *value.Value, name string, values value.Set) {
	if e.nothingToSend(values) {
		return
	}
	if holder.Origin.File != nil && e.isOpen(holder) {
		e.send(value.ItemSlot(holder.Origin, value.KeyedSlot, name), values)
		return
	}
	owners := e.owners(holder, name)
	declaring := slices.DeleteFunc(slices.Clone(owners), func(s index.Def) bool { return len(e.view.Member(s, name)) == 0 })
	if len(declaring) == 0 && len(owners) > 0 {
		declaring = owners[:1]
	}
	for _, s := range declaring {
		if holder.Is(value.Self) && e.view.Main(s) == holder.Def && len(e.view.Member(s, name)) > 0 && s.File == e.view.File && s.Decl().Kind != ir.Function {
			continue // the field's own binds say as much
		}
		if e.members.isAnnotatedField(s, name) {
			e.send(value.Value{Kind: value.Flowing, Def: s, Position: value.FieldSlot, Name: name}, e.carried(values))
		} else {
			e.send(value.Value{Kind: value.Flowing, Def: s, Position: value.FieldSlot, Name: name}, values)
		}
	}
}

// storeItem sends values to the items of holder under some keys: `table["save"] = save`.
func (e *flows) storeItem(holder *value.Value, keys, values value.Set) {
	if keys.Any(func(k *value.Value) bool { return k.Kind != value.Constant }) {
		keys = nil
	}
	isObject := holder.Kind == value.Instance && holder.Decl().Kind == ir.Object
	switch {
	case holder.Origin.File != nil:
		for _, k := range keys {
			e.send(value.ItemSlot(holder.Origin, value.KeyedSlot, k.Name), values)
		}
		if len(keys) == 0 {
			e.send(value.ItemSlot(holder.Origin, value.UnkeyedSlot, ""), values)
		}
		e.send(value.ItemSlot(holder.Origin, value.ItemsSlot, ""), values)
	case isObject && len(keys) == 0:
		e.storeMember(holder, "", values)
	case isObject || e.view.File.Rules.IndexedMembers:
		for _, k := range keys {
			e.storeMember(holder, k.Name, values)
		}
	}
}

// assignOutward sends a value to a variable that another file declares.
//
//	var hook func()          // a.go
//	func init() { hook = f } // b.go
func (e *flows) assignOutward(b *ir.Bind) {
	f := e.view.File
	if values := e.outflow(f, b.Value, true); !e.nothingToSend(values) {
		for _, v := range e.names.lookup(f, b.Name, use{scope: b.Scope, at: b.At}, valueSpace) {
			if v.IsField() {
				e.send(*v.With(0, v.Flags), values)
			}
		}
	}
}
