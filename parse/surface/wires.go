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
func (p *program) readWires(observations []observe.Observation, declared *schemas) *switchboard {
	board := newSwitchboard(p, declared)
	for i := range observations {
		o := &observations[i]
		board.noteLoad(o)
		for _, w := range p.wiresOf(o) {
			u := plug{o, w, p.placesOf(o)}
			if w.via == graph.ViaTemplate {
				u.places = p.withNames(u.places, o.Args)
			}
			if !u.meetsConditions() {
				continue
			} else if w.Rows == "" {
				board.take(u)
			}
			for _, row := range u.rows() {
				board.take(row)
			}
		}
	}
	board.relay()
	return board
}

func (b *switchboard) take(u plug) {
	switch {
	case u.Table:
		b.offerTable(u)
	case u.relays:
		b.relays = append(b.relays, u)
	case u.asks:
		b.asks = append(b.asks, u)
	case u.Container != nil:
		b.provide(u)
	case u.Services != nil:
		b.offerRegistered(u)
	default:
		b.offer(u)
	}
}

func (u plug) meetsConditions() bool {
	return (u.Needs == "" || find(u.Needs, u.places) != nil) && find(u.Lacks, u.places) == nil &&
		(u.When == "" || slices.ContainsFunc(leaves(find(u.When, u.places)), func(t observe.Thing) bool { return u.Is.Has(framework.LastSegment(t.Name) + textOf(t)) }))
}

// rows returns a plug for each entry of the mapping in a plug's Rows.
//
//	$listen = [Paid::class => [SendReceipt::class]]
func (u plug) rows() (rows []plug) {
	for _, mapping := range thingsOf(find(u.Rows, u.places)) {
		for _, entry := range mapping.Items {
			key, value := []observe.Thing{{Kind: observe.TextThing, Parts: []string{entry.Name}}}, entry.Things
			if entry.Name == observe.EntryName {
				key, value = value[0].Items[0].Things, value[0].Items[1].Things
			}
			row := u
			row.places = append(slices.Clip(u.places), observe.Arg{Name: string(framework.RowKey), Things: key}, observe.Arg{Name: string(framework.RowValue), Things: value})
			rows = append(rows, row)
		}
	}
	return rows
}

func (p *program) wiresOf(o *observe.Observation) []wire {
	switch book := rulebookOf(o.Language); o.Kind {
	case observe.Call:
		return slices.DeleteFunc(book.wiresFor(o.Name), func(w wire) bool { return !fits(w.On, o) })
	case observe.Marked:
		return slices.DeleteFunc(slices.Clone(book.markedWires), func(w wire) bool { return w.Mark != o.Mark || !p.isIn(o.Node, w.In) })
	case observe.Held:
		return slices.DeleteFunc(slices.Clone(book.assigned[o.Name]), func(w wire) bool { return !p.isType(o.Node) })
	case observe.Injected:
		return []wire{book.container}
	case observe.Record:
		return slices.DeleteFunc(slices.Clone(book.wires[o.Name]), func(w wire) bool { return w.Record == "" })
	case observe.Stubbed:
		w := book.services
		w.asks, _ = book.usesService(o.Name)
		return []wire{w}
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

func (p *program) placesOf(o *observe.Observation) []observe.Arg {
	places := append(append(make([]observe.Arg, 0, len(o.Args)+len(o.Context.Surroundings)+2), o.Args...), o.Context.Surroundings...)
	add := func(name framework.Slot, things ...observe.Thing) {
		places = append(places, observe.Arg{Name: string(name), Things: things})
	}
	if add(framework.Receiver, o.Context.Receiver...); o.Decorated != nil {
		add(framework.Subject, *o.Decorated)
		add(framework.Parameters, observe.Thing{Kind: observe.ListThing, Items: o.Context.Parameters})
		if class, ok := p.owner(o.Decorated.Node); ok {
			add(framework.Owner, observe.Thing{Kind: observe.ClassThing, Node: class})
		}
	} else {
		add(framework.Caller, observe.Thing{Kind: observe.FunctionThing, Node: o.Node})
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
		case t.Kind == observe.FunctionThing && (t.Node != u.Node || !u.asks):
			targets = append(targets, p.implementations(t.Node)...)
		case t.Kind == observe.TextThing && u.ByName && u.Decorated != nil:
			class, isMethod := p.owner(u.Decorated.Node)
			if !isMethod {
				class = u.Decorated.Node
			}
			targets = append(targets, p.methodNamed(class, textOf(t))...)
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
	return strings.ReplaceAll(u.Channel, " ", "-") + "." + framework.LastSegment(u.Name)
}
