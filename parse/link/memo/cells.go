// Package memo remembers what one pass has worked out, and what each result leaned on.
//
// Its words:
//
//	cell         one remembered result
//	cycle        cells that need each other, as the types of `x = [y]; y = [x]` do
//	provisional  a cell that read an unfinished one, and holds only until that one ends
//	trace        what some work read of the flows, and which bounds it reached
//	task         one piece of a pass, such as one call site. Each has its own fuel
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
	Slots Mask
	Cut   value.Bound
}

func (t *Trace) add(o *Trace) {
	t.Slots[0] |= o.Slots[0]
	t.Slots[1] |= o.Slots[1]
	t.Slots[2] |= o.Slots[2]
	t.Slots[3] |= o.Slots[3]
	t.Cut |= o.Cut
}

// Cells is the memory of one pass. It is not safe for concurrent use.
type Cells struct {
	// Trace is that of the work in hand.
	Trace Trace
	// Stopped, once it is set, makes every new cell unknown, so that the pass soon ends.
	Stopped *atomic.Bool

	cells       []cell
	numbers     Numbers
	dense       []int32
	provisional []int32
	depth       int32
	lowest      int32 // the shallowest unfinished cell that the work in hand has read
	fuel        int

	flows    value.Flows
	readings Readings
}

type cell struct {
	result value.Set
	trace  Trace
	lowest int32 // while running, its depth; while provisional, that of the cell it waits on
	state  state
}

type state uint8

const (
	empty   state = iota
	running       // a cycle that reaches it reads nothing
	provisional
	settled
)

// Begin forgets all, for a pass that reads some flows and has that many dense cells.
func (c *Cells) Begin(flows value.Flows, dense int) {
	c.cells, c.provisional = append(c.cells[:0], cell{}), c.provisional[:0]
	c.dense = append(c.dense[:0], make([]int32, dense)...)
	c.numbers.Reset()
	c.flows, c.readings = flows, nil
}

// End returns the slots that were read since Begin.
func (c *Cells) End() Readings {
	clear(c.cells)
	return c.readings
}

// BeginTask starts a task with full fuel and an empty trace.
func (c *Cells) BeginTask() {
	c.dropProvisional(0)
	c.Trace, c.fuel, c.depth, c.lowest = Trace{}, taskFuel, 0, math.MaxInt32
}

// Refuel gives the rest of a task full fuel, for one that is made of many small pieces.
func (c *Cells) Refuel() { c.fuel = taskFuel }

// Cut notes that the work in hand reached a bound.
func (c *Cells) Cut(b value.Bound) { c.Trace.Cut |= b }

// Inflow returns what a slot is sent, or nil, and notes the reading.
func (c *Cells) Inflow(s value.Slot) *value.Inflow {
	c.readings = append(c.readings, reading{s, c.flows.Hash(s)})
	c.Trace.Slots = c.Trace.Slots.Or(maskOf(s))
	in := c.flows[s]
	if in != nil {
		c.Cut(in.Cut)
	}
	return in
}

// Topic says what a cell holds of its subject.
type Topic uint64

// Get returns the result for a topic and the hash of a subject, which compute gives the first time.
func (c *Cells) Get(t Topic, subject uint64, compute func() value.Set) value.Set {
	return c.fill(c.numbers.Place(index.Mix(subject, uint64(t))), compute)
}

// Dense is Get for a subject with a small number, which spares the hashing.
func (c *Cells) Dense(subject int, compute func() value.Set) value.Set {
	return c.fill(&c.dense[subject], compute)
}

func (c *Cells) fill(number *int32, compute func() value.Set) value.Set {
	if *number == 0 {
		*number = int32(len(c.cells))
		if len(c.cells) == cap(c.cells) { // append would grow it by only a quarter
			c.cells = slices.Grow(c.cells, 2*len(c.cells))
		}
		c.cells = append(c.cells, cell{})
	}
	i := *number
	if known := &c.cells[i]; known.state != empty {
		if known.state != settled {
			c.lowest = min(c.lowest, known.lowest)
		}
		c.Trace.add(&known.trace)
		return known.result
	}
	if c.exhausted() {
		c.lowest = 0 // nothing that leans on this outlives the task
		return nil
	}
	c.depth++
	outerLowest, outerTrace, mark := c.lowest, c.Trace, len(c.provisional)
	c.cells[i].state, c.cells[i].lowest = running, c.depth
	c.lowest, c.Trace = math.MaxInt32, Trace{}
	result := compute()
	if result = result[:len(result):len(result)]; result.IsFull() {
		c.Cut(value.TooManyValues)
	}
	c.keep(i, result, mark)
	if c.lowest < c.depth {
		outerLowest = min(outerLowest, c.lowest)
	}
	c.depth--
	c.lowest = outerLowest
	c.Trace.add(&outerTrace)
	return result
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
