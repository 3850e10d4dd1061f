package link

import (
	"cmp"
	"math"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// pass is the result of resolving one file against one flow table. It is immutable.
type pass struct {
	file *file
	// stable comes from the tasks that read no flow, and is shared by a file's passes.
	stable   *output
	volatile *output
	repeated []int32 // the tasks behind volatile, which a later pass runs again

	dependencies []dependency
	questions    []question
	readings     []reading
}

func (p *pass) outputs() [2]*output { return [2]*output{p.stable, p.volatile} }

// output is what some of a file's tasks found.
type output struct {
	edges   []edge
	targets []target
	flows   []flow
	notes
}

// notes is what a task finds beside edges and flows.
type notes struct {
	raises       []raise
	types        []typeSummary
	handlers     []handler
	observations []observation
}

// edge is an edge whose ends are not yet numbered.
type edge struct {
	site       int32 // into Sites; for an import, into Imports; else -1
	from       ir.DeclID
	to         int32 // into targets
	kind       graph.EdgeKind
	confidence graph.Confidence
	reason     graph.Reason
	reversed   bool // it leads from the target
}

// target is the far end of an edge: a declaration, a unit or a proxy.
type target struct {
	sym
	receiver sym    // the declared type of the receiver, if the call may be dispatched
	name     string // of the unit, or the external name
	spelled  string // the callee as written, should it be unresolved
	called   string // the name to guess by, if the proxy may stand for something of ours
	kind     targetKind
	member   bool // the callee was written as a member
}

type targetKind uint8

const (
	declaredTarget targetKind = iota
	unitTarget
	externalTarget
	unresolvedTarget
)

type raise struct {
	from ir.DeclID
	typ  graph.Type
}

// run resolves a file. After its first pass, only the tasks that read flows run again.
func (e *evaluator) run(f *file, table flows, history []*pass) *pass {
	p := &pass{file: f, stable: &output{}, volatile: &output{}}
	e.pass, e.table, e.family = p, table, e.index.families[f.language.Family]
	e.cells = append(e.cells[:0], cell{})
	e.ownCells = append(e.ownCells[:0], make([]int32, len(f.Exprs))...)
	e.touch(f)
	if len(history) == 0 {
		for task := range int32(len(f.Sites) + len(f.Stores) + len(f.outward) + len(f.Decls)) {
			if e.perform(task); e.volatile {
				p.repeated = append(p.repeated, task)
				e.keep(p.volatile)
			} else {
				e.keep(p.stable)
			}
		}
	} else {
		p.stable, p.repeated = history[0].stable, history[0].repeated
		for _, task := range p.repeated {
			e.perform(task)
			e.keep(p.volatile)
		}
	}
	e.finish()
	return p
}

func (e *evaluator) perform(task int32) {
	f, i := e.pass.file, int(task)
	e.fuel, e.volatile, e.lowest = siteFuel, false, math.MaxInt32
	defer e.dropProvisional(0)
	if i < len(f.Sites) {
		e.visit(task)
	} else if i -= len(f.Sites); i < len(f.Stores) {
		e.store(f, f.Stores[i].Target, f.Stores[i].Value)
	} else if i -= len(f.Stores); i < len(f.outward) {
		e.assignOutward(&f.Binds[f.outward[i]])
	} else {
		e.relate(sym{f, ir.DeclID(i - len(f.outward))})
	}
}

// assignOutward sends a value to a variable that another file declares.
func (e *evaluator) assignOutward(b *ir.Bind) {
	f := e.pass.file
	if values := e.carried(e.eval(f, b.Value)); len(values) > 0 {
		for _, v := range e.lookup(f, b.Name, use{scope: b.Scope, at: b.At}, valueSpace) {
			if v.kind == flowing && v.index == fieldSlot {
				e.send(*v.with(0, v.flags), values)
			}
		}
	}
}

// pending is what the current task has found.
type pending struct {
	edges []pendingEdge
	flows []flow
	notes
}

type pendingEdge struct {
	edge
	target target
}

func (e *evaluator) emit(f flow) { e.found.flows = append(e.found.flows, f) }

// link adds an edge. Of two to one target from one task, the surer stays.
func (e *evaluator) link(ed edge, to target) {
	for i := range e.found.edges {
		if known := &e.found.edges[i]; known.target.sym == to.sym && known.target.name == to.name && known.kind == ed.kind &&
			known.from == ed.from && known.site == ed.site {
			known.confidence = min(known.confidence, ed.confidence)
			if known.target.receiver != to.receiver { // dispatched for either receiver
				known.target.receiver = to.sym
			}
			return
		}
	}
	e.found.edges = append(e.found.edges, pendingEdge{ed, to})
}

// keep moves what the current task found into an output.
func (e *evaluator) keep(out *output) {
	for _, found := range e.found.edges {
		key := keptTarget{out, found.target}
		i, ok := e.targets[key]
		if !ok {
			i = int32(len(out.targets))
			e.targets[key], out.targets = i, append(out.targets, found.target)
		}
		found.to = i
		out.edges = append(out.edges, found.edge)
	}
	for _, f := range e.found.flows {
		if key := (keptFlow{out, f.into, f.value.hash}); !e.sent[key] {
			e.sent[key], out.flows = true, append(out.flows, f)
		}
	}
	out.raises, out.types = append(out.raises, e.found.raises...), append(out.types, e.found.types...)
	out.handlers, out.observations = append(out.handlers, e.found.handlers...), append(out.observations, e.found.observations...)
	e.found = pending{edges: e.found.edges[:0], flows: e.found.flows[:0]}
}

type keptTarget struct {
	in *output
	target
}

type keptFlow struct {
	in    *output
	into  slot
	value uint64
}

// finish trims what the pass keeps, and forgets the rest.
func (e *evaluator) finish() {
	p := e.pass
	for _, d := range p.dependencies {
		e.depended[d/64] = 0
	}
	slices.SortFunc(p.readings, func(a, b reading) int { return cmp.Compare(a.slot, b.slot) })
	p.readings = slices.Clone(slices.Compact(p.readings))
	clear(e.cells)
	clear(e.cellOf)
	clear(e.targets)
	clear(e.sent)
}
