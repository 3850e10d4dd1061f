package python

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// givens is what the decorators of a function, and of its classes, say of its parameters.
type givens struct {
	names   []string // these are filled from a table
	leading int      // and this many by position
}

// macroOf returns the rule, with some part, for a decorator or a call.
func (l *lowerer) macroOf(n syntax.Node, part ir.Supply) ir.MacroRule {
	if n.Kind() == "call" {
		n = n.Field("function")
	}
	m := l.macros.Supplying(l.originalName(n), part)
	if m.Receiver != "" && l.originalName(n.Field("object")) != m.Receiver {
		return ir.MacroRule{}
	}
	return m
}

func keyword(call syntax.Node, name string) syntax.Node {
	for arg := range call.Field("arguments").Children() {
		if arg.Kind() == "keyword_argument" && arg.Field("name").Text() == name {
			return arg.Field("value")
		}
	}
	return syntax.Node{}
}

// eachString visits a string, or those in a list of them.
func eachString(n syntax.Node, visit func(text string, at syntax.Node)) {
	if n.Kind() == "string" {
		visit(stringText(n), n)
	} else if n.Kind() == "list" || n.Kind() == "tuple" || n.Kind() == "argument_list" {
		for item := range n.Children() {
			if item.Kind() == "string" {
				visit(stringText(item), item)
			}
		}
	}
}

func wordsIn(n syntax.Node) (words []string) {
	eachString(n, func(text string, _ syntax.Node) {
		words = append(words, strings.FieldsFunc(text, func(c rune) bool { return c == ',' || c == ' ' })...)
	})
	return words
}

// withGivens returns g with what a decorator fills.
func (l *lowerer) withGivens(g givens, decorator syntax.Node) givens {
	m, arguments := l.macroOf(decorator, ir.Fills), decorator.Field("arguments")
	switch other := keyword(decorator, m.Target); {
	case m.Supply != 0 && m.Position == 0 && other.Text() != "True":
		still := wordsIn(other)
		g.names = slices.Concat(g.names, slices.DeleteFunc(wordsIn(arguments.Child(0)), func(name string) bool { return slices.Contains(still, name) }))
	case m.Position > 0 && arguments.Exists() && !other.Exists():
		if given := arguments.Child(m.Position); !given.Exists() || given.Kind() == "keyword_argument" {
			g.leading++
		}
	}
	return g
}

// markDemands marks the parameters of the open function that are supplied by their names, if it is a test or a supplier.
func (l *lowerer) markDemands(d ir.DeclID, name string, params []parameter, m marks) (supplied []string) {
	isTest := l.Test && l.body != functionBody && l.macros.Has(name, ir.MarksTest)
	if isTest {
		l.Mark(ir.TakesSupplies, d, l.Decl(d).Span)
	} else if !m.supplier.Exists() {
		return nil
	}
	skipped := l.givens.leading
	if l.inClass() && !m.noReceiver {
		skipped++
	}
	for i := range params {
		if p := &params[i]; i >= skipped && p.Flags&^ir.KeywordOnly == 0 && !slices.Contains(l.givens.names, p.name) {
			p.Flags |= ir.Supplied
			l.markNamed(ir.Demand, d, p.name, p.span)
			supplied = append(supplied, p.name)
		}
	}
	return supplied
}

// isSupplied reports whether a decorator is taken from what a supplier gives.
//
//	def test_home(app):
//	    @app.route("/")
func (l *lowerer) isSupplied(decorator syntax.Node) bool {
	for len(l.supplied) > 0 && (decorator.Kind() == "call" || decorator.Kind() == "attribute") {
		decorator = decorator.Child(0)
	}
	return slices.Contains(l.supplied, decorator.Text())
}

func (l *lowerer) markNamed(kind ir.MarkKind, d ir.DeclID, name string, span ir.Span) {
	l.Marks = append(l.Marks, ir.Mark{Kind: kind, Decl: d, Span: span, Named: l.String(name)})
}

// markSupplier marks a function that a decorator makes a supplier.
func (l *lowerer) markSupplier(d ir.DeclID, decorator syntax.Node) {
	name := l.Spelling(l.Decl(d).Name)
	eachString(keyword(decorator, "name"), func(text string, _ syntax.Node) { name = text })
	kind := ir.Supplier
	if keyword(decorator, l.macroOf(decorator, ir.Supplies).Target).Text() == "True" {
		kind = ir.StandingSupplier
	}
	l.markNamed(kind, d, name, lower.Span(decorator))
}

// markAsked marks the supplies that a call names. They are for a declaration that it decorates, or else for the one around it.
func (l *lowerer) markAsked(d ir.DeclID, call syntax.Node) {
	if l.macroOf(call, ir.Demands).Supply != 0 {
		eachString(call.Field("arguments"), func(name string, at syntax.Node) { l.markNamed(ir.Demand, d, name, lower.Span(at)) })
	}
}

// markSharing marks a file whose suppliers serve its folder.
func (l *lowerer) markSharing() {
	if l.macros.Supplying(path.Base(l.path), ir.SharesSupplies).Supply != 0 {
		l.Mark(ir.SharedSupplies, 0, ir.Span{})
	}
}

// loadModules lowers a list of modules whose suppliers the file takes on, as if it imported all of each.
func (l *lowerer) loadModules(variable string, list syntax.Node) {
	if l.body == moduleBody && l.macros.Supplying(variable, ir.SharesSupplies).Supply != 0 {
		eachString(list, func(module string, at syntax.Node) {
			l.noteImport(module)
			l.Wildcard(l.Import(module, lower.Span(at)))
		})
	}
}
