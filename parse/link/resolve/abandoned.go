package resolve

import (
	"maps"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Abandoned holds the inferred results of functions that a file's later passes take as they are, by the
// functions' keys. Each has already taken too much work, and its readers are told so.
//
// Where all untyped functions lean on all others, as in a library of algebra, each pass would else
// infer much of the program again, only to be cut short again.
type Abandoned map[uint64]abandoned

type abandoned struct {
	values value.Set
	cut    value.Bound
}

// Abandon says which results the pass that has begun is not to infer.
func (e *Evaluator) Abandon(results Abandoned) { e.calls.abandoned = results }

// Abandoned returns those, with the results that took this pass too much work.
func (e *Evaluator) Abandoned() Abandoned {
	all := maps.Clone(e.calls.abandoned)
	for _, key := range e.calls.inferred {
		// One that read no flow is the same in any pass, and may be another pass's.
		if values, trace := e.cells.Peek(resultOfDecl, key); trace.Cut&value.TooMuchWork != 0 && !trace.Slots.IsEmpty() {
			if all == nil {
				all = Abandoned{}
			}
			all[key] = abandoned{values, trace.Cut}
		}
	}
	return all
}

// recall returns an abandoned result. For any other function it notes that its result is being inferred.
func (e *calls) recall(fn index.Def) (values value.Set, ok bool) {
	known, ok := e.abandoned[fn.Key()]
	if !ok {
		e.inferred = append(e.inferred, fn.Key())
		return nil, false
	}
	e.cells.Personal()
	e.cells.Trace.Cut, e.cells.Trace.Followed = e.cells.Trace.Cut|known.cut, true
	for _, v := range known.values {
		values = append(values, e.flows.present(v))
	}
	return values, true
}
