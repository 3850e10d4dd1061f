// Package c is the front end for C sources and headers.
//
// C cannot be parsed without its macros, so the grammar never sees a whole file.
// The tokens are first cut into top-level items; each is rid of what only a
// preprocessor could explain, and parsed on its own. An error therefore stays within
// one item, and a call that the grammar loses there is still taken from the tokens.
//
// Macros are not expanded. One with parameters is a function that calls what its
// body calls; functions that a macro defines, and names that it pastes, are not seen.
// Every branch of an #if is kept unless it is plainly dead, so the graph is the union
// of all configurations. Pointers and arrays stand for what they hold.
package c

import (
	"path"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/c"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Language describes C.
var Language = &ir.Language{
	Key:        "c",
	Extensions: []string{".c", ".h"},
	Lower:      lowerFile,
	Isolated:   true,
	Family: &ir.Family{
		IsManifest: func(string) bool { return false },
		Layout:     newLayout,
	},
	Rules: &ir.Rules{
		Separator:         ".",
		DeclareBeforeUse:  true,
		StaticTypes:       true,
		UnknownIsExternal: true,
		NearestDefinition: true,
		CallConverts:      true,
		LooseArity:        true,
	},
}

var parser = syntax.Bundled(grammar.GetLanguage)

// lowerer makes the facts of one file.
type lowerer struct {
	*ir.Builder
	*source
	excerpt     // what was last parsed
	stack       []ir.ExprID
	statics     map[string]bool // the functions declared static
	staticWords map[string]bool // static, and the macros that mean it
	locals      map[string]bool // the variables of the current function
	inBody      bool
}

func lowerFile(path string, src []byte) *ir.File {
	s := scan(src)
	l := &lowerer{
		Builder: ir.NewBuilder(s.span), source: s,
		statics: map[string]bool{}, locals: map[string]bool{},
		staticWords: map[string]bool{"static": true, "STATIC": true},
	}
	l.Test, l.Generated = isTest(path), ir.LooksGenerated(s.text)
	var rest digest
	directives := s.directives
	for item := range outline(s.code) {
		for ; len(directives) > 0 && directives[0][0].start < item.tokens[0].start; directives = directives[1:] {
			l.directive(directives[0])
		}
		if l.item(item); item.body == nil {
			rest.add(item.tokens)
		}
	}
	for _, directive := range directives {
		l.directive(directive)
	}
	l.Decl(0).BodyHash = rest.sum()
	return l.Finish()
}

func (l *lowerer) item(it item) {
	switch it.kind {
	case functionItem:
		l.function(it)
	case invocationItem:
		l.references(it.tokens[1:])
	case declarationItem:
		l.statements(l.parse("", it.tokens, "", inFile))
		l.diagnose()
	}
}

const maxDiagnostics = 20

// diagnose reports the first error in what was last parsed.
func (l *lowerer) diagnose() {
	for n := range l.tree.Errors() {
		if t := l.first(n); len(l.Diagnostics) < maxDiagnostics && t.line > 0 {
			l.Diagnose(t.line, "syntax error at "+l.between(t, l.last(n)))
		}
		return
	}
}

func isTest(file string) bool {
	dir, name := path.Split(strings.TrimSuffix(file, path.Ext(file)))
	dir = "/" + dir
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") ||
		strings.Contains(dir, "/tests/") || strings.Contains(dir, "/test/")
}

// pop takes the items pushed since the stack had a height. They last until the next push.
func (l *lowerer) pop(height int) []ir.ExprID {
	items := l.stack[height:]
	l.stack = l.stack[:height]
	return items
}

func (l *lowerer) push(x ir.ExprID) { l.stack = append(l.stack, x) }
