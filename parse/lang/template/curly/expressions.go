package curly

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/php"
)

// maxDepth bounds how deep an expression is, by brackets or by the steps of a chain.
const maxDepth = 200

func (l *lowerer) peek() string { return first(l.tokens) }

func (l *lowerer) next() string {
	token := l.peek()
	l.tokens = l.tokens[min(1, len(l.tokens)):]
	return token
}

func (l *lowerer) take(tokens ...string) bool {
	found := slices.Contains(tokens, l.peek())
	if found {
		l.next()
	}
	return found
}

// seesPair reports whether a name and one of some signs come next.
func (l *lowerer) seesPair(signs ...string) bool {
	return len(l.tokens) > 1 && isName(l.tokens[0]) && slices.Contains(signs, l.tokens[1])
}

// touches reports whether the next token follows another with no space.
func (l *lowerer) touches(before string) bool {
	return l.PosOf(before)+ir.Pos(len(before)) == l.PosOf(l.peek())
}

// rest lowers the expressions that are left in the tag, whose grammar may be its own.
func (l *lowerer) rest() {
	for len(l.tokens) > 0 {
		switch {
		case l.take("as"):
			l.bind(l.next(), 0)
		case l.seesPair("="):
			l.tokens = l.tokens[2:]
		default:
			l.Eval(l.advance())
		}
	}
}

// advance lowers an expression, or else drops a token.
func (l *lowerer) advance() ir.ExprID {
	left := len(l.tokens)
	x := l.expression()
	if len(l.tokens) == left {
		l.next()
	}
	return x
}

func (l *lowerer) expression() ir.ExprID {
	values := []ir.ExprID{l.operation()}
	for {
		switch {
		case l.take("or", "else", "??", "?:"):
			values = append(values, l.operation())
		case l.take("if"):
			l.Eval(l.operation())
		case l.take("?"):
			l.Eval(values[len(values)-1])
			if values[len(values)-1] = l.operation(); l.take(":") {
				values = append(values, l.operation())
			}
		default:
			return l.Union(values...)
		}
	}
}

func (l *lowerer) operation() ir.ExprID {
	parts, isText := []ir.ExprID{l.term()}, true
	for {
		switch {
		case l.take("~", "+"):
		case l.take("is"):
			if l.take("not"); isName(l.peek()) {
				name := l.next()
				if l.mark(ir.AppliesTest, l.String(name), name); l.take("(") {
					l.items(")")
				}
			}
			isText = false
			continue
		case l.take("and", "not", "in", "-", "*", "/", "//", "%", "**", "==", "!=", "<", ">", "<=", ">=", "..", "=>"):
			l.take("in")
			isText = false
		case !isText:
			return 0
		case len(parts) == 1:
			return parts[0]
		default:
			return l.Joined(parts...)
		}
		parts = append(parts, l.term())
	}
}

func (l *lowerer) term() ir.ExprID {
	defer func(depth int) { l.depth = depth }(l.depth)
	for l.take("not", "-", "+") {
		continue
	}
	var x ir.ExprID
	for last := ""; ; {
		if l.depth++; l.depth > maxDepth {
			l.diagnose(l.peek(), "this expression is too deep")
			l.tokens = nil
			return 0
		}
		switch {
		case last == "":
			if last = l.peek(); last == "" {
				return 0
			}
			x = l.primary()
		case l.take("."):
			if last = l.next(); isName(last) {
				x = l.member(x, last)
			} else {
				x = l.Elem(x)
			}
		case l.peek() == "[" && (!l.callsAll || l.getters) && isInWord(last[0]) && l.touches(last):
			l.next()
			x = l.Index(x, l.Union(append(l.items("]"), 0)[0]))
		case l.take("|"):
			x = l.filter(x)
		default:
			return x
		}
	}
}

var keywords = strings.Fields("and or not in is if else as with only without import recursive true false none null True False None")

func (l *lowerer) primary() ir.ExprID {
	token := l.peek()
	switch {
	case isString(token):
		if l.next(); l.getters && token[0] == '"' && strings.Contains(token, "#{") {
			return l.SomeString()
		}
		return l.String(token[1 : len(token)-1])
	case l.take("("):
		return l.Union(l.items(")")...)
	case l.take("["):
		return l.Tuple(l.items("]")...)
	case l.take("{"):
		return l.Literal(l.mapping(), l.items("}")...)
	case slices.Contains(keywords, token):
		l.take("true", "false", "none", "null", "True", "False", "None")
	case isName(token):
		return l.name(l.next())
	case isInWord(token[0]):
		l.next()
	}
	return 0
}

func (l *lowerer) mapping() string {
	if l.getters {
		return "array"
	}
	return "dict"
}

// items lowers what lies before a closing bracket.
func (l *lowerer) items(closer string) (all []ir.ExprID) {
	for len(l.tokens) > 0 && !l.take(closer) {
		switch {
		case l.take(",", ":"):
		case l.seesPair("=", ":") && closer != "]", closer == "}" && len(l.tokens) > 1 && isString(l.tokens[0]) && l.tokens[1] == ":":
			key := strings.Trim(l.next(), `"'`)
			l.next()
			all = append(all, l.Pair(l.String(key), l.expression()))
		default:
			all = append(all, l.advance())
		}
	}
	return all
}

func (l *lowerer) name(name string) ir.ExprID {
	if l.getters && name == "_self" && l.take(".") {
		name = l.next()
	}
	if l.locals[name] > 0 {
		if x := l.Name(name); l.take("(") {
			return l.Site(ir.CallSite, l.Call(x, l.items(")")...), l.span(name))
		} else {
			return x
		}
	}
	x := l.Name(ir.GivenName("", name))
	switch l.Namesake(name); {
	case !l.take("("):
		return x
	case l.getters && name == "controller" && isString(l.peek()):
		written := l.peek()
		l.items(")")
		class, method, _ := strings.Cut(strings.ReplaceAll(written[1:len(written)-1], `\\`, `\`), "::")
		action := l.Member(l.Cast(0, php.Class(l.Builder, class)), strings.Clone(cmp.Or(method, "__invoke")))
		return l.Site(ir.ImpliedSite, l.Call(action), l.span(written))
	case l.getters && (name == "include" || name == "source"):
		args := l.items(")")
		if name == "include" && len(args) > 0 {
			l.include(args[0], name, args[1:])
		}
		return 0
	}
	l.mark(ir.CallsGlobal, l.String(name), name)
	return l.Site(ir.ImpliedSite, l.Call(x, l.items(")")...), l.span(name))
}

// member lowers `.name`. With no brackets it may run a method all the same.
func (l *lowerer) member(object ir.ExprID, name string) ir.ExprID {
	at := l.span(name)
	if l.take("(") {
		args := l.items(")")
		call := l.Site(ir.CallSite, l.Call(l.Member(object, name), args...), at)
		if !l.getters {
			return call
		}
		return l.Union(append(l.accessors(object, name, at, args), call)...)
	}
	if l.getters {
		plain := l.Site(ir.ImpliedSite, l.Call(l.Member(object, name)), at)
		return l.Union(append(l.accessors(object, name, at, nil), plain, l.Member(object, "$"+name))...)
	}
	x := l.Member(object, name)
	if !l.callsAll {
		return l.Site(ir.ReferenceSite, x, at)
	}
	return l.Union(l.Site(ir.ReferenceSite, x, at), l.Site(ir.ImpliedSite, l.Call(x), at))
}

func (l *lowerer) accessors(object ir.ExprID, name string, at ir.Span, args []ir.ExprID) (calls []ir.ExprID) {
	for _, prefix := range [...]string{"get", "is", "has"} {
		calls = append(calls, l.Site(ir.ImpliedSite, l.Call(l.Member(object, prefix+strings.ToUpper(name[:1])+name[1:]), args...), at))
	}
	return calls
}

// filter lowers what follows a bar.
func (l *lowerer) filter(x ir.ExprID) ir.ExprID {
	if !isName(l.peek()) {
		return 0
	}
	name := l.next()
	l.mark(ir.AppliesFilter, l.String(name), name)
	var args []ir.ExprID
	if l.take("(") {
		args = l.items(")")
	} else if l.peek() == ":" && !l.getters && l.touches(name) && len(l.tokens) > 1 {
		l.next()
		args = append(args, l.primary())
		for ; l.depth < maxDepth && len(l.tokens) > 1 && isName(l.tokens[1]) && l.take("."); l.depth++ {
			args[0] = l.member(args[0], l.next())
		}
	}
	switch name {
	case "safe", "safeseq", "raw":
		return l.raw(x)
	case "first", "last", "random":
		return l.Elem(x)
	case "default", "default_if_none":
		return l.Union(append(args, x)...)
	case "slice", "sort", "dictsort", "dictsortreversed", "reverse", "list", "unique", "select", "selectattr", "reject", "rejectattr", "filter":
		return x
	case "lower", "upper", "capitalize", "capfirst", "title", "trim", "truncate", "truncatechars", "truncatewords", "replace", "join", "string":
		return l.Joined(x)
	case "map": // `users|map("title")`
		if len(args) > 0 && l.Exprs[args[0]].Kind == ir.String {
			l.mark(ir.AppliesFilter, args[0], name)
		}
	}
	return 0
}
