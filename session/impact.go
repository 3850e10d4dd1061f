package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/parse/uses"
)

type (
	// Edit is a declaration that differs between the sides of a comparison.
	Edit = uses.Edit
	// Break is a place that an edit leaves wrong, or may.
	Break = uses.Break
)

// Impact is what a change touches, through calls and through uses.
type Impact struct {
	diff.Impact
	// Graph is the later graph, with the symbols that changed or that use one which did.
	Graph   *graph.Graph
	Symbols []Edit
	Breaks  []Break // in the ids and paths of Graph
	// Unresolved has the names in code that are bound to nothing, and are spelled like a changed symbol or type.
	Unresolved []graph.Use
}

// version returns the code of a state, with its text.
func (s *State) version(ctx context.Context) (uses.Version, error) {
	code, err := s.Code(ctx)
	return uses.Version{Program: code, Source: s}, err
}

// SymbolEdits returns the fields, constants, variables and aliases that differ. It reads the files that do, and no others,
// and fails with ErrSourceChanged if a side no longer has their text.
func (c *Comparison) SymbolEdits(ctx context.Context) ([]Edit, error) {
	paths := c.changedSources()
	if paths == nil {
		return nil, nil
	}
	for _, s := range []*State{c.Earlier, c.Later} { // before any waiting for a link
		for _, path := range paths {
			if s.result.Graph.InFile(path) == nil {
				continue
			} else if _, err := s.Text(path); err != nil || s.finished {
				return nil, errors.Join(ErrSourceChanged, err)
			}
		}
	}
	sides, err := c.versions(ctx)
	if err != nil {
		return nil, err
	}
	return uses.CompareSymbols(ctx, sides[0], sides[1], paths)
}

func (c *Comparison) changedSources() []string {
	paths := slices.DeleteFunc(c.Later.result.ChangedSince(c.Earlier.result), func(path string) bool {
		return c.Before.InFile(path) == nil && c.After.InFile(path) == nil
	})
	if len(paths) == 0 {
		return nil
	}
	return paths
}

func (c *Comparison) versions(ctx context.Context) (sides [2]uses.Version, err error) {
	if sides[0], err = c.Earlier.version(ctx); err == nil {
		sides[1], err = c.Later.version(ctx)
	}
	return sides, err
}

// Impact works out what the change breaks, and what leads to it.
func (c *Comparison) Impact(ctx context.Context) (*Impact, error) {
	nodes, paths := c.Definitions(), c.changedSources()
	if paths == nil {
		return &Impact{Impact: c.Comparison.Impact(nodes, diff.Beyond{Graph: c.After}), Graph: c.After}, nil
	}
	sides, err := c.versions(ctx)
	if err != nil {
		return nil, err
	}
	t := &tracing{Comparison: c, ctx: ctx, sides: sides, paths: paths, x: c.After.Extend()}
	if t.found.Symbols, err = uses.CompareSymbols(ctx, sides[0], sides[1], paths); err != nil {
		return nil, err
	}
	t.edits = slices.Concat(t.nodeEdits(nodes), t.found.Symbols)
	for _, step := range []func() error{t.findBreaks, t.findUsers, t.findFormerUsers} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	for _, b := range t.found.Breaks {
		t.strand(b.Holder, b.Cause)
	}
	t.found.Graph = t.x.Graph()
	t.beyond.Graph = t.found.Graph
	t.found.Impact = c.Comparison.Impact(nodes, t.beyond)
	return &t.found, nil
}

// tracing is an Impact in the making.
type tracing struct {
	*Comparison
	ctx    context.Context
	sides  [2]uses.Version
	paths  []string
	edits  []Edit
	x      *graph.Extension
	beyond diff.Beyond
	found  Impact
}

// nodeEdits returns the edits of the nodes in the files that differ, file by file.
func (t *tracing) nodeEdits(d diff.Nodes) (edits []Edit) {
	for _, m := range d.Modified {
		edits = append(edits, Edit{Was: t.Before.Node(m.Was), Now: t.After.Node(m.Node)})
	}
	for _, n := range d.Added {
		e := Edit{Now: t.After.Node(n)}
		if was, moved := t.MovedFrom(n); moved {
			e.Other = t.Before.Node(was)
		}
		edits = append(edits, e)
	}
	for _, n := range d.Removed {
		e := Edit{Was: t.Before.Node(n)}
		if now, moved := t.MovedTo(n); moved {
			e.Other = t.After.Node(now)
		}
		edits = append(edits, e)
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return strings.Compare(cmp.Or(a.Now, a.Was).File, cmp.Or(b.Now, b.Was).File) })
	return slices.DeleteFunc(edits, func(e Edit) bool {
		_, own := slices.BinarySearch(t.paths, cmp.Or(e.Now, e.Was).File)
		return !own
	})
}

func (t *tracing) findBreaks() error {
	own, err := uses.Breaks(t.ctx, t.sides[0], t.sides[1], t.paths, t.edits)
	if err != nil {
		return err
	}
	foreign, err := t.foreignBreaks(t.ctx, t.paths, t.edits)
	t.found.Breaks = uses.SortBreaks(slices.Concat(own, foreign))
	return err
}

// findUsers links the symbols and the types that are changed or new to all that uses them.
func (t *tracing) findUsers() error {
	var targets []*graph.Node
	var types []Edit
	for _, e := range t.edits {
		switch {
		case e.Now == nil:
		case e.Now.Kind.IsSymbol():
			targets = append(targets, e.Now)
		case e.Now.Kind.IsType() && e.Was != nil:
			types = append(types, e)
		}
	}
	code := t.sides[1]
	code.Add(t.x, targets...)
	for _, symbol := range targets {
		n, _ := t.x.Find(symbol.ID)
		t.beyond.Changed = append(t.beyond.Changed, n)
	}
	reshaped, rest, err := uses.Reshaped(t.ctx, t.sides[0], code, types)
	if err != nil {
		return err
	}
	for _, n := range rest {
		t.beyond.Inert = append(t.beyond.Inert, t.After.WithID(n.ID)...)
	}
	found, err := t.usesOf(1, append(targets, reshaped...))
	if err != nil {
		return err
	}
	t.found.Unresolved = found.Unresolved
	return code.Link(t.ctx, t.x, found.Uses)
}

// findFormerUsers marks what used the symbols and the types that are gone.
func (t *tracing) findFormerUsers() error {
	var targets, within []*graph.Node
	for _, e := range t.edits {
		if e.Now == nil && (e.Was.Kind.IsSymbol() || e.Was.Kind.IsType()) {
			targets = append(targets, e.Was)
		}
	}
	found, err := t.usesOf(0, targets)
	if err != nil {
		return err
	}
	code, seen := t.sides[1], map[*graph.Node]bool{}
	for _, e := range t.found.Symbols {
		seen[e.Now] = true
	}
	for _, u := range found.Uses {
		if u.Role == graph.ImportRole {
			continue
		} else if u.Within == nil {
			t.strand(u.Holder, u.Target)
		} else if now := code.Declares(u.File, graph.Within(u.Within.ID)); now != nil && !seen[now] {
			code.Add(t.x, now)
			t.strand(now, u.Target)
			seen[now], within = true, append(within, now)
		}
	}
	if found, err = t.usesOf(1, within); err != nil {
		return err
	}
	return code.Link(t.ctx, t.x, found.Uses)
}

// strand marks a node, if the later side has it, as leaning on something that changed or is gone.
func (t *tracing) strand(user, cause *graph.Node) {
	if n, ok := t.x.Find(user.ID); ok {
		t.beyond.Users = append(t.beyond.Users, diff.Affected{Node: n, Distance: 1, Cause: cause.ID})
	}
}

// usesOf finds the uses of some declarations of one side, also in the repositories that are joined to it.
func (t *tracing) usesOf(side int, targets []*graph.Node) (*Found, error) {
	if targets == nil {
		return &Found{}, nil
	}
	found, err := t.sides[side].Of(t.ctx, targets...)
	if err != nil || t.joined[side] == nil {
		return found, err
	}
	foreign, err := t.joined[side].foreignUses(t.ctx, targets)
	found.Uses = append(found.Uses, foreign...)
	return found, err
}
