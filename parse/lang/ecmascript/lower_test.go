package ecmascript

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// clean lowers source that must parse without a diagnostic.
func clean(t *testing.T, file, src string) *ir.File {
	t.Helper()
	f := JavaScript.Lower(file, []byte(src))
	for _, d := range f.Diagnostics {
		t.Errorf("%s:%d: %s", file, d.Line, f.Str(d.Message))
	}
	return f
}

func find(t *testing.T, f *ir.File, name string) ir.DeclID {
	t.Helper()
	for d := range f.Decls {
		if f.Decls[d].IsNode() && f.Str(f.Decls[d].Name) == name {
			return ir.DeclID(d)
		}
	}
	t.Fatalf("no node is named %s; there are: %s", name, nodes(f, 0))
	return 0
}

// nodes lists the names of the nodes that have all the flags.
func nodes(f *ir.File, flags ir.DeclFlags) string {
	var names []string
	for _, d := range f.Decls[1:] {
		if d.IsNode() && d.Flags&flags == flags {
			names = append(names, f.Str(d.Name))
		}
	}
	return strings.Join(names, " ")
}

// sites lists those of a kind as "owner>name", in source order.
func sites(f *ir.File, kind ir.SiteKind) string {
	all := slices.Clone(f.Sites)
	slices.SortStableFunc(all, func(a, b ir.Site) int {
		return slices.Compare([]uint32{a.Span.Line, a.Span.Col}, []uint32{b.Span.Line, b.Span.Col})
	})
	var found []string
	for _, s := range all {
		if s.Kind == kind {
			found = append(found, f.Str(f.Decls[f.NodeAround(s.Scope)].Name)+">"+f.LastName(s.Expr))
		}
	}
	return strings.Join(found, " ")
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestPreludeParses(t *testing.T) {
	for _, file := range txtar.Parse([]byte(prelude)).Files {
		if f := clean(t, file.Name, string(file.Data)); len(f.Decls) < 2 {
			t.Errorf("%s declares nothing", file.Name)
		}
	}
}

func TestNamedFunctions(t *testing.T) {
	for src, want := range map[string]string{
		`const a = () => 1, b = (function () {}), c = class {}, d = 1`:              "a b c",
		`const o = { a() {}, b: () => 1, get c() {}, [k]: () => 1, d: 1 }`:          "a b c [k]",
		`exports.a = () => 1; X.prototype.b = function () {}; o.c = () => 1`:        "a b c",
		`function A() { this.b = () => 1 }`:                                         "A b",
		`run(() => 1, function a() {})`:                                             "a",
		`export default () => 1`:                                                    "default",
		`module.exports = class A { b = () => 1 }`:                                  "A b",
		`const A = memo(forwardRef(() => 1)); export default memo(() => 1)`:         "A default",
		`const a = list.map(() => 1), b = new Promise(() => 1), c = x().y(() => 1)`: "",
		`function f() { const a = debounce(() => 1), b = g(() => 1); a() }`:         "f a",
		`const stop = store.subscribe(() => 1); stop()`:                             "",
		`const a = <A onClick={() => 1} />`:                                         "",
	} {
		expect(t, src, nodes(clean(t, "a.js", src), 0), want)
	}
}

func TestOverloadsAreOneNode(t *testing.T) {
	f := clean(t, "a.ts", `
function f(a: string): void
function f(a: number): void
function f(a) {}
class C { m(a: string): void; m(a) {} }
interface I { n(a: string): void; n(a: number): void; p: () => void }`)
	expect(t, "nodes", nodes(f, 0), "f C m I n")
	expect(t, "abstract nodes", nodes(f, ir.Abstract), "n")
	expect(t, "line of f", f.Decls[find(t, f, "f")].Span.Line, 4)
}

func TestComplexity(t *testing.T) {
	for body, want := range map[string]int{
		`a?.b(); try {} finally {}`:                                0,
		`if (a) {} else if (b) {} else {}`:                         2,
		`for (;;) {} for (a of b) {} while (a) {} do {} while (a)`: 4,
		`switch (a) { case 1: case 2: break; default: }`:           2,
		`try {} catch {}`:                                          1,
		`return a ? b && c : d || (e ?? g)`:                        4,
		`a ||= 1; a += 1`:                                          1,
		`a.map((b) => b && c); const inner = () => a && b`:         1,
		`return a && g<T>(b)`:                                      1,
	} {
		f := clean(t, "a.ts", "function f() {"+body+"}")
		expect(t, body, len(f.BranchesOf(find(t, f, "f"))), want)
	}
}

func TestSpansAndDocs(t *testing.T) {
	f := clean(t, "a.ts", `/** Holds things. */
@sealed
export class Box {
  /**
   * Opens it.
   */
  @logged()
  open() {
  }
}
/** Wrapped. */
export const Lid = memo(
  () => box
    .open(),
)`)
	for name, want := range map[string]string{"Box": "2-10 Holds things.", "open": "7-9 Opens it.", "Lid": "12-15 Wrapped."} {
		d := f.Decls[find(t, f, name)]
		expect(t, name, fmt.Sprintf("%d-%d %s", d.Span.Line, d.Span.EndLine, f.Str(d.Doc)), want)
	}
	i := slices.IndexFunc(f.Sites, func(s ir.Site) bool { return f.LastName(s.Expr) == "open" })
	expect(t, "site of open", f.Sites[i].Span, ir.Span{Line: 14, Col: 5, EndLine: 14, EndCol: 11})
}

func TestSites(t *testing.T) {
	f := clean(t, "a.tsx", `
function f(x) {
  g(h, x.size);
  tag`+"`${x}`"+`;
  (() => k())();
  if (x) throw new RangeError("no");
  return <div onClick={m}><ui.Item /></div>;
}`)
	expect(t, "calls", sites(f, ir.CallSite), "f>g f>tag f>k f>RangeError f>Item")
	expect(t, "references", sites(f, ir.ReferenceSite), "f>h f>size f>x f>m")
	expect(t, "raises", sites(f, ir.RaiseSite), "f>RangeError")
	expect(t, "implied calls", sites(f, ir.ImpliedSite), "f>")
}

func TestExported(t *testing.T) {
	f := clean(t, "a.ts", `
export class A { open() {} private shut() {} #hidden() {} }
class B { inner() {} }
function c() { function nested() {} }
function d() {}
export { c as e }`)
	expect(t, "ES exports", nodes(f, ir.Exported), "A open c")
	f = clean(t, "a.js", `function a() {} function b() {} module.exports = { a, c() {} }; exports.d = () => 1`)
	expect(t, "CommonJS exports", nodes(f, ir.Exported), "a c d")
}

func TestSyntaxThatTheGrammarsLack(t *testing.T) {
	for _, test := range []struct{ file, src, calls string }{
		{"a.ts", `export type * from "./a"; export { b } from "./b" with { type: "json" }; f()`, ">f"},
		{"a.ts", `class A<in out T, out U> { m() { f() } }`, "m>f"},
		{"a.ts", `function m(using) { using.f(); using(); g(...using) }`, "m>f m>using m>g"},
		{"a.js", `async function m() { await using a = f(); for (using b of g()) {} }`, "m>f m>g"},
		{"a.ts", "interface A {\n  <T>(a: T): B<T>\n  // or\n  <T>(a: T): void\n  <T>(): C\n}\nf()", ">f"},
		{"a.ts", `let a: import("./a").A<string> = f()`, ">f"},
		{"a.ts", `async function m() { await a.f<T>(1); !g<T>(1); h() + k<T>(1) }`, "m>f m>g m>h m>k"},
		{"a.js", "const m = () => {\n}\n  [...a].f()", ">f"},
		{"a.jsx", `const m = () => <p>Terms & more; {f()} & R&D {a && g()}</p>`, "m>f m>g"},
		{"a.tsx", `const m = () => <a href="/x?a=1&b=2&c=3&d=4&e=5">& {f()}</a>`, "m>f"},
		{"a.js", `function m(a: string): void { f(a) }`, "m>f"},
	} {
		expect(t, test.src, sites(clean(t, test.file, test.src), ir.CallSite), test.calls)
	}
}

func TestBrokenSourceKeepsWhatItCan(t *testing.T) {
	f := JavaScript.Lower("a.ts", []byte("function a() { first() }\nconst = = ;\nfunction b() { second() }\n"))
	expect(t, "has diagnostics", len(f.Diagnostics) > 0, true)
	expect(t, "calls", sites(f, ir.CallSite), "a>first b>second")
}

func TestEveryTruncationLowers(t *testing.T) {
	const src = `import a, { b as c } from "x"; export * as n from "y"; const { d = 1, ...e } = require("z");
@dec() export default class A<T extends { m(): void }> extends B<T> implements I { @f x?: T = g(() => 1)
  constructor(private p: [a: T, ...r: U[]], ...q) { super(p); for (const [k] of q) k ||= h.call(this, <C {...k} a="b">{k}</C>) } }
type M<T> = T extends infer U ? { [K in U]: T["a"] } : typeof a.b; declare module "m" { enum E { A = 1 } }
/** @param {A[]} v */ X.prototype = { [y]: async function* z(v) { try { yield await t<T>(v) } catch (w) { throw w } } }`
	for _, file := range []string{"a.js", "a.ts", "a.tsx"} {
		for cut := range src {
			for _, piece := range []string{src[:cut], src[cut:]} {
				f := JavaScript.Lower(file, []byte(piece))
				for id, scope := range f.Scopes[1:] {
					if int(scope.Parent) > id {
						t.Fatalf("%s, %q: a scope precedes its parent", file, piece)
					}
				}
			}
		}
	}
}

func TestDeepNestingIsReported(t *testing.T) {
	f := JavaScript.Lower("a.js", []byte("x = "+strings.Repeat("f(", 2*maxDepth)+strings.Repeat(")", 2*maxDepth)))
	expect(t, "diagnostics", len(f.Diagnostics), 1)
}

func TestTestFiles(t *testing.T) {
	for file, want := range map[string]bool{
		"a.test.ts": true, "src/a.spec.jsx": true, "src/__tests__/a.js": true, "test/a.js": true,
		"src/latest.ts": false, "contest/a.js": false,
	} {
		expect(t, file, JavaScript.Lower(file, nil).Test, want)
	}
}
