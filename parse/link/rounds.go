package link

import (
	"context"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// These bound how many times flows can reveal further flows. Passing a value along takes no
// round; only calling a method on it, or storing into it, does. A file whose calls could still
// change after its last round gets a diagnostic.
const (
	maxRounds = 12
	// A file with more than manyTasks that read flows, such as a bundled library, has fewRounds.
	manyTasks, fewRounds = 1000, 4
	// A file has no more rounds once its later passes have needed maxRework results for each of
	// its expressions, and for spareExprs more. Where all untyped functions lean on all others, as
	// in a library of algebra, each pass would else infer much of the program, in every round.
	maxRework, spareExprs = 10, 500
)

// rounds returns the last round in which the file of p may get a pass.
func (p *pass) rounds() int {
	if len(p.tasks) > manyTasks {
		return fewRounds
	}
	return maxRounds
}

// isSpent reports whether the file of p has had all the work that its size allows.
func (p *pass) isSpent() bool { return p.rework > maxRework*(len(p.file.Exprs)+spareExprs) }

// timeline is the passes of one file. It is immutable once it is in a State.
type timeline struct {
	after     [1 + maxRounds]*pass // the latest after each round; none after round zero
	unsettled bool                 // the last did not see the final flows
}

func (t *timeline) last() *pass { return t.after[maxRounds] }

// follow makes p the latest pass from a round on.
func (t *timeline) follow(round int, p *pass) {
	for ; round <= maxRounds; round++ {
		t.after[round] = p
	}
}

// at returns the latest pass after a round, which is nil for a file that has no timeline.
func (t *timeline) at(round int) *pass {
	if t == nil {
		return nil
	}
	return t.after[round]
}

// replay runs the rounds of a State beside those of the State before it. It works only where the
// two part: every other file keeps its timeline, and every other slot what it held in each round.
type replay struct {
	*State
	earlier *State
	was     []*timeline // by file, that of its path before
	removed []*timeline
	fresh   bool // there is nothing earlier, so every slot is open

	// A file is active once its passes may differ from those that it had.
	active   []int
	isActive []bool
	// A slot is open once it has been sent something else than it was in the same round before.
	// The value says whether its content has differed too, which makes its readers active.
	open     map[value.Slot]bool
	openBits index.Hashes
}

func (s *State) runRounds(ctx context.Context, earlier *State) error {
	r := &replay{State: s, earlier: earlier, fresh: len(earlier.timelines) == 0, open: map[value.Slot]bool{}}
	r.begin()
	team, release := s.newTeam(ctx)
	defer release()
	for round := 1; round <= maxRounds; round++ {
		index.Each(len(r.active), s.workers, func(worker, at int) {
			if ctx.Err() == nil {
				r.advance(r.active[at], round, func() *runner { return team(worker) })
			}
		})
		if err := ctx.Err(); err != nil {
			return err
		}
		moved := slices.ContainsFunc(s.timelines, func(t *timeline) bool { return t.after[round] != t.after[round-1] })
		if moved {
			s.rounds = round
		} else if round > earlier.rounds {
			break
		}
		r.gather(round)
		r.activateReaders(round)
	}
	s.flows = s.flows.After(maxRounds)
	index.Each(len(r.active), s.workers, func(_, at int) {
		t := s.timelines[r.active[at]]
		t.unsettled = !t.last().reads.Flows.Hold(s.flows)
	})
	return nil
}

// begin gives each file its earlier timeline, and activates those that read something which has changed.
func (r *replay) begin() {
	files := r.index.Files
	r.flows = r.earlier.flows.Fork()
	r.was, r.isActive = make([]*timeline, len(files)), make([]bool, len(files))
	for _, at := range r.changes.Removed {
		r.removed = append(r.removed, r.earlier.timelines[at])
	}
	affected := make([]bool, len(files))
	index.EachRun(len(files), r.workers, func(i int) {
		at := r.changes.Was[i]
		if at >= 0 {
			r.was[i] = r.earlier.timelines[at]
		}
		affected[i] = at < 0 || r.earlier.index.Files[at] != files[i]
		for p := r.was[i].at(maxRounds); p != nil && !affected[i]; p = p.before {
			affected[i] = r.changes.Affect(p.reads.Index)
		}
	})
	r.timelines = slices.Clone(r.was)
	for i := range files {
		if affected[i] {
			r.activate(i, 0)
		}
	}
}

// activate gives a file a timeline of its own, which up to a round is the earlier one.
func (r *replay) activate(i, round int) {
	t := &timeline{}
	if round > 0 {
		*t = *r.was[i]
		t.follow(round, t.after[round])
	}
	r.timelines[i], r.isActive[i], r.active = t, true, append(r.active, i)
}

// advance gives an active file the pass that is due in a round, if one is.
func (r *replay) advance(i, round int, runner func() *runner) {
	f, t := r.index.Files[i], r.timelines[i]
	latest := t.after[round-1]
	if latest != nil && (round > latest.rounds() || latest.isSpent() || latest.reads.Flows.Hold(r.flows)) {
		return
	}
	p := r.was[i].at(maxRounds)
	for p != nil && (p.file != f || p.before != latest || !r.holds(p.reads)) {
		p = p.before
	}
	if p == nil {
		p = runner().run(f, r.flows, latest)
	}
	t.follow(round, p)
}

// holds reports whether what was read of the parent State is the same in s.
func (s *State) holds(r resolve.Reads) bool {
	return r.Flows.Hold(s.flows) && !s.changes.Affect(r.Index)
}

// gather brings the flows up to the end of a round.
func (r *replay) gather(round int) {
	inflows, bits := map[value.Slot]*value.Inflow{}, index.Hashes{}
	redo := func(s value.Slot) {
		if inflows[s] == nil {
			inflows[s] = &value.Inflow{}
			bits.Add(uint32(s))
		}
	}
	all := r.fresh && round == 1
	if !r.fresh {
		r.openSlots(round, redo)
	}
	if round > 1 && (r.fresh || len(r.open) > 0) {
		for _, t := range r.timelines {
			eachDifference(t.after[round-1], t.after[round], func(s value.Slot) {
				if r.fresh || r.isOpen(s) {
					redo(s)
				}
			})
		}
	}
	r.flows = r.flows.After(round)
	if !all && len(inflows) == 0 {
		return
	}
	for _, t := range r.timelines {
		for _, out := range t.after[round].outputs() {
			for _, f := range out.flows {
				if !all && !bits.Has(uint32(f.Into)) {
					continue
				}
				in := inflows[f.Into]
				if in == nil && all {
					in = &value.Inflow{}
					inflows[f.Into] = in
				}
				if in != nil {
					in.Add(f)
				}
			}
		}
	}
	r.flows.Settle(inflows)
}

func (r *replay) isOpen(s value.Slot) (open bool) {
	if r.openBits.Has(uint32(s)) {
		_, open = r.open[s]
	}
	return open
}

// openSlots opens, and yields, the slots that are first sent something else in a round.
func (r *replay) openSlots(round int, yield func(value.Slot)) {
	compare := func(was, now *timeline) {
		if was.at(round) == was.at(round-1) && now.at(round) == now.at(round-1) {
			return
		}
		eachDifference(was.at(round), now.at(round), func(s value.Slot) {
			if !r.isOpen(s) {
				r.open[s] = false
				r.openBits.Add(uint32(s))
				yield(s)
			}
		})
	}
	for _, i := range r.active {
		compare(r.was[i], r.timelines[i])
	}
	for _, was := range r.removed {
		compare(was, nil)
	}
}

// eachDifference yields, perhaps among others, the slots that two passes do not send the same. Either may be nil.
func eachDifference(a, b *pass, yield func(value.Slot)) {
	if a == b {
		return
	}
	for i, out := range a.outputs() {
		other := b.outputs()[i]
		if out == other {
			continue
		}
		x, y := out.flows, other.flows
		for len(x) > 0 && len(y) > 0 && x[0].Hash() == y[0].Hash() {
			x, y = x[1:], y[1:]
		}
		for len(x) > 0 && len(y) > 0 && x[len(x)-1].Hash() == y[len(y)-1].Hash() {
			x, y = x[:len(x)-1], y[:len(y)-1]
		}
		// A slot differs if its own flows do, in their order, whatever lies between them.
		sent := make(map[value.Slot][2]uint64, len(y))
		for side, flows := range [...][]value.Flow{x, y} {
			for _, f := range flows {
				hashes := sent[f.Into]
				hashes[side] = index.Mix(hashes[side], f.Hash())
				sent[f.Into] = hashes
			}
		}
		for s, hashes := range sent {
			if hashes[0] != hashes[1] {
				yield(s)
			}
		}
	}
}

// activateReaders activates the files that read a slot which, after a round, first holds something else than it did.
func (r *replay) activateReaders(round int) {
	var differing index.Hashes
	before := r.earlier.flows.After(round)
	for s, known := range r.open {
		if !known && before.Hash(s) != r.flows.Hash(s) {
			r.open[s] = true
			differing.Add(uint32(s))
		}
	}
	if differing.Len() == 0 {
		return
	}
	for i, t := range r.timelines {
		for p := t.last(); p != nil && !r.isActive[i]; p = p.before {
			if p.reads.Flows.Meet(&differing) {
				r.activate(i, round)
			}
			if p == t.after[round] { // the passes before it are past
				break
			}
		}
	}
}

// unsettled reports the files whose last pass did not see the final flows.
func (s *State) unsettled() (found []graph.Omission) {
	for _, t := range s.timelines {
		if p := t.last(); t.unsettled {
			after := fmt.Sprint(p.rounds(), " rounds")
			if p.isSpent() {
				after = "all the work that its size allows"
			}
			found = append(found, graph.Omission{
				Path: p.file.Path, Reason: resolve.BoundReached,
				Detail: fmt.Sprintf("values were still flowing into it after %s, so its inferred calls may lack callees", after),
			})
		}
	}
	return found
}
