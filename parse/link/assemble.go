package link

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// assembler numbers the nodes and joins the passes into one graph.
type assembler struct {
	files    map[*index.File]*numbering
	dispatch *dispatch
	guesser  guesser
	modules  map[index.UnitKey]graph.NodeID // the one that stands for each unit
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
	guesses []index.Def
}

// part is one output, ready to be written as edges.
type part struct {
	*output
	file  *index.File
	ends  []end
	start int
	size  int
	count graph.Resolution
}

// Graph returns the nodes, edges, raises, resolution and diagnostics of the program, and the
// function that gives the node of a declaration, or else the node around it. Each function
// literal among the keys of labels gets a synthetic node of that name.
func (s *State) Graph(labels map[index.Def]string) (graph.Data, func(index.Def) graph.NodeID) {
	x, passes, workers := s.index, s.passes, s.workers
	a := &assembler{files: make(map[*index.File]*numbering, len(x.Files))}
	var data graph.Data
	total := 0
	numberings, literals := make([]numbering, len(passes)), literalsByFile(labels)
	var extra []graph.Edge
	for i, p := range passes {
		numberings[i] = numberFile(s.nodes[i], graph.NodeID(total), literals[p.file], labels)
		a.files[p.file] = &numberings[i]
		total += len(numberings[i].nodes)
		extra = append(extra, numberings[i].syntheticEdges(p.file)...)
	}
	steps := []func(){
		func() { a.guesser = newGuesser(x) },
		func() { a.dispatch, a.modules = newDispatch(passes), a.mainModules(x) },
	}
	index.Each(len(steps), workers, func(_, i int) { steps[i]() })
	parts := make([]part, 2*len(passes))
	index.Each(len(parts), workers, func(_, i int) {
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
	index.Each(len(parts), workers, func(_, i int) {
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
	data.Diagnostics = slices.Concat(data.Diagnostics, s.unsettled, manifestFaults(x))
	return data, a.node
}

func (a *assembler) node(s index.Def) graph.NodeID { return a.files[s.File].node(s.ID) }

// number resolves the targets of a part, and counts the edges that it will write.
func (a *assembler) number(p *part) {
	p.ends = make([]end, len(p.targets))
	for i := range p.targets {
		t, to := &p.targets[i], &p.ends[i]
		switch t.Kind {
		case resolve.DeclaredTarget:
			to.node, to.dynamic = a.node(t.Def), a.dispatch.isDynamic(t)
		case resolve.UnitTarget:
			to.nodes = a.imported(p.file, t.Name)
		default:
			to.guesses = a.guesser.candidates(p.file, t)
			// A library's value that may be one of ours is external unless we have such a member.
			if to.proxy = (proxy{t.Name, true}); t.Kind == resolve.UnresolvedTarget || len(to.guesses) > 0 {
				to.proxy = proxy{t.Spelled, false}
			}
		}
	}
	for _, ed := range p.edges {
		if to := &p.ends[ed.to]; p.targets[ed.to].Kind == resolve.UnitTarget {
			p.size += len(to.nodes)
		} else {
			p.size += 1 + min(len(to.guesses), resolve.MaxGuesses)
		}
	}
}

// imported returns the nodes that importing a unit depends on.
func (a *assembler) imported(from *index.File, unit string) []graph.NodeID {
	module, ok := a.modules[index.UnitKey{Family: from.Language.Family, Unit: unit}]
	if !ok || unit == from.Unit || from.Rules.UnitsSpanPrograms {
		return nil
	}
	return []graph.NodeID{module}
}

// mainModules picks the file that stands for each unit: `store/store.go` for the package store.
func (a *assembler) mainModules(x *index.Index) map[index.UnitKey]graph.NodeID {
	rank := func(f *index.File) int {
		return 4*index.OneIf(f.Test) + 2*index.OneIf(f.Rarity() > 0) + index.OneIf(a.files[f].nodes[0].Name != f.Str(f.Package))
	}
	picked := make(map[index.UnitKey]graph.NodeID, len(x.Files))
	for key, u := range x.Units() {
		if !u.Files[0].Prelude {
			picked[key] = a.files[slices.MinFunc(u.Files, func(a, b *index.File) int { return cmp.Compare(rank(a), rank(b)) })].first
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
		return cmp.Or(index.OneIf(y.external)-index.OneIf(x.external), strings.Compare(x.name, y.name))
	})
	nodes, pointers := make([]graph.Node, len(sorted)), make([]*graph.Node, len(sorted))
	for i, p := range sorted {
		prefix := graph.UnresolvedPrefix
		if p.external {
			prefix = graph.ExternalPrefix
		}
		nodes[i] = graph.Node{ID: prefix + p.name, Name: cmp.Or(index.LastSegment(p.name), p.name), Kind: graph.Proxy}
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
			From: numbers.node(ed.From), To: to.node,
			Kind: ed.Kind, Confidence: ed.Confidence, Reason: ed.Reason, Dynamic: to.dynamic,
		}
		switch {
		case ed.Reversed:
			out.From, out.To = out.To, out.From
		case ed.Kind == graph.Imports:
			out.Site = graph.Span(f.Imports[ed.Site].Span)
		case ed.Site >= 0:
			out.Site = graph.Span(f.Sites[ed.Site].Span)
		}
		if p.targets[ed.to].Kind == resolve.UnitTarget {
			for _, out.To = range to.nodes {
				edges = append(edges, out)
			}
			continue
		}
		if to.proxy.name != "" && !to.proxy.external {
			out.Confidence, out.Reason = graph.Uncertain, cmp.Or(out.Reason, graph.UnknownReceiver)
		} else {
			out.Reason = graph.NoReason
		}
		edges = append(edges, out)
		if ed.Kind == graph.Calls {
			if ed.Site != site {
				site, outcome = ed.Site, nil
				p.count.CallSites++
			}
			outcome = p.recount(outcome, to, ed)
		}
		if len(to.guesses) > 0 {
			out.Reason, out.Dynamic = graph.NoReason, false
			for _, guess := range bestGuesses(to.guesses, index.Expr{File: f, ID: f.Sites[ed.Site].Expr}) {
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
	case to.proxy.name == "" && ed.Confidence != graph.Uncertain:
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

// total adds a part's counts, raises and diagnostics to the graph.
func (a *assembler) total(data *graph.Data, p *part) {
	data.Diagnostics = append(data.Diagnostics, p.Diagnostics...)
	r := &data.Resolution
	r.CallSites, r.Resolved = r.CallSites+p.count.CallSites, r.Resolved+p.count.Resolved
	r.External, r.Unresolved = r.External+p.count.External, r.Unresolved+p.count.Unresolved
	for _, raised := range p.Raises {
		id, typ := a.node(index.Def{File: p.file, ID: raised.From}), a.raised(data, p.file, raised)
		if !slices.ContainsFunc(data.Raises[id], func(t graph.Type) bool { return t.Name == typ.Name && t.Module == typ.Module }) {
			if data.Raises == nil {
				data.Raises = map[graph.NodeID][]graph.Type{}
			}
			data.Raises[id] = append(data.Raises[id], typ)
		}
	}
}

// raised describes a raised type, with the names that it can also be caught as.
func (a *assembler) raised(data *graph.Data, f *index.File, r resolve.Raise) graph.Type {
	typ := graph.Type{Name: r.Name}
	for i, t := range r.Types {
		name := t.Name
		if t.Kind == resolve.DeclaredTarget {
			name = data.Nodes[a.node(t.Def)].ID
		}
		if i == 0 {
			typ.Module = strings.TrimRight(strings.TrimSuffix(name, r.Name), ".:")
		} else {
			typ.Supertypes = append(typ.Supertypes, name)
		}
	}
	if name := f.Rules.RaiseName; name != "" && name != r.Name {
		typ.Supertypes = append(typ.Supertypes, name)
	}
	return typ
}
