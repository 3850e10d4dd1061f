// Package parse builds the graph of a file system: it walks it, lowers each file to
// facts on all cores, and links them.
//
// A file that cannot be read, or that costs its parser, is reported in the graph's
// Skipped and the scan goes on. Whatever previous result and cache a scan is given, it
// returns the same graph as a scan without them. It never writes to the file system.
package parse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/parse/worker"
)

// The reasons for which a scan leaves out a file, besides those of package walk.
const (
	Unsupported = "unsupported language"
	Unselected  = "language not selected"
	TooLarge    = "too large"
	TooDeep     = walk.TooDeep
	Binary      = "binary"
	Minified    = "minified"
	Crashed     = "parser crashed"
	TimedOut    = "parser timed out"
	OutOfMemory = "parser out of memory"
	// NotUTF8 is also the reason of a diagnostic, where the encoding costs only part of a file.
	NotUTF8 = "not UTF-8"
	// PartlyParsed is the reason of a parser's other diagnostics: the rest of the file is in the graph.
	PartlyParsed = "syntax error"
)

// ErrNoSources says that a scan found nothing to build a graph from.
var ErrNoSources = errors.New("no source files")

// Options steer a scan. The zero value scans every language, from source.
type Options struct {
	Languages Selection
	// Changes says where the file system may differ from the previous result's. If it is
	// nil every file is checked, by its stamp or else its content.
	Changes *walk.Changes
	// Retry lowers again the unchanged files that cost their parser in the previous scan.
	Retry    bool
	Cache    Cache
	Progress func(Progress) // called from several goroutines, one at a time
	Workers  int            // zero means one for each core
}

// Cache keeps facts from one scan for others of the same build. It may lose them.
type Cache interface {
	// Empty reports whether Load would find nothing, so that keys need not be worked out.
	Empty() bool
	// Load returns the facts of each key, or nil for those that it lacks. Calls may overlap.
	Load(keys []ir.FileKey) []*ir.File
	// Store takes facts[i] as those of keys[i]. It should not make the scan wait.
	Store(keys []ir.FileKey, facts []*ir.File)
}

// Phase is a stage of a scan.
type Phase string

// The phases, in order.
const (
	Walking Phase = "listing files"
	Parsing Phase = "parsing"
	Linking Phase = "linking"
)

// Progress says how far a scan has come. Only Parsing has counts, of files.
type Progress struct {
	Phase       Phase
	Done, Total int
}

func (p Progress) String() string {
	if p.Total == 0 {
		return string(p.Phase)
	}
	return fmt.Sprintf("%s, %d of %d files", p.Phase, p.Done, p.Total)
}

// Scan returns the graph of fsys. From previous, which may be nil, it takes whatever
// still holds: the facts of files with the same content, and the linker's work on them.
//
// It returns as soon as ctx ends. If it is slow and one of its files is changed or removed
// meanwhile, it starts again with what it has, so a slow file holds it only until it is fixed.
func Scan(ctx context.Context, fsys fs.FS, options Options, previous *Result) (*Result, error) {
	for patience := firstPatience; ; patience *= 2 {
		s := newScan(ctx, fsys, options, previous)
		r, err := s.run(patience)
		if err == nil {
			return r, nil
		} else if !errors.Is(err, errOutdated) {
			return nil, err
		}
		previous = s.salvage(r)
	}
}

// scan is one attempt of Scan.
type scan struct {
	Options
	ctx       context.Context
	fsys      fs.FS
	previous  *Result
	roles     *roles
	pool      *worker.Pool // nil until a worker is needed
	priming   bool         // it gives previous what that lacks, though no file has changed
	onlyReads bool         // it parses nothing
	sightings map[string]sighting
	unstored  []*file // they go to the cache when the scan ends

	mu        sync.Mutex
	unstamped map[string]ir.Hash // by path, as they were read
}

func newScan(ctx context.Context, fsys fs.FS, options Options, previous *Result) *scan {
	options.Workers = cmp.Or(options.Workers, runtime.GOMAXPROCS(0))
	if options.Progress == nil {
		options.Progress = func(Progress) {}
	}
	return &scan{ctx: ctx, fsys: fsys, Options: options, previous: previous}
}

// run makes the attempt. With errOutdated it returns the part of the result that it has.
func (s *scan) run(patience time.Duration) (r *Result, err error) {
	r = &Result{selection: s.Languages.String()}
	previous := s.previous
	comparable := previous != nil && previous.selection == r.selection
	var tree *walk.Tree
	if comparable {
		tree = previous.tree
	}
	if tree != nil && s.Changes.None() && !s.Retry && !s.priming {
		return previous, nil
	}
	s.roles, s.unstamped = s.Languages.roles(), map[string]ir.Hash{}

	ctx, stop := context.WithCancelCause(s.ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop(nil)
	defer s.closePool()
	defer func() { s.store(s.unstored) }()
	s.ctx = ctx

	s.Progress(Progress{Phase: Walking})
	found, skipped, err := s.inputs(r, tree)
	if err != nil {
		return nil, err
	}
	var doubtful []*file
	r.files, doubtful = s.carryOver(found)
	r.sightings = s.sightings

	watching.Go(func() { // a fault in it is logged, and costs only the watch
		_ = contained("checking files", func() error {
			s.watchInputs(found, patience, func() { stop(errOutdated) })
			return nil
		})
	})

	unchanged, err := s.gather(r, doubtful, comparable && !s.priming)
	if err == nil && !unchanged {
		err = s.link(r, skipped)
	}
	if err != nil {
		if errors.Is(context.Cause(ctx), errOutdated) {
			return r, errOutdated
		}
		return nil, err
	}
	if unchanged {
		r.Graph, r.preludes, r.state, r.donor = previous.Graph, previous.preludes, previous.state, previous.donor
	}
	if skipped = withSkippedFiles(skipped, r.files); !slices.Equal(skipped, r.Graph.Skipped()) {
		x := r.Graph.Extend()
		x.Skipped = skipped
		r.Graph = x.Graph()
	}
	return r, nil
}

// inputs returns the files to read, and what is left out unread.
func (s *scan) inputs(r *Result, tree *walk.Tree) (found []*walk.File, skipped []graph.Omission, err error) {
	if found, skipped, err = s.list(r, tree); err != nil {
		return nil, nil, err
	}
	found, skipped = s.withHosts(s.withScripts(found, skipped))
	found = s.withInstalled(r, found, skipped)
	r.hosted = s.roles.hosted
	return found, skipped, s.ctx.Err()
}

// gather readies every file and prelude of r, unless it finds that they are the same
// as in a comparable previous result.
func (s *scan) gather(r *Result, doubtful []*file, comparable bool) (unchanged bool, err error) {
	defer s.closePool()
	if s.previous != nil {
		if err := s.examine(doubtful); err != nil {
			return false, err
		}
		// A file that cost its parser has not changed if it does so again.
		retried := slices.DeleteFunc(slices.Clone(doubtful), func(f *file) bool {
			old := s.previous.find(f.Path)
			return old == nil || !costItsParser(old)
		})
		if err := s.fill(retried); err != nil {
			return false, err
		}
		if comparable && changed(s.previous.files, r.files) == nil {
			return true, nil
		}
	} else if s.Cache != nil && !s.Cache.Empty() {
		if err := s.examine(doubtful); err != nil {
			return false, err
		}
	}
	if err := s.settleShared(doubtful); err != nil {
		return false, err
	}
	if err := s.borrow(r.files, doubtful); err != nil {
		return false, err
	}
	if r.preludes, err = s.preludesOf(r.files); err != nil {
		return false, err
	}
	return false, s.fill(slices.Concat(r.preludes, r.files))
}

// link sets the Graph of r, all but Skipped.
func (s *scan) link(r *Result, skipped []graph.Omission) error {
	program := link.Program{Files: make([]link.Input, 0, len(r.files)), Manifests: map[string][]byte{}, Workers: s.Workers}
	sources := make([]graph.SourceFile, 0, len(r.files))
	var diagnostics []graph.Omission
	var families []*ir.Family
	for _, f := range r.files {
		if f.isManifest && f.text != nil {
			program.Manifests[f.Path] = f.text
		}
		if f.facts == nil {
			continue
		}
		if !slices.Contains(families, f.language.Family) {
			families = append(families, f.language.Family)
		}
		program.Files = append(program.Files, link.Input{Path: f.Path, Language: f.language, Facts: f.facts})
		sources = append(sources, graph.SourceFile{Path: f.Path, Language: f.language.Key})
		for _, d := range f.facts.Diagnostics {
			diagnostics = append(diagnostics, f.omission(d))
		}
	}
	if len(sources) == 0 {
		return noSources(s.Languages, withSkippedFiles(skipped, r.files))
	}
	for _, f := range r.preludes {
		if f.facts == nil {
			return fmt.Errorf("the built-in %s declarations %s could not be read (%s); try again, and report it if it lasts", f.language.Key, f.Path, cmp.Or(f.Detail, f.Skipped))
		}
		if slices.Contains(families, f.language.Family) {
			program.Preludes = append(program.Preludes, link.Input{Path: f.Path, Language: f.language, Facts: f.facts})
		}
	}

	s.Progress(Progress{Phase: Linking})
	var state *linkage
	if s.previous != nil {
		state = s.previous.state
	}
	linked, err := abandonable(s.ctx, "linking", func() (l Result, err error) {
		l.Graph, l.state, err = relink(s.ctx, program, sources, diagnostics, state)
		return l, err
	})
	if errors.Is(err, errFault) {
		return fmt.Errorf("%w; narrow the scan with language or .trailmarkignore, and report it", err)
	}
	r.Graph, r.state = linked.Graph, linked.state
	return err
}

// withSkippedFiles adds the files that gave no facts to what the walk left out.
func withSkippedFiles(skipped []graph.Omission, files []*file) []graph.Omission {
	for _, f := range files {
		if f.Skipped != "" {
			skipped = append(skipped, graph.Omission{Path: f.Path, Reason: f.Skipped, Detail: f.Detail})
		}
	}
	slices.SortStableFunc(skipped, func(a, b graph.Omission) int { return strings.Compare(a.Path, b.Path) })
	return skipped
}

func noSources(selection Selection, skipped []graph.Omission) error {
	keys := selection.keys
	if keys == nil {
		keys = Languages()
	}
	var examples []string
	seen := map[string]bool{}
	for _, o := range skipped {
		if !seen[o.Reason] {
			seen[o.Reason], examples = true, append(examples, o.Path+": "+o.Reason)
		}
	}
	wayOut := "check the path and the language"
	if examples != nil {
		wayOut = fmt.Sprintf("%d left out, such as %s; %s, or bring files back with a ! line in .trailmarkignore",
			len(skipped), strings.Join(examples, ", "), wayOut)
	}
	return fmt.Errorf("%w in %s; %s", ErrNoSources, strings.Join(keys, ", "), wayOut)
}
