// Package contracts finds what an auditor asks of smart contracts: their entrypoints with their
// modifiers, their dangerous calls, and what anyone may change with no check of who is calling.
//
// Its words:
//
//	lineage   a contract and its ancestors, in the order that their functions are sought
//	heir      a contract that has another in its lineage
//	step      a call, or a change of state
//	change    a write to storage, or a call out that may make one
//	check     a test that only some callers pass: see facts.go
//	guarded   said of a place that every way to which passes a check, and of a function that reverts without one
//
// What is asked of the resolver is kept file by file. The checks are worked out again after an edit to any contract.
package contracts

import (
	"cmp"
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Detection is what Detect leaves for the next graph of the same code. It is immutable.
type Detection struct {
	answers *link.Answers[*source]
	program *program
}

// Detect returns a graph of an assembled State with the entrypoints and the sinks of its contracts,
// and with the calls that `super` makes in their heirs. Earlier may be nil.
func Detect(ctx context.Context, state *link.State, g *graph.Graph, manifests map[string][]byte, earlier *Detection) (*graph.Graph, *Detection, error) {
	if !slices.ContainsFunc(state.Files(), func(f *index.File) bool { return f.Stateful }) {
		return g, nil, nil
	}
	earlier = cmp.Or(earlier, &Detection{})
	answers, err := link.Ask(ctx, state, read, earlier.answers)
	if err != nil {
		return nil, nil, err
	}
	var sources, offered []*source
	for _, s := range answers.ByFile {
		if s != nil {
			if sources = append(sources, s); !s.Test && !s.rules.IsInstalled(s.Path, manifests) {
				offered = append(offered, s)
			}
		}
	}
	p := earlier.program
	if p == nil || !slices.Equal(p.sources, sources) || !slices.Equal(p.offered, offered) {
		p = newProgram(sources, offered)
		if p.examine(ctx); ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
	}
	d := detector{p, state, g}
	x := g.Extend()
	x.Entrypoints, x.Sinks = d.entrypoints(), d.sinks()
	x.Link(d.relays()...)
	return x.Graph(), &Detection{answers, p}, nil
}

// program is all the contracts.
type program struct {
	sources, offered []*source // the second have entrypoints
	contracts        map[uint64]*contract
	functions        map[uint64]*function
	heirs            map[*contract][]*contract
	unguarded        map[*function][]string // the changes that an entrypoint makes with no check
}

func newProgram(sources, offered []*source) *program {
	p := &program{sources, offered, map[uint64]*contract{}, map[uint64]*function{}, map[*contract][]*contract{}, map[*function][]string{}}
	for _, s := range sources {
		for _, c := range s.contracts {
			p.contracts[c.Key()] = c
		}
		for _, fn := range s.functions {
			p.functions[fn.Key()] = fn
		}
	}
	for _, s := range sources {
		for _, heir := range s.contracts {
			for _, key := range heir.lineage[min(1, len(heir.lineage)):] {
				if c := p.contracts[key]; c != nil {
					p.heirs[c] = append(p.heirs[c], heir)
				}
			}
		}
	}
	return p
}

// method returns the function of a signature that a deployed contract runs, of those past one of its ancestors if that is given.
func (p *program) method(deployed *contract, signature string, past *contract) *function {
	lineage := deployed.lineage
	if past != nil {
		lineage = lineage[slices.Index(lineage, past.Key())+1:]
	}
	for _, key := range lineage {
		if c := p.contracts[key]; c != nil && c.methods[signature] != nil {
			return c.methods[signature]
		}
	}
	return nil
}

// detector puts a program into a graph.
type detector struct {
	*program
	state *link.State
	g     *graph.Graph
}

func (d detector) entrypoints() []graph.Entrypoint {
	files := map[string]bool{}
	for _, s := range d.sources {
		files[s.Path] = true
	}
	all := slices.DeleteFunc(slices.Clone(d.g.Entrypoints()), func(e graph.Entrypoint) bool { return files[d.g.Node(e.Node).File] }) // `main` is no more than a name
	for _, s := range d.offered {
		for _, fn := range s.functions {
			if fn.visibility != "" {
				all = append(all, d.entrypoint(fn))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b graph.Entrypoint) int { return d.g.Order(a.Node, b.Node) })
	return all
}

func (d detector) entrypoint(fn *function) graph.Entrypoint {
	e := graph.Entrypoint{
		Node: d.state.Node(fn.Def), Kind: "api", Trust: graph.UntrustedExternal, AssetValue: "high", Framework: fn.source.rules.name,
		Description: fn.source.rules.name + " " + fn.visibility + " function",
		Contract:    &graph.ContractEntry{Visibility: fn.visibility, Mutability: fn.mutability, Unguarded: d.unguarded[fn]},
	}
	for _, call := range fn.File.List(fn.Decl().Decorators) {
		if st := fn.source.stepAt(call); st != nil && st.targets != nil {
			e.Middleware = append(e.Middleware, d.g.Node(d.state.Node(st.targets[0].Def)).ID)
		} else {
			e.Middleware = append(e.Middleware, fn.File.LastName(call))
		}
	}
	slices.Sort(e.Middleware)
	e.Middleware = slices.Compact(e.Middleware)
	for edge := range d.g.Out(e.Node) {
		if by := d.g.Node(edge.To); edge.Kind == graph.Dispatches && !by.Is(graph.Test) {
			e.Contract.OverriddenBy = append(e.Contract.OverriddenBy, by.ID)
		}
	}
	slices.Sort(e.Contract.OverriddenBy)
	return e
}

func (d detector) sinks() []graph.Sink {
	all := slices.Clone(d.g.Sinks())
	for _, s := range d.sources {
		for _, found := range s.sinks {
			all = append(all, graph.Sink{
				Node: d.state.Node(index.Def{File: s.File, ID: found.from}), Class: string(found.class), Callee: found.callee, Site: graph.Span(found.site),
			})
		}
	}
	slices.SortStableFunc(all, func(a, b graph.Sink) int { return d.g.Order(a.Node, b.Node) })
	return all
}

// relays returns the calls that `super` makes only in some heir, whose lineage has another contract next.
//
//	contract Token is Capped, Pausable {}  // super.update() in Pausable runs Capped's, and not that of their base
func (d detector) relays() (edges []graph.Edge) {
	for _, s := range d.sources {
		for i := range s.steps {
			st := &s.steps[i]
			if st.binding != next || len(st.targets) != 1 {
				continue
			}
			from := d.functions[index.Def{File: s.File, ID: st.from}.Key()]
			if from == nil || from.owner == nil {
				continue
			}
			seen := map[*function]bool{nil: true, d.functions[st.targets[0].Key()]: true}
			for _, heir := range d.heirs[from.owner] {
				if to := d.method(heir, st.targets[0].signature, from.owner); !seen[to] && (!heir.File.Test || to.File.Test) {
					seen[to] = true
					edges = append(edges, graph.Edge{
						From: d.state.Node(from.Def), To: d.state.Node(to.Def), Site: graph.Span(st.site), Kind: graph.Calls, Confidence: graph.Inferred,
					})
				}
			}
		}
	}
	return edges
}

// examine finds the changes that each entrypoint makes with no check, in any contract that is deployed with it.
func (p *program) examine(ctx context.Context) {
	runs := map[*contract][]*function{}
	var order []*contract
	for _, s := range p.offered {
		for _, fn := range s.functions {
			if fn.visibility == "" || fn.owner == nil || fn.Decl().Is(ir.ReadOnly) {
				continue
			}
			for _, deployed := range p.deployedWith(fn) {
				if runs[deployed] == nil {
					order = append(order, deployed)
				}
				runs[deployed] = append(runs[deployed], fn)
			}
		}
	}
	for _, deployed := range order {
		if ctx.Err() != nil {
			return
		}
		e := &examiner{program: p, deployed: deployed, summaries: map[invocation]*summary{}}
		for _, fn := range runs[deployed] {
			if changes := e.summarise(fn, 0).changes; changes != nil {
				p.unguarded[fn] = joined(p.unguarded[fn], changes)
			}
		}
	}
}

// deployedWith returns the contracts in which a message runs a function. Abstract
// ones count only if there is no other.
func (p *program) deployedWith(fn *function) (found []*contract) {
	for _, heir := range p.heirs[fn.owner] {
		if !heir.File.Test && p.method(heir, fn.signature, nil) == fn {
			found = append(found, heir)
		}
	}
	found = append(found, fn.owner)
	if concrete := slices.DeleteFunc(slices.Clone(found), func(c *contract) bool { return c.Decl().Is(ir.Abstract) }); len(concrete) > 0 {
		return concrete
	}
	return found
}
