package ir

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// TemplateImport starts the path of an import that is a template's name.
const TemplateImport = "{"

// OwnFile is the Name of a macro that holds for a file as a whole. Among a macro's named arguments, it gives the file's path.
const OwnFile = "<file>"

// AllTemplates is the name of a template that stands for each.
const AllTemplates = "*"

// Dot is the variable of a template that is given just one value.
const Dot = "."

// GivenName is what a file exports a variable as that it gives to a template. With no template,
// it is what that template seeks the variable by.
func GivenName(template, variable string) string { return template + "|" + variable }

// IsGiven reports whether a template seeks a variable by a name.
func IsGiven(name string) bool { return strings.HasPrefix(name, GivenName("", "")) }

// InPart is the variable of a part of a file that is a template of its own, as a `define` is.
func InPart(part, variable string) string { return strings.TrimPrefix(part+"|"+variable, "|") }

// Offer exports a value under a name that no code can spell.
func (b *Builder) Offer(name string, value ExprID) {
	b.Binds = append(b.Binds, Bind{Kind: Link, Name: b.Str(name), Scope: b.Exports, Value: value})
}

// Given gathers what a file gives to templates. The zero value is ready.
type Given struct {
	values map[[2]string][]ExprID // by template and variable
	order  [][2]string
}

// These bound the variables that one call and one file are found to give, and the values of each.
const (
	maxGivenByCall = 256
	maxGivenByFile = 2048
	maxGivenValues = 16
)

// Add hands a value to the template of a name, unless it is one that has no methods of ours.
func (g *Given) Add(b *Builder, template, variable string, value ExprID) {
	at := [2]string{template, strings.TrimPrefix(variable, "$")}
	known := g.values[at]
	if kind := b.Exprs[value].Kind; at[1] == "" || kind == Unknown || kind == String || kind == Scalar || kind == Integer || kind == Text ||
		len(known) == maxGivenValues || known == nil && len(g.order) == maxGivenByFile {
		return
	}
	if g.values == nil {
		g.values = map[[2]string][]ExprID{}
	}
	if g.values[at] = append(known, value); known == nil {
		g.order = append(g.order, at)
	}
}

// Export writes the facts. A front end calls it last.
func (g *Given) Export(b *Builder) {
	for _, at := range g.order {
		b.Hint(GivesVariable, at[0], at[1])
		b.Offer(GivenName(at[0], at[1]), b.Union(g.values[at]...))
	}
}

var templateEndings = []string{".html", ".htm", ".j2", ".jinja", ".jinja2", ".twig", ".txt", ".tmpl", ".tpl", ".gohtml", ".gotmpl"}

// NamesTemplate reports whether a string is written like the name of a template.
func NamesTemplate(text string) bool {
	return slices.Contains(templateEndings, path.Ext(text)) && !strings.ContainsAny(text, " \n")
}

// GiveContexts takes each call that names a template to give it the named values that follow.
// A front end calls it last.
//
//	render(request, "cart.html", {"cart": cart})
//	context["cart"] = cart; self.show("cart.html", **context)
func (b *Builder) GiveContexts() { b.GiveContextsBy(Macros{}, "") }

// GiveContextsBy also reads the calls that macros describe, in the file at a path.
func (b *Builder) GiveContextsBy(macros Macros, file string) {
	c := contexts{Builder: b, macros: macros, file: file}
	for _, s := range b.Sites {
		if x := b.Exprs[s.Expr]; s.Kind == CallSite && (x.Kind == Call || x.Kind == New) && x.B != 0 {
			c.call(s, b.File.List(x.Items()))
		}
	}
	c.results()
	c.given.Export(b)
}

type contexts struct {
	*Builder
	macros   Macros
	file     string
	given    Given
	rendered map[ExprID]string  // the template of each call that gives one
	filled   map[local][]ExprID // the Pairs and the Indexes of mappings
	stored   map[ExprID]ExprID  // by Index
	members  map[DeclID][]Str   // of classes
	room     int
}

type local struct {
	in   DeclID
	name Str
}

// TextOf returns the text of a String, or else nothing.
func (b *Builder) TextOf(id ExprID) string {
	if x := b.Exprs[id]; x.Kind == String && x.A > 0 {
		return b.Spelling(Str(x.A))
	}
	return ""
}

// lastName is File.LastName, for facts that are not finished.
func (c *contexts) lastName(id ExprID) string {
	x := c.Exprs[c.Plain(id)]
	if x.Kind == Call {
		x = c.Exprs[c.Plain(x.X())]
	}
	name := ""
	switch x.Kind {
	case Name:
		name = c.Spelling(Str(x.A))
	case Member:
		name = c.Spelling(Str(x.B))
	}
	return name[strings.LastIndexByte(name, '\\')+1:]
}

func (c *contexts) unnamed(arg ExprID) ExprID {
	if x := c.Exprs[arg]; x.Kind == Pair {
		return x.Y()
	}
	return arg
}

func (c *contexts) named(args []ExprID, key string) ExprID {
	for _, arg := range args {
		if x := c.Exprs[arg]; x.Kind == Pair && c.TextOf(x.X()) == key {
			return x.Y()
		}
	}
	return 0
}

// macro returns what the callee of a call does, and what it is called on.
func (c *contexts) macro(call ExprID) (_ MacroRule, receiver ExprID) {
	if c.macros.named == nil {
		return MacroRule{}, 0
	}
	callee := c.Plain(c.Exprs[call].X())
	if x := c.Exprs[callee]; x.Kind == Member {
		receiver = c.Plain(x.X())
	}
	for _, m := range c.macros.named[c.lastName(callee)] {
		if m.Effect&(GivesVariables|AddsVariables) != 0 && (m.Receiver == "" || m.Receiver == c.lastName(receiver)) {
			return m, receiver
		}
	}
	return MacroRule{}, receiver
}

func (c *contexts) call(s Site, args []ExprID) {
	m, receiver := c.macro(s.Expr)
	template := c.rendered[receiver]
	c.room = maxGivenByCall
	switch {
	case m.Effect&AddsVariables != 0:
		if m.Receiver != "" {
			template = AllTemplates
		}
		if template != "" && len(args) == 2 {
			c.given.Add(c.Builder, template, c.TextOf(args[0]), args[1])
		}
	case m.Effect != 0:
		template = c.byMacro(m, s, args)
	default:
		i := slices.IndexFunc(args, func(arg ExprID) bool { return NamesTemplate(c.TextOf(c.unnamed(arg))) })
		if i < 0 {
			return
		}
		template, args = c.TextOf(c.unnamed(args[i])), args[i+1:]
	}
	if template == "" {
		return
	}
	if c.rendered == nil {
		c.rendered = map[ExprID]string{}
	}
	c.rendered[s.Expr] = template
	for _, arg := range args {
		c.entry(template, arg)
		c.entries(template, c.unnamed(arg))
	}
}

// results gives the mappings that a function returns to the template that its decorator names, or a field of its class.
//
//	@register.inclusion_tag("badge.html")
//	def badge(user): return {"member": user}
func (c *contexts) results() {
	var named map[ScopeID]string // by the body of a function or a class
	note := func(body ScopeID, name ExprID) {
		if c.Exprs[name].Kind == String && NamesTemplate(c.TextOf(name)) && named[body] == "" {
			if named == nil {
				named = map[ScopeID]string{}
			}
			named[body] = c.TextOf(name)
		}
	}
	for i := range c.Binds {
		if b := &c.Binds[i]; c.Scopes[b.Scope].Kind == MemberScope {
			note(b.Scope, b.Value)
		}
	}
	for i := range c.Decls {
		for _, id := range c.File.List(c.Decls[i].Decorators) {
			if x := c.Exprs[id]; (x.Kind == Call || x.Kind == New) && x.B != 0 {
				note(c.Decls[i].Body, c.unnamed(c.File.List(x.Items())[0]))
			}
		}
	}
	for i := 0; i < len(c.Returns) && named != nil; i++ {
		fn := c.Decl(c.Returns[i].Decl)
		if template := cmp.Or(named[fn.Body], named[fn.Scope]); template != "" {
			c.room = maxGivenByCall
			c.entries(template, c.Returns[i].Value)
		}
	}
}

// byMacro returns the template of a call, and gives it what no argument names.
func (c *contexts) byMacro(m MacroRule, s Site, args []ExprID) string {
	template, variable, _ := strings.Cut(m.Word(c.TextOf(args[0]), func(key string) (string, bool) {
		if key == OwnFile {
			return c.file, true
		}
		return c.TextOf(c.named(args, key)), c.named(args, key) != 0
	}), "\n")
	if template == "" {
		return ""
	}
	if items := c.named(args, m.Target); items != 0 && variable != "" {
		c.given.Add(c.Builder, template, variable, c.Elem(items))
	}
	c.given.Add(c.Builder, template, variable, c.named(args, m.Result))
	if m.Name == RendersTemplate.AsCallee() {
		c.Hint(IncludesTemplate, template, "")
	}
	if method := c.Decl(c.Scopes[s.Scope].Decl); c.macros.Has(c.Spelling(method.Name), GivesMembers) && c.Scopes[method.Scope].Kind == MemberScope {
		class := c.Scopes[method.Scope].Decl
		c.index()
		for _, name := range c.members[class][:min(len(c.members[class]), maxGivenByCall)] {
			text := strings.Clone(c.Spelling(name))
			c.given.Add(c.Builder, template, text, c.Member(c.Cast(0, c.Declared(class)), text))
		}
		delete(c.members, class)
	}
	return template
}

func (c *contexts) entry(template string, id ExprID) {
	if x := c.Exprs[id]; x.Kind == Index {
		c.given.Add(c.Builder, template, c.TextOf(x.Y()), c.stored[id])
	} else if x.Kind == Pair {
		c.given.Add(c.Builder, template, c.TextOf(x.X()), x.Y())
	}
}

func (c *contexts) entries(template string, mapping ExprID) {
	x := c.Exprs[c.Plain(mapping)]
	if x.Kind == Spread {
		x = c.Exprs[c.Plain(x.X())]
	}
	items := c.itemsOf(x)
	if x.Kind == Name {
		c.index()
		items = c.filled[local{c.Scopes[x.B].Decl, Str(x.A)}]
	}
	items = items[:min(len(items), c.room)]
	c.room -= len(items)
	for _, item := range items {
		c.entry(template, item)
	}
}

func (c *contexts) itemsOf(x Expr) []ExprID {
	if x.Kind == Literal {
		return c.File.List(x.Items())
	}
	return nil
}

// index finds what variables are filled with, and the members of classes.
func (c *contexts) index() {
	if c.filled != nil {
		return
	}
	c.filled, c.stored, c.members = map[local][]ExprID{}, map[ExprID]ExprID{}, map[DeclID][]Str{}
	for _, bind := range c.Binds {
		scope := c.Scopes[bind.Scope]
		if items, at := c.itemsOf(c.Exprs[bind.Value]), (local{scope.Decl, bind.Name}); len(items) > 0 {
			c.filled[at] = append(c.filled[at], items...)
		}
		if scope.Kind == MemberScope {
			c.members[scope.Decl] = append(c.members[scope.Decl], bind.Name)
		}
	}
	for _, p := range c.Params {
		if class := c.Scopes[c.Decl(p.Decl).Scope].Decl; p.Flags&Property != 0 {
			c.members[class] = append(c.members[class], p.Name)
		}
	}
	for _, s := range c.Stores {
		if target := c.Exprs[s.Target]; target.Kind == Index {
			if name := c.Exprs[c.Plain(target.X())]; name.Kind == Name {
				at := local{c.Scopes[name.B].Decl, Str(name.A)}
				c.filled[at], c.stored[s.Target] = append(c.filled[at], s.Target), s.Value
			}
		}
	}
}
