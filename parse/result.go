package parse

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// Result is the outcome of a scan. It never changes, and can be the previous result of
// any number of scans.
type Result struct {
	Graph *graph.Graph

	selection  string
	files      []*file // sorted by path
	preludes   []*file
	tree       *walk.Tree
	included   map[string]bool     // as the roles had it when tree was walked
	sightings  map[string]sighting // of the files that may be scripts, by path
	hosted     []*ir.Language      // as the roles had it
	candidates candidates          // of the imports that may lead into what the walk left out
	state      *linkage
	donor      *donor // for a result whose Graph was restored
}

// file is an input, and what was made of it. Once in a Result it never changes.
type file struct {
	ir.Input
	found    *walk.File   // nil for a prelude, and in a restored result
	language *ir.Language // nil unless it is source
	facts    *ir.File

	lostBytes  bool // its text was not all UTF-8
	isManifest bool
	text       []byte // of a manifest or a prelude
}

// ready reports whether f has all that the linker needs of it.
func (f *file) ready() bool {
	return f.Skipped != "" || (f.language == nil || f.facts != nil) && (!f.isManifest || f.text != nil)
}

// Restore returns a result without facts, from the Graph and Inputs of a scan with the
// same selection and build. A scan that finds the same inputs reuses the graph.
func Restore(selection string, g *graph.Graph, inputs []ir.Input) *Result {
	r := &Result{Graph: g, selection: selection, files: make([]*file, len(inputs)), donor: newDonor()}

	files := make([]file, len(inputs))
	for i, input := range inputs {
		files[i].Input, r.files[i] = input, &files[i]
	}
	slices.SortFunc(r.files, func(a, b *file) int { return strings.Compare(a.Path, b.Path) })
	if chosen, err := Select(selection); err == nil { // or else no scan goes on from r
		r.hosted = chosen.hostedBy(func(i int) string { return inputs[i].Path }, len(inputs))
	}
	return r
}

// Inputs returns the source files and manifests that the scan read, sorted by path.
func (r *Result) Inputs() []ir.Input {
	inputs := make([]ir.Input, len(r.files))
	for i, f := range r.files {
		inputs[i] = f.Input
	}
	return inputs
}

// SameGraph reports whether r took its Graph, unchanged, from other or the reverse.
func (r *Result) SameGraph(other *Result) bool { return other != nil && r.Graph == other.Graph }

// ChangedSince returns the sorted paths of the inputs that were added, changed or removed.
func (r *Result) ChangedSince(earlier *Result) []string { return changed(earlier.files, r.files) }

func changed(before, after []*file) []string {
	var paths []string
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(before) > 0 && len(after) > 0 && before[0] == after[0]:
			before, after = before[1:], after[1:]
		case len(after) == 0 || len(before) > 0 && before[0].Path < after[0].Path:
			paths, before = append(paths, before[0].Path), before[1:]
		case len(before) == 0 || after[0].Path < before[0].Path:
			paths, after = append(paths, after[0].Path), after[1:]
		default:
			if before[0].Hash != after[0].Hash || before[0].Skipped != after[0].Skipped {
				paths = append(paths, after[0].Path)
			}
			before, after = before[1:], after[1:]
		}
	}
	return paths
}

func (r *Result) find(path string) *file {
	if r == nil {
		return nil
	}
	i, ok := slices.BinarySearchFunc(r.files, path, func(f *file, path string) int { return strings.Compare(f.Path, path) })
	if !ok {
		return nil
	}
	return r.files[i]
}

// languageOf returns the language in which the graph has a file, or nil.
func (r *Result) languageOf(path string) *ir.Language {
	if r.Graph == nil {
		return nil
	}
	files := r.Graph.Files()
	if i, ok := slices.BinarySearchFunc(files, path, func(s graph.SourceFile, path string) int { return strings.Compare(s.Path, path) }); ok {
		for _, l := range languages {
			if l.Key == files[i].Language {
				return l
			}
		}
	}
	return nil
}

// HashOf returns that of the content of a file that the scan read, or else zeros.
func (r *Result) HashOf(path string) (hash [sha256.Size]byte) {
	if f := r.find(path); f != nil {
		hash = f.Hash
	}
	return hash
}

// ErrChanged says that a file is not as it was scanned.
var ErrChanged = errors.New("changed since it was scanned")

// Source reads from fsys the text that the scan found at path: UTF-8, with an LF at each line end.
func (r *Result) Source(fsys fs.FS, path string) ([]byte, error) {
	f := r.find(path)
	if f == nil || f.Skipped != "" {
		return nil, fmt.Errorf("%q is not among the files of the graph; pass a path as a node's location gives it", path)
	}
	name := path
	if f.found != nil {
		name = f.found.Name
	}
	content, err := walk.Read(fsys, name, maxForcedSize, nil)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s has %w", path, ErrChanged), err)
	}
	return r.Text(path, content)
}
