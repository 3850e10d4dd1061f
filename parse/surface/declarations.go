package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
)

// sieve lets few names through to the patterns of some rules.
type sieve struct {
	starts   [64][4]uint64 // by the length of a name, a bit for each first byte that can match
	suffixes []string      // of the patterns that are open at the start
}

func (s *sieve) admit(patterns framework.Words) {
	for _, pattern := range patterns.List() {
		fixed, _, open := strings.Cut(pattern, "*")
		if fixed == "" {
			s.suffixes = append(s.suffixes, pattern[strings.LastIndexByte(pattern, '*')+1:])
			continue
		}
		for length := min(len(fixed), len(s.starts)-1); length < len(s.starts) && (open || length <= len(fixed)); length++ {
			s.starts[length][fixed[0]/64] |= 1 << (fixed[0] % 64)
		}
	}
}

func (s *sieve) passes(name string) bool {
	for _, suffix := range s.suffixes {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	row := &s.starts[min(len(name), len(s.starts)-1)]
	return *row != [4]uint64{} && row[name[0]/64]&(1<<(name[0]%64)) != 0
}

// plan is the declaration rules of a language that can match in this graph, by what
// finds their candidates.
type plan struct{ byName, byImport, byBase []declaration }

func (d *detector) planFor(book *rulebook) *plan {
	p := &plan{}
	for _, rule := range book.declarations {
		switch {
		case rule.Imports != "" && !d.usesAny(rule.Imports):
		case rule.Bases != "":
			p.byBase = append(p.byBase, rule)
		case rule.Names == "":
			p.byImport = append(p.byImport, rule)
		default:
			p.byName = append(p.byName, rule)
		}
	}
	return p
}

// usesAny reports whether the graph has a proxy for one of some modules, or for a name in one.
func (p *program) usesAny(modules framework.Words) bool {
	return slices.ContainsFunc(modules.List(), func(module string) bool { return len(p.proxiesFrom(module)) > 0 })
}

// readDeclarations lists the functions that are entrypoints by how they are declared. Heirs are
// the types that have a base which some rule knows.
func (d *detector) readDeclarations(c *census, heirs []graph.NodeID) {
	plans := map[*rulebook]*plan{}
	for _, book := range c.books {
		plans[book] = d.planFor(book)
	}
	candidates := slices.Concat(c.named, heirs)
	slices.SortFunc(candidates, d.Graph.Order)
	for _, n := range candidates {
		if d.Nodes[n].Is(graph.Test) {
			continue
		}
		switch p := plans[d.sourceOf(n).book]; {
		case d.isCallable(n):
			if d.Nodes[n].Name == mainName {
				d.add(byName, framework.Start, graph.Entrypoint{Node: n, Description: "main function"})
			}
			d.listDeclared(p.byName, n)
		case p.byBase != nil && d.isType(n):
			d.listSubclass(p.byBase, n)
		}
	}
	for _, book := range c.books {
		for i, rule := range plans[book].byImport {
			for _, module := range d.importers(rule.Imports) {
				if s := d.sourceOf(module); s.book == book && !d.Nodes[module].Is(graph.Test) {
					for _, n := range s.nodes {
						d.listDeclared(plans[book].byImport[i:i+1], n)
					}
				}
			}
		}
	}
}

const mainName = "main"

// isBaseFor reports whether a type is among the bases of a rule.
func (p *program) isBaseFor(rule declaration, n graph.NodeID) bool {
	return p.isBaseAmong(rule.Bases, n)
}

func (p *program) isBaseAmong(patterns framework.Words, n graph.NodeID) bool {
	return patterns.Matches(p.Nodes[n].Name) || p.isProxy(n) && patterns.Matches(p.qualifiedName(n))
}

// listSubclass lists the methods of a class that its bases make entrypoints.
//
//	class Greeter(GreeterServicer):
//	    def SayHello(self, request, context): ...
func (d *detector) listSubclass(rules []declaration, class graph.NodeID) {
	ancestors := d.ancestry(class)[1:]
	for i, rule := range rules {
		var contract []graph.NodeID // where its bases are generated here, they say which methods make up the services
		fits, isOpen := false, false
		for _, a := range ancestors {
			if d.isBaseFor(rule, a) {
				declared := d.methodsOf(a)
				fits, isOpen, contract = true, isOpen || declared == nil, append(contract, declared...)
			}
		}
		if !fits {
			continue
		}
		for _, m := range d.members.of(class) {
			sameName := func(c graph.NodeID) bool { return d.Nodes[c].Name == d.Nodes[m].Name }
			if rule.Names != "" || isOpen || slices.ContainsFunc(contract, sameName) {
				d.listDeclared(rules[i:i+1], m)
			}
		}
	}
}

// listDeclared lists a function under the first rule whose other conditions it meets.
func (d *detector) listDeclared(rules []declaration, fn graph.NodeID) {
	n := d.Nodes[fn]
	if !d.isCallable(fn) || n.Flags&(graph.Abstract|graph.Generated|graph.Constructor|graph.Synthetic) != 0 {
		return
	}
	for _, rule := range rules {
		_, _, placed := below(rule.Under, n.File)
		switch {
		case !placed, rule.Names != "" && !rule.Names.Matches(n.Name), rule.Exported && n.Flags&graph.Exported == 0,
			rule.UnlessUsed && d.middleware[fn], !takes(n, rule.Parameters), rule.OfInstances && n.Is(graph.Static),
			rule.Parameter != "" && !rule.Parameter.Has(onlyParameter(n)), d.isWithin(fn, rule.Unless):
			continue
		}
		d.add(byDeclaration, rule.Class, graph.Entrypoint{Node: fn, Framework: rule.framework, Description: describe(rule.framework, rule.What)})
		return
	}
}

func onlyParameter(n *graph.Node) string {
	if n.Describe != nil {
		if parameters := n.Describe().Parameters; len(parameters) == 1 {
			return parameters[0].Name
		}
	}
	return ""
}

// isWithin reports whether the class of a method, or an ancestor of that, has a qualified name that fits some patterns.
func (p *program) isWithin(method graph.NodeID, patterns framework.Words) bool {
	if patterns == "" {
		return false
	}
	class, ok := p.owner(method)
	return ok && slices.ContainsFunc(p.ancestry(class), func(a graph.NodeID) bool { return patterns.Matches(p.qualifiedName(a)) })
}

// takes reports whether the last parameters of a function have types that fit some patterns:
// "*ResponseWriter *Request" fits `func (s *S) ServeHTTP(w http.ResponseWriter, r *http.Request)`.
func takes(n *graph.Node, patterns framework.Words) bool {
	if patterns == "" {
		return true
	}
	wanted := patterns.List()
	if n.Describe == nil {
		return false
	}
	parameters := n.Describe().Parameters
	if extra := len(parameters) - len(wanted); extra != 0 && (extra != 1 || n.Kind != graph.Method) {
		return false
	}
	for i, p := range parameters[len(parameters)-len(wanted):] {
		written := ""
		if p.Type != nil {
			written = p.Type.Name
		}
		if !framework.Words(wanted[i]).Matches(written) {
			return false
		}
	}
	return true
}
