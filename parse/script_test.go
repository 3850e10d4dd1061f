package parse

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
)

// calls lists a result's calls between its own nodes.
func calls(r *Result) string {
	var found []string
	for _, e := range r.Graph.Data().Edges {
		if to := r.Graph.Data().Nodes[e.To]; e.Kind == graph.Calls && to.Kind != graph.Proxy {
			found = append(found, r.Graph.Data().Nodes[e.From].ID+" > "+to.ID)
		}
	}
	return strings.Join(found, ", ")
}

func TestTheFirstLineNamesTheLanguage(t *testing.T) {
	for want, lines := range map[string][]string{
		"python": {
			"#!/usr/bin/python", "#! /usr/bin/env python3.13t\r\nnode", "#!/opt/node/bin/pypy3 -u", "#!python", `#!"C:\Program Files\python.exe"`,
			"#!/usr/bin/env -S uv run --with node --script", "#!/usr/bin/env -S TOOL=bin/node python3 -I", "#!/usr/bin/env -Spython3", "#!/usr/bin/env -S poetry run python",
		},
		"javascript":  {"#!/usr/bin/env node", "#!/usr/bin/nodejs --harmony", "#!/usr/bin/env node\rtsx"},
		"typescript":  {"#!/usr/bin/env -S deno run -A", "#!/usr/bin/env bun", "#!/usr/bin/env -S npx -y tsx", "#!/usr/bin/env ts-node", "#!/usr/bin/env -S node --loader=ts-node/esm"},
		"ruby":        {"#!/usr/bin/ruby2.7 -w", "#!/usr/bin/env -S bundle exec ruby"},
		"php":         {"#!/usr/bin/php8.2-cgi", "#!/usr/bin/env php"},
		"swift":       {"#!/usr/bin/xcrun swift"},
		"kotlin":      {"#!/usr/bin/env kotlin"},
		"java":        {"#!/usr/bin/java --source 21"},
		"unsupported": {"#!/usr/bin/perl5.36 -w", "#!/usr/bin/env -S dotnet fsi"},
		"none": {
			"", "#!", "MIT License", " #!/usr/bin/python", "#!/bin/sh\npython", "#!/usr/bin/env -S bash -c 'node $0'", "#!/usr/bin/make -f",
			"#!/usr/bin/env node2json", "#!/usr/bin/java -jar", "#![allow(unused)]",
		},
	} {
		for _, line := range lines {
			got := "none"
			if s := scriptOf([]byte(line)); s.language != nil {
				got = s.language.Key
			} else if s.isCode {
				got = "unsupported"
			}
			if got != want {
				t.Errorf("%q is %s, want %s", line, got, want)
			}
		}
	}
}

func TestScriptsAreReadInEachLanguage(t *testing.T) {
	fsys, want := fstest.MapFS{}, map[string]bool{}
	for interpreter, code := range map[string]string{
		"python3": "def f(): pass\ndef g(): f()", "node": "function f() {}\nfunction g() { f() }", "tsx": "function f<T>(x?: T) {}\nfunction g() { f<number>(<number>1) }",
		"ruby": "def f; end\ndef g; f(); end", "php": "<?php function f() {}\nfunction g() { f(); }", "swift": "func f() {}\nfunc g() { f() }\ng()",
		"kotlin": "fun f() {}\nfun g() { f() }\ng()", "jbang": "class A { void f() {}\nvoid g() { f(); } }", "dotnet": "class A { void f() {}\nvoid g() { f(); } }",
		"gorun": "package main; func f() {}\nfunc g() { f() }", "rust-script": "fn f() {}\nfn g() { f() }", "tcc": "void f(void) {}\nvoid g(void) { f(); }",
	} {
		name := interpreter + "/tool"
		fsys[name], want[name] = &fstest.MapFile{Data: []byte("#!/usr/bin/env " + interpreter + "\n" + code + "\n")}, true
	}
	r := mustScan(t, fsys, Options{}, nil)
	for _, e := range r.Graph.Data().Edges {
		if from, to := r.Graph.Data().Nodes[e.From], r.Graph.Data().Nodes[e.To]; e.Kind == graph.Calls && from.Name == "g" && from.Span.Line == 3 && to.Name == "f" && to.File == from.File {
			delete(want, from.File)
		}
	}
	if len(want) > 0 || outline(r) != "f, g" {
		t.Errorf("the call at line 3 is missing in %v; the outline is %s", want, outline(r))
	}
}

func TestScriptsAmongOtherFiles(t *testing.T) {
	const python = "#!/usr/bin/env python3\n"
	fsys := tree(
		"bin/app", "\uFEFF"+python+"import app\ndef run(): app.main()\ndef main(): pass", "app.py", "def main(): pass", "bin/other.py", "import app\napp.main()",
		"LICENSE", "MIT", "configure", "#!/bin/sh\n", "a.out/blob", "\x00\x01", "report", "#!/usr/bin/perl\n", "notes.txt", python, "form.cgi", "#!/usr/bin/ruby\ndef form; end",
		".gitignore", "built", "built", "\x7fELF", ".trailmarkignore", "hidden*", "hidden", python, "hidden-text", "words",
	)
	r := mustScan(t, fsys, Options{}, nil)
	if got := outline(r); got != "form, main, run, hidden: ignored by .trailmarkignore, report: unsupported language" {
		t.Errorf("the outline is %s", got)
	}
	if got := calls(r); got != "bin.app:run > app:main, bin.other > app:main" {
		t.Errorf("the calls are %s", got)
	}
	if text, err := r.Source(fsys, "bin/app"); !strings.HasPrefix(string(text), python) {
		t.Errorf("the source is %q, %v", text, err)
	}
	if p, err := Restore(auto, r.Graph, r.Inputs()).Program(t.Context(), fsys, nil); len(p.Files) != 4 {
		t.Errorf("a restored result has the facts of %d files: %v", len(p.Files), err)
	}
	ruby, _ := Select("ruby")
	if got := outline(mustScan(t, fsys, Options{Languages: ruby}, r)); !strings.HasPrefix(got, "form, app.py: language not selected, bin/app: language not selected,") {
		t.Errorf("with ruby alone the outline is %s", got)
	}
}

func TestAVersionIsNoExtension(t *testing.T) {
	r := mustScan(t, tree(
		"migrate-1.2", "#!/usr/bin/python\ndef f(): pass\ndef g(): f()", "migrate-1.3", "#!/usr/bin/python\ndef f(): pass",
		"report5.36", "#!/usr/bin/perl\n", "migrate.1", ".TH MIGRATE 1", "song.mp3", "#!/usr/bin/python\ndef decoy(): pass",
	), Options{}, nil)
	if got := outline(r); got != "f, g, report5.36: unsupported language" {
		t.Errorf("the outline is %s", got)
	}
	if got := calls(r); got != `migrate-1\.2:g > migrate-1\.2:f` {
		t.Errorf("the calls are %s", got)
	}
}

// counted counts how often each file is opened.
type counted struct {
	fstest.MapFS
	opened chan string
}

func (c counted) Open(name string) (fs.File, error) {
	c.opened <- name
	return c.MapFS.Open(name)
}

func TestScriptsFollowEdits(t *testing.T) {
	fsys := counted{tree("a.go", function("A")), make(chan string, 100)}
	var r *Result
	for i, step := range []struct{ text, want string }{
		{"words", "[{a.go go}]"},
		{"#!/usr/bin/env gorun\n" + function("B"), "[{a.go go} {tool go}]"},
		{"#!/usr/bin/ruby\n", "[{a.go go} {tool ruby}]"},
		{"#!/bin/sh\n", "[{a.go go}]"},
	} {
		fsys.MapFS["tool"] = &fstest.MapFile{Data: []byte(step.text), ModTime: time.Unix(int64(i+1), 0)}
		for _, wantOpened := range []bool{true, false} {
			var err error
			if r, err = Scan(t.Context(), fsys, Options{}, r); err != nil {
				t.Fatal(err)
			}
			opened := false
			for len(fsys.opened) > 0 {
				opened = <-fsys.opened == "tool" || opened
			}
			if got := fmt.Sprint(r.Graph.Files()); got != step.want || opened != wantOpened {
				t.Errorf("with %q the files are %s, want %s; opened is %t", step.text, got, step.want, opened)
			}
		}
		if restored := Restore(auto, r.Graph, r.Inputs()); !mustScan(t, fsys.MapFS, Options{}, restored).SameGraph(restored) {
			t.Errorf("with %q a snapshot is not reused", step.text)
		}
	}
}
