package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse"
)

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

func tabbed(table string) string { return strings.ReplaceAll(table, " ", "\t") }

func TestVerdicts(t *testing.T) {
	truth, err := parseTruth("truth", tabbed(`
file a.py
blind a.py 60 69
def a.py 1 2 9 function run -
def a.py 10 10 19 class Store -
def a.py 11 11 12 function __init__ a.py:10
def a.py 13 13 14 function save -
def a.py 20 20 21 function save -
def a.py 30 30 31 function save -
def a.py 40 40 41 function flush -
def a.py 50 50 51 function callback -
def a.py 60 60 69 function windows_only -
call a.py 3 2 static Store a.py:11
call a.py 4 2 dispatch save a.py:13 a.py:20
call a.py 5 2 untyped flush -
call a.py 6 2 value handler -
call a.py 41 40 ref callback - a.py:50
call a.py 70 0 static run a.py:2
`))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		what           string
		from, to, line int
		want           verdict
	}{
		{"a constructor is its class", 2, 10, 3, right},
		{"any line of the caller will do", 7, 11, 3, right},
		{"the declared method", 2, 13, 4, right},
		{"line 1 is the file, for a call outside its first function", 1, 2, 70, right},
		{"an implementation", 2, 20, 4, accepted},
		{"a reference", 40, 50, 41, accepted},
		{"a namesake of a call that was bound", 2, 30, 4, wrong},
		{"a namesake of an untyped call", 2, 40, 5, unjudged},
		{"a function that is passed around, at a call of a variable", 2, 50, 6, unjudged},
		{"the same at another call", 2, 50, 3, wrong},
		{"code that was not compiled", 60, 30, 61, unjudged},
		{"no such call", 50, 2, 51, wrong},
	} {
		if _, got := truth.judge(call{place{"a.py", c.from}, place{"a.py", c.to}, c.line}); got != c.want {
			t.Errorf("%s: verdict %d, want %d", c.what, got, c.want)
		}
	}
}

func TestScoringAFolder(t *testing.T) {
	folder := t.TempDir()
	write := func(name string, content []byte) string {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(folder, name)
	}
	write("a.go", []byte("package a\nfunc a() { b(); c(); b() }\nfunc b() {}\nfunc c() {}\nfunc d() {}\n"))
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write([]byte(tabbed(`file a.go
def a.go 2 2 2 function a -
def a.go 3 3 3 function b -
def a.go 4 4 4 function c -
def a.go 5 5 5 function d -
call a.go 2 2 static b a.go:3
call a.go 2 2 static c a.go:5
call a.go 3 3 static d a.go:5
`)))
	if err := errors.Join(err, zipper.Close()); err != nil {
		t.Fatal(err)
	}
	truth := write("truth.gz", zipped.Bytes())

	const want = "false\ta.go:2 a -> a.go:4 c\nmissed\ta.go:2 a -> a.go:5 d\t(static, at line 2)\n" +
		"true 1 false 1 missed 2 accepted 0 unjudged 0\nprecision 0.5000 recall 0.3333\n"
	edges := write("edges.tsv", []byte(tabbed("a.go 2 a.go 3 2\r\n./a.go 2 a.go 4\r\n")))
	for _, args := range [][]string{{truth, folder}, {"-edges", truth, edges}} {
		var out strings.Builder
		if err := run(t.Context(), append([]string{"-show", "1", "-min-precision", "0.5"}, args...), &out); err != nil || out.String() != want {
			t.Errorf("%v: %v\n%s", args, err, &out)
		}
	}
	var out strings.Builder
	if err := run(t.Context(), []string{"-min-recall", "0.5", truth, folder}, &out); !errors.Is(err, errBelowMinimum) {
		t.Errorf("a recall below its minimum gave %v", err)
	}
	bad := write("bad.tsv", []byte(tabbed("a.go 2 a.go 3\na.go two a.go 3\n")))
	if err := run(t.Context(), []string{"-edges", truth, bad}, &out); err == nil || !strings.Contains(err.Error(), `bad.tsv:2: "two"`) {
		t.Errorf("a bad row gave %v", err)
	}
}
