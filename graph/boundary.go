package graph

// Boundary is what a repository gives to others and takes from them, in a form that is compared
// with no more than equality and regular expressions. ai-docs/export.md has the rules.
type Boundary struct {
	Provisions []Provision
	Needs      []Need
	Aliases    []Alias
	// Cuts say what a bound left out.
	Cuts []string
}

// Port is one spelling of something that crosses between repositories. A need may be met by the
// provisions of its Via, Channel and Key.
type Port struct {
	Node    NodeID
	Via     Via    // Written, for what is imported
	Channel string // a family of languages, a broker or a protocol
	Key     string
	Name    string // as people know it. One name may have several keys
	// Excluded is as ir.Header has it for the node's file: two ports meet only in a build that has both.
	Excluded [2]uint64
	// Hosts are the names under which a route is served, or a request may be answered.
	Hosts []string
}

// AnyHost is among the Hosts of every route, and of a request that is not for a public host.
const AnyHost = "*"

// Capacity says which needs a provision can meet.
type Capacity string

// The capacities.
const (
	AsPackage   Capacity = "package"
	AsFunction  Capacity = "function"
	AsType      Capacity = "type"
	AsCallable  Capacity = "callable" // what a call of a type or an object runs
	AsRoute     Capacity = "route"
	AsRouteTail Capacity = "route_tail" // the end of a route, for a request whose base is not known
	AsUsualTail Capacity = "usual_tail" // likewise, after a base such as /api/v1
	AsMounted   Capacity = "mounted"    // a route after a prefix that is not known
	AsHandler   Capacity = "handler"    // of a message or a remote call
)

// Provision is something that other repositories can use.
type Provision struct {
	Port
	Role    Capacity
	Package string // by which it is imported
	Pattern string // if set, a regular expression that a need's Subject must match
	Rank    int64  // of several that fit, the highest is meant
	// Signature tells overloads apart. Variants of one for different platforms have the same.
	Signature string
	StandIn   bool // the node stands in for a handler that is not known
}

// Need is a use of something that another repository may have.
type Need struct {
	Port
	Kind    EdgeKind
	Line    uint32 // in the node's file
	Subject string // a path, a topic, a service's package, or how a name is used
	Open    bool   // a request's base is not known
	// Forwarded says that the repository's own routes of this key lead to the request, and so do not answer it.
	Forwarded bool
}

// Alias says that the members of a name, or of a call's result, are provided under another name.
//
//	kit.New() → kit.Client
type Alias struct{ Channel, Package, Name, StandsFor string }
