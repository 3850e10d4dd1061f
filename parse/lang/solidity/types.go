package solidity

import (
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Names in the prelude.
const (
	arrayType         = "array"
	mappingType       = "mapping"
	numberLiteral     = "number_literal"
	negativeLiteral   = "negative_literal"
	textLiteral       = "string_literal"
	contractAsAddress = "contract"
)

// sized returns the names of a family of types, the narrowest first.
func sized(stem string, step int) (names []string) {
	for i := 1; i <= 32; i++ {
		names = append(names, fmt.Sprint(stem, i*step))
	}
	return names
}

var unsigned, signed, fixedBytes = sized("uint", 8), sized("int", 8), sized("bytes", 1)

// elementary has the name in the prelude of each type that is a keyword.
var elementary = func() map[string]string {
	names := map[string]string{"uint": "uint256", "int": "int256", "byte": "bytes1", "payable": "address"}
	for _, family := range [][]string{unsigned, signed, fixedBytes, {"address", "bool", "bytes", "string"}} {
		for _, name := range family {
			names[name] = name
		}
	}
	return names
}()

// conversions returns the types to which each converts unasked. A compiler refuses a call that
// two overloads take, so a literal prefers the widest: it may be too large for the others.
func conversions() map[string][]string {
	table := map[string][]string{"address": {}, "bool": {}, "bytes": {}, "string": {}, textLiteral: {"string", "bytes"}}
	for _, family := range [][]string{unsigned, signed, fixedBytes} {
		for i, name := range family {
			table[name] = family[i+1:]
			table[numberLiteral] = append(table[numberLiteral], family[len(family)-1-i])
		}
	}
	table[negativeLiteral] = table[numberLiteral][len(unsigned):][:len(signed)]
	table[textLiteral] = append(table[textLiteral], fixedBytes...)
	table[numberLiteral] = append(table[numberLiteral], "address")
	return table
}

// elementaryPrelude declares the types that come in many sizes.
func elementaryPrelude() string {
	var b strings.Builder
	for i := range fixedBytes {
		fmt.Fprintf(&b, "struct %s {}\nstruct %s {}\nstruct %s { uint8 length; bytes1 __item__; }\n", unsigned[i], signed[i], fixedBytes[i])
	}
	return b.String()
}

// typ lowers a type, also one that was read as an expression.
func (l *lowerer) typ(n *node) ir.ExprID {
	switch name := l.tokens[n.at].text; n.form {
	case nameForm:
		if builtin := elementary[name]; builtin != "" {
			return l.Builtin(builtin)
		} else if name != "var" {
			return l.Name(name)
		}
	case memberForm:
		return l.Member(l.typ(n.x), name)
	case indexForm:
		element := l.typ(n.x)
		l.values(n.items)
		return l.Apply(l.Builtin(arrayType), element)
	case mappingForm:
		return l.Apply(l.Builtin(mappingType), l.types(n.items)...)
	case tupleForm:
		return l.oneOrTuple(l.types(n.items))
	case functionForm:
		return l.functionType(n)
	}
	return 0
}

func (l *lowerer) types(nodes []*node) []ir.ExprID {
	types := make([]ir.ExprID, len(nodes))
	for i, n := range nodes {
		types[i] = l.typ(n)
	}
	return types
}

func (l *lowerer) oneOrTuple(items []ir.ExprID) ir.ExprID {
	if len(items) < 2 {
		return append(items, 0)[0]
	}
	return l.Tuple(items...)
}

func (l *lowerer) functionType(n *node) ir.ExprID {
	outer := l.reader
	defer func() { l.reader = outer }()
	l.at, l.end = n.first+1, n.last+1
	if !l.descend() {
		return 0
	}
	defer l.ascend()
	h := l.head()
	flags := ir.Anonymous | ir.Abstract | h.readOnly()
	if h.visibility == "external" {
		flags |= ir.Deployed
	}
	d := l.Open(ir.Decl{Kind: ir.Function, Flags: flags, Span: l.span(n.first, n.last)})
	l.signature(d, &h)
	l.Leave()
	return l.Declared(d)
}

// variable is a parameter, a result or a local, as it is written.
type variable struct {
	typ      *node
	location string
	name     string
}

func (l *lowerer) variable() variable {
	v := variable{typ: l.typeName()}
	if l.is("memory") || l.is("storage") || l.is("calldata") || l.is("indexed") {
		v.location = l.word()
	}
	v.name = l.word()
	return v
}

func (l *lowerer) variables() (list []variable) {
	if l.is("(") {
		l.each(func() { list = append(list, l.variable()) })
	}
	return list
}

// pointer returns the flag of a variable that is written to refer to storage.
func (v variable) pointer() ir.DeclFlags {
	if v.location == "storage" || v.typ.form == mappingForm {
		return ir.Referring
	}
	return 0
}

// written spells the type of a variable as a signature has it: with no place but storage.
func (l *lowerer) written(v variable) string {
	text := l.text(v.typ.first, v.typ.last)
	if v.location == "storage" {
		return text + " storage"
	}
	return text
}
