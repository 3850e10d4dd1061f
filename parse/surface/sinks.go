package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// The classes of sink.
const (
	runsCommand  = "exec"
	runsSQL      = "sql"
	runsCode     = "eval"
	deserializes = "deserialize"
	touchesFile  = "file"
	connects     = "network"
)

// sinks returns the calls of dangerous external names. A name is judged by the language
// of its caller, since several languages share a proxy such as `open`.
func (p *program) sinks() []graph.Sink {
	var inUse []*language
	for _, s := range p.sources {
		if s.rules != nil && !slices.Contains(inUse, s.rules) {
			inUse = append(inUse, s.rules)
		}
	}
	proxies := p.Nodes[p.firstProxy:]
	dangerous, some := make([]bool, len(proxies)), false
	for i, n := range proxies {
		name, external := strings.CutPrefix(n.ID, graph.ExternalPrefix)
		if !external {
			break
		}
		dangerous[i] = slices.ContainsFunc(inUse, func(l *language) bool { return l.sinkClass(name) != "" })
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
		if rules := p.sourceOf(e.From).rules; rules != nil {
			name := p.qualifiedName(e.To)
			if class := rules.sinkClass(name); class != "" {
				sinks = append(sinks, graph.Sink{Node: e.From, Class: class, Callee: name, Site: e.Site})
			}
		}
	}
	return sinks
}
