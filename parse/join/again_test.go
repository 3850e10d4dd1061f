package join_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/join"
)

// change does something at random to a system that began with some files, and says what.
func (s *system) change(random *rand.Rand, files []txtar.File) string {
	f, names := files[random.IntN(len(files))], slices.Sorted(maps.Keys(s.files))
	name, lines := names[random.IntN(len(names))], bytes.SplitAfter(f.Data, []byte("\n"))
	line := random.IntN(len(lines))
	switch random.IntN(12) {
	case 0:
		s.closed[name] = true
		return "closing " + name
	case 1:
		clear(s.closed)
		return "opening all"
	case 2:
		s.asker = name
		return "asking " + name
	case 3:
		delete(s.scanned, name)
		return "scanning afresh " + name
	case 4:
		s.put(f.Name, nil)
		return "removing " + f.Name
	case 5:
		s.put(f.Name, bytes.Join(slices.Delete(lines, line, line+1), nil))
		return fmt.Sprint("deleting line ", line+1, " of ", f.Name)
	case 6:
		s.put(f.Name, bytes.Join(slices.Insert(lines, line, lines[line]), nil))
		return fmt.Sprint("repeating line ", line+1, " of ", f.Name)
	case 7:
		s.put(f.Name, slices.Concat([]byte("\n"), f.Data))
		return "shifting " + f.Name
	case 8:
		_, path, _ := strings.Cut(f.Name, "/")
		s.put(name+"/"+path, f.Data)
		return "copying " + f.Name + " to " + name
	}
	for _, f := range files {
		if strings.HasPrefix(f.Name, name+"/") {
			s.put(f.Name, f.Data)
		}
	}
	return "restoring " + name
}

func TestRandomChangesGiveAFreshJoin(t *testing.T) {
	check := func(t *testing.T, files []txtar.File) {
		s, random := newSystem(files), rand.New(rand.NewPCG(1, uint64(len(files))))
		for step := range 60 {
			earlier := s.join(t)
			spelled, what := spell(earlier), s.change(random, files)
			if random.IntN(3) == 0 {
				what += " and " + s.change(random, files)
			}
			if s.checkFresh(t, fmt.Sprint("step ", step, ", ", what)); spell(earlier) != spelled {
				t.Fatalf("%s changed the graph before it", what)
			}
		}
	}
	cases(t, func(t *testing.T, archive *txtar.Archive) { check(t, archive.Files) })
	web := shape{name: "web", imports: func(i int) []int { return []int{(i + 2) % 7, (i + 4) % 7}[:i%3] }, asks: shapeNamed("hosts").asks}
	for _, shape := range []shape{web, shapeNamed("chain"), shapeNamed("pairs"), shapeNamed("rivals")} {
		t.Run(shape.name, func(t *testing.T) { check(t, shape.files(7)) })
	}
}

// TestEdgesFollowAChangeElsewhere adds one file, which decides an edge of a file in another repository.
func TestEdgesFollowAChangeElsewhere(t *testing.T) {
	const system = `
-- kit/kit/__init__.py --
def connect(handle): return handle.unknown
class Hooks:
    def add(self, hook): self.hook = hook
hooks = Hooks()
-- kit/kit/more.py --
def more(): ...
-- extra/extra/__init__.py --
class Disk:
    def settle(self): ...
-- mid/mid/__init__.py --
def nothing(): ...
-- plugin/plugin/__init__.py --
import kit, extra
def react(): ...
kit.hooks.add(react)
-- app/run.py --
import kit, mid
from kit.more import more
def guess(handle): kit.connect(handle).settle()
def call(): more()
-- app/events.py --
import kit
def fire(): kit.hooks.hook()
`
	for _, c := range []struct {
		file, content, edge string
		with                bool // the edge is there with the file, and else without it
	}{
		{"mid/mid/uses.py", "import extra", "@app/run:guess -> @extra/extra:Disk.settle calls uncertain", true},
		{"mid/mid/uses.py", "import plugin", "@app/events:fire -> @plugin/plugin:react calls inferred", true},
		{"fork/kit/more.py", "def more(): ...", "@app/run:call -> @kit/kit.more:more calls certain", false},
	} {
		s := newSystem(txtar.Parse([]byte(system)).Files)
		s.put("fork/pyproject.toml", []byte("[project]\nname = \"kit.more\"\n"))
		for _, content := range [][]byte{nil, []byte(c.content), nil} {
			s.put(c.file, content)
			s.checkFresh(t, fmt.Sprintf("%q in %s", content, c.file))
			if got := crossings(s.join(t).Graph); slices.Contains(got, c.edge) != (c.with == (content != nil)) {
				t.Errorf("with %q in %s, %s is wrong among\n%s", content, c.file, c.edge, strings.Join(got, "\n"))
			}
		}
	}
}

func TestAnEditJoinsOnlyWhatChanged(t *testing.T) {
	for _, name := range []string{"pairs", "star", "chain"} {
		var works []join.Work
		for _, count := range []int{4, 16} {
			s := newSystem(shapeNamed(name).files(count))
			before := s.join(t).Graph
			s.joiner.Work()
			s.put("r1/use.go", slices.Concat(s.files["r1"]["use.go"].Data, []byte("func Added() { d0.Open() }\n")))
			after := s.join(t).Graph
			works = append(works, s.joiner.Work())

			if !slices.Contains(crossings(after), "@r1/use:Added -> @r0/disk:Open calls certain") {
				t.Errorf("%s: the new call is not among %q", name, crossings(after))
			}
			for n, node := range before.Nodes() {
				if !strings.HasPrefix(node.ID, "@r1/") && after.Node(n) != node {
					t.Errorf("%s: %s was copied or numbered again", name, node.ID)
				}
			}
			for _, shard := range before.Parts().Shards {
				if len(shard.Edges) > 0 && !slices.Contains(after.Parts().Shards, shard) {
					if from := before.Node(shard.Edges[0].From); !strings.HasPrefix(from.ID, "@r1/") {
						t.Errorf("%s: the shard of %s was copied again", name, from.ID)
					}
				}
			}
		}
		if w := works[0]; w != works[1] || w.Surveyed != 1 || w.Linked != 1 || w.Numbered != 1 {
			t.Errorf("%s: an edit took %+v among few repositories, and %+v among many", name, w, works[1])
		}
	}
}

func TestOpeningOneMoreLeavesTheOthersAlone(t *testing.T) {
	s := newSystem(shapeNamed("pairs").files(9))
	s.closed["r8"] = true
	s.join(t)
	s.joiner.Work()
	clear(s.closed)
	s.join(t)
	if w := s.joiner.Work(); w.Surveyed != filesEach || w.Linked != 0 || w.Numbered != 1 || w.Translated != 0 {
		t.Errorf("it took %+v", w)
	}
}

// fuse is a context that is cancelled when it has been asked some number of times whether it is.
type fuse struct {
	context.Context
	left atomic.Int64
	blow func()
}

func (f *fuse) Err() error {
	if f.left.Add(-1) == 0 {
		f.blow()
	}
	return f.Context.Err()
}

func TestAJoinStopsWhereverItIsCancelled(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that no work is under way beside the check
	star := shapeNamed("star")
	star.asks = shapeNamed("hosts").asks
	s := newSystem(star.files(4))
	s.closed["r3"] = true
	few := s.repositories(t)
	clear(s.closed)
	all, want := s.repositories(t), spell(s.join(t))

	for _, earlier := range [][]join.Repository{nil, few} {
		stoppedAfter := map[join.Work]bool{}
		for checks := int64(1); ; checks++ {
			j := new(join.Joiner)
			if _, err := j.Join(t.Context(), earlier); err != nil {
				t.Fatal(err)
			}
			j.Work()
			ctx, cancel := context.WithCancel(t.Context())
			f := &fuse{Context: ctx, blow: func() { stoppedAfter[j.Work()] = true; cancel() }}
			f.left.Store(checks)
			_, err := j.Join(f, all)
			if cancel(); f.left.Load() > 0 {
				stoppedAfter[j.Work()] = true
				break
			}
			if w := j.Work(); !errors.Is(err, context.Canceled) || w != (join.Work{}) {
				t.Fatalf("cancelled at check %d, the join gave %v after %+v more", checks, err, w)
			}
			if checks%5 == 0 {
				if again, err := j.Join(t.Context(), all); err != nil || spell(again) != want {
					t.Fatalf("after it was cancelled at check %d, the join differs, with error %v", checks, err)
				}
			}
		}
		// It can be stopped before each piece of work.
		var total int64
		for w := range stoppedAfter {
			total = max(total, w.Surveyed+w.Linked+w.Numbered+w.Translated+w.Copied)
		}
		if int64(len(stoppedAfter)) != total+1 {
			t.Errorf("%d pieces of work have only %d places to stop", total, len(stoppedAfter))
		}
	}
}
