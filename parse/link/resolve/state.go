package resolve

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// This file says which State some code reads and writes, and which calls leave a Deployed type.
//
// The root of a place is what it is part of. That is a State, as a Variable value; a Referring
// parameter, as a placeholder, which each caller replaces by the roots of its argument; or storage
// whose address is computed, as an External. A copy has none.

var unplaced = outside("storage")

// read links a name to the State that it means, and reports whether it means one.
func (e *tasks) read(ed Edge, id ir.ExprID) (found bool) {
	for _, v := range e.resolve(e.view.File, id, symbolSpace).Filter(isState) {
		ed.Kind, found = graph.Reads, true
		e.link(ed, Target{Def: stateOf(v)})
	}
	return found
}

func isState(v *value.Value) bool {
	return v.Kind == value.Variable && v.File.AllBinds[v.Position].Flags&ir.Stored != 0
}

func stateOf(v *value.Value) index.Def {
	return index.Def{File: v.File, ID: v.File.StateOf(&v.File.AllBinds[v.Position])}
}

func (e *tasks) write(ed Edge, effect ir.ExprID) {
	for _, v := range e.changed(e.view.File, effect).Filter(isState) {
		ed.Kind, ed.Confidence = graph.Writes, confidenceOf(v)
		e.link(ed, Target{Def: stateOf(v)})
	}
}

func (r resolver) Changes(effect index.Expr) (a Answer[index.Symbol]) {
	r.ask(effect)
	for _, v := range r.changed(effect.File, effect.ID) {
		switch {
		case isState(v):
			a.Items = append(a.Items, index.Symbol{Def: stateOf(v)})
		case isParameter(v):
			a.Items = append(a.Items, index.Symbol{Def: v.Def})
		default:
			a.Outside = true
		}
		a.Confidence = max(a.Confidence, confidenceOf(v))
	}
	a.Cut = r.cells.Trace.Cut
	return a
}

// changed returns the roots of what a WriteSite or a LendSite changes.
func (e *Evaluator) changed(f *index.File, effect ir.ExprID) value.Set {
	switch x := f.Exprs[effect]; x.Kind {
	case ir.Name: // to assign a pointer changes no storage
		return e.resolve(f, effect, symbolSpace).Filter(isState)
	case ir.Tuple:
		c, given := call{File: f, ID: f.List(x.Items())[0]}, f.List(x.Items())[1]
		roots := e.roots(f, given, whole)
		if len(roots) == 0 || !e.calls.callees(c).Any(func(fn *value.Value) bool { return e.mayChange(fn, c, given) }) {
			return nil
		} else if e.calls.callees(c).Any(changesReceiver) {
			return roots
		}
		return roots.With(value.Inferred, 0)
	}
	return e.roots(f, effect, whole)
}

func changesReceiver(fn *value.Value) bool {
	return fn.Kind == value.Function && fn.File.Prelude && fn.Decl().Is(ir.Referring)
}

// changingWords start the names of the functions of an unknown library that are taken to change its structs.
var changingWords = strings.Fields("add append clear decrement delete enqueue increment initialize insert pop push put remove reset set store unset update write")

// mayChange reports whether a callee may change what a call gives it.
func (e *Evaluator) mayChange(fn *value.Value, c call, given ir.ExprID) bool {
	switch {
	case changesReceiver(fn):
		return given == receiverIn(c)
	case fn.Kind == value.External:
		for first := range wordsOf(index.LastSegment(fn.Name)) {
			return slices.Contains(changingWords, first) && e.eval(c.File, given).Any(func(v *value.Value) bool { return isNestedType(v) || len(v.Args) > 0 })
		}
	case fn.Kind == value.Function && !fn.File.Prelude && !fn.Decl().Is(ir.ReadOnly):
		return e.changedParameters(fn.Def).Any(func(p *value.Value) bool { return argumentFor(fn, c, p) == given })
	}
	return false
}

// isNestedType reports whether a library's value is of a type within another, which no Deployed one is: `Sets.AddressSet`.
func isNestedType(v *value.Value) bool {
	owner, _, _ := strings.Cut(v.Name, "."+v.TypeName())
	return v.Kind == value.Foreign && owner != v.Name && isTypeName(owner)
}

func receiverIn(c call) ir.ExprID {
	if x := c.File.Exprs[c.expr().X()]; x.Kind == ir.Member {
		return x.X()
	}
	return 0
}

// argumentFor returns what a call gives for the parameter that a placeholder stands for, or zero.
func argumentFor(fn *value.Value, c call, parameter *value.Value) ir.ExprID {
	if parameter.Position == 0 && fn.Is(value.Extending) {
		return receiverIn(c)
	}
	for arg, i := range matched(fn, c) {
		if i == int(parameter.Position) {
			return arg
		}
	}
	return 0
}

func isParameter(v *value.Value) bool { return v.Kind == value.Flowing }

// refers reports whether a parameter of a function is Referring.
func (e *Evaluator) refers(fn index.Def, p ir.Param) bool {
	entries := index.InScope(e.view.Named(fn.File, p.Name), fn.Decl().Body)
	if len(entries) == 0 {
		return false
	}
	e.view.Enter(fn.File, entries)
	return fn.File.AllBinds[entries[0].Bind].Flags&ir.Referring != 0
}

// changedParameters returns those that a function writes through. One with no code may write through any.
func (e *Evaluator) changedParameters(fn index.Def) value.Set {
	return e.cells.Get(rootsOfPlace, fn.Key(), func() (found value.Set) {
		for i, p := range fn.File.ParamsOf(fn.ID) {
			if fn.Decl().Is(ir.Abstract) && e.refers(fn, p) {
				found = found.Add(value.Seal(value.Value{Kind: value.Flowing, Def: fn, Position: int32(i)}))
			}
		}
		for _, effect := range e.view.Effects(fn) {
			found = found.Union(e.changed(fn.File, effect).Filter(isParameter).With(0, value.Inferred))
		}
		return found
	})
}

// whole is the part of a value that is no tuple.
const whole = -1

// roots returns those of a place, or of one part of the tuple that it is.
func (e *Evaluator) roots(f *index.File, id ir.ExprID, part int32) value.Set {
	if id == 0 {
		return nil
	}
	return e.cells.In(f, rootsOfPlace, index.Mix(index.ExprKey(f, id), uint64(part)), func() value.Set {
		switch x := f.Exprs[id]; {
		case x.Kind == ir.Name:
			return e.rootsOfName(f, id)
		case x.Kind == ir.Member && e.eval(f, x.X()).Any(func(v *value.Value) bool { return v.Kind == value.Class }):
			return e.resolve(f, id, symbolSpace).Filter(isState)
		case x.Kind == ir.Member, x.Kind == ir.Index, x.Kind == ir.Cast:
			return e.roots(f, x.X(), whole)
		case x.Kind == ir.Pair:
			return e.roots(f, x.Y(), part)
		case x.Kind == ir.Part:
			return e.roots(f, x.X(), x.B)
		case x.Kind == ir.Tuple && part != whole && int(part) < len(f.List(x.Items())):
			return e.roots(f, f.List(x.Items())[part], whole)
		case x.Kind == ir.Union:
			return e.unionOf(f, x.Items(), func(f *index.File, item ir.ExprID) value.Set { return e.roots(f, item, part) })
		case x.Kind == ir.Call:
			c := call{File: f, ID: id}
			return e.calls.callees(c).FlatMap(func(fn *value.Value) value.Set { return e.rootsOfResult(fn, c, part) }).With(value.Inferred, 0)
		case x.Op == ir.Dereference:
			if found := e.rootsOfAddress(f, x.X()); len(found) > 0 {
				return found.With(value.Inferred, 0)
			}
			return unplaced
		}
		return nil
	})
}

// rootsOfAddress returns those of the variables whose addresses a number is computed from.
func (e *Evaluator) rootsOfAddress(f *index.File, id ir.ExprID) value.Set {
	return e.cells.In(f, rootsOfPlace, ^index.ExprKey(f, id), func() value.Set {
		switch x := f.Exprs[id]; {
		case x.Op == ir.AddressOf:
			return e.roots(f, x.X(), whole)
		case x.Kind == ir.Name:
			return e.throughLocal(f, id, e.rootsOfAddress)
		case x.Kind == ir.Binary:
			return slices.Clip(e.rootsOfAddress(f, x.X())).Union(e.rootsOfAddress(f, x.Y()))
		case x.Kind == ir.Union:
			return e.unionOf(f, x.Items(), e.rootsOfAddress)
		}
		return nil
	})
}

func (e *Evaluator) rootsOfName(f *index.File, id ir.ExprID) value.Set {
	meant := e.resolve(f, id, symbolSpace)
	if len(meant) != 1 || meant[0].Kind != value.Variable || isState(meant[0]) {
		return meant.Filter(isState)
	}
	b := &meant[0].File.AllBinds[meant[0].Position]
	if b.Flags&ir.Referring == 0 {
		return nil
	}
	found := e.throughLocal(f, id, func(f *index.File, assigned ir.ExprID) value.Set {
		if x := f.Exprs[assigned]; x.Kind == ir.Argument {
			return value.One(value.Value{Kind: value.Flowing, Def: index.Def{File: f, ID: ir.DeclID(x.A)}, Position: x.B})
		}
		return e.roots(f, assigned, whole)
	})
	return found.With(value.Inferred, 0)
}

// throughLocal returns what a function makes of each value that reaches a use of a local variable.
func (e *Evaluator) throughLocal(f *index.File, name ir.ExprID, of func(*index.File, ir.ExprID) value.Set) (found value.Set) {
	meant := e.resolve(f, name, symbolSpace)
	if len(meant) != 1 || meant[0].Kind != value.Variable || meant[0].File != f || !f.IsLocal(f.AllBinds[meant[0].Position].Scope) {
		return nil
	}
	u := use{scope: ir.ScopeID(f.Exprs[name].B), at: name}
	b := &f.AllBinds[meant[0].Position]
	entries := index.InScope(e.view.Named(f, b.Name), b.Scope)
	if b.Kind == ir.Hoist {
		entries = index.InScope(e.view.Named(f, b.Name), meant[0].Decl().Body)
	}
	if len(entries) == 0 {
		return nil
	}
	reaching := e.names.reaching(e.names.variableAt(f, entries, u, valueSpace), u)
	for _, i := range upTo(&e.cells, reaching, maxAssignments, value.TooManyAssignments) {
		found = found.Union(of(f, f.AllBinds[i].Value))
	}
	return found
}

// rootsOfResult returns those of what a callee gives back. A computed address is taken to lie within what it was given.
//
//	function slotOf(Book storage b, uint id) internal view returns (Order storage) { return b.orders[id]; }
//	slotOf(book, 1).size = 0;  // writes book
func (e *Evaluator) rootsOfResult(fn *value.Value, c call, part int32) (found value.Set) {
	if fn.Kind != value.Function || !fn.Decl().Is(ir.Referring) {
		return nil
	} else if fn.File.Prelude {
		return e.roots(c.File, receiverIn(c), whole)
	}
	for _, r := range upTo(&e.cells, e.view.Returns(fn.Def), maxAssignments, value.TooManyAssignments) {
		for _, root := range e.roots(fn.File, r.Value, part) {
			if isParameter(root) {
				found = found.Union(e.roots(c.File, argumentFor(fn, c, root), whole))
			} else {
				found = found.Add(root)
			}
		}
	}
	if found.Any(func(v *value.Value) bool { return v.Kind != value.External }) {
		return found
	}
	for i, p := range fn.File.ParamsOf(fn.ID) {
		if e.refers(fn.Def, p) {
			found = found.Union(e.roots(c.File, argumentFor(fn, c, &value.Value{Position: int32(i)}), whole))
		}
	}
	if len(found) == 0 {
		return unplaced
	}
	return found
}

// isRemote reports whether a call of a callee leaves the program that makes it.
//
//	token.transfer(to, 1); this.sync();  // but not sync(), super.sync() or Sums.add(a, b)
func (e *Evaluator) isRemote(callee *value.Value, c call) bool {
	if c.File == nil || !c.File.Stateful || c.expr().Kind != ir.Call {
		return false
	} else if callee.IsSignature() {
		return callee.Decl().Is(ir.Deployed)
	}
	f, receiver := c.File, receiverIn(c)
	if receiver == 0 || callee.Is(value.Extending) {
		return false
	}
	return e.types.concrete(e.eval(f, receiver)).Any(func(r *value.Value) bool {
		switch name := r.TypeName(); {
		case r.Kind == value.Instance:
			return !r.Is(value.Super) && r.Decl().Is(ir.Deployed) && (callee.Kind == value.Function || callee.Recv != nil)
		case r.Kind == value.Foreign && !strings.HasSuffix(name, ")"):
			return !isNestedType(r)
		case r.Kind == value.Foreign, r.Kind == value.External && name != "" && (name[0] < 'A' || name[0] > 'Z'): // a result, or a variable of a base that is not here
			return len(e.members.attachedFunctions(f, f.LastName(c.ID), f.ScopeOf(c.ID), r.Alone()).Filter(func(v *value.Value) bool { return v.Kind == value.External })) == 0
		}
		return false
	})
}
