// Package memo remembers what one pass has worked out, and what each result leaned on.
//
// Its words:
//
//	cell         one remembered result
//	cycle        cells that need each other, as the types of `x = [y]; y = [x]` do
//	provisional  a cell that read an unfinished one, and holds only until that one ends
//	trace        what some work read of the flows, and which bounds it reached
//	task         one piece of a pass, such as one call site. Each has its own fuel
//	personal     said of a result that leaned on its pass: on its file, a flow, a cycle or its fuel
//	shared       said of any other. Later passes adopt it, and need not work it out
//
// A cell that is read passes its trace on to its reader, so the trace of a task is complete
// even if all its results were remembered.
package memo

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Limits that only generated or hostile code reaches. Past them a value is unknown.
const (
	maxNesting = 600   // cells within each other
	taskFuel   = 20000 // cells for one task
	// maxRework is how many cells of a cycle are worked out again once it ends. Those of a
	// larger one keep what they saw of it, since to redo each would take quadratic time.
	maxRework = 12
)

// Trace is what some work leaned on.
type Trace struct {
	Slots Mask // those whose content it asked for, but not the others behind them
	Cut   value.Bound
	// Followed says that it asked what flows somewhere, even if it needed no slot to learn that nothing does.
	Followed bool
	personal bool
}

func (t *Trace) add(o *Trace) {
	t.Slots[0] |= o.Slots[0]
	t.Slots[1] |= o.Slots[1]
	t.Slots[2] |= o.Slots[2]
	t.Slots[3] |= o.Slots[3]
	t.Cut |= o.Cut
	t.Followed, t.personal = t.Followed || o.Followed, t.personal || o.personal
}

// Cells is the memory of one pass after another, over one index. It is not safe for concurrent use.
type Cells struct {
	// Trace is that of the work in hand.
	Trace Trace
	// Stopped, once it is set, makes every new cell unknown, so that the pass soon ends.
	Stopped *atomic.Bool
	// View is how the passes read the index.
	View *index.View

	cells       []cell
	numbers     Numbers
	dense       []int32
	provisional []int32
	depth       int32
	lowest      int32 // the shallowest unfinished cell that the work in hand has read
	fuel        int
	spent       int // by the pass, before fuel was last filled

	flows    value.Flows
	readings Readings

	shared  shared
	sources []int32 // the shared results that the unfinished cells have read
	pass    uint32
	outlook uint64 // passes share only with those that have the same
	// limited says that the pass has met a limit. Its cells may then differ from shared results,
	// so it adopts and shares no more.
	limited bool
}

type cell struct {
	result value.Set
	trace  Trace
	lowest int32 // while running, its depth; while provisional, that of the cell it waits on
	shared int32 // the number of its result, if that is shared; the rest is then unused
	state  state
}

type state uint8

const (
	empty   state = iota
	running       // a cycle that reaches it reads nothing
	provisional
	settled
)

// Serve makes c the memory of the passes that read through a View.
func (c *Cells) Serve(v *index.View) { c.View, v.Personal = v, &c.Trace.personal }

// Begin forgets all that is personal, for the pass that View has begun, which reads some flows.
func (c *Cells) Begin(flows value.Flows) {
	c.shared.trim()
	c.pass, c.outlook, c.limited = c.pass+1, c.View.Outlook(), false
	c.cells, c.provisional = append(c.cells[:0], cell{}), c.provisional[:0]
	c.dense = append(c.dense[:0], make([]int32, len(c.View.File.Exprs))...)
	c.numbers.Reset()
	c.flows, c.readings, c.fuel, c.spent = flows, c.readings[:0], taskFuel, 0
}

// End returns the slots that were read since Begin.
func (c *Cells) End() Readings {
	clear(c.cells)
	return c.readings.distinct()
}

// BeginTask starts a task with full fuel and an empty trace.
func (c *Cells) BeginTask() {
	c.dropProvisional(0)
	c.View.Journal.Rewind(index.Mark{})
	c.sources = c.sources[:0]
	c.Refuel()
	c.Trace, c.depth, c.lowest = Trace{personal: true}, 0, math.MaxInt32
}

// Refuel gives the rest of a task full fuel, for one that is made of many small pieces.
func (c *Cells) Refuel() { c.spent, c.fuel = c.Spent(), taskFuel }

// Spent returns the fuel that the pass has used, which does not depend on what was shared.
func (c *Cells) Spent() int { return c.spent + taskFuel - c.fuel }

// Cut notes that the work in hand reached a bound.
func (c *Cells) Cut(b value.Bound) { c.Trace.Cut |= b }

// Personal notes that the work in hand could go otherwise in the pass of another file with the
// same index.View.Outlook.
func (c *Cells) Personal() { c.Trace.personal = true }

// Inflow returns what a slot is sent, or nil, and notes the reading.
func (c *Cells) Inflow(s value.Slot) *value.Inflow {
	c.readings = append(c.readings, reading{s, c.flows.Hash(s)})
	c.Trace.Followed, c.Trace.personal = true, true
	in := c.flows.Inflow(s)
	if in != nil {
		c.Cut(in.Cut)
	}
	return in
}

// Topic says what a cell holds of its subject.
type Topic uint64

// Get returns the result for a topic and the hash of a subject, which compute gives the first time.
// The two must settle what compute does, unless it calls Personal.
func (c *Cells) Get(t Topic, subject uint64, compute func() value.Set) value.Set {
	return c.In(nil, t, subject, compute)
}

// In is Get for a subject that lies in one file. The pass of that file shares nothing of it.
func (c *Cells) In(home *index.File, t Topic, subject uint64, compute func() value.Set) value.Set {
	key := index.Mix(subject, uint64(t))
	return c.fill(c.numbers.Place(key), key, home, compute)
}

// Peek returns a personal result that is settled, and else nothing.
func (c *Cells) Peek(t Topic, subject uint64) (value.Set, Trace) {
	if i := *c.numbers.Place(index.Mix(subject, uint64(t))); i > 0 && c.cells[i].shared == 0 && c.cells[i].state == settled {
		return c.cells[i].result, c.cells[i].trace
	}
	return nil, Trace{}
}

// Dense is In for an expression of the pass's own file, which spares the hashing.
func (c *Cells) Dense(id int, compute func() value.Set) value.Set {
	return c.fill(&c.dense[id], 0, c.View.File, compute)
}

// fill returns the result whose number is kept at a place: that of a cell, or negated, that of
// a shared result.
func (c *Cells) fill(number *int32, key uint64, home *index.File, compute func() value.Set) value.Set {
	own := home == c.View.File
	if *number == 0 && !own {
		if found := c.shared.find(index.Mix(key, c.outlook)); found != 0 && c.adopt(found, c.depth) {
			*number = -found
		}
	}
	if *number < 0 {
		return c.read(-*number)
	}
	if *number == 0 {
		*number, c.cells = int32(len(c.cells)), append(roomy(c.cells), cell{})
	}
	i := *number
	if known := &c.cells[i]; known.shared != 0 {
		return c.read(known.shared)
	} else if known.state != empty {
		if known.state != settled {
			c.lowest = min(c.lowest, known.lowest)
		}
		c.Trace.add(&known.trace)
		c.Personal()
		return known.result
	}
	if c.exhausted() {
		c.lowest = 0 // nothing that leans on this outlives the task
		c.Trace.personal, c.limited = true, true
		return nil
	}
	c.depth++
	outerLowest, outerTrace, mark := c.lowest, c.Trace, len(c.provisional)
	reads, sources := c.View.Journal.Mark(), len(c.sources)
	c.cells[i].state, c.cells[i].lowest = running, c.depth
	c.lowest, c.Trace = math.MaxInt32, Trace{personal: own || c.limited}
	result := compute()
	if result = result[:len(result):len(result)]; result.IsFull() {
		c.Cut(value.TooManyValues)
	}
	if c.Trace.personal = c.Trace.personal || c.shared.isFull(); c.Trace.personal {
		c.keep(i, result, mark)
		c.sources = c.sources[:sources]
	} else {
		c.cells[i].shared = c.share(key, home, result, reads, sources)
		c.sources = append(c.sources[:sources], c.cells[i].shared)
	}
	c.View.Journal.Rewind(reads)
	if c.lowest < c.depth {
		outerLowest = min(outerLowest, c.lowest)
	}
	c.depth--
	c.lowest = outerLowest
	c.Trace.add(&outerTrace)
	return result
}

// read returns a shared result that this pass knows.
func (c *Cells) read(number int32) value.Set {
	if !c.Trace.personal {
		c.sources = append(c.sources, number)
	}
	r := &c.shared.results[number]
	c.Trace.Cut, c.Trace.Followed = c.Trace.Cut|r.cut, c.Trace.Followed || r.followed
	return r.values
}

// roomy returns a list with room for one more. Append would grow a long one by only a quarter.
func roomy[T cell | result](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list)+1)
}

func (c *Cells) exhausted() bool {
	switch c.fuel--; {
	case c.fuel < 0 || c.Stopped.Load():
		c.Cut(value.TooMuchWork)
	case c.depth >= maxNesting:
		c.Cut(value.TooDeep)
	default:
		return false
	}
	return true
}

// keep stores the result of cell i, within which the provisional cells from mark on were made.
func (c *Cells) keep(i int32, result value.Set, mark int) {
	kept := &c.cells[i]
	kept.result, kept.state, kept.trace = result, settled, c.Trace
	switch inner := c.provisional[mark:]; {
	case c.lowest < c.depth:
		kept.state, kept.lowest = provisional, c.lowest
		for _, j := range inner {
			c.cells[j].lowest = c.lowest
		}
		c.provisional = append(c.provisional, i)
	case len(inner) > maxRework:
		for _, j := range inner {
			c.cells[j].state, c.cells[j].trace = settled, c.Trace
			c.cells[j].trace.Cut |= value.TooMuchWork
		}
		c.provisional = c.provisional[:mark]
	default:
		c.dropProvisional(mark)
	}
}

func (c *Cells) dropProvisional(mark int) {
	for _, i := range c.provisional[mark:] {
		c.cells[i] = cell{}
	}
	c.provisional = c.provisional[:mark]
}
