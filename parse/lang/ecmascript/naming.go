package ecmascript

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// naming is how a function, class or object is to be declared.
type naming struct {
	name      string
	first     syntax.Node // where its span starts, and above which its doc stands
	flags     ir.DeclFlags
	owner     ir.ExprID
	wrappable bool // the name may go to a function inside a call

	literal syntax.Node // set by define: the literal that takes the name
	decl    ir.DeclID   // and what it became
}

// declared is the naming of a declaration that carries its own name.
func declared(n syntax.Node, flags ir.DeclFlags) naming {
	return naming{name: unquote(n.Field("name")), first: outermost(n), flags: flags}
}

// outermost returns the statement that n is the substance of, or else n.
func outermost(n syntax.Node) syntax.Node {
	for {
		parent := n.Parent()
		switch parent.Kind() {
		case "export_statement", "ambient_declaration", "expression_statement":
		case "lexical_declaration", "variable_declaration", "assignment_expression":
			if parent.Child(0) != n {
				return n
			}
		default:
			return n
		}
		n = parent
	}
}

// open declares n and enters its body.
func (l *lowerer) open(kind ir.DeclKind, n syntax.Node, as naming) ir.DeclID {
	d := ir.Decl{Kind: kind, Name: l.Str(as.name), Pos: l.PosOf(as.name), Flags: as.flags, Owner: as.owner, Span: l.Between(as.first, n)}
	if as.first.Exists() && d.IsNode() {
		d.Doc = l.DocComment(outermost(as.first))
	}
	return l.Open(d)
}

func isFunction(n syntax.Node) bool {
	kind := n.Kind()
	return kind == "arrow_function" || kind == "function_expression" || kind == "generator_function"
}

// define lowers a value that is being bound to a name. It reports whether a function
// or class has taken that name, which the caller then need not bind.
func (l *lowerer) define(value syntax.Node, as naming) (x ir.ExprID, defined bool) {
	inner := bare(value)
	switch {
	case as.name == "":
	case isFunction(inner) || inner.Kind() == "class" || inner.Kind() == "object":
		as.literal = inner
	case inner.Kind() == "call_expression":
		as.literal = l.wrapped(inner, as)
	}
	if !as.literal.Exists() {
		return l.Value(value), false
	}
	outer := l.naming
	l.naming = as
	x = l.Node(value)
	d := l.naming.decl
	l.naming = outer
	if d != 0 && as.literal != inner {
		l.Decl(d).Wrapper = x
	}
	return x, d != 0
}

// literal lowers a function or class expression.
func (l *lowerer) literal(n syntax.Node) ir.ExprID {
	as, own := naming{flags: ir.Anonymous}, n.Field("name").Text()
	given := l.naming.literal == n
	if given {
		as = l.naming
	} else if own != "" {
		as = naming{name: own, first: n, flags: ir.Unbound}
	}
	// A literal's own name is seen only from within.
	enclosed := n.Kind() == "class" && own == as.name && as.flags&ir.Unbound != 0
	if enclosed {
		l.Block()
		defer l.Leave()
		as.flags &^= ir.Unbound
	}
	var d ir.DeclID
	if n.Kind() == "class" {
		d = l.class(n, as)
	} else {
		d = l.function(n, as)
	}
	if given {
		l.naming.decl = d
	}
	return l.Declared(d)
}

// valueProducers take a function and give something other than a version of it.
var valueProducers = set(`map flatMap filter find findLast findIndex findLastIndex reduce reduceRight some every
	sort toSorted sortBy groupBy keyBy mapValues forEach each from fromAsync times replace replaceAll
	then catch finally run exec call apply try transaction pipe transform refine lazy match
	setTimeout setInterval setImmediate requestAnimationFrame requestIdleCallback queueMicrotask nextTick
	on once addListener addEventListener listen subscribe observe watch watchEffect effect autorun reaction
	useMemo useState useReducer useRef useEffect useLayoutEffect useSelector useStore useSyncExternalStore
	computed derived by createMemo createEffect createRoot createSignal untrack batch
	createServer describe it test`)

// wrapped returns the literal among the arguments of a call that the call's result
// stands for: a lone object, or a function that the result plausibly is a version of.
func (l *lowerer) wrapped(call syntax.Node, as naming) syntax.Node {
	callee, arguments := bare(call.Field("function")), call.Field("arguments")
	first := bare(arguments.Child(0))
	if l.macroOf(call, ir.LoadsLazily).Effect != 0 && strings.Contains(first.Text(), "import(") {
		return syntax.Node{}
	}
	if first.Kind() == "object" && !arguments.Child(1).Exists() {
		return first
	}
	if !as.wrappable || isSelector(first) || isFunction(callee) || valueProducers[calleeName(callee).Text()] {
		return syntax.Node{}
	}
	var function syntax.Node
	for argument := range arguments.Children() {
		if argument = bare(argument); isFunction(argument) {
			if function.Exists() {
				return syntax.Node{}
			}
			function = argument
		}
	}
	if !function.Exists() {
		if first.Kind() == "call_expression" {
			if function = l.wrapped(first, as); isFunction(function) {
				return function
			}
		}
		return syntax.Node{}
	}
	chained := callee.Kind() == "member_expression" && callee.Field("object").Kind() != "identifier"
	if !chained && l.isOutsideFunctions() || l.usageOf(as.name) == called {
		return function
	}
	return syntax.Node{}
}

// isSelector reports whether a function only picks a member of its one parameter: `(s) => s.user.name`.
func isSelector(n syntax.Node) bool {
	picked, parameters := n.Field("body"), n.Field("parameters")
	if n.Kind() != "arrow_function" || picked.Kind() != "member_expression" || parameters.Child(1).Exists() {
		return false
	}
	for picked.Kind() == "member_expression" {
		picked = picked.Field("object")
	}
	name := picked.Text()
	return name == n.Field("parameter").Text() || name == parameters.Child(0).Text() || name == parameters.Child(0).Field("pattern").Text()
}

func (l *lowerer) isOutsideFunctions() bool {
	kind := l.Scopes[l.Scope()].Kind
	return kind == ir.TopScope || kind == ir.NamespaceScope || kind == ir.MemberScope
}

// nameUsage is the most that a file does with a name, in whatever scope.
type nameUsage uint8

const (
	unmentioned nameUsage = iota
	mentioned
	called // or used as a JSX tag
)

// usageOf surveys the file on first use.
func (l *lowerer) usageOf(name string) nameUsage {
	if l.usage == nil {
		l.usage = map[string]nameUsage{}
		for n := range l.Tree.Root().Descendants() {
			if n.Kind() != "identifier" && n.Kind() != "shorthand_property_identifier_pattern" {
				continue
			}
			switch n.Parent().Kind() {
			case "call_expression", "jsx_opening_element", "jsx_self_closing_element":
				l.usage[n.Text()] = called
			default:
				l.usage[n.Text()] = max(l.usage[n.Text()], mentioned)
			}
		}
	}
	return l.usage[name]
}
