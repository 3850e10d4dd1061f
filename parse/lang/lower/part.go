package lower

import "github.com/trailmark-mcp/trailmark/parse/syntax"

// Part picks a child of a node. The zero Part picks none.
type Part struct {
	field, kind string
	pick        func(syntax.Node) syntax.Node
}

// Field picks the children that fill a field.
func Field(name string) Part { return Part{field: name} }

// Kind picks the children of a kind, named or not.
func Kind(kind string) Part { return Part{kind: kind} }

// By picks the node that a function gives.
func By(pick func(syntax.Node) syntax.Node) Part { return Part{pick: pick} }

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
	}
	return syntax.Node{}
}

// picks reports whether child is among the children of n that p picks.
func (p Part) picks(n, child syntax.Node) bool {
	switch {
	case p.field != "":
		return child.FieldName() == p.field
	case p.kind != "":
		return child.Kind() == p.kind
	}
	return p.pick != nil && p.pick(n) == child
}

// each lowers, as statements, all the children of n that p picks.
func (f *File) each(p Part, n syntax.Node) {
	if p.field == "" && p.kind == "" {
		f.Statement(p.Of(n))
		return
	}
	for child := range n.Children() {
		if p.picks(n, child) {
			f.Statement(child)
		}
	}
}
