package graphjson

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// Annotation is the JSON form of an annotation, as it stands in one graph.
type Annotation struct {
	notes.Annotation
	Line        uint32    `json:"line,omitempty"`         // in the file, going by its distance from the node's start
	CodeChanged bool      `json:"code_changed,omitempty"` // the node has been edited since the note was made
	Resolved    bool      `json:"resolved,omitempty"`
	Origin      string    `json:"origin,omitempty"`
	Orphaned    bool      `json:"orphaned,omitempty"`
	Flow        *FlowMark `json:"flow,omitempty"` // only in a list of findings
}

// FlowMark names a data flow that reaches the line of a finding.
type FlowMark struct {
	ID    string          `json:"id"`
	Class graph.FlowClass `json:"class"`
}

// AnnotationOf returns the note as it stands on its node, which is nil for an orphan.
func AnnotationOf(note *notes.Note, on *graph.Node) Annotation {
	j := Annotation{Annotation: note.Annotation, Resolved: note.Resolved, Origin: note.Origin, Orphaned: on == nil}
	if on != nil {
		j.CodeChanged = graph.Digest(on.BodyHash) != note.BodyHash
		if note.Line > 0 {
			j.Line = min(on.Span.Line+note.Line-1, on.Span.EndLine)
		}
	}
	return j
}

// annotationsByID returns the notes that are placed.
func annotationsByID(o *notes.Overlay) map[string][]Annotation {
	all := map[string][]Annotation{}
	for _, n := range o.Noted() {
		node := o.Graph().Node(n)
		all[node.ID] = generic.Map(o.NotesOn(n), func(note *notes.Note) Annotation { return AnnotationOf(note, node) })
	}
	return all
}
