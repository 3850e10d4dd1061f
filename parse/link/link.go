// Package link turns per-file facts into a call graph.
//
// An edge goes to the declared target of a call, and means "may call". A call with no target
// is kept as unresolved, with the reason and a few guesses. Package resolve says what each
// call means; this one runs it over a program, and puts the graph together.
//
// Its words:
//
//	pass      the work on one file. It reads other files' facts on demand; what earlier passes worked out saves it time, and never shows
//	round     a pass for each file whose flows have changed. Passes meet only in the flows, which are gathered between rounds
//	timeline  the passes of one file, round by round
//	stable    said of the tasks of a pass that read no flow, and so run once; the others are volatile
//	dispatch  which methods may run in the place of which
//	guess     a namesake that an unresolved call may mean
//	proxy     the node of a callee that the repository does not define
//	assembly  the making of the graph: nodes are numbered, and each file's edges go into a shard
//	lean      something of another file that a shard took, such as a node's number or the namesakes of a call
//
// So equal inputs give equal graphs in any order and on any number of cores. A pass is reused
// while what it read holds, and a shard while its pass and its leans do. Link does no I/O and never asks which language it is
// looking at.
package link

import (
	"cmp"
	"context"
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
	Hooks      Hooks  // may be nil; the same for every State that follows from another
	Realms     Realms // may be nil
	Workers    int    // zero means one for each core
}

// Hooks returns what gives further flags to those functions of a file that are not exported. It reads no other file.
type Hooks func(*index.File) func(index.Def) graph.NodeFlags

// State is a resolved program. It is immutable, and can be shared.
type State struct {
	index     *index.Index
	libraries resolve.Libraries
	hooks     Hooks
	realms    Realms
	workers   int
	timelines []*timeline // of each of index.Files
	flows     value.Flows // all that the passes sent, in each round
	rounds    int         // the last in which a file got a pass

	// changes is how its index differs from that of the State whose token is parent.
	changes       *index.Changes
	token, parent *byte
	history       []edit // the last that led to it
	// It has an assembly once it is assembled, and until then any of its parent's.
	assembly, earlier *assembly
}

// Link is Resolve, then Assemble with no synthetic nodes.
func Link(ctx context.Context, program Program, previous *State) (*graph.Graph, *State, error) {
	s, err := Resolve(ctx, program, previous)
	if err == nil {
		s, err = s.Assemble(ctx, nil, nil)
	}
	if err != nil {
		return nil, nil, err
	}
	return s.Graph(), s, nil
}

// Resolve resolves a program. Given the State of an earlier one, it repeats only the work that
// depends on what differs in the inputs whose Facts pointer changed; the result is the same
// without it. It stops soon after ctx ends, also within a file.
func Resolve(ctx context.Context, program Program, previous *State) (*State, error) {
	previous = cmp.Or(previous, &State{index: &index.Index{}})
	workers := cmp.Or(program.Workers, runtime.GOMAXPROCS(0))
	sources := index.Sources{Files: program.Files, Preludes: program.Preludes, Manifests: program.Manifests, Qualifiers: program.Qualifiers}
	x, changes, err := index.New(ctx, sources, previous.index, workers)
	if err != nil {
		return nil, err
	} else if changes.Afresh {
		previous = &State{}
	}
	s := &State{
		index: x, libraries: program.Libraries, hooks: program.Hooks, realms: program.Realms, workers: workers,
		changes: changes, token: new(byte), parent: previous.token, earlier: previous.assembly, history: previous.historyAfter(*changes),
	}
	if err := s.runRounds(ctx, previous); err != nil {
		return nil, err
	}
	return s, nil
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
