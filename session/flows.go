package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/dataflow"
	"github.com/trailmark-mcp/trailmark/session/config"
)

// FlowQuery says which flows are sought.
type FlowQuery = dataflow.Query

// UsualFlows asks for what outside input can do, along the calls that are resolved.
var UsualFlows = FlowQuery{Origins: []graph.Origin{graph.Remote, graph.Stored}, MinConfidence: graph.Inferred}

// Flows is the data flows of a state, without those that its flows.toml hides.
type Flows struct {
	graph.Flows
	// Graph numbers their nodes. So does the Graph of the state.
	Graph  *graph.Graph
	Hidden []HiddenFlow
	// Problems are those of flows.toml, each with its line.
	Problems []string
}

// HiddenFlow is one that would be reported, but for flows.toml.
type HiddenFlow struct {
	graph.Flow
	// Reason is that for which it is accepted. It is empty for one that a sanitizer cleans.
	Reason string
}

// Following is the phase in which the functions that entrypoints lead to are summarised.
const Following parse.Phase = "following data"

// summaries keeps the last analysis of a folder, so that the next redoes only what an edit affects.
type summaries struct {
	*desk

	graph    *graph.Graph
	settings string
	// These are of its dataflow.Settings.
	guesses, local bool
	analyses
}

type analyses struct {
	// Unsanitized leaves out the repository's own sanitizers. It is nil if there are none.
	analysis, unsanitized *dataflow.Analysis
}

// summarise returns the analyses of the state. The caller has the turn of its summaries.
func (s *State) summarise(ctx context.Context, settings dataflow.Settings) (made analyses, err error) {
	kept, g := s.summaries, s.codeGraph()
	if kept.graph == g && kept.settings == s.config[config.FlowsFile] && kept.guesses == settings.Guesses && kept.local == settings.Local {
		return kept.analyses, nil
	}
	files, release, err := s.files()
	if err != nil {
		return made, err
	}
	defer release()
	made.analysis, err = s.result.Summarise(ctx, files, s.facts, g, settings, kept.analysis)
	if err == nil && settings.Sanitizers != nil {
		settings.Sanitizers = nil
		made.unsanitized, err = s.result.Summarise(ctx, files, s.facts, g, settings, kept.unsanitized)
	}
	if errors.Is(err, parse.ErrChanged) {
		err = fmt.Errorf("data flows are not in a snapshot, and a file %w; ask in a live session, or open the revision with ref", ErrSourceChanged)
	}
	if err == nil {
		kept.graph, kept.settings, kept.guesses, kept.local = g, s.config[config.FlowsFile], settings.Guesses, settings.Local
		kept.analyses = made
	}
	return made, err
}

// Flows returns the sinks that untrusted data reaches. The first call costs about as much as
// a scan, and one after an edit what that affects.
func (s *State) Flows(ctx context.Context, q FlowQuery) (*Flows, error) {
	settings, found := s.config.Flows(), &Flows{Graph: s.codeGraph()}
	if settings.Problem != "" {
		found.Problems = []string{settings.Problem}
	}
	if len(found.Graph.Entrypoints()) == 0 {
		return found, nil
	}
	made, err := atDesk(ctx, s.summaries.desk, s.Root, func(ctx context.Context) (analyses, error) {
		return s.summarise(ctx, dataflow.Settings{
			Custom: settings.Custom, Guesses: q.MinConfidence == graph.Uncertain, Local: slices.Contains(q.Origins, graph.Local),
		})
	})
	if err != nil {
		return nil, err
	}
	analysis, unsanitized := made.analysis, made.unsanitized
	own, err := analysis.Flows(ctx, q)
	if err != nil {
		return nil, err
	}
	found.Flows = *own
	for _, r := range analysis.Unmatched() {
		found.Problems = append(found.Problems, config.Unmatched(r.Line, "name", r.Name, "function, and no call that was examined"))
	}
	if unsanitized != nil {
		all, err := unsanitized.Flows(ctx, q)
		if err != nil {
			return nil, err
		}
		found.addCleaned(all.Flows)
	}
	found.accept(settings.Accepted)
	return found, nil
}

// addCleaned hides those of some flows that f lacks.
func (f *Flows) addCleaned(all []graph.Flow) {
	shown := map[string]bool{}
	for _, each := range f.Flows.Flows {
		shown[each.Sink.ID] = true
	}
	for _, each := range all {
		if !shown[each.Sink.ID] {
			f.Hidden = append(f.Hidden, HiddenFlow{Flow: each})
		}
	}
}

func (f *Flows) accept(accepted []config.Acceptance) {
	reasons := map[string]string{}
	for _, sink := range f.Sinks {
		reasons[sink.ID] = ""
	}
	for _, a := range accepted {
		if _, isSink := reasons[a.ID]; isSink {
			reasons[a.ID] = a.Reason
		} else {
			f.Problems = append(f.Problems, config.Unmatched(a.Line, "id", a.ID, "sink"))
		}
	}
	f.Flows.Flows = slices.DeleteFunc(f.Flows.Flows, func(each graph.Flow) bool {
		if reason := reasons[each.Sink.ID]; reason != "" {
			f.Hidden = append(f.Hidden, HiddenFlow{each, reason})
		}
		return reasons[each.Sink.ID] != ""
	})
}

// Keep leaves only the flows, hidden or not, that pass a test.
func (f *Flows) Keep(wanted func(*graph.Flow) bool) {
	f.Flows.Flows = slices.DeleteFunc(f.Flows.Flows, func(each graph.Flow) bool { return !wanted(&each) })
	f.Hidden = slices.DeleteFunc(f.Hidden, func(each HiddenFlow) bool { return !wanted(&each.Flow) })
}

// NewFlows is the flows that only the later side of a comparison has.
type NewFlows struct {
	*Flows
	Old int // how many the earlier side has too
	// AtKnownCalls has the sinks of those that end at a call which the earlier side makes.
	AtKnownCalls []graph.FlowSink
}

// NewFlows compares the flows of the two sides, both under the flows.toml of the earlier.
func (c *Comparison) NewFlows(ctx context.Context, q FlowQuery) (NewFlows, error) {
	later, err := c.Later.Flows(ctx, q)
	if err != nil || len(later.Flows.Flows)+len(later.Hidden) == 0 {
		return NewFlows{Flows: later}, err
	}
	earlier, err := c.Earlier.Flows(ctx, q)
	if err != nil {
		return NewFlows{}, err
	}
	own := c.Comparison
	if own.After != later.Graph { // other repositories are joined to it
		own = diff.Compare(earlier.Graph, later.Graph)
	}
	found, shown, isNew := NewFlows{Flows: later}, len(later.Flows.Flows), map[string]diff.NewFlow{}
	for _, f := range own.NewFlows(earlier.withHidden(), later.withHidden().Flows) {
		isNew[f.ID] = f
	}
	later.Keep(func(f *graph.Flow) bool { return isNew[f.Sink.ID].ID != "" })
	for _, f := range later.Flows.Flows {
		if isNew[f.Sink.ID].AtKnownCall {
			found.AtKnownCalls = append(found.AtKnownCalls, f.Sink)
		}
	}
	found.Old = shown - len(later.Flows.Flows)
	return found, nil
}

// withHidden returns the flows as they are before flows.toml accepts any.
func (f *Flows) withHidden() *graph.Flows {
	all := f.Flows
	all.Flows = slices.Clone(all.Flows)
	for _, h := range f.Hidden {
		all.Flows = append(all.Flows, h.Flow)
	}
	return &all
}
