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

// spell returns a node's id, and notes that the page now has it.
func (m *Maker) spell(n *graph.Node) string {
	if m.reply.Listing() && n.Kind != graph.Proxy && n.Kind != graph.Module {
		m.spelled[graph.Within(n.ID)] = n
	}
	return n.ID
}

// Recall names a node within a row, and reports whether the page has spelled its id above. If so, the
// name lacks the module: it stands for the last id that ends alike.
func (m *Maker) Recall(id graph.NodeID) (name string, again bool) {
	n := m.g.Node(id)
	if name = graph.Within(n.ID); m.spelled[name] == n {
		return name, true
	}
	return n.ID, false
}

// At names a node and a line of its file: "store:Disk.Save .go:14", and from then on "Disk.Save at 14".
func (m *Maker) At(id graph.NodeID, line uint32) string {
	n := m.g.Node(id)
	name, again := m.Recall(id)
	switch {
	case again:
		return fmt.Sprint(name, " at ", line)
	case n.File == "":
		return name
	}
	return fmt.Sprintf("%s %s:%d", m.spell(n), File(n), line)
}
