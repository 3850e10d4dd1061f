package csharp

import (
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func checkCode(t *testing.T, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		langtest.CheckCode(t, lowerFile("A.cs", []byte("class A { void m() {"+source+"} }")), "m", want)
	}
}

func TestCode(t *testing.T) {
	checkCode(t, map[string]string{
		`var p = "/a"; p += "/b"; n++; --n; this.q = -p!; return this;`: `p = "/a"; p = (p + "/b"); n = (n + 1); n = (n - 1); self.q = -p; return(self)`,
		`var s = this; s ??= f(); x = a ?? b;`:                          `s = self; if arm test end s = (s ?? f()); if arm test end x = (a ?? b);`,
		`(a, var b) = (1, 'c'); var (d, _) = e;`:                        `a = tuple(1, 'c')#0; b = tuple(1, 'c')#1; d = e#0;`,
		`a[i, j] = b[k];`:                                               `a[tuple(i, j)] = b[k];`,
		`f(out p, ref this.q, r);`:                                      `p = ?; self.q = ?; f(&p, &self.q, r);`,
		`if (a && !b) f(); else if (c) return; else { g(); }`:           `if arm if arm test(a) end test(a && !b) f(); arm if arm test(c) return arm g(); end end`,
		`x = c ? 1.5 : null;`:                                           `if arm test(c) give(1.5) arm give(null) end x = either(1.5, null);`,
		`for (int i = 0; i < n; i++, j--) { for (;;) continue; }`:       `i = 0; loop test(i < n) loop continue(2) next end next i = (i + 1); j = (j - 1); end`,
		`do f(); while (a); foreach (var (k, v) in ts) break;`:          `loop f(); next test(a) end loop test k = elem(ts)#0; v = elem(ts)#1; break(2) end`,
		`while (a) { yield return this; yield break; }`:                 `loop test(a) yield(self) return next end`,
		`again: f(); goto again;`:                                       `label(again) f(); goto(again)`,
		`using (var r = open()) lock (r) f();`:                          `r = open(); r; f();`,
		"\n#if X\nreturn 1;\n#else\nreturn 2;\n#endif\n":                `if arm test return(1) arm return(2) end`,

		`try { f(); } catch (E e) when (e.A) { throw e; } catch { throw; } finally { g(); }`: `try f(); arm test e = ?; test(e.A) raise(e) arm test raise(?) finally g(); end`,
		`switch (s) { case 1: case K.B when b: f(); break; default: return; }`: `switch(s) arm test(s == 1) fall
			arm test(s matches K.B) test(b) f(); break(1) arm return end`,
		`switch (s) { case 1: goto default; default: goto case 1; }`: `switch(s) arm test(s == 1) label(case 1 of line 1) goto(case of line 1)
			arm label(case of line 1) goto(case 1 of line 1) end`,
	})
}

func TestPatterns(t *testing.T) {
	checkCode(t, map[string]string{
		`return s switch { > 1 and < 5 or 9 => this, T { A: not null } t when b => 2, _ => throw e };`: `if(s)
			arm test(((s > 1) && (s < 5)) || (s == 9)) give(self) arm t = s; test((s is T) && !(s.A == null)) test(b) give(2) arm raise(e) end
			return(either(self, 2))`,
		`return s switch { 1 => 2 };`:      `if(s) arm test(s == 1) give(2) arm halt end return(2)`,
		`return s is P(var x, 0);`:         `x = s#0; return((s is P) && (s#1 == 0))`,
		`return s is not null && f();`:     `if arm test(!(s == null)) end return(!(s == null) && f())`,
		`return s is > 0 || f();`:          `if arm test(!(s > 0)) end return((s > 0) || f())`,
		`return s is null ? "a" : s.B;`:    `if arm test(s == null) give("a") arm give(s.B) end return(either("a", s.B))`,
		`if (s is not T t) return; t.f();`: `if arm t = s; test(!(s is T)) return end t.f();`,
	})
}

func TestStrings(t *testing.T) {
	checkCode(t, map[string]string{
		`f("a\n\x41\x0042\01\\x41\"", @"a\""b", "", "u8"u8);`: `f("a\nAB\x001\\x41\"", "a\\\"b", "", "u8");`,
		`f($"/a/{b:N}/{{c}}\t{this}", $@"\{b}""");`:           `f(text("/a/", b, "/{c}\t", self), text("\\", b, "\""));`,
		`f("""a"\n""b""", $$"""{a}{{b}}""");`:                 `f("a\"\\n\"\"b", text("{a}", b));`,
		"f($\"\"\"\r\n\t\ta{b}\r\n\t\t\tc\r\n\t\t\"\"\");":    `f(text("a", b, "\n\tc"));`,
	})
}

func TestExpressionBodyIsReturnedOnlyIfThereIsAResult(t *testing.T) {
	f := lowerFile("A.cs", []byte("class A { void V() => f(); A R() => this; }"))
	langtest.CheckCode(t, f, "V", "f();")
	langtest.CheckCode(t, f, "R", "return(self)")
}

func TestNamesHavePositions(t *testing.T) {
	const src = `using static P.Zed; using Zip = P.Zed;
[assembly: BAttribute(Zed.Zip)]
enum Zed { [BAttribute(Zip)] Zip = 1, Other = Zip }
record R(Zed zap);
delegate Zed Zip(Zed zap);
class A<T> : P.Zed where T : Zed {
  [BAttribute(zap = Zed.Zip)] const Zed zap = Zed.Zip;
  [BAttribute(typeof(Zed))] Zed Zip { get; }
  Zed m([BAttribute(Zip)] Zed @zap = Zed.Zip) {
    switch (zap) { case Zed.Zip: goto case Zed.Zip; case Zed { zap: > Zip }: this.zap = (Zed) zap; break; }
    foreach (Zed z in zap.all) zap += new Zed[Zip];
    try { } catch (Zed) { }
    return f(zap: nameof(Zip), zap is Zed, default(Zed), sizeof(Zed), new { zap = 1 }, zap => 1);
  }
}`
	langtest.CheckPlaces(t, lowerFile("A.cs", []byte(src)), src, "Zed", "zap", "Zip")
}

func TestConstantsAreFlagged(t *testing.T) {
	f := lowerFile("A.cs", []byte("enum E { K1 } class A { const int K2 = 1; static readonly int v = 1; void m() { const int K3 = 1; var w = 1; } }"))
	constants := ""
	for _, b := range f.Binds {
		if b.Flags&ir.Constant != 0 {
			constants += f.Str(b.Name)
		}
	}
	if constants != "K1K2K3" {
		t.Errorf("the constants are %s", constants)
	}
}
