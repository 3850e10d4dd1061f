package parse

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/trailmark-mcp/trailmark/graph"
)

// samples have WORD in a comment and a string. At line 3, g calls f.
var samples = map[string]string{
	"go":    "package p // WORD.\nfunc f(string) {}\nfunc g() { f(\"WORD.\") }\n",
	"py":    "# coding: latin-1 WORD.\ndef f(s): pass\ndef g(): f('WORD.')\n",
	"js":    "// WORD.\nfunction f(s) {}\nfunction g() { f('WORD.') }\n",
	"ts":    "// WORD.\nfunction f(s: string) {}\nfunction g() { f('WORD.') }\n",
	"java":  "// WORD.\nclass J { void f(String s) {}\nvoid g() { f(\"WORD.\"); } }\n",
	"kt":    "// WORD.\nfun f(s: String) {}\nfun g() { f(\"WORD.\") }\n",
	"rs":    "// WORD.\nfn f(s: &str) {}\nfn g() { f(\"WORD.\") }\n",
	"c":     "// WORD.\nstatic void f(char *s) {}\nstatic void g(void) { f(\"WORD.\"); }\n",
	"cpp":   "// WORD.\nstatic void f(const char *s) {}\nstatic void g() { f(\"WORD.\"); }\n",
	"cs":    "// WORD.\nclass S { void f(string s) {}\nvoid g() { f(\"WORD.\"); } }\n",
	"php":   "<?php // WORD.\nfunction f($s) {}\nfunction g() { f('WORD.'); }\n",
	"rb":    "# WORD.\ndef f(s); end\ndef g; f('WORD.'); end\n",
	"sol":   "// WORD.\nfunction f(string memory s) {}\nfunction g() { f(\"WORD.\"); }\n",
	"swift": "// WORD.\nfunc f(_ s: String) {}\nfunc g() { f(\"WORD.\") }\n",
}

func TestEveryLanguageInEveryEncoding(t *testing.T) {
	var r *Result
	for name, c := range map[string]struct {
		encoding          encoding.Encoding
		word, end, leftAs string
	}{
		"Latin-1":           {charmap.ISO8859_1, "café", "\n", ""},
		"Shift-JIS":         {japanese.ShiftJIS, "日本語", "\r\n", ""},
		"CR":                {unicode.UTF8, "café", "\r", ""},
		"UTF-16 and CR":     {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "café", "\r", ""},
		"unmarked UTF-16LE": {unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "Привет", "\n", NotUTF8},
		"unmarked UTF-16BE": {unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "日本語", "\n", NotUTF8},
		"UTF-32LE":          {utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "café", "\n", NotUTF8},
		"UTF-32BE":          {utf32.UTF32(utf32.BigEndian, utf32.UseBOM), "café", "\n", NotUTF8},
	} {
		fsys := tree("plain.go", "package q")
		for extension, sample := range samples {
			content, err := c.encoding.NewEncoder().String(strings.NewReplacer("WORD", c.word, "\n", c.end).Replace(sample))
			if err != nil {
				t.Fatal(err)
			}
			fsys[extension+"/a."+extension] = &fstest.MapFile{Data: []byte(content)}
		}
		r = mustScan(t, fsys, Options{}, r)
		if len(r.Graph.Diagnostics()) > 0 {
			t.Errorf("%s: %v", name, r.Graph.Diagnostics())
		}
		for extension, sample := range samples {
			path := extension + "/a." + extension
			if skipped := r.find(path).Skipped; skipped != c.leftAs {
				t.Errorf("%s: %s is left out as %q", name, path, skipped)
			} else if skipped != "" {
				continue
			}
			if !slices.ContainsFunc(r.Graph.Data().Edges, func(e graph.Edge) bool {
				from, to := r.Graph.Data().Nodes[e.From], r.Graph.Data().Nodes[e.To]
				return e.Kind == graph.Calls && from.File == path && from.Span.Line == 3 && to.File == path && to.Span.Line == 2
			}) {
				t.Errorf("%s: %s lacks the call from line 3 to line 2", name, path)
			}
			text, _ := r.Source(fsys, path)
			if lines := strings.Split(string(text), "\n"); len(lines) != 4 || strings.TrimSpace(lines[1]) != strings.Split(sample, "\n")[1] {
				t.Errorf("%s: the source of %s is %q", name, path, text)
			}
		}
	}
}

func TestAnEncodingThatCostsCodeIsNamed(t *testing.T) {
	fsys := tree(
		"name.go", "package p\nfunc caf\xe9() {}\n", "name.js", "\n\nfunction caf\xe9() {}\n", "name.py", "# coding: latin-1\ndef caf\xe9(): pass\n",
		"comment.cpp", "void f() {\n// \x95\x5c\nf();\n}\n", "string.java", "class A {\nString s = \"\x95\x5c\";\n}\n",
		"unrelated.go", "package p // caf\xe9\nvar = 1\n",
	)
	cache := mapCache{}
	for range 2 { // the second time from the cache
		first := map[string]string{}
		for _, d := range slices.Backward(mustScan(t, fsys, Options{Cache: cache}, nil).Graph.Diagnostics()) {
			first[d.Path] = fmt.Sprint(d.Line, " ", d.Reason)
			if d.Reason == PartlyParsed && strings.Contains(d.Detail, "line 1 is not UTF-8") {
				first[d.Path] += " perhaps"
			}
		}
		const want = "map[comment.cpp:2 not UTF-8 name.go:2 not UTF-8 name.js:3 not UTF-8 name.py:2 not UTF-8 string.java:1 not UTF-8 unrelated.go:2 syntax error perhaps]"
		if got := fmt.Sprint(first); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestAStrayReturnMeansWhatItDoesToTheLanguage(t *testing.T) {
	r := mustScan(t, tree("a.py", "import os\r\r\n# note\rdef runs(): pass\n", "a.go", "package p\n// note\rfunc hidden() {}\n", "b.go", "package p\rfunc old() {}\r\n"), Options{}, nil)
	if got := outline(r); got != "old, runs" {
		t.Errorf("the outline is %s", got)
	}
	if !slices.ContainsFunc(r.Graph.Data().Nodes, func(n *graph.Node) bool { return n.Name == "runs" && n.Span.Line == 3 }) {
		t.Error("runs is not at line 3")
	}
}
