package dataflow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// Custom is what a repository says of its own sources, sinks and sanitizers.
type Custom struct{ Sources, Sinks, Sanitizers []Rule }

// Rule is about the calls of one function, of the repository or of a library. A source may also be a library's value.
type Rule struct {
	// Name is the end of a node's id or of an external name, or a callee as it is written.
	Name string
	// Classes are those of a sink, or those that a sanitizer cleans. None means all.
	Classes []graph.FlowClass
	// Argument is a position from 0, or the name of a named argument. Empty means every one.
	Argument string
}

// customBook is a Custom, as models.
type customBook struct {
	Custom
	byLast map[string][]customModel
}

type customModel struct {
	name string
	*model
}

func newCustomBook(c Custom) *customBook {
	b := &customBook{c, map[string][]customModel{}}
	add := func(rules []Rule, modelOf func(flow.Harm, flow.Places) flow.Model) {
		for _, r := range rules {
			harm, places := flow.EveryHarm, flow.Places("*")
			if len(r.Classes) > 0 {
				harm = 0
			}
			for _, class := range r.Classes {
				harm |= 1 << class
			}
			if position, err := strconv.Atoi(r.Argument); r.Argument != "" && (err != nil || position >= 0) {
				places = flow.Places(r.Argument)
			}
			last := fw.LastSegment(r.Name)
			b.byLast[last] = append(b.byLast[last], customModel{r.Name, newModel(new(modelOf(harm, places)))})
		}
	}
	add(c.Sinks, func(harm flow.Harm, places flow.Places) flow.Model {
		return flow.Model{Sink: harm, Takes: places, Form: flow.AsWhole}
	})
	add(c.Sources, func(flow.Harm, flow.Places) flow.Model { return flow.Model{Does: flow.Reads, Source: flow.RemoteData} })
	add(c.Sanitizers, func(harm flow.Harm, _ flow.Places) flow.Model { return flow.Model{Does: flow.Passes, Cleans: harm} })
	return b
}

// endsWith reports whether a rule's name is the last segments of another.
func endsWith(name, end string) bool {
	before, ok := strings.CutSuffix(name, end)
	return ok && fw.LastSegment(before) == ""
}

// modelsOf returns those of a callee that has some names, and is written in some way.
func (b *customBook) modelsOf(names []string, written string) (found []*model) {
	if len(b.byLast) == 0 {
		return nil
	}
	for _, name := range append(names, written) {
		for _, m := range b.byLast[fw.LastSegment(name)] {
			if endsWith(name, m.name) && !slices.Contains(found, m.model) {
				found = append(found, m.model)
			}
		}
	}
	return found
}

func (b *customBook) mayBeSource(last string) bool { return b.byLast[last] != nil }

func (b *customBook) isSource(name string) bool {
	return slices.ContainsFunc(b.modelsOf(nil, name), func(m *model) bool { return m.Does == flow.Reads })
}
