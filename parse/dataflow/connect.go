package dataflow

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// links is what the graph adds to the reading of a call.
type links struct {
	wired                   []wire
	guesses                 []*function
	variants                []*function // by target, if the call runs any
	spliced                 []string    // it runs a statement into which these are pasted: `order.column`
	isDispatched, isGuessed bool
}

// wire is a function that a framework runs. One that is Written is a script that is included.
type wire struct {
	to  *function
	via graph.Via
}

// inclusion is that of a script whose path is constant.
type inclusion struct {
	line uint32
	wire
}

// The most methods that one call is followed into, and the most scripts.
const maxImplementations, maxScripts = 1024, 16

// In a graph of over maxSmallGraph nodes, a call with over fewImplementations is followed into none: they would lead to all the code.
const maxSmallGraph, fewImplementations = 100_000, 64

func (p *program) isTooWide(overriders []graph.NodeID) bool {
	return len(overriders) > fewImplementations && p.graph.NodeCount() > maxSmallGraph
}

func dispatchKey(method uint64) uint64 { return index.Mix(method, 1) }

// carriesData reports whether a wired edge gives its target something of its site's.
func carriesData(via graph.Via) bool {
	return via == graph.ViaEvent || via == graph.ViaJob || via == graph.ViaTemplate || via == graph.ViaQueue
}

// splices returns what is pasted into the statement that a method stands for, if it does.
func (p *program) splices(method graph.NodeID) []string {
	if p.graph.Node(method).Is(graph.Abstract) {
		for _, s := range p.graph.SinksIn(method) {
			return strings.Fields(s.Spliced)
		}
	}
	return nil
}

// edgesOf yields the edges of a function that its reading does not tell of, each with its call or nil.
func (p *program) edgesOf(f *function) iter.Seq2[*graph.Edge, *call] {
	return func(yield func(*graph.Edge, *call) bool) {
		file, placed := p.files[f.def.File.Path], map[*graph.Edge]bool{}
		for i := range f.body.calls {
			if c := &f.body.calls[i]; c.site.Line != 0 {
				for _, e := range file.edges[graph.Span(c.site)] {
					if placed[e] = true; e.Via != graph.ViaMiddleware && !yield(e, c) {
						return
					}
				}
			}
		}
		if own := file.functionAt[f.node]; own == nil || own.def != f.def {
			return
		}
		for e := range p.graph.Out(f.node) {
			isInclusion := e.Kind == graph.Imports && f.book.has(flow.SharesScriptVariables)
			if (isInclusion || e.Kind == graph.Calls && (e.Via == graph.ViaMiddleware || e.Via != graph.Written && !placed[e])) && !yield(e, nil) {
				return
			}
		}
	}
}

// doubles finds the files of mocks that a language does not take for tests.
var doubles = regexp.MustCompile(`(?:^|[/_.])(?:mocks?|fakes?)[/_.]`)

// overridersOf returns the methods outside tests that may run in the place of one.
func (p *program) overridersOf(method graph.NodeID) (found []graph.NodeID) {
	for e := range p.graph.Out(method) {
		if e.Kind == graph.Dispatches && e.Confidence != graph.Uncertain && !p.graph.Node(e.To).Is(graph.Test|graph.Abstract) &&
			!doubles.MatchString(p.graph.Node(e.To).File) {
			if found = append(found, e.To); len(found) > maxImplementations {
				break
			}
		}
	}
	return found
}

// scriptsAt returns the files that some paths, which may have holes, stand for.
func (p *program) scriptsAt(from string, paths []string) (found []string) {
	for _, path := range paths {
		end := path[strings.LastIndex(path, hole)+1:]
		if i := strings.LastIndex(end, "./"); i >= 0 {
			end = end[i+2:]
		}
		if end = strings.TrimPrefix(end, "/"); !strings.Contains(end, ".") || strings.HasPrefix(end, ".") {
			continue
		}
		best := ""
		for _, f := range p.filesNamed(end[strings.LastIndex(end, "/")+1:]) {
			if strings.HasSuffix("/"+f, "/"+end) && (best == "" || index.SharedFolders(from, f) > index.SharedFolders(from, best)) {
				best = f
			}
		}
		if best != "" && len(found) < maxScripts && !slices.Contains(found, best) {
			found = append(found, best)
		}
	}
	return found
}

func (p *program) filesNamed(name string) []string {
	if p.byName == nil {
		p.byName = map[string][]string{}
		for _, f := range p.state.Files() {
			last := f.Path[strings.LastIndex(f.Path, "/")+1:]
			p.byName[last] = append(p.byName[last], f.Path)
		}
	}
	return p.byName[name]
}

// addPaths adds those of the files that a function must be connected to.
func (p *program) addPaths(paths []string, f *function) []string {
	add := func(path string) {
		if _, isKnown := p.files[path]; !isKnown {
			paths = append(paths, path)
		}
	}
	if f.implementations != nil {
		return paths
	}
	for _, c := range f.body.calls {
		for _, t := range c.targets {
			add(t.file)
		}
		for _, script := range p.scriptsAt(f.def.File.Path, c.scripts) {
			add(script)
		}
	}
	for _, m := range f.body.meanings {
		if m.getter != nil {
			add(m.getter.file)
		}
	}
	for e := range p.edgesOf(f) {
		if e.Confidence == graph.Uncertain && !p.guesses {
			continue
		}
		if add(p.graph.Node(e.To).File); e.Dynamic && !p.dispatched[e.To] {
			p.dispatched[e.To] = true
			if overriders := p.overridersOf(e.To); !p.isTooWide(overriders) {
				for _, n := range overriders {
					add(p.graph.Node(n).File)
				}
			}
		}
	}
	return paths
}

// connect finds the callees of a function, and wants them. Their files are at hand.
func (p *program) connect(f *function) {
	if f.implementations != nil {
		return
	}
	f.links = map[ir.ExprID]links{}
	for _, c := range f.body.calls {
		for i := range c.targets {
			callee := p.variantFor(f, &c, &c.targets[i])
			if p.needs(f, callee) && callee.constants != nil {
				l := f.links[c.at]
				l.variants = append(append(l.variants, make([]*function, i-len(l.variants))...), callee)
				f.links[c.at] = l
			}
		}
		for _, script := range p.scriptsAt(f.def.File.Path, c.scripts) {
			if to := p.functions[index.Def{File: p.files[script].File}.Key()]; p.needs(f, to) {
				l := f.links[c.at]
				l.wired = append(l.wired, wire{to, graph.Written})
				f.links[c.at] = l
			}
		}
	}
	for _, m := range f.body.meanings {
		if m.getter != nil {
			p.needs(f, p.functions[m.getter.function])
		}
	}
	for _, inner := range p.files[f.def.File.Path].within[f.def.ID] {
		p.needs(f, inner)
	}
	for e, c := range p.edgesOf(f) {
		if e.Confidence == graph.Uncertain && !p.guesses {
			if node := p.graph.Node(e.To); c != nil && isGuess(c, e) && node.Kind.IsCallable() && !node.Is(graph.Test) {
				l := f.links[c.at]
				l.isGuessed = true
				f.links[c.at] = l
			}
		} else if to := p.functionAt(e.To); to != nil && c != nil {
			f.links[c.at] = p.linked(f, c, e, to)
		} else if to != nil {
			p.attach(f, e, to)
		}
	}
	for _, c := range f.body.calls {
		if slices.ContainsFunc(c.models, func(m *model) bool { return m.Does == flow.Shows }) {
			l := f.links[c.at]
			l.wired = append(l.wired, f.links[receiverOf(f.def.File, c.at)].wired...)
			f.links[c.at] = l
		}
	}
	slices.SortFunc(f.includes, func(a, b inclusion) int { return int(a.line) - int(b.line) })
}

func (p *program) needs(f, callee *function) bool {
	if p.want(callee); callee != nil {
		f.callees = append(f.callees, callee)
	}
	return callee != nil
}

// isPlainText reports whether a call renders a template into a string that is no page, such as a message.
func (p *program) isPlainText(c *call, template *function) bool {
	renders := func(c call) bool {
		return slices.ContainsFunc(c.models, func(m *model) bool { return m.Does == flow.RendersText })
	}
	wraps := func(t target) bool {
		return p.functions[t.function] != nil && slices.ContainsFunc(p.functions[t.function].body.calls, renders)
	}
	return (renders(*c) || slices.ContainsFunc(c.targets, wraps)) &&
		slices.ContainsFunc(template.def.File.Marks, func(m ir.Mark) bool { return m.Kind == ir.PlainText })
}

// isGuess reports whether an uncertain edge is all that is known of a call.
func isGuess(c *call, e *graph.Edge) bool {
	return e.Via == graph.Written && len(c.targets) == 0 && len(c.models) == 0
}

// linked returns the links of a call, with those of one more edge.
func (p *program) linked(f *function, c *call, e *graph.Edge, to *function) links {
	l := f.links[c.at]
	l.spliced = append(l.spliced, p.splices(e.To)...)
	switch {
	case e.Via != graph.Written:
		if e.Confidence != graph.Uncertain && e.Via != graph.ViaHTTP && e.Via != graph.ViaRPC && p.needs(f, to) && carriesData(e.Via) && !p.isPlainText(c, to) {
			l.wired = append(l.wired, wire{to, e.Via})
		}
	case e.Confidence == graph.Uncertain:
		if isGuess(c, e) {
			p.want(to)
			l.guesses, f.guessed = append(l.guesses, to), append(f.guessed, to)
		}
	case e.Dynamic:
		l.isDispatched = p.needs(f, p.dispatchOf(to)) || l.isDispatched
	}
	return l
}

// attach adds an edge that belongs to no call.
func (p *program) attach(f *function, e *graph.Edge, to *function) {
	switch {
	case e.Kind == graph.Imports:
		if p.needs(f, to) {
			f.includes = append(f.includes, inclusion{e.Site.Line, wire{to, graph.Written}})
		}
	case e.Via == graph.ViaMiddleware:
		p.want(to)
		f.middleware = append(f.middleware, to)
	case e.Confidence != graph.Uncertain && e.Via != graph.ViaHTTP && e.Via != graph.ViaRPC:
		if p.needs(f, to) && e.Via == graph.ViaTemplate {
			f.closing = append(f.closing, wire{to, e.Via})
		}
	}
}

// dispatchOf returns the function that stands for a method and all that override it, or nil if nothing does.
func (p *program) dispatchOf(method *function) *function {
	if known := p.functions[dispatchKey(method.key)]; known != nil {
		return known
	}
	all := &function{key: dispatchKey(method.key), def: method.def, node: method.node, book: method.book, reading: method.reading, body: method.body}
	overriders := p.overridersOf(method.node)
	if p.isTooWide(overriders) {
		all.implementations, all.cutDispatch, p.functions[all.key] = []*function{}, "it has too many implementations to follow", all
		return all
	} else if len(overriders) > maxImplementations {
		overriders, all.cutDispatch = overriders[:maxImplementations], fmt.Sprintf("only %d of its implementations are followed", maxImplementations)
	}
	if !p.graph.Node(method.node).Is(graph.Abstract) {
		p.needs(all, method)
	}
	for _, n := range overriders {
		p.needs(all, p.functionAt(n))
	}
	if all.implementations = all.callees; all.implementations == nil {
		return nil
	}
	p.functions[all.key] = all
	return all
}
