package golang

import (
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func lastDecl(t *testing.T, src, name string) (*ir.File, ir.DeclID) {
	t.Helper()
	f := lowerFile("a.go", []byte(src))
	for i, d := range slices.Backward(f.Decls) {
		if f.Str(d.Name) == name {
			return f, ir.DeclID(i)
		}
	}
	t.Fatalf("%s is not declared", name)
	return nil, 0
}

func TestFunction(t *testing.T) {
	f, id := lastDecl(t, `package p

// Sum adds.
func Sum(xs ...int) (n int) {
	for _, x := range xs {
		if x > 0 && x < 9 {
			n += x
		} else if x == 0 {
			go func() { select { case <-done: default: } }()
		}
	}
	switch n {
	case 1, 2:
	default:
	}
	return n
}
`, "Sum")
	d := f.Decls[id]
	if want := (ir.Span{Line: 4, EndLine: 17, EndCol: 1}); d.Span != want || f.Str(d.Doc) != "Sum adds." || !d.Is(ir.Exported) {
		t.Errorf("got %+v with doc %q", d, f.Str(d.Doc))
	}
	var conditions []string
	for _, b := range f.BranchesOf(id) {
		conditions = append(conditions, f.Str(b.Condition))
	}
	want := []string{"for _, x := range xs", "x > 0 && x < 9", "&& x < 9", "x == 0", "case <-done", "case 1, 2"}
	if !slices.Equal(conditions, want) {
		t.Errorf("branches are %q, want %q", conditions, want)
	}
}

func TestBodyHashIgnoresOnlyLayout(t *testing.T) {
	hash := func(body string) uint64 {
		f, id := lastDecl(t, "package p\nfunc f() {"+body+"}", "f")
		return f.Decls[id].BodyHash
	}
	base := hash(`if !ok { g(1, "a b") }`)
	if hash("\r\n\tif !ok { // why\r\n\t\tg(\n1, /* x */ \"a b\",\n)\n\t}\n") != base {
		t.Error("layout changed the hash")
	}
	for _, body := range []string{`if ok { g(1, "a b") }`, `if !ok { g(1, "ab") }`, `if !ok { g(1, "a b // c") }`} {
		if hash(body) == base {
			t.Errorf("%s has the same hash", body)
		}
	}
}

func TestBrokenAndDeepSourceIsReported(t *testing.T) {
	for name, src := range map[string]string{
		"broken": "package p\nfunc ok() {}\nfunc bad( {\n",
		"deep":   "package p\nfunc ok() { _ = " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000) + " }",
	} {
		if f, _ := lastDecl(t, src, "ok"); len(f.Diagnostics) == 0 {
			t.Errorf("%s source has no diagnostic", name)
		}
	}
}

func TestPlatforms(t *testing.T) {
	header := func(name, constraint string) ir.Header {
		return lowerFile(name, []byte(constraint+"\n\npackage p")).Header
	}
	meet := func(a, b ir.Header) bool {
		return a.Excluded[0]|b.Excluded[0] != ^uint64(0) && a.Excluded[1]|b.Excluded[1] != ^uint64(0)
	}
	linux := header("x_linux_amd64.go", "")
	for _, c := range []struct {
		name, constraint string
		meets            bool
	}{
		{"windows.go", "", true}, {"x_windows.go", "", false}, {"x_arm64_test.go", "", false},
		{"x.go", "//go:build unix && cgo", true}, {"x.go", "//go:build !unix", false}, {"x.go", "//go:build darwin || custom", true},
	} {
		if meet(linux, header(c.name, c.constraint)) != c.meets {
			t.Errorf("%s %q: want meets = %t", c.name, c.constraint, c.meets)
		}
	}
}

func TestLayout(t *testing.T) {
	l := newLayout(ir.Project{
		Sources: []ir.Source{
			{Path: "app/main.go", Package: "main"}, {Path: "fork/x.go", Package: "yaml"},
			lowerFile("lib/gen.go", []byte("//go:build ignore\n\npackage lib")).Source("lib/gen.go"), {Path: "lib/lib.go", Package: "library"},
			{Path: "log/log.go", Package: "log"},
		},
		Manifests: map[string][]byte{"go.mod": []byte("module a.io/m\nreplace b.io/yaml => ./fork\n")},
	})
	for path, want := range map[string]ir.Target{
		"a.io/m/lib":            {Unit: "lib:library", Name: "library"},
		"b.io/yaml":             {Unit: "fork:yaml", Name: "yaml"},
		"log":                   {External: "log", Name: "log"},
		"c.io/m/log":            {External: "c.io/m/log", Name: "log"},
		"c.io/x/go-redis/v9":    {External: "c.io/x/go-redis/v9", Name: "redis"},
		"gopkg.in/natural.v3":   {External: "gopkg.in/natural.v3", Name: "natural"},
		"a.io/m/does/not/exist": {External: "a.io/m/does/not/exist", Name: "exist"},
	} {
		if got := l.Resolve(ir.Source{Path: "app/main.go"}, path); got != want {
			t.Errorf("%s is %+v, want %+v", path, got, want)
		}
	}
}
