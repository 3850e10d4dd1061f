package link

import (
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// call is a Call or a New. The zero call has no arguments.
type call struct {
	file *file
	id   ir.ExprID
}

func (c call) expr() ir.Expr { return c.file.Exprs[c.id] }

func (c call) arguments() []ir.ExprID {
	if c.file == nil {
		return nil
	}
	return c.file.List(c.expr().Items())
}

// callees returns what a call may run: functions, constructors, classes that have
// none, and things outside.
func (e *evaluator) callees(c call) set {
	return e.memo(calleesOfCall, exprKey(c.file, c.id), func() set {
		f, x := c.file, c.expr()
		var values set
		switch {
		case x.Kind == ir.Call:
			values = e.concrete(e.readGetters(e.resolve(f, x.X(), callSpace)))
			if f.rules.OpenOverloads || f.rules.ExtensionFunctions || f.rules.ArgumentNamespaces {
				values = e.openCallee(c, values)
			}
		case x.X() == 0:
			values = classesOf(e.expected(f, c.id))
		case f.rules.StaticTypes || f.Exprs[x.X()].Kind == ir.Super || f.Exprs[x.X()].Kind == ir.SelfType:
			values = classesOf(e.concrete(e.typeOf(f, x.X())))
		default:
			values = e.concrete(e.eval(f, x.X()))
		}
		found := values.flatMap(func(v *value) set {
			if x.Kind == ir.Call && f.rules.CallConverts && v.kind == class {
				return set{v}
			}
			if x.Kind == ir.Call && f.rules.SeparateStatics && v.kind == class {
				return nil // it is a field's value, read
			}
			return e.callables(v).flatMap(func(fn *value) set { return e.implementedFor(fn, c) })
		})
		if f.rules.Labels {
			found = e.rightlyLabelled(found.flatMap(func(v *value) set { return e.addedConstructors(v, c) }), c)
		}
		return e.chooseOverloads(found, c)
	})
}

// implementedFor returns, for a trait's method that is named through the trait and given
// its receiver as an argument, the method that the receiver's type has for it.
func (e *evaluator) implementedFor(fn *value, c call) set {
	if fn.kind != function || fn.recv == nil || fn.recv.kind != class || fn.parent().decl().Kind != ir.Trait || fn.decl().Is(ir.Static) || len(c.arguments()) == 0 {
		return set{fn}
	}
	var found set
	for _, receiver := range e.eval(c.file, c.arguments()[0]).filter((*value).isOurs) {
		for _, a := range e.attached(receiver, fn.sym.name()) {
			if _, ok := e.matchOwner(a.sym, receiver); ok && e.directBases(a.sym).any(func(base *value) bool { return base.sym == fn.parent() }) {
				found = found.union(e.bindTo(e.own(a.sym, fn.sym.name(), callSpace), receiver, classesOf(set{receiver})[0]))
			}
		}
	}
	if len(found) == 0 {
		return set{fn}
	}
	return found
}

// callables returns what calling v runs.
func (e *evaluator) callables(v *value) set {
	switch v.kind {
	case external:
		return set{v}
	case tuple:
		if v.is(accessed) {
			return set{v}
		}
	case function:
		if v.decl().Wrapper == 0 {
			return set{v}
		}
		// The wrapper's declared result says what a call takes and gives; the node is still the function's.
		if typed := e.concrete(e.eval(v.file, v.decl().Wrapper)).flatMap(func(w *value) set {
			if w.kind == function && !w.isSignature() {
				return nil
			}
			return e.callables(w).filter(func(fn *value) bool { return fn.kind == function })
		}); len(typed) > 0 {
			return typed.add(v.with(wrapped, 0))
		}
		return set{v}
	case foreign:
		called := *v
		called.kind, called.flags = external, v.flags|indirect
		return one(called)
	case class:
		if kind := v.decl().Kind; kind == ir.Alias || kind == ir.TypeParam {
			return classesOf(e.concrete(e.instances(set{v}))).flatMap(func(t *value) set {
				if t.kind == class && t.decl().Kind == ir.Alias {
					return nil
				}
				return e.callables(t)
			})
		}
		return e.constructors(v)
	case instance:
		if name := v.file.rules.CallMember; name != "" {
			found := e.memo(calleesOfCall, v.hash, func() set {
				return e.concrete(e.declaredMember(v, v, name, callSpace)).filter(func(m *value) bool { return m.kind == function }).like(v)
			})
			if len(found) > 0 {
				return found
			}
		}
		if under := e.underlying(v); len(under) > 0 {
			return under.filter(func(m *value) bool { return m.kind == function })
		}
		if deref := v.file.rules.DerefMember; deref != "" {
			return e.concrete(e.behind(v)).filter(func(m *value) bool { return m.kind == function })
		}
		if v.file.prelude && !v.isBuiltin(v.file.rules.Null) && !v.is(inferred) {
			return one(value{kind: external, name: v.externalName(), flags: indirect | loose})
		}
	}
	return nil
}

// constructors returns the constructors that make a value of a class, own or
// inherited, or the class if it has none.
func (e *evaluator) constructors(t *value) set {
	var found set
	for i, a := range e.ancestry(t.sym) {
		own := i == 0 || a.is(isPart)
		if !own && (len(found) > 0 || t.file.rules.StaticTypes && !t.file.rules.InheritedConstructors) {
			break
		}
		if a.kind != instance {
			continue
		}
		holders := []sym{a.sym}
		for _, extension := range e.attached(a, "") {
			if _, ok := e.matchOwner(extension.sym, a); ok {
				holders = append(holders, extension.sym)
			}
		}
		for _, holder := range holders {
			for _, id := range holder.declaredIn(holder.file.constructors) {
				v := value{kind: function, sym: sym{holder.file, id}, recv: t, flags: constructs | t.flags&inferred}
				if i > 0 {
					v.env = e.environmentOf(a, nil).bindings
				}
				if !own {
					v.flags |= inherits
				}
				found = append(found, seal(v))
			}
		}
	}
	isStub := func(v *value) bool { return v.decl().Is(ir.Stub) }
	switch {
	case len(found) == 0:
		return set{t}
	case t.file.rules.Overloading:
		return markOverloads(found)
	case found.any(isStub):
		return markOverloads(found.filter(isStub))
	}
	return found
}

// signature returns the function that a value of a callable type stands for, or nil.
func (e *evaluator) signature(t *value) *value {
	if t.kind == function {
		return t
	}
	if t.kind != instance {
		return nil
	}
	if t.file.rules.FunctionalInterfaces {
		return e.soleAbstractMethod(t)
	}
	if t.file.rules.CallMember != "" && !t.isContract() {
		return nil
	}
	for _, fn := range e.callables(t) {
		if fn.kind == function {
			return fn
		}
	}
	return nil
}

func (e *evaluator) soleAbstractMethod(t *value) *value {
	if !t.isContract() {
		return nil
	}
	for _, a := range e.ancestry(t.sym) {
		if a.kind != instance {
			continue
		}
		var names []string
		for _, en := range inScope(a.file.members, a.decl().Body) {
			if b := &a.file.binds[en.bind]; b.Kind == ir.Define && b.Flags&ir.Abstract != 0 && a.file.Decls[a.file.Exprs[b.Value].A].Kind == ir.Function {
				names = append(names, a.file.Str(b.Name))
			}
		}
		if len(names) > 1 {
			return nil
		} else if len(names) == 1 {
			for _, m := range e.declaredMember(t, t, names[0], callSpace) {
				if m.kind == function && m.decl().Is(ir.Abstract) {
					return m
				}
			}
		}
	}
	return nil
}

// skippedParameters returns how many leading parameters a call of fn gives no argument for.
func (fn *value) skippedParameters() int {
	params := fn.file.ParamsOf(fn.id)
	switch {
	case len(params) == 0 || params[0].Flags&ir.Receiver == 0:
		return 0
	case fn.isSignature() && params[0].Name == 0: // it only types the Self of a literal
		return 1
	case fn.isExtension():
		return isOne(fn.is(extending) || fn.file.rules.ImplicitReceivers)
	case fn.recv == nil:
		return 0
	}
	throughType := fn.recv.kind == class || fn.recv.kind == external || fn.recv.is(asClass)
	if throughType && !fn.is(constructs) && !fn.decl().Is(ir.Static) {
		return 0
	}
	return 1
}

func (fn *value) passedParameters() []ir.Param {
	return fn.file.ParamsOf(fn.id)[fn.skippedParameters():]
}

// matched yields each argument of a call with the position of its parameter, or -1.
func (fn *value) matched(c call) iter.Seq2[ir.ExprID, int] {
	return func(yield func(ir.ExprID, int) bool) {
		params := fn.file.ParamsOf(fn.id)
		next := fn.skippedParameters()
		for i, arg := range c.arguments() {
			position := -1
			if x := c.file.Exprs[arg]; c.file.rules.Labels && fn.file.rules.Labels && !fn.is(indirect) {
				position, next = fn.labelled(c.file, x, next, i == len(c.arguments())-1)
			} else if x.Kind == ir.Declared && c.file.rules.TrailingFunction && i == len(c.arguments())-1 && next < len(params) {
				position = len(params) - 1
			} else if x.Kind == ir.Pair {
				name := c.file.keyText(x.X())
				position = slices.IndexFunc(params, func(p ir.Param) bool {
					return p.Flags&ir.KeywordRest != 0 || p.Flags&ir.Variadic == 0 && fn.file.Str(p.Name) == name
				})
			} else if next < len(params) && params[next].Flags&(ir.KeywordOnly|ir.KeywordRest) == 0 {
				if position = next; params[next].Flags&ir.Variadic == 0 {
					next++
					if x.Kind == ir.Spread { // it fills this one and an unknown number more
						position, next = -1, len(params)
					}
				}
			}
			if !yield(arg, position) {
				return
			}
		}
	}
}

func (f *file) keyText(id ir.ExprID) string {
	if x := f.Exprs[id]; x.Kind == ir.String && x.A > 0 {
		return f.Str(ir.Str(x.A))
	}
	return ""
}

// bindCall returns what a call binds the placeholders of fn to. Function literals
// from the argument `before` on are left out, as their parameters may be waiting for
// this very answer; -1 leaves none out.
func (e *evaluator) bindCall(fn *value, c call, before ir.ExprID) environment {
	env := e.environmentOf(fn, fn.recv)
	if fn.is(constructs) {
		env = e.environmentOf(fn.recv, nil)
	} else if fn.is(extending) {
		env.self = nil
	}
	// A parameter that the receiver leaves open, as `Box.of(x)` does, can still be inferred.
	env.bindings = slices.DeleteFunc(slices.Clone(env.bindings), func(b binding) bool {
		return len(b.to) == 0 || fn.recv != nil && fn.recv.kind == class && len(b.to) == 1 && b.to[0].kind == typeParam && !fn.recv.is(isSelf) &&
			b.to[0].parent() == fn.recv.sym
	})
	env.fixed = len(env.bindings)
	params := fn.file.ParamsOf(fn.id)
	for _, literals := range [...]bool{false, true} {
		for arg, i := range fn.matched(c) {
			if _, isLiteral := c.file.places[arg]; i < 0 || literals != (isLiteral && c.file.holdsFunction(arg)) || literals && before >= 0 && arg >= before {
				continue
			}
			pattern := e.typeOf(fn.file, params[i].Type)
			switch given := e.eval(c.file, arg); {
			case params[i].Flags&ir.Receiver != 0 && !fn.isExtension() && len(given) == 1 && given[0].kind != flowing:
				env.self = given[0]
			case params[i].Flags&(ir.Receiver|ir.Variadic|ir.KeywordRest) != 0 || fn.file.prelude:
			case e.saysNothing(pattern):
				env.bindings = append(env.bindings, binding{fn.sym, int32(i), given})
			case e.carries(pattern):
				env.bindings = append(env.bindings, binding{fn.sym, int32(i), e.carried(given)})
			}
			if pattern.any((*value).isOpen) {
				if fn.is(constructs) {
					pattern = e.substitute(pattern, environment{bindings: fn.env})
				}
				actual := e.eval(c.file, arg)
				if c.file.rules.CallConverts { // a type is an argument only to say what to make
					actual = actual.flatMap(e.instancesOrSelf)
				}
				e.unify(&env, pattern, actual, 0)
			}
		}
	}
	if c.file != nil && before < 0 && !fn.file.prelude && !slices.ContainsFunc(c.arguments(), func(arg ir.ExprID) bool { return c.file.Exprs[arg].Kind == ir.Spread }) {
		for i, p := range params { // what other calls pass for an omitted argument is not this call's
			if p.Flags&ir.Omittable != 0 && env.find(fn.sym, int32(i)) == nil {
				env.bindings = append(env.bindings, binding{fn.sym, int32(i), nil})
			}
		}
	}
	return env
}

func (e *evaluator) instancesOrSelf(v *value) set {
	if v.kind == class || v.kind == external {
		return e.instances(set{v})
	}
	return set{v}
}
