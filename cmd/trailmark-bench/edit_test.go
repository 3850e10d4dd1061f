package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/lang"
)

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

// samples each have a function called work.
var samples = map[string]string{
	"a.c":     "#include <stdio.h>\nstatic int\nwork(void)\n{\n\treturn 1;\n}\n",
	"a.cpp":   "class A {\n  int work(int n) const {\n    return n;\n  }\n};\n",
	"a.cs":    "namespace N;\nclass A\n{\n    int work(int n)\n    {\n        return n;\n    }\n}\n",
	"a.go":    "// Doc.\npackage a\n\ntype T struct{}\n\nfunc (t *T) work(\n\tf func(),\n) interface{} {\n\treturn f\n}\n",
	"A.java":  "package p;\nclass A {\n  @Override\n  int work(int n)\n      throws E {\n    return n;\n  }\n}\n",
	"a.js":    "function work(n) {\n  return n;\n}\n",
	"a.kt":    "package p\nclass A {\n    fun work(n: Int): Int {\n        return n\n    }\n}\n",
	"a.php":   "<?php\nnamespace N;\nclass A {\n    public function work($n)\n    {\n        return $n;\n    }\n}\n",
	"a.py":    "from __future__ import annotations\nclass A:\n    def work(self, n):\n\n        return n\n",
	"a.rb":    "class A\n  def work\n    1\n  end\nend\n",
	"a.rs":    "//! Doc.\nfn work<T>(n: T) -> T {\n    n\n}\n",
	"a.sol":   "contract A {\n    function work(uint256 n) public returns (uint256) {\n        return n;\n    }\n}\n",
	"a.swift": "class A {\n    func work() -> Int {\n        return 1\n    }\n}\n",
	"a.ts":    "class A {\n  work<T>(n: T): T {\n    return n;\n  }\n}\n",
}

// scanned returns the graph of one file, and its function work as a tool gives it.
func scanned(t *testing.T, file, text string) (g *graph.Graph, work node) {
	t.Helper()
	result, err := parse.Scan(t.Context(), fstest.MapFS{file: {Data: []byte(text)}}, parse.Options{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	g = result.Graph
	for _, id := range g.InFile(file) {
		if n := g.Node(id); n.Name == "work" {
			work.ID, work.Name, work.Kind = n.ID, n.Name, n.Kind.String()
			work.Location.File, work.Location.Line, work.Location.EndLine = file, int(n.Span.Line), int(n.Span.EndLine)
			for _, p := range n.Describe().Parameters {
				work.Parameters = append(work.Parameters, struct{ Name string }{p.Name})
			}
		}
	}
	return g, work
}

func TestEditsDoWhatTheySayInEveryLanguage(t *testing.T) {
	var covered []string
	for file, text := range samples {
		covered = append(covered, languageOf(file).Key)
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			_, before := scanned(t, file, text)
			for _, kind := range editKinds {
				e, ok := makeEdit(kind, before, text)
				if !ok {
					t.Fatalf("no edit of the %s:\n%s", kind, e.text)
				}
				g, after := scanned(t, file, e.text)
				_, err := g.Find(newName)
				done := map[string]bool{
					editBody:      strings.Contains(e.text, newName+"(") && after.Location.Line == before.Location.Line,
					editFunction:  err == nil,
					editSignature: len(after.Parameters) == len(before.Parameters)+1,
					editImport:    strings.Index(e.text, newName) < strings.Index(e.text, "work"),
				}
				if !done[kind] || after.Location.EndLine != before.Location.EndLine+1 || len(g.Diagnostics()) > 0 {
					t.Errorf("the edit of the %s gives %+v, %v, from:\n%s", kind, after, g.Diagnostics(), e.text)
				}
			}
		})
	}
	var all []string // but for templates, which need have no functions
	for _, l := range lang.All {
		all = append(all, l.Key)
	}
	if slices.Sort(covered); !slices.Equal(covered, slices.Sorted(slices.Values(all))) {
		t.Errorf("the samples are in %v, not in %v", covered, all)
	}
}

func TestAnEditThatCannotBeMadeIsRefused(t *testing.T) {
	for text, kind := range map[string]string{
		"package a\nfunc work() int { return 1 }\n":       editBody,
		"package a\nfunc work([]int) {\n\tprintln()\n}\n": editSignature, // named and unnamed parameters do not mix
	} {
		_, work := scanned(t, "a.go", text)
		if e, ok := makeEdit(kind, work, text); ok {
			t.Errorf("the edit of the %s gives:\n%s", kind, e.text)
		}
	}
}

func TestAnEditIsUndoneEvenAfterAFailure(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.go")
	read := func() string { text, _ := os.ReadFile(path); return string(text) }
	if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	var during string
	err := whileEdited(path, "new", func() error { during = read(); return errStale })
	if err == nil || during != "new" || read() != "old" {
		t.Errorf("the file held %q and then %q, with %v", during, read(), err)
	}
}

func TestAStaleAnswerFails(t *testing.T) {
	_, work := scanned(t, "a.go", samples["a.go"])
	e, _ := makeEdit(editImport, work, samples["a.go"])
	_, moved := scanned(t, "a.go", e.text)
	if stale, fresh := new(agent).checkFresh(e, work), new(agent).checkFresh(e, moved); stale == nil || fresh != nil {
		t.Errorf("a stale answer gives %v, and a fresh one %v", stale, fresh)
	}
}
