package uses_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Each line that a symbol spans ends with a comment that lists its id, less the module.
const spanned = `-- a.go --
package a
const (
	A = iota // A
	B        // B
)
var table = []int{ // table
	1,             // table
}                  // table
type T struct {
	F int        // T.F
	G struct {   // T.G
		H int    // T.G T.G.H
	}            // T.G
}
-- E.java --
enum E {
  @Deprecated // E.A
  A(1),       // E.A
  B;          // E.B
  static final int P = // E.P
    1;                 // E.P
}
record R(
  int u,    // R.u
  int v) {} // R.v
-- c.c --
enum e {
  K1,    // K1
  K2 = 3 // K2
};
#define ONE 1 // ONE
struct s {
  int m;     // s.m
  union {    // s.un
    int n;   // s.un s.un.n
  } un;      // s.un
};
typedef int (*hook)( // hook
  int);              // hook
-- l.rs --
const C: u8 = // C
    1;        // C
enum V {
    One,       // V.One
    Two {      // V.Two
        w: u8, // V.Two V.Two.w
    },         // V.Two
}
struct S {
    pub g: u8, // S.g
}
`

func TestASymbolSpansItsOwnLines(t *testing.T) {
	archive, listed := txtar.Parse([]byte(spanned)), regexp.MustCompile(`// (.*)`)
	r := open(t, archive)
	for _, f := range archive.Files {
		want := map[string][]uint32{}
		for i, line := range strings.Split(string(f.Data), "\n") {
			if m := listed.FindStringSubmatch(line); m != nil {
				for id := range strings.FieldsSeq(m[1]) {
					want[id] = append(want[id], uint32(i+1))
				}
			}
		}
		got := map[string][]uint32{}
		for _, n := range r.DeclaredIn(f.Name) {
			_, id, _ := strings.Cut(n.ID, ":")
			for line := n.Span.Line; line <= n.Span.EndLine; line++ {
				got[id] = append(got[id], line)
			}
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s\n got %v\nwant %v", f.Name, got, want)
		}
	}
}
