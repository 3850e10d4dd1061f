package graph

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Signature spells a callable's parameters and result in one notation for all languages.
// It is empty for any other node.
func (n *Node) Signature() string {
	if !n.Kind.IsCallable() {
		return ""
	}
	d, text := n.Detail(), n.Name
	if len(d.TypeParameters) > 0 {
		text += "[" + strings.Join(d.TypeParameters, ", ") + "]"
	}
	text += "(" + strings.Join(generic.Map(d.Parameters, Parameter.String), ", ") + ")"
	if d.ReturnType != nil {
		text += " -> " + d.ReturnType.Text()
	}
	return text
}

func (p Parameter) String() string {
	text := p.Name
	if p.Type != nil {
		text = strings.TrimPrefix(p.Name+": "+p.Type.Text(), ": ")
	}
	if p.Default != "" {
		text += " = " + p.Default
	}
	return text
}

// Text spells a type with its arguments, but without its module.
func (t Type) Text() string {
	if len(t.GenericArgs) == 0 {
		return t.Name
	}
	return t.Name + "[" + strings.Join(generic.Map(t.GenericArgs, Type.Text), ", ") + "]"
}

// PlainSignature is Signature without what a formatter may change.
func (n *Node) PlainSignature() string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t\r\n\"'(),;|", r) {
			return -1
		}
		return r
	}, n.Signature())
}

// Is reports whether a raised type is the named one or a subtype of it. The name may be
// bare or qualified.
func (t Type) Is(name string) bool {
	name = dotted.Replace(name)
	matches := func(qualified string) bool { return endsWith(dotted.Replace(qualified), name) }
	return matches(t.Module+"."+t.Name) || slices.ContainsFunc(t.Supertypes, matches)
}
