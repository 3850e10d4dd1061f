package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// plug is an observation, with a wire that it fits.
type plug struct {
	*observe.Observation
	wire
	places []observe.Arg // its arguments, and then its context
}

// readWires gathers the offers and the asks among some observations.
func (p *program) readWires(observations []observe.Observation) *switchboard {
	board := newSwitchboard(p)
	for i := range observations {
		o := &observations[i]
		board.noteLoad(o)
		for _, w := range p.wiresOf(o) {
			u := plug{o, w, placesOf(o)}
			if w.via == graph.ViaTemplate {
				u.places = p.withNames(u.places, o.Args)
			}
			if w.Needs != "" && find(w.Needs, u.places) == nil {
				continue
			} else if w.Table {
				board.offerTable(u)
			} else if w.asks {
				board.asks = append(board.asks, u)
			} else {
				board.offer(u)
			}
		}
	}
	return board
}

func (p *program) wiresOf(o *observe.Observation) []wire {
	switch book := rulebookOf(o.Language); o.Kind {
	case observe.Call:
		return slices.DeleteFunc(book.wiresFor(o.Name), func(w wire) bool { return !fits(w.On, o) })
	case observe.Marked:
		return slices.DeleteFunc(slices.Clone(book.markedWires), func(w wire) bool { return w.Mark != o.Mark || !p.isIn(o.Node, w.In) })
	case observe.Held:
		return slices.DeleteFunc(slices.Clone(book.assigned[o.Name]), func(w wire) bool { return !p.isType(o.Node) })
	case observe.Declared:
		return slices.DeleteFunc(slices.Clone(book.declaredWires), func(w wire) bool { return !p.isDeclaredSo(o.Node, w.Declared) })
	}
	return nil
}

func (p *program) isDeclaredSo(fn graph.NodeID, rule framework.Declared) bool {
	n := p.Nodes[fn]
	if _, _, placed := below(rule.Under, n.File); !placed || !rule.Names.Matches(n.Name) || n.Is(graph.Abstract) {
		return false
	}
	class, isMethod := p.owner(fn)
	return rule.Bases == "" || isMethod && slices.ContainsFunc(p.ancestry(class)[1:], func(a graph.NodeID) bool { return p.isBaseAmong(rule.Bases, a) })
}

func placesOf(o *observe.Observation) []observe.Arg {
	places := slices.Clip(o.Args)
	add := func(name framework.Slot, things ...observe.Thing) {
		places = append(places, observe.Arg{Name: string(name), Things: things})
	}
	if add(framework.Receiver, o.Context.Receiver...); o.Decorated != nil {
		add(framework.Subject, *o.Decorated)
		add(framework.Parameters, observe.Thing{Kind: observe.ListThing, Items: o.Context.Parameters})
	}
	return places
}

// targetsOf returns the functions that a plug offers or runs.
func (p *program) targetsOf(u plug) (targets []graph.NodeID) {
	slot := u.Target
	if slot == "" {
		slot = framework.Subject
	}
	for _, t := range leaves(find(slot, u.places)) {
		switch {
		case t.Kind == observe.FunctionThing:
			targets = append(targets, p.implementations(t.Node)...)
		case t.Kind == observe.ClassThing || t.Kind == observe.InstanceThing || t.Derived:
			for _, member := range u.Members.List() {
				targets = append(targets, p.methodNamed(t.Node, member)...)
			}
		}
	}
	return targets
}

// spelled returns the callee of an ask, as an unresolved call shows it.
func (u plug) spelled() string {
	return strings.ReplaceAll(u.Channel, " ", "-") + "." + lastSegment(u.Name)
}
