package rust

import (
	"iter"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// item is a node together with the attributes before it, which are its siblings.
type item struct {
	syntax.Node
	first syntax.Node // its first attribute, or itself
}

func itemAt(n syntax.Node) item {
	it := item{n, n}
	for before := lower.Previous(n); before.Kind() == "attribute_item"; before = lower.Previous(before) {
		it.first = before
	}
	return it
}

func (it item) has(attribute string) bool {
	for name := range it.attributes() {
		if name == attribute {
			return true
		}
	}
	return false
}

// attributes yields each attribute with the last segment of its name.
func (it item) attributes() iter.Seq2[string, syntax.Node] {
	return func(yield func(string, syntax.Node) bool) {
		for n := it.first; n.Exists() && n != it.Node; n = n.Next() {
			if attribute := n.Find("attribute"); attribute.Exists() && !yield(lastSegment(attribute.Child(0)).Text(), attribute) {
				return
			}
		}
	}
}

func (it item) pathAttribute() string {
	for name, attribute := range it.attributes() {
		if file := attribute.Field("value").Find("string_content").Text(); name == "path" {
			return file
		}
	}
	return ""
}

func (it item) isTest() bool {
	for name, attribute := range it.attributes() {
		switch name {
		case "test", "bench", "rstest", "test_case":
			return true
		case "cfg":
			if requiresTest(attribute.Field("arguments")) {
				return true
			}
		}
	}
	return false
}

// requiresTest reports whether a cfg predicate is `test`, alone or within `all`.
func requiresTest(predicate syntax.Node) bool {
	for token := range predicate.Children() {
		if token.Text() == "test" || token.Text() == "all" && requiresTest(token.Next()) {
			return true
		}
	}
	return false
}

func (it item) derives(trait string) bool {
	for name, attribute := range it.attributes() {
		if name == "derive" && lower.Every.Spells(attribute.Field("arguments"), trait) {
			return true
		}
	}
	return false
}

// doc returns the comments above an item, or else those below its attributes.
func (l *lowerer) doc(it item) ir.Str {
	doc := l.DocComment(it.first)
	if doc == 0 && it.first != it.Node {
		return l.DocComment(it.Node)
	}
	return doc
}

// isForeignExport reports whether a function is offered to other languages.
func (it item) isForeignExport() bool {
	for name, attribute := range it.attributes() {
		if name == "unsafe" {
			name = attribute.Field("arguments").Child(0).Text()
		}
		if name == "no_mangle" || name == "export_name" {
			return true
		}
	}
	return it.Find("function_modifiers").Has("extern_modifier") && it.Find("visibility_modifier").Text() == "pub"
}

func (l *lowerer) decorators(it item) ir.List {
	mark := l.Height()
	for name, attribute := range it.attributes() {
		from := len(l.Exprs)
		x := l.pathExpr(attribute.Child(0))
		if arguments := attribute.Field("arguments"); arguments.Exists() {
			x = l.Call(x, l.attributeArguments(arguments)...)
		} else if value := attribute.Field("value"); value.Exists() {
			x = l.Call(x, l.Node(value))
		}
		l.Push(x)
		l.disown(from, builtinAttributes[name])
	}
	return l.List(l.Pop(mark)...)
}

// builtinAttributes hold words and the names of macros, never those of items.
var builtinAttributes = map[string]bool{
	"derive": true, "cfg": true, "cfg_attr": true, "allow": true, "warn": true, "deny": true, "expect": true, "forbid": true,
	"repr": true, "inline": true, "doc": true, "test": true, "path": true, "default": true, "deprecated": true, "ignore": true,
}

// disown makes namesakes of the names of an attribute, which are the expressions from one on.
// Unless that is all of them, it keeps those that may be an item's: paths, and capitalised names.
func (l *lowerer) disown(from int, all bool) {
	for id := from; id < len(l.Exprs); id++ {
		x, name := l.Exprs[id], ""
		switch {
		case l.Positions[id] == 0:
		case x.Kind == ir.Name:
			if name = l.Spelling(ir.Str(x.A)); !all && (id == from || lower.IsCapitalised(name)) {
				name = ""
			}
		case x.Kind == ir.Pair:
			name = l.Spelling(ir.Str(l.Exprs[x.X()].A))
		case x.Kind == ir.Path && all:
			name = l.Spelling(ir.Str(x.B))
		}
		if name != "" {
			l.NamesakeAt(name, l.Positions[id])
			l.Positions[id] = 0
		}
	}
}

// attributeArguments reads tokens such as `("/a", method = "GET", b::c(d))`.
func (l *lowerer) attributeArguments(tokens syntax.Node) []ir.ExprID {
	mark := l.Height()
	var key, previous string
	var x ir.ExprID
	finish := func() {
		if key != "" {
			x = l.Named(key, x)
		}
		l.Push(x)
		key, x = "", 0
	}
	for token := range tokens.All() {
		switch kind := token.Kind(); {
		case kind == ",":
			finish()
		case kind == "=":
			key, x = previous, 0
		case kind == "identifier" && previous == "::":
			x = l.Path(x, token.Text())
		case token.Text() == "Self":
			x = l.SelfType()
		case kind == "identifier":
			x = l.Name(token.Text())
		case kind == "token_tree":
			x = l.Call(x, l.attributeArguments(token)...)
		case strings.HasSuffix(kind, "_literal"):
			x = l.literal(token)
		}
		previous = token.Text()
	}
	finish()
	return lower.Known(l.Pop(mark))
}
