package observe

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// An annotation of ours stands for those that its own declaration has. It hands its elements on to them.
//
//	@RequestMapping(method = POST)
//	@interface Action { @AliasFor(annotation = RequestMapping.class, attribute = "path") String value(); }
//	@Action("/save") void save() {}

// maxComposed bounds the annotations that stand for each other, one for the next.
const maxComposed = 4

// defaultElement is the element that an argument without a name is for.
const defaultElement = "value"

// element is a value that an annotation is given.
type element struct {
	name  string
	value term
}

func elementsOf(annotation term) (given []element) {
	if kind := annotation.expr().Kind; kind != ir.Call && kind != ir.New {
		return nil
	}
	for _, arg := range annotation.arguments() {
		name := defaultElement
		if x := annotation.File.Exprs[arg]; x.Kind == ir.Pair {
			name = annotation.File.KeyText(x.X())
		}
		given = append(given, element{name, annotation.part(annotation.File.Unnamed(arg))})
	}
	return given
}

// composed observes the libraries' annotations that one of ours stands for.
func (o *observer) composed(annotation term, given []element, at place, depth int) {
	if !annotation.File.Rules.FixedTypes || depth == maxComposed {
		return
	} else if x := annotation.expr(); x.Kind == ir.Call || x.Kind == ir.New {
		annotation = annotation.part(x.X())
	}
	for _, t := range o.Instances(annotation.Expr).Items {
		class := t.Def
		if t.Kind != resolve.InstanceType {
			continue
		}
		for _, id := range class.File.List(class.Decl().Decorators) {
			if o.steps++; o.steps > maxForwardedCalls {
				return
			}
			meta := plainTerm(class.File, id)
			inner := o.Callees(meta.Expr).Items
			elements := append(handedOn(class, class.File.LastName(id), given), elementsOf(meta)...)
			o.composed(meta, elements, at, depth+1)
			before := len(o.found.drafts)
			if o.use(slices.DeleteFunc(inner, func(c resolve.Callee) bool { return !o.isWatched(c) }), term{}, at, true); len(o.found.drafts) > before {
				d := &o.found.drafts[len(o.found.drafts)-1]
				for _, e := range elements {
					d.Args = append(d.Args, Arg{Name: e.name, Things: o.describeTerm(d, e.value, 0)})
				}
			}
		}
	}
}

// handedOn returns the elements of an annotation, or else their defaults, under the names that they have in another.
func handedOn(class index.Def, to string, given []element) (all []element) {
	f := class.File
	for _, en := range index.InScope(f.Members, class.Decl().Body) {
		b := &f.AllBinds[en.Bind]
		e := element{name: f.Str(b.Name)}
		if at := slices.IndexFunc(given, func(g element) bool { return g.name == e.name }); at >= 0 {
			e.value = given[at].value
		}
		if x := f.Exprs[b.Value]; x.Kind == ir.Declared {
			if results := f.ReturnsOf(ir.DeclID(x.A)); e.value.File == nil && len(results) == 1 {
				e.value = plainTerm(f, results[0].Value)
			}
			e.name = aliasIn(index.Def{File: f, ID: ir.DeclID(x.A)}, to)
		}
		if e.name != "" && e.value.File != nil && !isBlank(e.value) {
			all = append(all, e)
		}
	}
	return all
}

func isBlank(t term) bool {
	x := t.expr()
	return x.Kind == ir.String && t.File.KeyText(t.ID) == "" || x.Kind == ir.Literal && len(t.arguments()) == 0
}

// aliasIn returns the name that an element has in another annotation: the one that is written beside the
// class of that, or else its own. The default element is handed on only if it says so.
func aliasIn(own index.Def, other string) string {
	f, name := own.File, own.Name()
	for _, id := range f.List(own.Decl().Decorators) {
		names, alias := false, name
		for _, e := range elementsOf(plainTerm(f, id)) {
			if x := e.value.expr(); x.Kind == ir.String {
				alias = f.KeyText(e.value.ID)
			} else if x.Kind == ir.Cast && f.Exprs[x.Y()].Kind == ir.Apply {
				names = names || slices.ContainsFunc(f.List(f.Exprs[x.Y()].Items()), func(class ir.ExprID) bool { return f.LastName(class) == other })
			}
		}
		if names {
			return alias
		}
	}
	if name == defaultElement {
		return ""
	}
	return name
}
