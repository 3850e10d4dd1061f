package query

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/surface/urls"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// Route reads a text as a route, if it has that form. An absolute path of source code is one only
// if a route spells it out, so that no parameter takes it.
func (q *Query) Route(text string) (urls.Name, bool) {
	route, ok := urls.ParseName(text)
	if !ok || !strings.HasPrefix(text, "/") {
		return route, ok
	}
	file, _, _ := strings.Cut(route.Path, ":")
	extension := path.Ext(file)
	isSource := extension != "" && slices.ContainsFunc(q.Graph.Files(), func(f graph.SourceFile) bool { return strings.HasSuffix(f.Path, extension) })
	return route, !isSource || slices.ContainsFunc(q.Graph.Entrypoints(), func(e graph.Entrypoint) bool {
		return strings.HasSuffix(e.Path, extension) && route.Fits(e)
	})
}

// findHandler returns the one node that serves a route.
func (q *Query) findHandler(name string, route urls.Name) (graph.NodeID, error) {
	all := q.Graph.AttackSurface()
	found := route.Among(all)
	if len(found) == 0 {
		return 0, q.noRoute(name, route, all)
	}
	if !isOneHandler(found) {
		// A route that is copied from an answer means that one, though another differs only in its parameters' names.
		spelled := slices.DeleteFunc(slices.Clone(found), func(e graph.Entrypoint) bool { return e.Method != route.Method || e.Path != route.Path })
		if !isOneHandler(spelled) {
			return 0, fmt.Errorf("%q is %w: %d routes match; pass one of these routes, or its id:%s",
				name, graph.ErrAmbiguous, len(found), q.listRoutes(found, listedCandidates))
		}
		others := slices.DeleteFunc(found, func(e graph.Entrypoint) bool { return e.Node == spelled[0].Node })
		q.Warn("%q could also mean %s.", name, prose.FirstFew(rows.Labels(others), 3))
		found = spelled
	}
	n := found[0].Node
	if labels := rows.Labels(found); !slices.Contains(labels, name) {
		q.Warn("%q was read as the route %s.", name, prose.FirstFew(labels, 3))
	}
	if kind := q.Graph.Node(n).Kind; !kind.IsCallable() {
		q.Warn("No function was found for the route, so it stands for this %s%s.", kind, prose.Parenthesized(prose.Clip(found[0].Description, prose.MaxEcho)))
	}
	return n, nil
}

func isOneHandler(routes []graph.Entrypoint) bool {
	return len(routes) > 0 && !slices.ContainsFunc(routes, func(e graph.Entrypoint) bool { return e.Node != routes[0].Node })
}

func (q *Query) noRoute(name string, route urls.Name, all []graph.Entrypoint) error {
	routes, open := 0, 0
	for _, e := range all {
		if e.Method != "" {
			routes++
		}
		if strings.Contains(e.Path, urls.Gap) {
			open++
		}
	}
	text := " among " + prose.Count(routes, "detected route")
	if open > 0 {
		text += fmt.Sprintf(", of which %d have a part that is not constant", open)
	}
	text += ". attack_surface lists them, and search_code finds a path in any file"
	if near := route.Near(all); len(near) > 0 {
		text += ". Near routes:" + q.listRoutes(near[:min(len(near), 5)], 5)
	}
	return fmt.Errorf("%q was %w%s", name, graph.ErrNotFound, text)
}

func (q *Query) listRoutes(routes []graph.Entrypoint, most int) string {
	return listLines(len(routes), most, func(i int) string {
		n := q.Graph.Node(routes[i].Node)
		return routes[i].Label() + ": " + n.ID + " " + rows.Place(n)
	})
}
