package kotlin

import (
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func checkCode(t *testing.T, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		langtest.CheckCode(t, lowerFile("A.kt", []byte("fun m() {\n"+source+"\n}")), "m", want)
	}
}

func TestCode(t *testing.T) {
	checkCode(t, map[string]string{
		`var p = "/a"; p += "/b"; n++; --n; this.q = -p!!; return null`: `p = "/a"; p = (p + "/b"); n = (n + 1); n = (n - 1); self.q = -p; return(null)`,
		"a().b += 1.5\nc[0] = 'c'\na().b = 2L":                          `a().b = (a().b + 1.5); c[0] = 'c'; a().b = 2L;`,
		`a[i, j] = b[null]`:                                             `a[tuple(i, j)] = b[null];`,
		`val (a, b) = c`:                                                `a = c.component1(); b = c.component2();`,
		`if (a && !b) f() else if (c !in d) return else { g() }`:        `if arm if arm test(a) end test(a && !b) f(); arm test(!(c in d)) return arm g(); end`,
		`val x = if (c) { f(); 1 } else null`:                           `if arm test(c) f(); give(1) arm give(null) end x = either(1, null);`,
		`val x = a ?: throw E()`:                                        `if arm test raise(E()) end x = (a ?? ?);`,
		`if (a !is T) error("no"); a.f()`:                               `if arm test(!(a is T)) halt end a<T>.f();`,
		`error("logged"); f()`:                                          `error("logged"); f();`,
		`do { val a = f() } while (a); while (b) break`:                 `loop a = f(); next test(a) end loop test(b) break(2) next end`,
		`o@ for (i in f { 1 }) { for (j in 1..i) continue@o }`:          `label(o@) loop test i = elem(f(decl)); loop test j = elem((1 op i)); continue(1) end end`,

		"val x = try { f() } catch (e: E) { null } finally { g() }": `try give(f()) arm test e = ?; give(null) finally g(); end x = either(f(), null);`,
		"val x = when (s) {\nA -> 1\n}":                             `if(s) arm test(s == A) give(1) arm halt end x = 1;`,
		"try { f() } catch (e: E) { }":                              `try f(); arm test e = ?; end`,
		"when {\na -> f()\nb is T -> b.g()\n}":                      `if arm test(a) f(); arm test(b is T) b<T>.g(); end`,
		"while (a) when (s) {\nK.A -> break\nis T if s.b -> f()\n}": `loop test(a) if(s) arm test(s == K.A) break(1) arm test(s is T) test(s<T>.b) f(); end next end`,
		"return when (val s = f()) {\n1, in r -> 2\n!is T -> 3\nelse -> s\n}": `s = f(); if(s) arm test((s == 1) || (s in r)) give(2)
			arm test(!(s is T)) give(3) arm give(s<T>) end return(either(2, 3, s<T>))`,
	})
}

func TestStrings(t *testing.T) {
	checkCode(t, map[string]string{
		`f("", "a\n\u0041\"\$b", "/$a/${b.c}/", "\$${a}", "\\$a")`: `f("", "a\nA\"$b", text("/", a, "/", b.c, "/"), text("$", a), text("\\", a));`,
		"f(\"\"\"a\\n\"\r\n$b\"\"\")":                              `f(text("a\\n\"\n", b));`,
		`f($$"$a$$b${c}$${d}")`:                                    `f(text("$a", b, "${c}", d));`,
	})
}

func TestReturnLeavesTheFunctionThatItNames(t *testing.T) {
	f := lowerFile("A.kt", []byte("fun m(): Int {\nf { g { return 1 }; g { return@f 2 }; g(fun(): Int { return 3 }); g(l@{ h { return@l 4 }; a = 0 }); 5 }\n}"))
	got := ""
	for d := range f.Decls {
		for _, r := range f.ReturnsOf(ir.DeclID(d)) {
			got += langtest.Spell(f, r.Value)
		}
		got += ";"
	}
	// The file, m, the lambda of f, two of g, the anonymous function, l, the lambda of h and the file's class.
	if got != ";1;25;;;3;4;;;" {
		t.Errorf("returns = %s", got)
	}
}

func TestVariablesOfAnInitialiserAreNoMembers(t *testing.T) {
	f := lowerFile("A.kt", []byte("class A {\nval a = try { val b = 1; b } catch (e: E) { 2 }\nconst val K = 1\n}\nenum class E { L }"))
	members, constants := "", ""
	for _, b := range f.Binds {
		if b.Kind == ir.Declare && b.Pos != 0 && f.Scopes[b.Scope].Kind == ir.MemberScope {
			members += f.Str(b.Name)
		}
		if b.Flags&ir.Constant != 0 {
			constants += f.Str(b.Name)
		}
	}
	if members != "aKL" || constants != "KL" {
		t.Errorf("the members are %s, and the constants %s", members, constants)
	}
}

func TestNamesHavePositions(t *testing.T) {
	const src = `@file:B(Zed.ZIP)
import p.Zed
import p.Q.zap as ZIP
enum class Zed { @B(ZIP) ZIP }
typealias ZIP = Zed
class A<T : Zed>(@B(ZIP) val zap: Zed = Zed.ZIP) : p.Zed() {
  @B(zap = Zed.ZIP) val other: Zed = zap
  var zap: Zed = ZIP
    set(zap) { field = zap }
  fun Zed.m(@B(ZIP) zap: (Zed) -> Zed): Zed {
    when (zap) { Zed.ZIP -> this.zap = zap as Zed; is Zed -> zap++ }
    for (zap: Zed in zap.all) try { } catch (zap: Zed) { }
    return f(Zed::zap, Zed::class, zap = "$zap") { zap -> 1 }
  }
}`
	langtest.CheckPlaces(t, lowerFile("A.kt", []byte(src)), src, "Zed", "zap", "ZIP")
}
