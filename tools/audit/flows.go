package audit

import (
	"context"
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// FlowFilter says which flows are wanted.
type FlowFilter struct {
	Class         string           `json:"class" doc:"sql, exec, file, network, html…" help:"Keep these classes, with commas: exec, eval, template, deserialize, sql, nosql, file, network, ldap, xpath, html, redirect."`
	Origins       string           `json:"origins" default:"remote,stored" help:"Where the data comes from, with commas: remote, stored, local."`
	MinConfidence graph.Confidence `json:"min_confidence" default:"inferred" help:"The least sure calls to follow."`
}

type flowArgs struct {
	Name string `json:"name" doc:"Route, function or file" help:"Keep the flows that touch this entrypoint, route, function, type or file, each with its shortest trace that does."`
	FlowFilter
	Detail rows.Detail `json:"detail" help:"full adds each trace, as does an answer of one row."`
	tool.Paged
	query.InSession
}

var taintFlows = query.Define(tool.Spec{
	Name: "taint_flows", Set: tool.Audit,
	Doc: "Find where request data reaches SQL, a shell, a path, a URL or HTML.",
	Returns: "Flows, the most severe first: `id`, `class`, `cwe`, `origin`, `confidence`, `entrypoints`, `source`, `sink`, `callee`, `guards` and `trace`. " +
		"Also `by_class`, `examined`, `not_followed` and `hidden`. See [flows.md](flows.md).",
}, func(q *query.Query, in flowArgs) (tool.Answer, error) {
	sought, classes, err := in.read()
	if err != nil {
		return tool.Answer{}, err
	}
	var found *session.Flows
	narrowed := ""
	if strings.TrimSpace(in.Name) == "" {
		found, err = q.State.Flows(q.Context(), sought)
	} else if found, narrowed, err = flowsNamed(q, sought, in.Name); err != nil {
		err = fmt.Errorf("name: %w", err)
	}
	if err != nil {
		return tool.Answer{}, err
	}
	l := flowList(q, found, classes, narrowed, in.Detail, 0)
	l.Subject = fmt.Sprint(in.FlowFilter, narrowed)
	return q.Page(in.Paged, l)
})

func flowsNamed(q *query.Query, sought session.FlowQuery, name string) (*session.Flows, string, error) {
	n, err := q.Find(name)
	if err != nil {
		return nil, "", err
	}
	node := q.Graph.Node(n)
	if node.Kind.IsSymbol() {
		return nil, "", fmt.Errorf("%s is a %s; pass an entrypoint, a route, a function or a file", node.ID, node.Kind)
	}
	found, err := q.FlowsTouching(sought, []graph.NodeID{n})
	return found, " touching " + node.ID, err
}

// listOf reads names that are joined by commas.
func listOf[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](text string) ([]T, error) {
	names := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ' ' })
	values := make([]T, len(names))
	for i, name := range names {
		if err := P(&values[i]).UnmarshalText([]byte(prose.Clip(name, prose.MaxEcho))); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// read returns what a filter seeks. No classes means all.
func (f FlowFilter) read() (sought session.FlowQuery, classes []graph.FlowClass, err error) {
	sought.MinConfidence = f.MinConfidence
	if sought.Origins, err = listOf[graph.Origin](f.Origins); err != nil {
		return sought, nil, err
	} else if len(sought.Origins) == 0 {
		sought.Origins = session.UsualFlows.Origins
	}
	classes, err = listOf[graph.FlowClass](f.Class)
	return sought, classes, err
}

// Check says what is wrong with the filter, if anything is.
func (f FlowFilter) Check() error {
	_, _, err := f.read()
	return err
}

// examined is what a search for flows covered.
type examined struct {
	Entrypoints int `json:"entrypoints"`
	Sinks       int `json:"sinks"`
	// Clean is how many of those no flow reaches. It is not known if only some flows were sought.
	Clean *int `json:"sinks_without_flow,omitempty"`
	// Unreached are the dangerous calls outside tests in code to which no entrypoint leads.
	Unreached int `json:"sinks_not_reached"`
}

func examinedBy(found *session.Flows, wanted func(graph.FlowClass) bool) examined {
	x, isLive := examined{Entrypoints: found.Entrypoints}, map[graph.NodeID]bool{}
	for _, s := range found.Sinks {
		if wanted(s.Class) {
			x.Sinks++
		}
	}
	for _, n := range found.Reached {
		isLive[n] = true
	}
	for _, s := range found.Graph.Sinks() {
		var class graph.FlowClass
		if node := found.Graph.Node(s.Node); class.UnmarshalText([]byte(s.Class)) == nil && wanted(class) && !isLive[s.Node] && !node.Is(graph.Test|graph.Abstract) {
			x.Unreached++
		}
	}
	return x
}

func (x examined) text() string {
	text := fmt.Sprintf("Examined %s and %s", prose.Count(x.Entrypoints, "entrypoint"), prose.Count(x.Sinks, "sink"))
	if x.Clean != nil {
		text += fmt.Sprintf("; no flow reaches %d", *x.Clean)
	}
	if x.Unreached > 0 {
		text += fmt.Sprintf(". No entrypoint leads to %s", prose.Count(x.Unreached, "other dangerous call"))
	}
	return text + ".\n"
}

// flowList starts a list of the flows of some classes. Narrowed says how else they were chosen, and old how many that left out.
func flowList(q *query.Query, found *session.Flows, classes []graph.FlowClass, narrowed string, d rows.Detail, old int) tool.List {
	wanted := func(class graph.FlowClass) bool { return len(classes) == 0 || slices.Contains(classes, class) }
	found.Keep(func(f *graph.Flow) bool { return wanted(f.Sink.Class) })
	all, counts, x := found.Flows.Flows, map[string]int{}, examinedBy(found, wanted)
	for _, f := range all {
		counts[f.Sink.Class.String()]++
	}
	if narrowed == "" {
		x.Clean = new(x.Sinks - len(all) - len(found.Hidden))
	}
	if len(all) == 1 {
		d = rows.Full
	}
	l := tool.List{
		Title: prose.Count(len(all), "flow") + narrowed + prose.Parenthesized(prose.Tally(counts)), Total: len(all), Preface: x.text(),
		About: tool.Merge(tool.Field("by_class", counts), tool.Field("examined", x), caveat.HiddenFlows(q, found), caveat.Flows(q, found)),
		Key:   func(i int) string { return all[i].Sink.ID },
		Row:   func(i int) tool.Row { return q.Rows.Flow(found.Graph, &all[i], d).Row() },
	}
	l.Preface += commonSources(found.Graph, all)
	if old > 0 {
		l.Preface, l.About = l.Preface+fmt.Sprintf("Left out: %s.\n", prose.Count(old, "older flow")), tool.Merge(l.About, tool.Field("old", old))
	}
	return l
}

// commonSources names the lines at which many flows start, since one fix or one sanitizer may end them all.
func commonSources(g *graph.Graph, all []graph.Flow) string {
	const many = 10
	counts := map[string]int{}
	for _, f := range all {
		counts[fmt.Sprintf("from %s:%d", g.Node(f.Trace[0].Node).File, f.Trace[0].Line)]++
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < max(many, len(all)/many) })
	if len(counts) == 0 {
		return ""
	}
	return "Many share a source: " + prose.OneLine(prose.Tally(counts)) + ".\n"
}

// FlowReport is all the flows of a state, for the command line.
type FlowReport struct {
	tool.Answer
	Flows    []rows.Flow
	Warnings []string
}

// AllFlows lays out the flows of a state as taint_flows does, but in one page and with every trace.
func AllFlows(ctx context.Context, state *session.State, filter FlowFilter) (FlowReport, error) {
	sought, classes, err := filter.read()
	if err != nil {
		return FlowReport{}, err
	}
	found, err := state.Flows(ctx, sought)
	if err != nil {
		return FlowReport{}, err
	}
	q := query.OfState(ctx, state)
	return report(q, found, flowList(q, found, classes, "", rows.Full, 0)), nil
}

// NewFlows is AllFlows for those that the earlier side of a comparison lacks. Base names that side.
func NewFlows(ctx context.Context, c *session.Comparison, base string, filter FlowFilter) (FlowReport, error) {
	sought, classes, err := filter.read()
	if err != nil {
		return FlowReport{}, err
	}
	found, err := c.NewFlows(ctx, sought)
	if err != nil {
		return FlowReport{}, err
	}
	q := query.OfState(ctx, c.Later)
	caveat.Comparison(q, c)
	return report(q, found.Flows, flowList(q, found.Flows, classes, " new since "+prose.Clip(base, prose.MaxEcho), rows.Full, found.Old)), nil
}

func report(q *query.Query, found *session.Flows, l tool.List) FlowReport {
	r := FlowReport{Flows: make([]rows.Flow, l.Total)}
	for i := range r.Flows {
		r.Flows[i] = q.Rows.Flow(found.Graph, &found.Flows.Flows[i], rows.Full)
	}
	l.Row = func(i int) tool.Row { return r.Flows[i].Row() }
	l.Shape = func(_ int, values []json.RawMessage) json.RawMessage {
		return tool.Merge(tool.Field("total", l.Total), tool.Field("result", values))
	}
	r.Answer, r.Warnings = q.Whole(l), q.Warnings
	return r
}
