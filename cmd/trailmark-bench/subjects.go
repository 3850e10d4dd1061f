package main

import (
	"cmp"
	"errors"
	"maps"
	"slices"
)

// How many of the most complex functions are asked for their callees, and how many of those for their callers.
const complexSample, calledSample = 150, 60

// candidates returns the functions to ask about and to edit: in turn one of the most complex,
// whose files are large, and one of the most called, on which most depends. No tool ranks by
// callers, so those are sought among what the complex ones call.
func (a *agent) candidates() ([]node, error) {
	hotspots, err := a.call("complexity_hotspots", arguments{Threshold: 1, Limit: complexSample})
	if err != nil || len(hotspots.Result) == 0 {
		return nil, errors.Join(errors.New("found no function to ask about"), err)
	}
	nodes, callers := map[string]node{}, map[string]int{}
	for _, caller := range hotspots.Result {
		callees, err := a.call("callees_of", arguments{Name: caller.ID, Limit: 100})
		if err != nil {
			return nil, err
		}
		for _, n := range callees.Result {
			if n.Kind == "function" || n.Kind == "method" {
				nodes[n.ID] = n
				callers[n.ID]++
			}
		}
	}
	byCallers := func(a, b node) int { return cmp.Or(callers[b.ID]-callers[a.ID], cmp.Compare(a.ID, b.ID)) }
	called := slices.SortedFunc(maps.Values(nodes), byCallers)
	called = called[:min(len(called), calledSample)]
	for _, n := range called {
		got, err := a.call("callers_of", arguments{Name: n.ID, Limit: 1})
		if err != nil {
			return nil, err
		}
		callers[n.ID] = got.Total
	}
	slices.SortFunc(called, byCallers)
	return inTurn(called, hotspots.Result), nil
}

// inTurn takes from each of two lists in turn, and no node twice.
func inTurn(a, b []node) (mixed []node) {
	for i := range max(len(a), len(b)) {
		for _, list := range [][]node{a, b} {
			if i < len(list) && !slices.ContainsFunc(mixed, func(n node) bool { return n.ID == list[i].ID }) {
				mixed = append(mixed, list[i])
			}
		}
	}
	return mixed
}
