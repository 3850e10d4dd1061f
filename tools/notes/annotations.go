package notes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type annotationsArgs struct {
	query.AboutNode
	ofKind
	tool.Paged
	query.InSession
}

var annotationsOf = query.Define(tool.Spec{
	Name: "annotations_of", Set: tool.Notes,
	Doc: "List a node's notes, findings, blast radius and taint.",
	Returns: "Annotations: `kind`, `description` and `source`, with `line`, `resolved`, `origin`, `code_changed` and `orphaned` where they apply. " +
		"The former id of a node that has gone gives its orphaned notes.",
}, func(q *query.Query, in annotationsArgs) (tool.Answer, error) {
	if err := cmp.Or(q.State.NotesFault, q.AddNoted()); err != nil {
		return tool.Answer{}, err
	}
	id := strings.TrimSpace(in.Name)
	if orphans := orphansOf(q, id, ofKind{}); len(orphans) > 0 && !isID(q, id) {
		q.Warn("That node has gone, so these notes are orphaned.")
		return q.Page(in.Paged, annotationList(id, annotationsOn(nil, orphans, in.has)))
	}
	n, err := q.Find(id)
	if err != nil {
		return tool.Answer{}, err
	}
	node := q.Graph.Node(n)
	all := annotationsOn(node, q.Overlay.NotesOn(n), in.has)
	switch {
	case in.Kind != nil && !in.Kind.IsGenerated():
	case !q.Info.PreanalysisRan:
		q.Warn("Generated ones are left out, since %s.", query.PreanalysisSkipped)
	default:
		for _, a := range q.Overlay.Generated(n) {
			if in.has(a.Kind) {
				all = append(all, graphjson.Annotation{Annotation: a})
			}
		}
	}
	if orphans := orphansOf(q, node.ID, in.ofKind); len(orphans) > 0 {
		q.Warn("%s of an earlier node with this id can no longer be placed; see nodes_with_annotation kind=%s.", prose.Count(len(orphans), "note"), orphans[0].Kind)
	}
	l := annotationList(node.ID, all)
	l.About = tool.Field("node", rows.Briefly(node))
	return q.Page(in.Paged, l)
})

// annotationsOn returns those of a node's notes that are of a wanted kind. For orphans the node is nil.
func annotationsOn(node *graph.Node, notes []*notes.Note, wanted func(notes.Kind) bool) []graphjson.Annotation {
	var all []graphjson.Annotation
	for _, note := range notes {
		if wanted(note.Kind) {
			all = append(all, graphjson.AnnotationOf(note, node))
		}
	}
	return all
}

func annotationList(id string, all []graphjson.Annotation) tool.List {
	return tool.List{
		Title: prose.Count(len(all), "annotation") + " of " + id, Subject: id, Total: len(all),
		Key: func(i int) string { return annotationText(all[i]) },
		Row: func(i int) tool.Row {
			return tool.Row{Value: tool.Encode(all[i]), Lines: []string{annotationText(all[i])}}
		},
	}
}

func annotationText(a graphjson.Annotation) string {
	remarks := []string{a.Source}
	add := func(holds bool, remark string) {
		if holds {
			remarks = append(remarks, remark)
		}
	}
	add(a.Line > 0, fmt.Sprint("line ", a.Line))
	add(a.Resolved, "resolved")
	add(a.Origin != "", "from "+a.Origin)
	add(a.CodeChanged, "the code has changed since")
	add(a.Orphaned, "orphaned")
	if a.Flow != nil {
		remarks = append(remarks, flowRemark(a.Flow))
	}
	return fmt.Sprintf("%s: %s%s", a.Kind, a.Description, prose.Bracketed(remarks))
}

type findingKind string

// Names lists the kinds of annotation that are findings.
func (findingKind) Names() []string {
	return []string{notes.Finding.String(), notes.AuditNote.String()}
}

type findingsArgs struct {
	Kind findingKind `json:"kind" help:"Only this kind."`
	rows.Listed
	query.InSession
}

const notedResult = "A row quotes five (100 with `detail=full`), cut to 300 bytes, and counts the rest in `unlisted`; `annotations_of` has them whole. " +
	"The last rows, with `orphaned`, are of nodes that have gone."

var listFindings = query.Define(tool.Spec{
	Name: "findings", Set: tool.Notes,
	Doc:     "List functions with findings or audit notes, those that outside input reaches first.",
	Returns: "Rows with `findings`, and `tainted` if outside input reaches the node by calls. An imported finding that a [data flow](flows.md) reaches has `flow`, and comes first. " + notedResult,
}, func(q *query.Query, in findingsArgs) (tool.Answer, error) {
	wanted := func(k notes.Kind) bool {
		return k.IsFinding() && (in.Kind == "" || string(in.Kind) == k.String())
	}
	l, err := notedList(q, wanted, nil, allFindings, in.Detail)
	if err != nil {
		return tool.Answer{}, err
	}
	if l.Subject = string(in.Kind); l.Total == 0 {
		q.Warn("augment_findings imports findings, and annotate_node adds one. Those that trailmark finds itself are in taint_flows.")
		admitFrozenNotes(q)
	}
	return q.Page(in.Paged, l)
})

type notedArgs struct {
	Kind notes.Kind `json:"kind" required:"true" help:"The kind to look for."`
	rows.Listed
	query.InSession
}

var nodesWithAnnotation = query.Define(tool.Spec{
	Name: "nodes_with_annotation", Set: tool.Notes,
	Doc:     "List the nodes that have a kind of annotation.",
	Returns: "Rows, with stored notes in `annotations`. " + notedResult,
}, func(q *query.Query, in notedArgs) (tool.Answer, error) {
	var generated []graph.NodeID
	if q.Info.PreanalysisRan {
		generated = q.Overlay.WithGenerated(in.Kind)
	} else if in.Kind.IsGenerated() {
		q.Warn("Generated ones are left out, since %s.", query.PreanalysisSkipped)
	}
	l, err := notedList(q, func(k notes.Kind) bool { return k == in.Kind }, generated, in.Kind.String()+" annotations", in.Detail)
	if err != nil {
		return tool.Answer{}, err
	}
	l.Subject = in.Kind.String()
	return q.Page(in.Paged, l)
})

// allFindings is what the tool of that name lists.
const allFindings = "findings"

// notedList starts a list of the nodes that have wanted notes, with some more, and then the
// former nodes of such orphans. The last word of what is the key of a row's notes.
func notedList(q *query.Query, wanted func(notes.Kind) bool, more []graph.NodeID, what string, d rows.Detail) (tool.List, error) {
	if err := cmp.Or(q.State.NotesFault, q.AddNoted()); err != nil {
		return tool.List{}, err
	}
	placed := map[graph.NodeID][]graphjson.Annotation{}
	for _, n := range q.Overlay.Noted() {
		if notes := annotationsOn(q.Graph.Node(n), q.Overlay.NotesOn(n), wanted); notes != nil {
			placed[n] = notes
		}
	}
	if what == allFindings {
		if err := markReached(q, placed); err != nil {
			return tool.List{}, err
		}
	}
	nodes := q.Rows.ByExposure(slices.Compact(slices.SortedFunc(slices.Values(slices.AppendSeq(slices.Clone(more), maps.Keys(placed))), q.Graph.Order)), true)
	slices.SortStableFunc(nodes, func(a, b graph.NodeID) int { return reachedFirst(isReached(placed[a]), isReached(placed[b])) })
	orphans := map[string][]*notes.Note{}
	for _, note := range q.Overlay.Orphans() {
		if wanted(note.Kind) {
			orphans[note.Anchor.ID] = append(orphans[note.Anchor.ID], note)
		}
	}
	gone, key := slices.Sorted(maps.Keys(orphans)), what[strings.LastIndexByte(what, ' ')+1:]

	l := q.Rows.Nodes(prose.Count(len(nodes), "node")+" with "+what, "", nodes, func(i int) tool.Row {
		if i < len(nodes) {
			return withNotes(q.Rows.Exposed(nodes[i], d), key, placed[nodes[i]], d)
		}
		id := gone[i-len(nodes)]
		file := orphans[id][0].Anchor.File
		return withNotes(tool.Row{
			Value: tool.Merge(tool.Field("id", id), tool.Field("orphaned", true), tool.Field("location", rows.LineRange{FilePath: file})),
			Lines: []string{fmt.Sprintf("%s [orphaned: no longer found in %s]", id, cmp.Or(file, "the graph"))},
		}, key, annotationsOn(nil, orphans[id], wanted), d)
	})
	if len(gone) > 0 {
		l.Title += fmt.Sprintf(", then %d orphaned", len(gone))
		l.Total, l.About = l.Total+len(gone), tool.Merge(l.About, tool.Field("orphaned", len(gone)))
	}
	nodeKey := l.Key
	l.Key = func(i int) string {
		if i < len(nodes) {
			return nodeKey(i)
		}
		return gone[i-len(nodes)]
	}
	return l, nil
}

// withNotes adds the first few notes to a row, those that are open first.
func withNotes(r tool.Row, key string, notes []graphjson.Annotation, d rows.Detail) tool.Row {
	const quotedBytes = 300
	quoted := 5
	if d == rows.Full {
		quoted = 100
	}
	if len(notes) == 0 {
		return r
	}
	var open, resolved []graphjson.Annotation
	for _, a := range notes {
		if a.Description = prose.Clip(a.Description, quotedBytes); a.Resolved {
			resolved = append(resolved, a)
		} else {
			open = append(open, a)
		}
	}
	shown := append(open, resolved...)[:min(len(notes), quoted)]
	for _, a := range shown {
		r.Lines = append(r.Lines, "  "+annotationText(a))
	}
	if r.Value = tool.Merge(r.Value, tool.Field(key, shown)); len(notes) > quoted {
		r.Value = tool.Merge(r.Value, tool.Field("unlisted", len(notes)-quoted))
		r.Lines = append(r.Lines, fmt.Sprintf("  and %d more; see annotations_of", len(notes)-quoted))
	}
	return r
}
