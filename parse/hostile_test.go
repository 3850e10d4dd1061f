package parse

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/trailmark-mcp/trailmark/graph"
)

func nested(open, inner, closing string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(closing, depth)
}

// soundCalls lists the calls that start under sound/.
func soundCalls(r *Result) (calls []string) {
	for _, e := range r.Graph.Data().Edges {
		if from := r.Graph.Data().Nodes[e.From]; e.Kind == graph.Calls && strings.HasPrefix(from.File, "sound/") {
			calls = append(calls, fmt.Sprint(from.ID, " ", r.Graph.Data().Nodes[e.To].ID, " ", e.Confidence))
		}
	}
	return calls
}

func TestHostileSourceIsReportedAndTheRestIsRight(t *testing.T) {
	usual := limits
	t.Cleanup(func() { limits = usual })
	limits.Memory = 200 << 20

	fsys := tree(
		"sound/a.rb", "def rb_callee; end\ndef rb_caller; rb_callee(); end\n", "sound/b.kt", "fun callee() {}\nfun caller() { callee() }\n",
		"sound/c.c", "static void callee(void) {}\nvoid caller(void) { callee(); }\n", "sound/e.go", "package p\nfunc callee() {}\nfunc caller() { callee() }\n",
		"sound/D.java", "class D { void callee() {} void caller() { callee(); } }\n",
	)
	want := soundCalls(mustScan(t, fsys, Options{}, nil))
	tag := strings.Repeat("A", 300)
	hostile := map[string]string{
		"heredoc.rb":   "x = <<" + tag + "\ntext\n" + tag + "\n",
		"templates.kt": "val x = " + strings.Repeat(`"${`, 2000),
		"casts.c":      "int x = " + strings.Repeat("(a)*", 100_000),
		"short.java":   "class A{ int x=" + strings.Repeat("a<", 8000),
		"long.java":    "class A{ int x=" + strings.Repeat("a<", 100_000),
		"parens.go":    "package q\nvar x = " + nested("(", "1", ")", 1_000_000),
		"literals.go":  "package q\nvar x = T" + nested("{", "", "}", 20_000),
		"classes.java": nested("class A {", "", "}", maxScopeDepth+1),
		"name.java":    "class " + strings.Repeat("A", maxQualifiedName) + " { void f() {} }",
	}
	for name, src := range hostile {
		fsys["hostile/"+name] = &fstest.MapFile{Data: []byte(src)}
	}
	r := mustScan(t, fsys, Options{Workers: 2}, nil)
	if got := soundCalls(r); len(want) != 5 || !slices.Equal(got, want) {
		t.Errorf("the sound files have the calls\n%q, and alone\n%q", got, want)
	}
	reports := slices.Concat(r.Graph.Skipped(), r.Graph.Diagnostics())
	for name := range hostile {
		if !slices.ContainsFunc(reports, func(o graph.Omission) bool { return o.Path == "hostile/"+name }) {
			t.Errorf("%s is not reported", name)
		}
	}
}

func TestNestedManifestsCannotOverflowTheStack(t *testing.T) {
	r := mustScan(t, tree(
		".trailmarkignore", "!*", "a.ts", "function f() {}",
		"tsconfig.json", strings.Repeat("[", maxSize), "package.json", strings.Repeat("[", maxManifestSize),
		"within/package.json", strings.Repeat("[", maxManifestItems),
	), Options{}, nil)
	if got := outline(r); got != "f, package.json: too large, tsconfig.json: too large, within/package.json: invalid manifest" {
		t.Errorf("got %s", got)
	}
}

func TestNestingWithinTheLimitsIsRead(t *testing.T) {
	chain := "class A { void f(int a) { " + strings.Repeat("if (a == 1) { f(1); } else ", 1000) + "{} } }"
	r := mustScan(t, tree("A.java", chain), Options{}, nil)
	if r.Graph.Data().Resolution.Resolved != 1000 || len(r.Graph.Skipped())+len(r.Graph.Diagnostics()) > 0 {
		t.Errorf("%+v; %s", r.Graph.Data().Resolution, outline(r))
	}
}

func TestOnlySmallFilesAreLoweredInProcess(t *testing.T) {
	lowered.Store(0)
	r := mustScan(t, tree("a.here", function("Small"), "b.here", function("Large")+strings.Repeat("\n", maxInProcessSize)), Options{}, nil)
	if outline(r) != "Large, Small" || lowered.Load() != 1 {
		t.Errorf("%d were lowered in process, and gave %s", lowered.Load(), outline(r))
	}
}

// faulty panics when a name is opened, as a library might on damaged git data.
type faulty struct {
	files fs.FS
	name  string
}

func (f faulty) Open(name string) (fs.File, error) {
	if name == f.name {
		panic("damaged")
	}
	return f.files.Open(name)
}

func TestAPanicWhileReadingEndsOnlyTheScan(t *testing.T) {
	for _, name := range []string{"sub", "sub/a.go"} {
		_, err := Scan(t.Context(), faulty{tree("sub/a.go", function("A")), name}, Options{}, nil)
		if err == nil || !strings.Contains(err.Error(), name+" hit a fault") {
			t.Errorf("%s: error %v", name, err)
		}
	}
}
