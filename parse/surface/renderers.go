package surface

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// withTemplates offers the templates, and adds the asks that no call spells. Those that lean on others come after them.
//
//	page = get_template("page.html"); page.render()
func (b *switchboard) withTemplates(asks []plug) []plug {
	for _, u := range asks {
		if u.Callers != "" {
			b.hasAsk[classAskOf(u.Node, u)] = true
		}
	}
	implied := b.offerTemplates()
	turn := func(u plug) int {
		switch {
		case u.Callers == framework.Renderers:
			return 3
		case u.Templates == nil || u.Key.Object == "":
			return 0
		case u.Result != 0:
			return 1
		}
		return 2
	}
	var turns [4][]plug
	for _, u := range slices.Concat(asks, implied) {
		if u.Attaches {
			turns[0] = append(turns[0], b.attached(u)...)
		} else {
			turns[turn(u)] = append(turns[turn(u)], u)
		}
	}
	return slices.Concat(turns[:]...)
}

func (b *switchboard) offerTemplates() (implied []plug) {
	var wires []wire
	files := b.Graph.Files()
	for i, f := range files {
		if i == 0 || f.Language != files[i-1].Language {
			wires = templateWires()[f.Language]
		}
		for _, w := range wires {
			offer := func(name string, n graph.NodeID) {
				k := key{channel: w.Channel, text: name}
				if b.offers[k] = append(b.offers[k], n); len(b.offers[k]) == 1 {
					b.names[w.Channel] = append(b.names[w.Channel], name)
				}
			}
			module := b.sources[i].module
			for _, name := range w.Templates.Names(f.Path) {
				offer(name, module)
			}
			for _, n := range b.sources[i].nodes {
				if w.Templates.Parts {
					offer(b.Nodes[n].Name, n)
				}
			}
			if w.Templates.Implied != nil {
				implied = append(implied, b.impliedAsks(w, w.Templates.Implied(f.Path), module)...)
			}
		}
	}
	for _, u := range implied {
		if u.Callers != "" {
			b.hasAsk[classAsk{class: u.Node}] = true
		}
	}
	return implied
}

// impliedAsks returns those of the methods that a Renderer means, or of its class.
func (b *switchboard) impliedAsks(w wire, r framework.Renderer, template graph.NodeID) (asks []plug) {
	class, found := b.classIn(r.Files)
	switch {
	case !found:
	case r.Method == "" && !b.hasAsk[classAsk{class: class}]:
		asks = append(asks, b.runs(w, class, template))
		asks[0].Callers = framework.Renderers
	case r.Method != "":
		for _, m := range b.methodsLike(class, r.Method) {
			if b.Nodes[m].Is(graph.Exported) && !b.Nodes[m].Is(graph.Static) {
				asks = append(asks, b.runs(w, m, template))
			}
		}
	}
	return asks
}

func (p *program) methodsLike(class graph.NodeID, names framework.Words) []graph.NodeID {
	if !strings.Contains(string(names), "*") {
		return p.methodNamed(class, string(names))
	}
	return slices.DeleteFunc(slices.Clone(p.methodsOf(class)), func(m graph.NodeID) bool { return !names.Matches(p.Nodes[m].Name) })
}

// runs returns an ask, at the head of one node, that runs another.
func (p *program) runs(w wire, from, to graph.NodeID) plug {
	w.End = &framework.End{Target: "0"}
	o := &observe.Observation{Node: from, Span: p.headOf(from), InTest: p.Nodes[from].Is(graph.Test)}
	return plug{Observation: o, wire: w, places: []observe.Arg{{Things: []observe.Thing{{Kind: observe.FunctionThing, Node: to}}}}}
}

// attached returns an ask for the Target of a plug from each template that it names.
//
//	View::composer('parts.*', PartsComposer::class)
func (b *switchboard) attached(u plug) (asks []plug) {
	keys, _ := b.keysOf(u, u.Node)
	targets := b.targetsOf(u)
	for _, name := range texts(find(u.Target, u.places)) { // 'App\Parts', or 'App\Parts@fill'
		if b.classes == nil {
			b.classes = &manifestReader{detector: &detector{program: b.program}, languages: framework.Words(u.Language)}
		}
		class, method, _ := strings.Cut(name, "@")
		for _, member := range cmp.Or(framework.Words(method), u.Members).List() {
			targets = append(targets, b.classes.inClass(class, member, b.Nodes[u.Node].File)...)
		}
	}
	for _, k := range keys {
		patterns := u.Key.Seek(k.text, b.placeOf(u.Node))
		names := patterns
		if strings.Contains(k.text, "*") {
			names = slices.DeleteFunc(slices.Clone(b.names[k.channel]), func(name string) bool { return !matchesAny(patterns, name) })
		}
		for _, k.text = range names {
			for _, template := range b.offers[k] {
				for _, target := range targets {
					asks = append(asks, b.runs(u.wire, template, target))
				}
			}
		}
	}
	return asks
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		fits, _ := path.Match(strings.ReplaceAll(pattern, "/", "."), strings.ReplaceAll(name, "/", "."))
		return fits
	})
}

func (p *program) headOf(n graph.NodeID) ir.Span {
	at := ir.Span(p.Nodes[n].Span)
	at.EndLine, at.EndCol = at.Line, at.Col
	return at
}

// classIn returns the class of the first of some files that has one with a base: that which is named like the file, or else its first.
func (p *program) classIn(files []string) (_ graph.NodeID, found bool) {
	for _, file := range files {
		i := p.sourceAt(file)
		if i == len(p.sources) || p.sources[i].path != file {
			continue
		}
		var classes []graph.NodeID
		for _, n := range p.sources[i].nodes {
			if p.Nodes[n].Kind == graph.Class && len(p.bases.of(n)) > 0 {
				classes = append(classes, n)
			}
		}
		stem, _, _ := strings.Cut(strings.ReplaceAll(path.Base(file), "_", ""), ".")
		if len(classes) > 0 {
			own := slices.IndexFunc(classes, func(n graph.NodeID) bool {
				return strings.HasPrefix(strings.ToLower(p.Nodes[n].Name), strings.ToLower(stem))
			})
			return classes[max(0, own)], true
		}
	}
	return 0, false
}

// callersOf returns what an ask is made for. One in the body of a class is made for its Callers too, and
// for those of the subclasses that have none of their own.
func (b *switchboard) callersOf(u plug) []graph.NodeID {
	if u.Callers == "" || !b.isType(u.Node) {
		return nil
	}
	var callers []graph.NodeID
	seen, isLayout := map[graph.NodeID]bool{}, u.Callers == framework.Renderers
	for queue := []graph.NodeID{u.Node}; len(queue) > 0; queue = queue[1:] {
		class := queue[0]
		if seen[class] || class != u.Node && b.hasAsk[classAskOf(class, u)] {
			continue
		}
		if seen[class], queue = true, append(queue, b.subtypes.of(class)...); class != u.Node && !isLayout {
			callers = append(callers, class)
		}
		for _, m := range b.members.of(class) {
			if n := b.Nodes[m]; isLayout && b.renders[m] || !isLayout && n.Is(graph.Exported) && u.Callers.Matches(n.Name) {
				callers = append(callers, m)
			}
		}
	}
	return callers
}

// linkCallers repeats an ask's edge for its Callers, and offers a template under the object that its ask gives.
func (b *switchboard) linkCallers(x *graph.Extension, u plug, e graph.Edge) {
	if u.Templates == nil || x.Nodes[e.To].Kind == graph.Proxy {
		return
	}
	if k := (key{channel: u.Channel, object: object{identity: u.Result}}); u.Result != 0 {
		b.offers[k] = append(b.offers[k], e.To)
	}
	if !strings.HasPrefix(path.Base(x.Nodes[e.To].File), "_") { // a partial has no layout
		b.renders[e.From] = true
	}
	for _, e.From = range b.callersOf(u) {
		e.Site = graph.Span(b.headOf(e.From))
		x.Link(e)
	}
}
