package resolve

import (
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// The reasons of the diagnostics that tasks give.
const (
	// Fault is for a place that the resolver failed on.
	Fault = "resolver fault"
	// BoundReached is for a place, other than a call, where a bound cut the work short.
	BoundReached = graph.BoundReached
)

// Task is one piece of the work on a file: a site, a store, an assignment to another file's
// variable, or a declaration.
type Task int32

// Tasks returns how many tasks a file has. They are numbered from zero.
func Tasks(f *index.File) Task {
	return Task(len(f.Sites) + len(f.Stores) + len(f.Outward) + len(f.Decls))
}

// Findings is what a task found.
type Findings struct {
	Edges []Link
	Flows []value.Flow
	Notes
}

// Notes is what tasks find beside edges and flows.
type Notes struct {
	Raises      []Raise
	Types       []TypeSummary
	Watched     []int32 // the sites that call something which is Watched
	Diagnostics []graph.Omission
}

// Add appends other notes.
func (n *Notes) Add(other *Notes) {
	n.Raises, n.Types = append(n.Raises, other.Raises...), append(n.Types, other.Types...)
	n.Watched, n.Diagnostics = append(n.Watched, other.Watched...), append(n.Diagnostics, other.Diagnostics...)
}

// Clone returns a copy that outlives the task, or nil if nothing was found.
func (f *Findings) Clone() *Findings {
	if len(f.Edges)+len(f.Flows)+len(f.Raises)+len(f.Types)+len(f.Watched)+len(f.Diagnostics) == 0 {
		return nil
	}
	return &Findings{append([]Link(nil), f.Edges...), append([]value.Flow(nil), f.Flows...), f.Notes}
}

// Link is an edge with its far end.
type Link struct {
	Edge
	To Target
}

// Edge is the near end of an edge, and what it says.
type Edge struct {
	Site       int32 // into Sites; for an import, into Imports; else -1
	From       ir.DeclID
	Kind       graph.EdgeKind
	Confidence graph.Confidence
	Reason     graph.Reason
	Reversed   bool // it leads from the target
}

// Target is the far end of an edge: a declaration, a unit or a proxy.
type Target struct {
	index.Def
	Receiver index.Def // the declared type of the receiver, if the call may be dispatched
	Name     string    // of the unit, or the external name
	Spelled  string    // the callee as written, should it be unresolved
	Called   string    // the name to guess by, if the proxy may stand for something of ours
	Kind     TargetKind
	Member   bool // the callee was written as a member
}

// TargetKind is what sort of thing a Target is.
type TargetKind uint8

// The kinds of target.
const (
	DeclaredTarget TargetKind = iota
	UnitTarget
	ExternalTarget
	UnresolvedTarget
)

// Hash tells targets apart.
func (t *Target) Hash() uint64 {
	h := uint64(t.Kind)<<1 | uint64(index.OneIf(t.Member))
	if t.File == nil {
		return index.Mix(index.Mix(index.Mix(h, index.HashOf(t.Name)), index.HashOf(t.Spelled)), index.HashOf(t.Called))
	}
	if h = index.Mix(h, t.Key()); t.Receiver.File != nil {
		h = index.Mix(h, t.Receiver.Key())
	}
	return h
}

// Perform does a task of the current file. It returns what it found, which is valid until the
// next task, and the slots that it read. A fault of ours costs that one task, and is reported.
func (e *Evaluator) Perform(task Task) (found *Findings, slots memo.Mask) {
	f, i := e.view.File, int(task)
	e.cells.BeginTask()
	e.tasks.found = Findings{Edges: e.tasks.found.Edges[:0], Flows: e.tasks.found.Flows[:0]}
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("the resolver failed", "file", f.Path, "cause", cause, "stack", string(debug.Stack()))
			fault := graph.Omission{Path: f.Path, Reason: Fault, Detail: fmt.Sprint(cause)}
			if int(task) < len(f.Sites) {
				fault.Line = int(f.Sites[task].Span.Line)
			}
			e.tasks.found = Findings{Notes: Notes{Diagnostics: []graph.Omission{fault}}}
		}
		found, slots = &e.tasks.found, e.cells.Trace.Slots
	}()
	if i < len(f.Sites) {
		e.tasks.visit(int32(task))
	} else if i -= len(f.Sites); i < len(f.Stores) {
		e.flows.store(f, &f.Stores[i])
	} else if i -= len(f.Stores); i < len(f.Outward) {
		e.flows.assignOutward(&f.Binds[f.Outward[i]])
	} else {
		e.tasks.relate(index.Def{File: f, ID: ir.DeclID(i - len(f.Outward))})
	}
	return
}

// link adds an edge. Of two to one target from one site, the surer stays.
func (e *tasks) link(ed Edge, to Target) {
	for i := len(e.found.Edges) - 1; i >= 0 && e.found.Edges[i].Site == ed.Site; i-- {
		if known := &e.found.Edges[i]; known.To.Def == to.Def && known.To.Name == to.Name && known.Kind == ed.Kind && known.From == ed.From {
			known.Confidence = min(known.Confidence, ed.Confidence)
			if known.To.Receiver != to.Receiver { // dispatched for either receiver
				known.To.Receiver = to.Def
			}
			return
		}
	}
	e.found.Edges = append(e.found.Edges, Link{ed, to})
}
