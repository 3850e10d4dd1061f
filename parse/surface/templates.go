package surface

import (
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// shelf is what the switchboard knows of templates.
type shelf struct {
	libraries map[graph.NodeID]string // of the offers that must be loaded
	loads     map[load]int            // the order of each
	hasAsk    map[classAsk]bool
	renders   map[graph.NodeID]bool
	names     map[string][]string // of the templates on each channel
	classes   *manifestReader     // made on demand
}

// classAsk is a class whose body has an ask, by a field or else by a call.
type classAsk struct {
	class graph.NodeID
	field string
}

func classAskOf(class graph.NodeID, u plug) classAsk {
	if u.Kind == observe.Held {
		return classAsk{class, u.Name}
	}
	return classAsk{class: class}
}

func newShelf() shelf {
	return shelf{map[graph.NodeID]string{}, map[load]int{}, map[classAsk]bool{}, map[graph.NodeID]bool{}, map[string][]string{}, nil}
}

// templateWires has the first wire of each channel that offers the templates of a language.
var templateWires = sync.OnceValue(func() map[string][]wire {
	wires := map[string][]wire{}
	for _, f := range all.Frameworks {
		for i, w := range f.Wirings {
			if w.Templates == nil {
				continue
			}
			for _, language := range w.Templates.Languages.List() {
				if !slices.ContainsFunc(wires[language], func(known wire) bool { return known.Channel == w.Channel }) {
					wires[language] = append(wires[language], wire{Wiring: &f.Wirings[i], via: graph.ViaTemplate, asks: true})
				}
			}
		}
	}
	return wires
})

func (b *rulebook) addForTemplates(w wire) {
	file(b.assigned, w.Fields, w)
	if b.held = append(b.held, w.Fields.List()...); w.Names.Has(string(framework.SetItem)) {
		b.held = append(b.held, w.End.Via.List()...)
	}
	if w.Mark != 0 {
		b.markedWires = append(b.markedWires, w)
	}
}

// load is a library, or one of its names, in a file that loads it.
type load struct{ file, name string }

// noteLoad reads `{% load shop %}`.
func (b *switchboard) noteLoad(o *observe.Observation) {
	if o.Kind == observe.Marked && o.Mark == ir.LoadsLibrary {
		for _, name := range texts(o.Args) {
			b.loads[load{b.Nodes[o.Node].File, name}] = len(b.loads) + 1
		}
	}
}

// offerTable offers each item of a plug's Table under its own name.
func (b *switchboard) offerTable(u plug) {
	items := slices.Clone(u.Args)
	for _, t := range thingsOf(u.Args) {
		items = append(items, t.Items...)
	}
	for _, item := range items {
		for _, t := range item.Things {
			if k := (key{channel: u.Channel, text: item.Name}); item.Name != "" && t.Kind == observe.FunctionThing {
				b.offers[k] = append(b.offers[k], t.Node)
				b.note(u, t.Node, item.Name)
			}
		}
	}
}

func (p *program) placeOf(n graph.NodeID) framework.Place {
	place := framework.Place{p.Nodes[n].File}
	class, isMethod := p.owner(n)
	if !isMethod {
		if class = n; !p.isType(n) {
			return place
		}
	}
	for _, a := range p.ancestry(class)[1:] {
		if !p.isProxy(a) {
			place = append(place, p.Nodes[a].File)
		}
	}
	return place
}

// matchNearest visits what an ask of a template, or in one, finds under a key: of the offers that it sees, the nearest.
// It reports whether there were few enough to tell.
func (b *switchboard) matchNearest(u plug, asked key, visit func(graph.NodeID, graph.Confidence)) bool {
	file, names := b.Nodes[u.Node].File, []string{asked.text}
	if u.Key.Seek != nil {
		names = u.Key.Seek(asked.text, b.placeOf(u.Node))
	}
	for _, asked.text = range names {
		offers := b.offers[asked]
		if len(offers) > manifest.MaxNamesakes {
			return false
		}
		var best []graph.NodeID
		var most [2]int
		for _, n := range offers {
			rank := [2]int{0, manifest.Shared(b.Nodes[n].File, file)}
			if library := b.libraries[n]; library != "" && u.Templates == nil {
				if rank[0] = max(b.loads[load{file, library}], b.loads[load{file, library + " " + asked.text}]); rank[0] == 0 {
					rank[0] = -1 // settings may load it for all
				}
			}
			if n == u.Node && (len(offers) > 1 || u.Kind == observe.Marked) || b.Nodes[n].Is(graph.Test) && !u.InTest {
				continue
			}
			if order := slices.Compare(rank[:], most[:]); best == nil || order > 0 {
				best, most = []graph.NodeID{n}, rank
			} else if order == 0 {
				best = append(best, n)
			}
		}
		for _, n := range best {
			if most[0] < 0 {
				visit(n, graph.Uncertain)
			} else {
				visit(n, graph.Inferred)
			}
		}
		if best != nil {
			break
		}
	}
	return true
}

// withNames adds the places of a call that may name a template.
func (p *program) withNames(places, args []observe.Arg) []observe.Arg {
	add := func(slot framework.Slot, things []observe.Thing) {
		if len(things) > 0 {
			places = append(places, observe.Arg{Name: string(slot), Things: things})
		}
	}
	if i := slices.IndexFunc(args, func(a observe.Arg) bool {
		return a.Name == "" && len(a.Things) > 0 && a.Things[0].Kind == observe.TextThing
	}); i >= 0 {
		add(framework.FirstText, args[i].Things)
	}
	var leading, classes []observe.Thing
	for _, t := range leaves(find("0", args)) {
		if class, ok := namedBy(t); ok && class.isOurs {
			classes = append(classes, observe.Thing{Parts: []string{framework.ClassPrefix + graph.Member(p.Nodes[t.Node].ID)}})
		} else if t.Kind == observe.TextThing || strings.EqualFold(framework.LastSegment(t.Name), "string") {
			leading = append(leading, t)
		}
	}
	add(framework.LeadingText, leading)
	add(framework.FirstClass, classes)
	return places
}

// mayLackKey reports whether an ask whose key is not known is no call: a template may be made of a string, and `layout false` asks for none.
func (u plug) mayLackKey() bool {
	things := thingsOf(find(u.Key.Text, u.places))
	return u.via == graph.ViaTemplate && (u.Key.Object != "" || len(things) == 1 && things[0].Kind == observe.OutsideThing && framework.Words("false nil null").Has(things[0].Name))
}

// isIn reports whether a node's file is in one of some languages, if there are any.
func (p *program) isIn(n graph.NodeID, languages framework.Words) bool {
	return languages == "" || languages.Has(p.Graph.Files()[p.sourceAt(p.Nodes[n].File)].Language)
}
