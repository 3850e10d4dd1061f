// Package razor reads Razor pages, views and components, by writing each out as a C# class that has no node.
//
// A partial view and a layout are RendersTemplate marks. The first element of each name is a UsesTag
// mark, for a tag helper or a view component. A component's tag calls the markup of that component.
//
// It does not know which attributes of a component are code unless they say so with `@`, or are named as callbacks are.
package razor

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/csharp"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

// Language describes Razor.
var Language = template.Language(ir.Language{
	Key: "razor", Extensions: []string{".cshtml", ".razor"}, Lower: expanding(ir.Macros{}), Expanding: expanding,
	Lexicon: &ir.Lexicon{
		Forms: slices.Concat([]*ir.Form{comment, {Kind: ir.MarkupForm, Open: `</?[A-Za-z][^@\n<]*`, Place: ir.AtOperand}}, csharp.Language.Lexicon.Forms),
		Start: &ir.Form{Kind: ir.MarkupForm, Inner: []*ir.Form{
			comment, {Kind: ir.MarkupForm, Open: `@@`},
			ir.Braced(`@(?:(?:code|functions)\s*)?\{`),
			{Kind: ir.CodeForm, Open: `@(?:await +)?[\w.]* ?\(`, Nest: "(", Close: ")"},
			ir.Token(`@(?:model|using|inject|inherits|implements|layout) [^\n]*|@[\w.]+`),
		}},
	},
}, csharp.Language)

var comment = &ir.Form{Kind: ir.CommentForm, Open: `@\*`, Close: "*@"}

// markupMethod holds the markup of a template.
const markupMethod = "BuildRenderTree"

// lifeCycle are the methods of a component that run when it is shown.
var lifeCycle = strings.Fields("SetParametersAsync OnInitialized OnInitializedAsync OnParametersSet OnParametersSetAsync OnAfterRender OnAfterRenderAsync")

func expanding(macros ir.Macros) func(string, []byte) *ir.File {
	host := csharp.Language.Expanding(macros)
	return func(file string, src []byte) *ir.File {
		r := &reader{Program: template.New(src), isComponent: strings.EqualFold(path.Ext(file), ".razor"), tags: map[string]bool{}}
		r.out = &r.body
		r.markup("")
		stem := strings.TrimSuffix(file, path.Ext(file))
		class := r.write(path.Base(stem))
		f := r.LowerAsks(host, file, stem)
		hide(f, class)
		return f
	}
}

// step writes a part of the program. A template has its parts in another order than a class.
type step func()

// reader reads one template.
type reader struct {
	*template.Program
	at, depth   int
	unclosed    int // how many brackets nothing closes
	isComponent bool
	tags        map[string]bool // those that are marked already

	usings, namespace, typeParameters, base, interfaces, model, members, body []step
	out                                                                       *[]step
}

func (r *reader) emit(s step)          { *r.out = append(*r.out, s) }
func (r *reader) glue(texts ...string) { r.emit(func() { r.Glue(texts...) }) }
func (r *reader) copy(start, end int)  { r.emit(func() { r.Copy(start, end) }) }

func (r *reader) ask(kind ir.MarkKind, start, end int) { r.emit(func() { r.Ask(kind, start, end) }) }

// write puts the program together, and returns the name of its class.
func (r *reader) write(stem string) string {
	class := strings.Map(func(c rune) rune {
		if c < 0x80 && template.IsInWord(byte(c)) {
			return c
		}
		return '_'
	}, stem)
	if !r.isComponent || class == "" || class[0] < 'A' || class[0] > 'Z' {
		class = "_" + class + "_"
	}
	list := func(steps []step, before, between, after string) {
		for i, s := range steps {
			r.Glue([]string{before, between}[min(i, 1)])
			if s(); i == len(steps)-1 {
				r.Glue(after)
			}
		}
	}
	using := "using "
	if stem == "_Imports" || stem == "_ViewImports" { // the layout keeps them to the templates below
		using = "global using "
	}
	list(r.usings, using, ";\n"+using, ";\n")
	list(r.namespace, "namespace ", "", ";\n")
	r.Glue("partial class ", class)
	list(r.typeParameters, "<", ", ", ">")
	list(slices.Concat(r.base, r.interfaces), " : ", ", ", "")
	r.Glue(" {\n")
	list(r.model, "", "", " Model;\n")
	list(r.model, "IHtmlHelper<", "", "> Html;\n")
	list(r.members, "", "", "\n")
	r.Glue("public async void ", markupMethod, "() {\n")
	if r.isComponent {
		r.Glue(strings.Join(lifeCycle, "();\n"), "();\n")
	} else if !strings.HasPrefix(stem, "_") && r.Source != "" {
		r.Ask(ir.RendersTemplate, 0, 1)
		r.Glue(`"_ViewStart");`, "\n")
	}
	list(r.body, "", "", "\n")
	r.Glue("}}\n")
	return class
}

// hide gives the code of the markup to the module. Of the calls that were made up, only those that lead somewhere remain.
func hide(f *ir.File, class string) {
	for i := range f.Decls {
		if d := &f.Decls[i]; d.Kind == ir.Class && d.Scope == 0 && f.Str(d.Name) == class {
			d.Flags, d.Branches = d.Flags|ir.Anonymous, ir.Range{}
		} else if d.Kind == ir.Function && f.Str(d.Name) == markupMethod && d.Pos == 0 {
			d.Flags, d.Branches = d.Flags|ir.Anonymous|ir.RunsFile, ir.Range{}
		}
	}
	for i := range f.Branches {
		if b := &f.Branches[i]; f.Decls[b.Decl].Is(ir.Anonymous) {
			b.Decl = 0
		}
	}
	slices.SortStableFunc(f.Branches, func(a, b ir.Branch) int {
		return cmp.Or(cmp.Compare(a.Decl, b.Decl), cmp.Compare(a.Span.Line, b.Span.Line), cmp.Compare(a.Span.Col, b.Span.Col))
	})
	for i, b := range f.Branches {
		rows := &f.Decls[b.Decl].Branches
		if rows.End = int32(i + 1); rows.Start > int32(i) || i > 0 && f.Branches[i-1].Decl != b.Decl {
			rows.Start = int32(i)
		}
	}
	for i := range f.Sites {
		if s := &f.Sites[i]; f.Exprs[s.Expr].Kind == ir.Call {
			at := &f.Positions[f.Plain(f.Exprs[s.Expr].X())]
			if name := f.LastName(s.Expr); name == markupMethod || *at == 0 && slices.Contains(lifeCycle, name) {
				s.Kind, *at = ir.ImpliedSite, 0
			}
		}
	}
}
