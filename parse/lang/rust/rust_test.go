package rust

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const sample = `use crate::{store::{self, Shelf}, util::*};
#[path = "sys/unix.rs"] mod sys;
mod inner { mod deep; }

impl<T> Cart<T> where T: Item {
    /// Adds up.
    /// Twice.
    #[get("/total", rank = "2")]
    pub fn total(&self, (low, _): (u8, u8), _: u8) -> Result<u8, Fault> {
        let Some(first) = self.first() else { return Err(Fault::empty()) };
        for item in &self.items {
            if let Some(n) = item.count && n > low { continue } else if a || b { panic!("no") }
        }
        let kept = Err(ignored);
        self.items.iter().map(|item| loop { break item });
        match first {
            Kind::A | Kind::B => Ok(1),
            n if matches!(n, Kind::C(c) if c.ok()) => Ok(2),
            other => Err(Fault { other }),
        }
    }
    fn new() -> Self { Self {} }
}

#[cfg(all(test, unix))]
mod tests {}
#[cfg(not(test))]
mod real {}
trait Item { fn count(&self); }
`

func sites(f *ir.File, kind ir.SiteKind) string {
	var found []string
	for _, site := range f.Sites {
		if site.Kind == kind {
			found = append(found, fmt.Sprintf("%s@%d:%d", f.LastName(site.Expr), site.Span.Line, site.Span.Col))
		}
	}
	return strings.Join(found, " ")
}

func TestFunction(t *testing.T) {
	f := lowerFile("src/cart.rs", []byte(sample))
	id, total := langtest.Decl(t, f, "total")
	if want := (ir.Span{Line: 9, Col: 4, EndLine: 21, EndCol: 5}); total.Span != want {
		t.Errorf("span = %v, want %v", total.Span, want)
	}
	if doc := f.Str(total.Doc); doc != "Adds up.\nTwice." {
		t.Errorf("doc = %q", doc)
	}
	// let-else, for, if, &&, else if, ||, the closure's loop, two arms and matches!.
	if got := len(f.BranchesOf(id)); got != 10 {
		t.Errorf("%d branches, want 10", got)
	}
	if params := f.ParamsOf(id); len(params) != 3 || params[0].Flags != ir.Receiver|ir.Lent || f.Str(params[1].TypeText) != "(u8, u8)" {
		t.Errorf("parameters = %+v", params)
	}
	if got, want := sites(f, ir.RaiseSite), "empty@10:53 panic@12:81 Fault@19:21"; got != want {
		t.Errorf("raises = %s, want %s", got, want)
	}
	route := f.List(total.Decorators)[0]
	arguments := f.List(f.Exprs[route].Items())
	if f.LastName(route) != "get" || len(arguments) != 2 || f.Str(ir.Str(f.Exprs[arguments[0]].A)) != "/total" || f.Exprs[arguments[1]].Kind != ir.Pair {
		t.Errorf("the attribute %s lost its arguments: %v", f.LastName(route), arguments)
	}
}

func TestFlags(t *testing.T) {
	f := lowerFile("src/cart.rs", []byte(sample))
	for name, want := range map[string]ir.DeclFlags{
		"total": ir.Exported, "new": ir.Static, "count": ir.Abstract, "tests": ir.Internal | ir.Test, "real": ir.Internal,
	} {
		if _, d := langtest.Decl(t, f, name); d.Flags != want {
			t.Errorf("%s has flags %b, want %b", name, d.Flags, want)
		}
	}
}

func TestModulesAndImports(t *testing.T) {
	f := lowerFile("src/cart.rs", []byte(sample))
	modules := []ir.Hint{{Kind: ir.DeclaresModule, Name: "sys", Value: "sys/unix.rs"}, {Kind: ir.DeclaresModule, Name: "inner/deep"}}
	if got := f.Source("").Hints; !slices.Equal(got, modules) {
		t.Errorf("child modules = %v, want %v", got, modules)
	}
	var got []string
	for _, imported := range f.Imports {
		got = append(got, f.Str(imported.Path))
	}
	if want := []string{"crate::store", "crate::util", "sys/unix.rs", "inner/deep"}; !slices.Equal(got, want) {
		t.Errorf("imports = %q, want %q", got, want)
	}
}

func TestCallsInMacroArguments(t *testing.T) {
	for body, want := range map[string]string{
		`assert_eq!(a(), vec![b(); 2], "c()");`:            "a@2:11 b@2:21",
		"run! {\n let x = a();\n x.b() }":                  "a@3:9 b@4:3",
		`matches!(a(), Some(x) if x.b(),);`:                "a@2:9 b@2:27",
		`json!({"k": a(), "l": [b::c()]});`:                "a@2:12 c@2:26",
		`info!(key = %a(), ?x.b(), "m");`:                  "a@2:13 b@2:21",
		`select! { x = a() => { b() } else => c() }`:       "a@2:14 b@2:23 c@2:37",
		`cfg_if! { if #[cfg(x)] { fn g() { a() } } }`:      "a@2:34",
		`quote! { a() }; macro_rules! m { () => { b() } }`: "",
	} {
		if got := sites(lowerFile("a.rs", []byte("fn f() {\n"+body+"\n}")), ir.CallSite); got != want {
			t.Errorf("%s: calls = %q, want %q", body, got, want)
		}
	}
}

func TestDeeplyNestedMacrosAreCutShort(t *testing.T) {
	f := lowerFile("a.rs", []byte("fn f() { "+strings.Repeat("m!(", 500)+"g()"+strings.Repeat(")", 500)+" }"))
	if len(f.Diagnostics) != 1 {
		t.Errorf("%d diagnostics, want one", len(f.Diagnostics))
	}
}

func TestDamagedSourceIsReported(t *testing.T) {
	for cut := strings.Index(sample, "Item {") + 6; cut < strings.Index(sample, "Self {} }"); cut += 3 {
		if f := lowerFile("a.rs", []byte(sample[:cut])); len(f.Diagnostics) == 0 {
			t.Errorf("no diagnostic when cut at %d", cut)
		}
	}
	for at := 0; at < len(sample)-4; at += 3 {
		if f := lowerFile("a.rs", []byte(sample[:at]+sample[at+4:])); len(f.Decls) < 2 {
			t.Errorf("nothing is declared without the bytes at %d", at)
		}
	}
}
