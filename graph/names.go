package graph

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// The names of the model's enumerations, as JSON and tools spell them.
var (
	nodeKindNames = []string{
		Function: "function", Method: "method", Class: "class", Module: "module", Struct: "struct",
		Interface: "interface", Trait: "trait", Enum: "enum", Namespace: "namespace", Proxy: "proxy",
		Contract: "contract", Library: "library", StateVariable: "state_variable",
		Field: "field", Constant: "constant", Variable: "variable", TypeAlias: "type",
	}
	edgeKindNames = []string{
		Calls: "calls", Dispatches: "dispatches", References: "references", Contains: "contains",
		Inherits: "inherits", Implements: "implements", Imports: "imports", TypeUses: "type_uses",
		CorrespondsTo: "corresponds_to", Reads: "reads", Writes: "writes",
	}
	confidenceNames = []string{Certain: "certain", Inferred: "inferred", Uncertain: "uncertain"}
	reasonNames     = []string{
		NoReason: "", UnknownReceiver: "unknown_receiver", UnknownMember: "unknown_member",
		UnknownName: "unknown_name", FunctionValue: "function_value", AnonymousFunction: "anonymous_function",
		AmbiguousOverload: "ambiguous_overload", UnknownKey: "unknown_key", OverHTTP: "http_request",
		TooManyValues: "too_many_values", TooManyItems: "too_many_items", TooManyAssignments: "too_many_assignments",
		TooManySources: "too_many_sources", TooManyDeclarations: "too_many_declarations", TooManyRelatedTypes: "too_many_related_types",
		TooDeep: "too_deep", TooMuchWork: "too_much_work",
	}
)

func (k NodeKind) String() string   { return nodeKindNames[k] }
func (k EdgeKind) String() string   { return edgeKindNames[k] }
func (c Confidence) String() string { return confidenceNames[c] }
func (r Reason) String() string     { return reasonNames[r] }

// MarshalText returns the kind's name.
func (k NodeKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// MarshalText returns the kind's name.
func (k EdgeKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// MarshalText returns the level's name.
func (c Confidence) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// MarshalText returns the reason's name.
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a kind's name.
func (k *NodeKind) UnmarshalText(text []byte) error {
	return generic.ParseName(k, "node kind", nodeKindNames, text)
}

// UnmarshalText reads a kind's name.
func (k *EdgeKind) UnmarshalText(text []byte) error {
	return generic.ParseName(k, "edge kind", edgeKindNames, text)
}

// UnmarshalText reads a level's name.
func (c *Confidence) UnmarshalText(text []byte) error {
	return generic.ParseName(c, "confidence", confidenceNames, text)
}

// UnmarshalText reads a reason's name.
func (r *Reason) UnmarshalText(text []byte) error {
	return generic.ParseName(r, "reason", reasonNames, text)
}

// Names lists the names of all node kinds.
func (NodeKind) Names() []string { return slices.Clone(nodeKindNames) }

// Names lists the names of all levels, the surest first.
func (Confidence) Names() []string { return slices.Clone(confidenceNames) }

// IsCallable reports whether the kind is a function or a method.
func (k NodeKind) IsCallable() bool { return k == Function || k == Method }

// IsType reports whether the kind is a class, struct, interface, trait, enum, contract or library.
func (k NodeKind) IsType() bool {
	return k == Class || k == Struct || k == Interface || k == Trait || k == Enum || k == Contract || k == Library
}

// IsSymbol reports whether the kind is a field, a constant, a variable or an alias.
func (k NodeKind) IsSymbol() bool { return k >= Field }

// Is reports whether the node has any of the flags.
func (n *Node) Is(flags NodeFlags) bool { return n.Flags&flags != 0 }

// IsExternal reports whether the node stands for something outside the repository.
func (n *Node) IsExternal() bool { return n.Kind == Proxy && strings.HasPrefix(n.ID, ExternalPrefix) }

// IsUnresolved reports whether the node stands for calls that could not be bound.
func (n *Node) IsUnresolved() bool {
	return n.Kind == Proxy && strings.HasPrefix(n.ID, UnresolvedPrefix)
}

// Detail returns the fields that few questions need.
func (n *Node) Detail() Detail {
	if n.Describe == nil {
		return Detail{}
	}
	return n.Describe()
}
