package cpp

import (
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func TestCode(t *testing.T) {
	for source, want := range map[string]string{
		`auto p = "/a" "\n"; p += x; n++; --n; this->q = p; return p;`:   `p = text("/a", "\n"); p = (p + x); n = (n + 1); n = (n - 1); self.q = p; return(p)`,
		`f(ROOT "/a", R"x(\n)x", L"w", "s"s, 'x', 1e-5, 0x10, nullptr);`: `f(text(ROOT, "/a"), "\\n", "w", "s", 'x', 1e-5, 16, nullptr);`,
		`x = a - b * -c << 1 >> d < e | !g; y >>= &z;`:                   `x = (((((a - (b * -c)) << 1) >> d) < e) | !g); y = (y >> &z);`,
		`F t[] = {1}; t[i] = f; *t = g; auto u = h(); u[0] = f;`:         `t = __pointer(1); t[i] = f; t = f; await(t) = g; t = g; u = h(); u[0] = f;`,
		`if (a || b && c) f(); else if (d) return; else { g(); }`: `if arm if arm test(!a) if arm test(b) end end test(a || (b && c)) f();
			arm test(d) return arm g(); end`,
		`if (int n = f(); n) g(); while (auto p = h()) break;`:        `if arm n = f(); test(n) g(); end loop p = h(); test(p) break(2) end`,
		`x = c ? 1 : throw e; return f(), 2;`:                         `if arm test(c) give(1) arm raise(e) end x = 1; f(); return(2)`,
		`for (int i = 0; i < n; i++) for (;;) continue;`:              `i = 0; loop test(i < n) loop continue(2) next end next i = (i + 1); end`,
		`do f(); while (a); for (auto &[k, v] : m) co_yield v;`:       `loop f(); next test(a) end loop test k = elem(m)#0; v = elem(m)#1; yield(v) end`,
		`switch (s) { case E::a: f(); default: break; case 2: h(); }`: `switch(s) arm test(s == E.a) f(); fall arm break(1) arm test(s == 2) h(); end`,
		`try { f(); } catch (E &e) { throw; } catch (...) { g(); }`:   `try f(); arm test e = ?; raise arm test g(); end`,
		`again: if (a) goto again; std::abort();`:                     `label(again) if arm test(a) goto(again) end std.abort(); halt`,
		`FOREACH(x, xs) if (x) break; x = ({ f(); 1; });`:             `FOREACH(x, xs); loop test if arm test(x) break(1) end end f(); 1; x = 1;`,
		`EXPECT_THROW(throw e, E); OR_ELSE(a, return); f();`:          `if arm test raise(e) end EXPECT_THROW(?, E); if arm test return end OR_ELSE(a, ?); f();`,
		"\n#if A\nx = f;\n#else\nx = g;\n#endif\n":                    `if arm test x = f; arm x = g; end`,
	} {
		langtest.CheckCode(t, lowerFile("a.cpp", []byte("void m() {"+source+"}")), "m", want)
	}
}

func TestCodeOfMethods(t *testing.T) {
	f := lowerFile("a.cpp", []byte("void A::m() try { abort(); ::exit(1); } catch (E) { g(); }"))
	langtest.CheckCode(t, f, "m", `try abort(); exit(1); halt arm test g(); end`)
}

func TestNamesHavePositions(t *testing.T) {
	const src = `#define ZIP 4
namespace zop { enum Zup { ZAP = ZIP }; using Zid = Zup; typedef Zid Zod[ZIP]; }
template <class Zet> struct Zed : zop::Zid { int zap : ZIP; static int zip; Zet get(Zet zap = ZAP) {} using zop::Zid::zap; static_assert(ZIP); };
int Zed<int>::zip = sizeof(zop::Zup);
void zup(Zed<zop::Zod> *zap) { switch (zap->zap) { case zop::ZAP: zap += 1; } auto zip = [zap] { return Zed<int>{.zap = ZIP}; }; try {} catch (zop::Zup) {} }`
	langtest.CheckPlaces(t, lowerFile("a.cpp", []byte(src)), src, "Zed", "Zet", "Zup", "Zid", "Zod", "zap", "zip", "zop", "zup", "ZIP", "ZAP")
}

func TestBindsHaveTheirStatements(t *testing.T) {
	const src = "struct A {\n  void f() {\n    if (a) { g(); }\n    int local{1};\n  }\n  int field = 2;\n};"
	f := lowerFile("a.cpp", []byte(src))
	for name, want := range map[string]string{"local": "int local{1};", "field": "int field = 2;"} {
		b := f.Binds[slices.IndexFunc(f.Binds, func(b ir.Bind) bool { return f.Str(b.Name) == name })]
		if got := src[b.Extent.Start-1 : b.Extent.End-1]; got != want {
			t.Errorf("%s is written in %q, want %q", name, got, want)
		}
	}
}

func TestConstants(t *testing.T) {
	f := lowerFile("a.cpp", []byte(`enum class E { one }; const int a = 1; const char *s; const char *const t = "";
struct A { const int own; static const int shared = 1; }; void f() { const int local = g(); constexpr int fixed = 1; }`))
	var got []string
	for _, b := range f.Binds {
		if b.Flags&ir.Constant != 0 {
			got = append(got, f.Str(b.Name))
		}
	}
	if want := "one a t shared fixed"; strings.Join(got, " ") != want {
		t.Errorf("the constants are %v, want %s", got, want)
	}
}
