package langtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// CheckCode compares the statements of a function with want, in which white space does not
// count. Each row is spelled as a word with its operand, such as `test(a < b)` or `x = 1`.
// A jump gives the number of its construct, from 1. The function's parameters, and the
// declarations within it, are left out.
func CheckCode(t *testing.T, f *ir.File, function, want string) {
	t.Helper()
	_, d := Decl(t, f, function)
	var rows []string
	var constructs []int32
	for i := d.Code.Start + 1; i < d.Code.End; i++ {
		if s := f.Stmts[i]; s.Kind == ir.BodyStmt {
			i = f.Decls[s.X].Code.End
		} else if s.Kind != ir.BindStmt || f.Binds[s.X].Kind != ir.Parameter && f.Binds[s.X].Kind != ir.Define {
			rows = append(rows, spellStmt(f, s, constructs))
			if s.Kind >= ir.IfStmt && s.Kind <= ir.TryStmt {
				constructs = append(constructs, i)
			}
		}
	}
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if got := strings.Join(rows, " "); squeezed(got) != squeezed(want) {
		t.Errorf("%s:\n got %s\nwant %s", function, got, strings.Join(strings.Fields(want), " "))
	}
}

var stmtWords = map[ir.StmtKind]string{
	ir.ReturnStmt: "return", ir.YieldStmt: "yield", ir.RaiseStmt: "raise", ir.HaltStmt: "halt", ir.FallStmt: "fall",
	ir.GiveStmt: "give", ir.TestStmt: "test", ir.IfStmt: "if", ir.SwitchStmt: "switch", ir.LoopStmt: "loop",
	ir.TryStmt: "try", ir.ArmStmt: "arm", ir.NextStmt: "next", ir.FinallyStmt: "finally", ir.EndStmt: "end",
	ir.BreakStmt: "break", ir.ContinueStmt: "continue", ir.GotoStmt: "goto", ir.LabelStmt: "label",
}

func spellStmt(f *ir.File, s ir.Stmt, constructs []int32) string {
	word := stmtWords[s.Kind]
	switch s.Kind {
	case ir.EvalStmt:
		return Spell(f, s.Expr()) + ";"
	case ir.BindStmt:
		return f.Str(f.Binds[s.X].Name) + " = " + Spell(f, f.Binds[s.X].Value) + ";"
	case ir.StoreStmt:
		return Spell(f, f.Stores[s.X].Target) + " = " + Spell(f, f.Stores[s.X].Value) + ";"
	case ir.GotoStmt, ir.LabelStmt:
		return word + "(" + f.Str(ir.Str(s.X)) + ")"
	case ir.BreakStmt, ir.ContinueStmt:
		if ir.StmtID(s.X) == ir.Nowhere {
			return word
		}
		return fmt.Sprintf("%s(%d)", word, 1+slices.Index(constructs, s.X))
	}
	if s.X == 0 {
		return word
	}
	return word + "(" + bare(f, s.Expr()) + ")"
}

var opSigns = map[ir.Op]string{
	ir.Add: "+", ir.Subtract: "-", ir.Multiply: "*", ir.Divide: "/", ir.Remainder: "%", ir.Power: "**", ir.BitAnd: "&",
	ir.BitOr: "|", ir.BitXor: "^", ir.OtherOp: "op", ir.ShiftLeft: "<<", ir.ShiftRight: ">>", ir.Negate: "-", ir.Complement: "~",
	ir.AddressOf: "&", ir.Dereference: "*", ir.Not: "!", ir.Equal: "==", ir.NotEqual: "!=", ir.Less: "<", ir.LessOrEqual: "<=",
	ir.Greater: ">", ir.GreaterOrEqual: ">=", ir.In: "in", ir.IsA: "is", ir.Matches: "matches", ir.And: "&&", ir.Or: "||", ir.Coalesce: "??",
}

// bare is Spell without the parentheses around a Binary.
func bare(f *ir.File, id ir.ExprID) string {
	if x := f.Exprs[id]; x.Kind == ir.Binary {
		return Spell(f, x.X()) + " " + opSigns[x.Op] + " " + Spell(f, x.Y())
	}
	return Spell(f, id)
}

var exprWords = map[ir.ExprKind]string{
	ir.Spread: "spread", ir.Elem: "elem", ir.Key: "key", ir.Await: "await", ir.TypeOf: "typeof", ir.Meta: "class",
	ir.Payload: "payload", ir.Tuple: "tuple", ir.Union: "either", ir.Text: "text", ir.Self: "self", ir.SelfType: "Self",
	ir.Super: "super", ir.Declared: "decl", ir.Argument: "arg", ir.Imported: "module",
}

// Spell writes an expression in one notation for all languages. What is not known is `?`,
// and casts and type arguments are left out.
func Spell(f *ir.File, id ir.ExprID) string {
	x := f.Exprs[id]
	items := func() string {
		var spelled []string
		for _, item := range f.List(x.Items()) {
			spelled = append(spelled, bare(f, item))
		}
		return "(" + strings.Join(spelled, ", ") + ")"
	}
	switch x.Kind {
	case ir.Name, ir.Builtin:
		return f.Str(ir.Str(x.A))
	case ir.Member, ir.Path:
		return Spell(f, x.X()) + "." + f.Str(ir.Str(x.B))
	case ir.String:
		if x.A < 0 {
			return `"?"`
		}
		return fmt.Sprintf("%q", f.Str(ir.Str(x.A)))
	case ir.Integer:
		return fmt.Sprint(x.A)
	case ir.Scalar:
		return f.Str(ir.Str(x.B))
	case ir.Literal:
		return f.Str(ir.Str(x.A)) + items()
	case ir.Call:
		return Spell(f, x.X()) + items()
	case ir.New:
		return "new " + Spell(f, x.X()) + items()
	case ir.Pair:
		return Spell(f, x.X()) + ": " + Spell(f, x.Y())
	case ir.Index:
		return Spell(f, x.X()) + "[" + bare(f, x.Y()) + "]"
	case ir.Part:
		return fmt.Sprintf("%s#%d", Spell(f, x.X()), x.B)
	case ir.Binary:
		return "(" + bare(f, id) + ")"
	case ir.Unary:
		return opSigns[x.Op] + Spell(f, x.X())
	case ir.Narrowed, ir.Excluded:
		return Spell(f, x.X()) + map[ir.ExprKind]string{ir.Narrowed: "<", ir.Excluded: "<!"}[x.Kind] + Spell(f, x.Y()) + ">"
	case ir.Cast, ir.Guarded, ir.Apply:
		return Spell(f, x.X())
	case ir.Tuple, ir.Union, ir.Text:
		return exprWords[x.Kind] + items()
	case ir.Spread, ir.Elem, ir.Key, ir.Await, ir.TypeOf, ir.Meta, ir.Payload:
		return exprWords[x.Kind] + "(" + bare(f, x.X()) + ")"
	case ir.Unknown:
		return "?"
	}
	return exprWords[x.Kind]
}

// Misplaced lists the names of a file's facts whose position is not where src spells them.
// Letter case does not count, nor do the signs and qualifiers of a respelled name: PHP's
// `$`, Rust's `r#`, the namespace of `\App\User`, the `=` of a Ruby writer, the suffix of a C# attribute. A name may
// also be spelled as an alias that src gives it, or as the macro that makes it: `TEST(a)` for TEST_a.
func Misplaced(f *ir.File, src string) (wrong []string) {
	for _, p := range placed(f) {
		if p.at == 0 {
			continue
		}
		written, word := strings.ToLower(src[p.at-1:min(len(src), int(p.at)+len(p.name)+1)]), lastWord(p.name)
		if dashed := strings.ReplaceAll(strings.ToLower(src[p.at-1:min(len(src), int(p.at)+2*len(word))]), "-", ""); strings.HasPrefix(dashed, strings.ToLower(word)) {
			continue // <price-tag>
		}
		alias := src[p.at-1:]
		alias = alias[:len(alias)-len(strings.TrimLeftFunc(alias, isInWord))]
		standsFor := alias != "" && (strings.HasPrefix(p.name, alias+"_") && strings.HasPrefix(src[int(p.at)-1+len(alias):], "(") || strings.Contains(src, word+" as "+alias))
		if !standsFor && !strings.Contains(written, strings.ToLower(strings.TrimSuffix(word, "Attribute"))) {
			line, col := f.LineCol(p.at)
			wrong = append(wrong, fmt.Sprintf("%s@%d:%d", p.name, line, col))
		}
	}
	return wrong
}

func isInWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// lastWord returns the last run of letters and digits in a name, or else all of it.
func lastWord(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !isInWord(r) })
	if len(words) == 0 {
		return name
	}
	return words[len(words)-1]
}

// CheckPlaces checks that the facts place a name at each of its occurrences in src, for
// each of some names. Occurrences in comments and strings count too, so src has none.
func CheckPlaces(t *testing.T, f *ir.File, src string, names ...string) {
	t.Helper()
	if wrong := Misplaced(f, src); wrong != nil {
		t.Errorf("misplaced: %v", wrong)
	}
	all := placed(f)
	for _, name := range names {
		if !strings.Contains(src, name) {
			t.Errorf("the source has no %s", name)
		}
		for at := 0; strings.Contains(src[at:], name); at += len(name) {
			at += strings.Index(src[at:], name)
			if !slices.ContainsFunc(all, func(p place) bool {
				return p.at != 0 && int(p.at) <= at+1 && at <= int(p.at)+1 && strings.Contains(p.name, name)
			}) {
				line, col := f.LineCol(ir.Pos(at + 1))
				t.Errorf("nothing is placed at %s@%d:%d", name, line, col)
			}
		}
	}
}

type place struct {
	name string
	at   ir.Pos
}

func placed(f *ir.File) (all []place) {
	for id, x := range f.Exprs {
		if x.Kind == ir.Pair && f.Exprs[x.X()].Kind == ir.String && f.Exprs[x.X()].A > 0 {
			all = append(all, place{f.Str(ir.Str(f.Exprs[x.X()].A)), f.Positions[id]})
		} else if x.Kind == ir.Name || x.Kind == ir.Member || x.Kind == ir.Path {
			all = append(all, place{f.LastName(ir.ExprID(id)), f.Positions[id]})
		} else if x.Kind == ir.Union && f.Positions[id] != 0 { // readings
			all = append(all, place{f.LastName(f.List(x.Items())[0]), f.Positions[id]})
		}
	}
	for _, b := range f.Binds {
		all = append(all, place{f.Str(b.Name), b.Pos})
	}
	for _, d := range f.Decls {
		all = append(all, place{f.Str(d.Name), d.Pos})
	}
	for _, p := range f.Params {
		all = append(all, place{f.Str(p.Name), p.Pos})
	}
	return all
}
