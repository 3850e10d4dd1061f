package navigation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type sourceArgs struct {
	query.AboutNode
	ContextLines int `json:"context_lines" default:"0" help:"Lines to add before and after."`
	tool.Paged
	query.InSession
}

// The most bytes shown of a source line, and of a signature or a doc comment.
const maxSourceLine, maxDoc = 1000, 600

var sourceOf = query.Define(tool.Spec{
	Name: "source_of", Set: tool.Navigation,
	Doc:     "Show the signature, doc and numbered source of any declaration, or a module.",
	Returns: "Lines as `line` and `text`; `node`; on the first page, `signature` and `docstring`.",
}, func(q *query.Query, in sourceArgs) (tool.Answer, error) {
	id, err := q.Find(in.Name)
	if err != nil {
		return tool.Answer{}, err
	}
	n := q.Graph.Node(id)
	if n.File == "" {
		return tool.Answer{}, fmt.Errorf("%s has no source in this repository; callers_of shows where it is called", n.ID)
	}
	all, err := q.Lines(n.File)
	if err != nil {
		return tool.Answer{}, err
	}
	end := min(len(all), int(n.Span.EndLine)+min(in.ContextLines, len(all)))
	start := min(end, max(0, int(n.Span.Line)-1-in.ContextLines))
	lines := all[start:end]

	l := tool.List{
		Title: prose.Count(len(lines), "line") + " of " + rows.Subject(n), Subject: n.ID, Total: len(lines),
		About: tool.Field("node", rows.Briefly(n)),
		Key:   func(i int) string { return fmt.Sprint(start+i, " ", lines[i]) },
		Row:   func(i int) tool.Row { return sourceRow(q, start+i+1, lines[i]) },
	}
	if in.Cursor == "" {
		doc := n.Detail().Docstring
		if n.Kind.IsSymbol() {
			doc = commentAbove(q, n.File, all[:min(len(all), int(n.Span.Line)-1)])
		}
		for _, part := range [][2]string{{"signature", n.Signature()}, {"docstring", doc}} {
			if key, text := part[0], prose.Clip(part[1], maxDoc); text != "" {
				l.About = tool.Merge(l.About, tool.Field(key, text))
				l.Preface += key + ": " + prose.OneLine(strings.Join(strings.Fields(text), " ")) + "\n"
			}
		}
	}
	return q.Page(in.Paged, l)
})

// commentAbove returns the words of the comment that ends some lines of a file. Facts keep none for a symbol.
func commentAbove(q *query.Query, path string, lines []string) string {
	const signs, mostLines = "/*#! \t", 50
	text := strings.Join(lines, "\n")
	first, at := len(lines), len(text)+1
	var offsets []int // of the first word of each line that starts as a comment would
	for ; first > 0 && len(offsets) < mostLines; first-- {
		line := lines[first-1]
		rest := strings.TrimLeft(line, signs)
		if strings.TrimSpace(line[:len(line)-len(rest)]) == "" {
			break
		}
		at -= len(line) + 1
		offsets = slices.Insert(offsets, 0, at+len(line)-max(len(rest), 1))
	}
	var words []string
	for i, where := range q.State.Where(path, []byte(text), offsets) {
		if words = append(words, strings.Trim(lines[first+i], signs)); where != graph.InComment {
			words = nil
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func sourceRow(q *query.Query, number int, text string) tool.Row {
	if len(text) > maxSourceLine {
		q.Warn("Lines that end in … were cut at %d bytes.", maxSourceLine)
		text = prose.Clip(text, maxSourceLine)
	}
	return tool.Row{Lines: []string{fmt.Sprintf("%d\t%s", number, text)}, Value: tool.Encode(struct {
		Line int    `json:"line"`
		Text string `json:"text"`
	}{number, text})}
}
