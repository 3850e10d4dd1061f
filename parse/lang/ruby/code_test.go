package ruby

import (
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func TestCode(t *testing.T) {
	for source, want := range map[string]string{
		`a = '/a\'\n'; a += "/b\s\n"; @n -= 1.5; c[1, 2] = nil; return a, b`: `a = "/a'\\n"; a = (a + "/b \n"); self.@n = (self.@n - 1.5); c[tuple(1, 2)] = nil; return(tuple(a, b))`,
		`f "x#{a}" 'y', :"k#{b}", %q(#{c}), %w[p q], ?z`:                     `return(f(text(text("x", a), "y"), text("k", b), "#{c}", Array("p", "q"), "z"))`,
		"f(<<~A, <<-'B')\n  x\\t\n   #{a}\n A\n  #{b}\\n\n  B\n":             `return(f(text("x\t\n ", a, "\n"), "  #{b}\\n\n"))`,
		`a = +"x"; a << b << "y"; c << a`:                                    `a = "x"; a = text(a, b); a = text(text(a, b), "y"); c[?] = a; return(c << a)`,
		`a, (b, *x), c.p = c; a ||= 1`:                                       `a = c#0; b = c#1#0; x = Array(elem(c#1)); c.p=(c#2); c; if arm test(!a) a = 1; end return(a || 1)`,
		`if a and not b then 1 elsif c then return else 2 end`:               `if arm if arm test(a) end test(a && !b) give(1) arm test(c) return arm give(2) end return(either(1, 2))`,
		`abort unless a.is_a?(A); a`:                                         `if arm test(!a.is_a?(A)) abort(); halt end return(a<A>)`,
		`until a do next if b; break 1 end; begin; f; end while c`:           `loop test(!a) if arm test(b) continue(1) end give(1) break(1) next end 1; loop f(); next test(c) end`,
		`for x, y in a do redo end`:                                          `loop test x = elem(a)#0; y = elem(a)#1; continue(1) end`,
		`case a when Aa, Bb then a when 1, *c then b else c end`: `if(a) arm test((a is Aa) || (a is Bb)) give(a<either(Aa, Bb)>) arm test((a == 1) || (a in c)) give(b) arm give(c) end
			return(either(a<either(Aa, Bb)>, b, c))`,
		`case when a then 1 end`: `if arm test(a) give(1) end return(1)`,
		`case a; in [1, x] unless x then 2; in {k: ^b, y:} then 3; in _ then 4 end`: `if(a) arm x = a#1; test(a#0 == 1) test(!x) give(2)
			arm y = a["y"]; test(a["k"] matches b) give(3) arm _ = a; give(4) end return(either(2, 3, 4))`,
		`f; rescue E => e; retry; else 1; ensure g`: `label(retry1) try f(); give(1) arm test e = ?; goto(retry1) finally g(); end return(1)`,
		`x = f rescue raise("no")`:                  `try give(f()) arm test raise(new RuntimeError("no")) end x = f(); return(f())`,
	} {
		for _, code := range []string{source, strings.ReplaceAll(source, "\n", "\r\n")} {
			langtest.CheckCode(t, Language.Lower("a.rb", []byte("class K; def m(a, b, c) "+code+"\nend; end")), "m", want)
		}
	}
}

func TestJumpsInBlocks(t *testing.T) {
	f := Language.Lower("a.rb", []byte("def m(a) while a do inner = proc { next 1 if a; break 2 if a; 3 } end end"))
	langtest.CheckCode(t, f, "inner", `if arm test(a) return(1) end if arm test(a) 2; break end return(3)`)
}

func TestNamesHavePositions(t *testing.T) {
	const src = `module Zed; ZIP = 1; end
class A::Zed < ::Zed
  attr_reader :zap
  def zap(zap = Zed::ZIP, zap2: ZIP)
    case zap when Zed, ZIP then @zap += "#{zap.zap}" end
    zap in Zed[zap3]
    f(zap: defined?(ZIP)) { |zap| zap ||= 1 }
  rescue Zed => zap
  end
end`
	langtest.CheckPlaces(t, Language.Lower("a.rb", []byte(src)), src, "Zed", "zap", "ZIP")
}
