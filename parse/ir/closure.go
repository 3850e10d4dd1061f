package ir

import "slices"

// ReferToClosures makes a ReferenceSite wherever a variable that was given a named function literal
// is read, other than to call it, directly or by one of some methods. A front end that has no sites
// for the reads of variables calls it last.
//
//	$each = function ($row) { … };
//	array_map($each, $rows);
//
// A read stands for the literals that were assigned since the read before it, or else for those of that one.
func (b *Builder) ReferToClosures(callers ...string) {
	variables := b.closureVariables()
	if variables == nil {
		return
	}
	hasSite := map[ExprID]bool{}
	for _, s := range b.Sites {
		if x := b.Exprs[s.Expr]; x.Kind == Call {
			callee := b.Plain(x.X())
			if m := b.Exprs[callee]; m.Kind == Member && slices.Contains(callers, b.Spelling(Str(m.B))) {
				callee = b.Plain(m.X())
			}
			hasSite[callee] = true
		} else if s.Kind == ReferenceSite && x.Kind == Name {
			hasSite[s.Expr] = true
		}
	}
	for i, x := range b.Exprs {
		if x.Kind != Name || variables[Str(x.A)] == nil || b.Positions[i] == 0 || hasSite[ExprID(i)] {
			continue
		}
		name, scope, at := Str(x.A), ScopeID(x.B), b.Positions[i]
		for _, bind := range b.variableIn(variables[name], scope).readAt(ExprID(i)) {
			if bind.Pos != at { // or it is the target of the assignment
				span := b.SpanOf(Extent{at, at + Pos(len(b.Spelling(name)))})
				b.Sites = append(b.Sites, Site{Kind: ReferenceSite, Scope: scope, Expr: bind.Value, Span: span})
			}
		}
	}
}

// closureVariable is the assignments of literals to one variable, in order.
type closureVariable struct{ unread, read []Bind }

// maxClosuresRead bounds the literals that a read repeats from the one before.
const maxClosuresRead = 8

func (v *closureVariable) readAt(at ExprID) []Bind {
	if v == nil {
		return nil
	}
	n := 0
	for n < len(v.unread) && v.unread[n].At <= at {
		n++
	}
	switch {
	case n > 0:
		v.read, v.unread = v.unread[:n], v.unread[n:]
		return v.read
	case v.read == nil: // it runs after code that is written later
		return v.unread[:min(len(v.unread), 1)]
	}
	return v.read[max(len(v.read)-maxClosuresRead, 0):]
}

// closureVariables returns, by name and by the declaration that has them, the variables that are
// given a named literal, and the namesakes that may hide them.
func (b *Builder) closureVariables() (variables map[Str]map[DeclID]*closureVariable) {
	isClosure := func(bind Bind) bool {
		x := b.Exprs[bind.Value]
		if x.Kind != Declared || bind.Kind == Define || bind.Kind == Link {
			return false
		}
		d := &b.Decls[x.A]
		return d.Kind == Function && d.Is(Unbound) && d.IsNode()
	}
	for _, bind := range b.Binds {
		if isClosure(bind) && variables[bind.Name] == nil {
			if variables == nil {
				variables = map[Str]map[DeclID]*closureVariable{}
			}
			variables[bind.Name] = map[DeclID]*closureVariable{}
		}
	}
	for _, bind := range b.Binds {
		owners, owner := variables[bind.Name], b.Scopes[bind.Scope].Decl
		if owners == nil {
			continue
		}
		v := owners[owner]
		if bind.Kind == Assign {
			v = b.variableIn(owners, bind.Scope)
		}
		if v == nil {
			v = &closureVariable{}
			owners[owner] = v
		}
		if isClosure(bind) {
			v.unread = append(v.unread, bind)
		}
	}
	return variables
}

// variableIn returns the one of the nearest declaration around a scope, or nil.
func (b *Builder) variableIn(owners map[DeclID]*closureVariable, scope ScopeID) *closureVariable {
	d := b.Scopes[scope].Decl
	for d != 0 && owners[d] == nil {
		d = b.Scopes[b.Decls[d].Scope].Decl
	}
	return owners[d]
}
