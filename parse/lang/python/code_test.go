package python

import (
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func TestCode(t *testing.T) {
	for source, want := range map[string]string{
		`p = q = "/a"; p += V; o.n *= -2; o[k] |= ~b; return p, q`:  `q = "/a"; p = "/a"; p = (p + V); o.n = (o.n * -2); o[k] = (o[k] | ~b); return(tuple(p, q))`,
		`a, (b, o.c), *d = xs; return`:                              `a = xs#0; b = xs#1#0; o.c = xs#1#1; d = list(spread(xs)); return`,
		`f(1.5, 2j, 99999999999, None, True, b"x", a % b, xs[i:j])`: `f(1.5, 2j, 99999999999, None, True, b"x", a % b, xs.__getitem__(slice(i, j)));`,

		`s = "a\tb\/" r"\d\n" f"{{{x}}} and {y!r:{w}}\n"`: `w; s = text("a\tb\\/", "\\d\\n", text("{", x, "} and ", opy, "\n"));`,
		"s = '''it's\\\n one'''":                          `s = "it's one";`,

		"if a and not b: f()\nelif c: return\nelse: g()":            `if arm if arm test(a) end test(a && !b) f(); arm test(c) return arm g(); end`,
		`x = a if c else b or d`:                                    `if arm test(c) give(a) arm if arm test(!b) end give(b || d) end x = either(a, b || d);`,
		`return a < b <= c, a is not None, a not in b`:              `return(tuple((a < b) && (b <= c), a != None, !(a in b)))`,
		"while (x := f()):\n  if x: continue\n  break\nelse: g()":   `loop x = f(); test(f()) if arm test(x) continue(1) end break(1) next arm g(); end`,
		"for a in b:\n  for k, v in a: pass\n  else: break":         `loop test a = elem(b); loop test k = elem(a)#0; v = elem(a)#1; arm break(1) end end`,
		`return [f(y) for x in xs if x for y in x]`:                 `loop test x = elem(xs); if arm test(x) loop test y = elem(x); end end end return(list(f(y)))`,
		"try: f()\nexcept E as e: raise e\nelse: g()\nfinally: h()": `try f(); g(); arm test e = ?; raise(e) finally h(); end`,
		"with a() as b, c: yield b\nyield from d\nyield":            `b = a().__enter__(); c; yield(b) yield(elem(d)) yield`,
		"if a: sys.exit(1)\nif b: die(2)\nexit()\no.exit()":         `if arm test(a) sys.exit(1); halt end if arm test(b) die(2); halt end exit(); halt o.exit();`,

		"match s:\n  case 1 | -2: f()\n  case K.A if g: h()\n  case P(x=0, y=y): s.m()\n  case [a, 'b']: pass\n  case other: pass": `
			if(s) arm test((s == 1) || (s == -2)) f(); arm test(s == K.A) test(g) h();
			arm y = s.y; test((s is P) && (s.x == 0)) s<P>.m(); arm a = s#0; test(? && (s#1 == "b")) arm other = s; end`,
		"if not isinstance(x, (A, B)): return\nx.m()\nx = 1\nx.m()": `
			if arm test(!isinstance(x, tuple(A, B))) return end x<either(A, B)>.m(); x = 1; x.m();`,
		"assert type(x) is Cat, why()\nx.m()": `why(); (class(typeof(x)) == Cat); x<Cat>.m();`,
	} {
		src := "import sys\nfrom os import _exit as die\ndef m():\n " + strings.ReplaceAll(source, "\n", "\n ")
		langtest.CheckCode(t, Language.Lower("a.py", []byte(src)), "m", want)
	}
}

func TestDeclarationsKeepTheirOrder(t *testing.T) {
	f := Language.Lower("a.py", []byte("try: import x\nexcept E:\n def f(): ...\nelse:\n def f(): ...\n"))
	if len(f.Decls) != 3 || f.Decls[1].Span.Line != 3 || f.Decls[2].Span.Line != 5 {
		t.Errorf("the declarations are %v", f.Decls)
	}
}

func TestOwnExitReturns(t *testing.T) {
	langtest.CheckCode(t, Language.Lower("a.py", []byte("def quit(): ...\ndef m():\n quit()")), "m", `quit();`)
}

func TestNamesHavePositions(t *testing.T) {
	const src = `from typing import *
from p import Zed, zap
class A[T: Zed](Zed, metaclass=Zed):
    zap: "list[Zed]" = Zed.ZIP
    @zap(zap=Zed.ZIP)
    def zap3(self, zap: Literal[Zed.ZIP] = Zed.ZIP, *zap4: Annotated[Zed, zap]) -> Zed | None:
        match zap:
            case Zed.ZIP | Zed(zap=zap5) | {Zed.ZIP: _}: self.zap += f"{zap:{zap}}"
        try: [zap for zap in zap[zap:]]
        except Zed as zap6: del zap
`
	langtest.CheckPlaces(t, Language.Lower("a.py", []byte(src)), src, "Zed", "ZIP", "zap")
}

func TestConstants(t *testing.T) {
	f := Language.Lower("a.py", []byte("from typing import Final\nA: Final[int] = 1\nb = 2\nclass E(Enum):\n  red = 3\n  _order_ = 'red'\n"))
	var got []string
	for _, b := range f.Binds {
		if b.Flags&ir.Constant != 0 {
			got = append(got, f.Str(b.Name)+"="+langtest.Spell(f, b.Value))
		}
	}
	if want := []string{"A=1", "red=3"}; !slices.Equal(got, want) {
		t.Errorf("constants %q, want %q", got, want)
	}
}
