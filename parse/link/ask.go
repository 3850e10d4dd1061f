package link

import (
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// Reader makes something of one file, by asking a resolver. It is given the rows of f.Sites
// that call something Watched. Its result must depend on nothing else.
type Reader[T any] func(r resolve.Resolver, f *index.File, watched []int32) T

// Answers is what a Reader made of each file of a State. It is immutable.
type Answers[T any] struct {
	// ByFile is in the order of the files' paths.
	ByFile []T

	state *byte
	kept  map[*index.File]answer
}

// answer is where a file's result is in ByFile, and what it leaned on.
type answer struct {
	at      int
	reads   resolve.Reads
	watched []int32
}

// Ask runs a Reader on every file, on all cores. From earlier, which may be nil, it takes the
// results that still hold, if those are the same Reader's of the State that s was made from.
func Ask[T any](ctx context.Context, s *State, read Reader[T], earlier *Answers[T]) (*Answers[T], error) {
	if earlier == nil || earlier.state != s.parent {
		earlier = &Answers[T]{}
	}
	results, answers := make([]T, len(s.passes)), make([]answer, len(s.passes))
	team, release := s.newTeam(ctx)
	defer release()
	index.Each(len(s.passes), s.workers, func(worker, i int) {
		p := s.passes[i]
		watched := p.stable.Watched
		if len(p.volatile.Watched) > 0 {
			watched = slices.Sorted(slices.Values(slices.Concat(watched, p.volatile.Watched)))
		}
		if old, ok := earlier.kept[p.file]; ok && s.holds(old.reads) && slices.Equal(old.watched, watched) {
			results[i], answers[i] = earlier.ByFile[old.at], answer{i, old.reads, watched}
		} else if ctx.Err() == nil {
			r := team(worker)
			r.Begin(p.file, s.flows)
			results[i] = read(r.Resolver(), p.file, watched)
			answers[i] = answer{i, r.End(), watched}
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	kept := make(map[*index.File]answer, len(answers))
	for i, a := range answers {
		kept[s.passes[i].file] = a
	}
	return &Answers[T]{ByFile: results, state: s.token, kept: kept}, nil
}
