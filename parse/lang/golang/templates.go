package golang

import (
	"path"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// giver finds the data that a file executes templates with.
type giver struct {
	*ir.Builder
	given ir.Given
	// values has what is last assigned to each variable of a function, or to each field of a name.
	values map[variable]ir.ExprID
}

type variable struct {
	in   ir.DeclID
	name ir.Str
}

const asField ir.DeclID = -1

// giveData takes the last argument of a call that names a template for its dot. So it is for one whose receiver was made from such names.
//
//	c.HTML(200, "cart.tmpl", gin.H{"cart": cart})
//	t := template.Must(template.ParseFiles("cart.html")); t.Execute(w, cart)
func giveData(b *ir.Builder) {
	g := giver{Builder: b}
	for _, s := range b.Sites {
		x := b.Exprs[s.Expr]
		if x.Kind != ir.Call || len(b.File.List(x.Items())) < 2 {
			continue
		}
		args := b.File.List(x.Items())
		data, args := args[len(args)-1], args[:len(args)-1]
		var names []string
		if callee := b.Exprs[x.X()]; callee.Kind == ir.Member {
			if method := b.Spelling(ir.Str(callee.B)); method == "Execute" || method == "ExecuteTemplate" {
				room := maxSteps
				names = append(g.filesIn(callee.X(), &room), b.TextOf(args[len(args)-1]))
			}
		}
		if name := b.TextOf(args[len(args)-1]); names == nil && namesPage(name) {
			names = []string{name}
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
			g.give(name, data)
		}
	}
	g.given.Export(b)
}

func namesPage(text string) bool { return ir.NamesTemplate(text) && path.Ext(text) != ".txt" }

// maxSteps bounds the expressions that are looked at for one call.
const maxSteps = 64

func (g *giver) give(template string, data ir.ExprID) {
	g.given.Add(g.Builder, template, ir.Dot, data)
	literal := g.Exprs[g.valueOf(data)]
	if literal.Kind == ir.Unary {
		literal = g.Exprs[literal.X()]
	}
	if literal.Kind == ir.New { // its keys and its fields may be of any type
		items := g.File.List(literal.Items())
		for _, item := range items[:min(len(items), maxSteps)] {
			if pair := g.Exprs[item]; pair.Kind == ir.Pair {
				g.given.Add(g.Builder, template, g.TextOf(pair.X()), pair.Y())
			}
		}
	}
}

// filesIn returns the names of templates that a value is made from.
func (g *giver) filesIn(id ir.ExprID, room *int) (names []string) {
	if *room--; *room < 0 {
		return nil
	}
	id = g.valueOf(id)
	switch x := g.Exprs[id]; x.Kind {
	case ir.String:
		if ir.NamesTemplate(g.TextOf(id)) {
			return []string{path.Clean(g.TextOf(id))}
		}
	case ir.Part, ir.Member:
		return g.filesIn(x.X(), room)
	case ir.Call:
		args := g.File.List(x.Items())
		for _, arg := range args[:min(len(args), maxSteps)] {
			names = append(names, g.filesIn(arg, room)...)
		}
	}
	return names
}

// valueOf returns what a variable or a field is assigned in this file, or else the expression itself.
func (g *giver) valueOf(id ir.ExprID) ir.ExprID {
	if g.values == nil {
		g.values = map[variable]ir.ExprID{}
		for _, bind := range g.Binds {
			if at := (variable{g.Scopes[bind.Scope].Decl, bind.Name}); bind.Kind == ir.Assign && g.values[at] == 0 {
				g.values[variable{0, bind.Name}] = bind.Value
			} else {
				g.values[at] = bind.Value
			}
		}
		for _, s := range g.Stores {
			if target := g.Exprs[s.Target]; target.Kind == ir.Member {
				g.values[variable{asField, ir.Str(target.B)}] = s.Value
			}
		}
	}
	var places []variable
	if x := g.Exprs[g.Plain(id)]; x.Kind == ir.Name {
		places = []variable{{g.Scopes[x.B].Decl, ir.Str(x.A)}, {0, ir.Str(x.A)}}
	} else if x.Kind == ir.Member {
		places = []variable{{asField, ir.Str(x.B)}}
	}
	for _, at := range places {
		if value := g.values[at]; value != 0 {
			return value
		}
	}
	return id
}
