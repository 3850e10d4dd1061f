package lower

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Part picks a child of a node. The zero Part picks none.
type Part struct {
	field, kind string
	pick        func(syntax.Node) syntax.Node
	is          func(syntax.Node) bool
	tokens      bool // is sees every child, not only the named ones
}

// Field picks the children that fill a field.
func Field(name string) Part { return Part{field: name} }

// Kind picks the children of a kind, named or not.
func Kind(kind string) Part { return Part{kind: kind} }

// By picks the node that a function gives.
func By(pick func(syntax.Node) syntax.Node) Part { return Part{pick: pick} }

// Where picks the named children that pass a test.
func Where(is func(child syntax.Node) bool) Part { return Part{is: is} }

// Among is Where for all children, since a grammar may take `this` or `null` for a token.
func Among(is func(child syntax.Node) bool) Part { return Part{is: is, tokens: true} }

// Child picks the named child at a position, from 0.
func Child(position int) Part {
	return By(func(n syntax.Node) syntax.Node { return n.Child(position) })
}

// After picks the first named child that follows a token.
func After(token string) Part {
	return By(func(n syntax.Node) syntax.Node { return nextNamed(n.Find(token)) })
}

// Parts that need no name.
var (
	First = Child(0)
	Last  = By(syntax.Node.Last)
	// Every picks all the named children.
	Every = Where(Always)
	// Itself picks the node itself.
	Itself = By(func(n syntax.Node) syntax.Node { return n })
	// Following picks the next sibling, as the `else` of an `elif` is.
	Following = By(func(n syntax.Node) syntax.Node {
		if n.Parent().Kind() == syntax.ErrorKind { // which lowers each of its children itself
			return syntax.Node{}
		}
		return nextNamed(n)
	})
)

func isComment(n syntax.Node) bool { return n.IsNamed() && !n.IsChild() }

// Next returns the sibling after n that is no comment, which may be a token.
func Next(n syntax.Node) syntax.Node {
	for n = n.Next(); isComment(n); {
		n = n.Next()
	}
	return n
}

// Previous returns the sibling before n that is no comment, which may be a token.
func Previous(n syntax.Node) syntax.Node {
	for n = n.Previous(); isComment(n); {
		n = n.Previous()
	}
	return n
}

func nextNamed(n syntax.Node) syntax.Node {
	for n = n.Next(); n.Exists() && !n.IsChild(); {
		n = n.Next()
	}
	return n
}

// Of returns the first child of n that p picks.
func (p Part) Of(n syntax.Node) syntax.Node {
	switch {
	case p.field != "":
		return n.Field(p.field)
	case p.kind != "":
		return n.Find(p.kind)
	case p.pick != nil:
		return p.pick(n)
	case p.is != nil:
		for child := range n.All() {
			if p.picks(n, child) {
				return child
			}
		}
	}
	return syntax.Node{}
}

// LastOf returns the last child of n that p picks.
func (p Part) LastOf(n syntax.Node) (last syntax.Node) {
	for child := range n.All() {
		if p.picks(n, child) {
			last = child
		}
	}
	return last
}

func (p Part) isSet() bool { return p.field != "" || p.kind != "" || p.pick != nil || p.is != nil }

// picks reports whether child is among the children of n that p picks.
func (p Part) picks(n, child syntax.Node) bool {
	switch {
	case p.field != "":
		return child.FieldName() == p.field
	case p.kind != "":
		return child.Kind() == p.kind
	case p.is != nil:
		return (p.tokens || child.IsChild()) && p.is(child)
	}
	return p.pick != nil && p.pick(n) == child
}

// Spells reports whether p picks a named child of n that is one of some words, as a modifier is.
func (p Part) Spells(n syntax.Node, words ...string) bool {
	for child := range n.Children() {
		if p.picks(n, child) && slices.Contains(words, child.Text()) {
			return true
		}
	}
	return false
}

// each lowers, as statements, all the children of n that p picks.
func (f *File) each(p Part, n syntax.Node) {
	if p.field == "" && p.kind == "" && p.is == nil {
		f.Statement(p.Of(n))
		return
	}
	for child := range n.Children() {
		if p.picks(n, child) {
			f.Statement(child)
		}
	}
}
