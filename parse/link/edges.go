package link

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/layered"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// fileEdges is the shard of one file. It is immutable once it is in an assembly.
type fileEdges struct {
	pass    *pass
	implied []resolve.Implied
	shard   *graph.Shard
	count   graph.Resolution
	proxies []graph.NodeID // each once
	// leans are hashes of what the shard took from other files. It holds until one of them is stale.
	leans []uint32
}

// leanOnDef stands for the number of a declaration's node, and for who overrides it.
func leanOnDef(key uint64) uint32 { return uint32(key) }

// leanOnName stands for the namesakes that a call may be guessed to mean.
func leanOnName(name string) uint32 { return uint32(index.HashOf(name)) }

// leanOnUnit stands for the module that stands for a unit.
func leanOnUnit(unit string) uint32 { return ^leanOnName(unit) }

// draft is a fileEdges whose proxies have no numbers yet. An edge to one of named has, as its To, the
// complement of its position there.
type draft struct {
	*fileEdges
	named []proxy
}

func (d *draft) numberProxies(numbers *layered.Map[proxy, graph.NodeID]) {
	d.proxies = make([]graph.NodeID, len(d.named))
	for i, p := range d.named {
		d.proxies[i] = numbers.Get(p)
	}
	for i := range d.shard.Edges {
		if e := &d.shard.Edges[i]; e.To < 0 {
			e.To = d.proxies[^e.To]
		}
	}
}

// writeEdges gives each file its shard, which is its earlier one unless something in that differs.
func (a *assembler) writeEdges() {
	a.edges = make([]*fileEdges, len(a.timelines))
	index.EachRun(len(a.edges), a.workers, func(i int) {
		if at := a.was(i); at >= 0 {
			old := a.earlier.edges[at]
			if old.pass == a.timelines[i].last() && a.earlier.numberings[at] == a.numberings[i] && !a.stale.HasAny(old.leans) &&
				isSameList(old.implied, a.impliedIn(i)) && !a.guessesOtherwise(old.pass.file) {
				a.edges[i] = old
			}
		}
	})
	var due []int
	var replaced []*fileEdges
	for i, kept := range a.edges {
		if kept != nil {
			continue
		}
		if due = append(due, i); a.was(i) >= 0 {
			replaced = append(replaced, a.earlier.edges[a.was(i)])
		}
	}
	for _, at := range a.changes.Removed {
		replaced = append(replaced, a.earlier.edges[at])
	}
	drafts, writers := make([]draft, len(due)), make([]writer, a.workers)
	index.Each(len(due), a.workers, func(worker, at int) {
		if a.ctx.Err() == nil {
			drafts[at] = writers[worker].write(a, a.timelines[due[at]].last(), a.numberings[due[at]], a.impliedIn(due[at]))
		}
	})
	if a.ctx.Err() != nil {
		return
	}
	a.numberProxies(drafts, replaced)
	for at, i := range due {
		now := drafts[at].fileEdges
		if a.edges[i] = now; a.was(i) >= 0 {
			now.shard = eitherShard(a.earlier.edges[a.was(i)].shard, now.shard)
		}
	}
}

func (a *assembler) impliedIn(file int) []resolve.Implied {
	if a.implied == nil {
		return nil
	}
	return a.implied(file)
}

// isSameList reports whether a list was kept.
func isSameList(old, now []resolve.Implied) bool {
	return len(old) == len(now) && (len(old) == 0 || &old[0] == &now[0])
}

// eitherShard returns old, which may be nil, if it holds the same as now.
func eitherShard(old, now *graph.Shard) *graph.Shard {
	if old != nil && slices.Equal(old.Edges, now.Edges) && reflect.DeepEqual(old.Raises, now.Raises) {
		return old
	}
	return now
}

// writer writes one file's shard at a time, and keeps its room for the next.
type writer struct {
	*assembler
	draft
	numbering *numbering
	ends      []end
	written   []graph.Edge
	positions map[proxy]graph.NodeID // the To of each of named
	guessed   map[guessKey][]namesake
	leaned    index.Hashes
}

// end is a target, numbered.
type end struct {
	node     graph.NodeID
	absent   bool // it is a unit that no edge leads to
	dynamic  bool
	template bool // it is the module of one
	proxy    proxy
	guesses  []namesake
}

func (w *writer) write(a *assembler, p *pass, n *numbering, implied []resolve.Implied) draft {
	if w.positions == nil {
		w.positions, w.guessed = map[proxy]graph.NodeID{}, map[guessKey][]namesake{}
	}
	clear(w.positions)
	clear(w.guessed)
	w.assembler, w.numbering, w.written = a, n, w.written[:0]
	w.draft = draft{fileEdges: &fileEdges{pass: p, implied: implied, shard: &graph.Shard{}}}
	for _, out := range p.outputs() {
		w.ends = w.ends[:0]
		for i := range out.targets {
			w.ends = append(w.ends, w.endOf(&out.targets[i]))
		}
		for _, s := range out.defs {
			w.ends = append(w.ends, w.endOf(&resolve.Target{Def: s}))
		}
		w.writeOutput(out)
		for _, raised := range out.Raises {
			w.addRaise(raised)
		}
	}
	for _, call := range implied {
		to := w.endOf(&resolve.Target{Def: call.To, Receiver: call.Receiver})
		w.written = append(w.written, graph.Edge{
			From: n.node(call.From), To: to.node, Site: graph.Span(call.Site), Kind: graph.Calls, Confidence: graph.Inferred, Dynamic: to.dynamic, Via: call.Via,
		})
	}
	w.shard.Edges, w.leans = slices.Clone(w.written), w.leaned.Drain()
	return w.draft
}

func (w *writer) declared(s index.Def) graph.NodeID {
	w.leaned.Add(leanOnDef(s.Key()))
	if s.File == w.numbering.file {
		return w.numbering.node(s.ID)
	}
	return w.node(s)
}

func (w *writer) endOf(t *resolve.Target) (to end) {
	f := w.numbering.file
	switch t.Kind {
	case resolve.DeclaredTarget:
		to.node, to.dynamic = w.declared(t.Def), w.dispatch.isDynamic(t)
		to.template = t.ID == 0
	case resolve.UnitTarget:
		w.leaned.Add(leanOnUnit(t.Name))
		module, ok := w.modules[index.UnitKey{Family: f.Language.Family, Unit: t.Name}]
		to.node, to.absent = module, !ok || t.Name == f.Unit || f.Rules.UnitsSpanPrograms
	default:
		to.guesses = w.guess(t)
		// A library's value that may be one of ours is external unless we have such a member.
		if to.proxy = (proxy{t.Name, true}); t.Kind == resolve.UnresolvedTarget || len(to.guesses) > 0 {
			to.proxy = proxy{t.Spelled, false}
		}
		if to.proxy.name == "" { // only broken code calls something that has no name
			to.proxy = proxy{name: "…"}
		}
		if to.node = w.positions[to.proxy]; to.node == 0 {
			to.node, w.named = ^graph.NodeID(len(w.named)), append(w.named, to.proxy)
			w.positions[to.proxy] = to.node
		}
	}
	return to
}

func (w *writer) guess(t *resolve.Target) []namesake {
	if t.Called == "" {
		return nil
	}
	key := guessKey{t.Called, t.Member, t.Kind == resolve.ExternalTarget}
	found, known := w.guessed[key]
	if !known {
		w.leaned.Add(leanOnName(t.Called))
		found = w.guesser.candidates(w.numbering.file, key, w.realms)
		w.guessed[key] = found
	}
	return found
}

var causes = [...]graph.Via{ir.ByWorker: graph.ViaJob, ir.ByProtocol: graph.ViaHook, ir.BySupplier: graph.ViaFixture}

func (w *writer) writeOutput(out *output) {
	f := w.numbering.file
	site, outcome := int32(-1), (*int)(nil)
	for _, ed := range out.edges {
		to := &w.ends[out.target(ed)]
		e := graph.Edge{
			From: w.numbering.node(ed.From), To: to.node,
			Kind: ed.Kind, Confidence: ed.Confidence, Reason: ed.Reason, Dynamic: to.dynamic,
		}
		switch {
		case to.absent:
			continue
		case ed.Reversed:
			e.From, e.To = e.To, e.From
		case ed.Kind == graph.Imports:
			e.Site = graph.Span(f.Imports[ed.Site].Span)
		case ed.Site >= 0:
			if e.Site = graph.Span(f.Sites[ed.Site].Span); f.Sites[ed.Site].Cause != 0 {
				e.Via, e.Confidence = causes[f.Sites[ed.Site].Cause], max(e.Confidence, graph.Inferred)
			}
		}
		if to.proxy.name != "" && !to.proxy.external {
			e.Confidence, e.Reason = graph.Uncertain, cmp.Or(e.Reason, graph.UnknownReceiver)
		} else {
			e.Reason = graph.NoReason
		}
		if to.template && ed.Kind == graph.Calls {
			e.Via, e.Confidence = graph.ViaTemplate, max(e.Confidence, graph.Inferred)
		} else if ed.Kind == graph.Calls && ed.Site >= 0 && f.Sites[ed.Site].Keyed {
			e.Via, e.Confidence = graph.ViaEvent, max(e.Confidence, graph.Inferred)
		}
		w.written = append(w.written, e)
		if ed.Kind == graph.Calls {
			if ed.Site != site {
				site, outcome = ed.Site, nil
				w.count.CallSites++
			}
			outcome = w.recount(outcome, to, ed)
		}
		if len(to.guesses) > 0 {
			e.Reason, e.Dynamic = graph.NoReason, false
			for guess := range bestGuesses(to.guesses, index.Expr{File: f, ID: f.Sites[ed.Site].Expr}) {
				e.To = guess
				w.written = append(w.written, e)
			}
		}
	}
}

// recount files a call site under the best that became of it: resolved, else
// unresolved, else external.
func (w *writer) recount(outcome *int, to *end, ed edge) *int {
	next := &w.count.Unresolved
	switch {
	case to.proxy.name == "" && ed.Confidence != graph.Uncertain:
		next = &w.count.Resolved
	case outcome == &w.count.Resolved || outcome != nil && to.proxy.external:
		return outcome
	case to.proxy.external:
		next = &w.count.External
	}
	if outcome != nil {
		*outcome--
	}
	*next++
	return next
}

// addRaise adds a raised type, with the names that it can also be caught as.
func (w *writer) addRaise(r resolve.Raise) {
	typ := graph.Type{Name: r.Name}
	for i, t := range r.Types {
		name := t.Name
		if t.Kind == resolve.DeclaredTarget {
			name = w.nodes[w.declared(t.Def)].ID
		}
		if i == 0 {
			typ.Module = strings.TrimRight(strings.TrimSuffix(name, r.Name), ".:")
		} else {
			typ.Supertypes = append(typ.Supertypes, name)
		}
	}
	if name := w.numbering.file.Rules.RaiseName; name != "" && name != r.Name {
		typ.Supertypes = append(typ.Supertypes, name)
	}
	n := w.numbering.node(r.From)
	if !slices.ContainsFunc(w.shard.Raises[n], func(t graph.Type) bool { return t.Name == typ.Name && t.Module == typ.Module }) {
		if w.shard.Raises == nil {
			w.shard.Raises = map[graph.NodeID][]graph.Type{}
		}
		w.shard.Raises[n] = append(w.shard.Raises[n], typ)
	}
}
