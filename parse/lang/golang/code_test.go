package golang

import (
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

func TestCode(t *testing.T) {
	for source, want := range map[string]string{
		`p := "/a"; p += "/b\n"; n--; s.q = p; *r = 'c'; return p, nil`:    `p = "/a"; p = (p + "/b\n"); n = (n - 1); s.q = p; *r = 'c'; return(tuple(p, nil))`,
		`a, b = b, a; _, c := f(); v, ok := m[k]; _ = g(); ch <- <-in`:     `a = b; b = a; c = f()#1; v = m[k]; ok = ?; g(); ch[?] = elem(in);`,
		`var p, q string; var n int; f(&q, -n, p[1:])`:                     `p = ""; q = ""; n = ?; f(&q, -n, p op tuple(1, ?, ?));`,
		`if a && !b { f() } else if c { return } else { g() }`:             `if arm if arm test(a) end test(a && !b) f(); arm test(c) return arm g(); end`,
		`if a {} else if x := f(); x > 1 {}`:                               `if arm test(a) arm x = f(); if arm test(x > 1) end end`,
		`out: for i := 0; i < n; i++ { for { continue out } }`:             `label(out) i = 0; loop test(i < n) loop continue(1) next end next i = (i + 1); end`,
		`for k, v := range m { break }; for s.i = range m { goto done }`:   `loop test k = key(m); v = elem(m); break(1) end loop test s.i = key(m); goto(done) end`,
		`switch s { case 1, 2: fallthrough; default: f(); case 3: break }`: `switch(s) arm test((s == 1) || (s == 2)) fall arm f(); arm test(s == 3) break(1) end`,
		`switch { case a: f() }`:                                           `switch arm test(a) f(); end`,
		`switch v := s.(type) { case *A: case nil: }`:                      `switch(s) arm test(s is A) v = s; arm test(s == nil) v = s; end`,
		`select { case v := <-a: case b <- 1: }`:                           `switch arm test v = elem(a); arm b[?] = 1; end`,
		`select { case <-a: default: }`:                                    `switch arm test elem(a); arm end`,
		`defer panic(e); go f(); panic("x")`:                               `if arm test panic(e); raise(e) end f(); panic("x"); raise("x")`,
		`os.Exit(1); log.Fatal(); os := f(); os.Exit(2)`:                   `os.Exit(1); halt log.Fatal(); os = f(); os.Exit(2);`,
		`panic := f; panic(1)`:                                             `panic = f; panic(1);`,
		`t = &T{A: 1, B: "b"}; m = M{"k": {2, 3}}`:                         `t = new T("A": 1, "B": "b"); m = new M("k": new typeof(elem(?))(2, 3));`,
	} {
		langtest.CheckCode(t, lowerFile("a.go", []byte("package p; import \"os\"; func m() {"+source+"}")), "m", want)
	}
}

func TestBareReturnGivesNamedResults(t *testing.T) {
	f := lowerFile("a.go", []byte(`package p; func m() (p string, err error) { go func() { return }(); return }`))
	langtest.CheckCode(t, f, "m", `p = ""; err = ?; decl(); return(tuple(p, err))`)
	if len(f.Returns) != 1 {
		t.Errorf("the inner function returns a value: %v", f.Returns)
	}
}

func TestLongLiteralIsWhole(t *testing.T) {
	items := strings.Repeat(`"a", 1, `, 200) + `"z"`
	langtest.CheckCode(t, lowerFile("a_test.go", []byte("package p; func m() { x = T{"+items+"} }")), "m", "x = new T("+items+");")
}

func TestShortDeclarationAssignsWhatItsScopeHas(t *testing.T) {
	f := lowerFile("a.go", []byte(`package p
var v int
func m(v int) {
	a, v := f()
	if b, v := f(); b { c, v := f(); d, v := f() }
	for e, v := range a { g, v := f() }
	h, v := f()
}`))
	var kinds []ir.BindKind
	for _, b := range f.Binds {
		if f.Str(b.Name) == "v" {
			kinds = append(kinds, b.Kind)
		}
	}
	if want := []ir.BindKind{ir.Declare, ir.Parameter, ir.Assign, ir.Declare, ir.Declare, ir.Assign, ir.Declare, ir.Declare, ir.Assign}; !slices.Equal(kinds, want) {
		t.Errorf("the binds of v are %v, want %v", kinds, want)
	}
}

func TestNamesHavePositions(t *testing.T) {
	const src = `package p
import zap "x"
const ( ZIP Zed = iota; B )
type Zed struct { zap [ZIP]zap.Zed; *Zed }
type N interface { Zed | zap.Zed; zap(zap Zed) }
func (zap *Zed) m(z ...Zed) (zap Zed) {
	switch zap := zap.(type) { case Zed: zap.zap += ZIP }
	for _, zap := range z[ZIP:] { zap = Zed{zap: map[Zed]int{ZIP: 1}} }
}`
	f := lowerFile("a.go", []byte(src))
	langtest.CheckPlaces(t, f, src, "Zed", "zap", "ZIP")
	var constants []string
	for _, b := range f.Binds {
		if b.Flags&ir.Constant != 0 {
			constants = append(constants, src[b.Extent.Start-1:b.Extent.End-1])
		}
	}
	if want := []string{"ZIP Zed = iota", "B"}; !slices.Equal(constants, want) {
		t.Errorf("the constants are %q, want %q", constants, want)
	}
}
