package dataflow

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// substitution puts what a call gives in the place of the inputs of a summary.
type substitution struct {
	*run
	inputs     []operand
	confidence graph.Confidence
}

func (s substitution) value(v *value) *value {
	if !v.hasTaints() {
		return v
	}
	s.work += int(v.weight)
	made := *s.taints(v.taints).get()
	made.sketch, made.labels, made.isCut = v.sketch, made.labels|v.labels, made.isCut || v.isCut
	if made.functions == nil {
		made.functions, made.isListener = v.functions, v.isListener
	}
	if len(v.taints) != 1 || len(v.parts) > 0 {
		made.items = 0
	}
	result := made.seal()
	for _, p := range v.parts {
		if stored := s.value(p.value); p.key == anyKey {
			result = result.with([]key{anyKey}, stored, false)
		} else {
			result = result.withPart(p.key, stored)
		}
	}
	if v.items > 0 && len(v.taints) == 0 && result != nil {
		result.items = v.items // it was made just above
	}
	return result
}

// taints returns the value that some taints of the callee stand for.
func (s substitution) taints(list []taint) *value {
	var all gathering
	flat, isCut := s.spare[0][:0], false // those that stand for nothing with parts need no value of their own
	for i := range list {
		t := &list[i]
		given, isGiven := s.source(t)
		if s.work += (len(flat) + int(all.value.get().weight)) / 2 * index.OneIf(given != nil || !isGiven); !isGiven {
			passed := *t
			passed.step, passed.confidence = t.step.to(s.here, nil, false), max(t.confidence, s.confidence)
			flat = withBoundedTaint(flat, passed)
			continue
		}
		given, rest := given.descend(t.object().keys())
		if given == nil {
			continue
		} else if t.form == itself && len(rest) == 0 {
			s.work += int(given.weight)
			if given = given.mapped(func(own taint) taint { return s.through(own, t) }).shaped(t.mark); given != nil {
				all.add(given)
			}
			continue
		}
		s.spare[1], isCut = given.addRead(s.spare[1][:0], rest, &t.trail), isCut || given.isCut
		s.work += len(s.spare[1])
		for _, own := range s.spare[1] {
			own = s.through(own, t)
			own.mark.sets |= t.mark.sets & flow.Shapes
			flat = withBoundedTaint(flat, own)
		}
	}
	if s.spare[0] = flat; len(flat) > 0 || isCut {
		all.add(value{taints: slices.Clone(flat), isCut: isCut}.seal())
	}
	return all.value
}

// source returns what the call gives for the slot of a taint. It reports false if that slot is the same for both functions.
func (s substitution) source(t *taint) (*value, bool) {
	if t.from.kind == inputSlot {
		if int(t.from.number) < len(s.inputs) {
			return s.inputs[t.from.number].value, true
		}
	} else if v := s.ownerOf(t.from); v == nil {
		return nil, false
	} else if t.from == v.down {
		return s.cellIn(s.now, s.cellOf(v)).value, true
	}
	return nil, true
}

// addRead adds to a list the taints of what a trail takes of v, below some keys that no part of v answers for.
func (v *value) addRead(list []taint, keys []key, t *trail) []taint {
	var method key
	if t.form == called {
		method = t.path[t.path.len()-1]
	}
	if len(keys) == 0 {
		return v.addDerived(list, method)
	}
	for _, own := range v.taints {
		if own = own.along(keys); t.form != itself {
			own = own.derive(method)
		}
		list, _ = withTaint(list, own)
	}
	return list
}

// through returns a taint of the caller after what the callee does by one of its own.
func (s substitution) through(own taint, t *taint) taint {
	var isLeft bool
	if own.enclosure, isLeft = own.enclosure.then(t.enclosure); !isLeft {
		own.mark = harmless
	} else if own.mark, own.confidence = own.mark.then(t.mark.ofParts()), max(own.confidence, t.confidence, s.confidence); t.form != itself || t.step != nil {
		own.step = own.step.to(s.here, t.step, false)
	}
	return own
}

func (s substitution) proof(p *proof) *proof {
	if p.holds == nil && p.fails == nil {
		return nil
	}
	of := func(list []cleaning) (own []cleaning) {
		for _, c := range list {
			if int(c.at.cell) > len(s.inputs) {
				continue
			}
			at := s.inputs[c.at.cell-1].at
			for _, k := range c.at.path.keys() {
				at = at.under(k)
			}
			own = append(own, cleaning{at, c.mark})
		}
		return own
	}
	return &proof{of(p.holds), of(p.fails)}
}
