// Package boundary lists what a repository gives to others and takes from them, without those others.
// Package join links repositories as one program; what is listed here is joined by its names alone.
//
// A need is spelled as the resolver spells anything outside: by the way that leads to it, such as
// `kit.New().Send`. So a provision is listed under each name that others may use, and an alias says
// whose members a result or a field has. What only flows through another repository's code, such as
// a callback or a type argument, is not followed.
//
// Its words:
//
//	holder   a module, a type or an object: what has members
//	listing  the members of a holder, under one name of it
package boundary

import (
	"context"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/surface"
)

// Of returns the boundary of the repository with a name. Its graph g was made from that of s, and keeps its numbers.
func Of(ctx context.Context, s *link.State, g *graph.Graph, repository string) (*graph.Boundary, error) {
	b := surface.Ports(g, repository)
	visit, release := s.NewVisitor(ctx)
	defer release()
	var families []*ir.Family
	files := map[*ir.Family][]*index.File{}
	for _, f := range s.Files() {
		family := f.Language.Family
		if files[family] = append(files[family], f); len(files[family]) == 1 {
			families = append(families, family)
		}
	}
	for _, family := range families {
		if layout, publishes := s.Layout(family).(ir.Publisher); publishes {
			c, err := newCatalog(s, visit, layout, files[family])
			if err != nil {
				return nil, err
			}
			c.list(&b)
		}
	}
	err := addNeeds(s, visit, &b)
	return &b, err
}

var plain = strings.NewReplacer("()", "", "[]", "")

// imported returns the port of an external name.
func imported(s *link.State, at index.Def, channel, name string) graph.Port {
	key := name
	if strings.ContainsAny(name, "([") {
		key = plain.Replace(name)
	}
	return graph.Port{Node: s.Node(at), Channel: channel, Key: key, Name: name, Excluded: at.File.Excluded}
}
