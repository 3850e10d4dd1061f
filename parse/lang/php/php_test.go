package php

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const sample = `<?php
namespace Shop;
use Psr\Log\{LoggerInterface as Log, function info};
/** @template T @method static self make() @phpstan-type Row array{id: int, 0?: list<T>} */
final class Cart extends Base implements \Countable {
    use Totals { add as protected plus; }
    public int $size { get => count($this->items); }
    /**
     * Adds up.
     * @param array<int, Item> $items
     * @param callable(T, int=): void $done
     * @Route("/a", methods={"GET"})
     */
    #[Pure]
    protected function total(array $items, $done = null, string ...$tags): ?int {
        foreach ($items as $item) {
            if ($item && $tags || $done) { continue; } elseif ($item ?? 0) { break; } else { }
        }
        switch ($done) { case 1: case 2: break; default: throw new Closed(); }
        try { $this->log
            ->write(fn ($x) => $x ? 1 : 2); } catch (A | B $e) { throw $e; }
        do { [$a, 'k' => $b] = $items; } while (isset($a));
        return match ($done) { 1, 2 => 3, default => 4 };
    }
    private static function hidden() { require __DIR__ . '/a.php'; }
}
enum Size: int { case Small = 1; final public const int BIG = self::Small; public function label() {} }
`

func TestMethod(t *testing.T) {
	f := Language.Lower("Cart.php", []byte(sample))
	if len(f.Diagnostics) > 0 {
		t.Errorf("line %d: %s", f.Diagnostics[0].Line, f.Str(f.Diagnostics[0].Message))
	}
	id, total := langtest.Decl(t, f, "total")
	if want := (ir.Span{Line: 14, Col: 4, EndLine: 24, EndCol: 5}); total.Span != want {
		t.Errorf("span = %v, want %v", total.Span, want)
	}
	// foreach, if, &&, ||, elseif, ??, two cases, ?:, catch, do and one arm
	if got := len(f.BranchesOf(id)); got != 12 {
		t.Errorf("%d decision points, want 12", got)
	}
	if doc := f.Str(total.Doc); !strings.HasPrefix(doc, "Adds up.\n") {
		t.Errorf("doc = %q", doc)
	}
	var parameters []string
	for _, p := range f.ParamsOf(id) {
		parameters = append(parameters, f.Str(p.TypeText)+" "+f.Str(p.Name)+f.Str(p.DefaultText))
	}
	if got, want := strings.Join(parameters, "; "), "array $items; callable(T, int=): void $donenull; string $tags"; got != want {
		t.Errorf("parameters = %q, want %q", got, want)
	}
	if got := len(f.List(total.Decorators)); got != 2 {
		t.Errorf("%d decorators, want the annotation and the attribute", got)
	}
	if _, hidden := langtest.Decl(t, f, "hidden"); hidden.Is(ir.Exported) || !hidden.Is(ir.Static) || !total.Is(ir.Exported) {
		t.Errorf("flags of hidden = %b, of total = %b", hidden.Flags, total.Flags)
	}
	langtest.Decl(t, f, "label")
}

func TestSites(t *testing.T) {
	f := Language.Lower("Cart.php", []byte(sample))
	found := map[ir.SiteKind][]string{}
	for _, site := range f.Sites {
		found[site.Kind] = append(found[site.Kind], fmt.Sprintf("%s@%d:%d", f.LastName(site.Expr), site.Span.Line, site.Span.Col))
	}
	for kind, want := range map[ir.SiteKind]string{
		ir.CallSite:  `count@7:30 \Shop\Closed@19:67 write@21:14`,
		ir.RaiseSite: `\Shop\Closed@19:57 $e@21:65`,
	} {
		if got := strings.Join(found[kind], " "); got != want {
			t.Errorf("sites of kind %d = %s, want %s", kind, got, want)
		}
	}
}

func TestBrokenSource(t *testing.T) {
	for i := 0; i < len(sample); i += 7 {
		Language.Lower("a.php", []byte(sample[:i]))
		Language.Lower("a.php", []byte(sample[:i]+sample[min(i+7, len(sample)):]))
	}
	f := Language.Lower("a.php", []byte("<?php function a() { $x = ; }\nfunction b() {}"))
	if langtest.Decl(t, f, "b"); len(f.Diagnostics) == 0 {
		t.Error("the error is not reported")
	}
}

func TestAGroupOfImportsMayEndInAComma(t *testing.T) {
	f := Language.Lower("a.php", []byte("<?php\nuse App\\{\n  Post,\n  User,\n};\n"))
	for _, d := range f.Diagnostics {
		t.Errorf("line %d: %s", d.Line, f.Str(d.Message))
	}
}

func TestPreludeParses(t *testing.T) {
	file := txtar.Parse([]byte(prelude)).Files[0]
	f := Language.Lower(file.Name, file.Data)
	for _, d := range f.Diagnostics {
		t.Errorf("line %d: %s", d.Line, f.Str(d.Message))
	}
	for _, name := range builtins() {
		langtest.Decl(t, f, name)
	}
}

func TestLayout(t *testing.T) {
	page := ir.Source{Path: "web/page.php"}
	l := newLayout(ir.Project{Sources: []ir.Source{
		{Path: "a/conf.php"}, {Path: "b/conf.php"}, {Path: "src/Db.php", Package: `App\Db`}, page,
	}})
	for imported, want := range map[string]ir.Target{
		namespaceImport + `app\DB`:    {Unit: `\App\Db`},
		libraryImport + `App\Db`:      {},
		libraryImport + `Psr\Log`:     {External: `Psr\Log`},
		fileImport + "/../a/conf.php": {Unit: `\`, File: "a/conf.php"},
		fileImport + "/Db.php":        {},
		rootedImport + "/src/Db.php":  {Unit: `\App\Db`, File: "src/Db.php"},
		rootedImport + "conf.php":     {},
	} {
		if got := l.Resolve(page, imported); got != want {
			t.Errorf("Resolve(%q) = %+v, want %+v", imported, got, want)
		}
	}
	if got := l.Child(`\Psr\Log`, classMark+"Logger").External; got != `Psr\Log\Logger` {
		t.Errorf("Child = %q", got)
	}
}

func TestTestFiles(t *testing.T) {
	for file, want := range map[string]bool{"tests/Helper.php": true, "src/A/CartTest.php": true, "src/Test.php": false, "src/Contest.php": false} {
		if isTestFile(file) != want {
			t.Errorf("isTestFile(%q) = %t", file, !want)
		}
	}
}
