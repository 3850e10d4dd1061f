package php

import (
	"regexp"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func TestCode(t *testing.T) {
	for source, want := range map[string]string{
		`$a = '/a\''; $a .= "/b\n\base"; $b--; $this->q *= 2; return $a . 1 . $c;`:    `$a = "/a'"; $a = text($a, "/b\n\\base"); $b = ($b - 1); self.$q = (self.$q * 2); return(text($a, 1, $c))`,
		`return "x$a {$b->p} ${c}$a[k]\$";`:                                           `return(text("x", $a, " ", $b.$p, " ", $c, $a["k"], "$"))`,
		"f(<<<A\n  x\\t$a\n   {$b}\n  y\n  A, <<<'B'\n $a\\n\n z\n B);":               `f(text("x\t", $a, "\n ", $b, "\ny"), "$a\\n\nz");`,
		`[$a, , 'k' => $b] = $c; $a ??= 1.5; unset($b);`:                              `$a = $c#0; $b = $c["k"]; if arm test $a = 1.5; end ($a ?? 1.5); $b = null;`,
		`if ($a AND !$b) f(); elseif ($c) return; else if ($a) g(); else { h(); }`:    `if arm if arm test($a) end test($a && !$b) f(); arm test($c) return arm test($a) g(); arm h(); end`,
		`if ($a): ?>x<?php elseif ($b): ?>y<?php else: f(); endif;`:                   `if arm test($a) arm test($b) arm f(); end`,
		`$a = $b ?: ($c ? null : true);`:                                              `if arm test($b) give($b) arm test($c) give(null) arm give(true) end $a = either($b, null, true);`,
		`for ($a = 0; $a < 9; $a++): f(); for (;;) continue 2; endfor;`:               `$a = 0; loop test($a < 9) f(); loop continue(1) next end next $a = ($a + 1); end`,
		`do { f(); } while ($a); foreach ($c as $a => &$b) break; while ($a) g();`:    `loop f(); next test($a) end loop test $a = key($c); $b = elem($c); break(2) end loop test($a) g(); end`,
		`while ($a) switch ($b) { case 1: f(); default: continue; case X: break 2; }`: `loop test($a) switch($b) arm test($b == 1) f(); fall arm break(2) arm test($b == X) break(1) end end`,
		`return match ($a) { 1, 2 => $b, default => throw $c };`:                      `if($a) arm test(($a == 1) || ($a == 2)) give($b) arm raise($c) end return($b)`,
		`return match (true) { $a instanceof A => $a, default => $a };`:               `if(true) arm test($a is \A) give($a<\A>) arm give($a<!\A>) end return(either($a<\A>, $a<!\A>))`,
		`try { f(); } catch (A | B $a) { throw $a; } finally { g(); }`:                `try f(); arm test $a = ?; raise($a) finally g(); end`,
		`if (!$a instanceof A) die("no"); return $a;`:                                 `if arm test(!($a is \A)) exit("no"); halt end return($a<\A>)`,
		`again: echo $a, (int) $b; goto again; exit;`:                                 `label(again) echo($a, $b); goto(again) exit(); halt`,
		`yield; yield $a => $b; yield from $c;`:                                       `yield yield($a: $b) yield(elem($c))`,
	} {
		for _, code := range []string{source, strings.ReplaceAll(source, "\n", "\r\n")} {
			langtest.CheckCode(t, Language.Lower("a.php", []byte("<?php class K { function m($a, $b, $c) {"+code+"} }")), "m", want)
		}
	}
}

// A class is known by its whole name, and placed at the last part of what is written.
func TestNamesHavePositions(t *testing.T) {
	const src = `<?php namespace N; use Lib\Zed; use function Lib\zap;
enum Zed2: int { #[Zed] case ZIP = Zed::ZIP; }
class A extends \Lib\Zed { const ZIP = 1; #[Zed(zap: Zed::ZIP)] public ?Zed $zap;
  function zap(#[Zed] Zed $zap = new Zed(), private Zed|int $zap2 = self::ZIP): Zed {
    switch ($zap) { case Zed::ZIP: $this->zap .= "${zap} $zap->zap"; }
    try { foreach (Zed::$zap as $zap) $zap++; } catch (Zed) {}
    return $zap instanceof Zed ? \Other\zap(zap: $zap?->zap()) : zap(ZIP);
  }
}`
	f, placed := Language.Lower("a.php", []byte(src)), map[ir.Pos]string{}
	for id, x := range f.Exprs {
		if placed[f.Positions[id]] += f.LastName(ir.ExprID(id)); x.Kind == ir.Pair {
			placed[f.Positions[id]] += langtest.Spell(f, x.X())
		}
	}
	for _, b := range f.Binds {
		if placed[b.Pos] += f.Str(b.Name); f.Str(b.Name) == "ZIP" && b.Flags&ir.Constant == 0 {
			t.Error("ZIP is no constant")
		}
	}
	for _, at := range regexp.MustCompile(`\$?(Zed|zap|ZIP)`).FindAllStringIndex(src, -1) {
		if name := src[at[0]:at[1]]; !strings.Contains(placed[ir.Pos(at[0]+1)], name) {
			line, col := f.LineCol(ir.Pos(at[0] + 1))
			t.Errorf("nothing is placed at %s@%d:%d", name, line, col)
		}
	}
}
