package graph

// Trust is how far the input of an entrypoint can be trusted. The least comes first.
type Trust uint8

// The levels of trust.
const (
	UntrustedExternal Trust = iota
	SemiTrustedExternal
	TrustedInternal
)

// Entrypoint is one way in which outside input reaches a node. A handler that
// serves several routes has one for each.
type Entrypoint struct {
	Node        NodeID
	Kind        string // user_input, api, database, file_system or third_party
	Trust       Trust
	AssetValue  string // high, medium or low
	Description string
	Framework   string
	Method      string // an HTTP method in upper case, or ANY; empty unless it is a route
	Path        string // with the prefixes of its groups and mounts; a part that is not constant is "…"
	// File and Line say where it is registered, if that is not at the node.
	File string
	Line uint32
	// Middleware has the ids of what runs before and around the handler of this route, sorted. A
	// library's has its name. Decorators are likewise the other ones of the handler and its class.
	Middleware, Decorators []string
	// Configured says that entrypoints.toml added it, or set its values.
	Configured bool
	// Contract is set for a function of a smart contract. Middleware then has its modifiers.
	Contract *ContractEntry
}

// ContractEntry is what an entrypoint of a smart contract has beside the rest.
type ContractEntry struct {
	Visibility   string   // public or external
	Mutability   string   // pure, view, nonpayable or payable
	OverriddenBy []string // ids, sorted
	// Unguarded names the state that it may change, and the calls out that it may make, with no check of its caller.
	Unguarded []string
}

// Request is a call of an HTTP client.
type Request struct {
	Node   NodeID // the caller
	Site   Span
	Method string // in upper case; empty if it is not known
	URL    string // with its client's base; a part that is not constant is "…"
}

// DataSink is the class of a query that a library generates. It ends a path, and is no danger by itself.
const DataSink = "data"

// Sink is a call of a dangerous external API, a query, or a method that stands for one.
type Sink struct {
	Node   NodeID // the caller
	Class  string // exec, sql, eval, deserialize, file, network or data; or one of ContractSinkClasses
	Callee string // the external name
	// Spliced lists what is pasted into the statement that a method stands for: `order.column limit`.
	Spliced string
	Site    Span
}
