package diagram

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

var roleKeys = [len(styles)]string{
	External: "white: outside the repository", Folded: "dashed box: folded",
	Simple: "green: under 10", Moderate: "yellow: from 10", Complex: "orange: from 20", Severe: "red: from 40",
	Entrypoint: "green: entrypoint", Sink: "red: sink", Finding: "purple: finding",
	Route: "blue: entrypoint", Modified: "yellow: modified", Added: "green: added", Removed: "grey: removed",
}

var accentKeys = [...]string{InCycle: "red arrow: in a cycle", NewCall: "green arrow: new call", GoneCall: "grey arrow: removed call", NewFlow: "red arrow: new flow"}

// Caption returns the title, the legend and the notes, as lines short enough for a box.
func (v View) Caption() []string {
	lines := wrap(strings.Fields(v.Title), " ")
	if keys := v.legend(); keys != nil {
		lines = append(lines, wrap(keys, " · ")...)
	}
	const omission = "Left out: "
	var omitted []string
	for _, note := range v.Notes {
		if what, is := strings.CutPrefix(note, omission); is {
			omitted = append(omitted, strings.TrimSuffix(what, "."))
		} else {
			lines = append(lines, wrap(strings.Fields(note), " ")...)
		}
	}
	if omitted != nil {
		lines = append(lines, wrap(strings.Fields(omission+strings.Join(omitted, "; ")+"."), " ")...)
	}
	return lines
}

// legend explains the marks that the view uses, and no others.
func (v View) legend() (keys []string) {
	anyArrow := func(has func(Edge) bool) bool { return slices.ContainsFunc(v.Edges, has) }
	anyBox := func(has func(Node) bool) bool { return v.Type != Sequence && slices.ContainsFunc(v.Nodes, has) }
	add := func(used bool, key string) {
		if used && key != "" {
			keys = append(keys, key)
		}
	}
	add(anyBox(func(n Node) bool { return n.Focus }), "heavy outline: focus")
	for i, key := range slices.Backward(roleKeys[:]) {
		role := Role(i)
		add(anyBox(func(n Node) bool { return n.Role == role && (!n.Focus || role > Folded) }) ||
			role >= Entrypoint && anyArrow(func(e Edge) bool { return e.Role == role }), key)
	}
	add(anyBox(func(n Node) bool { return n.Role == Plain }) && v.Type == Change, "lilac: unchanged")
	add(v.Type == ModuleDeps && v.Edges != nil, "number: imports")
	for i, key := range accentKeys {
		add(anyArrow(func(e Edge) bool { return e.Accent == Accent(i) }), key)
	}
	add(anyArrow(func(e Edge) bool { return e.Kind == graph.Implements }) && v.Spacers == nil, "broken arrow: implements")
	add(v.Type != ClassHierarchy && anyArrow(func(e Edge) bool { return e.Confidence == graph.Inferred }), "broken arrow: inferred")
	return keys
}
