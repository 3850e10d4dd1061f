package notes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// The most bytes of a note's text, and of its source.
const maxNote, maxNoteSource = 4000, 200

type annotateArgs struct {
	query.AboutNode
	Kind        notes.Kind `json:"kind" required:"true" help:"What the note is."`
	Description string     `json:"description" required:"true" help:"Its text, up to 4,000 bytes."`
	Source      string     `json:"source" default:"manual" help:"Who says so; by convention manual or llm."`
	query.InSession
}

var annotateNode = query.DefineAction(tool.Spec{
	Name: "annotate_node", Set: tool.Notes, Idempotent: true,
	Doc:     "Keep a note or finding on a declaration. It outlives edits and restarts.",
	Returns: "`annotated`, `node_id`, and `already_present` if the node had the same note, which is then not repeated.",
}, func(_ context.Context, q *query.Query, in annotateArgs) (tool.Answer, error) {
	switch {
	case strings.TrimSpace(in.Description) == "":
		return tool.Answer{}, fmt.Errorf("description is blank; pass the text of the note")
	case len(in.Description) > maxNote || len(in.Source) > maxNoteSource:
		return tool.Answer{}, fmt.Errorf("description is over %d bytes, or source over %d; shorten it, or make several notes", maxNote, maxNoteSource)
	case in.Source == notes.PreanalysisSource:
		return tool.Answer{}, fmt.Errorf("source %q is kept for generated annotations; pass another, such as manual or llm", in.Source)
	}
	n, err := q.Find(in.Name)
	if err != nil {
		return tool.Answer{}, err
	}
	added, err := q.Session.Annotate(q.Graph, n, notes.Annotation{Kind: in.Kind, Description: in.Description, Source: in.Source})
	if err != nil {
		return tool.Answer{}, err
	}
	admitFrozenNotes(q)
	title, structured := "annotated "+rows.Subject(q.Graph.Node(n)), tool.Merge(tool.Field("annotated", true), tool.Field("node_id", q.Graph.Node(n).ID))
	if !added {
		title, structured = title+", which had this note already", tool.Merge(structured, tool.Field("already_present", true))
	}
	return q.Answer(title, "", structured), nil
})

func admitFrozenNotes(q *query.Query) {
	if q.Info.Frozen && q.Info.URL == "" { // one from GitHub has its repository's
		q.Warn("A frozen session has notes of its own, apart from the repository's. They end with it, unless save_snapshot keeps them.")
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
	query.InSession
}

var clearAnnotations = query.DefineAction(tool.Spec{
	Name: "clear_annotations", Set: tool.Notes, Destructive: true, Idempotent: true,
	Doc:     "Delete a node's notes and findings.",
	Returns: "`cleared`, a count. Generated annotations are not stored, so they stay.",
}, func(_ context.Context, q *query.Query, in clearArgs) (tool.Answer, error) {
	cleared, from, err := clearNotes(q, in)
	if err != nil {
		return tool.Answer{}, err
	}
	admitFrozenNotes(q)
	if in.Kind != nil && q.Info.PreanalysisRan && q.Overlay.WithGenerated(*in.Kind) != nil {
		q.Warn("Annotations from pre-analysis are generated on request, and cannot be cleared.")
	}
	return q.Answer(fmt.Sprintf("cleared %d from %s", cleared, from), "", tool.Field("cleared", cleared)), nil
})

// clearNotes removes notes. Where a former id is now another node's, that node's go first, and the orphans with the next call.
func clearNotes(q *query.Query, in clearArgs) (cleared int, from string, err error) {
	if err := q.AddNoted(); err != nil {
		return 0, "", err
	}
	name, match := strings.TrimSpace(in.Name), func(note *notes.Note) bool { return in.has(note.Kind) }
	if slices.Contains(q.Info.Augmentations, name) && in.Kind == nil && !isID(q, name) {
		cleared, err = q.Session.ClearImport(name)
		return cleared, "the import " + name, err
	}
	orphans := orphansOf(q, name, in.ofKind)
	if len(orphans) == 0 || isID(q, name) {
		n, err := q.Find(name)
		if err != nil {
			return 0, "", err
		}
		if cleared, err = q.Session.ClearNode(q.Graph, n, match); cleared > 0 || len(orphans) == 0 || err != nil {
			return cleared, q.Graph.Node(n).ID, err
		}
	}
	cleared, err = q.Session.ClearOrphans(q.Graph, func(note *notes.Note) bool { return note.Anchor.ID == orphans[0].Anchor.ID && match(note) })
	return cleared, "the orphaned notes of " + orphans[0].Anchor.ID, err
}

func isID(q *query.Query, name string) bool {
	found := q.Graph.Matches(name)
	return len(found) == 1 && q.Graph.Node(found[0]).ID == name
}

// orphansOf returns the orphaned notes whose node had an id.
func orphansOf(q *query.Query, id string, kind ofKind) []*notes.Note {
	return slices.DeleteFunc(slices.Clone(q.Overlay.Orphans()), func(note *notes.Note) bool { return note.Anchor.ID != id || !kind.has(note.Kind) })
}
