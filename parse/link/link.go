// Package link turns per-file facts into a call graph.
//
// An edge goes to the declared target of a call, and means "may call". Types come
// from declarations where there are any; elsewhere values are followed through
// assignments, arguments, returns and fields, and the edge is marked as inferred.
// A call with no target is kept as unresolved, with the reason and a few guesses.
// Reflection, computed names and code made by macros are not followed.
//
// Each file is resolved in a pass of its own, which reads other files' facts on
// demand and shares nothing that it computes. Passes meet only in the flow table,
// which is rebuilt between rounds. So equal inputs give equal graphs in any order
// and on any number of cores, and a pass can be reused while what it read holds.
//
// Link does no I/O and never asks which language it is looking at.
package link

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Input is the facts of one file.
type Input struct {
	Path     string // for a prelude file, its name in the archive
	Language *ir.Language
	Facts    *ir.File
}

// Program is everything that a graph depends on. Order does not matter.
type Program struct {
	Files     []Input
	Preludes  []Input           // the lowered Prelude of each family among Files
	Manifests map[string][]byte // UTF-8 content by path, for all families
	Watcher   ir.Watcher        // may be nil; the same for every Link that shares a State
	Workers   int               // zero means one for each core
}

// State is what one Link leaves for the next. It is immutable, and can be shared.
type State struct {
	index  *index
	passes map[*file]*pass // the last of each
	// Observations is what the program's Watcher asked for, outside test code, file by file.
	Observations []ir.Observation
}

// Fault is the reason of a diagnostic for a place that the linker failed on.
const Fault = "resolver fault"

// maxRounds bounds how many times flows can reveal further flows. Passing a value
// along takes no round; only calling a method on it, or storing into it, does.
const maxRounds = 4

// Link resolves a program. It fills the nodes, edges, raises, resolution and diagnostics of the
// result. Given the state of an earlier Link, it repeats only the work that depends
// on inputs whose Facts pointer changed; the result is the same without it.
func Link(ctx context.Context, program Program, previous *State) (graph.Data, *State, error) {
	if previous == nil {
		previous = &State{index: &index{}}
	}
	workers := cmp.Or(program.Workers, runtime.GOMAXPROCS(0))
	x, changes := newIndex(program, previous.index, workers)
	latest := make([]*pass, len(x.files))
	evaluators := make([]*evaluator, workers)
	var table flows
	for round := 1; ; round++ {
		var progress atomic.Bool
		each(len(x.files), workers, func(worker, i int) {
			f := x.files[i]
			if ctx.Err() != nil || latest[i] != nil && latest[i].agrees(table) {
				return
			}
			progress.Store(true)
			p := reusable(previous.passes[f], latest[i], changes, table)
			if p == nil {
				if evaluators[worker] == nil {
					evaluators[worker] = newEvaluator(x)
				}
				p = evaluators[worker].run(f, table, latest[i])
			}
			latest[i] = p
		})
		if err := ctx.Err(); err != nil {
			return graph.Data{}, nil, err
		}
		if !progress.Load() || round == maxRounds {
			break
		}
		table = newFlows(latest)
	}
	state := &State{index: x, passes: make(map[*file]*pass, len(x.files))}
	for i, f := range x.files {
		state.passes[f] = latest[i]
	}
	var data graph.Data
	data, state.Observations = assemble(x, latest, workers)
	data.Diagnostics = append(data.Diagnostics, x.manifestFaults()...)
	return data, state, nil
}

// reusable returns the pass, of an earlier link's, that would follow before, or nil.
func reusable(last, before *pass, changes *changes, table flows) *pass {
	for p := last; p != nil; p = p.before {
		if p.before == before && p.agrees(table) && !changes.affect(p) {
			return p
		}
	}
	return nil
}

// each calls do for every index below n, on that many workers. A panic in one of them
// is raised again on the caller's goroutine, where it can be recovered.
func each(n, workers int, do func(worker, i int)) {
	var next atomic.Int64
	var running sync.WaitGroup
	var fault atomic.Pointer[string]
	for worker := range min(workers, n) {
		running.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					fault.Store(new(fmt.Sprint(cause)))
				}
			}()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(worker, i)
			}
		})
	}
	running.Wait()
	if cause := fault.Load(); cause != nil {
		panic(*cause)
	}
}
