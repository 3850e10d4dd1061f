package graph

import "github.com/trailmark-mcp/trailmark/graph/internal/generic"

// Via is the mechanism by which a framework makes a call that no code spells.
type Via uint8

// The mechanisms. A call that is written has none.
const (
	Written       Via = iota
	ViaHTTP           // a request, to the handler of its route
	ViaMiddleware     // a handler, to what runs before and around it
	ViaInject         // an injected value, to what provides it
	ViaFixture        // a test, to its fixtures and set-up
	ViaEvent          // a publisher, to its listeners
	ViaJob            // enqueuing, to the code that runs
	ViaQueue          // a producer, to the consumers of its topic or queue
	ViaRPC            // a client's stub, to the server's method
	ViaTemplate       // rendering, to the template; a template, to its parts and helpers
	ViaHook           // handing an object to a library, to the methods that it calls
)

var viaNames = []string{
	Written: "", ViaHTTP: "http", ViaMiddleware: "middleware", ViaInject: "inject", ViaFixture: "fixture", ViaEvent: "event",
	ViaJob: "job", ViaQueue: "queue", ViaRPC: "rpc", ViaTemplate: "template", ViaHook: "hook",
}

func (v Via) String() string { return viaNames[v] }

// MarshalText returns the mechanism's name.
func (v Via) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a mechanism's name.
func (v *Via) UnmarshalText(text []byte) error { return generic.ParseName(v, "via", viaNames, text) }

// Crosses reports whether the Terminals of different repositories are joined.
func (v Via) Crosses() bool { return v == ViaQueue || v == ViaRPC }

// Terminal is one end of a call that a framework makes: code that is offered under a key, or a
// site that asks for one. A graph has every offer, and the asks that Cross or whose key is not known.
type Terminal struct {
	Node    NodeID // what is offered, or what holds the site
	Site    Span   // of an ask
	Asks    bool
	Via     Via
	Channel string // only the keys of one channel are compared, such as Kafka's topics
	Key     string // as users know it; empty if it could not be computed
}

// Terminals returns those of the graph, in its order.
func (g *Graph) Terminals() []Terminal { return g.parts.Terminals }
