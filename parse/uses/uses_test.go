package uses_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
)

func spell(u graph.Use) string {
	within := ""
	if u.Within != nil {
		within = u.Within.ID
	}
	return fmt.Sprint(u.Place, u.Role, u.Confidence, " in ", u.Holder.ID, " ", within)
}

// all returns every use, by its target's id.
func (r *repository) all() map[string][]string {
	byTarget := map[string][]string{}
	if err := r.All(r.Context(), func(uses []graph.Use) error {
		for _, u := range uses {
			byTarget[u.Target.ID] = append(byTarget[u.Target.ID], spell(u))
		}
		return nil
	}); err != nil {
		r.Fatal(err)
	}
	return byTarget
}

// Of reads only the files that spell a name or an alias of it, and All reads every file.
func TestNoUseHidesBehindAnAlias(t *testing.T) {
	for _, suite := range []string{"uses", "resolve"} {
		eachCase(t, suite, func(t *testing.T, archive *txtar.Archive) {
			r := open(t, archive)
			all, declared := r.all(), r.declarations()
			for id, n := range declared {
				var got []string
				found := r.of(n)
				for _, u := range found.Uses {
					got = append(got, spell(u))
				}
				for _, whole := range declared { // All gives the uses of a type to one of its parts
					if all[id] == nil && n.Kind.IsType() && whole.Kind.IsType() && slices.Contains(found.Declarations, r.Declaration(whole)) {
						id = whole.ID
					}
				}
				if !slices.Equal(got, all[id]) {
					t.Errorf("%s\n only by name: %q\nonly among all: %q", id, without(got, all[id]), without(all[id], got))
				}
			}
		})
	}
}

func TestUsesAfterEditsAndAfterReopeningAreThoseOfAFreshScan(t *testing.T) {
	eachCase(t, "uses", func(t *testing.T, archive *txtar.Archive) {
		r, random := open(t, archive), rand.New(rand.NewPCG(1, 2))
		for range 4 {
			f := archive.Files[random.IntN(len(archive.Files))]
			lines := bytes.SplitAfter(f.Data, []byte("\n"))
			at := random.IntN(len(lines))
			r.files[f.Name] = &fstest.MapFile{Data: bytes.Join(slices.Replace(lines, at, at+random.IntN(2), []byte("\n")), nil)}
			r.scan()
			fresh, reopened := &repository{T: t, files: r.files}, &repository{T: t, files: r.files}
			reopened.result = parse.Restore("auto", graph.New(r.result.Graph.Data()), r.result.Inputs())
			fresh.scan()
			reopened.scan()
			for _, other := range []*repository{r, reopened} {
				if got, want := other.all(), fresh.all(); !maps.EqualFunc(got, want, slices.Equal) {
					t.Fatalf("after an edit at %s:%d\n got %q\nwant %q", f.Name, at+1, got, want)
				}
			}
		}
	})
}

func TestAUseHasTheNodeAndTheSymbolAroundIt(t *testing.T) {
	r := open(t, txtar.Parse([]byte(`-- a.go --
package a
const Step = 1
const Timeout = 3 * Step
type Clock struct { ticks [Step]int }
func Wait() { go func() { _ = Step }() }
`)))
	want := []string{"{a.go 3 20} read certain in a a:Timeout", "{a.go 5 30} read certain in a:Wait "}
	if got := r.all()["a:Step"]; len(without(want, got)) > 0 {
		t.Errorf("got %q", got)
	}
}
