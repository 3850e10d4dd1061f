package tools

import (
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
)

type sourceArgs struct {
	aboutNode
	ContextLines int `json:"context_lines" default:"0" help:"Lines to add before and after."`
	paged
	inSession
}

// The most bytes shown of a source line, and of a signature or a doc comment.
const maxSourceLine, maxDoc = 1000, 600

var sourceOf = defineQuery(Spec{
	Name: "source_of", Set: Navigation,
	Doc:     "Show the signature, doc and numbered source of a function, type or module.",
	Returns: "Lines as `line` and `text`; `node`; on the first page, `signature` and `docstring`.",
}, func(q *query, in sourceArgs) (Answer, error) {
	id, err := q.find(in.Name)
	if err != nil {
		return Answer{}, err
	}
	n := q.Node(id)
	if n.File == "" {
		return Answer{}, fmt.Errorf("%s has no source in this repository; callers_of shows where it is called", n.ID)
	}
	all, err := q.quotableLines(n.File)
	if err != nil {
		return Answer{}, err
	}
	end := min(len(all), int(n.Span.EndLine)+min(in.ContextLines, len(all)))
	start := min(end, max(0, int(n.Span.Line)-1-in.ContextLines))
	lines := all[start:end]

	l := list{
		title: count(len(lines), "line") + " of " + subject(n), subject: n.ID, total: len(lines),
		about: field("node", briefly(n)),
		key:   func(i int) string { return fmt.Sprint(start+i, " ", lines[i]) },
		row:   func(i int) row { return q.sourceRow(start+i+1, lines[i]) },
	}
	if in.Cursor == "" {
		whole := graphjson.NodeOf(q.Graph, id)
		for _, part := range [][2]string{{"signature", n.Signature()}, {"docstring", whole.Docstring}} {
			if key, text := part[0], clip(part[1], maxDoc); text != "" {
				l.about = merge(l.about, field(key, text))
				l.preface += key + ": " + oneLine(strings.Join(strings.Fields(text), " ")) + "\n"
			}
		}
	}
	return q.page(in.paged, l)
})

func (q *query) sourceRow(number int, text string) row {
	if len(text) > maxSourceLine {
		q.warn("Lines that end in … were cut at %d bytes.", maxSourceLine)
		text = clip(text, maxSourceLine)
	}
	return row{lines: []string{fmt.Sprintf("%d\t%s", number, text)}, value: encode(struct {
		Line int    `json:"line"`
		Text string `json:"text"`
	}{number, text})}
}
