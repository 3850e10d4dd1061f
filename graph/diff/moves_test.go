package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

// program is functions that call later ones. The first few are routes.
type program []routine

type routine struct {
	file, name string
	route      string
	calls      []int
	externals  []string // "run" is dangerous
}

const routeCount = 6

func randomProgram(r *rand.Rand) program {
	p := make(program, 40)
	for i := range p {
		p[i] = routine{file: fmt.Sprint("m", r.IntN(6)), name: fmt.Sprint("f", i), externals: []string{fmt.Sprint("lib", i), "log"}}
		if i < routeCount {
			p[i].route = fmt.Sprint("/", i)
		} else {
			caller := &p[r.IntN(i)]
			caller.calls = append(caller.calls, i)
		}
		if r.IntN(3) == 0 {
			p[i].externals = append(p[i].externals, "run")
		}
	}
	return p
}

// graph lists the functions in any order. As in a front end, a hash covers names.
func (p program) graph(r *rand.Rand) *graph.Graph {
	var s graphtest.Sketch
	id := func(i int) string { return p[i].file + ":" + p[i].name }
	for _, i := range r.Perm(len(p)) {
		f := p[i]
		s.Edge(f.file, graph.Contains, id(i))
		s.At(id(i)).BodyHash = graphtest.Hash(fmt.Sprint(f.name, f.route, f.externals, generic.Map(f.calls, func(j int) string { return p[j].name })))
		for _, j := range f.calls {
			s.Calls(id(i), id(j))
		}
		for _, name := range f.externals {
			if s.Calls(id(i), graph.ExternalPrefix+name); name == "run" {
				s.Sinks = append(s.Sinks, graph.Sink{Node: s.Node(id(i)), Class: "exec", Callee: name})
			}
		}
		if f.route != "" {
			s.Entrypoints = append(s.Entrypoints, graph.Entrypoint{Node: s.Node(id(i)), Method: "GET", Path: f.route})
		}
	}
	return graph.New(s.Data)
}

func (p program) paths() (all [][2]int) {
	var visit func(route, i int)
	visit = func(route, i int) {
		if pair := [2]int{route, i}; slices.Contains(p[i].externals, "run") && !slices.Contains(all, pair) {
			all = append(all, pair)
		}
		for _, j := range p[i].calls {
			visit(route, j)
		}
	}
	for i, f := range p {
		if f.route != "" {
			visit(i, i)
		}
	}
	return all
}

// TestMovesNeitherAddNorHidePaths knows each function by its position, which no move changes.
func TestMovesNeitherAddNorHidePaths(t *testing.T) {
	found := 0
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 4))
		then := randomProgram(r)
		now := slices.Clone(then)
		for i := range now {
			f := &now[i]
			if f.file < fmt.Sprint("m", seed%7) {
				f.file = "pkg." + f.file
			}
			if r.IntN(4) == 0 {
				f.file = fmt.Sprint("other", r.IntN(3))
			}
			if r.IntN(3) == 0 {
				f.name += "_renamed"
			}
			if r.IntN(4) == 0 {
				f.externals = append(slices.Clip(f.externals), "trace")
			}
		}
		wantEntries := 0
		switch f := &now[r.IntN(routeCount)]; seed % 4 {
		case 1:
			f.calls = append(slices.Clip(f.calls), routeCount+r.IntN(len(now)-routeCount))
		case 2:
			f.externals = append(slices.Clip(f.externals), "run")
			if slices.Contains(f.externals[:len(f.externals)-1], "run") {
				f.externals = f.externals[:len(f.externals)-1]
			}
		case 3:
			twin := *f
			twin.file, twin.route, wantEntries = "copy", "/copy", 1
			now = append(now, twin)
		}
		var want []string
		for _, pair := range now.paths() {
			if !slices.Contains(then.paths(), pair) {
				want = append(want, now[pair[0]].name+" "+now[pair[1]].name)
			}
		}
		c := Compare(then.graph(r), now.graph(r))
		got := generic.Map(c.Exposure().NewRoutes, func(r SinkRoute) string { return c.After.Node(r.Entry).Name + " " + c.After.Node(r.Sink.Node).Name })
		slices.Sort(want)
		slices.Sort(got)
		graphtest.Equal(t, fmt.Sprint("seed ", seed), fmt.Sprint(got, c.Entrypoints().NewWaysIn()), fmt.Sprint(want, wantEntries))
		found += len(want)
	}
	if found < 100 {
		t.Errorf("only %d paths were new", found)
	}
}

func TestTrustFallsInAMove(t *testing.T) {
	build := func(id string, trust graph.Trust) *graph.Graph {
		var s graphtest.Sketch
		s.At(id).BodyHash = 1
		s.Entrypoints, s.Sinks = []graph.Entrypoint{{Node: s.Node(id), Trust: trust}}, []graph.Sink{{Node: s.Node(id), Class: "exec"}}
		return graph.New(s.Data)
	}
	for trust, want := range map[graph.Trust]string{graph.TrustedInternal: "0 0", graph.UntrustedExternal: "1 1"} {
		c := Compare(build("a:f", graph.TrustedInternal), build("b:f", trust))
		graphtest.Equal(t, trust.String(), fmt.Sprint(c.Entrypoints().NewWaysIn(), c.Exposure().FromOutside), want)
	}
}
