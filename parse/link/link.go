// Package link turns per-file facts into a call graph.
//
// An edge goes to the declared target of a call, and means "may call". A call with no target
// is kept as unresolved, with the reason and a few guesses. Package resolve says what each
// call means; this one runs it over a program, and puts the graph together.
//
// Its words:
//
//	pass      the work on one file. It reads other files' facts on demand, and shares nothing that it computes
//	round     a pass for each file whose flows have changed. Passes meet only in the flows, which are gathered between rounds
//	stable    said of the tasks of a pass that read no flow, and so run once; the others are volatile
//	dispatch  which methods may run in the place of which
//	guess     a namesake that an unresolved call may mean
//	proxy     the node of a callee that the repository does not define
//
// So equal inputs give equal graphs in any order and on any number of cores, and a pass can
// be reused while what it read holds. Link does no I/O and never asks which language it is
// looking at.
package link

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Input is the facts of one file.
type Input = index.Input

// Program is everything that a graph depends on. Order does not matter.
type Program struct {
	Files     []Input
	Preludes  []Input           // the lowered prelude of each family among Files
	Manifests map[string][]byte // UTF-8 content by path, for all families
	Libraries resolve.Libraries // may be nil; the same for every State that follows from another
	// Qualifiers gives a language's part of ir.Project.Qualifiers, by its key. It may be nil.
	Qualifiers func(language string) []string
	Workers    int // zero means one for each core
}

// State is a resolved program. It is immutable, and can be shared.
type State struct {
	index     *index.Index
	libraries resolve.Libraries
	workers   int
	flows     value.Flows // all that the last passes sent
	passes    []*pass     // the last of each of index.Files
	nodes     []*fileNodes
	unsettled []graph.Omission

	// changes is how its index differs from that of the State whose token is parent.
	changes       *index.Changes
	token, parent *byte
}

// These bound how many times flows can reveal further flows. Passing a value along takes no
// round; only calling a method on it, or storing into it, does. A file whose calls could still
// change after its last round gets a diagnostic.
const (
	maxRounds = 12
	// A file with more than manyTasks that read flows, such as a bundled library, has fewRounds.
	manyTasks, fewRounds = 1000, 4
)

// rounds returns the last round in which the file of p may get a pass.
func (p *pass) rounds() int {
	if len(p.tasks) > manyTasks {
		return fewRounds
	}
	return maxRounds
}

// Link is Resolve, then State.Graph with no synthetic nodes.
func Link(ctx context.Context, program Program, previous *State) (graph.Data, *State, error) {
	s, err := Resolve(ctx, program, previous)
	if err != nil {
		return graph.Data{}, nil, err
	}
	data, _ := s.Graph(nil)
	return data, s, nil
}

// Resolve resolves a program. Given the State of an earlier one, it repeats only the work that
// depends on inputs whose Facts pointer changed; the result is the same without it. It stops
// soon after ctx ends, also within a file.
func Resolve(ctx context.Context, program Program, previous *State) (*State, error) {
	if previous == nil {
		previous = &State{index: &index.Index{}}
	}
	s := &State{libraries: program.Libraries, workers: cmp.Or(program.Workers, runtime.GOMAXPROCS(0)), token: new(byte), parent: previous.token}
	s.index, s.changes = index.New(index.Sources{Files: program.Files, Preludes: program.Preludes, Manifests: program.Manifests, Qualifiers: program.Qualifiers}, previous.index, s.workers)
	s.passes, s.nodes = make([]*pass, len(s.index.Files)), make([]*fileNodes, len(s.index.Files))
	earlier := make(map[*index.File]int, len(previous.passes))
	for i, f := range previous.index.Files {
		earlier[f] = i
	}
	team, release := s.newTeam(ctx)
	defer release()
	for round := 1; ; round++ {
		var progress atomic.Bool
		index.Each(len(s.passes), s.workers, func(worker, i int) {
			f, latest := s.index.Files[i], s.passes[i]
			if ctx.Err() != nil || latest != nil && (round > latest.rounds() || latest.reads.Flows.Hold(s.flows)) {
				return
			}
			progress.Store(true)
			if at, ok := earlier[f]; ok {
				s.passes[i], s.nodes[i] = s.reusable(previous.passes[at], latest), previous.nodes[at]
			} else if s.passes[i] = nil; latest == nil {
				s.nodes[i] = nodesOf(f)
			}
			if s.passes[i] == nil {
				s.passes[i] = team(worker).run(f, s.flows, latest)
			}
		})
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !progress.Load() {
			s.noteUnsettled()
			return s, nil
		}
		s.flows = s.gather()
	}
}

// newTeam returns the function that gives each worker its runner.
func (s *State) newTeam(ctx context.Context) (team func(worker int) *runner, release func() bool) {
	stopped, runners := new(atomic.Bool), make([]*runner, s.workers)
	return func(worker int) *runner {
		if runners[worker] == nil {
			runners[worker] = &runner{Evaluator: resolve.NewEvaluator(s.index, s.libraries, stopped), stopped: stopped}
		}
		return runners[worker]
	}, context.AfterFunc(ctx, func() { stopped.Store(true) })
}

// gather returns all that the passes sent.
func (s *State) gather() value.Flows {
	flows := make(value.Flows, len(s.flows))
	for _, p := range s.passes {
		for _, out := range p.outputs() {
			for _, f := range out.flows {
				flows.Add(f)
			}
		}
	}
	return flows
}

// noteUnsettled reports the files whose last pass did not see the final flows.
func (s *State) noteUnsettled() {
	for _, p := range s.passes {
		if !p.reads.Flows.Hold(s.flows) {
			s.unsettled = append(s.unsettled, graph.Omission{
				Path: p.file.Path, Reason: resolve.BoundReached,
				Detail: fmt.Sprintf("values were still flowing into it after %d rounds, so its inferred calls may lack callees", p.rounds()),
			})
		}
	}
}

// reusable returns the pass, of an earlier State's, that would follow before, or nil.
func (s *State) reusable(last, before *pass) *pass {
	for p := last; p != nil; p = p.before {
		if p.before == before && s.holds(p.reads) {
			return p
		}
	}
	return nil
}

// holds reports whether what was read of the parent State is the same in s.
func (s *State) holds(r resolve.Reads) bool {
	return r.Flows.Hold(s.flows) && !s.changes.Affect(r.Index)
}
