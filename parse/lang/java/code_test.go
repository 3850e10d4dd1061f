package java

import (
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func TestCode(t *testing.T) {
	for source, want := range map[string]string{
		`String p = "/a"; p += "/b\n"; n++; this.q = p; return p;`: `p = "/a"; p = (p + "/b\n"); n = (n + 1); self.q = p; return(p)`,
		`if (a && !b) f(); else if (c) return; else { g(); }`:      `if arm if arm test(a) end test(a && !b) f(); arm test(c) return arm g(); end`,
		`x = c ? 1 : 'y';`: `if arm test(c) give(1) arm give('y') end x = either(1, 'y');`,
		`out: for (int i = 0; i < n; i++) { for (;;) continue out; }`:                               `label(out) i = 0; loop test(i < n) loop continue(1) next end next i = (i + 1); end`,
		`do { f(); } while (a); for (T t : ts) break;`:                                              `loop f(); next test(a) end loop test t = elem(ts); break(2) end`,
		`switch (s) { case 1: f(); default: g(); break; case 2: h(); }`:                             `switch(s) arm test(s == 1) f(); fall arm g(); break(1) arm test(s == 2) h(); fall end`,
		`return switch (s) { case A a when b -> 1; default -> { yield 2; } };`:                      `switch(s) arm a = s; test((s is A) && b) give(1) arm give(2) break(1) end return(either(1, 2))`,
		`try (var r = open()) { f(); } catch (E e) { throw e; } finally { g(); }`:                   `try r = open(); f(); arm test e = ?; raise(e) finally g(); end`,
		`o: for (T t : f(c ? a : b, () -> { for (;;) {} })) for (;;) break o;`:                      `label(o) if arm test(c) give(a) arm give(b) end loop test t = elem(f(either(a, b), decl)); loop break(2) next end end`,
		"f(\"\"\" \r\n    a\\s \r\n\r\n      \"b\\\r\n    c\\\\s\r\n   \"\"\", \"\"\"\n  d\"\"\");": `f(" a \n\n   \"b c\\s\n", "d");`,
		`a: { if (b) break a; f(); }`:                                                               `label(a) switch arm if arm test(b) break(1) end f(); end`,
	} {
		langtest.CheckCode(t, lowerFile("A.java", []byte("class A { void m() {"+source+"} }")), "m", want)
	}
}

func TestNamesHavePositions(t *testing.T) {
	const src = `import p.Zed; import static p.Q.zap;
enum Zed { @Zed ZIP; @Zed(ZIP) static final int zap = 1; }
sealed interface I<ZIP> permits Zed { void m(@Zed(ZIP) int zap) throws Zed; }
@interface N { Zed zap() default Zed.ZIP; }
record R(Zed zap) {}
class A<T extends Zed> extends p.Zed {
  @Zed(zap = Zed.ZIP) Zed m(Zed zap) { switch (zap) { case ZIP: this.zap = (Zed) zap; } for (Zed z : zap.all) zap += 1; return f(Zed::zap, Zed.class); }
}`
	langtest.CheckPlaces(t, lowerFile("A.java", []byte(src)), src, "Zed", "zap", "ZIP")
}
