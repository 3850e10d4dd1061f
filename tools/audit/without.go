package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// without returns the routes, of some entrypoints, that never pass through what has a name. That
// is any of their middleware and decorators, a base of a handler's class, or a function that those lead to.
func without(q *query.Query, all []graph.Entrypoint, name string) ([]graph.Entrypoint, error) {
	isListed := func(e graph.Entrypoint) bool {
		return slices.ContainsFunc(slices.Concat(e.Middleware, e.Decorators), func(id string) bool { return isNamed(id, name) })
	}
	leading := map[string]bool{}
	// An alias, and a library's middleware, have no node. Of what has one, namesakes must be told apart.
	isAlias := !strings.Contains(name, ":") && slices.ContainsFunc(q.Graph.Entrypoints(), func(e graph.Entrypoint) bool { return slices.Contains(e.Middleware, name) })
	if isAlias {
		isListed = func(e graph.Entrypoint) bool { return slices.Contains(e.Middleware, name) }
	} else if listed := slices.ContainsFunc(q.Graph.Entrypoints(), isListed); !listed || len(q.Graph.Declarations(name)) > 0 {
		n, err := q.Find(name)
		if err != nil {
			return nil, fmt.Errorf("without: %w", err)
		}
		if leading = leadingTo(q.Graph, n); q.Graph.Node(n).Kind != graph.Proxy {
			name = q.Graph.Node(n).ID
		}
	}
	leads := func(id string) bool { return leading[id] }
	return slices.DeleteFunc(all, func(e graph.Entrypoint) bool {
		return e.Method == "" && e.Kind != "api" || leads(q.Graph.Node(e.Node).ID) || isListed(e) || slices.ContainsFunc(e.Middleware, leads)
	}), nil
}

// isNamed reports whether an id or an external name, or else the class of a method, ends in a name.
func isNamed(id, name string) bool {
	ends := func(id string) bool {
		before, found := strings.CutSuffix(id, name)
		return found && (before == "" || strings.ContainsAny(before[len(before)-1:], `.:\/`))
	}
	dot := strings.LastIndexByte(id, '.')
	return ends(id) || strings.Contains(id[:max(dot, 0)], ":") && ends(id[:dot])
}

// leadingTo returns the ids of the code that calls a node, however indirectly; of a class, also
// the members of itself and its subclasses. The middleware of a handler does not count, since each route has its own.
func leadingTo(g *graph.Graph, target graph.NodeID) map[string]bool {
	leading := map[string]bool{}
	var queue []graph.NodeID
	visit := func(n graph.NodeID) {
		if id := g.Node(n).ID; !leading[id] {
			leading[id], queue = true, append(queue, n)
		}
	}
	visit(target)
	for i := 0; i < len(queue); i++ {
		if n := queue[i]; !g.Node(n).Kind.IsCallable() && g.Node(n).Kind != graph.Module {
			for e := range g.In(n) {
				if e.Kind == graph.Inherits || e.Kind == graph.Implements {
					visit(e.From)
				}
			}
			for e := range g.Out(n) {
				if e.Kind == graph.Contains {
					visit(e.To)
				}
			}
		}
	}
	walk := analysis.NewWalk(g, graph.Backward, analysis.Filter{MinConfidence: graph.Inferred, SkipTests: true})
	for ; len(queue) > 0; queue = queue[1:] {
		walk.Hops(queue[0], func(h analysis.Hop) {
			// The body of a class or a module runs at start-up. Middleware that calls a handler does not guard other routes.
			from := h.Site.From
			isOwn := h.Site.Via == graph.ViaMiddleware && g.EntrypointsAt(from) != nil
			handsOn := g.EntrypointsAt(h.Callee) != nil && h.Confidence != graph.Certain && g.EntrypointsAt(from) == nil
			if g.Node(from).Kind.IsCallable() && !isOwn && !handsOn && h.Site.Via != graph.ViaHTTP {
				visit(from)
			}
		})
	}
	return leading
}
