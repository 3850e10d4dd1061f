package cfg_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/cfg"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// state is the binds that the one variable may hold, with -1 for none. It is empty where
// nothing runs.
type state map[int32]bool

func union(states ...state) state {
	all := state{}
	for _, s := range states {
		maps.Copy(all, s)
	}
	return all
}

// A statement adds itself to a builder, and returns how to run it on every input at once.
type statement func(in state, to *exits) state

// exits gathers the states in which code jumps or may raise.
type exits struct{ broke, continued, raised state }

// program writes random code, and is the model that runs it.
type program struct {
	*ir.Builder
	random *rand.Rand
	seen   map[ir.ExprID]state // at each use
	tries  bool
}

func (p *program) block(depth int, inLoop bool) statement {
	var list []statement
	for range p.random.IntN(4) {
		list = append(list, p.statement(depth, inLoop))
	}
	return func(in state, to *exits) state {
		for _, run := range list {
			in = run(in, to)
		}
		return in
	}
}

func (p *program) statement(depth int, inLoop bool) statement {
	switch choice := p.random.IntN(12); {
	case choice < 3:
		p.Bind(ir.Assign, "x", 0, 0)
		bind := int32(len(p.Binds) - 1)
		return func(in state, to *exits) state {
			if len(in) == 0 {
				return in
			}
			to.raised = union(to.raised, state{bind: true})
			return state{bind: true}
		}
	case choice < 6 || depth == 0:
		use := p.Name("x")
		return func(in state, _ *exits) state { p.seen[use] = union(p.seen[use], in); return in }
	case choice == 6 && inLoop:
		p.Continue(ir.Aim{})
		return func(in state, to *exits) state { to.continued = union(to.continued, in); return nil }
	case choice == 7 && inLoop:
		p.Break(ir.Aim{}, 0)
		return func(in state, to *exits) state { to.broke = union(to.broke, in); return nil }
	case choice <= 7:
		p.Return(0)
		return func(state, *exits) state { return nil }
	case choice == 8:
		return p.loop(depth - 1)
	case choice == 9 && p.tries:
		return p.try(depth-1, inLoop)
	}
	return p.choice(depth-1, inLoop)
}

// choice writes an If, or a Switch whose arms fall through and whose default may be any of them.
func (p *program) choice(depth int, inLoop bool) statement {
	isSwitch, count := inLoop && p.random.IntN(2) == 0, 1+p.random.IntN(3)
	untested := count - p.random.IntN(2)
	if isSwitch {
		p.Switch(0)
		untested = p.random.IntN(count + 1)
	} else {
		p.If(0)
	}
	var arms []statement
	for i := range count {
		if p.Arm(); i != untested {
			p.When(0, "")
		}
		if arms = append(arms, p.block(depth, inLoop)); isSwitch {
			p.FallThrough()
		}
	}
	p.End()
	return func(in state, to *exits) state {
		var out, fallen state
		outer := to.broke
		if isSwitch {
			to.broke = nil
		}
		for _, run := range arms {
			if ended := run(union(in, fallen), to); isSwitch {
				fallen = ended
			} else {
				out = union(out, ended)
			}
		}
		if isSwitch {
			out, to.broke = union(fallen, to.broke), outer
		}
		if untested == count {
			out = union(out, in)
		}
		return out
	}
}

func (p *program) loop(depth int) statement {
	p.Loop()
	p.When(0, "")
	body := p.block(depth, true)
	p.Next()
	post := p.block(0, false)
	p.Arm()
	otherwise := p.block(0, false)
	p.End()
	return func(in state, to *exits) state {
		inner := &exits{}
		for size := -1; size != len(in); {
			size = len(in)
			ended := body(in, inner)
			in = union(in, post(union(ended, inner.continued), inner))
		}
		to.raised = union(to.raised, inner.raised)
		return union(otherwise(in, to), inner.broke)
	}
}

func (p *program) try(depth int, inLoop bool) statement {
	p.Try()
	body := p.block(depth, inLoop)
	p.Arm()
	p.When(0, "")
	handler := p.block(depth, inLoop)
	p.End()
	return func(in state, to *exits) state {
		outer := to.raised
		to.raised = in
		out := body(in, to)
		out = union(out, handler(to.raised, to))
		to.raised = union(outer, to.raised)
		return out
	}
}

func TestReachingAssignmentsAreThoseThatRunningTheCodeGives(t *testing.T) {
	checked := 0
	for seed := range uint64(3000) {
		p := &program{Builder: ir.NewBuilder(""), random: rand.New(rand.NewPCG(seed, 1)), seen: map[ir.ExprID]state{}, tries: seed%2 == 0}
		first, second := p.block(3, false), p.block(3, false)
		second(first(state{-1: true}, &exits{}), &exits{})
		f := p.Finish()
		variable := cfg.New(f, 0).Variable(rowsOf(f), 1000)
		for _, use := range slices.Sorted(maps.Keys(p.seen)) {
			if len(p.seen[use]) == 0 {
				continue
			}
			checked++
			reach := variable.At(use)
			got := bindsOf(f, reach)
			if reach.Outer {
				got = append(got, -1)
			}
			slices.Sort(got)
			if want := slices.Sorted(maps.Keys(p.seen[use])); !slices.Equal(got, want) {
				t.Fatalf("seed %d, use %d: got %v, want %v\n%v", seed, use, got, want, f.Stmts)
			}
		}
	}
	if checked < 3000 {
		t.Errorf("only %d uses were reached", checked)
	}
}

func TestParticularCode(t *testing.T) {
	assign := func(b *ir.Builder) { b.Bind(ir.Assign, "x", 0, 0) }
	for name, c := range map[string]struct {
		write func(b *ir.Builder) (use ir.ExprID)
		want  string
	}{
		"a goto leads back": {func(b *ir.Builder) ir.ExprID {
			assign(b)
			b.Label("again")
			use := b.Name("x")
			assign(b)
			b.Goto("again")
			return use
		}, "[1 0] false false"},
		"a write into a part hides nothing": {func(b *ir.Builder) ir.ExprID {
			assign(b)
			b.Assign(b.Name("x"), ir.Into, 0)
			return b.Name("x")
		}, "[1 0] false false"},
		"a finally sees what raised": {func(b *ir.Builder) ir.ExprID {
			assign(b)
			b.Try()
			assign(b)
			b.Finally()
			defer b.End()
			return b.Name("x")
		}, "[1 0] false false"},
		"the code after a finally does not": {func(b *ir.Builder) ir.ExprID {
			assign(b)
			b.Try()
			assign(b)
			b.Finally()
			b.End()
			return b.Name("x")
		}, "[1] false false"},
		"past the limit, the answer says so": {func(b *ir.Builder) ir.ExprID {
			for range 5 {
				b.If(0)
				b.Arm()
				b.When(0, "")
				assign(b)
				b.End()
			}
			return b.Name("x")
		}, "[4 3 2] false true"},
	} {
		b := ir.NewBuilder("")
		use := c.write(b)
		f := b.Finish()
		reach := cfg.New(f, 0).Variable(rowsOf(f), 3).At(use)
		if got := fmt.Sprint(bindsOf(f, reach), reach.Outer, reach.Cut); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func rowsOf(f *ir.File) (rows []ir.StmtID) {
	for _, b := range f.Binds {
		rows = append(rows, b.Stmt)
	}
	return rows
}

func bindsOf(f *ir.File, reach cfg.Reach) (binds []int32) {
	for _, row := range reach.Rows {
		binds = append(binds, f.Stmts[row].X)
	}
	return binds
}
