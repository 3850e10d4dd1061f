package ecmascript

import (
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func TestCode(t *testing.T) {
	for source, want := range map[string]string{
		`let p = "/a"; p += V; o.n *= -2; o[k]--; ++n; return p`: `p = "/a"; p = (p + V); o.n = (o.n * -2); o[k] = (o[k] - 1); n = (n + 1); return(p)`,
		`const { a, b: [c = 1, , o] } = x; [a, o.d] = y; return`: `a = x.a; c = either(x.b#0, 1); o = x.b#2; a = y#0; o.d = y#1; return`,
		`o.a ??= f()`: `if arm test o.a = f(); end (o.a ?? f());`,
		`f(1.5, 2n, null, true, /a/, void g(), a % b, a in b, (h(), 1))`: `g(); h(); f(1.5, 2n, null, true, /a/, undefined, (a % b), a in b, 1);`,
		"s = `a\\n${x}\\u{62}${y}`; t = 'it\\'s\\/'; sql`a${x}b`":        `s = text("a\n", x, "b", y); t = "it's/"; sql(Array("a", "b"), x);`,

		`if (a && !b) f(); else if (c) return; else { g() }`: `if arm if arm test(a) end test(a && !b) f(); arm test(c) return arm g(); end`,
		`x = c ? a : d ? b : e`:                              `if arm test(c) give(a) arm test(d) give(b) arm give(e) end x = either(a, b, e);`,

		`out: for (let i = 0; i < n; i++) { for (;;) continue out }`:     `label(out) i = 0; loop test(i < n) loop continue(1) next end next i = (i + 1); end`,
		`out: for (const x of f(() => 1)) for (k in x) break out`:        `label(out) loop test x = elem(f(decl)); loop test k = key(x); break(1) end end`,
		`do { f() } while (a); for await (const t of ts) yield* t`:       `loop f(); next test(a) end loop test t = await(elem(ts)); yield(elem(t)) end`,
		`switch (s) { case 1: f(); default: g(); break; case K.A: h() }`: `switch(s) arm test(s == 1) f(); fall arm g(); break(1) arm test(s == K.A) h(); fall end`,
		`try { f() } catch (e) { throw e } finally { g() }`:              `try f(); arm test e = ?; raise(e) finally g(); end`,
		`a: { if (b) break a; process.exit(1) }`:                         `label(a) switch arm if arm test(b) break(1) end process.exit(1); halt end`,

		`if (!(x instanceof A)) return; x.m(); x = 1; x.m()`: `if arm test(!(x is A)) return end x<A>.m(); x = 1; x.m();`,
		`if (typeof x !== "string") x.a(); else x.b()`:       `if arm test(opx != "string") x<!String>.a(); arm x<String>.b(); end`,
	} {
		for _, file := range []string{"a.js", "a.ts"} {
			langtest.CheckCode(t, clean(t, file, "async function* m() {"+source+"}"), "m", want)
		}
	}
}

func TestElementsHoldTheirParts(t *testing.T) {
	f := clean(t, "a.jsx", `function m() { return <a href={url} id="a\n" {...rest}>{name}<B /></a> }`)
	langtest.CheckCode(t, f, "m", `return(("href": url, "id": "a\\n", spread(rest), either(name, (B(decl)))))`)
}

func TestNamesHavePositions(t *testing.T) {
	const src = `import { Zed, zap as zap2 } from "p"; export { zap2 as zap3 };
enum E { ZIP = Zed.ZIP }
type C<T extends Zed> = keyof Zed extends Array<Zed> ? { [K in keyof Zed]: Zed[typeof zap] } : new (a: Zed) => Zed;
interface I extends Zed { zap?: Zed; [key: Zed.ZIP]: Zed; has(a, b): b is Zed }
@Zed(zap) class A extends Zed {
  #zap = { zap, zap4: Zed.ZIP };
  zap5(zap: Zed = Zed.ZIP, { zap: zap6 }) { switch (zap) { case Zed.ZIP: this.#zap += zap as Zed } return <Zed zap={zap}><p zap="" /></Zed> }
}`
	langtest.CheckPlaces(t, clean(t, "a.tsx", src), src, "Zed", "zap", "ZIP")
}

func TestConstants(t *testing.T) {
	f := clean(t, "a.ts", `const a = 1, { b } = o; let c = 2; var d; enum E { e }`)
	var got []string
	for _, b := range f.Binds {
		if b.Flags&ir.Constant != 0 {
			got = append(got, f.Str(b.Name))
		}
	}
	expect(t, "constants", strings.Join(got, " "), "a b e")
}

func TestServerActionsAreMarkedOnce(t *testing.T) {
	f := clean(t, "a.ts", `"use server"
export function a() { "use server" }
class C { @logged b() { "use server" } }
export function c() {}
function hidden() {}`)
	var got []string
	for _, m := range f.Marks {
		expect(t, "kind", m.Kind, ir.ServerAction)
		got = append(got, f.Str(f.Decls[m.Decl].Name))
	}
	expect(t, "marked", strings.Join(got, " "), "a b c")
}
