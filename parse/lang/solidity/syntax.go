package solidity

import (
	"slices"
	"strings"
)

// form is what a node is.
type form uint8

const (
	missing      form = iota
	nameForm          // the token at
	literalForm       // the token at
	memberForm        // x.at
	indexForm         // x[items], where a slice has two and the type of an array may have none
	callForm          // x(items)
	optionsForm       // x{items}
	namedForm         // at: x
	prefixForm        // at x
	postfixForm       // x at
	binaryForm        // x at items[0]
	choiceForm        // x ? items[0] : items[1]
	tupleForm         // (items)
	arrayForm         // [items]
	newForm           // new x
	mappingForm       // mapping(items[0] => items[1])
	functionForm      // the type of a function, which is read again where it is lowered
)

// node is an expression or a type. It is built before it is lowered, since only what follows
// a name says whether that is read, called or assigned.
type node struct {
	x           *node
	items       []*node
	first, last int // its tokens
	at          int // its name or its operator
	form        form
}

// precedences has those of the binary operators. Assignments bind least, and from the right.
var precedences = func() map[string]int {
	table := map[string]int{}
	for level, signs := range []string{"= += -= *= /= %= |= &= ^= <<= >>= >>>=", "?", "||", "&&", "== !=", "< > <= >=", "|", "^", "&", "<< >> >>>", "+ -", "* / %", "**"} {
		for s := range strings.FieldsSeq(signs) {
			table[s] = level + assignment
		}
	}
	return table
}()

const (
	assignment = iota + 1
	choice
)

var (
	prefixes = strings.Fields("! - + ~ ++ -- delete")
	units    = strings.Fields("wei gwei szabo finney ether seconds minutes hours days weeks years")
)

// closed ends a node at the token last read.
func (l *lowerer) closed(n node) *node {
	n.last = l.at - 1
	return &n
}

func (l *lowerer) nothing() *node { return l.closed(node{first: l.at, at: l.at}) }

func (l *lowerer) expression() *node { return l.binary(assignment) }

// binary reads an expression whose operators bind at least so tightly.
func (l *lowerer) binary(least int) *node {
	if !l.descend() {
		return l.nothing()
	}
	defer l.ascend()
	x := l.unary()
	for level := precedences[l.peek(0)]; level >= least; level = precedences[l.peek(0)] {
		n := node{form: binaryForm, x: x, first: x.first, at: l.at}
		switch l.at++; level {
		case assignment:
			n.items = []*node{l.expression()}
		case choice:
			n.form, n.items = choiceForm, []*node{l.expression()}
			l.take(":")
			n.items = append(n.items, l.expression())
		default:
			n.items = []*node{l.binary(level + 1)}
		}
		x = l.closed(n)
	}
	return x
}

func (l *lowerer) unary() *node {
	if !slices.Contains(prefixes, l.peek(0)) {
		return l.postfix(l.primary())
	}
	if !l.descend() {
		return l.nothing()
	}
	defer l.ascend()
	n := node{form: prefixForm, first: l.at, at: l.at}
	l.at++
	n.x = l.unary()
	return l.closed(n)
}

func (l *lowerer) postfix(x *node) *node {
	for x.form != missing {
		n := node{x: x, first: x.first, at: l.at}
		switch {
		case l.is(".") && l.isWord(1):
			n.form, n.at, l.at = memberForm, l.at+1, l.at+2
		case l.is("["):
			n.form, n.items = indexForm, l.subscripts()
		case l.is("("):
			n.form, n.items = callForm, l.arguments()
		case l.is("{") && l.isWord(1) && l.peek(2) == ":":
			n.form, n.items = optionsForm, l.namedArguments()
		case l.take("++"), l.take("--"):
			n.form = postfixForm
		default:
			return x
		}
		x = l.closed(n)
	}
	return x
}

func (l *lowerer) subscripts() (items []*node) {
	l.enclosed(func() {
		for more := l.more(); more; more = l.take(":") {
			items = append(items, l.expression())
		}
	})
	return items
}

func (l *lowerer) list() (items []*node) {
	l.each(func() { items = append(items, l.expression()) })
	return items
}

func (l *lowerer) arguments() (items []*node) {
	if l.peek(1) != "{" {
		return l.list()
	}
	l.enclosed(func() { items = l.namedArguments() })
	return items
}

func (l *lowerer) namedArguments() (items []*node) {
	l.each(func() {
		if n := (node{form: namedForm, first: l.at, at: l.at}); l.word() != "" && l.take(":") {
			n.x = l.expression()
			items = append(items, l.closed(n))
		}
	})
	return items
}

func (l *lowerer) primary() *node {
	n := node{form: literalForm, first: l.at, at: l.at}
	switch t := l.token(l.at); {
	case t.kind == number:
		if l.at++; slices.Contains(units, l.peek(0)) {
			l.at++
		}
	case l.isText():
		for l.isText() {
			l.at++
		}
	case l.take("true"), l.take("false"):
	case l.is("("):
		n.form, n.items = tupleForm, l.list()
	case l.is("["):
		n.form, n.items = arrayForm, l.list()
	case l.take("new"):
		n.form, n.x = newForm, l.typeName()
	case l.word() != "":
		if n.form = nameForm; t.text == "address" {
			l.take("payable")
		}
	default:
		return l.nothing()
	}
	return l.closed(n)
}

// isText reports whether the reader is at a string, or at the word that says how one is written.
func (l *lowerer) isText() bool {
	return l.token(l.at).kind == quoted || (l.is("hex") || l.is("unicode")) && l.token(l.at+1).kind == quoted
}

// qualified reads `a.b.c`.
func (l *lowerer) qualified() *node {
	first := l.at
	if l.word() == "" {
		return l.nothing()
	}
	x := l.closed(node{form: nameForm, first: first, at: first})
	for l.is(".") && l.isWord(1) {
		l.at += 2
		x = l.closed(node{form: memberForm, x: x, first: first, at: l.at - 1})
	}
	return x
}

func (l *lowerer) typeName() (x *node) {
	switch n := (node{first: l.at, at: l.at}); {
	case l.is("mapping") && l.peek(1) == "(":
		l.at++
		l.enclosed(func() {
			for more := true; more; more = l.take("=>") {
				n.items = append(n.items, l.typeName())
				l.Namesake(l.word())
			}
		})
		n.form = mappingForm
		x = l.closed(n)
	case l.is("function") && l.peek(1) == "(":
		n.form, l.at = functionForm, l.afterFunctionType(l.at)
		x = l.closed(n)
	default:
		if x = l.qualified(); l.peek(-1) == "address" && l.take("payable") {
			x.last++
		}
	}
	for x.form != missing && l.is("[") {
		x = l.closed(node{form: indexForm, x: x, first: x.first, items: l.subscripts()})
	}
	return x
}

// afterFunctionType returns the position that follows the one at a position.
func (l *lowerer) afterFunctionType(at int) int {
	at = l.after(at + 1)
	for seen := false; ; at++ { // a second visibility is a variable's
		if w := l.token(at).text; (w == "internal" || w == "external") && !seen {
			seen = true
		} else if w != "pure" && w != "view" && w != "payable" {
			break
		}
	}
	if l.token(at).text == "returns" {
		return l.after(at + 1)
	}
	return at
}

// declaresAt reports whether a type and then a word are at a position.
func (l *lowerer) declaresAt(at int) bool {
	switch t := l.token(at); {
	case t.kind != word || t.text == "new" || t.text == "delete":
		return false
	case t.text == "function" || t.text == "mapping":
		return l.token(at+1).text == "("
	}
	for at++; l.token(at).text == "." && l.token(at+1).kind == word; {
		at += 2
	}
	for l.token(at).text == "[" {
		at = l.after(at)
	}
	return l.token(at).kind == word
}
