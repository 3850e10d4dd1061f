package parse

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// Program returns what the graph of r was linked from. A result that was restored has no
// facts: they then come from the cache or from fsys, and ErrChanged says that neither has
// a file as it was scanned.
func (r *Result) Program(ctx context.Context, fsys fs.FS, cache Cache) (link.Program, error) {
	files, preludes := r.files, r.preludes
	if r.state == nil {
		var err error
		if files, preludes, err = r.refill(ctx, fsys, cache); err != nil {
			return link.Program{}, err
		}
	}
	program := link.Program{Manifests: map[string][]byte{}}
	for _, f := range files {
		if f.isManifest && f.text != nil {
			program.Manifests[f.Path] = f.text
		}
	}
	program.Files, program.Preludes = inputsOf(files), inputsOf(preludes)
	return program, nil
}

func inputsOf(files []*file) (inputs []link.Input) {
	for _, f := range files {
		if f.facts != nil {
			inputs = append(inputs, link.Input{Path: f.Path, Language: f.language, Facts: f.facts})
		}
	}
	return inputs
}

// refill returns copies of the files of r that are ready to be linked, and their preludes.
func (r *Result) refill(ctx context.Context, fsys fs.FS, cache Cache) (files, preludes []*file, err error) {
	selection, err := Select(r.selection)
	if err != nil {
		return nil, nil, err
	}
	s := newScan(ctx, fsys, Options{Languages: selection, Cache: cache}, nil)
	s.roles = selection.roles()
	s.roles.hosted = r.hosted
	for _, old := range r.files {
		f := &file{Input: old.Input, found: old.found, language: s.roles.language(old.Path)}
		f.language = cmp.Or(r.languageOf(f.Path), f.language)
		f.isManifest = f.language == nil || s.roles.namesManifest(f.Path)
		if f.found == nil {
			f.found = &walk.File{Path: f.Path, Name: f.Path, Forced: true} // it passed the screens once
		}
		files = append(files, f)
	}
	if preludes, err = s.preludesOf(files); err == nil {
		err = s.fill(slices.Concat(preludes, files))
	}
	if differing := changed(r.files, files); err == nil && differing != nil {
		err = fmt.Errorf("%s has %w", differing[0], ErrChanged)
	}
	return files, preludes, err
}
