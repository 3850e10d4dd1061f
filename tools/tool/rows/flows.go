package rows

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// Flow is what a row says of a data flow.
type Flow struct {
	ID          string           `json:"id"`
	Class       graph.FlowClass  `json:"class"`
	CWE         int              `json:"cwe"`
	Origin      graph.Origin     `json:"origin"`
	Confidence  graph.Confidence `json:"confidence"`
	Entrypoints []Feeder         `json:"entrypoints"`
	Unlisted    int              `json:"unlisted_entrypoints,omitempty"`
	// MayHaveMore says that a bound ended the search for its entrypoints.
	MayHaveMore bool   `json:"entrypoints_truncated,omitempty"`
	Source      Step   `json:"source"`
	Sink        Step   `json:"sink"`
	Callee      string `json:"callee"`
	Guards      []Step `json:"guards"`
	Trace       []Step `json:"trace,omitempty"`
	TraceCut    bool   `json:"trace_truncated,omitempty"`
}

// Feeder is an entrypoint whose input reaches a sink.
type Feeder struct {
	NodeID string `json:"node_id"`
	Entry
	isRoute bool
}

// Step is some lines that data passes, with the text of the first.
type Step struct {
	NodeID   string    `json:"node_id"`
	Location LineRange `json:"location"`
	Text     string    `json:"text"`
}

// Position spells the step as path:line.
func (s Step) Position() string { return fmt.Sprint(s.Location.FilePath, ":", s.Location.StartLine) }

// How many handlers a brief row names, and a full one.
const briefFeeders, fullFeeders = 3, 50

// Flow describes one whose nodes are those of g. Only a full one has its trace.
func (m *Maker) Flow(g *graph.Graph, f *graph.Flow, d Detail) Flow {
	step := func(n graph.NodeID, at graph.Span) Step {
		node := g.Node(n)
		return Step{node.ID, LineRange{node.File, at.Line, max(at.Line, at.EndLine)}, m.Quote(Site{FilePath: node.File, Line: at.Line, col: at.Col})}
	}
	steps := func(all []graph.FlowStep) []Step {
		made := make([]Step, len(all))
		for i, s := range all {
			made[i] = step(s.Node, graph.Span{Line: s.Line})
		}
		return made
	}
	described := Flow{
		ID: f.Sink.ID, Class: f.Sink.Class, CWE: f.Sink.Class.CWE(), Origin: f.Origin, Confidence: f.Confidence, MayHaveMore: f.EntrypointsCut,
		Source: steps(f.Trace[:1])[0], Sink: step(f.Sink.Node, f.Sink.Site), Callee: prose.Clip(f.Sink.Callee, maxDescription), Guards: steps(f.Guards),
	}
	listed := briefFeeders
	if d == Full {
		described.Trace, described.TraceCut, listed = steps(f.Trace), f.TraceCut, fullFeeders
	}
	described.Entrypoints, described.Unlisted = feedersOf(g, f, listed)
	return described
}

// feedersOf returns the first few handlers that feed a flow, starting with any that its trace does, and counts the rest.
func feedersOf(g *graph.Graph, f *graph.Flow, most int) (feeders []Feeder, unlisted int) {
	var nodes []graph.NodeID
	ways := map[graph.NodeID][]graph.Entrypoint{}
	for _, e := range f.Entrypoints {
		if ways[e.Node] = append(ways[e.Node], e); len(ways[e.Node]) == 1 {
			nodes = append(nodes, e.Node)
		}
	}
	if i := slices.IndexFunc(f.Trace, func(s graph.FlowStep) bool { return ways[s.Node] != nil }); i >= 0 {
		nodes = slices.Insert(slices.DeleteFunc(nodes, func(n graph.NodeID) bool { return n == f.Trace[i].Node }), 0, f.Trace[i].Node)
	}
	feeders = []Feeder{}
	for _, n := range nodes[:min(len(nodes), most)] {
		feeders = append(feeders, Feeder{g.Node(n).ID, Entry{prose.FirstFew(Labels(ways[n]), 3), ways[n][0].Trust}, ways[n][0].Path != ""})
	}
	return feeders, len(nodes) - len(feeders)
}

// Routes spells the entrypoints of a flow.
func (f Flow) Routes() string {
	var routes []string
	for _, e := range f.Entrypoints[:min(len(f.Entrypoints), briefFeeders)] {
		if routes = append(routes, e.Routes); !e.isRoute {
			routes[len(routes)-1] = e.NodeID
		}
	}
	return prose.FirstFew(append(routes, make([]string, len(f.Entrypoints)-len(routes)+f.Unlisted)...), briefFeeders)
}

// Row lays a flow out as its sink, what feeds that, and then the lines from its source on.
func (f Flow) Row() tool.Row {
	remarks := []string{f.ID}
	if f.Origin != graph.Remote {
		remarks = append(remarks, f.Origin.String())
	}
	if f.Confidence != graph.Certain {
		remarks = append(remarks, f.Confidence.String())
	}
	lines := []string{fmt.Sprintf("%s: %s: %s%s", f.Class, f.Sink.Position(), f.Sink.Text, prose.Bracketed(remarks))}
	if routes := f.Routes(); routes != "" {
		lines = append(lines, "  by "+routes)
	}
	file := f.Sink.Location.FilePath
	add := func(lead string, s Step) {
		at := s.Position()
		if s.Location.FilePath == file {
			at = strings.TrimPrefix(at, file+":")
		}
		file, lines = s.Location.FilePath, append(lines, fmt.Sprintf("  %s %s: %s", lead, at, s.Text))
	}
	if f.Source.Position() != f.Sink.Position() || len(f.Trace) > 1 {
		add("from", f.Source)
	}
	for _, s := range f.Trace[min(1, len(f.Trace)):] {
		add("->", s)
	}
	if f.TraceCut {
		lines = append(lines, "  Some steps of this long trace are left out.")
	}
	for _, s := range f.Guards {
		add("guard", s)
	}
	return tool.Row{Value: tool.Encode(f), Lines: lines}
}
