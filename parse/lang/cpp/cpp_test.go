package cpp

import (
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// sites lists those of a kind as holder>name, sorted.
const branching = `int f(Box<int> &&a, int b) {
    auto &&c = a;
    if (b && !c) return 1;
    else if constexpr (N < 2) return b ? 2 : 3;
    for (auto &x : a) do { b--; } while (b);
    switch (b) { case E::one: break; default: break; }
    try { each([](int n) { return n or b; }); } catch (...) { throw; }
    throw ns::Failure("no");
}
`

func TestDecisionPointsAndRaises(t *testing.T) {
	f := lowerFile("a.cpp", []byte(branching))
	id, _ := langtest.Node(t, f, "f")
	var got []string
	for _, b := range f.BranchesOf(id) {
		got = append(got, f.Str(b.Condition))
	}
	want := []string{"b && !c", "&& !c", "N < 2", "b", "auto &x : a", "b", "case E::one", "or b", "catch (...)"}
	if !slices.Equal(got, want) {
		t.Errorf("decision points:\n got %q\nwant %q", got, want)
	}
	if got := langtest.Owners(f, ir.RaiseSite); got != "f> f>Failure" {
		t.Errorf("raises are %q", got)
	}
}

const documented = `/// A store.
template <class T>
class Store {
  void hidden() {}
 public:
  /** Finds one. */
  [[nodiscard]] const T *find(const std::string &key, int limit = 3) const {
    return index_->at(
        key);
  }
};
`

func TestSpansDocsAndSignature(t *testing.T) {
	f := lowerFile("a.hpp", []byte(documented))
	if _, d := langtest.Node(t, f, "Store"); d.Span != (ir.Span{Line: 2, EndLine: 11, EndCol: 1}) || f.Str(d.Doc) != "A store." {
		t.Errorf("Store has the span %v and the doc %q", d.Span, f.Str(d.Doc))
	}
	id, d := langtest.Node(t, f, "find")
	if d.Span != (ir.Span{Line: 7, Col: 2, EndLine: 10, EndCol: 3}) || f.Str(d.Doc) != "Finds one." || f.Str(d.TypeText) != "const T *" {
		t.Errorf("find has the span %v, the doc %q and the result %q", d.Span, f.Str(d.Doc), f.Str(d.TypeText))
	}
	if _, hidden := langtest.Node(t, f, "hidden"); hidden.Is(ir.Exported) || !d.Is(ir.Exported) {
		t.Error("only the public method is exported")
	}
	var params []string
	for _, p := range f.ParamsOf(id) {
		params = append(params, f.Str(p.Name)+":"+f.Str(p.TypeText)+"="+f.Str(p.DefaultText))
	}
	if want := []string{"key:const std::string &=", "limit:int=3"}; !slices.Equal(params, want) {
		t.Errorf("parameters are %q, want %q", params, want)
	}
	call := f.Sites[slices.IndexFunc(f.Sites, func(s ir.Site) bool { return s.Kind == ir.CallSite })]
	if want := (ir.Span{Line: 8, Col: 19, EndLine: 9, EndCol: 12}); call.Span != want {
		t.Errorf("call site is %v, want %v", call.Span, want)
	}
}

var awkward = map[string]string{
	"void f() { a < b ? g() : h<int, Box<int>>(1); x = y >> k(); }":                           "f>g f>h f>k",
	"void f() { T x(g()); int y(1); void h(int); auto z = static_cast<T>(size_t(k())); }":     "f>T f>g f>k",
	"void f() { x = a * g(1) * b; T *p(h()); ok && k(); }":                                    "f>g f>h f>k",
	"void f() { x = (T)g(); y = (std::max)(1, 2); z = (char *)h(); sizeof(k()); }":            "f>g f>h f>max",
	"A::A(int x) try : b_{g()}, c_(x) { h(); } catch (E &e) { k(); }":                         "A>g A>h A>k",
	"struct A { operator bool() const { return g(); } A &operator<<(int) & { h(); } };":       "operator bool>g operator<<>h",
	"struct A { int operator()(int) { return g(); } ~A() noexcept(false) { h(); } };":         "operator()>g ~A>h",
	"template <C T> requires D<T> && (N > 1) auto f(T t) -> decltype(k(t)) { return g(); }":   "f>g",
	"void f() { FOREACH(x, xs) { g(); } Q_EMIT h(); TRY { k(); } }":                           "f>FOREACH f>g f>h f>k",
	"void f() { EXPECT_THROW({ g(); }, E); p->~T(); (o.*m)(h()); }":                           "f>EXPECT_THROW f>g f>h f>m",
	"void f() { puts(R\"(g())\"); n = 1'000 + h(); auto p = new (at) T[k()]; }":               "f>T f>h f>k f>puts",
	"#if __cplusplus >= 201703L\nvoid f() { g(); }\n#else\nvoid h() { k(); }\n#endif":         "f>g h>k",
	"struct A { unsigned x : 3; int : 2; union { int a; }; enum : int { b }; int c = g(); };": "A>g",
	"export module m; import std; export int f() { return g(); }":                             "f>g",
	"TEST_CASE(\"adds up\", \"[tag]\") { g(); }":                                              "TEST_CASE_adds_up>g",
	"void f() { T v{.a = g(), .b{h()}}; [&] { k(); }(); }":                                    "f>T f>g f>h f>k",
}

func TestAwkwardSource(t *testing.T) {
	for src, want := range awkward {
		f := lowerFile("a.cpp", []byte(src))
		if got := langtest.Owners(f, ir.CallSite); got != want || len(f.Diagnostics) > 0 {
			t.Errorf("%q has the calls %q and %d errors, want %q and none", src, got, len(f.Diagnostics), want)
		}
	}
}

func TestAnErrorStaysInItsFunction(t *testing.T) {
	f := lowerFile("a.cpp", []byte("void f()\n{\n  g() @ ] h(;\n}\nvoid next()\n{\n  k();\n}\n"))
	if got, want := langtest.Owners(f, ir.CallSite), "f>g f>h next>k"; got != want || len(f.Diagnostics) != 1 {
		t.Errorf("calls are %q with %d diagnostics, want %q with 1", got, len(f.Diagnostics), want)
	}
}

func TestDeepNestingIsReported(t *testing.T) {
	for _, pair := range [][2]string{{"(", ")"}, {"{", "}"}, {"[]{", "}"}, {"!", ""}, {"a=", ""}, {"if(a)", ""}, {"struct A{", "};"}} {
		src := "void f() {" + strings.Repeat(pair[0], 2000) + "g();" + strings.Repeat(pair[1], 2000) + "}"
		if f := lowerFile("a.cpp", []byte(src)); len(f.Diagnostics) == 0 {
			t.Errorf("%s nested 2000 times gave no diagnostic", pair[0])
		}
	}
}

func TestPreludeDeclaresThePrimitives(t *testing.T) {
	var all string
	for _, file := range txtar.Parse([]byte(Language.Family.Prelude)).Files {
		all += string(file.Data)
	}
	f := lowerFile("global.cpp", []byte(all))
	for name := range rules.Primitives {
		langtest.Node(t, f, name)
	}
	if len(f.Diagnostics) > 0 {
		t.Errorf("line %d: %s", f.Diagnostics[0].Line, f.Str(f.Diagnostics[0].Message))
	}
}

func TestIsHeader(t *testing.T) {
	for src, want := range map[string]bool{
		"class API A { };": true, "namespace a { }": true, "#include <vector>\n": true, "template <class T> T f(T);": true,
		"struct A { int f(); };": true, "struct A : B { };": true, "void f(const A &a);": true, "std::string f();": true,
		"enum class E { a };": true, "void f(int n = 1);": true, "#define ADD(f) ::kit::add(f)\n": true,
		"#ifdef __cplusplus\n#define MOVE(x) std::move(x)\n#endif\n": false,

		"#include <stdio.h>\nint f(void);": false, "struct a { int class; int (*f)(void); int private : 1; };": false,
		"#ifdef __cplusplus\nextern \"C\" {\nclass A;\n#endif\n": false, "/* class A */ int f(struct class *class);": false,
		"struct a { LIST_ENTRY(a) link; };": false, "static void f(int a) { asm(\"\" :: \"r\"(a & b)); }": false,
	} {
		if IsHeader([]byte(src)) != want {
			t.Errorf("IsHeader(%q) is %v", src, !want)
		}
	}
}

func FuzzLower(f *testing.F) {
	for src := range awkward {
		f.Add(src)
	}
	for _, src := range []string{branching, documented} {
		for cut := 0; cut < len(src); cut += 7 {
			f.Add(src[:cut])
			f.Add(src[:cut] + src[min(cut+3, len(src)):])
		}
	}
	f.Fuzz(func(t *testing.T, src string) {
		IsHeader([]byte(src))
		facts := lowerFile("a.cpp", []byte(src))
		for _, d := range facts.Decls {
			if d.Span.EndLine < d.Span.Line || int(d.Span.EndLine) > strings.Count(src, "\n")+1 {
				t.Errorf("%s has the span %v", facts.Str(d.Name), d.Span)
			}
		}
	})
}
