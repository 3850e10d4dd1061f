package review

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// admitGaps warns of what an impact may lack, and returns that in figures. The query is the one to the session.
func (r *review) admitGaps(q *query.Query, im *session.Impact, changed []change) (json.RawMessage, error) {
	r.admitUnresolved(im)
	mentions, err := r.admitMentions(q, changed)
	if uncovered := r.c.Uncovered; uncovered != nil {
		paths := make([]string, len(uncovered))
		for i, c := range uncovered {
			paths[i] = c.Path
		}
		r.Warn("The graph does not cover %s, so the effect is not known: %s.", prose.Count(len(paths), "changed file"), prose.FirstFew(paths, 3))
	}
	switch isCode := func(c change) bool { return !c.node.Is(graph.Test) }; {
	case !slices.ContainsFunc(changed, isCode):
	case im.Upstream+len(im.Entries)+len(im.Tests) == 0:
		r.Warn("Nothing is known to lead to the change. A framework, a template or reflection may; and top-level code runs for all that imports its file.")
	case len(im.Tests) == 0:
		r.Warn("No test is known to reach the change. One may, through a request, a fixture or a framework.")
	}
	return tool.Merge(tool.Encode(im.Gaps), tool.Field("unresolved_uses", len(im.Unresolved)), tool.Field("mentions", mentions)), err
}

// admitUnresolved warns of the calls, uses and bounds that may hide what leads to a change.
func (r *review) admitUnresolved(im *session.Impact) {
	if gaps := im.Gaps; gaps.Unresolved+gaps.LessSure > 0 {
		r.Warn("May be incomplete: the changed functions may also be the target of %s and %s; see unresolved_calls.",
			prose.Count(gaps.Unresolved, "unresolved call"), prose.Count(gaps.LessSure, "less sure call"))
	}
	if len(im.Unresolved) > 0 {
		r.Warn("May be incomplete: the name of a changed field, constant, variable or type is unresolved at %s, such as %s:%d; see references_to.",
			prose.Count(len(im.Unresolved), "place"), im.Unresolved[0].File, im.Unresolved[0].Line)
	}
	r.admitCuts(im.Nodes)
}

// admitMentions warns of the strings, templates and configuration that still spell a name which is
// gone, and counts them.
func (r *review) admitMentions(q *query.Query, changed []change) (int, error) {
	gone := map[string]bool{}
	for _, c := range changed {
		if c.how == "removed" && len(c.node.Name) > 1 && c.node.Kind != graph.Module && !c.node.Is(graph.Test|graph.Constructor|graph.Synthetic) {
			gone[graph.Word(c.node.Name)] = true
		}
	}
	for _, c := range changed {
		if c.how == "added" {
			delete(gone, graph.Word(c.node.Name))
		}
	}
	if len(gone) == 0 {
		return 0, nil
	}
	texts, err := q.Session.Texts(q.Context(), q.State)
	if err != nil {
		return 0, err
	}
	found, err := texts.Mentions(q.Context(), gone, nil)
	found = slices.DeleteFunc(found, func(m session.Mention) bool {
		return m.Where == graph.InComment || m.Where == graph.InDoc || m.Where == graph.InCode && r.Graph.InFile(m.File) != nil
	})
	if len(found) == 0 {
		return 0, err
	}
	slices.SortStableFunc(found, func(a, b session.Mention) int { return int(b.Where) - int(a.Where) })
	counts := map[string]int{}
	firsts := slices.DeleteFunc(slices.Clone(found), func(m session.Mention) bool { counts[m.Word]++; return counts[m.Word] > 1 })
	slices.SortStableFunc(firsts, func(a, b session.Mention) int { return counts[a.Word] - counts[b.Word] }) // a rare word is the likeliest to mean it
	places := make([]string, len(firsts))
	for i, m := range firsts {
		if places[i] = fmt.Sprintf("%s at %s:%d", m.Word, m.File, m.Line); counts[m.Word] > 1 {
			places[i] += fmt.Sprintf(" (of %d)", counts[m.Word])
		}
	}
	r.Warn("Templates, configuration or strings still spell a name that was removed: %s.", prose.FirstFew(places, 3))
	return len(found), err
}
