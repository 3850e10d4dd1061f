package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Contents are the slots whose content the tasks of a file asked for, each with a hash of the answer.
//
// A task sees the flows only through those answers. Most changes to the slots behind one leave it as
// it is: a value arrives by a second way, or there were too many sources already.
type Contents []content

type content struct {
	slot value.Slot
	hash uint64
}

// follow notes that the work in hand asks for the content of a slot.
func (e *flows) follow(s value.Slot) {
	e.cells.Trace.Slots, e.followed = e.cells.Trace.Slots.Or(memo.MaskOf(s)), append(e.followed, s)
}

func (e *flows) hashContent(s value.Slot) uint64 {
	e.cells.BeginTask()
	values := e.content(s)
	hash := uint64(e.cells.Trace.Cut)<<1 | uint64(index.OneIf(values == nil))
	for _, v := range values {
		hash = index.Mix(hash, v.Hash)
	}
	return hash
}

// Recheck returns the slots, of some that an earlier pass asked for, whose content is now another.
func (e *Evaluator) Recheck(before Contents) (changed memo.Mask) {
	for _, c := range before {
		if e.flows.hashContent(c.slot) != c.hash {
			changed = changed.Or(memo.MaskOf(c.slot))
		}
	}
	return changed
}

// Contents returns those that were asked for or rechecked since Begin.
func (e *Evaluator) Contents() Contents {
	slices.Sort(e.flows.followed)
	slots := slices.Clone(slices.Compact(e.flows.followed))
	contents := make(Contents, len(slots))
	for i, s := range slots {
		contents[i] = content{s, e.flows.hashContent(s)}
	}
	return contents
}
