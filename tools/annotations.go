package tools

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

type annotationsArgs struct {
	aboutNode
	ofKind
	paged
	inSession
}

var annotationsOf = defineQuery(Spec{
	Name: "annotations_of", Set: Notes,
	Doc: "List a node's notes, findings, blast radius and taint.",
	Returns: "Annotations: `kind`, `description` and `source`, with `line`, `resolved`, `origin`, `code_changed` and `orphaned` where they apply. " +
		"The former id of a node that has gone gives its orphaned notes.",
}, func(q *query, in annotationsArgs) (Answer, error) {
	if q.state.NotesFault != nil {
		return Answer{}, q.state.NotesFault
	}
	id := strings.TrimSpace(in.Name)
	if orphans := q.orphansOf(id, ofKind{}); len(orphans) > 0 && !q.isID(id) {
		q.warn("That node has gone, so these notes are orphaned.")
		return q.page(in.paged, annotationList(id, annotationsOn(nil, orphans, in.has)))
	}
	n, err := q.find(id)
	if err != nil {
		return Answer{}, err
	}
	node := q.Node(n)
	all := annotationsOn(node, q.overlay.NotesOn(n), in.has)
	switch {
	case in.Kind != nil && !in.Kind.IsGenerated():
	case !q.info.PreanalysisRan:
		q.warn("Generated ones are left out, since %s.", preanalysisSkipped)
	default:
		for _, a := range q.overlay.Generated(n) {
			if in.has(a.Kind) {
				all = append(all, graphjson.Annotation{Annotation: a})
			}
		}
	}
	if orphans := q.orphansOf(node.ID, in.ofKind); len(orphans) > 0 {
		q.warn("%s of an earlier node with this id can no longer be placed; see nodes_with_annotation kind=%s.", count(len(orphans), "note"), orphans[0].Kind)
	}
	l := annotationList(node.ID, all)
	l.about = field("node", briefly(node))
	return q.page(in.paged, l)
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

func annotationList(id string, all []graphjson.Annotation) list {
	return list{
		title: count(len(all), "annotation") + " of " + id, subject: id, total: len(all),
		key: func(i int) string { return annotationText(all[i]) },
		row: func(i int) row { return row{value: encode(all[i]), lines: []string{annotationText(all[i])}} },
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
	return fmt.Sprintf("%s: %s%s", a.Kind, a.Description, bracketed(remarks))
}

type findingKind string

// Names lists the kinds of annotation that are findings.
func (findingKind) Names() []string {
	return []string{notes.Finding.String(), notes.AuditNote.String()}
}

type findingsArgs struct {
	Kind findingKind `json:"kind" help:"Only this kind."`
	listed
	inSession
}

const notedResult = "A row quotes five (100 with `detail=full`), cut to 300 bytes, and counts the rest in `unlisted`; `annotations_of` has them whole. " +
	"The last rows, with `orphaned`, are of nodes that have gone."

var listFindings = defineQuery(Spec{
	Name: "findings", Set: Notes,
	Doc:     "List functions with findings or audit notes, those that outside input reaches first.",
	Returns: "Rows with `findings`, and `tainted` if outside input reaches the node. " + notedResult,
}, func(q *query, in findingsArgs) (Answer, error) {
	wanted := func(k notes.Kind) bool {
		return k.IsFinding() && (in.Kind == "" || string(in.Kind) == k.String())
	}
	l, err := q.notedList(wanted, nil, "findings", in.Detail)
	if err != nil {
		return Answer{}, err
	}
	if l.subject = string(in.Kind); l.total == 0 {
		q.warn("trailmark finds none itself: augment_findings imports them, and annotate_node adds one.")
		q.admitFrozenNotes()
	}
	return q.page(in.paged, l)
})

type notedArgs struct {
	Kind notes.Kind `json:"kind" required:"true" help:"The kind to look for."`
	listed
	inSession
}

var nodesWithAnnotation = defineQuery(Spec{
	Name: "nodes_with_annotation", Set: Notes,
	Doc:     "List the nodes that have a kind of annotation.",
	Returns: "Rows, with stored notes in `annotations`. " + notedResult,
}, func(q *query, in notedArgs) (Answer, error) {
	var generated []graph.NodeID
	if q.info.PreanalysisRan {
		generated = q.overlay.WithGenerated(in.Kind)
	} else if in.Kind.IsGenerated() {
		q.warn("Generated ones are left out, since %s.", preanalysisSkipped)
	}
	l, err := q.notedList(func(k notes.Kind) bool { return k == in.Kind }, generated, in.Kind.String()+" annotations", in.Detail)
	if err != nil {
		return Answer{}, err
	}
	l.subject = in.Kind.String()
	return q.page(in.paged, l)
})

// notedList starts a list of the nodes that have wanted notes, with some more, and then the
// former nodes of such orphans. The last word of what is the key of a row's notes.
func (q *query) notedList(wanted func(notes.Kind) bool, more []graph.NodeID, what string, d detail) (list, error) {
	if q.state.NotesFault != nil {
		return list{}, q.state.NotesFault
	}
	placed := map[graph.NodeID][]graphjson.Annotation{}
	for _, n := range q.overlay.Noted() {
		if notes := annotationsOn(q.Node(n), q.overlay.NotesOn(n), wanted); notes != nil {
			placed[n] = notes
		}
	}
	nodes := q.ranked(slices.Compact(slices.SortedFunc(slices.Values(slices.AppendSeq(slices.Clone(more), maps.Keys(placed))), q.Order)), true)
	orphans := map[string][]*notes.Note{}
	for _, note := range q.overlay.Orphans() {
		if wanted(note.Kind) {
			orphans[note.Anchor.ID] = append(orphans[note.Anchor.ID], note)
		}
	}
	gone, key := slices.Sorted(maps.Keys(orphans)), what[strings.LastIndexByte(what, ' ')+1:]

	l := q.nodeList(count(len(nodes), "node")+" with "+what, "", nodes, func(i int) row {
		if i < len(nodes) {
			return withNotes(q.exposedRow(nodes[i], d), key, placed[nodes[i]], d)
		}
		id := gone[i-len(nodes)]
		file := orphans[id][0].Anchor.File
		return withNotes(row{
			value: merge(field("id", id), field("orphaned", true), field("location", lineRange{FilePath: file})),
			lines: []string{fmt.Sprintf("%s [orphaned: no longer found in %s]", id, cmp.Or(file, "the graph"))},
		}, key, annotationsOn(nil, orphans[id], wanted), d)
	})
	if len(gone) > 0 {
		l.title += fmt.Sprintf(", then %d orphaned", len(gone))
		l.total, l.about = l.total+len(gone), merge(l.about, field("orphaned", len(gone)))
	}
	nodeKey := l.key
	l.key = func(i int) string {
		if i < len(nodes) {
			return nodeKey(i)
		}
		return gone[i-len(nodes)]
	}
	return l, nil
}

// withNotes adds the first few notes to a row, those that are open first.
func withNotes(r row, key string, notes []graphjson.Annotation, d detail) row {
	const quotedBytes = 300
	quoted := 5
	if d == full {
		quoted = 100
	}
	if len(notes) == 0 {
		return r
	}
	var open, resolved []graphjson.Annotation
	for _, a := range notes {
		if a.Description = clip(a.Description, quotedBytes); a.Resolved {
			resolved = append(resolved, a)
		} else {
			open = append(open, a)
		}
	}
	shown := append(open, resolved...)[:min(len(notes), quoted)]
	for _, a := range shown {
		r.lines = append(r.lines, "  "+annotationText(a))
	}
	if r.value = merge(r.value, field(key, shown)); len(notes) > quoted {
		r.value = merge(r.value, field("unlisted", len(notes)-quoted))
		r.lines = append(r.lines, fmt.Sprintf("  and %d more; see annotations_of", len(notes)-quoted))
	}
	return r
}

func (q *query) admitNotesFault() {
	if q.state.NotesFault != nil {
		q.warn("Imports are left out: %v.", q.state.NotesFault)
	}
}
