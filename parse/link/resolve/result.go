package resolve

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// result returns what a call gives.
func (e *calls) result(c call) value.Set {
	callees := e.callees(c)
	x := c.expr()
	if len(callees) == 0 {
		return e.madeParameter(c)
	} else if e.flows.tooMany(callees) {
		callees = callees.Filter(func(v *value.Value) bool { return !v.Is(value.Inferred | value.Indirect) })
	}
	if x.Kind == ir.New && x.X() == 0 && callees.Any((*value.Value).IsSignature) { // an array of functions, its type erased
		return e.unionOf(c.File, x.Items(), e.eval)
	}
	found := callees.FlatMap(func(v *value.Value) value.Set {
		if x.Kind == ir.New && v.Kind == value.Function && !v.Is(value.Constructs) && v.Decl().Kind == ir.Function {
			if v.Decl().Is(ir.Abstract) || v.File.Prelude {
				return e.resultOf(v, c)
			}
			return e.types.instances(v.Alone()).With(value.Exact, value.Indirect)
		}
		return e.libraries.identified(e.resultOf(v, c), v, c)
	})
	// Where types are static, a container is known by the functions that it holds.
	collects := callees.Any(func(v *value.Value) bool {
		return v.Kind == value.Class || v.Kind == value.Function && v.File.Prelude && v.Recv == nil && slices.Contains(v.File.Rules.Collectors, v.Def.Name())
	})
	if collects && c.File.Rules.FixedTypes && e.flows.carries(found) {
		found = found.Union(e.flows.carried(e.unionOf(c.File, x.Items(), e.eval)))
	}
	return found
}

// resultOf returns what calling v gives.
func (e *calls) resultOf(v *value.Value, c call) value.Set {
	switch {
	case v.Is(value.Wrapped):
		return nil
	case v.Is(value.Accessed):
		return v.Args[0]
	case v.Kind == value.External:
		return e.externalResult(v, c)
	case v.Kind == value.Class && c.File != nil && c.expr().Kind == ir.Call && c.File.Rules.CallConverts && c.File.Rules.Subclassing: // it may be of a subclass
		return e.types.instances(v.Alone())
	case v.Kind == value.Class:
		return e.made(v, c, e.bindFields(v, c))
	case v.Is(value.Constructs):
		var env value.Environment
		if v.Recv.File != nil && len(v.Recv.Args) == 0 && len(e.types.typeParameters(v.Recv.Def)) > 0 {
			env = e.bindCall(v, c, -1)
		}
		return e.made(v.Recv, c, env)
	}
	found := e.returns(v.Def)
	if found.Any((*value.Value).IsOpen) {
		env := e.bindCall(v, c, -1)
		for _, p := range e.types.typeParameters(v.Def) {
			if env.Find(p.Def, value.TypeBinding) == nil {
				env.Bindings = append(env.Bindings, value.Binding{Def: p.Def, Position: value.TypeBinding, To: e.types.typeOf(p.File, p.Decl().Type)})
			}
		}
		found = e.types.substitute(found, env)
	}
	if v.File.Prelude && c.File != nil {
		found = found.FlatMap(func(r *value.Value) value.Set { return madeAt(r, v, c).Alone() })
	}
	return found.Like(v)
}

// madeAt marks the empty container that a library's constructor function gives as
// made here, so that it has the type of what is put in it.
//
//	let mut hooks = Vec::new(); hooks.push(save);
func madeAt(result, fn *value.Value, c call) *value.Value {
	if result.Kind != value.Instance || fn.Recv == nil || fn.Recv.Kind != value.Class || fn.Recv.Def != result.Def || len(result.Args) == 0 {
		return result
	}
	if last := result.Args[len(result.Args)-1]; len(last) > 0 && (last[0].Kind != value.TypeParam || !last[0].File.Prelude) {
		return result
	}
	v := *result
	v.Args, v.Origin = nil, index.Expr{File: c.File, ID: c.ID}
	return value.Seal(v)
}

// made returns the instance that constructing a class gives.
func (e *calls) made(t *value.Value, c call, env value.Environment) value.Set {
	return e.types.instances(t.Alone()).FlatMap(func(v *value.Value) value.Set {
		made := *v
		if v.Kind != value.Instance {
			return v.Alone()
		}
		if !v.Is(value.Self) && !v.IsContract() && !v.Is(value.Inferred) {
			made.Flags |= value.Exact
		}
		if len(made.Args) == 0 && len(env.Bindings) > 0 {
			for _, p := range e.types.typeParameters(v.Def) {
				made.Args = append(made.Args, env.Find(p.Def, value.TypeBinding))
			}
			if !slices.ContainsFunc(made.Args, func(arg value.Set) bool { return len(arg) > 0 }) {
				made.Args = nil
			}
		}
		if v.File.Prelude && c.File != nil && len(made.Args) == 0 && len(e.types.typeParameters(v.Def)) > 0 {
			made.Origin = index.Expr{File: c.File, ID: c.ID}
		}
		return value.One(made)
	})
}

// fieldArguments yields each argument of a class with no constructor, and the field that it sets.
//
//	Point{X: 1}
//	Point(1, y=2)  # of a dataclass
func (e *calls) fieldArguments(t *value.Value, c call) iter.Seq2[ir.ExprID, string] {
	return func(yield func(ir.ExprID, string) bool) {
		fields := e.view.Roster(t.Def)
		next := 0
		for _, arg := range c.arguments() {
			name := ""
			if x := c.File.Exprs[arg]; x.Kind == ir.Pair {
				name = c.File.KeyText(x.X())
				next = 1 + slices.IndexFunc(fields, func(en index.Entry) bool { return t.File.Str(t.File.AllBinds[en.Bind].Name) == name })
			}
			for ; name == "" && next < len(fields); next++ {
				if b := &t.File.AllBinds[fields[next].Bind]; b.Kind != ir.Define && b.Type != 0 {
					name = t.File.Str(b.Name)
				}
			}
			if name != "" && !yield(arg, name) {
				return
			}
		}
	}
}

func (e *calls) bindFields(t *value.Value, c call) (env value.Environment) {
	if len(t.Args) == 0 && len(e.types.typeParameters(t.Def)) > 0 && !t.File.Prelude {
		for arg, name := range e.fieldArguments(t, c) {
			e.types.unify(&env, e.members.own(t.Def, name, valueSpace), e.eval(c.File, arg))
		}
	}
	return env
}

// returns gives the result of a function in terms of its own placeholders.
func (e *calls) returns(fn index.Def) value.Set {
	return e.cells.Get(resultOfDecl, fn.Key(), func() value.Set {
		f, d := fn.File, fn.Decl()
		switch {
		case d.Kind == ir.Variant:
			return value.Set{e.types.ownInstance(fn.Parent())}
		case d.Is(ir.Guard):
			return nil
		case d.Is(ir.Macro) && f.Rules.Overloading:
			return e.resultOfMacro(fn)
		case d.Type == 0 && f.Rules.TypedSignatures && d.IsNode() && !d.Is(ir.Unbound):
			return nil
		}
		if values, ok := e.recall(fn); ok {
			return values
		}
		if f.Exprs[d.Type].Op == ir.Opaque {
			if hidden := e.returned(fn); len(hidden) == 1 && hidden[0].IsOurs() && !hidden[0].IsContract() {
				return hidden
			}
		}
		return e.types.typed(e.types.declaredResult(fn), func() value.Set { return e.returned(fn) })
	})
}

// resultOfMacro returns the objects that a macro gives, if it is just a call.
//
//	#define REGISTER(f) enrol(#f, f)
//	REGISTER(job)->Repeat(3);
func (e *calls) resultOfMacro(macro index.Def) (found value.Set) {
	for _, r := range e.view.Returns(macro) {
		if macro.File.Exprs[r.Value].Kind == ir.Call {
			found = found.Union(e.eval(macro.File, r.Value).Filter(func(v *value.Value) bool { return v.Kind == value.Instance && !v.Open }))
		}
	}
	return found
}

// returned infers a function's result from its body.
func (e *calls) returned(fn index.Def) value.Set {
	f, d := fn.File, fn.Decl()
	var results, yields value.Set
	generates := false
	all := e.view.Returns(fn)
	for _, r := range upTo(&e.cells, all, maxAssignments, value.TooManyAssignments) {
		if generates = generates || r.Yield; r.Yield {
			yields = yields.Union(e.eval(f, r.Value))
		} else {
			results = results.Union(e.eval(f, r.Value))
		}
	}
	if !f.Rules.FixedTypes || d.Type != 0 {
		results, yields = results.With(value.Inferred|value.Indirect, 0), yields.With(value.Inferred|value.Indirect, 0)
	}
	switch {
	case generates:
		return e.containers.container(f.Rules.Generator, yields)
	case d.Is(ir.Async) && f.Rules.Promise != "":
		return e.containers.container(f.Rules.Promise, e.containers.unwrap(results))
	}
	return results
}

// externalResult returns what a library's function or class gives. A capitalised
// name is taken for a class, where calling one constructs it.
func (e *calls) externalResult(v *value.Value, c call) value.Set {
	rules := e.view.File.Rules
	if v.Recv != nil && v.Identity == 0 {
		for _, usual := range e.types.instances(e.names.global(ir.ConventionsType, typeSpace)) {
			if found := e.containers.method(usual, index.LastSegment(v.Name), nil); found != nil {
				return found.Like(v)
			}
		}
	}
	made := value.Value{Kind: value.Foreign, Name: v.Name, Args: v.Args, Flags: v.Flags & (value.Inferred | value.Loose)}
	first, _ := utf8.DecodeRuneInString(index.LastSegment(v.Name))
	constructed := c.File != nil && c.expr().Kind == ir.New || unicode.IsUpper(first) && !rules.CallConverts && !rules.CapitalisedMembers && !v.Is(value.Indirect) || isLibraryType(e.view.File, v)
	if c.File != nil && c.expr().Kind == ir.Call {
		if asked, how := e.askedType(v, c); len(asked) > 0 {
			made.Args, made.Flags = []value.Set{asked}, made.Flags|how
		}
	}
	if !constructed {
		if !strings.HasSuffix(v.Name, "()()") {
			made.Name += "()"
		}
		given := func(arg ir.ExprID) bool {
			return e.eval(c.File, arg).Any(func(a *value.Value) bool {
				return a.IsOurs() || a.HoldsOurs() || a.Kind == value.Function && !rules.FixedTypes || a.Kind == value.Flowing
			})
		}
		if v.HoldsOurs() || v.Recv != nil && v.Recv.HoldsOurs() ||
			!rules.ClosedLibraries && (v.Recv != nil && !rules.FixedMembers || slices.ContainsFunc(c.arguments(), given)) {
			made.Flags |= value.Loose
		}
	}
	return value.One(made)
}
