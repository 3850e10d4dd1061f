package php

import (
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// space is the namespace in force.
type space struct {
	namespace string
	home      ir.ScopeID        // where its functions and classes live, wherever they are written
	aliases   map[string]string // qualified names, by their lower-case aliases
}

// classTable holds the classes that a file mentions. Each is bound once, at the top,
// under its fully qualified name.
type classTable struct {
	position map[string]int // by lower-case name
	list     []mention
}

type mention struct {
	name     string // with a leading backslash
	span     ir.Span
	imported ir.Pos // where a `use` names it
	declared ir.DeclID
}

// program lowers a file. Its unit is its one namespace; if it has several, each is a
// declaration that adds to the unit of its name.
func (l *lowerer) program(root syntax.Node) {
	count := 0
	for n := range root.Children() {
		if n.Kind() == "namespace_definition" {
			count++
		}
	}
	several := count > 1 && !l.isPrelude
	l.aliases = map[string]string{}
	for n := range root.Children() {
		if n.Kind() != "namespace_definition" {
			l.Statement(n)
			continue
		}
		l.endNamespace()
		l.Namesake(l.unqualified(n.Field("name").Text()))
		l.space = space{namespace: n.Field("name").Text(), aliases: map[string]string{}}
		switch {
		case l.namespace == "":
		case several:
			unit := l.unit(l.namespace, lower.Span(n))
			l.Open(ir.Decl{Kind: ir.Namespace, Flags: ir.Partial | ir.Unbound | ir.Anonymous, Type: unit, Span: lower.Span(n)})
			l.home = l.Scope()
		default:
			l.Package = l.Str(l.namespace)
		}
		l.Statements(n.Field("body"))
	}
	l.endNamespace()
}

// endNamespace lets a function or a constant that the namespace lacks be a global one.
func (l *lowerer) endNamespace() {
	if l.namespace != "" && !l.isPrelude {
		l.Wildcard(l.unit("", ir.Span{}))
		l.Wildcard(l.unit(l.namespace, ir.Span{}))
	}
	if l.home != 0 {
		l.Leave()
	}
}

func (l *lowerer) unit(namespace string, span ir.Span) ir.ExprID {
	return l.Import(namespaceImport+namespace, span)
}

// useDeclaration lowers `use A\B as C, …` and `use function A\{b, c}`.
func (l *lowerer) useDeclaration(n syntax.Node) {
	clauses, prefix, kind := n, "", n.Field("type").Kind()
	if group := n.Field("body"); group.Exists() {
		clauses, prefix = group, n.Find("namespace_name").Text()+`\`
		l.Namesake(l.unqualified(n.Find("namespace_name").Text()))
	}
	for clause := range clauses.Children() {
		if clause.Kind() != "namespace_use_clause" {
			continue
		}
		if own := clause.Field("type"); own.Exists() || prefix != "" && !n.Field("type").Exists() {
			kind = own.Kind()
		}
		full := strings.TrimLeft(prefix+clause.Child(0).Text(), `\`)
		namespace, _ := split(full)
		name := l.unqualified(clause.Child(0).Text())
		alias, span := name, lower.Span(clause)
		if given := clause.Field("alias"); given.Exists() {
			alias = given.Text()
		}
		if _, seen := l.imported[namespace]; !seen && namespace != "" && !l.isPrelude {
			l.imported[namespace] = l.Import(libraryImport+namespace, span)
		}
		if kind != "" {
			l.Bind(ir.Link, alias, 0, l.Place(l.symbol(full, span), name)).Flags = ir.Internal
		} else {
			l.aliases[strings.ToLower(alias)] = full
			l.mention(full, span).imported = l.PosOf(name)
		}
	}
}

func split(qualified string) (namespace, name string) {
	i := strings.LastIndexByte(qualified, '\\')
	return qualified[:max(i, 0)], qualified[i+1:]
}

// unqualified returns the last part of a name as it is written. The others are no declaration's.
func (l *lowerer) unqualified(written string) string {
	for {
		part, rest, qualified := strings.Cut(written, `\`)
		if !qualified {
			return written
		}
		l.Namesake(part)
		written = rest
	}
}

// qualify returns the full name of a class, without a leading backslash.
func (l *lowerer) qualify(name string) string {
	first, rest, qualified := strings.Cut(name, `\`)
	first = strings.ToLower(first)
	switch full, aliased := l.aliases[first]; {
	case first == "":
		return rest
	case aliased:
		return full + name[len(name)-len(rest)-min(len(rest), 1):]
	case qualified && first == "namespace":
		name = rest
	}
	return l.inNamespace(name)
}

func (l *lowerer) inNamespace(name string) string {
	if l.namespace == "" {
		return name
	}
	return l.namespace + `\` + name
}

// builtins returns the classes and functions of the language's own prelude, by their marked lower-case names.
var builtins = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for line := range strings.Lines(coreClasses) {
		if _, declaration, documented := strings.Cut(line, "*/ "); documented && line[0] == '/' {
			line = declaration
		}
		keyword, rest, _ := strings.Cut(line, " ")
		name := rest[:max(strings.IndexAny(rest, " (;"), 0)]
		switch keyword {
		case "class", "interface":
			names[classMark+strings.ToLower(name)] = name
		case "function":
			names[strings.ToLower(name)] = name
		}
	}
	return names
})

// inPrelude returns the name under which the prelude declares something, if it does.
func (l *lowerer) inPrelude(mark, full string) (name string, ok bool) {
	if !strings.Contains(full, `\`) {
		name, ok = builtins()[mark+strings.ToLower(full)]
		return name, ok
	}
	return full, mark == classMark && l.macros.Has(full, ir.InPrelude)
}

// classMark starts the name under which a namespace offers a class, since a function may
// have the same name.
const classMark = "#"

// symbol is the function or the constant that a fully qualified name stands for.
func (l *lowerer) symbol(full string, span ir.Span) ir.ExprID { return l.marked("", full, span) }

func (l *lowerer) marked(mark, full string, span ir.Span) ir.ExprID {
	namespace, name := split(full)
	name = mark + name
	if builtin, ok := l.inPrelude(mark, full); ok && (namespace == "" || l.isPrelude) {
		return l.Builtin(builtin)
	} else if ok { // the repository may be that very library
		return l.Union(l.Path(l.Import(ownImport+namespace, span), name), l.Path(l.Name(preludeRoot+namespace), builtin))
	}
	return l.Path(l.unit(namespace, span), name)
}

func (l *lowerer) mention(full string, span ir.Span) *mention {
	t, key := &l.classes, strings.ToLower(full)
	i, ok := t.position[key]
	if !ok {
		if t.position == nil {
			t.position = map[string]int{}
		}
		i = len(t.list)
		t.position[key], t.list = i, append(t.list, mention{name: `\` + full, span: span})
	}
	return &t.list[i]
}

// linkClasses binds the classes that were mentioned.
func (l *lowerer) linkClasses() {
	for _, m := range l.classes.list {
		var class ir.ExprID
		if m.declared != 0 {
			class = l.Declared(m.declared)
		} else {
			class = l.marked(classMark, m.name[1:], m.span)
		}
		link := l.Bind(ir.Link, m.name, 0, class)
		link.Pos, link.Flags = m.imported, ir.Internal
	}
}

// className lowers the name of a class, written at n or in the docblock n.
func (l *lowerer) className(name string, n syntax.Node) ir.ExprID {
	switch {
	case name == "":
		return 0
	case strings.EqualFold(name, "static"), strings.EqualFold(name, "self") && l.class.isTrait:
		return l.SelfType()
	case strings.EqualFold(name, "self"):
		if l.class.id == 0 {
			return 0
		}
		return l.Declared(l.class.id)
	case strings.EqualFold(name, "parent"):
		return l.class.parent
	}
	short := l.unqualified(name)
	return l.Place(l.Name(l.mention(l.qualify(name), lower.Span(n)).name), short)
}

// globalName lowers the name of a function or a constant.
func (l *lowerer) globalName(name string, n syntax.Node) ir.ExprID {
	if !strings.Contains(name, `\`) {
		return l.Name(name)
	}
	short, x := l.unqualified(name), l.symbol(l.qualify(name), lower.Span(n))
	if l.Exprs[x].Kind == ir.Builtin { // which all its uses share
		l.Namesake(short)
		return x
	}
	return l.Place(x, short)
}

// variable lowers a read of a variable. A function sees none but its own.
func (l *lowerer) variable(name string) ir.ExprID {
	switch name {
	case "$this":
		return l.Self()
	case "$_GET", "$_POST", "$_REQUEST", "$_COOKIE", "$_FILES":
		l.readRequest()
		return l.Cast(l.Name(name), l.Apply(l.Builtin(arrayType), l.Builtin(stringType)))
	case "$_SESSION":
		l.readRequest()
	}
	if _, met := l.variables[name]; !met && l.Current() != 0 && !l.captures && l.Decl(l.Current()).Kind == ir.Function {
		bind := l.bindVariable(name, 0)
		bind.Pos, bind.Op = 0, ir.Into // in a loop, a later assignment may have run
	}
	return l.Name(name)
}

// bindVariable assigns a variable. One at the top is seen only by files that include this one.
func (l *lowerer) bindVariable(name string, value ir.ExprID) *ir.Bind {
	kind, met := l.variables[name]
	if !met {
		kind, l.variables[name] = ir.Hoist, ir.Hoist
	}
	bind := l.Bind(kind, name, 0, value)
	if kind == ir.Hoist {
		bind.Flags = ir.Internal
	}
	return bind
}

// include lowers `require path` and its kin. A path that is not constant makes it a call.
func (l *lowerer) include(n syntax.Node) {
	operand := l.Node(n.Child(0))
	name, kind, constant := includedPath(n.Child(0))
	if strings.Contains(name, ".") {
		l.Wildcard(l.Import(kind+name, lower.Span(n))).Textual = true
	}
	if !constant {
		l.Eval(l.Site(ir.CallSite, l.Call(l.Builtin(strings.TrimSuffix(n.Kind(), "_expression")), operand), lower.Span(n)))
	}
}

// includedPath returns the known end of a path, what it is relative to, and whether
// nothing in it can vary.
func includedPath(n syntax.Node) (name, kind string, constant bool) {
	if text, ok := plainString(n); ok {
		return text, rootedImport, true
	}
	switch n.Kind() {
	case "parenthesized_expression":
		return includedPath(n.Child(0))
	case "name", "class_constant_access_expression":
		if n.Text() == "__DIR__" {
			return "", fileImport, true
		} else if n.Text() == "__FILE__" {
			return "/file", fileImport, true
		}
		return "", rootedImport, true
	case "function_call_expression":
		if arguments := n.Field("arguments"); n.Field("function").Text() == "dirname" {
			levels := 1
			if text := arguments.Child(1).Text(); len(text) == 1 && text[0] >= '1' && text[0] <= '9' {
				levels = int(text[0] - '0')
			}
			name, kind, constant = includedPath(arguments.Child(0).Last())
			return name + strings.Repeat("/..", levels), kind, constant
		}
	case "binary_expression":
		name, kind, constant = includedPath(n.Field("left"))
		if text, ok := plainString(n.Field("right")); ok {
			return name + text, kind, constant
		} else if n.Field("right").Text() == "DIRECTORY_SEPARATOR" {
			return name + "/", kind, constant
		}
		return "", rootedImport, constant && n.Field("right").Kind() == "name"
	}
	return "", rootedImport, false
}
