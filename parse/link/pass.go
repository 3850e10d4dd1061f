package link

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/cfg"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// pass is the result of resolving one file against one flow table. It is immutable.
type pass struct {
	file *file
	// before is the pass that this one brings up to date, if it is not the file's first.
	before *pass
	// stable comes from the tasks that read no flow, and is shared by a file's passes.
	stable   *output
	volatile *output
	tasks    []volatileTask // those behind volatile

	dependencies []dependency
	questions    []question
	readings     []reading
}

// volatileTask is a task that read flows, and so runs again when they change.
type volatileTask struct {
	task int32
	read slotMask
	*pending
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
	faults       []graph.Omission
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

// run resolves a file. After its first pass, only the tasks whose flows changed run again.
func (e *evaluator) run(f *file, table flows, before *pass) *pass {
	p := &pass{file: f, before: before, stable: &output{}, volatile: &output{}}
	e.pass, e.table, e.family = p, table, e.index.families[f.language.Family]
	e.cells = append(e.cells[:0], cell{})
	e.ownCells = append(e.ownCells[:0], make([]int32, len(f.Exprs))...)
	e.cellOf.reset()
	e.forgetKept()
	e.touch(f)
	if before == nil {
		e.runAll()
	} else {
		e.runChanged(before)
	}
	for _, t := range p.tasks {
		if t.pending != nil {
			e.keep(p.volatile, t.pending)
		}
	}
	e.finish()
	return p
}

func (e *evaluator) runAll() {
	p, f := e.pass, e.pass.file
	e.scratch.edges, e.scratch.targets = e.scratch.edges[:0], e.scratch.targets[:0]
	out := output{edges: e.scratch.edges, targets: e.scratch.targets}
	for task := range int32(len(f.Sites) + len(f.Stores) + len(f.outward) + len(f.Decls)) {
		if e.perform(task); e.read != (slotMask{}) {
			p.tasks = append(p.tasks, volatileTask{task, e.read, e.found.clone()})
		} else {
			e.keep(&out, &e.found)
		}
	}
	e.scratch.edges, e.scratch.targets = out.edges, out.targets
	out.edges, out.targets = slices.Clone(out.edges), slices.Clone(out.targets)
	*p.stable = out
	e.forgetKept()
}

func (e *evaluator) runChanged(before *pass) {
	p := e.pass
	p.stable, p.tasks, p.readings = before.stable, slices.Clone(before.tasks), slices.Clone(before.readings)
	var changed slotMask
	for i, r := range p.readings {
		if p.readings[i].hash = e.table.hash(r.slot); p.readings[i] != r {
			changed = changed.or(maskOf(r.slot))
		}
	}
	for i, t := range p.tasks {
		if t.read.meets(changed) {
			e.perform(t.task)
			p.tasks[i] = volatileTask{t.task, e.read, e.found.clone()}
		}
	}
}

func (e *evaluator) perform(task int32) {
	f, i := e.pass.file, int(task)
	e.fuel, e.read, e.lowest = siteFuel, slotMask{}, math.MaxInt32
	e.found = pending{edges: e.found.edges[:0], flows: e.found.flows[:0]}
	defer func() {
		if cause := recover(); cause != nil { // a fault of ours costs one site, and is reported
			fault := graph.Omission{Path: f.path, Reason: Fault, Detail: fmt.Sprint(cause)}
			if int(task) < len(f.Sites) {
				fault.Line = int(f.Sites[task].Span.Line)
			}
			e.depth, e.found = 0, pending{notes: notes{faults: []graph.Omission{fault}}}
		}
		e.dropProvisional(0)
	}()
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

// clone returns a copy that outlives the task, or nil if nothing was found.
func (p *pending) clone() *pending {
	if len(p.edges)+len(p.flows)+len(p.raises)+len(p.types)+len(p.handlers)+len(p.observations)+len(p.faults) == 0 {
		return nil
	}
	return &pending{append([]pendingEdge(nil), p.edges...), append([]flow(nil), p.flows...), p.notes}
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

// keep adds what a task found to an output.
func (e *evaluator) keep(out *output, found *pending) {
	for _, ed := range found.edges {
		i := e.targets.place(ed.target.hash())
		if *i == 0 {
			out.targets = append(out.targets, ed.target)
			*i = int32(len(out.targets))
		}
		ed.to = *i - 1
		out.edges = append(out.edges, ed.edge)
	}
	for _, f := range found.flows {
		if sent := e.sent.place(mix(uint64(f.into), f.value.hash)); *sent == 0 {
			*sent, out.flows = 1, append(out.flows, f)
		}
	}
	out.faults = append(out.faults, found.faults...)
	out.raises, out.types = append(out.raises, found.raises...), append(out.types, found.types...)
	out.handlers, out.observations = append(out.handlers, found.handlers...), append(out.observations, found.observations...)
}

func (e *evaluator) forgetKept() {
	e.targets.reset()
	e.sent.reset()
}

func (t *target) hash() uint64 {
	h := uint64(t.kind)<<1 | uint64(isOne(t.member))
	if t.file == nil {
		return mix(mix(mix(h, hashOf(t.name)), hashOf(t.spelled)), hashOf(t.called))
	}
	if h = mix(h, t.key()); t.receiver.file != nil {
		h = mix(h, t.receiver.key())
	}
	return h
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
	clear(e.variables)
	maps.DeleteFunc(e.graphs, func(s sym, _ *cfg.Graph) bool { return s.id != 0 })
}
