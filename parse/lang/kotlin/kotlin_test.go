package kotlin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const sample = `package shop.cart

import shop.util.Checks.Companion.require as need
import shop.more.*

/**
 * Holds items.
 * Twice.
 */
@Route(path = "/cart")
open class Cart<T : Item>
@Inject
constructor(private val size: Int) : Base<T>(size) {
    @Get
    open fun total(counts: IntArray, name: String? = null, vararg tags: String): Int {
        var sum = 0
        for (count in counts) {
            if (count > 0 && count < 9) sum += count
            else if (count == 0) continue
        }
        when (sum) {
            1, 2 -> sum++
            in 3..5 -> sum--
            else -> throw IllegalStateException()
        }
        try {
            items?.forEach { log(name ?: "${it.id()}") }
        } catch (e: IOException) {
            do { sum-- } while (sum > 0)
        }
        return sum
    }

    // Not part of total.
    private val half: Int
        get() = size / 2
    fun interface Listener { fun changed() }
    companion object { internal fun empty() = Cart<Item>(0) }
    @Test fun checks() {}
}
`

func sites(f *ir.File, kind ir.SiteKind) []string {
	var found []string
	for _, site := range f.Sites {
		if site.Kind == kind {
			found = append(found, fmt.Sprintf("%s@%d:%d", f.LastName(site.Expr), site.Span.Line, site.Span.Col))
		}
	}
	return found
}

func TestFunction(t *testing.T) {
	f := lowerFile("Cart.kt", []byte(sample))
	id, total := langtest.Decl(t, f, "total")
	if want := (ir.Span{Line: 14, Col: 4, EndLine: 32, EndCol: 5}); total.Span != want {
		t.Errorf("span = %v, want %v", total.Span, want)
	}
	// for, if, &&, else if, two entries, the lambda's ?:, catch and do.
	if got := len(f.BranchesOf(id)); got != 9 {
		t.Errorf("%d branches, want 9", got)
	}
	var params []string
	for _, p := range f.ParamsOf(id) {
		params = append(params, fmt.Sprint(f.Str(p.TypeText), " ", p.Flags))
	}
	if want := []string{"IntArray 0", fmt.Sprint("String? ", ir.Omittable), fmt.Sprint("String ", ir.Variadic)}; !slices.Equal(params, want) {
		t.Errorf("parameters = %q, want %q", params, want)
	}
	if got, want := sites(f, ir.RaiseSite), []string{"IllegalStateException@24:20"}; !slices.Equal(got, want) {
		t.Errorf("raises = %v, want %v", got, want)
	}
	if calls := sites(f, ir.CallSite); !slices.Contains(calls, "forEach@27:19") || !slices.Contains(calls, "id@27:47") {
		t.Errorf("no calls start at the names forEach and id: %v", calls)
	}
}

func TestClass(t *testing.T) {
	var macros ir.Macros
	macros.Add(ir.MacroRule{Name: "Test", Effect: ir.MarksTest})
	f := expanding(macros)("Cart.kt", []byte(sample))
	_, cart := langtest.Decl(t, f, "Cart")
	if doc := f.Str(cart.Doc); doc != "Holds items.\nTwice." {
		t.Errorf("doc = %q", doc)
	}
	if route := f.List(cart.Decorators)[0]; f.LastName(route) != "Route" || f.Exprs[f.List(f.Exprs[route].Items())[0]].Kind != ir.Pair {
		t.Errorf("the annotation %s lacks its named argument", f.LastName(route))
	}
	for name, want := range map[string]ir.DeclFlags{
		"total":   ir.Exported,
		"half":    ir.Getter | ir.Internal | ir.Final,
		"changed": ir.Exported | ir.Abstract,
		"empty":   ir.Static | ir.Final,
		"checks":  ir.Exported | ir.Test | ir.Final,
	} {
		if _, d := langtest.Decl(t, f, name); d.Flags != want {
			t.Errorf("%s has flags %b, want %b", name, d.Flags, want)
		}
	}
	packages := []string{f.Str(f.Package), f.Str(f.Imports[0].Path), f.Str(f.Imports[1].Path)}
	if want := []string{"shop.cart", "shop.util", "shop.more"}; !slices.Equal(packages, want) {
		t.Errorf("packages = %q, want %q", packages, want)
	}
}

func TestRespelledSyntaxKeepsItsCallsAndLines(t *testing.T) {
	for _, src := range []string{
		"fun f() { val in1 = 0b01..<9\nopen = g() }",
		"fun f() { a().b!!.c[0] =\n       g() }",
		"fun f() { a<B>().c[0] { 1 } +=\n       g() }",
		"fun f() { a(1) +=\n       g() }",
		"fun f(x: A.B.() -> Unit) = $$\"a\"\n    .z(g())",
		"class A(b: B) : B by b { fun f() =\n       g() }",
		"class A : B by\n       g() { fun f() {} }",
		"context(a: A) fun f() =\n       g()",
		"fun f() = when (a) { 1 -> b\nin x ->g() }",
		"fun f() = when (a) { else -> return emptyList(\n       g()) }",
		"val a: Int\n@A(1)\nget() = 1\nval b =\n       g()",
	} {
		for _, src := range []string{src, strings.ReplaceAll(src, "\n", "\r\n")} {
			f := lowerFile("A.kt", []byte(src))
			want := fmt.Sprintf("g@%d:7", strings.Count(src, "\n")+1)
			if calls := sites(f, ir.CallSite); len(f.Diagnostics) > 0 || !slices.Contains(calls, want) {
				t.Errorf("%q: calls %v with %d diagnostics", src, calls, len(f.Diagnostics))
			}
		}
	}
}

func TestLineThatStartsWithBracketIsNoCall(t *testing.T) {
	f := lowerFile("A.kt", []byte("fun f() {\n  val a = b()\n  (1..2).c()\n}"))
	if got, want := sites(f, ir.CallSite), []string{"b@2:10", "c@3:9"}; !slices.Equal(got, want) {
		t.Errorf("calls = %v, want %v", got, want)
	}
}

func TestAnnotationsAreNoExpressions(t *testing.T) {
	for name, declaration := range map[string]string{
		"f": "fun f() {\n}", "X": "annotation class X", "I": "interface I {\n  val a: B\n}", "C": "open class C {\n  fun m() {}\n}",
	} {
		f := lowerFile("A.kt", []byte("package p\n/** Doc. */\n@A\n@B(\"x\")\n"+declaration+"\n\nclass Next\n"))
		_, d := langtest.Decl(t, f, name)
		all := f.List(d.Decorators)
		if len(all) != 2 || f.Exprs[all[1]].Kind != ir.Call || d.Span.Line != 3 || f.Str(d.Doc) != "Doc." {
			t.Errorf("%s has annotations %v and doc %q, and starts on line %d", name, all, f.Str(d.Doc), d.Span.Line)
		}
	}
}

func TestDamagedSourceIsReported(t *testing.T) {
	for cut := strings.Index(sample, "(size) {") + 8; cut < len(sample)-2; cut += 7 {
		if f := lowerFile("Cart.kt", []byte(sample[:cut])); len(f.Diagnostics) == 0 {
			t.Errorf("no diagnostic when cut at %d", cut)
		}
		lowerFile("Cart.kt", []byte(sample[:cut-4]+sample[cut:])) // must not panic
	}
}
