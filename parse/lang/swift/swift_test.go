package swift

import (
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// sites lists the names at the sites of a kind, sorted.
func sites(f *ir.File, kind ir.SiteKind) string {
	var found []string
	for _, s := range f.Sites {
		if s.Kind == kind {
			found = append(found, f.LastName(s.Expr))
		}
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

const branching = `func f(a: Int?, b: Bool) throws {
    guard let a, b || c else { throw Failure(code: 1) }
    if b { } else if case .x(let p, let q) = e { } else { }
    for x in xs where x > 1 { repeat { } while b }
    switch a { case 1, 2: break; default: break }
    do { try xs.map { $0 ?? 1 } } catch is Failure { g(b ? 1 : 2) }
}
`

func TestDecisionPointsAndRaises(t *testing.T) {
	f := lowerFile("a.swift", []byte(branching))
	id, _ := langtest.Node(t, f, "f")
	var got []string
	for _, b := range f.BranchesOf(id) {
		got = append(got, f.Str(b.Condition))
	}
	want := []string{"let a", "b || c", "|| c", "b", "case .x(let p, let q) = e", "x in xs", "where x > 1", "b", "case 1", "?? 1", "catch is Failure", "b"}
	if !slices.Equal(got, want) {
		t.Errorf("decision points:\n got %q\nwant %q", got, want)
	}
	if got := sites(f, ir.RaiseSite); got != "Failure" {
		t.Errorf("raises are %q", got)
	}
}

const documented = `public extension Store {
    /// Finds one.
    @discardableResult
    func find(_ key: String, limit: Int = 3) -> Item? {
        index.item(
            at: key)
    }
    private func hidden() {}
    @Test func works() {}
}
`

func TestSpansDocsAndFlags(t *testing.T) {
	f := lowerFile("a.swift", []byte(documented))
	id, d := langtest.Node(t, f, "find")
	if d.Span != (ir.Span{Line: 3, Col: 4, EndLine: 7, EndCol: 5}) || f.Str(d.Doc) != "Finds one." || f.Str(d.TypeText) != "Item?" || d.Flags != ir.Exported {
		t.Errorf("find has the span %v, the doc %q, the result %q and the flags %b", d.Span, f.Str(d.Doc), f.Str(d.TypeText), d.Flags)
	}
	if p := f.ParamsOf(id); len(p) != 2 || f.Str(p[0].Name) != "key" || f.Str(p[1].DefaultText) != "3" {
		t.Errorf("parameters are %v", p)
	}
	_, hidden := langtest.Node(t, f, "hidden")
	if _, works := langtest.Node(t, f, "works"); hidden.Flags != ir.Internal || !works.Is(ir.Test) {
		t.Errorf("hidden has the flags %b, and works %b", hidden.Flags, works.Flags)
	}
	call := f.Sites[slices.IndexFunc(f.Sites, func(s ir.Site) bool { return s.Kind == ir.CallSite })]
	if want := (ir.Span{Line: 5, Col: 14, EndLine: 6, EndCol: 20}); call.Span != want {
		t.Errorf("call site is %v, want %v", call.Span, want)
	}
}

func TestNewerSyntaxIsRepaired(t *testing.T) {
	for src, want := range map[string]string{
		"func f() throws(E) { #expect(g() == 1) }":                              "#expect g",
		"func f(x: consuming sending T) { unsafe g(x) }":                        "g",
		"func f() async { if let x = try? await g() { h(x) } }":                 "g h",
		"struct A: ~Copyable { nonisolated(unsafe) static var x = g() }":        "g",
		"class A {\n#if os(iOS)\nvar x = g()\n#else\n#error(\"no\")\n#endif\n}": "g",
	} {
		f := lowerFile("a.swift", []byte(src))
		if got := sites(f, ir.CallSite); got != want || len(f.Diagnostics) > 0 {
			t.Errorf("%q has the calls %q and %d errors, want %q and none", src, got, len(f.Diagnostics), want)
		}
	}
}

func TestLayout(t *testing.T) {
	project := ir.Project{Manifests: map[string][]byte{"kit/Package.swift": []byte(`Package(name: "Kit", targets: [
		// .target(name: "Old"),
		.target(name: "my-core", dependencies: [.target(name: "Net", path: "wrong"), .product(name: "X")], path: "core"),
		.target(name: "Net"), .testTarget(name: "NetTests")])`)}}
	units := map[string]string{
		"kit/core/a/A.swift": "kit/core", "kit/Sources/Net/B.swift": "kit/Sources/Net", "kit/Tests/NetTests/C.swift": "kit/Tests/NetTests",
		"kit/Sources/Old/D.swift": loose, "Shop/E.swift": loose, "kit/Package.swift": "kit/Package.swift",
	}
	for file := range units {
		project.Sources = append(project.Sources, ir.Source{Path: file})
	}
	layout := newLayout(project)
	for file, want := range units {
		if got := layout.Unit(ir.Source{Path: file}); got != want {
			t.Errorf("%s is in %q, want %q", file, got, want)
		}
	}
	for module, want := range map[string]ir.Target{"my_core": {Unit: "kit/core"}, "Shop": {Unit: loose}, "NIO": {External: "NIO"}} {
		if got := layout.Resolve(ir.Source{Path: "Shop/E.swift"}, module); got != want {
			t.Errorf("%s is %+v, want %+v", module, got, want)
		}
	}
}

// The grammar itself can loop on a file that is cut short, which the worker's deadline
// handles, so this drops characters from the middle.
func TestBrokenSourceKeepsItsSpans(t *testing.T) {
	for _, whole := range []string{branching, documented} {
		for cut := 0; cut < len(whole); cut += 7 {
			src := whole[:cut] + whole[min(cut+3, len(whole)):]
			facts := lowerFile("a.swift", []byte(src))
			for _, d := range facts.Decls {
				if d.Span.EndLine < d.Span.Line || int(d.Span.EndLine) > strings.Count(src, "\n")+1 {
					t.Errorf("in %q, %s has the span %v", src, facts.Str(d.Name), d.Span)
				}
			}
		}
	}
}
