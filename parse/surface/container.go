package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// provision is one thing that a container has: a class, a factory, a value, or another's key.
type provision struct {
	observe.Thing
	by    *plug
	names []string
}

// provide files what an offer gives its container. That of a test holds only while the test runs, and is left out.
func (b *switchboard) provide(u plug) {
	if u.InTest {
		return
	}
	keys, _ := b.keysOf(u, u.Node)
	slot := u.Target
	if slot == "" {
		slot = framework.Subject
	}
	for _, t := range thingsOf(find(slot, u.places)) {
		p := provision{t, &u, texts(find(u.Label, u.places))}
		if p.names == nil && u.Decorated != nil {
			name := b.Nodes[u.Decorated.Node].Name
			p.names = []string{strings.ToLower(name[:min(1, len(name))]) + name[min(1, len(name)):]}
		}
		for _, k := range keys {
			if k.typ.exact = false; !u.Container.Ancestors || !k.typ.isOurs {
				b.provisions[k] = append(b.provisions[k], p)
				continue
			}
			k.typ.exact = true
			b.eachKin(k.typ, func(typ named, _ graph.Confidence) {
				k.typ = typ
				b.provisions[k] = append(b.provisions[k], p)
			})
		}
	}
}

// demand is what one ask wants of a container.
type demand struct {
	key
	name, variable, generic string
	many, builds            bool
	asker                   graph.NodeID // its class, which is not given itself
}

// inject visits what runs to provide the values that a plug asks for, or else the member that it calls on them.
func (b *switchboard) inject(u plug, visit func(graph.NodeID, graph.Confidence)) (complete bool) {
	for place := range strings.FieldsSeq(string(u.Builds)) {
		b.build(thingsOf(find(framework.Slot(place), u.places)), visit)
	}
	if u.Builds != "" {
		return true
	}
	isPoint := u.Kind == observe.Injected
	if isPoint && (len(b.provisions) == 0 || u.Container.Managed == "" && b.isConstructedByCode(u.Node)) {
		return true
	}
	text := func(slot framework.Slot) string { return strings.Join(texts(find(slot, u.places)), "") }
	want := demand{
		name: text(u.Label), variable: text(observe.VariablePlace), generic: text(observe.GenericPlace),
		many: u.All || find(observe.ManyPlace, u.places) != nil, builds: u.Container.Builds && !isPoint && !u.Forwards, asker: u.Node,
	}
	if class, ok := b.owner(u.Node); ok && b.Nodes[u.Node].Is(graph.Constructor) {
		want.asker = class
	}
	member := ""
	if isPoint || u.Forwards {
		member = framework.LastSegment(u.Name)
	}
	keys, complete := b.keysOf(u, u.Node)
	for _, want.key = range keys {
		b.eachProvided(want, 0, func(t observe.Thing, c graph.Confidence) {
			for _, to := range b.runBy(t, member) {
				if member == "" || !b.callsAt(u, to) {
					visit(to, c)
				}
			}
		})
	}
	return complete || isPoint || u.Forwards
}

// build visits what runs to make some classes, or is one of some factories. A class stands for what its decorators build.
func (b *switchboard) build(things []observe.Thing, visit func(graph.NodeID, graph.Confidence)) {
	for _, t := range things {
		if t.Kind == observe.ClassThing {
			visit(t.Node, graph.Inferred)
		}
		for _, to := range b.runBy(t, "") {
			visit(to, graph.Inferred)
		}
		for _, item := range t.Items {
			if item.Name == "" && t.Kind == observe.ListThing {
				b.build(item.Things, visit)
			}
		}
	}
}

// maxAliases bounds the keys that stand for one another in a row. They may do so in a ring.
const maxAliases = 4

func (b *switchboard) eachProvided(want demand, aliases int, visit func(observe.Thing, graph.Confidence)) {
	want.typ.exact = false
	chosen, c := b.choose(want)
	if len(chosen) == 0 && want.builds && want.typ.isOurs && b.Nodes[want.typ.node].Kind == graph.Class {
		visit(observe.Thing{Kind: observe.ClassThing, Node: want.typ.node}, c)
	}
	for _, p := range chosen {
		next := demand{key: key{channel: want.channel}, builds: true, asker: want.asker}
		if !p.by.Aliases || p.Kind != observe.TextThing && p.Kind != observe.ClassThing && p.Kind != observe.OutsideThing || !setToken(&next.key, p.Thing) {
			visit(p.Thing, c)
		} else if next.typ.exact = false; next.key == want.key {
			visit(p.Thing, c)
		} else if aliases < maxAliases {
			b.eachProvided(next, aliases+1, func(t observe.Thing, inner graph.Confidence) { visit(t, max(c, inner)) })
		}
	}
}

// choose returns the provisions that a demand gets. It is uncertain if the container must choose by what we do not know.
func (b *switchboard) choose(want demand) ([]provision, graph.Confidence) {
	found := slices.DeleteFunc(slices.Clone(b.provisions[want.key]), func(p provision) bool {
		generic := texts(find(observe.GenericPlace, p.by.places))
		return p.Kind == observe.ClassThing && p.Node == want.asker || p.Kind == observe.FunctionThing && p.Node == want.asker ||
			want.name != "" && !slices.Contains(p.names, want.name) || want.generic != "" && generic != nil && generic[0] != want.generic
	})
	prefer := func(holds func(provision) bool) {
		if !want.many && slices.ContainsFunc(found, holds) {
			found = slices.DeleteFunc(found, func(p provision) bool { return !holds(p) })
		}
	}
	prefer(func(p provision) bool { return !p.by.Fallback })
	prefer(func(p provision) bool { return find(p.by.Container.Primary, p.by.places) != nil })
	prefer(func(p provision) bool { return slices.Contains(p.names, want.variable) })
	prefer(func(p provision) bool { return p.names == nil })
	if !want.many && slices.ContainsFunc(found, func(p provision) bool {
		return p.by.Observation != found[0].by.Observation && (p.Kind != found[0].Kind || p.Node != found[0].Node)
	}) {
		return found, graph.Uncertain
	}
	return found, graph.Inferred
}

// runBy returns what runs to provide a thing, or else what runs for a member of what it provides.
func (b *switchboard) runBy(t observe.Thing, member string) (found []graph.NodeID) {
	switch {
	case t.Kind == observe.FunctionThing && member == "":
		if b.isCallable(t.Node) {
			return []graph.NodeID{t.Node}
		}
	case t.Kind == observe.ClassThing && member == "":
		for _, m := range b.methodsOf(t.Node) {
			if b.Nodes[m].Is(graph.Constructor) && b.isOwnedBy(m, t.Node) {
				found = append(found, m)
			}
		}
		if len(found) != 1 {
			return []graph.NodeID{t.Node}
		}
	case member == "":
	case t.Kind == observe.ClassThing || t.Kind == observe.InstanceThing || t.Derived:
		return b.methodNamed(t.Node, member)
	case t.Kind == observe.FunctionThing:
		for _, made := range thingsOf(t.Items) {
			found = append(found, b.runBy(made, member)...)
		}
	default:
		for _, fn := range thingsOf(step(member, t.Items)) {
			if fn.Kind == observe.FunctionThing {
				found = append(found, fn.Node)
			}
		}
	}
	return found
}

// callsAt reports whether the call of a plug is already bound to a function.
func (b *switchboard) callsAt(u plug, fn graph.NodeID) bool {
	for e := range b.Graph.Out(u.Node) {
		if e.To == fn && e.Site == graph.Span(u.Span) && e.Confidence != graph.Uncertain {
			return true
		}
	}
	return false
}

// isConstructedByCode reports whether code other than tests and subclasses calls a constructor.
func (b *switchboard) isConstructedByCode(fn graph.NodeID) bool {
	if b.isCallable(fn) && !b.Nodes[fn].Is(graph.Constructor) {
		return false
	}
	for e := range b.Graph.In(fn) {
		if e.Kind == graph.Calls && e.Confidence != graph.Uncertain && !b.Nodes[e.From].Is(graph.Test) {
			return true
		}
	}
	return false
}
