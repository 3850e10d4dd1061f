package swift

import (
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func checkCode(t *testing.T, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		langtest.CheckCode(t, lowerFile("a.swift", []byte("func m() {\n"+source+"\n}")), "m", want)
	}
}

func TestCode(t *testing.T) {
	checkCode(t, map[string]string{
		`var p = "/a"; p += "/b\n"; self.q = nil; return (p, 1)`:                         `p = "/a"; p = (p + "/b\n"); self.q = nil; return(tuple(p, 1))`,
		`var p = "", a = [1]; p.append(x); a.append(x)`:                                  `p = ""; a = Array(1); p.append(x); p = (p + x); a.append(x);`,
		`(a, b) = f(); _ = g()`:                                                          `a = f()#0; b = f()#1; g();`,
		`if let x = a, b { f(); g() } else if c { return } else { throw e }`:             `if arm x = a; test(a != nil) test(b) f(); g(); arm test(c) return arm raise(e) end`,
		`let x = if c { 1 } else { 2 }`:                                                  `if arm test(c) give(1) arm give(2) end x = either(1, 2);`,
		`guard let x else { fatalError() }; guard a else { stop() }`:                     `if arm test(x != nil) arm fatalError(); halt end if arm test(a) arm stop(); halt end`,
		`out: while a { repeat { continue out } while b }`:                               `label(out) loop test(a) loop continue(1) next test(b) end end`,
		`for x in xs where x > 1 { break }`:                                              `loop test x = elem(xs); if arm test(x > 1) arm continue(1) end break(1) end`,
		`a: if b { break a }`:                                                            `label(a) switch arm if arm test(b) break(1) end end`,
		`switch s { case 1, K: fallthrough; case is T where g: break; default: return }`: `switch(s) arm test((s matches 1) || (s matches K)) fall arm test((s is T) && g) break(1) arm return end`,
		`switch s { case .a(let x): x }`:                                                 `switch(s) arm x = payload(s); test(s matches class(typeof(s)).a) give(x) arm halt end return(x)`,
		`do { try f() } catch let e as E { } catch { }`:                                  `try f(); arm e = Error(); test(Error() is E) arm error = ?; test end`,
		`f(); defer { p = 1 }; g()`:                                                      `f(); try g(); finally p = 1; end`,
		"#if A\np = 1\n#elseif B\np = 2\n#else\np = 3\n#endif\nf()":                      `if arm test p = 1; arm test p = 2; arm p = 3; end f();`,
	})
}

func TestOperatorsAreRegrouped(t *testing.T) {
	checkCode(t, map[string]string{
		`x = "/a" + b.c + d.f()`:          `x = (("/a" + b.c) + d.f());`,
		`x = a + b.f() * c - -d.e`:        `x = ((a + (b.f() * c)) - -d.e);`,
		`x = a == b && !c.f() || d`:       `if arm test(a == b) end if arm test(!((a == b) && !c.f())) end x = (((a == b) && !c.f()) || d);`,
		`x = a == nil ? b : c + d(1)`:     `if arm test(a == nil) give(b) arm give(c + d(1)) end x = either(b, c + d(1));`,
		`x = try a as? T ?? b[0]`:         `if arm test end x = (a ?? b[0]);`,
		`f(&p, a..<b.n, ..<c.n, p[i...])`: `return(f(&p, Range(a, b.n), Range(c.n), p op ?))`,
	})
}

func TestStrings(t *testing.T) {
	checkCode(t, map[string]string{
		`x = "a\t\(b.c)\u{41}\(d)"`:                            `x = text("a\t", b.c, "A", d);`,
		`x = #"\n\#n\#(b)\(c)"#`:                               `x = text("\\n\n", b, "\\(c)");`,
		"x = \"\"\"\r\n  a\\(b)\r\n  \tc\\\r\n  d\r\n  \"\"\"": `x = text("a", b, "\n\tcd");`,
		`x = ""`: `x = "";`,
	})
}

func TestNamesHavePositions(t *testing.T) {
	const src = `let ZIP = 1
enum Zed { case zap(zap: Zed), B = ZIP }
typealias Zed = Zed.Zed
class A<T: Zed>: Zed {
  @Zed(zap: ZIP) var zap: Zed = .zap
  func zap(zap: Zed, to zap: Zed = ZIP) -> Zed {
    switch zap { case ZIP: self.zap += 1; case Zed.zap(let zap): f(zap: "\(zap)") { zap in zap } zap: { } }
    if let zap, zap is Zed { }
  }
}`
	f := lowerFile("a.swift", []byte(src))
	langtest.CheckPlaces(t, f, src, "Zed", "zap", "ZIP")
	var constants []string
	for _, b := range f.Binds {
		if b.Flags&ir.Constant != 0 {
			constants = append(constants, f.Str(b.Name))
		}
	}
	if want := []string{"ZIP", "B"}; !slices.Equal(constants, want) {
		t.Errorf("the constants are %q, want %q", constants, want)
	}
}
