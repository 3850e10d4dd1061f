package rust

import (
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func TestCode(t *testing.T) {
	for source, want := range map[string]string{
		`let mut p = "/a"; p += "/b\n"; self.q = p; *r = -1; (p, 'c')`: `p = "/a"; p = (p + "/b\n"); self.q = p; *r = -1; return(tuple(p, 'c'))`,
		`p.push_str("/b"); f(&mut p, &p[1..]);`:                        `p.push_str("/b"); p = (p + "/b"); __RangeFrom(1); f(&p, either(p op ?));`,
		`(a, _, b) = f(); S { c, d: e } = s; let _ = g();`:             `a = f()#0; b = f()#2; c = s.c; e = s.d; g();`,
		`if a && !b { f(); } else if c { return; } else { g(); }`:      `if arm if arm test(a) end test(a && !b) f(); arm test(c) return arm g(); end`,
		`let x = if c { 1 } else { 2 };`:                               `if arm test(c) give(1) arm give(2) end x = either(1, 2);`,
		`if let Some(x) = a && x { f(); }`:                             `if arm x = payload(a); if arm test(a is Some) end test((a is Some) && x) f(); end`,
		`let Some(x) = x else { return };`:                             `if arm test(!(x is Some)) return end x = payload(x);`,
		`let (A(x) | B(x, 1)) = s else { return x };`:                  `if arm test(!((s is A) || ((s is B) && (payload(s) == 1)))) return(x) end x = payload(s); x = payload(s);`,
		`let x = f()?.g()?; h().await;`:                                `if arm test return end if arm test return end x = await(await(f()).g()); await(h());`,
		`'o: while a { for x in &xs { continue 'o; } }`:                `label('o) loop test(a) loop test x = elem(xs); continue(1) end next end`,
		`[0; N]`:            `N; return(slice(0))`,
		`loop { break 1; }`: `loop give(1) break(1) next end return(1)`,
		`let x = 'b: { if a { break 'b 1; } 2 };`:                `label('b) switch arm if arm test(a) give(1) break(1) end give(2) end x = either(1, 2);`,
		`match s { A | b::C => 1, 2..=N if g => 3, other => 4 }`: `if(s) arm test((s == A) || (s == b.C)) give(1) arm test((s in __RangeInclusive(2, N)) && g) give(3) arm other = s; give(4) end return(either(1, 3, 4))`,
		`match s { A(x) | B(x) => {} }`:                          `if(s) arm x = payload(s); x = payload(s); test((s is A) || (s is B)) arm halt end`,
		`#[cfg(unix)] return; f();`:                              `if arm test return end f();`,
		`if a { panic!("no {}", b); } std::process::exit(1);`:    `if arm test(a) text("no ", b); raise(panic) end module.process.exit(1); halt`,
		`Err(e)?; return Err(f);`:                                `raise(e) if arm test return end await(Err(e)); raise(f) return(Err(f))`,
		`format!("{{{}/{n}/{0}/{c}\u{41}{d:?}", a, n = b)`:       `return(text("{", a, "/", b, "/", a, "/", c, "A", opd))`,
		`concat!("/a", r#"\"b"#, "c\` + "\n  " + `d\01\\0")`:     `return(text("/a", "\\\"b", "cd\x001\\0"))`,
		`matches!(a, B if c)`:                                    `return(((a == B) && c))`,
	} {
		langtest.CheckCode(t, lowerFile("a.rs", []byte("fn m() { "+source+" }")), "m", want)
	}
}

func TestNamesHavePositions(t *testing.T) {
	const src = `use p::Zed;
const ZIP: Zed = Zed::ZIP;
static zap: [Zed; ZIP] = 1;
enum Zed { ZIP, B { zap: Zed } }
struct S { #[a(b = ZIP)] zap: Zed }
impl<T: Zed> Zed for S where Vec<T>: Zed {
  fn zap(zap: Zed) { match zap { ZIP | Zed::ZIP => self.zap += 1, Zed::B { zap } => <Zed as Zed>::zap(S { zap }) }
    println!("{zap} {}", vec![zap.zap, ZIP]); matches!(zap, Zed::ZIP); m! { let zap = ZIP; } }
}`
	f := lowerFile("a.rs", []byte(src))
	langtest.CheckPlaces(t, f, src, "Zed", "zap", "ZIP")
	var constants []string
	for _, b := range f.Binds {
		if b.Flags&ir.Constant != 0 {
			constants = append(constants, src[b.Extent.Start-1:b.Extent.End-1])
		}
	}
	if want := []string{"const ZIP: Zed = Zed::ZIP;", "ZIP"}; !slices.Equal(constants, want) {
		t.Errorf("the constants are %q, want %q", constants, want)
	}
}
