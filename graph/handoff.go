package graph

// A handoff is an inferred call by which code that several routes share, such as a
// wrapper or a middleware, runs whichever handler it was given. Each route reaches that
// code, so following a handoff onward would join every route to every other's handler.
// It is listed among direct callers and callees, and no search goes through it.
func (g *Graph) findHandoffs() map[*Edge]bool {
	type site struct {
		from NodeID
		at   Span
	}
	bySite := map[site][]*Edge{}
	seen := map[NodeID]bool{}
	for _, entry := range g.Entrypoints {
		if entry.Method == "" || seen[entry.Node] {
			continue
		}
		seen[entry.Node] = true
		for e := range g.In(entry.Node) {
			if e.Kind == Calls && e.Confidence == Inferred {
				bySite[site{e.From, e.Site}] = append(bySite[site{e.From, e.Site}], e)
			}
		}
	}
	handoffs := map[*Edge]bool{}
	for _, edges := range bySite {
		for _, e := range edges {
			if len(edges) > 1 {
				handoffs[e] = true
			}
		}
	}
	return handoffs
}
