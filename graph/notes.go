package graph

import (
	"maps"
	"slices"
	"sync"
)

// AnnotationKind is what an annotation says of its node.
type AnnotationKind uint8

// The kinds of annotation.
const (
	Assumption AnnotationKind = iota
	Precondition
	Postcondition
	Invariant
	BlastRadius
	PrivilegeBoundary
	TaintPropagation
	Finding
	AuditNote
)

var annotationKindNames = []string{
	Assumption: "assumption", Precondition: "precondition", Postcondition: "postcondition", Invariant: "invariant",
	BlastRadius: "blast_radius", PrivilegeBoundary: "privilege_boundary", TaintPropagation: "taint_propagation",
	Finding: "finding", AuditNote: "audit_note",
}

func (k AnnotationKind) String() string { return annotationKindNames[k] }

// MarshalText returns the kind's name.
func (k AnnotationKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kind's name.
func (k *AnnotationKind) UnmarshalText(text []byte) error {
	return named(k, "annotation kind", annotationKindNames, text)
}

// Names lists the names of all kinds of annotation.
func (AnnotationKind) Names() []string { return slices.Clone(annotationKindNames) }

// IsFinding reports whether the kind is a finding or an audit note.
func (k AnnotationKind) IsFinding() bool { return k == Finding || k == AuditNote }

// IsGenerated reports whether pre-analysis makes annotations of the kind.
func (k AnnotationKind) IsGenerated() bool {
	return k == BlastRadius || k == PrivilegeBoundary || k == TaintPropagation
}

// Annotation is a statement about a node.
type Annotation struct {
	Kind        AnnotationKind `json:"kind"`
	Description string         `json:"description"`
	Source      string         `json:"source"`
}

// Note is an annotation that a user made or imported, in a form that outlives any one graph.
type Note struct {
	Annotation
	Anchor    Anchor   `json:"anchor"`
	BodyHash  Digest   `json:"body_hash,omitempty"` // of the node when the note was made
	Line      uint32   `json:"line,omitempty"`      // within the node, from 1; zero if it is about the whole
	Subgraphs []string `json:"subgraphs,omitempty"` // that it puts its node in
	Resolved  bool     `json:"resolved,omitempty"`
	Origin    string   `json:"origin,omitempty"` // the snapshot that it was taken from, if it was not made here

	// Others says where the node is in other work trees, and where it was before; the latest first.
	Others []Anchor `json:"other_anchors,omitempty"`
	// Category is that of the SARIF run that gave the note, with a slash at its end even if it is empty.
	Category string `json:"category,omitempty"`
	// ImportedFrom is the weAudit file that gave the note: from the root if it is within, else absolute.
	ImportedFrom string `json:"imported_from,omitempty"`
}

// Anchors returns a new list of the note's Anchor and Others.
func (note *Note) Anchors() []Anchor { return append([]Anchor{note.Anchor}, note.Others...) }

// MoveTo gives the note another anchor. Of the earlier ones it keeps the latest for each place.
func (note *Note) MoveTo(now Anchor) {
	maxOthers := 12
	if note.Category != "" { // a scanner's findings come in thousands, and can be imported again
		maxOthers = 3
	}
	others := slices.DeleteFunc(note.Anchors(), func(a Anchor) bool {
		return a.Tree == now.Tree && a.File == now.File && a.Position == now.Position && len(a.Repeats) == len(now.Repeats)
	})
	note.Anchor, note.Others = now, others[:min(len(others), maxOthers)]
}

// Place returns the node that a note is on. Its other anchors count only where they find
// the very code that they recorded, as on going back to another branch.
func (f *Finder) Place(note *Note) (NodeID, bool) {
	latest := note.Anchor
	n, found := f.Locate(latest)
	if found && (latest.Tree == "" || f.Unchanged(latest, n)) {
		return n, true
	}
	for _, a := range note.Others {
		if other, ok := f.Locate(a); ok && f.Unchanged(a, other) && (latest.Tree != "" || !f.stoodBeside(latest, other)) {
			return other, true
		}
	}
	return n, found
}

// stoodBeside reports whether an anchor knows a node to be another than its own.
func (f *Finder) stoodBeside(a Anchor, n NodeID) bool {
	node := f.g.Nodes[n]
	if node.File != a.File {
		return slices.Contains(a.Twins, node.File) || a.ManyTwins && f.Unchanged(a, n)
	}
	return slices.ContainsFunc(a.Repeats, func(r Fingerprint) bool { return r.Body == Digest(node.BodyHash) })
}

// Reanchor records what a note's node looks like now, and reports whether that is news.
func (f *Finder) Reanchor(note *Note) bool {
	n, found := f.Place(note)
	if !found {
		return false
	}
	now := f.AnchorOf(n)
	if now.equal(note.Anchor) {
		return false
	}
	note.MoveTo(now)
	return true
}

// NewNote returns a note on a node. Its line is one of the file, or zero.
func (g *Graph) NewNote(n NodeID, a Annotation, line uint32) Note {
	return g.Finder().NewNote(n, a, line)
}

// NewNote is Graph.NewNote for one of many.
func (f *Finder) NewNote(n NodeID, a Annotation, line uint32) Note {
	node := f.g.Nodes[n]
	note := Note{Annotation: a, Anchor: f.AnchorOf(n), BodyHash: Digest(node.BodyHash)}
	if line > 0 {
		note.Line = max(line, node.Span.Line) - node.Span.Line + 1
	}
	return note
}

// placement is notes by the node that each is on.
type placement struct {
	byNode    map[NodeID][]*Note
	orphans   []*Note
	subgraphs map[string]Subgraph
}

// WithNotes returns the same graph with these notes in place of any others. It shares
// the indexes and the pre-analysis, and places the notes when they are first needed.
func (g *Graph) WithNotes(notes []Note) *Graph {
	noted := *g
	noted.notes = sync.OnceValue(func() *placement { return g.place(notes) })
	return &noted
}

func (g *Graph) place(notes []Note) *placement {
	p := &placement{byNode: map[NodeID][]*Note{}}
	type statement struct {
		Annotation
		on       NodeID
		line     uint32
		resolved bool
	}
	finder, categories := g.Finder(), map[statement]string{}
	for i := range notes {
		note := &notes[i]
		n, found := finder.Place(note)
		if !found {
			p.orphans = append(p.orphans, note)
			continue
		}
		// What several categories report is kept for each, and shown once.
		said := statement{note.Annotation, n, note.Line, note.Resolved}
		if first, repeated := categories[said]; !repeated || first == note.Category {
			p.byNode[n], categories[said] = append(p.byNode[n], note), note.Category
		}
	}
	p.subgraphs = g.importedSubgraphs(p.byNode)
	return p
}

// NotesOn returns the notes on a node, oldest first. They are shared, so not to be changed.
func (g *Graph) NotesOn(n NodeID) []*Note { return g.notes().byNode[n] }

// FindingsOn returns the findings and audit notes on a node.
func (g *Graph) FindingsOn(n NodeID) []*Note {
	return slices.DeleteFunc(slices.Clone(g.NotesOn(n)), func(note *Note) bool { return !note.Kind.IsFinding() })
}

// Noted returns the nodes that have notes, in the graph's order.
func (g *Graph) Noted() []NodeID { return slices.Sorted(maps.Keys(g.notes().byNode)) }

// Orphans returns the notes whose node has gone, or cannot be told from its namesakes.
func (g *Graph) Orphans() []*Note { return g.notes().orphans }

// AnnotationJSON is the JSON form of an annotation, as it stands in one graph.
type AnnotationJSON struct {
	Annotation
	Line        uint32 `json:"line,omitempty"`         // in the file, going by its distance from the node's start
	CodeChanged bool   `json:"code_changed,omitempty"` // the node has been edited since the note was made
	Resolved    bool   `json:"resolved,omitempty"`
	Origin      string `json:"origin,omitempty"`
	Orphaned    bool   `json:"orphaned,omitempty"`
}

// JSON returns the note as it stands on its node, which is nil for an orphan.
func (note *Note) JSON(on *Node) AnnotationJSON {
	j := AnnotationJSON{Annotation: note.Annotation, Resolved: note.Resolved, Origin: note.Origin, Orphaned: on == nil}
	if on != nil {
		j.CodeChanged = Digest(on.BodyHash) != note.BodyHash
		if note.Line > 0 {
			j.Line = min(on.Span.Line+note.Line-1, on.Span.EndLine)
		}
	}
	return j
}

// annotationsJSON returns the placed notes by id.
func (g *Graph) annotationsJSON() map[string][]AnnotationJSON {
	all := map[string][]AnnotationJSON{}
	for n, notes := range g.notes().byNode {
		all[g.Nodes[n].ID] = convert(notes, func(note *Note) AnnotationJSON { return note.JSON(g.Nodes[n]) })
	}
	return all
}
