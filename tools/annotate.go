package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// The most bytes of a note's text, and of its source.
const maxNote, maxNoteSource = 4000, 200

type annotateArgs struct {
	aboutNode
	Kind        notes.Kind `json:"kind" required:"true" help:"What the note is."`
	Description string     `json:"description" required:"true" help:"Its text, up to 4,000 bytes."`
	Source      string     `json:"source" default:"manual" help:"Who says so; by convention manual or llm."`
	inSession
}

var annotateNode = defineAction(Spec{
	Name: "annotate_node", Set: Notes, Idempotent: true,
	Doc:     "Keep a note or finding on a function. It outlives edits and restarts.",
	Returns: "`annotated`, `node_id`, and `already_present` if the node had the same note, which is then not repeated.",
}, func(_ context.Context, q *query, in annotateArgs) (Answer, error) {
	switch {
	case strings.TrimSpace(in.Description) == "":
		return Answer{}, fmt.Errorf("description is blank; pass the text of the note")
	case len(in.Description) > maxNote || len(in.Source) > maxNoteSource:
		return Answer{}, fmt.Errorf("description is over %d bytes, or source over %d; shorten it, or make several notes", maxNote, maxNoteSource)
	case in.Source == notes.PreanalysisSource:
		return Answer{}, fmt.Errorf("source %q is kept for generated annotations; pass another, such as manual or llm", in.Source)
	}
	n, err := q.find(in.Name)
	if err != nil {
		return Answer{}, err
	}
	added, err := q.session.Annotate(q.Graph, n, notes.Annotation{Kind: in.Kind, Description: in.Description, Source: in.Source})
	if err != nil {
		return Answer{}, err
	}
	q.admitFrozenNotes()
	title, structured := "annotated "+subject(q.Node(n)), merge(field("annotated", true), field("node_id", q.Node(n).ID))
	if !added {
		title, structured = title+", which had this note already", merge(structured, field("already_present", true))
	}
	return q.answer(title, "", structured), nil
})

func (q *query) admitFrozenNotes() {
	if q.info.Frozen && q.info.URL == "" { // one from GitHub has its repository's
		q.warn("A frozen session has notes of its own, apart from the repository's. They end with it, unless save_snapshot keeps them.")
	}
}

// ofKind is embedded by the arguments of a tool that can be narrowed to one kind of annotation.
type ofKind struct {
	Kind *notes.Kind `json:"kind" help:"Only this kind."`
}

func (k ofKind) has(kind notes.Kind) bool { return k.Kind == nil || *k.Kind == kind }

type clearArgs struct {
	Name string `json:"name" required:"true" doc:"A node, or an import such as sarif:gosec" help:"A node, the former id of one that has gone, or an import from applied_augmentations, which is undone whole."`
	ofKind
	inSession
}

var clearAnnotations = defineAction(Spec{
	Name: "clear_annotations", Set: Notes, Destructive: true, Idempotent: true,
	Doc:     "Delete a node's notes and findings.",
	Returns: "`cleared`, a count. Generated annotations are not stored, so they stay.",
}, func(_ context.Context, q *query, in clearArgs) (Answer, error) {
	cleared, from, err := q.clear(in)
	if err != nil {
		return Answer{}, err
	}
	q.admitFrozenNotes()
	if in.Kind != nil && q.info.PreanalysisRan && q.overlay.WithGenerated(*in.Kind) != nil {
		q.warn("Annotations from pre-analysis are generated on request, and cannot be cleared.")
	}
	return q.answer(fmt.Sprintf("cleared %d from %s", cleared, from), "", field("cleared", cleared)), nil
})

// clear removes notes. Where a former id is now another node's, that node's go first, and the orphans with the next call.
func (q *query) clear(in clearArgs) (cleared int, from string, err error) {
	name, match := strings.TrimSpace(in.Name), func(note *notes.Note) bool { return in.has(note.Kind) }
	if slices.Contains(q.info.Augmentations, name) && in.Kind == nil && !q.isID(name) {
		cleared, err = q.session.ClearImport(name)
		return cleared, "the import " + name, err
	}
	orphans := q.orphansOf(name, in.ofKind)
	if len(orphans) == 0 || q.isID(name) {
		n, err := q.find(name)
		if err != nil {
			return 0, "", err
		}
		if cleared, err = q.session.ClearNode(q.Graph, n, match); cleared > 0 || len(orphans) == 0 || err != nil {
			return cleared, q.Node(n).ID, err
		}
	}
	cleared, err = q.session.ClearOrphans(q.Graph, func(note *notes.Note) bool { return note.Anchor.ID == orphans[0].Anchor.ID && match(note) })
	return cleared, "the orphaned notes of " + orphans[0].Anchor.ID, err
}

func (q *query) isID(name string) bool {
	found := q.Matches(name)
	return len(found) == 1 && q.Node(found[0]).ID == name
}

// orphansOf returns the orphaned notes whose node had an id.
func (q *query) orphansOf(id string, kind ofKind) []*notes.Note {
	return slices.DeleteFunc(slices.Clone(q.overlay.Orphans()), func(note *notes.Note) bool { return note.Anchor.ID != id || !kind.has(note.Kind) })
}
