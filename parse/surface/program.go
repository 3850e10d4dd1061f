package surface

import (
	"slices"
	"sort"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
)

// program is a graph without an index. What needs a pass over all edges is found on demand.
type program struct {
	*graph.Data
	sources    []source // sorted by path
	firstProxy graph.NodeID
	relations  *relations
}

// source is a file, whose nodes start with its module and stop before end.
type source struct {
	module, end graph.NodeID
	book        *rulebook
}

// relations are the edges between declarations.
type relations struct {
	bases, subtypes, members, overriders, imports map[graph.NodeID][]graph.NodeID
	owner                                         map[graph.NodeID]graph.NodeID
}

func newProgram(data *graph.Data) *program {
	p := &program{Data: data, sources: make([]source, 0, len(data.Files))}
	p.firstProxy = graph.NodeID(sort.Search(len(data.Nodes), func(i int) bool { return data.Nodes[i].Kind == graph.Proxy }))
	for at := graph.NodeID(0); at < p.firstProxy; {
		path := data.Nodes[at].File
		i := len(p.sources)
		if i >= len(data.Files) || data.Files[i].Path != path {
			i, _ = slices.BinarySearchFunc(data.Files, path, func(f graph.SourceFile, path string) int { return strings.Compare(f.Path, path) })
		}
		s := source{module: at, end: p.endOfFile(at), book: rulebookOf(data.Files[i].Language)}
		p.sources, at = append(p.sources, s), s.end
	}
	return p
}

// endOfFile returns the node after the last of a module's file.
func (p *program) endOfFile(module graph.NodeID) graph.NodeID {
	rest := p.Nodes[module:p.firstProxy]
	beyond := func(i int) bool { return rest[i].File != rest[0].File }
	reach := 16
	for reach < len(rest) && !beyond(reach) {
		reach *= 2
	}
	return module + graph.NodeID(sort.Search(min(reach, len(rest)), beyond))
}

// sourceOf returns the file of a node that is no proxy.
func (p *program) sourceOf(n graph.NodeID) *source {
	return &p.sources[sort.Search(len(p.sources), func(i int) bool { return p.sources[i].end > n })]
}

// proxy returns the node of an external name. Proxies are sorted by id.
func (p *program) proxy(name string) (graph.NodeID, bool) {
	i, ok := slices.BinarySearchFunc(p.Nodes[p.firstProxy:], graph.ExternalPrefix+name, func(n *graph.Node, id string) int { return strings.Compare(n.ID, id) })
	return p.firstProxy + graph.NodeID(i), ok
}

// qualifiedName returns a proxy's external name, or any other node's id.
func (p *program) qualifiedName(n graph.NodeID) string {
	return strings.TrimPrefix(p.Nodes[n].ID, graph.ExternalPrefix)
}

func (p *program) isCallable(n graph.NodeID) bool {
	return p.Nodes[n].Kind == graph.Function || p.Nodes[n].Kind == graph.Method
}

func (p *program) isType(n graph.NodeID) bool {
	kind := p.Nodes[n].Kind
	return !p.isCallable(n) && kind != graph.Module && kind != graph.Namespace && kind != graph.Proxy
}

func (p *program) related() *relations {
	if p.relations != nil {
		return p.relations
	}
	table := func() map[graph.NodeID][]graph.NodeID { return map[graph.NodeID][]graph.NodeID{} }
	r := &relations{table(), table(), table(), table(), table(), map[graph.NodeID]graph.NodeID{}}
	for i := range p.Edges {
		switch e := &p.Edges[i]; e.Kind {
		case graph.Inherits, graph.Implements:
			r.bases[e.From], r.subtypes[e.To] = append(r.bases[e.From], e.To), append(r.subtypes[e.To], e.From)
		case graph.Contains:
			if p.Nodes[e.To].Kind == graph.Method && p.isType(e.From) {
				r.members[e.From], r.owner[e.To] = append(r.members[e.From], e.To), e.From
			}
		case graph.Dispatches:
			r.overriders[e.From] = append(r.overriders[e.From], e.To)
		case graph.Imports:
			r.imports[e.From] = append(r.imports[e.From], e.To)
		}
	}
	p.relations = r
	return r
}

// closure returns a node and all that a relation leads to, depth first, up to a number of nodes.
func closure(relation map[graph.NodeID][]graph.NodeID, from graph.NodeID, limit int) []graph.NodeID {
	var found []graph.NodeID
	seen := map[graph.NodeID]bool{}
	var visit func(graph.NodeID)
	visit = func(n graph.NodeID) {
		if !seen[n] && len(found) < limit {
			seen[n], found = true, append(found, n)
			for _, next := range relation[n] {
				visit(next)
			}
		}
	}
	visit(from)
	return found
}

// maxAncestors keeps a long chain of subclasses from taking quadratic time.
const maxAncestors = 128

func (p *program) ancestry(class graph.NodeID) []graph.NodeID {
	return closure(p.related().bases, class, maxAncestors)
}

// methodsOf returns the methods of a class, its own first, without those that it overrides.
func (p *program) methodsOf(class graph.NodeID) []graph.NodeID {
	var methods []graph.NodeID
	holder := map[string]graph.NodeID{}
	for _, a := range p.ancestry(class) {
		for _, m := range p.related().members[a] {
			if first, ok := holder[p.Nodes[m].Name]; !ok || first == a {
				holder[p.Nodes[m].Name], methods = a, append(methods, m)
			}
		}
	}
	return methods
}

// methodNamed returns what runs for a method of a class, in any letter case.
func (p *program) methodNamed(class graph.NodeID, name string) (found []graph.NodeID) {
	for _, m := range p.methodsOf(class) {
		if strings.EqualFold(p.Nodes[m].Name, name) {
			found = append(found, p.implementations(m)...)
		}
	}
	return found
}

// implementations returns what runs for a function: itself, unless it is abstract and implemented.
func (p *program) implementations(fn graph.NodeID) []graph.NodeID {
	var found []graph.NodeID
	if p.Nodes[fn].Flags&graph.Abstract != 0 {
		for _, o := range p.related().overriders[fn] {
			if p.Nodes[o].Flags&(graph.Abstract|graph.Test) == 0 {
				found = append(found, o)
			}
		}
	}
	if found == nil {
		return []graph.NodeID{fn}
	}
	return found
}

// importsAny reports whether a module imports one of some external modules, or a part of one.
func (p *program) importsAny(module graph.NodeID, modules framework.Words) bool {
	return slices.ContainsFunc(p.related().imports[module], func(n graph.NodeID) bool {
		_, ok := within(modules, p.qualifiedName(n))
		return ok && n >= p.firstProxy
	})
}

// moduleNamed returns the module that a dotted name means: of those whose id ends in it,
// the nearest to a file, and then the shallowest.
func (p *program) moduleNamed(name, near string) (module graph.NodeID, ok bool) {
	nearness := func(n graph.NodeID) int {
		top := strings.TrimSuffix(p.Nodes[n].ID, name)
		if strings.HasPrefix(strings.ReplaceAll(near, "/", "."), top) {
			return 1<<16 + len(top)
		}
		return -len(top)
	}
	for _, s := range p.sources {
		top, found := strings.CutSuffix(p.Nodes[s.module].ID, name)
		if found && (top == "" || top[len(top)-1] == '.') && (!ok || nearness(s.module) > nearness(module)) {
			module, ok = s.module, true
		}
	}
	return module, ok
}
