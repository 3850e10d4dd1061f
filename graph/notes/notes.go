package notes

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Kind is what an annotation says of its node.
type Kind uint8

// The kinds of annotation.
const (
	Assumption Kind = iota
	Precondition
	Postcondition
	Invariant
	BlastRadius
	PrivilegeBoundary
	TaintPropagation
	Finding
	AuditNote
)

var kindNames = []string{
	Assumption: "assumption", Precondition: "precondition", Postcondition: "postcondition", Invariant: "invariant",
	BlastRadius: "blast_radius", PrivilegeBoundary: "privilege_boundary", TaintPropagation: "taint_propagation",
	Finding: "finding", AuditNote: "audit_note",
}

func (k Kind) String() string { return kindNames[k] }

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kind's name.
func (k *Kind) UnmarshalText(text []byte) error {
	return generic.ParseName(k, "annotation kind", kindNames, text)
}

// Names lists the names of all kinds of annotation.
func (Kind) Names() []string { return slices.Clone(kindNames) }

// IsFinding reports whether the kind is a finding or an audit note.
func (k Kind) IsFinding() bool { return k == Finding || k == AuditNote }

// IsGenerated reports whether pre-analysis makes annotations of the kind.
func (k Kind) IsGenerated() bool {
	return k == BlastRadius || k == PrivilegeBoundary || k == TaintPropagation
}

// Annotation is a statement about a node.
type Annotation struct {
	Kind        Kind   `json:"kind"`
	Description string `json:"description"`
	Source      string `json:"source"`
}

// Note is an annotation that a user made or imported, in a form that outlives any one graph.
type Note struct {
	Annotation
	Anchor    Anchor       `json:"anchor"`
	BodyHash  graph.Digest `json:"body_hash,omitempty"` // of the node when the note was made
	Line      uint32       `json:"line,omitempty"`      // within the node, from 1; zero if it is about the whole
	Subgraphs []string     `json:"subgraphs,omitempty"` // that it puts its node in
	Resolved  bool         `json:"resolved,omitempty"`
	Origin    string       `json:"origin,omitempty"` // the snapshot that it was taken from, if it was not made here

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
func (f *Finder) Place(note *Note) (graph.NodeID, bool) {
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
func (f *Finder) stoodBeside(a Anchor, n graph.NodeID) bool {
	node := f.g.Node(n)
	if node.File != a.File {
		return slices.Contains(a.Twins, node.File) || a.ManyTwins && f.Unchanged(a, n)
	}
	return slices.ContainsFunc(a.Repeats, func(r Fingerprint) bool { return r.Body == graph.Digest(node.BodyHash) })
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
func (f *Finder) NewNote(n graph.NodeID, a Annotation, line uint32) Note {
	node := f.g.Node(n)
	note := Note{Annotation: a, Anchor: f.AnchorOf(n), BodyHash: graph.Digest(node.BodyHash)}
	if line > 0 {
		note.Line = max(line, node.Span.Line) - node.Span.Line + 1
	}
	return note
}
