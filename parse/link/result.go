package link

import (
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// result returns what a call gives.
func (e *evaluator) result(c call) set {
	callees := e.callees(c)
	x := c.expr()
	if isCrowd(callees) {
		callees = callees.filter(func(v *value) bool { return !v.is(inferred | indirect) })
	}
	if x.Kind == ir.New && x.X() == 0 && callees.any((*value).isSignature) { // an array of functions, its type erased
		return e.unionOf(c.file, x.Items(), e.eval)
	}
	found := callees.flatMap(func(v *value) set {
		if x.Kind == ir.New && v.kind == function && !v.is(constructs) && v.decl().Kind == ir.Function {
			if v.decl().Is(ir.Abstract) || v.file.prelude {
				return e.resultOf(v, c)
			}
			return e.instances(set{v}).with(exact, indirect)
		}
		return e.identified(e.resultOf(v, c), v, c)
	})
	// Where types are static, a container is known by the functions that it holds.
	collects := callees.any(func(v *value) bool {
		return v.kind == class || v.kind == function && v.file.prelude && v.recv == nil && slices.Contains(v.file.rules.Collectors, v.sym.name())
	})
	if collects && c.file.rules.StaticTypes && e.carries(found) {
		found = found.union(e.carried(e.unionOf(c.file, x.Items(), e.eval)))
	}
	return found
}

// resultOf returns what calling v gives.
func (e *evaluator) resultOf(v *value, c call) set {
	switch {
	case v.is(wrapped):
		return nil
	case v.is(accessed):
		return v.args[0]
	case v.kind == external:
		return e.externalResult(v, c)
	case v.kind == class:
		return e.made(v, c, e.bindFields(v, c))
	case v.is(constructs):
		var env environment
		if v.recv.file != nil && len(v.recv.args) == 0 && len(e.typeParameters(v.recv.sym)) > 0 {
			env = e.bindCall(v, c, -1)
		}
		return e.made(v.recv, c, env)
	}
	found := e.returns(v.sym)
	if found.any((*value).isOpen) {
		env := e.bindCall(v, c, -1)
		for _, p := range e.typeParameters(v.sym) {
			if env.find(p.sym, typeBinding) == nil {
				env.bindings = append(env.bindings, binding{p.sym, typeBinding, e.typeOf(p.file, p.decl().Type)})
			}
		}
		found = e.substitute(found, env)
	}
	if v.file.prelude && c.file != nil {
		found = found.flatMap(func(r *value) set { return set{madeAt(r, v, c)} })
	}
	return found.like(v)
}

// madeAt marks the empty container that a library's constructor function gives as
// made here, so that it has the type of what is put in it.
func madeAt(result, fn *value, c call) *value {
	if result.kind != instance || fn.recv == nil || fn.recv.kind != class || fn.recv.sym != result.sym || len(result.args) == 0 {
		return result
	}
	if last := result.args[len(result.args)-1]; len(last) > 0 && (last[0].kind != typeParam || !last[0].file.prelude) {
		return result
	}
	v := *result
	v.args, v.origin = nil, site{c.file, c.id}
	return seal(v)
}

// made returns the instance that constructing a class gives.
func (e *evaluator) made(t *value, c call, env environment) set {
	return e.instances(set{t}).flatMap(func(v *value) set {
		made := *v
		if v.kind != instance {
			return set{v}
		}
		if !v.is(isSelf) && !v.isContract() && !v.is(inferred) {
			made.flags |= exact
		}
		if len(made.args) == 0 && len(env.bindings) > 0 {
			for _, p := range e.typeParameters(v.sym) {
				made.args = append(made.args, env.find(p.sym, typeBinding))
			}
			if !slices.ContainsFunc(made.args, func(arg set) bool { return len(arg) > 0 }) {
				made.args = nil
			}
		}
		if v.file.prelude && c.file != nil && len(made.args) == 0 && len(e.typeParameters(v.sym)) > 0 {
			made.origin = site{c.file, c.id}
		}
		return one(made)
	})
}

// fieldArguments yields each argument of a class with no constructor, and the field that it sets.
func (e *evaluator) fieldArguments(t *value, c call) iter.Seq2[ir.ExprID, string] {
	return func(yield func(ir.ExprID, string) bool) {
		fields := inScope(t.file.members, t.decl().Body)
		next := 0
		for _, arg := range c.arguments() {
			name := ""
			if x := c.file.Exprs[arg]; x.Kind == ir.Pair {
				name = c.file.keyText(x.X())
				next = 1 + slices.IndexFunc(fields, func(en entry) bool { return t.file.Str(t.file.binds[en.bind].Name) == name })
			}
			for ; name == "" && next < len(fields); next++ {
				if b := &t.file.binds[fields[next].bind]; b.Kind != ir.Define && b.Type != 0 {
					name = t.file.Str(b.Name)
				}
			}
			if name != "" && !yield(arg, name) {
				return
			}
		}
	}
}

func (e *evaluator) bindFields(t *value, c call) (env environment) {
	if len(t.args) == 0 && len(e.typeParameters(t.sym)) > 0 && !t.file.prelude {
		for arg, name := range e.fieldArguments(t, c) {
			e.unify(&env, e.own(t.sym, name, valueSpace), e.eval(c.file, arg), 0)
		}
	}
	return env
}

// returns gives the result of a function in terms of its own placeholders.
func (e *evaluator) returns(fn sym) set {
	return e.memo(resultOfDecl, fn.key(), func() set {
		f, d := fn.file, fn.decl()
		switch {
		case d.Kind == ir.Variant:
			return set{e.ownInstance(fn.parent())}
		case d.Is(ir.Guard):
			return nil
		case d.Type == 0 && f.rules.StaticTypes && d.IsNode() && !d.Is(ir.Unbound):
			return nil
		}
		return e.typed(e.typeOf(f, d.Type), func() set { return e.returned(fn) })
	})
}

// returned infers a function's result from its body.
func (e *evaluator) returned(fn sym) set {
	f, d := fn.file, fn.decl()
	var results, yields set
	generates := false
	all := f.ReturnsOf(fn.id)
	for _, r := range all[:min(len(all), maxAssignments)] {
		if generates = generates || r.Yield; r.Yield {
			yields = yields.union(e.eval(f, r.Value))
		} else {
			results = results.union(e.eval(f, r.Value))
		}
	}
	if !f.rules.StaticTypes || d.Type != 0 {
		results, yields = results.with(inferred|indirect, 0), yields.with(inferred|indirect, 0)
	}
	switch {
	case generates:
		return e.container(f.rules.Generator, yields)
	case d.Is(ir.Async) && f.rules.Promise != "":
		return e.container(f.rules.Promise, e.unwrap(results))
	}
	return results
}
