package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// maxSlots limits how many parameters and fields are traced back from one use. In
// `def close(x): x.flush()`, x may come from all over the program. Past the limit the call is
// reported as unresolved, with this bound as the reason.
const maxSlots = 64

// content returns the values that reach a slot, directly or through others.
//
//	def run(task): task()  # the slot of task holds save
//	run(save)
func (e *flows) content(start value.Slot) value.Set {
	return e.cells.In(e.view.File, contentOfSlot, uint64(start), func() value.Set {
		e.follow(start)
		var found value.Set
		queue := append(make([]value.Slot, 0, maxSlots+1), start)
		e.seen.Reset()
		for next := 0; next < len(queue); next++ {
			in := e.cells.Inflow(queue[next])
			if in == nil {
				continue
			}
			for _, v := range in.Values {
				seen := e.seen.Place(v.Hash)
				if *seen++; *seen > 1 {
					continue
				}
				if v.Kind != value.Flowing {
					if v = e.present(v); e.mayUse(v) {
						found = append(found, v)
					}
				} else if s := value.Slot(v.Hash); s != start {
					queue = append(queue, s)
				}
			}
			if len(queue) > maxSlots {
				e.cells.Cut(value.TooManySources)
				return nil
			} else if found.IsFull() {
				e.cells.Cut(value.TooManyValues)
				return nil
			}
		}
		for _, v := range found {
			e.take(v)
		}
		return e.bounded(found)
	})
}

// mayUse reports whether the pass's file is to know of a value that is inferred. What
// tests define is kept from other code, where it would make paths that no user can take.
func (e *flows) mayUse(v *value.Value) bool {
	return v.File == nil || !v.File.Test || e.asker().Test
}

// present returns a value from a slot in the present versions of its files: the pass that sent
// it may be older than an edit to those.
func (e *flows) present(v *value.Value) *value.Value {
	if e.view.Touch(v.File); e.view.HasEdits() {
		return v.In(e.view.Current)
	}
	return v
}

// take notes that a value from a slot is read.
func (e *flows) take(v *value.Value) {
	e.view.Take(v.Def)
	e.view.TakeExpr(v.Origin)
	for _, arg := range v.Args {
		for _, part := range arg {
			e.take(part)
		}
	}
	for _, b := range v.Env {
		e.view.Take(b.Def)
		for _, part := range b.To {
			e.take(part)
		}
	}
	if v.Recv != nil {
		e.take(v.Recv)
	}
}

// send makes values flow into the slot of a placeholder. Its readers learn of any cut in the
// work in hand, so that work is just what gave the values: see outflow.
func (e *flows) send(into value.Value, values value.Set) {
	if e.nothingToSend(values) {
		return
	}
	into.Finish()
	to := value.Slot(into.Hash)
	if cut := e.cells.Trace.Cut; cut != 0 {
		e.emit(value.Flow{Into: to, Cut: cut})
	}
	null := e.view.File.Rules.Null
	for _, v := range values {
		switch {
		case v.Kind == value.TypeParam:
			e.send(into, e.types.bounds(v))
		case v.Kind == value.Flowing:
			e.emit(value.Flow{Into: to, Value: v.With(0, v.Flags)})
		case v.IsPlain() && e.cells.Trace.Followed && !e.libraries.mayReachSink(v):
			// It would say only that a call is a library's, and cost a round to say it.
		case !v.IsSignature() && !v.IsBuiltin(null):
			e.emit(value.Flow{Into: to, Value: e.plain.With(v, value.Inferred|value.Indirect, value.Self|value.Super)})
		}
	}
}

// carries reports whether values of a declared type are told apart by more than
// their type: functions, containers of them, and what Libraries tracks.
func (e *flows) carries(declared value.Set) bool {
	return declared.Any(func(v *value.Value) bool {
		switch v.Kind {
		case value.Function, value.Class:
			return true
		case value.TypeParam:
			return v.Is(value.AsClass)
		case value.External:
			return v.Identity != 0
		case value.Foreign:
			return e.libraries.tracks(v) || !e.view.File.Rules.FixedTypes && v.TypeName() == "Callable"
		case value.Instance:
			if v.File.Prelude && len(v.Args) > 0 && e.carries(v.Args[len(v.Args)-1]) {
				return true
			}
			return e.libraries.tracks(v) || len(e.cells.Get(callableOfDecl, v.Key(), func() value.Set {
				plain := value.Seal(value.Value{Kind: value.Instance, Def: v.Def})
				if !v.File.Rules.FunctionalInterfaces && e.calls.signature(plain) != nil || e.carries(e.types.underlying(plain)) {
					return plain.Alone()
				}
				return nil
			})) > 0
		}
		return false
	})
}

// carried returns the values that a declared type does not describe.
func (e *flows) carried(values value.Set) value.Set {
	static := e.view.File.Rules.FixedTypes
	return values.FlatMap(func(v *value.Value) value.Set {
		switch {
		case v.Kind == value.Flowing:
			return v.Alone()
		case v.Kind == value.Function && !v.IsSignature(), v.Identity != 0,
			!static && (v.Kind == value.Class || v.Kind == value.Instance && v.Origin.File != nil && len(v.Args) == 0):
			return v.With(value.Inferred|value.Indirect, 0).Alone()
		}
		return nil
	})
}

func (e *flows) nothingToSend(values value.Set) bool {
	return len(values) == 0 && e.cells.Trace.Cut == 0
}

func (e *flows) emit(f value.Flow) { e.tasks.found.Flows = append(e.tasks.found.Flows, f) }
