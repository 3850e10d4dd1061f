package kotlin

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// modifiers returns the flags that the keywords and annotations of declaration n give it.
func (l *lowerer) modifiers(n syntax.Node) ir.DeclFlags {
	flags := ir.Exported
	for modifier := range n.Find("modifiers").Children() {
		switch modifier.Text() {
		case "private":
			flags = flags&^ir.Exported | ir.Internal
		case "internal":
			flags &^= ir.Exported
		case "abstract":
			flags |= ir.Abstract
		case "final":
			flags |= ir.Final
		case "override":
			flags |= ir.Overrides
		case "const":
			flags |= ir.Constant
		case "expect":
			flags |= ir.Stub
		}
		if l.macros.Effect(lastName(annotationType(modifier)).Text(), nil)&ir.MarksTest != 0 {
			flags |= ir.Test
		}
	}
	return flags
}

func hasModifier(n syntax.Node, keywords ...string) bool {
	return lower.Every.Spells(n.Find("modifiers"), keywords...)
}

// isFunctional reports whether n is a `fun interface`. The grammar was not shown the `fun`.
func isFunctional(n syntax.Node) bool { return strings.HasSuffix(n.Find("interface").Before(), "fun ") }

// memberFlags returns the flags of a function or a property declared in the current scope.
func (l *lowerer) memberFlags(n syntax.Node) ir.DeclFlags {
	flags, owner := l.modifiers(n), l.Decl(l.Current())
	switch {
	case l.Scope() == 0:
		return flags
	case !l.InType():
		return flags &^ ir.Exported
	case owner.Kind == ir.Interface && l.inherited&ir.Static == 0:
	case owner.Is(ir.Final) || !hasModifier(n, "open", "override", "abstract"):
		flags |= ir.Final
	}
	return flags | l.inherited
}

// doc stores the KDoc above n, which the grammar may have put in the node before.
func (l *lowerer) doc(n syntax.Node) ir.Str {
	n = l.start(n)
	const space = " \t\r\n"
	before := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(n.Before(), space), "fun"), space)
	before, closed := strings.CutSuffix(before, "*/")
	if !closed {
		return l.DocComment(n)
	}
	before = before[strings.LastIndex(before, "*/")+1:]
	_, text, _ := strings.Cut(before, "/**")
	var plain strings.Builder
	for line := range strings.Lines(text) {
		plain.WriteString(strings.TrimPrefix(strings.TrimPrefix(strings.TrimLeft(line, " \t"), "*"), " "))
	}
	return l.Doc(plain.String())
}
