package lex

import (
	"slices"
	"sort"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// alternative is a branch of an #if that some builds leave out.
type alternative struct {
	start, end uint32       // offsets
	ifStart    uint32       // and that of its #if
	around     *alternative // the one that its #if lies in
	before     *alternative // of the same #if
	isLast     bool         // it is compiled unless one before it is
}

func (a *alternative) holds(offset uint32) bool { return a.start <= offset && offset < a.end }

// turn is an offset from which on the code lies in another alternative, or in none.
type turn struct {
	offset uint32
	to     *alternative
}

// alternativeAt returns the innermost alternative that holds an offset, or nil.
func (s *Source) alternativeAt(offset uint32) *alternative {
	i := sort.Search(len(s.turns), func(i int) bool { return s.turns[i].offset > offset })
	if i == 0 {
		return nil
	}
	return s.turns[i-1].to
}

// choice is the If that an #if among statements is lowered as. Its tests are no decision points.
type choice struct {
	arm      *alternative
	complete bool // each alternative so far has an arm
	binds    int  // how many there were before it
}

// maxChoices bounds how many nested #if groups one run of statements tells apart. Past it, only the innermost is.
const maxChoices = 16

// leaveChoices ends those that do not go on at an offset, and returns the alternatives that
// are still to be entered there, the innermost first.
func (r *Run) leaveChoices(offset uint32, entered []*alternative) []*alternative {
	for a := r.f.alternativeAt(offset); a != nil && !a.holds(r.start) && len(entered) < maxChoices; a = a.around {
		entered = append(entered, a)
	}
	if len(entered) == maxChoices {
		entered = entered[:1]
	}
	kept := 0
	for kept < len(r.choices) && len(entered) > 0 && r.choices[kept].arm == entered[len(entered)-1] {
		kept, entered = kept+1, entered[:len(entered)-1]
	}
	if kept < len(r.choices) && len(entered) > 0 && r.choices[kept].arm.ifStart == entered[len(entered)-1].ifStart {
		kept++
	}
	r.endChoices(kept)
	return entered
}

// enter starts the arms of some alternatives, from the outermost in.
func (r *Run) enter(alternatives []*alternative) {
	for _, a := range slices.Backward(alternatives) {
		if len(r.choices) == 0 || r.choices[len(r.choices)-1].arm.ifStart != a.ifStart {
			r.f.If(0)
			r.choices = append(r.choices, choice{complete: true, binds: len(r.f.Binds)})
		}
		c := &r.choices[len(r.choices)-1]
		c.arm, c.complete = a, c.complete && c.arm == a.before
		if r.f.BareArm(); !c.complete || !a.isLast {
			r.f.When(0, "")
		}
	}
}

func (r *Run) endChoices(kept int) {
	for _, c := range slices.Backward(r.choices[kept:]) {
		if r.f.End(); c.arm.before != nil {
			r.f.joinVariables(r.f.Binds[c.binds:])
		}
	}
	r.choices = r.choices[:kept]
}

// joinVariables makes one variable of those that several arms declare under one name: the
// last, which the code after them sees, may also hold what the others were given.
func (f *File) joinVariables(binds []ir.Bind) {
	var last map[ir.Str]int
	for i, b := range binds {
		if b.Kind == ir.Declare && b.Scope == f.Scope() {
			if last == nil {
				last = map[ir.Str]int{}
			}
			last[b.Name] = i
		}
	}
	for i, b := range binds {
		if i < last[b.Name] && b.Value != 0 && b.Op == ir.NoOp && (b.Kind == ir.Assign || b.Scope == f.Scope()) {
			f.Bind(ir.Assign, f.Spelling(b.Name), 0, b.Value).Op = ir.Into
		}
	}
}
