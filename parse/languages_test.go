package parse

import (
	"fmt"
	"testing"
	"testing/fstest"
)

func TestAHeaderIsReadAsWhatItIs(t *testing.T) {
	fsys := fstest.MapFS{"a.c": {Data: []byte("int f(void);")}, "b.h": {Data: []byte("class B {};")}, "c.h": {Data: []byte("struct c;")}}
	var previous *Result
	check := func(option, want string) {
		t.Helper()
		selection, err := Select(option)
		if err != nil {
			t.Fatal(err)
		}
		if previous, err = Scan(t.Context(), fsys, Options{Languages: selection}, previous); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(previous.Graph.Files()); got != want {
			t.Errorf("with %s the files are %s, want %s", option, got, want)
		}
	}
	check("auto", "[{a.c c} {b.h cpp} {c.h c}]")
	check("c", "[{a.c c} {c.h c}]")
	check("cpp", "[{b.h cpp} {c.h c}]")
	check("auto", "[{a.c c} {b.h cpp} {c.h c}]")
	previous = Restore(auto, previous.Graph, previous.Inputs())
	fsys["c.h"] = &fstest.MapFile{Data: []byte("namespace c {}")}
	check("auto", "[{a.c c} {b.h cpp} {c.h cpp}]")
}
