package dataflow

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// component is some functions that all lead to each other, callees first as far as that can be.
type component struct {
	members []*function
	callers []*component
	waiting atomic.Int32 // for how many calls of other components
}

// components returns those of the wanted functions, by Tarjan's algorithm.
func (p *program) components() []*component {
	type frame struct {
		f    *function
		next int
	}
	n := len(p.wanted)
	found, low, of := make([]int, n), make([]int, n), make([]*component, n)
	var all []*component
	var open []*function
	var frames []frame
	count := 0
	enter := func(f *function) {
		count++
		found[f.order], low[f.order], open, frames = count, count, append(open, f), append(frames, frame{f, 0})
	}
	for _, root := range p.wanted {
		if found[root.order] == 0 {
			enter(root)
		}
		for len(frames) > 0 {
			top := &frames[len(frames)-1]
			f := top.f
			if top.next < len(f.callees) {
				if callee := f.callees[top.next]; found[callee.order] == 0 {
					enter(callee)
				} else if top.next++; of[callee.order] == nil {
					low[f.order] = min(low[f.order], low[callee.order])
				}
				continue
			}
			if frames = frames[:len(frames)-1]; low[f.order] == found[f.order] {
				c := &component{}
				for len(c.members) == 0 || c.members[len(c.members)-1] != f {
					member := open[len(open)-1]
					open, c.members, of[member.order] = open[:len(open)-1], append(c.members, member), c
				}
				all = append(all, c)
			}
		}
	}
	for _, f := range p.wanted {
		for _, callee := range f.callees {
			if own, other := of[f.order], of[callee.order]; own != other {
				other.callers = append(other.callers, own)
				own.waiting.Add(1)
			}
		}
	}
	return all
}

// The most functions in a cycle that is not large, and the most expressions in such a program.
const maxSmallCycle, maxSmallProgram = 100, 1_000_000

// press marks the functions whose summaries must stay light.
func press(all []*component) {
	size := 0
	for _, c := range all {
		for _, f := range c.members {
			size += sizeOf(f.def)
		}
	}
	for _, c := range all {
		for _, f := range c.members {
			f.isPressed = size > maxSmallProgram || len(c.members) > maxSmallCycle
		}
	}
}

// summarise gives each wanted function its outcome, on all cores. It returns how many it took from an earlier program.
func (p *program) summarise(ctx context.Context, earlier *program) (int, error) {
	all := p.components()
	press(all)
	ready := make(chan *component, len(all))
	for _, c := range all {
		if c.waiting.Load() == 0 {
			ready <- c
		}
	}
	var left, reused atomic.Int64
	finish := sync.OnceFunc(func() { close(ready) })
	if left.Store(int64(len(all))); len(all) == 0 {
		finish()
	}
	done, stop := context.WithCancel(ctx)
	defer stop()
	index.Each(p.state.Workers(), p.state.Workers(), func(int, int) {
		defer stop() // so that a panic ends the others too
		for {
			var c *component
			select {
			case c = <-ready:
			case <-done.Done():
			}
			if c == nil {
				return
			}
			if p.reuse(c, earlier) {
				reused.Add(int64(len(c.members)))
			} else {
				p.settle(ctx, c)
			}
			for _, caller := range c.callers {
				if caller.waiting.Add(-1) == 0 {
					ready <- caller
				}
			}
			if left.Add(-1) == 0 {
				finish()
			}
		}
	})
	return int(reused.Load()), ctx.Err()
}

// reuse gives a component the outcomes that it had, if nothing differs that they were made of.
func (p *program) reuse(c *component, earlier *program) bool {
	slices.SortFunc(c.members, func(a, b *function) int { return a.order - b.order })
	var h uint64
	for _, f := range c.members {
		h = index.Mix(h, p.surroundings(f))
	}
	isSame := true
	for _, f := range c.members {
		f.fingerprint = h
		old := earlier.functions[f.key]
		isSame = isSame && old != nil && old.outcome != nil && old.fingerprint == h && old.def.File.File == f.def.File.File && old.def.ID == f.def.ID &&
			(old.body == f.body || reflect.DeepEqual(old.body, f.body))
	}
	for i := 0; isSame && i < len(c.members); i++ {
		c.members[i].outcome = earlier.functions[c.members[i].key].outcome
	}
	return isSame
}

// surroundings returns a hash of all that the run of a function reads, but for its facts and its reading.
func (p *program) surroundings(f *function) uint64 {
	h := index.Mix(index.Mix(f.key, index.HashOf(f.cutDispatch)), uint64(index.OneIf(f.isPressed)<<1|index.OneIf(f.mayHandle)))
	mix := func(more ...uint64) {
		for _, each := range more {
			h = index.Mix(h, each)
		}
	}
	mixWires := func(wires ...wire) {
		for _, w := range wires {
			mix(w.to.key, uint64(w.via))
		}
	}
	for _, callee := range f.callees {
		if mix(callee.key, uint64(index.OneIf(callee.isRegistered))); callee.outcome != nil {
			mix(callee.outcome.digest)
		}
	}
	for _, c := range f.body.calls {
		l := f.links[c.at]
		mix(uint64(index.OneIf(l.isGuessed)<<2 | index.OneIf(l.isDispatched)<<1 | index.OneIf(p.isStored(c.record))))
		mixWires(l.wired...)
		for i, variant := range l.variants {
			if variant != nil {
				mix(uint64(i), variant.key)
			}
		}
		for _, guess := range l.guesses {
			mix(guess.key, guess.body.signature())
		}
		for _, spliced := range l.spliced {
			mix(index.HashOf(spliced))
		}
	}
	for _, m := range f.body.meanings {
		mix(uint64(index.OneIf(p.isStored(m.record))))
	}
	for _, each := range f.includes {
		mixWires(each.wire)
	}
	mixWires(f.closing...)
	return h
}

// maxRuns is how often one function of a cycle is run.
const maxRuns = 8

// settle runs the members of a component until none of their summaries grows.
func (p *program) settle(ctx context.Context, c *component) {
	if f := c.members[0]; len(c.members) == 1 && !slices.Contains(f.callees, f) {
		f.outcome = p.runFunction(f)
		return
	}
	callers := make(map[*function][]*function, len(c.members))
	for _, f := range c.members {
		callers[f] = nil
	}
	for _, f := range c.members {
		for _, callee := range f.callees {
			if known, isMember := callers[callee]; isMember && (known == nil || known[len(known)-1] != f) {
				callers[callee] = append(known, f)
			}
		}
	}
	order, isDue := calleesFirst(c.members, callers), make(map[*function]bool, len(c.members))
	for _, f := range order {
		isDue[f] = true
	}
	for round := 0; round < maxRuns && ctx.Err() == nil; round++ {
		for _, f := range order {
			if !isDue[f] || ctx.Err() != nil {
				continue
			}
			old, now := f.outcome, p.runFunction(f)
			if f.outcome, isDue[f] = now, false; old == nil || now.absorb(&old.summary, f) {
				for _, caller := range callers[f] {
					isDue[caller] = true
				}
			}
		}
	}
	for _, f := range order {
		if isDue[f] && f.outcome != nil {
			f.outcome.cut = "its recursion moves data too far"
		}
	}
}

// calleesFirst orders the members of a component, which are the keys of a map, as a search in depth leaves them.
func calleesFirst(members []*function, isMember map[*function][]*function) (order []*function) {
	next := map[*function]int{members[0]: 0}
	for stack := []*function{members[0]}; len(stack) > 0; {
		f := stack[len(stack)-1]
		if next[f] == len(f.callees) {
			stack, order = stack[:len(stack)-1], append(order, f)
			continue
		}
		callee := f.callees[next[f]]
		next[f]++
		if _, isSeen := next[callee]; !isSeen && isMember[callee] != nil {
			stack, next[callee] = append(stack, callee), 0
		}
	}
	return order
}
