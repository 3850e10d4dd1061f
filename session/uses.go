package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/uses"
)

// Code is the declarations of a state, with the fields, constants and variables that its graph
// lacks, and where each is used. One should serve a question and then be dropped.
type Code = uses.Program

// Found is what Code finds of some declarations.
type Found = uses.Found

// Code returns that of the state. If the graph came from a snapshot, the first call links the program.
func (s *State) Code(ctx context.Context) (*Code, error) {
	files, release, err := s.files()
	if err != nil {
		return nil, err
	}
	defer release()
	code, err := s.result.Uses(ctx, files, s.facts)
	if errors.Is(err, parse.ErrChanged) {
		return nil, fmt.Errorf("fields, constants and uses are not in a snapshot, and %w; ask in a live session, or open the revision with ref", err)
	}
	return code, err
}

// Noted returns the Overlay with, as nodes, the fields, constants and variables that have notes.
func (s *State) Noted(ctx context.Context) (*notes.Overlay, error) {
	o := s.Overlay()
	g, err := s.withSymbols(ctx, o.Graph(), func(notes.Anchor) bool { return true })
	if err != nil && s.finished || g == o.Graph() { // a saved snapshot has them, though its source has gone
		return o, nil
	} else if err != nil {
		return nil, err
	}
	return o.Over(g), nil
}

// withSymbols returns a graph of the state with the symbols that some anchors of its notes may mean.
func (s *State) withSymbols(ctx context.Context, g *graph.Graph, wanted func(notes.Anchor) bool) (*graph.Graph, error) {
	var names []string
	members := map[string]bool{}
	for _, note := range s.notes.Notes {
		if a := note.Anchor; a.Symbol && wanted(a) {
			names, members[a.Member()] = append(names, graph.LastSegment(a.ID)), true
		}
	}
	if names == nil {
		return g, nil
	}
	code, err := s.Code(ctx)
	if err != nil {
		return nil, err
	}
	x := g.Extend()
	code.Add(x, slices.DeleteFunc(code.Named(names...), func(n *graph.Node) bool { return !members[graph.Member(n.ID)] })...)
	return x.Graph(), nil
}

// Where says what sort of text lies at each of some rising offsets of a file's text.
func (s *State) Where(path string, text []byte, offsets []int) []graph.Where {
	return s.result.Where(path, text, offsets)
}
