package java

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// modifiers returns the flags that the keywords and annotations of declaration n give it.
func (l *lowerer) modifiers(n syntax.Node) ir.DeclFlags {
	var flags ir.DeclFlags
	for modifier := range n.Find("modifiers").All() {
		switch modifier.Kind() {
		case "public", "protected":
			flags |= ir.Exported
		case "private":
			flags |= ir.Internal
		case "static":
			flags |= ir.Static
		case "final":
			flags |= ir.Final
		case "abstract":
			flags |= ir.Abstract
		case "marker_annotation", "annotation":
			if l.effect(modifier.Field("name"))&ir.MarksTest != 0 {
				flags |= ir.Test
			} else if modifier.Field("name").Text() == "Override" {
				flags |= ir.Overrides
			}
		}
	}
	return flags
}

// annotations lowers the annotations of declaration n.
func (l *lowerer) annotations(n syntax.Node) ir.List {
	return l.List(l.annotationValues(n.Find("modifiers"))...)
}

func (l *lowerer) annotationValue(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "marker_annotation":
		return l.typ(n.Field("name"))
	case "annotation":
		name := l.typ(n.Field("name"))
		return l.Call(name, l.annotationValues(n.Field("arguments"))...)
	case "element_value_pair":
		return l.Named(n.Field("key").Text(), l.annotationValue(n.Field("value")))
	case "element_value_array_initializer":
		return l.Literal(arrayType, l.annotationValues(n)...)
	}
	return l.Node(n)
}

func (l *lowerer) annotationValues(n syntax.Node) []ir.ExprID {
	return l.Each(lower.Every, n, l.annotationValue)
}
