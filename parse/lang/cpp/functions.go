package cpp

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// tail is what follows the parameters of a function or a lambda.
type tail struct {
	result       lex.Tokens   // after ->
	macros       []lex.Tokens // the arguments of those among its words: `LOCKS_EXCLUDED(mu_)`
	overrides    bool
	isConst      bool
	assigned     string // 0, default or delete
	initialisers lex.Tokens
	body         lex.Tokens // with its braces; for a try block, with its handlers
}

func readTail(c *cursor) (t tail) {
	handled := false
	for {
		c.at = attributeEnd(c.Tokens, c.at)
		switch word := c.token(); {
		case word.Text == "requires":
			skipConstraint(c)
		case word.Text == "try":
			handled = true
			c.at++
		case word.Text == "->":
			c.at++
			from := c.at
			for !c.done() && !c.token().IsOneOf("{;=,") && !c.sees("requires") && !c.sees("override") && !c.sees("final") {
				c.at = max(anglesEnd(c.Tokens, c.at, false), c.Skip(c.at))
			}
			t.result = c.since(from)
		case word.Text == "=":
			t.assigned = c.At(c.at + 1).Text
			c.until(";")
		case word.Text == ":":
			c.at++
			from := c.at
			for !c.done() && !c.sees(";") && (!c.sees("{") || c.previous().IsWord() || c.previous().Text == ">") {
				c.group()
			}
			t.initialisers = c.since(from)
		case word.Text == "{":
			from := c.at
			for braces(c); handled && c.accept("catch"); c.group() {
				c.group()
			}
			t.body = c.since(from)
			return t
		case isTrailingWord(c):
			t.isConst = t.isConst || word.Text == "const"
			t.overrides = t.overrides || strings.Contains(strings.ToLower(word.Text), "override") || word.Text == "final"
			if c.at++; c.sees("(") {
				t.macros = append(t.macros, c.group())
			}
		default:
			return t
		}
	}
}

func isTrailingWord(c *cursor) bool {
	switch t := c.token(); t.Text {
	case "const", "volatile", "&", "&&", "noexcept", "throw", "override", "final", "mutable", "constexpr":
		return true
	default:
		return t.Kind == lex.Identifier && lex.Macroness(t.Text) > 0
	}
}

// function lowers a definition or a prototype, and reports whether it has a body.
func (l *lowerer) function(c *cursor, start int, s *specifiers, d *declarator) (defined bool) {
	var made lex.Tokens // the parameters after a macro's arguments: `DEFINE(Suite, name)(State& state) {`
	if d.name.isMacro() && !s.isTyped() && c.sees("(") && c.Is(c.Skip(c.at), "{") {
		made = c.group()
	}
	t := readTail(c)
	defined = t.body != nil
	text, owner := d.name.text(), d.name.qualifier()
	decl := ir.Decl{Kind: ir.Function, Flags: l.functionFlags(s, d, &t), Span: spanOf(c.since(start))}
	isSpecial := decl.Is(ir.Constructor) || strings.HasPrefix(text, "~") || strings.HasPrefix(text, "operator")
	switch {
	case !isSpecial && (!s.isTyped() && text != "main" || d.name.isMacro() && s.typ.isMacro()):
		l.madeFunction(d, &t, decl, made)
		return defined
	case !defined && (l.inBody || t.assigned == "delete" || owner.exists() || s.has("friend")):
		l.signature(s, d)
		return false
	case t.assigned == "0":
		decl.Flags |= ir.Abstract
	case !defined:
		decl.Flags |= ir.Stub
	case text == lex.PastedName:
		decl.Flags |= ir.Anonymous | ir.Unbound
	}
	decl.Name, decl.Pos, decl.Owner = l.Str(text), l.PosOf(d.name.At(d.name.last).Text), l.name(owner.plain())
	if !decl.Is(ir.Stub) {
		decl.Doc, decl.BodyHash = l.Doc(l.DocBefore(c.At(start))), c.since(start).Hash()
	}
	if decl.Owner == 0 && decl.Is(ir.Exported) && !isSpecial && (l.class == nil || defined) {
		l.MarkExported(s.words, text, c.At(start), l.externC)
	}
	id := l.Open(decl)
	for outer := owner.qualifier(); outer.exists(); outer = outer.qualifier() { // the scopes around its class
		l.Wildcard(l.outside(outer.plain())).Textual = true
	}
	around := l.enterBody()
	l.inMethod = around.class != nil || owner.exists()
	l.typeParameters(s.template)
	l.parameters(d.params, !decl.Is(ir.Stub))
	for _, arguments := range t.macros {
		l.unevaluated(arguments)
	}
	if d.name.Is(d.name.last, "~") {
		l.ownClass(d.name)
	}
	var result ir.ExprID
	var written string
	if t.result != nil {
		result, written = l.typeID(t.result), l.TextOf(t.result)
	} else if !decl.Is(ir.Constructor) && s.isTyped() {
		result, written = l.referred(l.baseType(s, d.pointers), s, d), l.resultText(s, d)
	}
	if decl.Is(ir.Constructor) && defined {
		l.initialisers(t.initialisers, around.class, d.name)
	}
	returns := len(l.Returns)
	l.body(t.body)
	if result == 0 && s.scalar == "auto" {
		if i := slices.IndexFunc(l.Returns[returns:], func(r ir.Return) bool { return r.Decl == id }); i >= 0 {
			result = l.TypeOf(l.Returns[returns+i].Value)
		}
	}
	l.Decl(id).Type, l.Decl(id).TypeText, l.region = result, l.Excerpt(written), around
	l.Leave()
	if l.class != nil && len(d.params) == 0 && (text == "operator->" || text == "operator*") {
		l.Open(ir.Decl{Kind: ir.Alias, Name: l.Str(derefMember), Type: l.pointee(result, text)})
		l.Leave()
	}
	return defined
}

// signature lowers the names in a function that gets no declaration: one that is deleted, a
// friend, or defaulted outside its class.
func (l *lowerer) signature(s *specifiers, d *declarator) {
	if len(s.template) > 0 { // its type parameters would be taken for types outside it
		return
	}
	l.name(d.name.qualifier())
	if !s.isTyped() {
		l.ownClass(d.name)
	}
	l.typeOf(s, d)
}

// ownClass lowers the class that the name of a constructor or a destructor spells.
func (l *lowerer) ownClass(n name) {
	switch class := n.At(n.word - 1); {
	case class.Kind != lex.Identifier:
	case n.isQualified():
		if x := l.name(n.qualifier().plain()); x != 0 {
			l.Place(x, class.Text)
		}
	default:
		l.Name(class.Text)
	}
}

// pointee returns what a smart pointer's operator leads to, given its result type.
func (l *lowerer) pointee(result ir.ExprID, operator string) ir.ExprID {
	if operator == "operator*" {
		return result
	}
	return l.TypeOf(l.Await(l.Cast(0, result)))
}

// outside lowers a name as the scope around the open declaration sees it.
func (l *lowerer) outside(n name) ir.ExprID {
	root := len(l.Exprs)
	x := l.name(n)
	if x != 0 && l.Exprs[root].Kind == ir.Name && l.Exprs[root].B != 0 {
		l.Exprs[root].B = int32(l.Decl(l.Current()).Scope)
	}
	return x
}

func (l *lowerer) functionFlags(s *specifiers, d *declarator, t *tail) ir.DeclFlags {
	flags, text := l.visibility(), d.name.text()
	static := l.SaysStatic(s.words)
	if t.isConst {
		flags |= ir.Constant
	}
	switch {
	case l.class != nil && text == l.class.name, d.name.isQualified() && d.name.qualifier().text() == text && (!s.isTyped() || s.typ.isMacro()):
		return flags&^ir.Internal | ir.Constructor | ir.Unbound
	case d.name.isQualified():
		return flags &^ ir.Internal
	case l.class == nil && static:
		return ir.Internal
	case l.class == nil:
	case static || s.has("friend"):
		flags |= ir.Static | ir.Final
	case !s.has("virtual") && !t.overrides && t.assigned != "0" && len(l.class.bases) == 0:
		flags |= ir.Final
	case t.overrides:
		flags |= ir.Overrides
	}
	return flags
}

// resultText returns a function's result type as written.
func (l *lowerer) resultText(s *specifiers, d *declarator) string {
	first := slices.IndexFunc(s.words, func(t lex.Token) bool {
		return t.Text == "const" || t.Kind == lex.TypeWord || s.typ.exists() && t.Start == s.typ.At(0).Start
	})
	if first < 0 {
		return ""
	}
	return strings.TrimRight(l.Text[s.words[first].Start:d.name.At(0).Start], " \t\r\n(")
}

// enterBody starts the code of a function, and returns the region to go back to.
func (l *lowerer) enterBody() region {
	around := l.region
	if !l.inBody && !l.inLocalClass {
		clear(l.Locals)
		clear(l.typed)
	}
	l.class, l.inBody, l.externC = nil, true, false
	return around
}

// body lowers a block in the function's own scope, then the handlers of a try block.
func (l *lowerer) body(ts lex.Tokens) {
	if len(ts) == 0 {
		return
	}
	l.InFunction(ts, func() {
		c := &cursor{Tokens: ts}
		block := braces(c)
		if !c.sees("catch") {
			l.statements(&ts[0], block)
			return
		}
		l.Try()
		l.statements(&ts[0], block)
		l.handlers(c)
	})
	aside := l.AsideWithin(ts)
	l.Sweep(aside, l.Progress())
	l.StrayCalls(aside)
}

// madeFunction lowers a macro that is followed by a body, as TEST(Suite, name) is. One
// with a fixture runs as a method of that class.
func (l *lowerer) madeFunction(d *declarator, t *tail, decl ir.Decl, params lex.Tokens) {
	if t.body == nil {
		l.References(d.params)
		return
	}
	macro := d.name.text()
	decl.Name, decl.BodyHash = l.Str(lex.MadeName(macro, d.params)), t.body.Hash()
	decl.Flags = ir.Unbound
	if strings.Contains(macro, "TEST") || macro == "SCENARIO" {
		decl.Flags |= ir.Test
	}
	if strings.HasSuffix(macro, "FIXTURE_TEST_CASE") && d.params.Kind(2) == lex.Identifier { // its fixture comes second
		decl.Owner, decl.Name = l.Name(d.params[2].Text), l.Str(lex.MadeName(macro, d.params[:1]))
	} else if d.params.Kind(0) == lex.Identifier && d.params.Is(1, ",") &&
		(strings.HasSuffix(macro, "_F") || strings.Contains(macro, "FIXTURE") || strings.HasSuffix(macro, "TEST_P") || strings.HasSuffix(macro, "TYPED_TEST") || strings.HasSuffix(macro, "CASE_METHOD")) {
		decl.Owner = l.Name(d.params[0].Text)
		decl.Name = l.Str(lex.MadeName(macro, d.params[2:]))
	} else if !decl.Is(ir.Test) && l.class == nil {
		decl.Wrapper, decl.Flags = l.MadeBy(macro, d.params), decl.Flags|l.privacy()
	}
	l.Open(decl)
	around := l.enterBody()
	l.inMethod = decl.Owner != 0
	l.parameters(params, true)
	l.body(t.body)
	l.region = around
	l.Leave()
}

// initialisers lowers what a constructor gives its bases and fields. The class is nil
// if the constructor is defined outside it.
func (l *lowerer) initialisers(ts lex.Tokens, class *record, constructor name) {
	onlyFields := true
	for c := (&cursor{Tokens: ts}); !c.done(); c.until(",") {
		c.accept(",")
		n := nameAt(ts, c.at, false)
		if c.at += len(n.Tokens); !n.exists() || !c.token().IsOneOf("({") {
			continue
		}
		text, inner := n.text(), c.group()
		args, span := slices.Clone(l.arguments(inner)), lex.SpanOf(n.At(n.last), c.previous())
		mayBeType := text == constructor.text() || len(n.Tokens) > 1 || class != nil && slices.Contains(class.bases, text) ||
			!isFieldName(text) && (class == nil || len(class.bases) > 0)
		if mayBeType {
			l.Site(ir.ImpliedSite, l.New(l.name(n), args...), span)
			onlyFields = onlyFields && class != nil && !slices.Contains(class.bases, text) && text != constructor.text()
		}
		field := l.Member(l.Self(), text)
		if len(args) == 1 {
			l.Store(field, 0, args[0])
		} else {
			l.Store(field, 0, 0)
		}
		// One argument may be copied or bound by reference, unless it is a constant.
		if len(args) != 1 || len(inner) == 1 && !inner[0].IsWord() {
			l.Site(ir.ImpliedSite, l.New(l.TypeOf(field), args...), span)
		}
	}
	if onlyFields && (class == nil || len(class.bases) > 0) {
		l.Site(ir.ImpliedSite, l.New(l.Super()), spanOf(constructor.Tokens[constructor.last:]))
	}
}

// isFieldName reports whether a name follows one of the conventions for fields.
func isFieldName(name string) bool {
	return strings.HasSuffix(name, "_") || strings.HasPrefix(name, "m_") || name[0] == '_' ||
		len(name) > 1 && name[0] == 'm' && 'A' <= name[1] && name[1] <= 'Z'
}

// namedLambda lowers an initialiser that starts with a lambda, which takes the variable's name
// unless it is called at once.
func (l *lowerer) namedLambda(c *cursor, n name) ir.ExprID {
	ahead := *c
	if ahead.until("{;"); !ahead.sees("{") || !ahead.At(ahead.Skip(ahead.at)).IsOneOf(";,") {
		return l.value(c)
	}
	ahead.group()
	return l.lambda(c, ir.Decl{Name: l.Str(n.text()), Pos: l.PosOf(n.text()), Flags: ir.Unbound, Span: lex.SpanOf(n.At(0), ahead.previous()), BodyHash: ahead.since(c.at).Hash()})
}

func (l *lowerer) lambda(c *cursor, decl ir.Decl) ir.ExprID {
	start := c.at
	captures := &cursor{Tokens: c.group()}
	var names []string
	height := l.Height()
	for ; !captures.done(); captures.at++ {
		if captures.accept("&"); captures.token().Kind == lex.Identifier && captures.Is(captures.at+1, "=") {
			names = append(names, captures.token().Text)
			captures.at += 2
			l.Push(l.value(captures))
		} else if captures.token().Kind == lex.Identifier {
			l.Name(captures.token().Text)
		}
		captures.until(",")
	}
	template := c.take(anglesEnd(c.Tokens, c.at, false))
	var params lex.Tokens
	if c.sees("(") {
		params = c.group()
	}
	t := readTail(c)
	if decl.Kind = ir.Function; decl.Name == 0 {
		decl.Span = spanOf(c.since(start))
	}
	id := l.Open(decl)
	around := l.enterBody()
	for i, value := range l.Pop(height) {
		l.declareLocal(names[i], 0, value)
	}
	if len(template) > 2 {
		l.typeParameters(template[1 : len(template)-1])
	}
	l.parameters(params, true)
	result := l.typeID(t.result)
	l.Decl(id).Type, l.Decl(id).TypeText = result, l.Excerpt(l.TextOf(t.result))
	l.body(t.body)
	l.region = around
	l.Leave()
	return l.Declared(id)
}

// macroBody lowers the code of a macro: one expression as its result, or statements.
func (l *lowerer) macroBody(body lex.Tokens) {
	around := l.region
	l.inBody = true
	c := &cursor{Tokens: body}
	if c.until(";{"); c.done() && !startsDeclaration(body, 0) && (body[0].Kind != lex.ControlWord || body[0].Text == "new") {
		l.Return(l.expressions(body))
	} else {
		l.statements(&body[0], body)
	}
	l.region = around
}
