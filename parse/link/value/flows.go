package value

import (
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/layered"
)

// Flows is what each slot has been sent, by all passes together, at the end of one round. It keeps
// what they held in the other rounds too, so that a later link can run beside it. In the zero
// Flows nothing has been sent.
type Flows struct {
	slots *layered.Map[Slot, *Inflow] // the latest of each
	round int
}

// Inflow is what one slot is sent.
type Inflow struct {
	Values Set
	Cut    Bound

	constants uint8
	round     uint8 // from which it holds
	hash      uint64
	earlier   *Inflow
}

// After returns the same flows at the end of another round.
func (t Flows) After(round int) Flows { return Flows{t.slots, round} }

// Fork returns flows that Settle may change, before their first round.
func (t Flows) Fork() Flows { return Flows{slots: t.slots.Fork()} }

// Inflow returns what a slot is sent, or nil.
func (t Flows) Inflow(s Slot) *Inflow {
	in := t.slots.Get(s)
	for in != nil && int(in.round) > t.round {
		in = in.earlier
	}
	return in
}

// Hash returns a hash of what a slot holds.
func (t Flows) Hash(s Slot) uint64 { return t.Inflow(s).digest() }

func (in *Inflow) digest() uint64 {
	if in == nil {
		return 0
	}
	return in.hash + uint64(in.Cut)
}

// Settle says what some slots hold from this round on. It takes over the inflows.
func (t Flows) Settle(inflows map[Slot]*Inflow) {
	before := t.After(t.round - 1)
	for s, in := range inflows {
		switch in.round, in.earlier = uint8(t.round), before.Inflow(s); {
		case in.digest() != in.earlier.digest():
			t.slots.Set(s, in)
		case in.earlier != nil:
			t.slots.Set(s, in.earlier)
		default:
			t.slots.Delete(s)
		}
	}
}

// Add sends a flow. A slot keeps one value more than a bound allows, so that its readers find it reached.
func (in *Inflow) Add(f Flow) {
	switch v := f.Value; {
	case v == nil:
		in.Cut |= f.Cut
	case v.Kind == Constant && in.constants > MaxConstants:
	case len(in.Values) > MaxSet:
		in.Cut |= TooManyValues
	case !in.Values.Has(v):
		in.constants += uint8(index.OneIf(v.Kind == Constant))
		in.Values, in.hash = append(in.Values, v), index.Mix(in.hash, v.Hash)
	}
}
