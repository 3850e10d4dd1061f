package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// sinks returns the calls of dangerous external names. A name is judged by the language
// of its caller, since several languages share a proxy such as `open`.
func (p *program) sinks() []graph.Sink {
	var inUse []*rulebook
	for _, s := range p.sources {
		if !slices.Contains(inUse, s.book) {
			inUse = append(inUse, s.book)
		}
	}
	proxies := p.Nodes[p.firstProxy:]
	dangerous, some := make([]bool, len(proxies)), false
	for i, n := range proxies {
		name, external := strings.CutPrefix(n.ID, graph.ExternalPrefix)
		if !external {
			break
		}
		dangerous[i] = slices.ContainsFunc(inUse, func(b *rulebook) bool { return b.sinkClass(name) != "" })
		some = some || dangerous[i]
	}
	if !some {
		return nil
	}
	var sinks []graph.Sink
	for i := range p.Edges {
		e := &p.Edges[i]
		if at := uint(e.To - p.firstProxy); at >= uint(len(dangerous)) || !dangerous[at] || e.Kind != graph.Calls {
			continue
		}
		name := p.qualifiedName(e.To)
		if class := p.sourceOf(e.From).book.sinkClass(name); class != "" {
			sinks = append(sinks, graph.Sink{Node: e.From, Class: string(class), Callee: name, Site: e.Site})
		}
	}
	return sinks
}
