package rows

import (
	"fmt"
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Place describes a node after its id: "method .go:10-14".
func Place(n *graph.Node) string { return placeIn(n, File(n)) }

// Subject names the node that a question is about, within a title. Its path is whole.
func Subject(n *graph.Node) string {
	if n.Kind == graph.Proxy {
		return n.ID
	}
	return n.ID + " (" + placeIn(n, n.File) + ")"
}

func placeIn(n *graph.Node, file string) string {
	if n.Kind == graph.Proxy {
		return "" // the id says it all
	}
	if n.Is(graph.Binary) {
		return "binary function"
	}
	text := fmt.Sprintf("%s %s:%d", n.Kind, file, n.Span.Line)
	if n.Span.EndLine > n.Span.Line {
		text += fmt.Sprintf("-%d", n.Span.EndLine)
	}
	return text
}

// File spells a node's file after its id. If the id's module spells the path, only the extension is news.
//
//	src.store:Disk.Save   .go
//	src.store:open        src/store/__init__.py
func File(n *graph.Node) string {
	extension := path.Ext(n.File)
	if module := modulePath(n.ID); extension != "" && (module == n.File || module+extension == n.File) {
		return extension
	}
	return n.File
}

// modulePath returns the module of an id, with slashes for its dots and without its escapes.
func modulePath(id string) string {
	var b strings.Builder
	for i := 0; i < len(id) && id[i] != ':'; i++ {
		switch {
		case id[i] == '.':
			b.WriteByte('/')
		case id[i] == '\\' && i+1 < len(id):
			i++
			fallthrough
		default:
			b.WriteByte(id[i])
		}
	}
	return b.String()
}

// spelling is an id that a page has.
type spelling struct {
	id       string
	withFile bool
}

// spell notes that the page now has an id. It returns what follows the module, and what the page had of the id before.
func (m *Maker) spell(id string, withFile bool) (short string, before spelling) {
	short = graph.Within(id)
	if short == "" || !m.reply.Listing() || strings.HasPrefix(id, graph.ExternalPrefix) || strings.HasPrefix(id, graph.UnresolvedPrefix) {
		return id, spelling{}
	}
	if m.spelled[short].id == id {
		before = m.spelled[short]
	}
	m.spelled[short] = spelling{id, withFile || before.withFile}
	return short, before
}

// Titled notes that the title has a node's Subject, so that no row spells it again.
func (m *Maker) Titled(n *graph.Node) { m.spelled[graph.Within(n.ID)] = spelling{n.ID, true} }

// Recall spells an id within a row. If the page has it above, it lacks the module, and stands for the last id that ends alike.
func (m *Maker) Recall(id string) string {
	if short, before := m.spell(id, false); before.id != "" {
		return short
	}
	return id
}

// At names a node and a line of its file: "store:Disk.Save .go:14", and from then on "Disk.Save at 14".
func (m *Maker) At(id graph.NodeID, line uint32) string {
	n := m.g.Node(id)
	if n.File == "" {
		return n.ID
	}
	if short, before := m.spell(n.ID, true); before.withFile {
		return fmt.Sprint(short, " at ", line)
	}
	return fmt.Sprintf("%s %s:%d", n.ID, File(n), line)
}
