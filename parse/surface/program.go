package surface

import (
	"slices"
	"sort"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
)

// Code is a linked graph, with its nodes listed as the rules need them.
type Code struct {
	Graph   *graph.Graph
	ByFile  [][]graph.NodeID // for each of Graph.Files, its module and then its other nodes
	Proxies []graph.NodeID   // sorted by id
	// Manifests are the texts of the files that are no code, by path.
	Manifests map[string][]byte
}

// program reads a Code. The relations between its declarations are found on demand.
type program struct {
	Code
	Nodes   []*graph.Node // by NodeID
	sources []source      // sorted by path

	bases, subtypes, members, overriders, imports, owners *relation
	named                                                 map[methodOf][]graph.NodeID // the results of methodNamed
	signatures, closures                                  *relation                   // from a function to the types in its signature, and to the functions in it
}

// source is a file.
type source struct {
	path   string
	module graph.NodeID
	nodes  []graph.NodeID // the others
	book   *rulebook
}

// relation is the edges of some kinds, followed one way.
type relation struct {
	g         *graph.Graph
	direction graph.Direction
	holds     func(*graph.Edge) bool
	known     map[graph.NodeID][]graph.NodeID
}

// of returns what the relation leads to from a node, in the graph's order.
func (r *relation) of(n graph.NodeID) []graph.NodeID {
	found, known := r.known[n]
	if known {
		return found
	}
	for e := range r.g.At(n, r.direction) {
		if r.holds(e) {
			found = append(found, e.From+e.To-n)
		}
	}
	r.known[n] = found
	return found
}

func isInheritance(e *graph.Edge) bool { return e.Kind == graph.Inherits || e.Kind == graph.Implements }

func newProgram(code Code) *program {
	p := &program{Code: code, Nodes: code.Graph.Parts().Nodes, sources: make([]source, len(code.ByFile))}
	var book *rulebook
	for i, f := range code.Graph.Files() {
		if i == 0 || f.Language != code.Graph.Files()[i-1].Language {
			book = rulebookOf(f.Language)
		}
		p.sources[i] = source{f.Path, code.ByFile[i][0], code.ByFile[i][1:], book}
	}
	follow := func(d graph.Direction, holds func(*graph.Edge) bool) *relation {
		return &relation{code.Graph, d, holds, map[graph.NodeID][]graph.NodeID{}}
	}
	holdsMethod := func(e *graph.Edge) bool {
		return e.Kind == graph.Contains && p.Nodes[e.To].Kind == graph.Method && p.isType(e.From)
	}
	p.bases, p.subtypes = follow(graph.Forward, isInheritance), follow(graph.Backward, isInheritance)
	p.members, p.owners = follow(graph.Forward, holdsMethod), follow(graph.Backward, holdsMethod)
	p.overriders = follow(graph.Forward, func(e *graph.Edge) bool { return e.Kind == graph.Dispatches })
	p.named = map[methodOf][]graph.NodeID{}
	p.signatures = follow(graph.Forward, func(e *graph.Edge) bool { return e.Kind == graph.TypeUses })
	p.closures = follow(graph.Forward, func(e *graph.Edge) bool { return e.Kind == graph.Contains && p.isCallable(e.To) })
	p.imports = follow(graph.Forward, func(e *graph.Edge) bool { return e.Kind == graph.Imports })
	return p
}

// owner returns the type that has a method.
func (p *program) owner(method graph.NodeID) (graph.NodeID, bool) {
	if owners := p.owners.of(method); owners != nil {
		return owners[0], true
	}
	return 0, false
}

// isOwnedBy reports whether a method is of one of some types.
func (p *program) isOwnedBy(method graph.NodeID, types ...graph.NodeID) bool {
	owner, ok := p.owner(method)
	return ok && slices.Contains(types, owner)
}

// sourceAt returns the position of the first file whose path is not before one.
func (p *program) sourceAt(path string) int {
	i, _ := slices.BinarySearchFunc(p.sources, path, func(s source, path string) int { return strings.Compare(s.path, path) })
	return i
}

// sourceOf returns the file of a node that is no proxy.
func (p *program) sourceOf(n graph.NodeID) *source { return &p.sources[p.sourceAt(p.Nodes[n].File)] }

func (p *program) isProxy(n graph.NodeID) bool { return p.Nodes[n].Kind == graph.Proxy }

// proxiesFrom returns the nodes of the external names that start with a prefix.
func (p *program) proxiesFrom(prefix string) []graph.NodeID {
	prefix = graph.ExternalPrefix + prefix
	first, _ := slices.BinarySearchFunc(p.Proxies, prefix, func(n graph.NodeID, id string) int { return strings.Compare(p.Nodes[n].ID, id) })
	rest := p.Proxies[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(p.Nodes[rest[i]].ID, prefix) })]
}

// proxy returns the node of an external name.
func (p *program) proxy(name string) (graph.NodeID, bool) {
	if found := p.proxiesFrom(name); len(found) > 0 && p.qualifiedName(found[0]) == name {
		return found[0], true
	}
	return 0, false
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

// closure returns a node and all that a relation leads to, depth first, up to a number of nodes.
func closure(r *relation, from graph.NodeID, limit int) []graph.NodeID {
	var found []graph.NodeID
	seen := map[graph.NodeID]bool{}
	var visit func(graph.NodeID)
	visit = func(n graph.NodeID) {
		if !seen[n] && len(found) < limit {
			seen[n], found = true, append(found, n)
			for _, next := range r.of(n) {
				visit(next)
			}
		}
	}
	visit(from)
	return found
}

// descendants returns some types and all their subtypes, without the proxies, in the graph's order.
func (p *program) descendants(types []graph.NodeID) (found []graph.NodeID) {
	seen := map[graph.NodeID]bool{}
	for queue := slices.Clone(types); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			if seen[n], queue = true, append(queue, p.subtypes.of(n)...); !p.isProxy(n) {
				found = append(found, n)
			}
		}
	}
	slices.SortFunc(found, p.Graph.Order)
	return found
}

// maxAncestors keeps a long chain of subclasses from taking quadratic time.
const maxAncestors = 128

func (p *program) ancestry(class graph.NodeID) []graph.NodeID {
	return closure(p.bases, class, maxAncestors)
}

// methodsOf returns the methods of a class, its own first, without those that it overrides.
func (p *program) methodsOf(class graph.NodeID) []graph.NodeID {
	var methods []graph.NodeID
	holder := map[string]graph.NodeID{}
	for _, a := range p.ancestry(class) {
		for _, m := range p.members.of(a) {
			if first, ok := holder[p.Nodes[m].Name]; !ok || first == a {
				holder[p.Nodes[m].Name], methods = a, append(methods, m)
			}
		}
	}
	return methods
}

// methodNamed returns what runs for a method of a class, in any letter case.
func (p *program) methodNamed(class graph.NodeID, name string) (found []graph.NodeID) {
	if known, ok := p.named[methodOf{class, name}]; ok {
		return slices.Clone(known)
	}
	for _, m := range p.members.of(class) {
		if own := p.Nodes[m].Name; len(own) == len(name) && strings.EqualFold(own, name) {
			found = append(found, p.implementations(m)...)
		}
	}
	p.named[methodOf{class, name}] = found // also for a class that is its own ancestor
	for _, base := range p.bases.of(class) {
		if found == nil {
			found = p.methodNamed(base, name)
		}
	}
	p.named[methodOf{class, name}] = found
	return slices.Clone(found)
}

// implementations returns what runs for a function: itself, unless it is abstract and implemented.
func (p *program) implementations(fn graph.NodeID) []graph.NodeID {
	var found []graph.NodeID
	if p.Nodes[fn].Flags&graph.Abstract != 0 {
		for _, o := range p.overriders.of(fn) {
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

// importers returns the modules that import one of some external modules, or a part of one, in the graph's order.
func (p *program) importers(modules framework.Words) (found []graph.NodeID) {
	for _, module := range modules.List() {
		for _, n := range p.proxiesFrom(module) {
			if _, ok := framework.Within(modules, p.qualifiedName(n)); !ok {
				continue
			}
			for e := range p.Graph.In(n) {
				if e.Kind == graph.Imports {
					found = append(found, e.From)
				}
			}
		}
	}
	slices.SortFunc(found, p.Graph.Order)
	return slices.Compact(found)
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
