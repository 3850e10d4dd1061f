package solidity

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

const sample = `pragma solidity ^0.8.29;
import {A as B} from "./A.sol";

/// Keeps coins.
contract Jar is B(1) layout at 2 ** 8 {
    using Sums for *;
    uint256 transient transient;
    function (uint256) external view returns (bool) public hook;
    string constant NOTE = unicode"é" hex"00" 'a';

    /**
     * @notice Fills it.
     */
    function fill(uint256[] calldata xs, address payable to) external payable only(1) returns (uint256 sum, bool) {
        for (uint256 i; i < xs.length; ++i) { if (xs[i] == 0 || xs[i] > 1e-3 ether) continue; else sum += xs[i]; }
        do { unchecked { sum--; } } while (sum > .5 gwei);
        (, bytes memory data) = to.call{value: sum}(msg.data[4:]);
        try this.fill(xs, to) returns (uint256 n, bool) { return (n, true); } catch Panic(uint256) { revert Full({by: 1}); } catch {}
        require(sum > 0, "empty");
        assembly "evmasm" {
            function twice(a) -> b { b := mul(a, 2) leave }
            switch twice(sum) case 0 { revert(0, 0) } default { pop(call(gas(), to, 0, 0, 0, 0, 0)) }
        }
        sum = data.length > 0 ? type(uint8).max : 0;
    }
}
`

func lower(t *testing.T, src string) *ir.File {
	t.Helper()
	f := lowerFile("a.sol", []byte(src))
	for _, d := range f.Diagnostics {
		t.Errorf("line %d: %s", d.Line, f.Str(d.Message))
	}
	return f
}

func TestSpansDocsAndDecisions(t *testing.T) {
	for _, src := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		f := lower(t, src)
		_, jar := langtest.Node(t, f, "Jar")
		id, fill := langtest.Node(t, f, "fill")
		var conditions []string
		for _, b := range f.BranchesOf(id) {
			conditions = append(conditions, f.Str(b.Condition))
		}
		got := fmt.Sprintf("%v %q %v %q %s %q", jar.Span, f.Str(jar.Doc), fill.Span, f.Str(fill.Doc), f.Str(fill.TypeText), conditions)
		const want = `{5 0 26 1} "Keeps coins." {14 4 25 5} "@notice Fills it." (uint256, bool) ["i < xs.length" "xs[i] == 0 || xs[i] > 1e-3 ether" ` +
			`"xs[i] == 0 || xs[i] > 1e-3 ether" "sum > .5 gwei" "catch Panic(uint256)" "catch" "case 0" "data.length > 0"]`
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if wrong := langtest.Misplaced(f, src); wrong != nil {
			t.Errorf("misplaced: %v", wrong)
		}
	}
}

func TestNodes(t *testing.T) {
	for src, want := range map[string]string{
		sample: "Jar transient hook NOTE fill",
		"contract A { function A() {} function () payable {} function () internal f; function () external; }":                         "A A fallback f fallback",
		"contract A { receive() external payable {} fallback(bytes calldata) external returns (bytes memory) {} modifier m { _; } }":  "A receive fallback m",
		"type P is uint8; enum E { X } struct S { uint error; } error F(); event G() anonymous; function f() {} uint constant K = 1;": "P E S f",
		"contract A { uint error; uint public override(B, C) from; function revert_() { emit = 1; } }":                                "A error from revert_",
	} {
		var names []string
		f := lowerFile("a.sol", []byte(src))
		for _, d := range f.Decls[1:] {
			if d.IsNode() {
				names = append(names, f.Str(d.Name))
			}
		}
		if got := strings.Join(names, " "); got != want || f.Diagnostics != nil {
			t.Errorf("%s: got %s and %d diagnostics, want %s", src, got, len(f.Diagnostics), want)
		}
	}
}

func TestHashesIgnoreLayoutAndNestedNodes(t *testing.T) {
	hashes := func(src string) []uint64 {
		var all []uint64
		for _, d := range lower(t, src).Decls {
			all = append(all, d.BodyHash)
		}
		return all
	}
	base := hashes("contract A { uint n = 1; function f() public { g(); } }")
	for src, want := range map[string][]int{
		"contract A {\n  // note\n  uint n = 1;\n  function f() public {\n    g( );\n  }\n}": nil,
		"contract A { uint n = 2; function f() public { g(); } }":                            {2},
		"contract A { uint n = 1; function f() public only { g(); } }":                       {3},
		"contract A is B { uint n = 1; function f() public { g(); } }":                       {1},
	} {
		var changed []int
		for i, hash := range hashes(src) {
			if hash != base[i] {
				changed = append(changed, i)
			}
		}
		if !slices.Equal(changed, want) {
			t.Errorf("%s: the declarations %v changed, want %v", src, changed, want)
		}
	}
}

func TestAnErrorStaysInItsFunction(t *testing.T) {
	for _, broken := range []string{"a(;", "a b c d;", "x = ];", "if (", "for (;", "uint[ x;", "a.;", "assembly { let := ( }", `s = "open`} {
		f := lowerFile("a.sol", []byte("contract A {\nfunction f() {\n"+broken+"\n}\nfunction g() { h(); }\n}\n"))
		if _, g := langtest.Node(t, f, "g"); len(f.Diagnostics) == 0 || g.Span.Line != 5 || !strings.Contains(langtest.Owners(f, ir.CallSite), "g") {
			t.Errorf("%s: %d diagnostics, g at %v, calls in %s", broken, len(f.Diagnostics), g.Span, langtest.Owners(f, ir.CallSite))
		}
	}
}

func TestDeepNestingIsReported(t *testing.T) {
	const deep = 20_000
	for _, code := range []string{
		strings.Repeat("(", deep) + strings.Repeat(")", deep), strings.Repeat("{", deep) + strings.Repeat("}", deep), strings.Repeat("!", deep) + "a",
		strings.Repeat("if (a) ", deep), strings.Repeat("a = ", deep), strings.Repeat("mapping(a => ", deep) + strings.Repeat(")", deep),
		strings.Repeat("function (", deep) + strings.Repeat(")", deep), "assembly {" + strings.Repeat("f(", deep) + strings.Repeat(")", deep) + "}",
	} {
		f := lowerFile("a.sol", []byte("function f() { "+code+"; }\nfunction g() {}"))
		if langtest.Node(t, f, "g"); len(f.Diagnostics) == 0 || !strings.HasPrefix(f.Str(f.Diagnostics[0].Message), "nested too deeply") {
			t.Errorf("%.20s: no diagnostic says so", code)
		}
	}
}

func FuzzLower(f *testing.F) {
	for cut := 0; cut < len(sample); cut += 7 {
		f.Add(sample[:cut])
		f.Add(sample[:cut] + sample[min(cut+3, len(sample)):])
	}
	f.Fuzz(func(t *testing.T, src string) {
		importsOf([]byte(src))
		facts := lowerFile("a.sol", []byte(src))
		for _, d := range facts.Decls {
			if d.Span.EndLine < d.Span.Line || int(d.Span.EndLine) > strings.Count(src, "\n")+1 {
				t.Errorf("%s has the span %v", facts.Str(d.Name), d.Span)
			}
		}
		open := 0
		for _, s := range facts.Stmts {
			if s.Kind >= ir.IfStmt && s.Kind <= ir.BodyStmt {
				open++
			} else if s.Kind == ir.EndStmt {
				open--
			}
		}
		if open != 0 {
			t.Errorf("%d constructs are left open", open)
		}
	})
}
