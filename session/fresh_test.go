package session

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
)

// editor makes random edits, over so few names that they often collide.
type editor struct {
	*fixture
	*rand.Rand
}

func (e editor) pick(from ...string) string { return from[e.IntN(len(from))] }

func (e editor) folder() string { return e.pick("x", "y", "x/y", "x/y/z", "vendor") }

func (e editor) file() string {
	return filepath.Join(e.pick("", e.folder(), e.folder()), e.pick("f.go", "g.go"))
}

// edit returns what it did. Renames and removals of what is not there fail harmlessly.
func (e editor) edit() string {
	name, other := e.file(), e.file()
	var content string
	switch e.IntN(10) {
	case 0:
		name, other = e.folder(), e.folder()
		fallthrough
	case 1:
		return fmt.Sprint("rename ", name, " ", other, " ", os.Rename(filepath.Join(e.root, name), filepath.Join(e.root, other)))
	case 2:
		name = e.pick(name, name, e.folder())
		return fmt.Sprint("remove ", name, " ", os.RemoveAll(filepath.Join(e.root, name)))
	case 3:
		name = filepath.Join(filepath.Dir(name), e.pick(".gitignore", ".trailmarkignore"))
		content = e.pick("", "f.go", "y/", "!f.go", "!vendor/", "!/y/g.go")
	case 4:
		name, content = filepath.Join(filepath.Dir(name), "go.mod"), "module "+e.pick("m", "n")
	default: // all of one size
		content = fmt.Sprintf("package p\nimport q %q\nfunc %s() { %s(); q.%s() }\n",
			e.pick("m/x", "m/y", "n/x"), e.pick("F", "G"), e.pick("A", "F", "G"), e.pick("F", "G"))
	}
	e.write(name, content)
	return fmt.Sprintf("write %s %q", name, content)
}

func document(t *testing.T, state *State, err error) string {
	t.Helper()
	var text strings.Builder
	check(t, err)
	check(t, graphjson.Write(&text, state.Overlay(), graphjson.Header{}))
	return text.String()
}

func TestAnyEditsGiveTheGraphOfAFreshScan(t *testing.T) {
	for seed := range uint64(4) {
		e := editor{newFixture(t), rand.New(rand.NewPCG(seed, 0))}
		e.config.Watch = seed > 0
		r := e.registry()
		s := e.open(r, Options{})
		var history []string
		for range 60 {
			for range 1 + e.IntN(3) {
				history = append(history, e.edit())
			}
			if e.IntN(15) == 0 {
				r.Shutdown()
				s, history = e.open(r, Options{Save: e.IntN(2) == 0}), append(history, "reopen")
			}
			state, err := s.State(t.Context())
			got := document(t, state, err)
			state, err = r.Analyze(t.Context(), Options{Path: e.root})
			if want := document(t, state, err); got != want {
				t.Fatalf("seed %d, after\n%s\n got %s\nwant %s", seed, strings.Join(history, "\n"), got, want)
			}
		}
	}
}

func TestEachCallerSeesItsOwnEdit(t *testing.T) {
	f := newFixture(t)
	s := f.open(f.registry(), Options{})
	var callers sync.WaitGroup
	for caller := range 4 {
		callers.Go(func() {
			for round := range 10 {
				path, name := fmt.Sprint(caller, ".go"), fmt.Sprintf("F%d_%d", caller, round)
				f.define(path, name)
				state, err := s.State(t.Context())
				if err == nil {
					_, err = state.Lines(path) // fails unless the state has this very text
				}
				if err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		})
	}
	callers.Wait()
}
