package graph

import "strings"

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
	text += "(" + strings.Join(convert(d.Parameters, Parameter.String), ", ") + ")"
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
	return t.Name + "[" + strings.Join(convert(t.GenericArgs, Type.Text), ", ") + "]"
}
