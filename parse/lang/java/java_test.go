package java

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const sample = `package shop.cart;

import java.util.*;
import static shop.util.Checks.Inner.require;

/** Holds items. */
@Route(path = "/cart", methods = {"GET"})
public class Cart<T extends Item> extends Base<T> {
    /**
     * Adds up.
     * Twice.
     */
    @Override
    public int total(int[] counts, Map<String, T> byName, String... tags) {
        int sum = 0;
        for (int count : counts) {
            if (count > 0 && count < 9) sum += count;
            else if (count == 0) continue;
        }
        switch (sum) {
            case 1:
            case 2: break;
            default: throw new IllegalStateException();
        }
        try {
            byName.forEach((name, item) -> log(item == null ? name : ""));
        } catch (RuntimeException | Error e) {
            do { sum--; } while (sum > 0);
        }
        return sum;
    }

    private Cart() { this(1); }

    interface Listener { void changed(); default void reset() {} }
    enum Size { SMALL { void f() {} }; void f() {} }
    record Line(T item, int... counts) { Line(T item) { this(item, 1); } }
}
`

func declNamed(t *testing.T, f *ir.File, name string, kind ir.DeclKind) (ir.DeclID, *ir.Decl) {
	t.Helper()
	for i := range f.Decls {
		if d := &f.Decls[i]; f.Str(d.Name) == name && d.Kind == kind {
			return ir.DeclID(i), d
		}
	}
	t.Fatalf("no declaration of %s", name)
	return 0, nil
}

func sites(f *ir.File, kind ir.SiteKind) []string {
	var found []string
	for _, site := range f.Sites {
		if site.Kind == kind {
			found = append(found, fmt.Sprintf("%s@%d:%d", f.LastName(site.Expr), site.Span.Line, site.Span.Col))
		}
	}
	return found
}

func TestMethod(t *testing.T) {
	f := lowerFile("Cart.java", []byte(sample))
	id, total := declNamed(t, f, "total", ir.Function)
	if want := (ir.Span{Line: 13, Col: 4, EndLine: 31, EndCol: 5}); total.Span != want {
		t.Errorf("span = %v, want %v", total.Span, want)
	}
	if doc := f.Str(total.Doc); doc != "Adds up.\nTwice." {
		t.Errorf("doc = %q", doc)
	}
	// for, if, &&, else if, two cases, the lambda's ternary, catch and do.
	if got := len(f.BranchesOf(id)); got != 9 {
		t.Errorf("%d branches, want 9", got)
	}
	var types []string
	for _, p := range f.ParamsOf(id) {
		types = append(types, f.Str(p.TypeText))
	}
	if want := []string{"int[]", "Map<String, T>", "String"}; !slices.Equal(types, want) || f.ParamsOf(id)[2].Flags != ir.Variadic {
		t.Errorf("parameters = %q, want %q with the last variadic", types, want)
	}
	if got, want := sites(f, ir.RaiseSite), []string{"IllegalStateException@23:21"}; !slices.Equal(got, want) {
		t.Errorf("raises = %v, want %v", got, want)
	}
	if calls := sites(f, ir.CallSite); !slices.Contains(calls, "forEach@26:19") {
		t.Errorf("no call starts at the name forEach: %v", calls)
	}
}

func TestFlags(t *testing.T) {
	f := lowerFile("Cart.java", []byte(sample))
	for name, want := range map[string]ir.DeclFlags{
		"total":   ir.Exported | ir.Overrides,
		"Cart":    ir.Constructor | ir.Unbound | ir.Internal | ir.Final,
		"changed": ir.Exported | ir.Abstract,
		"reset":   ir.Exported,
		"values":  ir.Anonymous | ir.Static | ir.Final,
		"item":    ir.Anonymous | ir.Final,
	} {
		if _, d := declNamed(t, f, name, ir.Function); d.Flags != want {
			t.Errorf("%s has flags %b, want %b", name, d.Flags, want)
		}
	}
}

func TestAnnotationKeepsItsArguments(t *testing.T) {
	f := lowerFile("Cart.java", []byte(sample))
	_, cart := declNamed(t, f, "Cart", ir.Class)
	route := f.List(cart.Decorators)[0]
	path := f.Exprs[f.List(f.Exprs[route].Items())[0]]
	got := f.LastName(route) + " " + f.Str(ir.Str(f.Exprs[path.X()].A)) + " " + f.Str(ir.Str(f.Exprs[path.Y()].A))
	if got != "Route path /cart" {
		t.Errorf("annotation = %q", got)
	}
}

func TestImportsNamePackages(t *testing.T) {
	f := lowerFile("Cart.java", []byte(sample))
	got := []string{f.Str(f.Package)}
	for _, imported := range f.Imports {
		got = append(got, f.Str(imported.Path))
	}
	if want := []string{"shop.cart", "java.util", "shop.util"}; !slices.Equal(got, want) {
		t.Errorf("packages = %q, want %q", got, want)
	}
}

func TestBrokenSourceKeepsItsCalls(t *testing.T) {
	f := lowerFile("A.java", []byte("class A { void f() { int x = ; g(); } void h() { k(); } }"))
	if got, want := sites(f, ir.CallSite), []string{"g@1:31", "k@1:49"}; !slices.Equal(got, want) || len(f.Diagnostics) == 0 {
		t.Errorf("calls = %v with %d diagnostics, want %v and some", got, len(f.Diagnostics), want)
	}
}

func TestDamagedSourceIsReported(t *testing.T) {
	src := "import lombok.*; @Data @Builder class B { int x; }\n" + sample
	for cut := strings.Index(src, "Base<T> {") + 9; cut < len(src)-2; cut += 3 {
		if f := lowerFile("Cart.java", []byte(src[:cut])); len(f.Diagnostics) == 0 {
			t.Errorf("no diagnostic when cut at %d", cut)
		}
	}
	for at := 0; at < len(src)-4; at += 3 {
		if f := lowerFile("Cart.java", []byte(src[:at]+src[at+4:])); len(f.Decls) < 2 {
			t.Errorf("nothing is declared without the bytes at %d", at)
		}
	}
}

func TestTestFiles(t *testing.T) {
	for file, want := range map[string]bool{
		"app/src/test/java/a/Helper.java":     true,
		"app/src/main/java/a/test/Case.java":  false,
		"src/main/java/a/SpeedTest.java":      false,
		"a/CartTest.java":                     true,
		"lib/src/commonTest/kotlin/Fake.kt":   true,
		"lib/src/jvmMain/kotlin/SpeedTest.kt": false,
		"a/Contest.java":                      false,
	} {
		if got := IsTestFile(file); got != want {
			t.Errorf("IsTestFile(%q) = %v", file, got)
		}
	}
}

func TestLayout(t *testing.T) {
	a, b := ir.Source{Path: "main/A.java", Package: "org.shop.cart"}, ir.Source{Path: "test/B.java", Package: "org.shop.cart"}
	x, y := ir.Source{Path: "x/Main.java"}, ir.Source{Path: "y/Main.java"}
	l := newLayout(ir.Project{Sources: []ir.Source{a, b, x, y}})
	if l.Unit(a) != l.Unit(b) || l.Unit(x) == l.Unit(y) {
		t.Errorf("units = %q %q %q %q", l.Unit(a), l.Unit(b), l.Unit(x), l.Unit(y))
	}
	for i, c := range []struct{ got, want ir.Target }{
		{l.Root(x, "org"), ir.Target{Unit: "org"}},
		{l.Root(x, "java"), ir.Target{External: "java"}},
		{l.Root(x, "shop"), ir.Target{}},
		{l.Child("org.shop", "cart"), ir.Target{Unit: "org.shop.cart"}},
		{l.Child("org", "junit"), ir.Target{External: "org.junit"}},
		{l.Child(l.Unit(x), "Other"), ir.Target{}},
		{l.Resolve(x, "org.shop.cart"), ir.Target{Unit: "org.shop.cart"}},
		{l.Resolve(x, "org.shop.car"), ir.Target{External: "org.shop.car"}},
	} {
		if c.got != c.want {
			t.Errorf("case %d = %+v, want %+v", i, c.got, c.want)
		}
	}
}
