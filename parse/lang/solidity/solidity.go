// Package solidity is the front end for Solidity, from 0.4 on, and for the Yul within it.
//
// It reads tokens whose brackets are matched, so a construct that it misreads costs no more than
// its own statement. It takes the syntax of every version at once. Only the scope of local
// variables, and the members that a contract has as an address, go by the file's pragma.
//
// To apply a modifier is to call it, and its `_` is a Yield. Events and errors are aliases of
// nothing. An assembly block is a call of the builtin `assembly`, and the wei sent with a call are
// one of `call.value`. Operators that a program defines are not calls.
package solidity

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Language describes Solidity.
var Language = &ir.Language{
	Key:        "solidity",
	Extensions: []string{".sol"},
	Lower:      lowerFile,
	Lexicon:    &ir.Lexicon{Forms: []*ir.Form{ir.SlashComment, ir.BlockComment, ir.Quoted(`"`), ir.Quoted(`'`)}},
	Rules:      rules,
	Family: &ir.Family{
		IsManifest: isManifest, Layout: newLayout, Imports: importsOf,
		Prelude: prelude + elementaryPrelude(), Globals: []string{ir.GlobalModule},
	},
}

//go:embed prelude.txtar
var prelude string

var rules = &ir.Rules{
	Typing:      ir.StaticTyping,
	NameRules:   ir.NameRules{Separator: ".", ImplicitSelf: true, Reexports: true, UnknownIsExternal: true, CompleteImports: true},
	MemberRules: ir.MemberRules{MemberOrder: ir.Linearized, Subclassing: true, ExtensionFunctions: true},
	CallRules:   ir.CallRules{Overloading: true, CallConverts: true},
	Builtins: ir.Builtins{
		Implicit: ".fallback .receive .*__gap",
		String:   textLiteral, Integer: numberLiteral, Boolean: "bool", Sequence: arrayType,
		Primitives: conversions(), RaiseName: "revert",
	},
}

// lowerer makes the facts of one file.
type lowerer struct {
	*ir.Builder
	reader
	// old says that the file is for a compiler before 0.5, and mayBeOld that nothing says otherwise.
	old, mayBeOld bool
	// hasSuffixedSlots says that the file may be for a compiler before 0.7.
	hasSuffixedSlots bool
	owner            *owner
	body             body
	depth            int
}

func lowerFile(file string, src []byte) *ir.File {
	text := string(src)
	l := &lowerer{Builder: ir.NewBuilder(text), reader: reader{src: text, tokens: scan(text), at: 1}, mayBeOld: true, hasSuffixedSlots: true}
	l.Stateful, l.Test, l.Generated = true, isTest(file), ir.LooksGenerated(text)
	l.end = len(l.tokens) - 1
	for i, t := range l.tokens {
		if t.kind == unclosed || t.kind == sign && t.partner == 0 && strings.Contains("()[]{}", t.text) {
			l.diagnose(i, "unmatched ")
		}
	}
	l.owner = &owner{}
	l.items()
	l.Decl(0).BodyHash = uint64(l.owner.rest)
	if l.mayBeOld && l.Decls[len(l.Decls)-1].Kind != ir.Module {
		l.Attach(0, l.Builtin(contractAsAddress), false)
	}
	return l.Finish()
}

// isTest reports whether a file is never deployed with the rest: a test, its doubles, or a script.
func isTest(file string) bool {
	return strings.HasSuffix(file, ".t.sol") || strings.HasSuffix(file, ".s.sol") ||
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
			return slices.Contains([]string{"test", "tests", "mock", "mocks"}, strings.ToLower(folder))
		})
}

const maxDiagnostics = 20

func (l *lowerer) diagnose(at int, problem string) {
	line := l.span(at, at).Line
	if n := len(l.Diagnostics); n < maxDiagnostics && (n == 0 || l.Diagnostics[n-1].Line != line) {
		l.Diagnose(line, problem+l.tokens[at].text)
	}
}

const maxDepth = 256

// descend reports whether the construct at the reader may be entered. If so, ascend must
// follow. If not, the rest of the brackets around it is passed over.
func (l *lowerer) descend() bool {
	if l.depth == maxDepth {
		l.diagnose(l.at, "nested too deeply at ")
		l.at = l.end
		return false
	}
	l.depth++
	return true
}

func (l *lowerer) ascend() { l.depth-- }

// span returns the stretch from one token through another.
func (l *lowerer) span(first, last int) ir.Span {
	end := l.tokens[max(first, last)]
	return l.SpanOf(ir.Extent{Start: ir.Pos(l.tokens[first].offset + 1), End: ir.Pos(int(end.offset) + len(end.text) + 1)})
}

// enclosed runs read on what lies within the bracket at the reader, and goes on after its partner.
// One that has none reaches as far as the brackets around it do.
func (l *lowerer) enclosed(read func()) {
	outer := l.end
	if partner := int(l.tokens[l.at].partner); partner > l.at {
		l.end = min(partner, outer)
	}
	if l.at = min(l.at+1, l.end); l.descend() {
		read()
		l.ascend()
	}
	if l.more() {
		l.diagnose(l.at, "unexpected ")
	}
	l.at, l.end = min(l.end+1, outer), outer
}

// each runs read on every item in the bracket at the reader. An item may be left out: `(a, , c)`.
func (l *lowerer) each(read func()) {
	l.enclosed(func() {
		for more := l.more(); more; more = l.take(",") {
			read()
		}
	})
}

// repeat runs read until the brackets around end.
func (l *lowerer) repeat(read func()) {
	for l.more() {
		before := l.at
		if read(); l.at == before {
			l.diagnose(l.at, "unexpected ")
			l.skip()
		}
	}
}

// finish takes the semicolon that ends a construct. Without one, it passes over the rest of the line.
func (l *lowerer) finish() {
	if l.take(";") {
		return
	}
	if !l.more() || l.tokens[l.at].startsLine {
		l.diagnose(l.at-1, "missing ; after ")
		return
	}
	l.diagnose(l.at, "unexpected ")
	for l.more() && !l.tokens[l.at].startsLine && !l.take(";") {
		l.skip()
	}
}
