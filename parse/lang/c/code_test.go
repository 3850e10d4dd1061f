package c

import (
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func TestCode(t *testing.T) {
	for source, want := range map[string]string{
		`char *p = "/a" "\n"; p += 2; n++; s->q = p; return p;`: `p = text("/a", "\n"); p = (p + 2); n = (n + 1); s.q = p; return(p)`,
		`f(ROOT "/a", "%" PRIu64, 'x', 1e-5, .5, NULL, -n);`:    `f(text(ROOT, "/a"), text("%", PRIu64), 'x', 1e-5, .5, NULL, -n);`,
		`*p = f; t[i] = g; s->t[i] = h; t[i]++; (*p)(); t[k]();`: `*p = f; p = f; *(t + i) = g; t = g; *(s.t + i) = h;
			*(t + i) = (*(t + i) + 1); p(); k; t();`,
		`if (a && !b) f(); else if (c) return; else { g(); }`:            `if arm if arm test(a) end test(a && !b) f(); arm test(c) return arm g(); end`,
		`x = c ? 1 : 2; y = a ?: b;`:                                     `if arm test(c) give(1) arm give(2) end x = either(1, 2); if arm test(a) give(a) arm give(b) end y = either(a, b);`,
		`for (int i = 0; i < n; i++, j--) for (;;) continue;`:            `i = 0; loop test(i < n) loop continue(2) next end next i = (i + 1); j = (j - 1); end`,
		`do f(); while (a); while (b) break;`:                            `loop f(); next test(a) end loop test(b) break(2) next end`,
		`switch (s) { case 1: f(); default: break; case 2 ... 4: h(); }`: `switch(s) arm test(s == 1) f(); fall arm break(1) arm test((s >= 2) && (s <= 4)) h(); end`,
		`switch (s) { case 0: do { f(); case 1: g(); } while (n); }`:     `switch(s) arm test(s == 0) loop f(); label(45) g(); next test(n) end arm test(s == 1) goto(45) end`,
		`switch (s) { ON(1) x = f; break; ON(2) x = g; break; }`:         `switch(s) arm test ON(1); if arm test x = f; end break(1) arm test ON(2); if arm test x = g; end break(1) end`,
		`again: if (a) goto out; goto again; out: exit(1);`:              `label(again) if arm test(a) goto(out) end goto(again) label(out) exit(1); halt`,
		`p = &&a; goto *p; a: goto *p;`:                                  `p = a; *p; label(*) if arm test goto(a) end label(a) *p; goto(*)`,
		`list_for_each(p, head) { if (p) break; } x = ({ f(); 1; });`:    `list_for_each(p, head); loop test if arm test(p) break(1) end end f(); 1; x = 1;`,
		`FOR_EACH_BEGIN(p) fn h = p->h; h();`:                            `FOR_EACH_BEGIN(p); h = p.h; h();`,
		`struct s v = {1, .b = f}; int t[] = {1, 2};`:                    `v = new struct s(1, "b": f); t = either(1, 2);`,

		"\n#if A\nx = f;\n#elif B\nx = g;\n#else\nx = h;\n#endif\n":             `if arm test x = f; arm test x = g; arm x = h; end`,
		"\n#if A\n#else\nx = f;\n#ifdef B\nreturn;\n#endif\n#endif\ng();":       `if arm test x = f; if arm test return end end g();`,
		"\n#if 0\nx = f;\n#else\nx = g;\n#endif\n":                              `x = g;`,
		"\n#if A\nfn x = f;\n#else\nfn x = g;\n#endif\n":                        `if arm test x = f; arm x = g; end x = f;`,
		"\n#if A\nif (a) {\n#else\nif (b) {\n#endif\nx = f; }":                  `if arm test if arm test(b) x = f; end end`,
		"switch (s) {\n#if A\ncase 1: x = f; break;\n#endif\ndefault: x = g; }": `switch(s) arm test(s == 1) if arm test x = f; break(1) end fall arm x = g; end`,
	} {
		langtest.CheckCode(t, lowerFile("a.c", []byte("void m(void) {"+source+"}")), "m", want)
	}
}

func TestNamesHavePositions(t *testing.T) {
	const src = `#define ZIP 4
#define ZOP (ZIP | 1)
#define TWICE(zap) (zap + zap)
typedef struct { int zap[ZIP]; int bits : ZIP; } Zed;
enum { ZUP = ZIP };
static const Zed zap = { .zap = { [ZUP] = ZOP } };
Zed *declared(const Zed *z, int n[ZIP]);
Zed *zip(Zed *zap) { switch (zap->zap[0]) { case ZUP: zap += sizeof(Zed); } return ({ f(ZIP "a" ZOP); (Zed *)zap; }); }`
	langtest.CheckPlaces(t, lowerFile("a.c", []byte(src)), src, "Zed", "zap", "zip", "ZIP", "ZOP", "ZUP")
}

func TestTagsAndStatementsArePlacedInTheSource(t *testing.T) {
	const src = "struct  box { int n; };\nvoid f(struct /* a */ box *b) {\n  const char *p /* why */ = \"a\"\n \"b\";\n}"
	f := lowerFile("a.c", []byte(src))
	if _, box := find(t, f, "box"); int(box.Pos) != 1+strings.Index(src, "box") {
		t.Errorf("the struct is at %d", box.Pos)
	}
	if at := f.Positions[f.Params[0].Type]; int(at) != 1+strings.LastIndex(src, "box") {
		t.Errorf("its use is at %d", at)
	}
	p := f.Binds[slices.IndexFunc(f.Binds, func(b ir.Bind) bool { return f.Str(b.Name) == "p" })]
	if got, want := src[p.Extent.Start-1:p.Extent.End-1], "char *p /* why */ = \"a\"\n \"b\";"; got != want {
		t.Errorf("p is written in %q, want %q", got, want)
	}
}

func TestConstants(t *testing.T) {
	const src = "#define LIMIT 10\n#define API\n#define STATE (get())\nenum e { ONE };\n" +
		"const int a = 1, *p, b = 2; const char *s; char *const t = 0; int n; void f(void) { const int local = g(); }"
	f := lowerFile("a.c", []byte(src))
	var got []string
	for _, b := range f.Binds {
		if b.Flags&ir.Constant != 0 {
			got = append(got, f.Str(b.Name))
		}
	}
	if want := "LIMIT API STATE ONE a b t"; strings.Join(got, " ") != want {
		t.Errorf("the constants are %v, want %s", got, want)
	}
}
