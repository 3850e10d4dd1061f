package csharp

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// modifiers returns the flags that the keywords and attributes of declaration n give it.
func (l *lowerer) modifiers(n syntax.Node) ir.DeclFlags {
	var flags ir.DeclFlags
	for child := range n.Children() {
		switch child.Kind() {
		case "modifier":
			flags |= modifierFlags[child.Text()]
		case "attribute_list":
			for attribute := range child.Children() {
				if l.macros.Effect(strings.TrimSuffix(simpleName(attribute.Field("name")).Text(), "Attribute"), nil)&ir.MarksTest != 0 {
					flags |= ir.Test
				}
			}
		}
	}
	return flags
}

var modifierFlags = map[string]ir.DeclFlags{
	"public":   ir.Exported,
	"file":     ir.Internal,
	"static":   ir.Static,
	"const":    ir.Static | ir.Constant,
	"sealed":   ir.Final,
	"abstract": ir.Abstract,
	"override": ir.Overrides,
	"async":    ir.Async,
	"partial":  ir.Partial,
}

func hasModifier(n syntax.Node, keywords ...string) bool {
	return lower.Kind("modifier").Spells(n, keywords...)
}

// memberFlags returns the flags of a member of the current type. Unless it says
// otherwise, a member of a class is private and cannot be overridden.
func (l *lowerer) memberFlags(n syntax.Node) ir.DeclFlags {
	flags, owner := l.modifiers(n)&^ir.Partial, l.Decl(l.Current())
	switch {
	case !l.InType():
		return flags &^ ir.Static // a local function or variable
	case owner.Kind == ir.Interface:
		return flags | ir.Exported
	case flags&ir.Exported == 0 && !hasModifier(n, "internal", "protected") && !n.Has("explicit_interface_specifier"):
		flags |= ir.Internal
	}
	if owner.Is(ir.Final) || !hasModifier(n, "virtual", "override", "abstract") {
		flags |= ir.Final
	}
	return flags
}

// attributes lowers the attributes of declaration n, each under the full name of its class.
func (l *lowerer) attributes(n syntax.Node) ir.List {
	var all []ir.ExprID
	for list := range n.Children() {
		if list.Kind() == "attribute_list" {
			all = append(all, l.Each(lower.Kind("attribute"), list, l.attribute)...)
		}
	}
	return l.List(all...)
}

func (l *lowerer) attribute(n syntax.Node) ir.ExprID {
	suffix := "Attribute"
	if strings.HasSuffix(simpleName(n.Field("name")).Text(), suffix) {
		suffix = ""
	}
	class, list := l.rawType(n.Field("name"), suffix), n.Find("attribute_argument_list")
	if !list.Exists() {
		return class
	}
	return l.Call(class, l.Each(lower.Every, list, l.attributeArgument)...)
}

func (l *lowerer) attributeArgument(n syntax.Node) ir.ExprID {
	if value := n.Last(); value.Kind() == "assignment_expression" {
		return l.Named(name(value.Field("left")), l.Node(value.Field("right")))
	} else if n.Has(":") || n.Has("=") {
		return l.Named(name(n.Child(0)), l.Node(value))
	}
	return l.Node(n.Last())
}

// doc stores the comment above n. Of an XML comment it keeps the summary, as plain text.
func (l *lowerer) doc(n syntax.Node) ir.Str {
	written := l.DocComment(n)
	if written == 0 {
		return 0
	}
	text := l.Spelling(written)
	if _, summary, ok := strings.Cut(text, "<summary>"); ok {
		text, _, _ = strings.Cut(summary, "</summary>")
	} else if !strings.HasPrefix(text, "<") {
		return written
	}
	var plain strings.Builder
	for text != "" {
		var words, tag string
		words, text, _ = strings.Cut(text, "<")
		tag, text, _ = strings.Cut(text, ">")
		plain.WriteString(words)
		if quoted := strings.Split(tag, `"`); len(quoted) == 3 && strings.HasSuffix(tag, "/") { // as in <see cref="Name"/>
			plain.WriteString(quoted[1])
		}
	}
	return l.Doc(plain.String())
}
