package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// place is where a literal stands, and so what decides the type expected of it.
type place struct {
	kind  placeKind
	index int32
}

type placeKind uint8

const (
	inExpr placeKind = iota + 1
	inBind
	inStore
	inReturn
)

// indexPlaces finds the place of each function literal, object literal and untyped
// New, and of the expressions that hold them.
func (f *file) indexPlaces() {
	wants := make([]bool, len(f.Exprs))
	record := func(child ir.ExprID, p place) bool {
		if !wants[child] {
			return false
		}
		put(&f.places, child, p)
		if x := f.Exprs[child]; x.Kind == ir.Declared && (p.kind != inBind || f.declared[ir.DeclID(x.A)] == 0) {
			put(&f.declared, ir.DeclID(x.A), child)
		}
		return true
	}
	for i, x := range f.Exprs {
		here := place{inExpr, int32(i)}
		switch x.Kind {
		case ir.Declared:
			d := &f.Decls[x.A]
			wants[i] = d.Kind == ir.Object || d.Kind == ir.Function && !d.Is(ir.Abstract) && (!f.rules.StaticTypes || d.Is(ir.Anonymous|ir.Unbound))
		case ir.Call, ir.New, ir.Literal, ir.Tuple, ir.Union:
			for _, item := range f.List(x.Items()) {
				wants[i] = record(item, here) && x.Kind != ir.New || wants[i]
			}
			wants[i] = wants[i] || x.Kind == ir.New && x.A == 0
		case ir.Pair:
			wants[i] = record(x.Y(), here)
		case ir.Binary:
			if x.Op.IsShortCircuit() { // `options ?? {…}`
				first := record(x.X(), here)
				wants[i] = record(x.Y(), here) || first
			}
		case ir.Cast:
			record(x.X(), here)
		}
	}
	for i, b := range f.Binds {
		if b.Kind != ir.Link && (b.Kind != ir.Define || f.Decls[f.Scopes[b.Scope].Decl].Kind == ir.Object) {
			record(b.Value, place{inBind, int32(i)})
		}
	}
	for i, s := range f.Stores {
		record(s.Value, place{inStore, int32(i)})
	}
	for i, r := range f.Returns {
		record(r.Value, place{inReturn, int32(i)})
	}
}

// holdsFunction reports whether an argument is a function literal, or an object
// literal that may hold one.
func (f *file) holdsFunction(id ir.ExprID) bool {
	x := f.Exprs[id]
	if x.Kind == ir.Pair {
		x = f.Exprs[x.Y()]
	}
	return x.Kind == ir.Declared
}

func (e *evaluator) expectedOfLiteral(s sym) set { return e.expected(s.file, s.file.declared[s.id]) }

// expected returns the type that an expression's place asks of it.
func (e *evaluator) expected(f *file, id ir.ExprID) set {
	p, ok := f.places[id]
	if !ok {
		return nil
	}
	return e.memo(expectedOfExpr, exprKey(f, id), func() set {
		var found set
		switch p.kind {
		case inExpr:
			found = e.expectedWithin(f, ir.ExprID(p.index), id)
		case inBind:
			found = e.expectedByBind(f, &f.Binds[p.index])
		case inStore:
			if store := f.Stores[p.index]; store.Type != 0 {
				found = e.typeOf(f, store.Type)
			} else {
				found = e.eval(f, store.Target)
			}
		case inReturn:
			found = e.expectedResult(sym{f, f.Returns[p.index].Decl})
		}
		// Only a type is an expectation: another value that the place may hold is none.
		return e.concrete(found.filter(func(v *value) bool { return v.kind != flowing })).filter(func(v *value) bool {
			return v.kind != function && v.kind != instance || v.kind == function && v.decl().Is(ir.Abstract) ||
				v.kind == instance && v.decl().Kind != ir.Object
		})
	})
}

func (e *evaluator) expectedByBind(f *file, b *ir.Bind) set {
	owner := sym{f, f.Scopes[b.Scope].Decl}
	switch {
	case b.Type != 0:
		return e.typeOf(f, b.Type)
	case b.Kind == ir.Assign:
		return e.lookup(f, b.Name, use{scope: b.Scope, at: b.At - 1}, valueSpace)
	case owner.decl().Kind == ir.Object:
		return e.readGetters(e.members(e.expectedOfLiteral(owner), f.Str(b.Name), valueSpace))
	}
	return nil
}

func (e *evaluator) expectedResult(fn sym) set {
	found := e.typeOf(fn.file, fn.decl().Type)
	if fn.decl().Type == 0 {
		for _, want := range e.expectedSignatures(fn) {
			found = found.union(e.substitute(e.typeOf(want.file, want.decl().Type), e.environmentOf(want, want.recv)))
		}
	}
	if fn.decl().Is(ir.Async) {
		return e.unwrap(found)
	}
	return found
}

func (e *evaluator) expectedWithin(f *file, parent, child ir.ExprID) set {
	switch x := f.Exprs[parent]; x.Kind {
	case ir.Cast:
		return e.typeOf(f, x.Y())
	case ir.Union, ir.Pair, ir.Binary:
		return e.expected(f, parent)
	case ir.Literal:
		whole := e.expected(f, parent)
		if f.Exprs[child].Kind == ir.Pair {
			return e.item(whole, nil)
		}
		return e.elements(whole)
	case ir.Tuple:
		return e.part(e.expected(f, parent), slices.Index(f.List(x.Items()), child))
	}
	c := call{f, parent}
	return e.callees(c).flatMap(func(callee *value) set {
		switch callee.kind {
		case class:
			for arg, name := range e.fieldArguments(callee, c) {
				if arg == child {
					return e.members(e.instances(set{callee}), name, valueSpace)
				}
			}
		case function:
			if x := c.expr(); x.Kind == ir.New && x.X() == 0 && callee.isSignature() {
				return set{callee}
			}
			for arg, i := range callee.matched(c) {
				if arg == child && i >= 0 && !callee.is(wrapped) {
					return e.expectedArgument(callee, c, arg, i)
				}
			}
		}
		return nil
	})
}

func (e *evaluator) expectedArgument(fn *value, c call, arg ir.ExprID, i int) set {
	want := e.typeOf(fn.file, fn.file.ParamsOf(fn.id)[i].Type)
	if !want.any((*value).isOpen) {
		return want
	}
	if fn.is(constructs) {
		want = e.substitute(want, environment{bindings: fn.env})
	}
	env := e.bindCall(fn, c, arg)
	// What the call's own place expects of its result can settle the rest, as with `freeze({…})`.
	if !fn.is(constructs) {
		env.fixed = len(env.bindings)
		e.unify(&env, e.typeOf(fn.file, fn.decl().Type), e.expected(c.file, c.id), 0)
	}
	return e.substitute(want.flatMap(func(t *value) set {
		if t.kind == typeParam && env.find(t.sym, typeBinding) == nil {
			return e.bounds(t)
		}
		return set{t}
	}), env)
}

// expectedSignatures returns the function types that a literal's place expects.
func (e *evaluator) expectedSignatures(fn sym) set {
	var found set
	for _, t := range e.expectedOfLiteral(fn) {
		if want := e.signature(t); want != nil {
			found = found.add(want)
		}
	}
	return found
}

// expectedParameter returns the type that a literal's place gives one of its parameters.
func (e *evaluator) expectedParameter(fn sym, i int) set {
	own := fn.file.ParamsOf(fn.id)
	if own[0].Flags&ir.Receiver != 0 {
		i--
	}
	return e.expectedSignatures(fn).flatMap(func(want *value) set {
		params := want.passedParameters()
		position := i
		if last := len(params) - 1; position > last && last >= 0 && params[last].Flags&ir.Variadic != 0 {
			position = last
		}
		if position < 0 || position >= len(params) {
			return nil
		}
		return e.substitute(e.typeOf(want.file, params[position].Type), e.environmentOf(want, want.recv)).like(want)
	})
}
