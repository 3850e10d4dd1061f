package dataflow

import (
	"cmp"
	"slices"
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
	// Argument is a position from 0, or the name of a named argument: the one that a sink takes, a sanitizer
	// cleans or a source fills. Empty means every one, or for a source none.
	Argument string
	Line     int // where it is declared
}

// customBook is a Custom, as models.
type customBook struct {
	Custom
	byLast map[string][]customModel
}

type customModel struct {
	*Rule
	*model
}

func newCustomBook(c Custom) *customBook {
	b := &customBook{c, map[string][]customModel{}}
	add := func(rules []Rule, modelOf func(flow.Harm, flow.Places) flow.Model) {
		for i, r := range rules {
			harm, places := flow.EveryHarm, flow.Places(r.Argument)
			if len(r.Classes) > 0 {
				harm = 0
			}
			for _, class := range r.Classes {
				harm |= 1 << class
			}
			last := fw.LastSegment(r.Name)
			m := newModel(new(modelOf(harm, places)))
			m.isSanitizer = m.Cleans != 0
			b.byLast[last] = append(b.byLast[last], customModel{&rules[i], m})
		}
	}
	add(c.Sinks, func(harm flow.Harm, places flow.Places) flow.Model {
		return flow.Model{Sink: harm, Takes: cmp.Or(places, "*"), Form: flow.AsWhole}
	})
	add(c.Sources, func(_ flow.Harm, filled flow.Places) flow.Model {
		return flow.Model{Does: flow.Reads, Source: flow.RemoteData, Into: filled}
	})
	add(c.Sanitizers, func(harm flow.Harm, cleaned flow.Places) flow.Model {
		return flow.Model{Does: flow.Passes, From: cleaned, Cleans: harm}
	})
	return b
}

// customReader notes in a reading which rules fit it.
type customReader struct {
	*customBook
	*reading
}

// endsWith reports whether a rule's name is the last segments of another.
func endsWith(name, end string) bool {
	before, ok := strings.CutSuffix(name, end)
	return ok && fw.LastSegment(before) == ""
}

// modelsOf returns those of a callee that has some names, and is written in some way.
func (b customReader) modelsOf(names []string, written string) (found []*model) {
	if len(b.byLast) == 0 {
		return nil
	}
	for _, name := range append(names, written) {
		for _, m := range b.byLast[fw.LastSegment(name)] {
			if !endsWith(name, m.Name) || slices.Contains(found, m.model) {
				continue
			}
			if found = append(found, m.model); !slices.Contains(b.matched, m.Rule) {
				b.matched = append(b.matched, m.Rule)
			}
		}
	}
	return found
}

func (b *customBook) mayBeSource(last string) bool { return b.byLast[last] != nil }

func (b customReader) isSource(name string) bool {
	return slices.ContainsFunc(b.modelsOf(nil, name), func(m *model) bool { return m.Does == flow.Reads })
}

// Unmatched returns the custom rules that fit nothing in the files that were read, and name no node.
func (a *Analysis) Unmatched() (rules []Rule) {
	matched := map[*Rule]bool{}
	for _, f := range a.functions {
		for _, r := range f.reading.matched {
			matched[r] = true
		}
	}
	for _, models := range a.custom.byLast {
		for _, m := range models {
			if !matched[m.Rule] && len(a.graph.Matches(m.Name)) == 0 {
				rules = append(rules, *m.Rule)
			}
		}
	}
	slices.SortFunc(rules, func(a, b Rule) int { return a.Line - b.Line })
	return rules
}
