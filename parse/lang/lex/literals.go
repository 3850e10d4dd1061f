package lex

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
)

// NullType is the prelude's type of a null pointer.
const NullType = "nullptr_t"

// maxTable is the most tokens of an initialiser that are lowered if they hold no name. A
// table of constants can be huge, and tells nothing.
const maxTable = 300

// IsHugeTable reports whether what an initialiser holds is left out.
func (ts Tokens) IsHugeTable() bool {
	return len(ts) > maxTable && !slices.ContainsFunc(ts, func(t Token) bool { return t.Kind == Identifier })
}

// ConstantEnd returns the index after the constant at i. The signed exponent of `1e-5` is two more tokens.
func (ts Tokens) ConstantEnd(i int) int {
	t, exponents := &ts[i], "eE"
	if isHex(t.Text) {
		exponents = "pP"
	}
	if isDigit(t.Text[0]) && strings.IndexByte(exponents, t.Text[len(t.Text)-1]) >= 0 && ts.At(i+1).IsOneOf("+-") && ts.Kind(i+2) == Constant {
		return i + 3
	}
	return i + 1
}

func isHex(number string) bool { return len(number) > 1 && number[0] == '0' && number[1]|0x20 == 'x' }

// Constant lowers the number, the character, the truth value or the null at i. In C it has
// no type, as no variable of a keyword's type has.
func (f *File) Constant(ts Tokens, i int) ir.ExprID {
	start := ts[i].Start
	if start > 0 && f.Text[start-1] == '.' && !ts.Is(i-1, "...") { // .5
		start--
	}
	written := f.Text[start:ts[ts.ConstantEnd(i)-1].End()]
	if f.dialect == C {
		return f.Scalar("", written)
	}
	typ := constantType(written)
	if n, err := strconv.ParseInt(written, 0, 32); typ == "int" && err == nil {
		return f.Integer(int32(n))
	}
	return f.Scalar(typ, written)
}

func constantType(written string) string {
	switch text := strings.ToLower(written); {
	case text == "true" || text == "false":
		return "bool"
	case text == "nullptr" || text == "null":
		return NullType
	case strings.HasSuffix(text, "'"):
		return "char"
	case !isHex(text) && strings.HasSuffix(text, "f"):
		return "float"
	case !isHex(text) && strings.ContainsAny(text, ".e"):
		return "double"
	case strings.ContainsAny(text, "_shm"): // a user-defined literal
		return ""
	case strings.Contains(text, "u") && strings.Contains(text, "l"):
		return "size_t"
	case strings.Contains(text, "u"):
		return "unsigned"
	case strings.Contains(text, "l"):
		return "long"
	}
	return "int"
}

// Adjacent lowers strings and macros that stand side by side, as in "%" PRIu64 "\n", after
// the value first unless that is unknown.
func (f *File) Adjacent(first ir.ExprID, ts Tokens) ir.ExprID {
	height := f.Height()
	if first != 0 {
		f.Push(first)
	}
	for i := 0; i < len(ts); i = ts.Skip(i) {
		switch t := &ts[i]; {
		case t.Kind == StringLiteral:
			f.Push(f.quoted(t.Text))
		case ts.IsApplied(i):
			f.Push(f.Call(f.Name(t.Text)))
		case t.Kind == Identifier:
			f.Push(f.Name(t.Text))
		}
	}
	return f.Joined(f.Pop(height)...)
}

func (f *File) quoted(written string) ir.ExprID {
	prefix, text, ok := strings.Cut(written, `"`)
	if !ok { // `#x` in a macro
		return f.SomeString()
	}
	text = strings.ReplaceAll(strings.TrimSuffix(text, `"`), "\r\n", "\n")
	if tag, raw, ok := strings.Cut(text, "("); ok && strings.HasSuffix(prefix, "R") {
		return f.String(strings.TrimSuffix(raw, ")"+tag))
	}
	return f.String(lower.Unescaped(text, func(byte) bool { return true }))
}
