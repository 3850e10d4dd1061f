package solidity

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// owner is the file, or the type whose members are being read.
type owner struct {
	keyword, name string
	bases         []string
	modifiers     []string // those that it declares
	rest          digest   // of what has no node of its own
}

func (l *lowerer) items() {
	l.repeat(func() {
		first, outer := l.at, l.Within(l.text(l.at, l.endOfItem()))
		if isNode := l.item(); !isNode {
			l.owner.rest.add(l.tokens[first:l.at])
		}
		l.Resume(outer)
	})
}

// endOfItem returns the last token of the declaration or the simple statement at the reader.
func (l *lowerer) endOfItem() int {
	const longest = 256
	at := l.at
	for range longest {
		if w := l.token(at).text; w == ";" || w == "{" && l.token(l.after(at)).startsLine || l.after(at) == l.end {
			break
		}
		at = l.after(at)
	}
	return l.after(at) - 1
}

// item lowers one declaration, and reports whether that has a node.
func (l *lowerer) item() (isNode bool) {
	switch w, named := l.peek(0), l.isWord(1); {
	case l.take(";"):
	case w == "pragma":
		l.pragma()
	case w == "import":
		l.importDirective()
	case w == "using":
		l.using()
	case (w == "event" || w == "error") && named && l.peek(2) == "(":
		l.signal()
	case named && (w == "abstract" || w == "contract" || w == "interface" || w == "library" || w == "struct"):
		l.contract()
		return true
	case w == "enum" && named:
		l.enum()
		return true
	case w == "type" && named && l.peek(2) == "is":
		l.valueType()
		return true
	case w == "function" && (named || l.isOldFallback()), w == "modifier" && named,
		(w == "constructor" || w == "fallback" || w == "receive") && l.peek(1) == "(":
		l.function()
		return true
	case l.declaresAt(l.at):
		return l.member()
	}
	return false
}

// isOldFallback tells `function () payable { … }` from a variable whose type is a function's.
func (l *lowerer) isOldFallback() bool {
	last := l.after(l.at+1) - 1
	for !slices.Contains([]string{"{", ";", "=", "", "function"}, l.token(last+1).text) {
		last = l.after(last+1) - 1
	}
	return l.token(last+1).text == "{" || l.token(last).kind != word || isQualifier(l.token(last).text)
}

var versions = regexp.MustCompile(`([<>=^~]*)\s*0\.(\d+)`)

func (l *lowerer) pragma() {
	first := l.at
	for l.at++; l.more() && !l.is(";") && !l.tokens[l.at].startsLine; {
		l.at++
	}
	if l.token(first+1).text == "solidity" {
		const scoped, dotted = 5, 7 // the versions from which a variable is its block's, and has a `.slot`
		for _, bound := range versions.FindAllStringSubmatch(l.text(first, l.at-1), -1) {
			minor, _ := strconv.Atoi(bound[2])
			l.mayBeOld = l.mayBeOld && (minor < scoped || strings.HasPrefix(bound[1], "<"))
			l.hasSuffixedSlots = l.hasSuffixedSlots && (minor < dotted || strings.HasPrefix(bound[1], "<"))
			l.old = l.mayBeOld && (minor < scoped && !strings.HasPrefix(bound[1], ">") || minor == scoped && bound[1] == "<")
		}
	}
	l.take(";")
}

func unquoted(t *token) string { return t.text[1 : len(t.text)-1] }

func (l *lowerer) importDirective() {
	type symbol struct{ name, alias string }
	var symbols []symbol
	first, whole := l.at, ""
	l.at++
	switch {
	case l.is("{"):
		l.each(func() {
			s := symbol{name: l.word()}
			if s.alias = s.name; l.take("as") {
				s.alias = l.word()
			}
			symbols = append(symbols, s)
		})
	case l.take("*") && l.take("as"):
		whole = l.word()
	}
	if l.take("from"); l.token(l.at).kind == quoted {
		module := l.Import(unquoted(l.token(l.at)), l.span(first, l.at))
		if l.at++; l.take("as") {
			whole = l.word()
		}
		for _, s := range symbols {
			if s.name != "" && s.alias != "" {
				l.Bind(ir.Link, s.alias, 0, l.Member(module, s.name))
			}
		}
		if whole != "" {
			l.Bind(ir.Link, whole, 0, module)
		} else if l.tokens[first+1].text != "{" {
			l.Wildcard(module).Textual = true // it brings what that file imports too
		}
	}
	l.finish()
}

// importsOf lists the paths that a file imports, without lowering it.
func importsOf(src []byte) (paths []string) {
	importing := false
	for _, t := range scan(string(src)) {
		if t.kind == quoted && importing {
			paths = append(paths, strings.Clone(unquoted(&t)))
		}
		importing = t.text == "import" || importing && t.text != ";" && t.kind != quoted
	}
	return paths
}

// using lowers `using Sums for uint256;` and `using {add as +, twice} for Price global;`.
func (l *lowerer) using() {
	var sources []ir.ExprID
	if l.at++; l.is("{") {
		l.each(func() {
			if n := l.qualified(); l.take("as") {
				l.skip()
				l.value(n)
			} else {
				sources = append(sources, l.typ(n))
			}
		})
	} else {
		sources = append(sources, l.typ(l.qualified()))
	}
	var receiver ir.ExprID
	if l.take("for") && !l.take("*") {
		receiver = l.typ(l.typeName())
	}
	global := l.take("global")
	for _, source := range sources {
		l.Attach(receiver, source, global)
	}
	l.finish()
}

// declaration starts one whose first token is at a position.
func (l *lowerer) declaration(kind ir.DeclKind, first int, name string) ir.Decl {
	return ir.Decl{Kind: kind, Name: l.Str(name), Pos: l.PosOf(name), Doc: l.Doc(l.doc(first))}
}

// conclude gives a declaration its end, at the token last read. Its hash leaves out its name.
func (l *lowerer) conclude(d ir.DeclID, first, name int) {
	var sum digest
	sum.add(l.tokens[first:name])
	sum.add(l.tokens[min(name+1, l.at):l.at])
	l.Decl(d).Span, l.Decl(d).BodyHash = l.span(first, l.at-1), uint64(sum)
}

// signal lowers an event or an error.
func (l *lowerer) signal() {
	first := l.at
	l.at++
	d := l.Open(l.declaration(ir.Alias, first, l.word()))
	l.parameters(l.variables())
	l.Leave()
	l.take("anonymous")
	l.finish()
	l.conclude(d, first, first+1)
}

// contract lowers a contract, an interface, a library or a struct.
func (l *lowerer) contract() {
	first := l.at
	isAbstract := l.take("abstract")
	own := &owner{keyword: l.word()}
	own.name = l.word()
	decl := l.declaration(ir.Class, first, own.name)
	switch decl.Flags = ir.Deployed | ir.Exported; own.keyword {
	case "interface":
		decl.Kind = ir.Interface
	case "library":
		decl.Flags |= ir.Static
	case "struct":
		decl.Kind, decl.Flags = ir.Struct, ir.Exported
	}
	if isAbstract {
		decl.Flags |= ir.Abstract
	}
	head := l.at
	parameters := l.typeParameters()
	var bases, code []*node
	for more := true; more; {
		switch {
		case l.take("is"), l.take(","):
			base := l.invocation()
			if code = append(code, base); base.form == callForm {
				base = base.x
			}
			bases, own.bases = append(bases, base), append(own.bases, l.tokens[base.at].text)
		case l.take("layout") && l.take("at"):
			code = append(code, &node{form: tupleForm, items: []*node{l.expression()}})
		default:
			more = false
		}
	}
	types := l.types(bases)
	slices.Reverse(types) // the last is the nearest
	decl.Bases = l.List(types...)
	own.rest.add(l.tokens[first:max(first, head-1)])
	own.rest.add(l.tokens[head:l.at])

	d, outer := l.Open(decl), l.owner
	l.owner = own
	for _, name := range parameters {
		l.Open(ir.Decl{Kind: ir.TypeParam, Name: l.Str(name)})
		l.Leave()
	}
	for _, n := range code {
		switch n.form {
		case callForm:
			l.Eval(l.construct(n.x, n))
		case tupleForm:
			l.Eval(l.value(n))
		default:
		}
	}
	if l.is("{") {
		l.enclosed(func() {
			own.modifiers = l.modifiersAhead()
			l.items()
		})
	} else {
		l.diagnose(l.at-1, "missing { after ")
	}
	l.owner = outer
	l.Leave()
	l.Decl(d).Span, l.Decl(d).BodyHash = l.span(first, l.at-1), uint64(own.rest)
}

// typeParameters reads the `<K, V>` that only the prelude has.
func (l *lowerer) typeParameters() (names []string) {
	for more := l.take("<"); more; more = l.take(",") || !l.take(">") && l.isWord(0) {
		names = append(names, l.word())
	}
	return names
}

func (l *lowerer) modifiersAhead() (names []string) {
	for at := l.at; at < l.end; at = l.after(at) {
		if l.tokens[at].text == "modifier" {
			names = append(names, l.token(at+1).text)
		}
	}
	slices.Sort(names)
	return names
}

// invocation reads a base or a modifier, with its arguments if it has any.
func (l *lowerer) invocation() *node {
	n := l.qualified()
	if n.form == missing || !l.is("(") {
		return n
	}
	return l.closed(node{form: callForm, x: n, first: n.first, items: l.arguments()})
}

func (l *lowerer) enum() {
	first := l.at
	l.at++
	decl := l.declaration(ir.Enum, first, l.word())
	decl.Flags = ir.Exported
	d := l.Open(decl)
	if l.is("{") {
		l.each(func() {
			if name := l.word(); name != "" {
				l.Within(name)
				l.Bind(ir.Declare, name, l.Declared(d), 0).Flags = ir.Constant | ir.Static
			}
		})
	}
	l.Leave()
	l.conclude(d, first, first+1)
}

// valueType lowers `type Price is uint128;`, which has just two functions.
func (l *lowerer) valueType() {
	first := l.at
	l.at++
	decl := l.declaration(ir.Struct, first, l.word())
	decl.Flags = ir.Exported
	l.at++
	underlying, d := l.typ(l.typeName()), l.Open(decl)
	own := l.Declared(d)
	for i, types := range [...][2]ir.ExprID{{underlying, own}, {own, underlying}} {
		l.Open(ir.Decl{Kind: ir.Function, Name: l.Str([...]string{"wrap", "unwrap"}[i]), Type: types[1], Flags: ir.Anonymous | ir.Static | ir.ReadOnly})
		l.Param(ir.Param{Type: types[0]})
		l.Leave()
	}
	l.Leave()
	l.finish()
	l.conclude(d, first, first+1)
}

// member lowers a state variable, the field of a struct, or a constant of the file.
func (l *lowerer) member() (isNode bool) {
	first := l.at
	written := l.typeName()
	typ := l.typ(written)
	var flags ir.DeclFlags
	for l.isWord(0) && (l.isWord(1) || l.peek(1) == "(") && (isQualifier(l.peek(0)) || l.is("immutable") || l.is("transient")) {
		switch l.word() {
		case "public":
			flags |= ir.Exported
		case "private":
			flags |= ir.Internal
		case "constant":
			flags |= ir.Constant
		case "override":
			l.overridden()
		}
	}
	at := l.at
	name := l.word()
	var value ir.ExprID
	if l.take("=") {
		value = l.value(l.expression())
	}
	if l.finish(); name == "" {
		return false
	}
	if l.owner.keyword == "" || l.owner.keyword == "struct" {
		l.Bind(ir.Declare, name, typ, value).Flags = flags
		return false
	}
	decl := l.declaration(ir.State, first, name)
	decl.Flags, decl.TypeText = flags|ir.ReadOnly, l.Excerpt(l.text(written.first, written.last))
	d := l.OpenState(decl, typ, value, flags&ir.Exported != 0 && written.form != functionForm)
	l.getter(d, typ)
	l.Leave()
	l.conclude(d, first, at)
	return true
}

// getter gives a state variable the signature by which other contracts read it: a key for each mapping or array.
func (l *lowerer) getter(d ir.DeclID, typ ir.ExprID) {
	for l.Exprs[typ].Kind == ir.Apply {
		key, args := l.Builtin("uint256"), l.File.List(l.Exprs[typ].Items())
		if typ = 0; len(args) > 0 {
			typ = args[len(args)-1]
		}
		if len(args) > 1 {
			key = args[0]
		}
		l.Param(ir.Param{Type: key})
	}
	l.Decl(d).Type = typ
}
