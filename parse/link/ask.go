package link

import (
	"context"
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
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
	kept  []*answer // likewise
}

// answer is what a file's result leaned on.
type answer struct {
	pass    *pass
	reads   resolve.Reads
	watched []int32
}

// Ask runs a Reader on every file, on all cores. From earlier, which may be nil, it takes the
// results that still hold, if those are the same Reader's of the State that s was made from.
func Ask[T any](ctx context.Context, s *State, read Reader[T], earlier *Answers[T]) (*Answers[T], error) {
	now := &Answers[T]{ByFile: make([]T, len(s.timelines)), state: s.token, kept: make([]*answer, len(s.timelines))}
	if earlier != nil && earlier.state == s.parent {
		index.EachRun(len(s.timelines), s.workers, func(i int) {
			at, p := s.changes.Was[i], s.timelines[i].last()
			if at < 0 {
				return
			}
			old := earlier.kept[at]
			if old.pass.file == p.file && !s.changes.AffectAll(old.reads.Index) && old.reads.Flows.Hold(s.flows) &&
				(old.pass == p || slices.Equal(old.watched, p.watched())) {
				if now.ByFile[i], now.kept[i] = earlier.ByFile[at], old; old.pass != p {
					now.kept[i] = &answer{p, old.reads, old.watched}
				}
			}
		})
	}
	var due []int
	for i, kept := range now.kept {
		if kept == nil {
			due = append(due, i)
		}
	}
	team, release := s.newTeam(ctx)
	defer release()
	index.Each(len(due), s.workers, func(worker, at int) {
		if ctx.Err() != nil {
			return
		}
		i, r := due[at], team(worker)
		p := s.timelines[i].last()
		watched := p.watched()
		r.Begin(p.file, s.flows)
		now.ByFile[i] = read(r.Resolver(), p.file, watched)
		now.kept[i] = &answer{p, r.End(), watched}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return now, nil
}

// watched returns the sites that call something Watched, in order.
func (p *pass) watched() []int32 {
	if len(p.volatile.Watched) == 0 {
		return p.stable.Watched
	}
	return slices.Sorted(slices.Values(slices.Concat(p.stable.Watched, p.volatile.Watched)))
}

// Files returns those of the program, sorted by path.
func (s *State) Files() []*index.File { return s.index.Files }

// Aliases is index.Index.Aliases.
func (s *State) Aliases(d index.Def) []string { return s.index.Aliases(d) }

// Layout is index.Index.Layout.
func (s *State) Layout(family *ir.Family) ir.Layout { return s.index.Layout(family) }

// Outward yields the edges from one of the Files, by its position, to something with an external name.
// The graph lacks that name where a guess took its place.
func (s *State) Outward(file int) iter.Seq2[resolve.Edge, string] {
	return func(yield func(resolve.Edge, string) bool) {
		for _, out := range s.timelines[file].last().outputs() {
			for _, ed := range out.edges {
				if ed.to > 0 && out.targets[ed.to-1].Kind == resolve.ExternalTarget && !yield(ed.Edge, out.targets[ed.to-1].Name) {
					return
				}
			}
		}
	}
}

// Workers returns how many goroutines work on the program at once.
func (s *State) Workers() int { return s.workers }

// Visit calls visit for each of some Files, on all cores, with a resolver that holds for that call.
func (s *State) Visit(ctx context.Context, files []*index.File, visit func(i int, r resolve.Resolver)) error {
	visitAll, release := s.NewVisitor(ctx)
	defer release()
	return visitAll(files, visit)
}

// Visitor is Visit for one caller, whose later visits cost less for what the earlier ones worked out.
type Visitor func(files []*index.File, visit func(i int, r resolve.Resolver)) error

// NewVisitor returns one that serves until release is called.
func (s *State) NewVisitor(ctx context.Context) (_ Visitor, release func() bool) {
	team, release := s.newTeam(ctx)
	return func(files []*index.File, visit func(i int, r resolve.Resolver)) error {
		index.Each(len(files), s.workers, func(worker, i int) {
			if ctx.Err() == nil {
				r := team(worker)
				r.Begin(files[i], s.flows)
				visit(i, r.Resolver())
				r.End()
			}
		})
		return ctx.Err()
	}, release
}
