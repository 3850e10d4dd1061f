package ecmascript

import (
	"iter"
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// jsdoc is the text of a `/** … */` comment in JavaScript, where it may give types.
type jsdoc string

// jsdoc returns the comment just before the declaration that starts with n.
func (l *lowerer) jsdoc(n syntax.Node) jsdoc {
	if !l.untyped || !n.Exists() {
		return ""
	}
	if text := outermost(n).Previous().Text(); strings.HasPrefix(text, "/**") {
		return jsdoc(text)
	}
	return ""
}

// tags yields the type and the name of each `@tag {type} name`.
func (doc jsdoc) tags(tag string) iter.Seq2[string, string] {
	return func(yield func(typ, name string) bool) {
		for _, rest, found := strings.Cut(string(doc), tag); found; _, rest, found = strings.Cut(rest, tag) {
			text, braced := strings.CutPrefix(strings.TrimLeft(rest, " \t"), "{")
			typ, after, closed := strings.Cut(text, "}")
			if !braced || !closed {
				continue
			}
			name := strings.TrimLeft(after, " \t[")
			if end := strings.IndexAny(name, " \t\r\n=]*"); end >= 0 {
				name = name[:end]
			}
			if !yield(typ, name) {
				return
			}
		}
	}
}

func (l *lowerer) docParameter(doc jsdoc, parameter string) ir.ExprID {
	for typ, name := range doc.tags("@param") {
		if name == parameter {
			return l.docTypeText(typ)
		}
	}
	return 0
}

func (l *lowerer) docResult(doc jsdoc) ir.ExprID {
	for _, tag := range [...]string{"@returns", "@return"} {
		for typ := range doc.tags(tag) {
			return l.docTypeText(typ)
		}
	}
	return 0
}

// docType lowers the @type of a variable, a field or an assignment.
func (l *lowerer) docType(n syntax.Node) ir.ExprID {
	for typ := range l.jsdoc(n).tags("@type") {
		return l.docTypeText(typ)
	}
	return 0
}

var (
	docName   = regexp.MustCompile(`^[\w$]+(?:\.[\w$]+)*$`)
	docImport = regexp.MustCompile(`^import\(["']([^"']+)["']\)(?:\.([\w$]+))?$`)
	// docContainers are the generic types whose last argument is followed.
	docContainers = set("Array ReadonlyArray Promise Set Iterable")
)

// docTypeText lowers the simple forms of JSDoc type. Anything else is unknown, as is
// a name that the code never mentions, since prose often stands in for a type.
func (l *lowerer) docTypeText(text string) ir.ExprID {
	text = strings.Trim(text, " ?!=")
	for _, null := range [...]string{"null", "undefined"} {
		text = strings.TrimRight(strings.TrimSuffix(text, null), " |")
	}
	if item, ok := strings.CutSuffix(text, "[]"); ok {
		return l.docContainer(arrayType, item)
	}
	if generic, item, ok := strings.Cut(strings.TrimSuffix(text, ">"), "<"); ok {
		return l.docContainer(strings.TrimSuffix(generic, "."), item)
	}
	if match := docImport.FindStringSubmatch(text); match != nil {
		return l.docImported(match, ir.Span{})
	}
	if !docName.MatchString(text) || text == objectType || text == "Function" {
		return 0
	}
	if typ := l.primitive(strings.ToLower(text)); typ != 0 {
		return typ
	}
	names := strings.Split(text, ".")
	if l.usageOf(names[0]) == unmentioned || len(names) == 1 && strings.ToLower(text) == text {
		return 0
	}
	typ := l.Name(names[0])
	for _, name := range names[1:] {
		typ = l.Member(typ, name)
	}
	return typ
}

func (l *lowerer) docContainer(generic, item string) ir.ExprID {
	if !docContainers[generic] {
		return 0
	}
	if typ := l.docTypeText(item); typ != 0 {
		return l.Apply(l.Builtin(generic), typ)
	}
	return 0
}

func (l *lowerer) docImported(match []string, span ir.Span) ir.ExprID {
	module := l.Import(match[1], span)
	if match[2] == "" {
		return module
	}
	return l.Member(module, match[2])
}

// importedTypedefs binds each top-level `@typedef {import("x").T} Name`.
func (l *lowerer) importedTypedefs(root syntax.Node) {
	for comment := range root.All() {
		if comment.Kind() != "comment" {
			continue
		}
		for typ, name := range jsdoc(comment.Text()).tags("@typedef") {
			if match := docImport.FindStringSubmatch(typ); match != nil && name != "" {
				l.Bind(ir.Link, name, 0, l.docImported(match, lower.Span(comment)))
				if l.usageOf(name) == unmentioned {
					l.usage[name] = mentioned
				}
			}
		}
	}
}
