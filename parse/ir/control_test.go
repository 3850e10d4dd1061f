package ir

import (
	"slices"
	"testing"
)

// isA makes the condition that a variable has a type.
func isA(b *Builder, name, typ string) ExprID {
	subject, by := b.Name(name), b.Name(typ)
	return b.ProvesType(b.Binary(IsA, subject, by), subject, by)
}

// known spells what is known of a variable at the current place, the latest finding first.
func known(b *Builder, name string) (text string) {
	for x := b.Exprs[b.Name(name)]; x.Kind != Name; x = b.Exprs[x.X()] {
		if x.Kind == Excluded {
			text += "!"
		}
		types := []ExprID{x.Y()}
		if by := b.Exprs[x.Y()]; by.Kind == Union {
			types = b.File.List(by.Items())
		}
		for _, typ := range types {
			text += b.Spelling(Str(b.Exprs[typ].A))
		}
	}
	return text
}

func arm(b *Builder, cond func() ExprID) {
	b.Arm()
	b.When(cond(), "")
}

func TestNarrowingWithinArms(t *testing.T) {
	b := NewBuilder("")
	var got []string
	look := func() { got = append(got, known(b, "x")) }
	b.If(0)
	arm(b, func() ExprID { return isA(b, "x", "A") })
	look()
	if other := known(b, "y"); other != "" {
		t.Errorf("y is known as %s", other)
	}
	b.Bind(Assign, "x", 0, 0)
	look()
	arm(b, func() ExprID {
		return b.ShortCircuit(Or, isA(b, "x", "B"), "", func() ExprID { look(); return isA(b, "x", "C") })
	})
	look()
	b.Arm()
	look()
	b.End()
	look()
	if want := []string{"A", "", "!B!A", "BC!A", "!C!B!A", ""}; !slices.Equal(got, want) {
		t.Errorf("x is known as %q, want %q", got, want)
	}
}

func TestNarrowingAfterAnExit(t *testing.T) {
	choice := func(b *Builder, complete bool) {
		b.If(0)
		arm(b, func() ExprID { return b.Name("c") })
		b.Return(0)
		if complete {
			b.Arm()
			b.Raise(0, Span{})
		}
		b.End()
	}
	for name, test := range map[string]struct {
		code func(*Builder)
		want string
	}{
		"return":          {func(b *Builder) { b.Return(0) }, "A"},
		"halt":            {(*Builder).Halt, "A"},
		"continue":        {func(b *Builder) { b.Continue(Aim{}) }, "A"},
		"every arm exits": {func(b *Builder) { choice(b, true) }, "A"},
		"every case exits": {func(b *Builder) {
			b.If(0)
			b.Arm()
			b.When(0, "")
			b.Return(0)
			b.Exhaust()
			b.End()
		}, "A"},
		"nothing":                   {func(*Builder) {}, ""},
		"one way runs on":           {func(b *Builder) { choice(b, false) }, ""},
		"a label follows":           {func(b *Builder) { b.Return(0); b.Label("l") }, ""},
		"a nested function returns": {func(b *Builder) { b.Open(Decl{Kind: Function}); b.Return(0); b.Leave() }, ""},
		"a nested loop is left":     {func(b *Builder) { b.Loop(); b.Break(Aim{}, 0); b.End() }, ""},
		"a handler runs on":         {func(b *Builder) { b.Try(); b.Return(0); b.Arm(); b.When(0, ""); b.End() }, ""},
	} {
		b := NewBuilder("")
		b.Loop()
		b.If(0)
		arm(b, func() ExprID { return b.Unary(Not, isA(b, "x", "A")) })
		test.code(b)
		b.End()
		if got := known(b, "x"); got != test.want {
			t.Errorf("%s: x is known as %q, want %q", name, got, test.want)
		}
		if b.End(); known(b, "x") != "" {
			t.Errorf("%s: the finding outlasts its loop", name)
		}
	}
}

func TestAnAssignmentEndsWhatIsKnownOfMembers(t *testing.T) {
	for name, test := range map[string]struct {
		assign   func(*Builder)
		narrowed bool
	}{
		"another member": {func(b *Builder) { b.Store(b.Member(b.Name("x"), "c"), 0, 0) }, true},
		"the member":     {func(b *Builder) { b.Store(b.Member(b.Member(b.Name("x"), "a"), "b"), 0, 0) }, false},
		"its holder":     {func(b *Builder) { b.Store(b.Member(b.Name("x"), "a"), 0, 0) }, false},
		"the variable":   {func(b *Builder) { b.Assign(b.Name("x"), NoOp, 0) }, false},
	} {
		b := NewBuilder("")
		member := func() ExprID { return b.Member(b.Member(b.Name("x"), "a"), "b") }
		b.Assume(Finding{Narrowed, member(), b.Name("A")})
		test.assign(b)
		if got := member(); (b.Plain(got) != got) != test.narrowed {
			t.Errorf("after assigning %s, x.a.b is narrowed: %v", name, !test.narrowed)
		}
	}
}

func TestJumpsFindTheirConstruct(t *testing.T) {
	b := NewBuilder("")
	last := func() StmtID { return StmtID(len(b.Stmts) - 1) }
	check := func(what string, want StmtID) {
		t.Helper()
		if got := StmtID(b.Stmts[last()].X); got != want {
			t.Errorf("%s aims at row %d, want %d", what, got, want)
		}
	}
	b.Label("out")
	b.ShortCircuit(And, b.Name("a"), "", func() ExprID { return b.Name("b") }) // what the loop runs over
	b.Loop()
	outer := last()
	b.Loop()
	inner := last()
	b.Switch(0)
	choice := last()
	b.Arm()
	b.Break(Aim{}, 0)
	check("break", choice)
	b.Continue(Aim{})
	check("continue", inner)
	b.Break(Aim{Skip: 1}, 0)
	check("break 2", inner)
	b.Break(Aim{Label: "out"}, 0)
	check("break out", outer)
	b.Open(Decl{Kind: Function})
	b.Break(Aim{}, 0)
	check("a break in a nested function", Nowhere)
	b.Leave()
	b.End()
	b.Arm()
	b.Break(Aim{}, 0)
	check("a break in a loop's else", outer)
}
