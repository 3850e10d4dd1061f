package resolve

import (
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

func (e *tasks) visit(i int32) {
	f := e.view.File
	s := &f.Sites[i]
	ed := Edge{Site: i, From: f.Scopes[s.Scope].Decl}
	switch kind := f.Exprs[s.Expr].Kind; {
	case s.Kind == ir.ReferenceSite:
		e.reference(ed, s.Expr)
	case s.Kind == ir.WriteSite || s.Kind == ir.LendSite:
		e.write(ed, s.Expr)
	case s.Kind == ir.RaiseSite:
		e.raise(ed.From, s.Expr)
	case kind == ir.Call || kind == ir.New:
		e.call(ed, call{File: f, ID: s.Expr}, s.Kind == ir.ImpliedSite)
	}
}

func confidenceOf(v *value.Value) graph.Confidence {
	switch {
	case v.Is(value.Ambiguous):
		return graph.Uncertain
	case v.Is(value.Inferred | value.Indirect):
		return graph.Inferred
	}
	return graph.Certain
}

func (e *tasks) reference(ed Edge, id ir.ExprID) {
	f := e.view.File
	if !e.mayNameFunction(id) {
		return
	}
	if f.Stateful && e.read(ed, id) {
		return
	}
	ed.Kind = graph.References
	named := accessorsRun(f, e.resolve(f, id, valueSpace), id)
	if kind := f.Exprs[id].Kind; f.Rules.MethodReferences &&
		(kind == ir.Path || kind == ir.Apply || !f.Rules.AccessorNames && !named.Any(func(v *value.Value) bool { return v.Is(value.ViaGetter) })) {
		named = e.resolve(f, id, callSpace)
	} else if f.Rules.AccessorNames {
		named = named.Filter(func(v *value.Value) bool { return v.Is(value.ViaGetter) || isNamedLiteral(v) })
	}
	for _, v := range named {
		if v.Kind != value.Function || v.Is(value.Indirect) {
			continue
		}
		if to, ok := e.targetOf(v); ok && to.Kind == DeclaredTarget {
			ed.Confidence = confidenceOf(v)
			e.link(ed, to)
		}
	}
}

// isNamedLiteral reports whether v is a function literal that has the name of its variable.
func isNamedLiteral(v *value.Value) bool {
	return v.Kind == value.Function && v.Decl().Is(ir.Unbound) && !v.Decl().Is(ir.Constructor)
}

// mayNameFunction rules out, without evaluating it, a reference to a local variable
// or to a member that no function is named like.
func (e *tasks) mayNameFunction(id ir.ExprID) bool {
	f := e.view.File
	switch x := f.Exprs[id]; {
	case x.Kind == ir.Name && !f.Rules.ImplicitSelf:
		entries := f.EntriesOf(x)
		return len(entries) == 0 || !f.IsLocal(entries[0].Home) || f.Rules.DeclaredVariables && f.AllBinds[entries[0].Bind].At > id || len(entries) > 8 ||
			slices.ContainsFunc(entries, func(en index.Entry) bool {
				return f.AllBinds[en.Bind].Kind == ir.Link || f.Exprs[f.AllBinds[en.Bind].Value].Kind == ir.Declared
			})
	case x.Kind == ir.Member && !f.Rules.FixedMembers:
		return e.view.IsWord(index.FunctionWord, f.Folded(f.Str(ir.Str(x.B))))
	}
	return true
}

// targetOf returns the node that calling v reaches. It reports false for what has
// none and is not outside: a function literal, a signature, a variant.
func (e *tasks) targetOf(v *value.Value) (Target, bool) {
	if v.Kind == value.External {
		to := Target{Kind: ExternalTarget, Name: v.Name}
		if v.Is(value.Loose|value.Inferred) && e.libraries.traits(v) == 0 {
			to.Called = index.LastSegment(v.Name)
		}
		return to, true
	}
	if v.Is(value.Accessed) {
		return Target{}, false
	}
	s := v.Def
	if v.Kind == value.Function {
		s = e.members.implementation(s)
		if v.Is(value.Constructs) && v.Recv.File != nil && (v.Is(value.Inherits) || !s.Decl().IsNode() || s.File.Prelude) {
			s = v.Recv.Def
		}
	}
	d := s.Decl()
	switch {
	case s.File.Prelude && d.Name != 0, d.Is(ir.Stub):
		to := Target{Kind: ExternalTarget, Name: e.libraries.nameOf(&value.Value{Def: s})}
		if v.Is(value.Inferred) && e.libraries.traits(v) == 0 || !s.File.Prelude && s.IsMember() {
			to.Called = s.Name()
		}
		return to, true
	case d.Is(ir.RunsFile):
		return Target{Def: index.Def{File: s.File}}, true
	case !d.IsNode() || s.File.Prelude:
		return Target{}, false
	}
	to := Target{Def: s}
	if v.Kind == value.Function && !v.Is(value.Constructs) && mayBeDispatched(v) {
		if to.Receiver = v.Recv.Def; v.Recv.Kind != value.Instance && v.Recv.Kind != value.Class || v.Is(value.Extending) {
			to.Receiver = s
		}
	}
	return to, true
}

// mayBeDispatched reports whether another method may run in the place of fn.
func mayBeDispatched(fn *value.Value) bool {
	d, recv := fn.Decl(), fn.Recv
	switch {
	case fn.Is(value.Extending):
		return fn.IsMember() && !d.Is(ir.Final|ir.Static)
	case recv == nil || recv.Is(value.Super) || d.Is(ir.Final|ir.Constructor):
		return false
	case d.Is(ir.Abstract):
		return true
	case recv.Is(value.Exact) || recv.Kind == value.Class && !recv.Is(value.Self|value.Inferred) && recv.Decl().Kind != ir.Trait:
		return false
	}
	return fn.File.Rules.Subclassing || fn.Parent().Decl().Kind == ir.Trait
}

func (e *tasks) call(ed Edge, c call, implied bool) {
	f, x := c.File, c.expr()
	callees := e.calls.callees(c)
	cut := e.cutOf(callees)
	if x.Kind == ir.Call && f.Rules.CallConverts && callees.Any(func(v *value.Value) bool { return v.Kind == value.Class || isLibraryType(f, v) }) {
		return
	}
	e.libraries.applyTraits(callees, c, ed)
	// A firm callee outweighs a library's value that only may be there.
	firm := callees.Any(func(v *value.Value) bool {
		to, ok := e.targetOf(v)
		return ok && to.Called == "" && (to.Kind == DeclaredTarget || !v.Is(value.Inferred))
	})
	settled, doubtful, guesses := false, false, 0
	for _, v := range callees {
		e.flows.passArguments(v, c)
		to, ok := e.targetOf(v)
		switch {
		case !ok:
			settled = settled || v.Is(value.Accessed) || v.Decl().Kind == ir.Variant || v.Decl().Name != 0 && !v.Decl().Is(ir.Abstract) || v.Kind == value.Class
			continue
		case to.Kind == ExternalTarget && (implied || firm && (to.Called != "" || v.Is(value.Inferred) && v.Identity != 0)):
			continue
		case implied && x.Kind == ir.New && f.Rules.SeparateTypeNames && !v.Is(value.Constructs):
			continue // a literal that leaves out its type
		case to.Called != "" && doubtful, v.Is(value.Ambiguous) && guesses == MaxGuesses:
			continue
		case to.Called != "":
			if cut != 0 {
				ed.Reason = reasonOf(cut)
			}
			doubtful, to.Member, to.Spelled = true, f.IsMemberCall(x.X()), f.Spell(x.X())
		case v.Is(value.Ambiguous):
			guesses++
		}
		ed.Confidence = confidenceOf(v)
		e.link(ed, to)
		e.linkOtherBuilds(ed, to, v)
		settled = settled || !v.Is(value.Ambiguous)
	}
	if (!settled || cut != 0 && !doubtful) && !implied {
		e.unresolved(ed, c, callees, cut)
	}
}

// linkOtherBuilds links a call of a prototype to its further definitions, which are under other arms of an `#if`.
func (e *tasks) linkOtherBuilds(ed Edge, to Target, v *value.Value) {
	if v.Kind != value.Function || to.Kind != DeclaredTarget || !v.File.Rules.TextualInclusion || !v.Decl().Is(ir.Stub) || !v.IsMember() || to.Decl().Owner == 0 {
		return
	}
	for _, to.Def = range e.members.definitionsApart(v.Def) {
		e.link(ed, to)
	}
}

// isLibraryType reports whether the callee of a call that may convert is written like a class.
//
//	IERC20(asset).transfer(to, 1)
func isLibraryType(f *index.File, callee *value.Value) bool {
	if !f.Rules.CallConverts || !f.Rules.Subclassing || callee.Kind != value.External || callee.Recv != nil {
		return false
	}
	first, _ := utf8.DecodeRuneInString(index.LastSegment(callee.Name))
	return unicode.IsUpper(first)
}

// MaxGuesses is how many uncertain edges a call may have, beside the one to its proxy.
const MaxGuesses = 5

// cutOf returns the bounds that may have cost some callees, which the work in hand has just
// given. A callee that declarations settle stands, whatever was cut on the way to it. The
// signature of a function value settles nothing.
func (e *tasks) cutOf(callees value.Set) value.Bound {
	if callees.Any(func(v *value.Value) bool { return !v.IsSignature() }) && !callees.IsFull() &&
		!callees.Any(func(v *value.Value) bool { return v.Is(value.Inferred | value.Indirect | value.Loose) }) {
		return 0
	}
	return e.cells.Trace.Cut
}

// reasonOf names the first of some bounds.
func reasonOf(cut value.Bound) graph.Reason {
	return [...]graph.Reason{
		graph.TooManyValues, graph.TooManyItems, graph.TooManyAssignments, graph.TooManySources, graph.TooManyDeclarations,
		graph.TooManyRelatedTypes, graph.TooDeep, graph.TooMuchWork,
	}[bits.TrailingZeros8(uint8(cut))]
}

// unresolved links a call to a proxy, with the reason why it may reach more than its callees.
func (e *tasks) unresolved(ed Edge, c call, callees value.Set, cut value.Bound) {
	f := c.File
	callee := f.Plain(c.expr().X())
	for f.Exprs[callee].Kind == ir.Apply {
		callee = f.Plain(f.Exprs[callee].X())
	}
	x := f.Exprs[callee]
	to := Target{Kind: UnresolvedTarget, Spelled: f.Spell(callee), Member: f.IsMemberCall(callee)}
	ed.Confidence, ed.Reason = graph.Uncertain, graph.FunctionValue
	switch {
	case callees.Any(func(v *value.Value) bool { return v.Is(value.Ambiguous) }):
		ed.Reason = graph.AmbiguousOverload
	case callees.Any(func(v *value.Value) bool { return v.Kind == value.Function && !v.IsSignature() }):
		ed.Reason = graph.AnonymousFunction
	case x.Kind != ir.Name && !to.Member:
	case to.Member && len(e.types.concrete(e.receivers(f, x, callSpace))) == 0:
		ed.Reason, to.Called = graph.UnknownReceiver, f.LastName(callee)
	case e.resolve(f, callee, callSpace) == nil:
		if ed.Reason, to.Called = graph.UnknownName, f.LastName(callee); to.Member {
			ed.Reason = graph.UnknownMember
		}
	case to.Member && !f.Rules.FixedMembers || len(e.resolve(f, callee, callSpace)) == 0 && f.IsImported(x):
		to.Called = f.LastName(callee)
	}
	if cut != 0 {
		ed.Reason = reasonOf(cut)
	}
	e.link(ed, to)
}
