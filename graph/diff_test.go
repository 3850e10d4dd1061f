package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// repeated returns a file that defines f once for each word. A word's letters stand for
// the body, and any digits for the signature.
func repeated(words string) *Graph {
	var s sketch
	s.node("a")
	for i, word := range strings.Fields(words) {
		n := s.at(strings.TrimSuffix(fmt.Sprint("a:f#", i+1), "#1"))
		n.BodyHash = uint64(digestOf(word))
		n.Describe = func() Detail { return Detail{Parameters: []Parameter{{Name: strings.Trim(word, "abcxyz")}}} }
	}
	return New(s.Data)
}

func TestNoteNeverSlides(t *testing.T) {
	const orphan = 0
	for _, c := range []struct {
		then string
		on   NodeID
		now  string
		want NodeID
	}{
		{"a", 1, "x", 1},
		{"a", 1, "", orphan},
		{"a", 1, "x a", 2},
		{"a", 1, "x y", orphan},
		{"a", 1, "a a", orphan},
		{"a b", 1, "b", orphan},
		{"a b", 2, "b", 1},
		{"a b", 1, "b a", 2},
		{"a b", 1, "b x", orphan},
		{"a b c", 2, "a x c", 2},
		{"a b c", 2, "x y c", orphan},
		{"a a", 2, "x a a", 3},
		{"a a", 2, "a", orphan},
		{"a1", 1, "b2 x1", 2},
		{"a1 b2", 1, "x2", orphan},
	} {
		got, found := repeated(c.now).Locate(repeated(c.then).AnchorOf(c.on))
		if got != c.want || found != (c.want != orphan) {
			t.Errorf("number %d of %q is %d (%v) in %q; want %d", c.on, c.then, got, found, c.now, c.want)
		}
	}
}

func TestDiffPairsRepeatsByTheirCode(t *testing.T) {
	for _, c := range []struct{ then, now, want string }{
		{"a b c", "c a b", "+ - ~"},
		{"a b", "x a b", "+a:f - ~"},
		{"a b", "b", "+ -a:f ~"},
		{"a b", "b x", "+ - ~a:f#2"},
	} {
		before, after := repeated(c.then), repeated(c.now)
		d := Compare(before, after).Nodes()
		modified := convert(d.Modified, func(m Modified) NodeID { return m.Node })
		equal(t, c.then+" to "+c.now, fmt.Sprintf("+%s -%s ~%s", idsOf(after, d.Added), idsOf(before, d.Removed), idsOf(after, modified)), c.want)
	}
}

func TestNewRoutesAgreeWithTraversals(t *testing.T) {
	for seed := range uint64(15) {
		r := rand.New(rand.NewPCG(seed, 3))
		later := randomSurface(r, 400, 900) // with more entrypoints than one pass takes
		earlier := later
		earlier.Edges = slices.DeleteFunc(slices.Clone(later.Edges), func(Edge) bool { return r.IntN(10) == 0 })
		earlier.Entrypoints, earlier.Sinks = later.Entrypoints[1:], later.Sinks[1:]
		routes := func(g *Graph) (all []string) {
			for _, n := range slices.DeleteFunc(slices.Clone(g.EntryNodes()), func(n NodeID) bool { return !g.taints(n) }) {
				for _, end := range reachable(g, n, shipped) {
					if g.SinksIn(end) != nil {
						all = append(all, fmt.Sprint(n, end))
					}
				}
			}
			slices.Sort(all)
			return all
		}
		before, after := New(earlier), New(later)
		old, x := routes(before), Compare(before, after).Exposure()
		want := slices.DeleteFunc(routes(after), func(route string) bool { return slices.Contains(old, route) })
		pathOf := after.RouteFinder()
		got := convert(x.NewRoutes[:x.FromOutside], func(r SinkRoute) string { return fmt.Sprint(r.Entry, pathOf(r).End()) })
		slices.Sort(got)
		equal(t, fmt.Sprint("seed ", seed), fmt.Sprint(got), fmt.Sprint(want))
	}
}

func TestNewRoutesLeaveOutMocksButNotTestFiles(t *testing.T) {
	build := func(change func(*sketch)) *Graph {
		var s sketch
		s.edge("a:route", Calls, "a:Store.get").Dynamic = true
		s.Entrypoints = []Entrypoint{{Node: s.node("a:route")}}
		s.Sinks = []Sink{{Node: s.node("test_a:run"), Class: "exec"}}
		change(&s)
		return New(s.Data)
	}
	before := build(func(*sketch) {})
	equal(t, "a mock", Compare(before, build(func(s *sketch) { s.edge("a:Store.get", Dispatches, "test_a:run") })).Exposure().FromOutside, 0)
	equal(t, "a direct call", Compare(before, build(func(s *sketch) { s.calls("a:route", "test_a:run") })).Exposure().FromOutside, 1)
}

func TestImpactFollowsRemovedFunctions(t *testing.T) {
	var then, now sketch
	for _, s := range []*sketch{&then, &now} {
		s.calls("a:route", "a:caller")
		s.calls("test_a:test_it", "a:caller")
		s.calls("a:other", "a:unchanged")
		s.Entrypoints = []Entrypoint{{Node: s.node("a:route")}, {Node: s.node("a:other")}}
	}
	then.calls("a:caller", "a:gone")
	now.guess("a:caller", "gone")
	g := New(now.Data)
	im := Compare(New(then.Data), g).Impact()
	spell := func(all []Affected) string {
		return fmt.Sprint(convert(all, func(a Affected) string { return fmt.Sprint(g.Nodes[a.Node].ID, " ", a.Distance, " ", a.Cause) }))
	}
	equal(t, "impact", spell(im.Callers)+spell(im.Entries)+spell(im.Tests), "[a:caller 1 a:gone][a:route 2 a:gone][test_a:test_it 2 a:gone]")
}
