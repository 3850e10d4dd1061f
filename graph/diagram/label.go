package diagram

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// The most characters in a name, and in a line of a caption.
const maxLabel, captionWidth = 56, 56

// topLevel is the label of a module's own code.
const topLevel = "(top level)"

// clip shortens text in the middle, since names and paths differ at either end.
func clip(text string) string { return clipTo(text, maxLabel) }

func clipTo(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most/2-1]) + "…" + string(runes[len(runes)-most/2:])
	}
	return text
}

// clipPath shortens a long path to its first folder and as much of its end as is brief.
func clipPath(path string) string {
	const brief = 36
	top, rest, _ := strings.Cut(path, "/")
	for short := path; ; short = top + "/…/" + rest {
		var more bool
		if _, rest, more = strings.Cut(rest, "/"); utf8.RuneCountInString(short) <= brief || !more || rest == "" {
			return clip(short)
		}
	}
}

// briefPath keeps a file's name, and its folder if that is short.
func briefPath(file string) string {
	const brief = 26
	parts := strings.Split(file, "/")
	if both := strings.Join(parts[max(0, len(parts)-2):], "/"); utf8.RuneCountInString(both) <= brief && !strings.HasPrefix(both, "…") {
		return both
	}
	return parts[len(parts)-1]
}

// OneLine returns text as every format shows it: valid, trimmed, free of control
// characters and line breaks, and never empty.
func OneLine(text string) string {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) || r == 0xFEFF || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, text))
	if text == "" {
		return "unnamed"
	}
	return text
}

// wrap joins pieces into the lines of a caption.
func wrap(pieces []string, joint string) []string {
	var lines []string
	for _, piece := range pieces {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+joint+piece) <= captionWidth {
			lines[last] += joint + piece
		} else {
			lines = append(lines, piece)
		}
	}
	return lines
}

// firstFew lists some items, and counts the rest.
func firstFew(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// count spells a number of things, given the noun's regular singular.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// name returns what to call a node within the frame of its module.
func (s *scene) name(id graph.NodeID) string {
	n := s.Node(id)
	switch _, member, ok := strings.Cut(n.ID, ":"); {
	case n.Kind == graph.Module:
		return clipPath(n.File)
	case ok:
		return clipSignature(member)
	}
	return clip(n.Name)
}

// clipSignature shortens the parameters of an overload before its name.
func clipSignature(name string) string {
	const fewest = 8
	open := strings.IndexByte(name, '(')
	if open < 0 || !strings.HasSuffix(name, ")") || utf8.RuneCountInString(name) <= maxLabel {
		return clip(name)
	}
	return clipTo(name[:open], maxLabel-fewest) + clipTo(name[open:], max(fewest, maxLabel-utf8.RuneCountInString(name[:open])))
}

// nameByRoute lets its route name a handler that has no name but one made of that.
func (box *Node) nameByRoute(n *graph.Node, ways []graph.Entrypoint) {
	if len(ways) == 0 || ways[0].Path == "" || !strings.HasPrefix(n.Name, "<") {
		return
	}
	if at := slices.Index(box.Details, clip(entrypointDetail(ways))); at >= 0 {
		box.Label = box.Details[at]
		box.Details = slices.Delete(box.Details, at, at+1)
	}
}

// linkTo returns the address of a line of a file, or of a folder, if links were asked for.
func (s *scene) linkTo(file string, line uint32) string {
	if s.Link == nil || file == "" {
		return ""
	}
	return s.Link(file, line)
}

// box returns the box of one node, outside any group.
func (s *scene) box(id graph.NodeID) Node {
	n := s.Node(id)
	box := Node{ID: n.ID, Kind: n.Kind, Label: s.name(id), Link: s.linkTo(n.File, n.Span.Line), Group: NoGroup, Focus: s.foci[id]}
	switch {
	case n.Kind == graph.Proxy && s.dangerous[n.ID]:
		box.Role = Sink
	case n.Kind == graph.Proxy:
		box.Role = External
	case n.Kind == graph.Module:
		box.Label = topLevel
	}
	if s.Type == Containment && n.Kind.IsType() {
		box.Members = s.methodLines(id)
	}
	s.mark(&box, s.parts(id))
	if s.Type == Complexity { // here colour means complexity alone
		box.Role = band(n.Complexity)
		box.Details = slices.Insert(box.Details, 0, fmt.Sprint("complexity ", n.Complexity))
	}
	return box
}

func band(complexity int32) Role {
	switch {
	case complexity >= 40:
		return Severe
	case complexity >= 20:
		return Complex
	case complexity >= analysis.HotspotThreshold:
		return Moderate
	}
	return Simple
}

// parts returns the nodes whose marks a box shows: in a diagram of types, its contents too.
func (s *scene) parts(id graph.NodeID) []graph.NodeID {
	if s.Type == ClassHierarchy || s.Type == Containment {
		return s.contents(id)
	}
	return []graph.NodeID{id}
}

// mark gives a box the role and the details of the nodes that it stands for.
func (s *scene) mark(box *Node, nodes []graph.NodeID) {
	var ways []graph.Entrypoint
	var sinks []graph.Sink
	entered, findings := 0, 0
	for _, n := range nodes {
		if s.EntrypointsAt(n) != nil {
			entered, ways = entered+1, s.EntrypointsAt(n)
		}
		sinks = append(sinks, s.SinksIn(n)...)
		findings += s.openFindings(n)
	}
	add := func(role Role, detail string) { box.Role, box.Details = role, append(box.Details, clip(detail)) }
	switch {
	case entered == 0:
	case len(nodes) > 1:
		add(Entrypoint, count(entered, "entrypoint"))
	default:
		add(Entrypoint, entrypointDetail(ways))
	}
	slices.SortStableFunc(sinks, func(a, b graph.Sink) int { return mildness(a) - mildness(b) })
	var classes []string
	for _, sink := range sinks {
		if sink.Class != graph.DataSink {
			classes = appendNew(classes, sink.Class)
		}
	}
	switch slices.Sort(classes); {
	case sinks != nil && s.Type == DataFlow:
		add(Sink, sinks[0].Class+": "+path.Base(sinks[0].Callee))
	case classes != nil:
		add(Sink, "sink ("+strings.Join(classes, ", ")+")")
	case sinks != nil && (s.Type == CallGraph || s.Type == Sequence): // one that a library generates is no danger
		add(box.Role, query)
	}
	if findings > 0 {
		add(Finding, count(findings, "finding"))
	}
}

// query is what a box says of a sink of the class data.
const query = "query"

// mildness orders sinks from the worst class.
func mildness(sink graph.Sink) int {
	if sink.Class == graph.DataSink {
		return len(graph.SinkClasses)
	}
	return slices.Index(graph.SinkClasses, sink.Class)
}

// entrypointDetail spells the ways in which input arrives at one node.
func entrypointDetail(ways []graph.Entrypoint) string {
	switch {
	case ways[0].Path == "":
		return "entrypoint"
	case len(ways) == 1:
		return ways[0].Label()
	}
	return fmt.Sprintf("%s and %d more", ways[0].Label(), len(ways)-1)
}
