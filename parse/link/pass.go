package link

import (
	"slices"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// pass is the result of resolving one file against the flows of one round. It is immutable.
type pass struct {
	file *index.File
	// before is the pass that this one brings up to date, if it is not the file's first.
	before    *pass
	stable    *output // shared by a file's passes
	volatile  *output
	tasks     []volatileTask // those behind volatile
	reads     resolve.Reads
	contents  resolve.Contents
	abandoned resolve.Abandoned // by the passes after it
	rework    int               // the work of this pass and of those before it, but the first
}

// volatileTask is a task that read flows, and so runs again when they change.
type volatileTask struct {
	task  resolve.Task
	slots memo.Mask
	found *resolve.Findings // nil if it found nothing
}

// outputs returns the stable output and the volatile one. Those of no pass are empty.
func (p *pass) outputs() [2]*output {
	if p == nil {
		return [2]*output{&noOutput, &noOutput}
	}
	return [2]*output{p.stable, p.volatile}
}

var noOutput output

// output is what some of a file's tasks found, with each target and flow once.
type output struct {
	edges   []edge
	defs    []index.Def // the targets that are a declaration and no more, as most are. They take a fifth of the room
	targets []resolve.Target
	flows   []value.Flow
	resolve.Notes
}

// edge is an edge whose ends are not yet numbered.
type edge struct {
	resolve.Edge
	to int32 // into targets, counting from 1; if negative, into defs
}

// target returns the position of the target of an edge, where defs follow targets.
func (out *output) target(ed edge) int {
	if ed.to < 0 {
		return len(out.targets) - int(ed.to) - 1
	}
	return int(ed.to) - 1
}

// runner runs one pass at a time.
type runner struct {
	*resolve.Evaluator
	stopped       *atomic.Bool
	scratch       output       // room for a pass's edges, which it keeps at their exact size
	targets, sent memo.Numbers // what the output being filled has
}

// run resolves a file. After its first pass, only the tasks whose flows changed run again.
func (r *runner) run(f *index.File, flows value.Flows, before *pass) *pass {
	p := &pass{file: f, before: before}
	r.Begin(f, flows)
	if before == nil {
		r.runAll(p)
	} else {
		r.Abandon(before.abandoned)
		r.runChanged(p)
		p.rework, p.abandoned = before.rework+r.Work(), r.Abandoned()
	}
	p.contents = r.Contents()
	p.reads = r.End()
	return p
}

func (r *runner) runAll(p *pass) {
	out := r.emptyOutput()
	for task := range resolve.Tasks(p.file) {
		if r.stopped.Load() {
			break
		}
		if found, slots := r.Perform(task); slots.IsEmpty() {
			r.keep(&out, found)
		} else {
			p.tasks = append(p.tasks, volatileTask{task, slots, found.Clone()})
		}
	}
	p.stable = r.trimmed(out)
	r.keepVolatile(p)
}

func (r *runner) runChanged(p *pass) {
	p.stable, p.tasks, p.volatile = p.before.stable, p.before.tasks, p.before.volatile
	changed := r.Recheck(p.before.contents)
	if changed.IsEmpty() {
		return
	}
	p.tasks = slices.Clone(p.tasks)
	for i, t := range p.tasks {
		if t.slots.Meets(changed) && !r.stopped.Load() {
			found, slots := r.Perform(t.task)
			p.tasks[i] = volatileTask{t.task, slots, found.Clone()}
		}
	}
	r.keepVolatile(p)
}

// keepVolatile gathers what the volatile tasks last found.
func (r *runner) keepVolatile(p *pass) {
	if p.volatile = &noOutput; len(p.tasks) == 0 {
		return
	}
	out := r.emptyOutput()
	for _, t := range p.tasks {
		if t.found != nil {
			r.keep(&out, t.found)
		}
	}
	p.volatile = r.trimmed(out)
}

// emptyOutput returns one that fills the runner's room.
func (r *runner) emptyOutput() output {
	r.targets.Reset()
	r.sent.Reset()
	return output{edges: r.scratch.edges[:0], defs: r.scratch.defs[:0], targets: r.scratch.targets[:0], flows: r.scratch.flows[:0]}
}

// trimmed returns a copy of an output at its exact size, and takes back the room.
func (r *runner) trimmed(out output) *output {
	r.scratch = output{edges: out.edges, defs: out.defs, targets: out.targets, flows: out.flows}
	out.edges, out.defs, out.targets, out.flows = slices.Clone(out.edges), slices.Clone(out.defs), slices.Clone(out.targets), slices.Clone(out.flows)
	return &out
}

// keep adds what a task found to an output.
func (r *runner) keep(out *output, found *resolve.Findings) {
	for i := range found.Edges {
		link := &found.Edges[i]
		number := r.targets.Place(link.To.Hash())
		if *number == 0 && link.To == (resolve.Target{Def: link.To.Def}) {
			out.defs = append(out.defs, link.To.Def)
			*number = -int32(len(out.defs))
		} else if *number == 0 {
			out.targets = append(out.targets, link.To)
			*number = int32(len(out.targets))
		}
		out.edges = append(out.edges, edge{link.Edge, *number})
	}
	for _, f := range found.Flows {
		if sent := r.sent.Place(f.Hash()); *sent == 0 {
			*sent, out.flows = 1, append(out.flows, f)
		}
	}
	out.Add(&found.Notes)
}
