package link

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (e *evaluator) visit(i int32) {
	f := e.pass.file
	s := &f.Sites[i]
	ed := edge{site: i, from: f.Scopes[s.Scope].Decl}
	switch kind := f.Exprs[s.Expr].Kind; {
	case s.Kind == ir.ReferenceSite:
		e.reference(ed, s.Expr)
	case s.Kind == ir.RaiseSite:
		e.raise(ed.from, s.Expr)
	case kind == ir.Call || kind == ir.New:
		e.call(ed, call{f, s.Expr}, s.Kind == ir.ImpliedSite)
	}
}

func confidenceOf(v *value) graph.Confidence {
	switch {
	case v.is(ambiguous):
		return graph.Uncertain
	case v.is(inferred | indirect):
		return graph.Inferred
	}
	return graph.Certain
}

func (e *evaluator) reference(ed edge, id ir.ExprID) {
	f := e.pass.file
	if !e.mayNameFunction(id) {
		return
	}
	ed.kind = graph.References
	var named set
	if f.rules.StaticTypes && !f.rules.Overriding { // there are no getters, and the value is likely at hand
		named = e.eval(f, id)
	} else {
		named = f.accessorsRun(e.resolve(f, id, valueSpace), id)
	}
	// Where methods have names of their own, a reference that is no property's is a method's.
	if kind := f.Exprs[id].Kind; f.rules.SeparateMethodNames && f.rules.FunctionalInterfaces &&
		(kind == ir.Path || kind == ir.Apply || !f.rules.AccessorNames && !named.any(func(v *value) bool { return v.is(viaGetter) })) {
		named = e.resolve(f, id, callSpace)
	} else if f.rules.AccessorNames {
		named = named.filter(func(v *value) bool { return v.is(viaGetter) })
	}
	for _, v := range named {
		if v.kind != function || v.is(indirect) {
			continue
		}
		if to, ok := e.targetOf(v); ok && to.kind == declaredTarget {
			ed.confidence = confidenceOf(v)
			e.link(ed, to)
		}
	}
}

// mayNameFunction rules out, without evaluating it, a reference to a local variable
// or to a member that no function is named like.
func (e *evaluator) mayNameFunction(id ir.ExprID) bool {
	f := e.pass.file
	switch x := f.Exprs[id]; {
	case x.Kind == ir.Name && !f.rules.ImplicitSelf:
		entries := f.entriesOf(x)
		return len(entries) == 0 || !f.isLocal(entries[0].home) || f.rules.DeclareBeforeUse && f.binds[entries[0].bind].At > id || len(entries) > 8 ||
			slices.ContainsFunc(entries, func(en entry) bool {
				return f.binds[en.bind].Kind == ir.Link || f.Exprs[f.binds[en.bind].Value].Kind == ir.Declared
			})
	case x.Kind == ir.Member && !f.rules.StaticTypes:
		return e.isWord(functionWord, f.folded(f.Str(ir.Str(x.B))))
	}
	return true
}

// targetOf returns the node that calling v reaches. It reports false for what has
// none and is not outside: a function literal, a signature, a variant.
func (e *evaluator) targetOf(v *value) (target, bool) {
	if v.kind == external {
		to := target{kind: externalTarget, name: v.name}
		if v.is(loose|inferred) && e.interest(v)&ir.Known == 0 {
			to.called = lastSegment(v.name)
		}
		return to, true
	}
	if v.is(accessed) {
		return target{}, false
	}
	s := v.sym
	if v.kind == function {
		s = e.implementation(s)
		if v.is(constructs) && v.recv.file != nil && (v.is(inherits) || !s.decl().IsNode() || s.file.prelude) {
			s = v.recv.sym
		}
	}
	d := s.decl()
	switch {
	case s.file.prelude && d.Name != 0, d.Is(ir.Stub):
		to := target{kind: externalTarget, name: e.nameOf(&value{sym: s})}
		if v.is(inferred) && e.interest(v)&ir.Known == 0 || !s.file.prelude && s.isMember() {
			to.called = s.name()
		}
		return to, true
	case !d.IsNode() || s.file.prelude:
		return target{}, false
	}
	to := target{sym: s}
	if v.kind == function && !v.is(constructs) && v.mayBeDispatched() {
		if to.receiver = v.recv.sym; v.recv.kind != instance && v.recv.kind != class || v.is(extending) {
			to.receiver = s
		}
	}
	return to, true
}

// mayBeDispatched reports whether another method may run in the place of fn.
func (fn *value) mayBeDispatched() bool {
	d, recv := fn.decl(), fn.recv
	switch {
	case fn.is(extending):
		return fn.isMember() && !d.Is(ir.Final|ir.Static)
	case recv == nil || recv.is(isSuper) || d.Is(ir.Final|ir.Constructor):
		return false
	case d.Is(ir.Abstract):
		return true
	case recv.is(exact) || recv.kind == class && !recv.is(isSelf|inferred) && recv.decl().Kind != ir.Trait:
		return false
	}
	return fn.file.rules.Overriding || fn.parent().decl().Kind == ir.Trait
}

func (e *evaluator) call(ed edge, c call, implied bool) {
	f, x := c.file, c.expr()
	callees := e.callees(c)
	if x.Kind == ir.Call && f.rules.CallConverts && callees.any(func(v *value) bool { return v.kind == class }) {
		return
	}
	e.observeCall(callees, c, ed.from, f.Sites[ed.site].Span)
	// A firm callee outweighs a library's value that only may be there.
	firm := callees.any(func(v *value) bool {
		to, ok := e.targetOf(v)
		return ok && to.called == "" && (to.kind == declaredTarget || !v.is(inferred))
	})
	settled, doubtful, guesses := false, false, 0
	for _, v := range callees {
		e.passArguments(v, c)
		to, ok := e.targetOf(v)
		switch {
		case !ok:
			settled = settled || v.is(accessed) || v.decl().Kind == ir.Variant || v.decl().Name != 0 && !v.decl().Is(ir.Abstract) || v.kind == class
			continue
		case to.kind == externalTarget && (implied || firm && (to.called != "" || v.is(inferred) && v.identity != 0)):
			continue
		case implied && x.Kind == ir.New && f.rules.StaticTypes && !v.is(constructs):
			continue // a literal that leaves out its type
		case to.called != "" && doubtful, v.is(ambiguous) && guesses == maxGuesses:
			continue
		case to.called != "":
			doubtful, to.member, to.spelled = true, f.isMember(x.X()), f.spell(x.X())
		case v.is(ambiguous):
			guesses++
		}
		ed.confidence = confidenceOf(v)
		e.link(ed, to)
		settled = settled || !v.is(ambiguous)
	}
	if !settled && !implied {
		e.unresolved(ed, c, callees)
	}
}

func (f *file) isMember(callee ir.ExprID) bool {
	x := f.Exprs[f.Plain(callee)]
	for x.Kind == ir.Apply {
		x = f.Exprs[f.Plain(x.X())]
	}
	return x.Kind == ir.Member || x.Kind == ir.Path
}

func (e *evaluator) unresolved(ed edge, c call, callees set) {
	f := c.file
	callee := f.Plain(c.expr().X())
	for f.Exprs[callee].Kind == ir.Apply {
		callee = f.Plain(f.Exprs[callee].X())
	}
	x := f.Exprs[callee]
	to := target{kind: unresolvedTarget, spelled: f.spell(callee), member: f.isMember(callee)}
	ed.confidence, ed.reason = graph.Uncertain, graph.FunctionValue
	switch {
	case callees.any(func(v *value) bool { return v.is(ambiguous) }):
		ed.reason = graph.AmbiguousOverload
	case callees.any(func(v *value) bool { return v.kind == function && !v.isSignature() }):
		ed.reason = graph.AnonymousFunction
	case x.Kind != ir.Name && !to.member:
	case to.member && len(e.concrete(e.receivers(f, x, callSpace))) == 0:
		ed.reason, to.called = graph.UnknownReceiver, f.LastName(callee)
	case e.resolve(f, callee, callSpace) == nil:
		if ed.reason, to.called = graph.UnknownName, f.LastName(callee); to.member {
			ed.reason = graph.UnknownMember
		}
	case to.member && !f.rules.StaticTypes || len(e.resolve(f, callee, callSpace)) == 0 && f.isImported(x):
		to.called = f.LastName(callee)
	}
	e.link(ed, to)
}

// isImported reports whether a Name is bound by an import, somewhere in the file.
func (f *file) isImported(x ir.Expr) bool {
	return x.Kind == ir.Name && slices.ContainsFunc(f.group(ir.Str(x.A)), func(en entry) bool { return f.binds[en.bind].Kind == ir.Link })
}

func (e *evaluator) raise(from ir.DeclID, id ir.ExprID) {
	f := e.pass.file
	add := func(t graph.Type) {
		if name := f.rules.RaiseName; name != "" && t.Name != name {
			t.Supertypes = append(t.Supertypes, name)
		}
		e.found.raises = append(e.found.raises, raise{from, t})
	}
	before := len(e.found.raises)
	for _, v := range e.concrete(e.eval(f, id)).flatMap(e.widen).flatMap(e.instancesOrSelf) {
		if v.kind != instance && (v.kind != foreign || strings.HasSuffix(v.name, ")")) || v.isBuiltin(f.rules.Null) || v.typeName() == "" {
			continue
		}
		t := graph.Type{Name: v.typeName()}
		t.Module = strings.TrimRight(strings.TrimSuffix(v.displayName(), t.Name), ".:")
		if v.kind == instance {
			for _, a := range e.ancestry(v.sym)[1:].filter(func(a *value) bool { return a.kind != module }) {
				t.Supertypes = append(t.Supertypes, a.displayName())
			}
		}
		add(t)
	}
	if len(e.found.raises) > before {
		return
	}
	if name := f.LastName(id); isTypeName(name) && !f.rules.ClosedLibraries {
		add(graph.Type{Name: name})
	} else if f.rules.RaiseName != "" {
		add(graph.Type{Name: f.rules.RaiseName})
	}
}

// displayName returns the node id of v's type, or its external name.
func (v *value) displayName() string {
	if v.isOutside() {
		return v.qualifiedName()
	}
	return v.file.nodes[v.file.nodeOf[v.id]].ID
}
