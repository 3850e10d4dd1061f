package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/csharp"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
	"github.com/trailmark-mcp/trailmark/parse/lang/ruby"
	"github.com/trailmark-mcp/trailmark/parse/lang/rust"
	"github.com/trailmark-mcp/trailmark/parse/lang/swift"
)

// These languages have neighbouring comments joined before they are parsed. Each function
// ends a string on lines that look like comments, and calls g there.
func TestRunsOfComments(t *testing.T) {
	for _, c := range []struct {
		language        *ir.Language
		marker, program string
	}{
		{rust.Language, "///", "// apart\n\n%sfn f() { let s = \"\n// a\\\n// b\n// c\"; g(); // h()\n// h()\n}\n"},
		{swift.Language, "///", "// apart\n\n%sfunc f() { let s = \"\"\"\n// a\n// b\n// \\(g())\n\"\"\"\n// h()\n// h()\n}\n"},
		{csharp.Language, "  //", "class A { // apart\n\n%svoid f() { var s = @\"\n// a\n// b\n// c\"; g(); // h()\n// h()\n} }\n"},
		{ruby.Language, "#", "# apart\n\n%sdef f() <<T\n# a\n# b\n#{g()}\nT\n# h()\n# h()\nend\n"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			const lines = 500
			comment := c.marker + " First.\n" + c.marker + "\n" + strings.Repeat(c.marker+" Some more words.\n", lines-2)
			f := c.language.Lower("a", []byte(strings.ReplaceAll(fmt.Sprintf(c.program, comment), "\n", lineEnd)))
			_, d := langtest.Decl(t, f, "f")
			doc, calls := f.Str(d.Doc), langtest.Places(f, ir.CallSite)
			if len(f.Diagnostics) > 0 || d.Span.Line != lines+3 || len(calls) != 1 || !strings.HasPrefix(calls[0], fmt.Sprint("g@", lines+6, ":")) ||
				!strings.HasPrefix(doc, "First.") || !strings.Contains(doc, "Some more words.") || strings.ContainsAny(doc, "/#") {
				t.Errorf("%s, %q: f is at %v with the calls %v, %d diagnostics, and the doc %.40q", c.language.Key, lineEnd, d.Span, calls, len(f.Diagnostics), doc)
			}
		}
	}
}
