package parse

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/parse/worker"
)

const (
	// workerShare is about as much source as is parsed in the time that a worker takes to start.
	workerShare = 128 << 10
	// usualSize stands for that of a file without a stamp.
	usualSize = 16 << 10
)

func needsWorker(language *ir.Language, size int64) bool {
	return language.Isolated || size > maxInProcessSize
}

// workOf returns roughly the bytes of some files.
func workOf(files []*file) (size int64) {
	for _, f := range files {
		size += cmp.Or(f.Stamp.Size, usualSize)
	}
	return size
}

// openPool makes sure of a pool, with no more workers than some files are worth.
func (s *scan) openPool(files []*file) {
	if s.pool == nil {
		s.pool = worker.NewPool(s.ctx, languages, int(min(int64(s.Workers), 1+workOf(files)/workerShare)), limits)
	}
}

func (s *scan) closePool() {
	if s.pool != nil {
		s.pool.Close()
		s.pool = nil
	}
}

// startingWorkers returns a filter that also starts the workers that its files will need, if
// all must be parsed. They are then ready when the walk ends.
func (s *scan) startingWorkers(filter walk.Filter) walk.Filter {
	pool := worker.NewPool(s.ctx, languages, s.Workers, limits)
	s.pool = pool
	var seen atomic.Int64
	return func(name string) (bool, string) {
		if l := s.roles.byExtension[extension(name)]; l != nil && l.Isolated && seen.Add(1)%(workerShare/usualSize) == 1 {
			pool.StartOne()
		}
		return filter(name)
	}
}

// KeepWorker has one parser worker outlive each scan of the process, so that an edit need not
// wait for one to start. The worker ends when every caller has called release.
func KeepWorker() (release func()) { return worker.Keep() }

// warmingSize is about as much source as a worker parses before its grammar is tuned, and its memory has grown.
const warmingSize = 256 << 10

// warmWorker has the worker that is kept parse the largest files of each extension that is new to
// it, since the first of each also pay for readying the grammar. A failure is left for an edit to meet.
func (r *Result) warmWorker(ctx context.Context, fsys fs.FS) {
	byExtension := map[string][]*file{}
	for _, f := range r.files {
		if f.language != nil && f.found != nil && f.Skipped == "" && needsWorker(f.language, f.Stamp.Size) {
			ending := extension(f.sourceName())
			byExtension[ending] = append(byExtension[ending], f)
		}
	}
	maps.DeleteFunc(byExtension, func(ending string, _ []*file) bool { return !worker.WouldWarm(ending) })
	pool := worker.NewPool(ctx, languages, 1, limits)
	defer pool.Close()
	var batch worker.Batch
	for _, files := range byExtension {
		slices.SortFunc(files, func(a, b *file) int { return cmp.Compare(sizeIfWhole(b), sizeIfWhole(a)) })
		for _, f := range files {
			if batch.Size() >= warmingSize {
				break
			}
			if content, err := walk.Read(fsys, f.found.Name, maxSize, nil); err == nil {
				text, _ := walk.Text(content)
				batch.Add(f.language, f.sourceName(), text[:min(len(text), warmingSize)])
			}
		}
		if _, err := pool.Lower(&batch); err != nil {
			return
		}
	}
}

// sizeIfWhole ranks last the files that warming would cut short, which then parse as no code does.
func sizeIfWhole(f *file) int64 {
	if f.Stamp.Size > warmingSize {
		return -f.Stamp.Size
	}
	return f.Stamp.Size
}
