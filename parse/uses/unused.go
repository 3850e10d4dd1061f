package uses

import (
	"cmp"
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Dead is a declaration that nothing outside tests is known to use, but for other dead code.
type Dead struct {
	Node       *graph.Node
	ByTests    bool // test code uses it
	ByDeadCode bool
	// Mentions are the places outside tests that spell its name, and may not be bound to
	// something else. They are sorted by Where, and shared.
	Mentions []Mention
	// Doubt says how it may be used all the same. It is empty if nothing suggests that.
	Doubt string
}

// Mention is a place where a text file spells a word.
type Mention struct {
	graph.Place
	Word  string
	Where graph.Where
}

// Mentioner returns where the text files spell some words, but for the offsets that code has claimed.
type Mentioner func(ctx context.Context, words map[string]bool, isClaimed func(path string, offset int) bool) ([]Mention, error)

// Unused returns the dead code of a version: first that without a Doubt, each part file by file.
// The graph is the version's, with its entrypoints and any further edges. It resolves every name.
//
// Code is live if top-level code, an entrypoint or a hook leads to it. What a declaration with a
// Doubt leads to is not listed. Neither are generated code, the keys of literals, and what goes
// with a dead type: its fields, constructors and hooks.
func Unused(ctx context.Context, v Version, g *graph.Graph, mentioner Mentioner) ([]Dead, error) {
	w, err := newWeb(ctx, v, g)
	if err != nil {
		return nil, err
	}
	for i := range w.things {
		if w.things[i].tie == rooted {
			w.enliven(int32(i))
		}
	}
	var suspects []int32
	for i := range w.things {
		if t := &w.things[i]; !t.live && t.tie == free && !t.Is(graph.Test) && (t.Kind != graph.Constant || !t.Is(graph.Abstract)) { // the last is an item of a list, and may be no constant
			suspects = append(suspects, int32(i))
		}
	}
	dead, err := w.weigh(ctx, suspects, mentioner)
	if err != nil {
		return nil, err
	}
	for i, at := range suspects {
		if dead[i].Doubt != "" {
			w.suppose(at)
		}
	}
	return w.list(suspects, dead), nil
}

// suppose takes a thing for live, if that can be without its type being so too.
func (w *web) suppose(at int32) {
	if t := &w.things[at]; t.owner >= 0 && w.things[t.owner].Kind.IsType() && !t.Is(graph.Static) && !t.Kind.IsType() {
		w.arm(at)
	} else {
		w.enliven(at)
	}
}

// list keeps those of the suspects that are dead, or are live only by their own Doubt.
func (w *web) list(suspects []int32, dead []Dead) (rows []Dead) {
	type users struct{ live, dead, tests bool }
	usedBy := make([]users, len(w.things))
	for i := range w.things {
		user := &w.things[i]
		for _, to := range user.uses {
			switch by := &usedBy[to]; {
			case w.isWithin(int32(i), to):
			case user.Is(graph.Test):
				by.tests = true
			case user.live:
				by.live = true
			default:
				by.dead = true
			}
		}
	}
	isDemanded := make([]bool, len(w.things)) // by a live type, so that the row of that one's member stands for it
	for i := range w.things {
		if base := &w.things[i]; base.Is(graph.Abstract) && base.tie == free && base.owner >= 0 && w.things[base.owner].live {
			for _, heir := range base.heirs {
				isDemanded[heir] = true
			}
		}
	}
	inDoubt := make([]bool, len(w.things))
	for i, at := range suspects {
		inDoubt[at] = dead[i].Doubt != ""
	}
	for i, at := range suspects {
		t, d := &w.things[at], dead[i]
		if inDoubt[at] && t.owner >= 0 && inDoubt[t.owner] || isDemanded[at] {
			continue // another row says as much
		}
		ofDeadType := t.owner >= 0 && !w.things[t.owner].live
		if t.live && (d.Doubt == "" || d.Doubt == annotated || usedBy[at].live) || ofDeadType && (t.Kind.IsSymbol() || !w.things[t.owner].Kind.IsType()) {
			continue
		}
		if d.ByTests, d.ByDeadCode = usedBy[at].tests, usedBy[at].dead; ofDeadType && d.Doubt != "" && !t.live {
			continue // its name says nothing, since nothing makes its type
		}
		rows = append(rows, d)
	}
	slices.SortStableFunc(rows, func(a, b Dead) int {
		return cmp.Or(min(len(a.Doubt), 1)-min(len(b.Doubt), 1), cmp.Compare(a.Node.File, b.Node.File), cmp.Compare(start(a.Node), start(b.Node)))
	})
	return rows
}
