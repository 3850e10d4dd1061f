package link

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// assembler numbers the nodes and joins the passes into one graph.
type assembler struct {
	index    *index
	files    map[*file]*numbering
	dispatch *dispatch
	guesser  guesser
	faces    map[*unit]*file
	proxies  map[proxy]graph.NodeID
}

// proxy is a node for what has no definition here.
type proxy struct {
	name     string
	external bool
}

// end is a target, numbered.
type end struct {
	nodes   []graph.NodeID // for a unit
	node    graph.NodeID
	dynamic bool
	proxy   proxy
	guesses []sym
}

// part is one output, ready to be written as edges.
type part struct {
	*output
	file  *file
	ends  []end
	start int
	size  int
	count graph.Resolution
}

func assemble(x *index, passes []*pass, workers int) (graph.Data, []ir.Observation) {
	a := &assembler{index: x, files: make(map[*file]*numbering, len(x.files))}
	var data graph.Data
	total := 0
	numberings := make([]numbering, len(passes))
	var extra []graph.Edge
	for i, p := range passes {
		numberings[i] = numberFile(p, graph.NodeID(total))
		a.files[p.file] = &numberings[i]
		total += len(numberings[i].nodes)
		extra = append(extra, numberings[i].syntheticEdges(p.file)...)
	}
	steps := []func(){
		func() { a.guesser = newGuesser(x) },
		func() { a.dispatch, a.faces = newDispatch(passes), faces(x) },
	}
	each(len(steps), workers, func(_, i int) { steps[i]() })
	parts := make([]part, 2*len(passes))
	each(len(parts), workers, func(_, i int) {
		parts[i] = part{output: passes[i/2].outputs()[i%2], file: passes[i/2].file}
		a.number(&parts[i])
	})

	proxies := a.numberProxies(parts, graph.NodeID(total))
	data.Nodes = make([]*graph.Node, 0, total+len(proxies))
	for _, n := range numberings {
		data.Nodes = append(data.Nodes, n.nodes...)
	}
	data.Nodes = append(data.Nodes, proxies...)

	size := 0
	for i := range parts {
		parts[i].start = size
		size += parts[i].size
	}
	data.Edges = make([]graph.Edge, size, size+len(a.dispatch.relations)+len(extra))
	each(len(parts), workers, func(_, i int) {
		p := &parts[i]
		a.write(p, data.Edges[p.start:p.start:p.start+p.size])
	})
	for _, r := range a.dispatch.relations {
		data.Edges = append(data.Edges, graph.Edge{From: a.node(r.from), To: a.node(r.to), Kind: r.kind, Confidence: r.confidence})
	}
	data.Edges = append(data.Edges, extra...)
	for i := range parts {
		a.total(&data, &parts[i])
	}
	return data, a.observations(parts)
}

func (a *assembler) observations(parts []part) []ir.Observation {
	sharpened := map[uint64]bool{}
	for i := range parts {
		for _, o := range parts[i].observations {
			if o.assumed {
				sharpened[o.use] = true
			}
		}
	}
	var observations []ir.Observation
	for i := range parts {
		for _, o := range parts[i].observations {
			if o.assumed || !sharpened[o.use] {
				observations = append(observations, o.numbered(a.node))
			}
		}
	}
	return observations
}

func (a *assembler) node(s sym) graph.NodeID { return a.files[s.file].node(s.id) }

// number resolves the targets of a part, and counts the edges that it will write.
func (a *assembler) number(p *part) {
	p.ends = make([]end, len(p.targets))
	for i := range p.targets {
		t, to := &p.targets[i], &p.ends[i]
		switch t.kind {
		case declaredTarget:
			to.node, to.dynamic = a.node(t.sym), a.dispatch.isDynamic(t)
		case unitTarget:
			to.nodes = a.modules(p.file, t.name)
		default:
			to.guesses = a.guesser.candidates(p.file, t)
			// A library's value that may be one of ours is external unless we have such a member.
			if to.proxy = (proxy{t.name, true}); t.kind == unresolvedTarget || len(to.guesses) > 0 {
				to.proxy = proxy{t.spelled, false}
			}
		}
	}
	for _, ed := range p.edges {
		if to := &p.ends[ed.to]; p.targets[ed.to].kind == unitTarget {
			p.size += len(to.nodes)
		} else {
			p.size += 1 + min(len(to.guesses), maxGuesses)
		}
	}
}

// modules returns the nodes that importing a unit depends on.
func (a *assembler) modules(from *file, key string) []graph.NodeID {
	u := a.index.families[from.language.Family].units[key]
	if u == nil || key == from.unit || from.rules.NearestDefinition {
		return nil
	}
	return []graph.NodeID{a.files[a.faces[u]].first}
}

// faces picks the file that stands for each unit, which is the one named like it if there is one.
func faces(x *index) map[*unit]*file {
	rank := func(f *file) int {
		return 4*isOne(f.Test) + 2*isOne(f.rarity() > 0) + isOne(f.nodes[0].Name != f.Str(f.Package))
	}
	picked := map[*unit]*file{}
	for _, family := range x.families {
		for _, u := range family.units {
			picked[u] = slices.MinFunc(u.files, func(a, b *file) int { return cmp.Compare(rank(a), rank(b)) })
		}
	}
	return picked
}

func (a *assembler) numberProxies(parts []part, first graph.NodeID) []*graph.Node {
	a.proxies = map[proxy]graph.NodeID{}
	for i := range parts {
		for _, to := range parts[i].ends {
			if to.proxy.name != "" {
				a.proxies[to.proxy] = 0
			}
		}
	}
	sorted := slices.SortedFunc(maps.Keys(a.proxies), func(x, y proxy) int {
		return cmp.Or(isOne(y.external)-isOne(x.external), strings.Compare(x.name, y.name))
	})
	nodes, pointers := make([]graph.Node, len(sorted)), make([]*graph.Node, len(sorted))
	for i, p := range sorted {
		prefix := graph.UnresolvedPrefix
		if p.external {
			prefix = graph.ExternalPrefix
		}
		nodes[i] = graph.Node{ID: prefix + p.name, Name: cmp.Or(lastSegment(p.name), p.name), Kind: graph.Proxy}
		a.proxies[p], pointers[i] = first+graph.NodeID(i), &nodes[i]
	}
	return pointers
}

// write fills edges, which has just the room.
func (a *assembler) write(p *part, edges []graph.Edge) {
	f, numbers := p.file, a.files[p.file]
	for i := range p.ends {
		if to := &p.ends[i]; to.proxy.name != "" {
			to.node = a.proxies[to.proxy]
		}
	}
	site, outcome := int32(-1), (*int)(nil)
	for _, ed := range p.edges {
		to := &p.ends[ed.to]
		out := graph.Edge{
			From: numbers.node(ed.from), To: to.node,
			Kind: ed.kind, Confidence: ed.confidence, Reason: ed.reason, Dynamic: to.dynamic,
		}
		switch {
		case ed.reversed:
			out.From, out.To = out.To, out.From
		case ed.kind == graph.Imports:
			out.Site = graph.Span(f.Imports[ed.site].Span)
		case ed.site >= 0:
			out.Site = graph.Span(f.Sites[ed.site].Span)
		}
		if p.targets[ed.to].kind == unitTarget {
			for _, out.To = range to.nodes {
				edges = append(edges, out)
			}
			continue
		}
		if to.proxy.name != "" && !to.proxy.external {
			out.Confidence, out.Reason = graph.Uncertain, cmp.Or(out.Reason, graph.UnknownReceiver)
		}
		edges = append(edges, out)
		if ed.kind == graph.Calls {
			if ed.site != site {
				site, outcome = ed.site, nil
				p.count.CallSites++
			}
			outcome = p.recount(outcome, to, ed)
		}
		if len(to.guesses) > 0 {
			out.Reason, out.Dynamic = graph.NoReason, false
			for _, guess := range bestGuesses(to.guesses, call{f, f.Sites[ed.site].Expr}) {
				out.To = a.node(guess)
				edges = append(edges, out)
			}
		}
	}
}

// recount files a call site under the best that became of it: resolved, else
// unresolved, else external.
func (p *part) recount(outcome *int, to *end, ed edge) *int {
	next := &p.count.Unresolved
	switch {
	case to.proxy.name == "" && ed.confidence != graph.Uncertain:
		next = &p.count.Resolved
	case outcome == &p.count.Resolved || outcome != nil && to.proxy.external:
		return outcome
	case to.proxy.external:
		next = &p.count.External
	}
	if outcome != nil {
		*outcome--
	}
	*next++
	return next
}

// total adds a part's counts, raises and faults to the graph.
func (a *assembler) total(data *graph.Data, p *part) {
	data.Diagnostics = append(data.Diagnostics, p.faults...)
	r := &data.Resolution
	r.CallSites, r.Resolved = r.CallSites+p.count.CallSites, r.Resolved+p.count.Resolved
	r.External, r.Unresolved = r.External+p.count.External, r.Unresolved+p.count.Unresolved
	for _, raised := range p.raises {
		id := a.node(sym{p.file, raised.from})
		if !slices.ContainsFunc(data.Raises[id], func(t graph.Type) bool { return t.Name == raised.typ.Name && t.Module == raised.typ.Module }) {
			put(&data.Raises, id, append(data.Raises[id], raised.typ))
		}
	}
}
