package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// scopeEnd parts the scope of a key's text from the rest, as an exchange is parted from a routing key.
const scopeEnd = " "

func hasWildcard(topic string) bool { return strings.ContainsAny(topic, "*#>") }

// maxTopicSegments bounds the patterns and the topics that are compared. Longer ones do not fit.
const maxTopicSegments = 64

// fitsTopic reports whether a pattern has a topic. A segment `*` is any one; `#`, `**` and `>` are any number.
//
//	order.*  // order.paid, and not order.item.added
func fitsTopic(pattern, topic string) bool {
	scope, pattern, scoped := strings.Cut(pattern, scopeEnd)
	topic, inScope := strings.CutPrefix(topic, scope+scopeEnd)
	if !scoped {
		pattern = scope
	} else if !inScope {
		return false
	}
	wanted, given := strings.Split(pattern, "."), strings.Split(topic, ".")
	if len(wanted) > maxTopicSegments || len(given) > maxTopicSegments || !scoped && strings.Contains(topic, scopeEnd) {
		return false
	}
	reached := make([]bool, len(given)+1) // by how many segments of the topic the pattern so far can take
	reached[0] = true
	for _, segment := range wanted {
		if takesSeveral(segment) {
			for i := range given {
				reached[i+1] = reached[i+1] || reached[i]
			}
			continue
		}
		for i := len(given); i > 0; i-- {
			reached[i] = reached[i-1] && (segment == "*" || segment == given[i-1])
		}
		reached[0] = false
	}
	return reached[len(given)]
}

// relay offers, under the keys of each relay, what is offered under the text that it leads to.
//
//	channel.queue_bind(exchange="orders", routing_key="paid", queue="billing")
func (b *switchboard) relay() {
	for _, u := range b.relays {
		for _, text := range texts(find(u.Target, u.places)) {
			for _, target := range slices.Clone(b.offers[key{channel: u.Channel, text: text}]) {
				b.offerUnderKeys(u, target)
			}
		}
	}
}

// matchPatterns visits what is offered under a pattern that has the text of a key.
func (b *switchboard) matchPatterns(asked key, visit func(graph.NodeID, graph.Confidence)) {
	for _, k := range b.patterns[asked.channel] {
		if fitsTopic(k.text, asked.text) {
			for _, target := range b.offers[k] {
				visit(target, graph.Inferred)
			}
		}
	}
}

// Cross returns an edge from each ask in a graph of several repositories to what another one offers under its key.
func Cross(g *graph.Graph, repository func(graph.NodeID) string) (edges []graph.Edge) {
	type offer struct {
		node  graph.NodeID
		realm string
	}
	keyOf := func(t graph.Terminal) (k key, realm string) {
		if k = (key{channel: t.Channel, text: t.Key}); t.Via == graph.ViaRPC {
			realm, k.text = splitRealm(t.Key)
		}
		return k, realm
	}
	offers, patterns := map[key][]offer{}, map[string][]key{}
	for _, t := range g.Terminals() {
		if k, realm := keyOf(t); !t.Asks && t.Via.Crosses() && t.Key != "" && !g.Node(t.Node).Is(graph.Test) {
			if offers[k] == nil && hasWildcard(k.text) {
				patterns[k.channel] = append(patterns[k.channel], k)
			}
			offers[k] = append(offers[k], offer{t.Node, realm})
		}
	}
	for _, t := range g.Terminals() {
		if !t.Asks || t.Key == "" {
			continue
		}
		k, realm := keyOf(t)
		found, first := slices.Clip(offers[k]), len(edges)
		for _, pattern := range patterns[k.channel] {
			if fitsTopic(pattern.text, k.text) {
				found = append(found, offers[pattern]...)
			}
		}
		for _, o := range found {
			e := graph.Edge{From: t.Node, To: o.node, Site: t.Site, Kind: graph.Calls, Confidence: graph.Inferred, Via: t.Via}
			if repository(o.node) != repository(t.Node) && mayBeOneRealm(realm, o.realm) && !slices.Contains(edges[first:], e) {
				edges = append(edges, e)
			}
		}
	}
	return edges
}
