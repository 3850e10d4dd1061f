package graph

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// FlowClass is the harm that untrusted data can do at a sink. The most severe comes first.
type FlowClass uint8

// The classes of flow.
const (
	ExecFlow FlowClass = iota
	EvalFlow
	TemplateFlow
	DeserializeFlow
	SQLFlow
	NoSQLFlow
	FileFlow
	NetworkFlow
	LDAPFlow
	XPathFlow
	HTMLFlow
	RedirectFlow
)

var (
	flowClassNames = []string{
		ExecFlow: "exec", EvalFlow: "eval", TemplateFlow: "template", DeserializeFlow: "deserialize", SQLFlow: "sql", NoSQLFlow: "nosql",
		FileFlow: "file", NetworkFlow: "network", LDAPFlow: "ldap", XPathFlow: "xpath", HTMLFlow: "html", RedirectFlow: "redirect",
	}
	weaknesses = []int{
		ExecFlow: 78, EvalFlow: 94, TemplateFlow: 1336, DeserializeFlow: 502, SQLFlow: 89, NoSQLFlow: 943,
		FileFlow: 22, NetworkFlow: 918, LDAPFlow: 90, XPathFlow: 643, HTMLFlow: 79, RedirectFlow: 601,
	}
)

func (c FlowClass) String() string { return flowClassNames[c] }

// CWE returns the number of the class in MITRE's Common Weakness Enumeration.
func (c FlowClass) CWE() int { return weaknesses[c] }

// MarshalText returns the name of the class.
func (c FlowClass) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads the name of a class.
func (c *FlowClass) UnmarshalText(text []byte) error {
	return generic.ParseName(c, "class", flowClassNames, text)
}

// Names lists the names of all classes, in order.
func (FlowClass) Names() []string { return slices.Clone(flowClassNames) }

// Origin is where untrusted data comes from.
type Origin uint8

// The origins.
const (
	Remote Origin = iota // a request or a message
	Stored               // remote data that was written to a session or to a model's field, and is read back
	Local                // arguments, the environment, standard input
)

var originNames = []string{Remote: "remote", Stored: "stored", Local: "local"}

func (o Origin) String() string { return originNames[o] }

// MarshalText returns the origin's name.
func (o Origin) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads an origin's name.
func (o *Origin) UnmarshalText(text []byte) error {
	return generic.ParseName(o, "origin", originNames, text)
}

// Names lists the names of all origins, in order.
func (Origin) Names() []string { return slices.Clone(originNames) }

// FlowStep is a line that data passes.
type FlowStep struct {
	Node NodeID // whose code it is; its file has the line
	Line uint32
}

// FlowSink is a call, or a handler's return, at which data can do harm.
type FlowSink struct {
	// ID stays the same while its node, and its Spelling, do. It is also that of the flow to it.
	ID       string
	Node     NodeID
	Class    FlowClass
	Callee   string // as it is written, or Returned
	Site     Span   // the whole call, with its receiver
	Spelling uint64 // a hash of the call's names and constants
}

// Returned is the Callee of a sink that is what a handler returns.
const Returned = "return"

// Flow says that untrusted data reaches a sink.
type Flow struct {
	Sink       FlowSink
	Origin     Origin
	Confidence Confidence
	// Trace is the shortest way. It starts at the source and ends at the sink.
	Trace []FlowStep
	// Guards are the tests of the data on that way, none of which makes it harmless.
	Guards []FlowStep
	// Entrypoints are those that feed the sink, the most exposed first.
	Entrypoints []Entrypoint
	// TraceCut says that steps in the middle are left out, and EntrypointsCut that there may be more of those.
	TraceCut, EntrypointsCut bool
}

// Flows is the outcome of one search for them.
type Flows struct {
	Flows       []Flow // the most severe and most certain first
	Entrypoints int    // how many were examined
	// Reached is the code that they lead to, and Sinks are all of those in it.
	Reached []NodeID
	Sinks   []FlowSink
	// Unfollowed are the calls that get untrusted data, and whose callee is only guessed.
	Unfollowed []FlowStep
	// Cuts say where a bound ended the work on code that untrusted data reaches.
	Cuts []Omission
}
