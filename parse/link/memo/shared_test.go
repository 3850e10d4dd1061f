package memo

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"sync/atomic"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/python"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// A puzzle is cells that read each other, the index and the pass, as a resolver's do.
type puzzle []piece

type piece struct {
	home           *index.File
	reads          []int
	personal, flow bool
}

func newPuzzle(random *rand.Rand, files []*index.File) puzzle {
	p := make(puzzle, 150)
	for i := range p {
		p[i] = piece{personal: random.IntN(60) == 0, flow: random.IntN(60) == 0}
		if random.IntN(8) == 0 {
			p[i].home = files[random.IntN(len(files))]
		}
		for range min(i, random.IntN(4)) {
			p[i].reads = append(p[i].reads, random.IntN(i))
		}
		if random.IntN(40) == 0 { // perhaps a cycle
			p[i].reads = append(p[i].reads, random.IntN(len(p)))
		}
	}
	return p
}

// solver counts the cells that it works out.
type solver struct {
	Cells
	computed int
}

func newSolver() *solver {
	return &solver{Cells: Cells{Stopped: new(atomic.Bool), View: new(index.View)}}
}

func (s *solver) solve(p puzzle, i int) value.Set {
	return s.In(p[i].home, 0, uint64(i), func() value.Set {
		s.computed++
		s.View.Unit(fmt.Sprint(i))
		v := value.Value{Kind: value.Constant, Position: int32(i)}
		for _, other := range p[i].reads {
			for _, got := range s.solve(p, other) {
				v.Identity = value.Identity(index.Mix(uint64(v.Identity), got.Hash))
			}
		}
		if p[i].personal {
			s.Personal()
			v.Name = s.View.File.Path
		}
		if p[i].flow {
			s.Inflow(value.Slot(i))
		}
		return value.One(v)
	})
}

// pass returns all that can be seen of a pass whose tasks are random, and start near the limits.
func (s *solver) pass(p puzzle, x *index.Index, f *index.File, seed uint64) (seen []string, dependencies map[uint64]bool) {
	random := rand.New(rand.NewPCG(seed, 1))
	s.View.Begin(x, f)
	s.Begin(value.Flows{})
	for range 12 {
		s.BeginTask()
		s.fuel, s.depth = random.IntN(120), maxNesting-random.Int32N(60)
		for _, v := range s.solve(p, random.IntN(len(p))) {
			seen = append(seen, fmt.Sprint(v.Hash))
		}
		seen = append(seen, fmt.Sprint(s.Trace, s.fuel))
	}
	dependencies = map[uint64]bool{}
	for _, d := range reflect.ValueOf(s.View.End()).FieldByName("dependencies").Seq2() {
		dependencies[d.Uint()] = true
	}
	return append(seen, fmt.Sprint(s.End())), dependencies
}

func TestEarlierPassesSaveWorkAndDoNotShow(t *testing.T) {
	var inputs []index.Input
	for _, name := range []string{"a.py", "b.py", "c.py"} {
		inputs = append(inputs, index.Input{Path: name, Language: python.Language, Facts: python.Language.Lower(name, nil)})
	}
	x, _, _ := index.New(t.Context(), index.Sources{Files: inputs}, &index.Index{}, 1)
	var with, without int
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		p, used, fresh := newPuzzle(random, x.Files), newSolver(), newSolver()
		for pass := range 20 {
			f, tasks := x.Files[pass%len(x.Files)], random.Uint64()
			fresh.shared = shared{}
			got, gotReads := used.pass(p, x, f, tasks)
			want, wantReads := fresh.pass(p, x, f, tasks)
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotReads, wantReads) {
				t.Fatalf("seed %d, pass %d:\n got %v, %v\nwant %v, %v", seed, pass, got, gotReads, want, wantReads)
			}
		}
		with, without = with+used.computed, without+fresh.computed
	}
	if with > without*3/4 {
		t.Errorf("%d cells were worked out with sharing, and %d without", with, without)
	}
}
