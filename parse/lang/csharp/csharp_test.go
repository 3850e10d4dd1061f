package csharp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const sample = `global using static Shop.Util.Checks;
namespace Shop.Cart;

/// <summary>
/// Holds <see cref="Item"/> values.
/// </summary>
/// <remarks>Not this.</remarks>
[Route("/cart", Name = "cart")]
public class Cart<T>(int size) : Base<T>(size) where T : Item
{
    [HttpGet]
    public virtual int Total(int[] counts, string? name = null, params string[] tags)
    {
        var sum = 0;
        foreach (var count in counts)
        {
            if (count > 0 && count < 9) sum += count;
            else if (count == 0) continue;
        }
        switch (sum)
        {
            case 1:
            case 2: break;
            default: throw new InvalidOperationException();
        }
        try { Items?.ForEach(item => Log(item == null ? name ?? "" : "")); }
        catch (IOException) { throw; }
        return sum switch { 0 => 1, _ => sum };
    }

    int Size { get => size; set { size = value; } }
    interface IListener { void Changed(); void Reset() { } }
    [Fact] internal void Checks() { }
}
`

func TestMethod(t *testing.T) {
	f := lowerFile("Cart.cs", []byte(sample))
	id, total := langtest.Decl(t, f, "Total")
	if want := (ir.Span{Line: 11, Col: 4, EndLine: 29, EndCol: 5}); total.Span != want {
		t.Errorf("span = %v, want %v", total.Span, want)
	}
	// foreach, if, &&, else if, two cases, the lambda's ternary and ??, catch, and one arm.
	if got := len(f.BranchesOf(id)); got != 10 {
		t.Errorf("%d branches, want 10", got)
	}
	var params []string
	for _, p := range f.ParamsOf(id) {
		params = append(params, fmt.Sprint(f.Str(p.TypeText), " ", f.Str(p.Name), " ", p.Flags))
	}
	if want := []string{"int[] counts 0", fmt.Sprint("string? name ", ir.Omittable), fmt.Sprint("string[] tags ", ir.Variadic)}; !slices.Equal(params, want) {
		t.Errorf("parameters = %q, want %q", params, want)
	}
	if got, want := langtest.Places(f, ir.RaiseSite), []string{"InvalidOperationException@24:21", "IOException@27:30"}; !slices.Equal(got, want) {
		t.Errorf("raises = %v, want %v", got, want)
	}
	if calls := langtest.Places(f, ir.CallSite); !slices.Contains(calls, "ForEach@26:21") {
		t.Errorf("no call starts at the name ForEach: %v", calls)
	}
}

func TestClass(t *testing.T) {
	var macros ir.Macros
	macros.Add(ir.MacroRule{Name: "Fact", Effect: ir.MarksTest})
	f := expanding(macros)("Cart.cs", []byte(sample))
	_, cart := langtest.Decl(t, f, "Cart")
	if doc := f.Str(cart.Doc); doc != "Holds Item values." {
		t.Errorf("doc = %q", doc)
	}
	route := f.List(cart.Decorators)[0]
	if args := f.List(f.Exprs[route].Items()); f.LastName(route) != "RouteAttribute" || len(args) != 2 || f.Exprs[args[1]].Kind != ir.Pair {
		t.Errorf("the attribute is %s with arguments %v", f.LastName(route), args)
	}
	for name, want := range map[string]ir.DeclFlags{
		"Total":   ir.Exported,
		"Size":    ir.Getter | ir.Internal | ir.Final,
		"Changed": ir.Exported | ir.Abstract,
		"Reset":   ir.Exported,
		"Checks":  ir.Test | ir.Final,
	} {
		if _, d := langtest.Decl(t, f, name); d.Flags != want {
			t.Errorf("%s has flags %b, want %b", name, d.Flags, want)
		}
	}
}

func TestNewerSyntaxKeepsItsCallsAndLines(t *testing.T) {
	for _, src := range []string{
		"class M;\nclass A { void F() { G(); } }",
		"class M;\r\nclass A { void F() { G(); } }",
		"class A { void H() { partial.Add(c ? [] : d); }\n          void F() { G(); } }",
		"#:sdk Some.Sdk\nclass A { void F() { G(); } }",
		"class A { void H(params List<int> a) {}\n          void F() { G(); } }",
		"class A { void H() { Use(this, [method]); a?.b = s[..n]; }\n          void F() { G(); } }",
	} {
		f := lowerFile("A.cs", []byte(src))
		if calls := langtest.Places(f, ir.CallSite); len(f.Diagnostics) > 0 || !slices.Contains(calls, "G@2:21") {
			t.Errorf("%q: calls %v with %d diagnostics", src, calls, len(f.Diagnostics))
		}
	}
}

func TestDamagedSourceIsReported(t *testing.T) {
	for cut := strings.Index(sample, "Item\n{") + 6; cut < len(sample)-2; cut += 7 {
		if f := lowerFile("Cart.cs", []byte(sample[:cut])); len(f.Diagnostics) == 0 {
			t.Errorf("no diagnostic when cut at %d", cut)
		}
		lowerFile("Cart.cs", []byte(sample[:cut-4]+sample[cut:])) // must not panic
	}
}

func TestTestFiles(t *testing.T) {
	for file, want := range map[string]bool{
		"test/Shop/Fake.cs": true, "src/Shop.UnitTests/Fake.cs": true, "Shop.Test/Fake.cs": true, "src/CartTests.cs": true,
		"src/Contest/Cart.cs": false, "src/SpeedTest.cs": false, "src/Specs/Rule.cs": false,
	} {
		if got := isTestFile(file); got != want {
			t.Errorf("isTestFile(%q) = %v", file, got)
		}
	}
}

func TestLayout(t *testing.T) {
	source := func(path, src string) ir.Source { return lowerFile(path, []byte(src)).Source(path) }
	cart, checks := source("app/Cart.cs", sample), source("lib/Checks.cs", "namespace Shop { namespace Util { class Checks {} } }")
	top := source("lib/Top.cs", "namespace Shop; class Top {}")
	l := newLayout(ir.Project{Sources: []ir.Source{cart, checks, top}, Manifests: map[string][]byte{
		"app/App.csproj":        []byte(`<?xml version="1.0" encoding="utf-16"?><Project><Using Include="Vendor" /><Using Include="Shop.Top" Alias="T" />`),
		"lib/Lib.csproj":        nil,
		"Directory.Build.props": []byte(`<Project><Using Include="Everywhere" /></Project>`),
	}})
	for i, c := range []struct{ got, want ir.Target }{
		{ir.Target{Unit: l.Unit(checks)}, ir.Target{Unit: "Shop.Util"}},
		{l.Resolve(cart, "Util"), ir.Target{Unit: "Shop.Util"}},
		{l.Resolve(cart, "Shop.Other"), ir.Target{External: "Shop.Other"}},
		{l.Root(cart, "Util"), ir.Target{Unit: "Shop.Util"}},
		{l.Root(cart, "T"), ir.Target{Unit: "Shop", Member: "Top"}},
		{l.Root(checks, "T"), ir.Target{}},
		{l.Child(globalUnit, "Shop"), ir.Target{Unit: "Shop"}},
	} {
		if c.got != c.want {
			t.Errorf("case %d = %+v, want %+v", i, c.got, c.want)
		}
	}
	want := []ir.Target{{Unit: "Shop", Near: true}, {External: "Everywhere"}, {External: "Vendor"}, {Unit: "Shop.Util", Member: "Checks"}, {Unit: globalUnit},
		{External: "System"}, {External: "System.Collections.Generic"}}
	if got := l.(ir.Ambience).Ambient(cart); !slices.Equal(got, want) {
		t.Errorf("ambient = %+v, want %+v", got, want)
	}
}
