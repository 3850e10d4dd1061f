package c

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// initializer lowers the value of a variable of a type, or of an array of it.
func (l *lowerer) initializer(n syntax.Node, typ ir.ExprID, dimensions int) ir.ExprID {
	if n.Kind() != "initializer_list" {
		return l.Value(n)
	}
	if dimensions > 0 || n.Child(0).Field("designator").Kind() == "subscript_designator" {
		return l.elements(n, typ, dimensions-1)
	}
	height, sites := l.Height(), len(l.Sites)
	// A position is unknown after anything that may stand for more or fewer than one field.
	placed, hasName := !n.HasError(), false
	for item := range n.Children() {
		if item.Kind() == "initializer_pair" {
			l.Push(l.designated(item))
			placed = false
		} else if value := l.initializer(item, 0, 0); placed && l.isPlaced(item) {
			l.Push(value)
		} else {
			placed = false
		}
		hasName = hasName || item.Kind() != "number_literal" && item.Kind() != "initializer_list"
	}
	made := l.New(typ, l.Pop(height)...)
	if hasName || len(l.Sites) > sites { // constants put no function in a field
		l.Site(ir.ImpliedSite, made, l.spanOf(n))
	}
	return made
}

// isPlaced reports whether an item of an initialiser surely takes one position.
func (l *lowerer) isPlaced(item syntax.Node) bool {
	i := l.indexAt(item.Start())
	return l.tokens.At(i).Marks&lex.Conditional == 0 && l.tokens.At(i-1).Marks&lex.Hidden == 0 && l.last(item).Marks&lex.Separated == 0
}

// elements lowers the initialiser of an array as any of its elements.
func (l *lowerer) elements(n syntax.Node, typ ir.ExprID, dimensions int) ir.ExprID {
	height := l.Height()
	for item := range n.Children() {
		var value ir.ExprID
		switch {
		case item.Has("field_designator"):
			value = l.Site(ir.ImpliedSite, l.New(typ, l.designated(item)), l.spanOf(item))
		case item.Kind() == "initializer_pair":
			l.designators(item)
			value = l.initializer(item.Field("value"), typ, dimensions)
		default:
			value = l.initializer(item, typ, dimensions)
		}
		// A struct of a known type has filled its fields at its own site.
		if value != 0 && (typ == 0 || l.Exprs[value].Kind != ir.New) {
			l.Push(value)
		}
	}
	if values := l.Pop(height); len(values) > 0 {
		return l.Union(values...)
	}
	return 0
}

// designators lowers the indexes in `.a[i].b = value`, and returns the fields.
func (l *lowerer) designators(n syntax.Node) (fields []string) {
	for designator := range n.Fields("designator") {
		switch designator.Kind() {
		case "field_designator":
			fields = append(fields, designator.Child(0).Text())
		case "field_identifier":
			fields = append(fields, designator.Text())
		default:
			l.Unevaluated(func() ir.ExprID { return l.Node(designator.Child(0)) })
		}
	}
	return fields
}

// designated lowers `.a.b = value` as the Pair for a.
func (l *lowerer) designated(n syntax.Node) ir.ExprID {
	names := l.designators(n)
	value := l.initializer(n.Field("value"), 0, 0)
	for i := len(names) - 1; i > 0; i-- {
		value = l.Site(ir.ImpliedSite, l.New(0, l.Named(names[i], value)), l.spanOf(n))
	}
	if len(names) == 0 {
		return l.Pair(0, value)
	}
	return l.Named(names[0], value)
}
