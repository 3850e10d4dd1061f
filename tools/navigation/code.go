package navigation

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/search"
	"github.com/trailmark-mcp/trailmark/graph/words"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type searchCodeArgs struct {
	Query string `json:"query" required:"true" help:"Words, identifiers, or a phrase in double quotes that must appear as written. See [search.md](search.md)."`
	query.InPath
	Kind         search.Kind `json:"kind" help:"Keep only this kind. A file is a text file that is not in the graph."`
	IncludeTests bool        `json:"include_tests" help:"Search test code too."`
	tool.Paged
	query.InSession
}

var searchCode = query.Define(tool.Spec{
	Name: "search_code", Set: tool.Navigation,
	Doc:     `Find where something is done, from words, identifiers or a "quoted phrase", in any text file.`,
	Returns: "Rows, best first, each with its best `line` and `text`; for a phrase, `more_lines` that have it. A file that is not in the graph has its path as `id`.",
}, func(q *query.Query, in searchCodeArgs) (tool.Answer, error) {
	sought, err := search.Parse(in.Query)
	if err != nil {
		return tool.Answer{}, err
	}
	found, err := runSearch(q, sought, in)
	if err != nil {
		return tool.Answer{}, err
	}
	var symbols []*graph.Node
	for _, r := range found.Rows {
		if r.Node != nil && r.Node.Kind.IsSymbol() {
			symbols = append(symbols, r.Node)
		}
	}
	if err := q.AddSymbols(func(*session.Code) []*graph.Node { return symbols }); err != nil {
		return tool.Answer{}, err
	}
	title := fmt.Sprintf("%s for %s", prose.Count(len(found.Rows), "result"), prose.Clip(in.Query, prose.MaxEcho))
	l := tool.List{
		Title: title, Subject: in.Query, Total: len(found.Rows),
		Key: func(i int) string { return fmt.Sprint(found.Rows[i].Path, ":", found.Rows[i].Line) },
		Row: func(i int) tool.Row { return matchRow(q, found.Rows[i]) },
	}
	if found.Unread > 0 {
		l.Title += fmt.Sprintf(", from the likeliest %d of %d files", found.Read, found.Read+found.Unread)
		l.About = tool.Field("unread_files", found.Unread)
	}
	return q.Page(in.Paged, l)
})

// runSearch searches, and warns of what could change the answer.
func runSearch(q *query.Query, sought *search.Query, in searchCodeArgs) (search.Found, error) {
	texts, err := q.Session.Texts(q.Context(), q.State)
	if err != nil {
		return search.Found{}, err
	}
	scope := search.Scope{Graph: q.Graph, Texts: texts, Kind: in.Kind, IncludeTests: in.IncludeTests}
	if q.Mask.Longest() > 0 {
		scope.Hide = q.Mask.Text
	}
	if scope.Within, err = q.Within(in.InPath, texts.Paths()); err != nil {
		return search.Found{}, err
	}
	index, err := q.Session.SearchIndex(q.Context(), texts)
	if err != nil {
		return search.Found{}, err
	}
	if scope.Symbols, err = q.Code(); err != nil {
		return search.Found{}, err
	}
	found, err := index.Search(q.Context(), sought, scope)
	if err != nil {
		return search.Found{}, err
	}

	switch isQuoted := func(r search.Row) bool { return r.Quoting != nil }; {
	case found.Unquoted && slices.ContainsFunc(found.Rows, isQuoted):
		q.Warn("Only documents or data have the phrase, so rows that only match words follow the first of those.")
	case found.Unquoted:
		q.Warn("No file has the phrase, so the rows only match words.")
	case sought.HasPhrase() && len(found.Rows) == 0:
		q.Warn("A phrase must be as written, in case and spaces too. Quote a part of it, or leave out the quotes.")
	case found.WholeWords:
		q.Warn("The phrase was sought as whole words only; with a narrower path it is also found within longer ones.")
	}
	if found.Absent != nil && (!sought.HasPhrase() || found.Unquoted) {
		q.Warn("No file has %s.", prose.FirstFew(found.Absent, 5))
	}
	if found.Tests > 0 {
		q.Warn("%s may have it: pass include_tests=true.", prose.Count(found.Tests, "test file"))
	}
	if len(found.Rows) == 0 {
		caveat.Unsearched(q, texts.Skipped(words.Key{}), scope.Within)
	}
	return found, nil
}

// mostLines is how many more lines with a phrase a row lists.
const mostLines = 10

func matchRow(q *query.Query, r search.Row) tool.Row {
	others := slices.DeleteFunc(slices.Clone(r.Quoting), func(line int) bool { return line == r.Line })
	shown, text := others[:min(len(others), mostLines)], prose.Excerpt(r.Text, r.Col)
	facts := tool.Encode(struct {
		Line      int    `json:"line"`
		Text      string `json:"text"`
		MoreLines []int  `json:"more_lines,omitempty"`
		Unlisted  int    `json:"unlisted_lines,omitempty"`
	}{r.Line, text, shown, len(others) - len(shown)})
	var row tool.Row
	if r.Node != nil {
		row = q.Rows.Node(q.Graph.WithID(r.Node.ID)[0], rows.Brief, facts)
	} else {
		row = tool.Row{Lines: []string{r.Path}, Value: tool.Merge(tool.Encode(struct {
			ID       string         `json:"id"`
			Kind     search.Kind    `json:"kind"`
			Location rows.LineRange `json:"location"`
		}{r.Path, search.File, rows.LineRange{FilePath: r.Path, StartLine: 1, EndLine: uint32(r.Lines)}}), facts)}
	}
	if row.Lines = append(row.Lines, fmt.Sprintf("  %d: %s", r.Line, text)); len(others) > 0 {
		numbers := make([]string, len(others))
		for i, line := range shown {
			numbers[i] = strconv.Itoa(line)
		}
		row.Lines = append(row.Lines, "  also at line "+prose.FirstFew(numbers, mostLines))
	}
	return row
}
