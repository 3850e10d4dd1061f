package link

import (
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// maxHistory is how many edits back a State knows what changed.
const maxHistory = 32

// edit is how a State differs from the one whose token is parent.
type edit struct {
	parent  *byte
	changes *index.Changes
}

// historyAfter returns the last edits of a State that follows s.
func (s *State) historyAfter(changes index.Changes) []edit {
	if s.token == nil {
		return nil
	}
	changes.Positions = index.Positions{}
	return append(slices.Clone(s.history[max(0, len(s.history)-maxHistory+1):]), edit{s.token, &changes})
}

// Readings is what a function has made of some files of a State. Unlike Answers, they are made
// when they are needed, and outlast several edits. One goroutine may use them.
type Readings[T any] struct {
	state  *State
	read   func(resolve.Resolver, *index.File) T
	byFile map[*index.File]reading[T]
}

type reading[T any] struct {
	result T
	reads  resolve.Reads
}

// NewReadings starts with those of earlier, which may be nil, that still hold. They must be by the same function.
func NewReadings[T any](s *State, read func(resolve.Resolver, *index.File) T, earlier *Readings[T]) *Readings[T] {
	now := &Readings[T]{s, read, map[*index.File]reading[T]{}}
	if earlier == nil {
		return now
	}
	since := len(s.history)
	if earlier.state.token != s.token {
		if since = slices.IndexFunc(s.history, func(e edit) bool { return e.parent == earlier.state.token }); since < 0 {
			return now
		}
	}
	for _, f := range s.Files() {
		old, ok := earlier.byFile[f]
		if ok && old.reads.Flows.Hold(s.flows) && !slices.ContainsFunc(s.history[since:], func(e edit) bool { return e.changes.AffectAll(old.reads.Index) }) {
			now.byFile[f] = old
		}
	}
	return now
}

// Of returns the results for some distinct files. It makes those that it lacks, on all cores.
func (r *Readings[T]) Of(ctx context.Context, files []*index.File) ([]T, error) {
	all := make([]reading[T], len(files))
	team, release := r.state.newTeam(ctx)
	defer release()
	index.Each(len(files), r.state.workers, func(worker, i int) {
		var ok bool
		if all[i], ok = r.byFile[files[i]]; !ok && ctx.Err() == nil {
			runner := team(worker)
			runner.Begin(files[i], r.state.flows)
			all[i].result = r.read(runner.Resolver(), files[i])
			all[i].reads = runner.End()
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	results := make([]T, len(files))
	for i, f := range files {
		r.byFile[f], results[i] = all[i], all[i].result
	}
	return results, nil
}
