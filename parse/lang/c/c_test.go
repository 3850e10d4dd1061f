package c

import (
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func find(t *testing.T, f *ir.File, name string) (ir.DeclID, *ir.Decl) {
	t.Helper()
	for i := range f.Decls {
		if d := &f.Decls[i]; f.Str(d.Name) == name && !d.Is(ir.Stub) {
			return ir.DeclID(i), d
		}
	}
	t.Fatalf("no definition of %s", name)
	return 0, nil
}

// calls lists each call as caller>callee, sorted.
func calls(f *ir.File) string {
	var found []string
	for _, s := range f.Sites {
		if s.Kind == ir.CallSite {
			found = append(found, f.Str(f.Decls[f.NodeAround(s.Scope)].Name)+">"+f.LastName(s.Expr))
		}
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

const branching = `int f(int a, int b) {
    if (a && (b || !a)) return 1;
    else if (b) return a > 1 ? 2 : 3;
    for (;;) do { a--; } while (a);
    list_for_each(p, head) { }
    switch (a) { case 1: case B: break; default: break; }
#if A && B
    return 0;
#endif
}
`

func TestDecisionPoints(t *testing.T) {
	f := lowerFile("a.c", []byte(branching))
	id, _ := find(t, f, "f")
	var got []string
	for _, b := range f.BranchesOf(id) {
		got = append(got, f.Str(b.Condition))
	}
	want := []string{"a && (b || !a)", "&& (b || !a)", "|| !a", "b", "a > 1", "for (;;)", "a", "list_for_each(p, head)", "case 1", "case B"}
	if !slices.Equal(got, want) {
		t.Errorf("decision points:\n got %q\nwant %q", got, want)
	}
}

const documented = `int unrelated; // not a doc
/*
 * Opens one.
 */
static const char *
open_one(const struct dir *d, int flags[], ...)
{
    return d->ops->find(
        flags);
}

// A point.
// In two lines.
typedef struct { int x; } point;
`

func TestSpansDocsAndSignature(t *testing.T) {
	f := lowerFile("a.c", []byte(documented))
	id, d := find(t, f, "open_one")
	if want := (ir.Span{Line: 5, EndLine: 10, EndCol: 1}); d.Span != want || d.Flags != ir.Internal {
		t.Errorf("span is %v and flags %b, want %v and Internal", d.Span, d.Flags, want)
	}
	if got := f.Str(d.Doc); got != "Opens one." {
		t.Errorf("doc is %q", got)
	}
	var params []string
	for _, p := range f.ParamsOf(id) {
		params = append(params, f.Str(p.Name)+":"+f.Str(p.TypeText))
	}
	if want := []string{"d:const struct dir *", "flags:int []", ":"}; !slices.Equal(params, want) {
		t.Errorf("parameters are %q, want %q", params, want)
	}
	call := f.Sites[slices.IndexFunc(f.Sites, func(s ir.Site) bool { return s.Kind == ir.CallSite })]
	if want := (ir.Span{Line: 8, Col: 19, EndLine: 9, EndCol: 14}); call.Span != want {
		t.Errorf("call site is %v, want %v", call.Span, want)
	}
	if _, point := find(t, f, "point"); point.Kind != ir.Struct || f.Str(point.Doc) != "A point.\nIn two lines." {
		t.Errorf("point has the kind %d and the doc %q", point.Kind, f.Str(point.Doc))
	}
}

var messy = map[string]string{
	"void (*(f(void)))(int) { return g(); }":                                                         "f>g",
	"typedef void (*cb) PROTO((int x)); typedef int fn(CTX *c); typedef struct { int x; } PACKED t;": "",
	"void f(void) { __asm__ volatile (\"x\" : : \"r\"(g())); }":                                      "f>g",
	"void f(int x) { switch (x) { case 1 ... 3: g(); } goto *t[h()]; end: }":                         "f>g f>h",
	"void f(void) { if likely(g()) h(); }":                                                           "f>g f>h f>likely",
	"void f(void) { int x = ({ g(); }); fn = (int (*)(void))h(); }":                                  "f>g f>h",
	"void f(void) { extern int g(int); result_t (*h)(int) = 0; k((size_t)(1)); }":                    "f>k",
	"void f(void) { x = a * g(1) * b; }":                                                             "f>g",
	"struct ALIGNED(8) s { HEAD int x : 3; int : 5; TAIL(x) }; void f(void) { g(); }":                "f>g",
	"void f(void) {\n#if A\nx = g()\n#else\nx = h()\n#endif\n;}":                                     "f>g f>h",
	"int __attribute__((cold)) f(void) __attribute__((x(1))) { return g(\"h()\"); }":                 "f>g",
	"#define M(a, b) g(#a, a ## b(1), b) /* h() */ \\\n + k()\n":                                     "M>g M>k",
	"#if 0\nvoid f(void) { g(); }\n#elif 1\nvoid h(void) { k(); }\n#else\nbad(\n#endif":              "h>k",
	"LIST(a)\nLIST(b)\nSTACK_OF(X) *f(void) { return g(); }":                                         "f>g",
	"static int NAME(get)(int x) { return g(); }":                                                    "NAME_get>g",
	"void f(void) { x = (__force u32)g(); p = (__le16 *)(k() + 1); }":                                "f>g f>k",
	"void f(void) { g(LEVEL PREFIX \"text\", k()); }":                                                "f>g f>k",
	"void f(void) { switch (x) { case 0 ... (N - 1): g(); } }":                                       "f>g",
	"void f(void) { struct ops o = {\n GET(x, y)\n SET(z)\n .f = g() }; }":                           "f>GET f>SET f>g",
	"main() { g(); }": "main>g",
	"BOOL WINAPI DllMain(HANDLE h) { return g(); }\nUINT CRC32(BYTE *p) { return k(); }": "CRC32>k DllMain>g",
}

func TestMessySource(t *testing.T) {
	for src, want := range messy {
		f := lowerFile("a.c", []byte(src))
		if got := calls(f); got != want || len(f.Diagnostics) > 0 {
			t.Errorf("%q has the calls %q and %d errors, want %q and none", src, got, len(f.Diagnostics), want)
		}
	}
}

func TestAnErrorStaysInItsFunction(t *testing.T) {
	f := lowerFile("a.c", []byte("void f(void)\n{\n  if (x) {\n  g() @ ] h(;\n}\nvoid next(void)\n{\n  k();\n}\n"))
	if got, want := calls(f), "f>g f>h next>k"; got != want {
		t.Errorf("calls are %q, want %q", got, want)
	}
	if len(f.Diagnostics) != 1 {
		t.Errorf("got %d diagnostics, want 1", len(f.Diagnostics))
	}
}

func TestBodyHashIgnoresLayoutAndComments(t *testing.T) {
	hash := func(src string) uint64 {
		_, d := find(t, lowerFile("a.c", []byte(src)), "f")
		return d.BodyHash
	}
	plain := hash("int f(void) { return 1; }")
	if hash("\nint f( void )\n{\n  /* why */\n  return 1;\n}") != plain || hash("int f(void) { return 2; }") == plain {
		t.Error("the hash must follow the code, and nothing else")
	}
}

func TestResolve(t *testing.T) {
	var project ir.Project
	for path := range strings.FieldsSeq("a/src/x.c a/src/util.h a/inc/conf.h b/conf.h b/util.h compat/time.h include/kit/api.h") {
		project.Sources = append(project.Sources, ir.Source{Path: path})
	}
	layout := newLayout(project)
	for included, want := range map[string]string{
		"util.h": "a/src/util.h", "../../b/util.h": "b/util.h", "conf.h": "a/inc/conf.h", "<kit/api.h": "include/kit/api.h",
		"<time.h": "", "time.h": "compat/time.h", "other/api.h": "",
	} {
		if got := layout.Resolve(project.Sources[0], included); got.File != want || (got.External == "") == (want == "") {
			t.Errorf("%s is %+v, want the file %q", included, got, want)
		}
	}
}

func FuzzLower(f *testing.F) {
	for src := range messy {
		f.Add(src)
	}
	for _, src := range []string{branching, documented} {
		for cut := 0; cut < len(src); cut += 7 {
			f.Add(src[:cut])
			f.Add(src[:cut] + src[min(cut+3, len(src)):])
		}
	}
	f.Fuzz(func(t *testing.T, src string) {
		facts := lowerFile("a.c", []byte(src))
		for _, d := range facts.Decls {
			if d.Span.EndLine < d.Span.Line || int(d.Span.EndLine) > strings.Count(src, "\n")+1 {
				t.Errorf("%s has the span %v", facts.Str(d.Name), d.Span)
			}
		}
	})
}

func TestDirectivesCountInTheModulesHash(t *testing.T) {
	hash := func(src string) uint64 { return lowerFile("a.c", []byte(src)).Decls[0].BodyHash }
	const src = "#include <a.h>\n#include <b.h>\n#ifdef X\n#define LIMIT 10\n#endif\n"
	if hash(src) != hash("#include <b.h>\n#include <a.h>\n#ifdef X\n#  define LIMIT  10 // ten\n#endif\n") {
		t.Error("layout changed the hash")
	}
	for old, replacement := range map[string]string{"10": "11", "ifdef": "ifndef", "b.h": "c.h"} {
		if hash(src) == hash(strings.Replace(src, old, replacement, 1)) {
			t.Errorf("changing %s to %s kept the hash", old, replacement)
		}
	}
}
