package parse

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// cursor is the files of a result that are yet to be passed, as those of a walk are taken in order.
type cursor []*file

func (r *Result) cursor() cursor {
	if r == nil {
		return nil
	}
	return r.files
}

// seek returns the file with the path of w, or nil, and those before it that the walk lacks.
func (c *cursor) seek(w *walk.File) (match *file, gone []*file) {
	rest, i := *c, 0
	for i < len(rest) && rest[i].found != w && rest[i].Path < w.Path {
		i++
	}
	if *c = rest[i:]; i < len(rest) && (rest[i].found == w || rest[i].Path == w.Path) {
		match, *c = rest[i], rest[i+1:]
	}
	return match, rest[:i]
}

// isSame reports whether a file is known, without reading it, to be as an earlier walk found it.
func isSame(now, then *walk.File, stamp ir.Stamp) bool {
	return now == then || now.Stamp != ir.Stamp{} && now.Stamp == stamp
}

// knows reports whether what the previous scan made of a file, if anything, holds for w.
func (s *scan) knows(old *file, w *walk.File) bool {
	return old != nil && isSame(w, old.found, old.Stamp) && old.Skipped != walk.Unreadable && (!s.Retry || !costItsParser(old))
}

// carryOver returns a file for each one found, with what is known of it. Those whose
// content is not known are also returned as doubtful. Those of a folder that was not listed
// again are the previous result's own.
func (s *scan) carryOver(found []*walk.File) (files, doubtful []*file) {
	files = make([]*file, len(found))
	earlier := s.previous.cursor()
	for i, w := range found {
		f, _ := earlier.seek(w)
		if known := s.knows(f, w); !known || f.found != w || s.roles.shared[extension(w.Path)] && !slices.Equal(s.roles.hosted, s.previous.hosted) {
			old := f
			f = &file{found: w, language: s.roles.language(w.Path), isManifest: s.roles.isManifest(w.Path)}
			if f.Path, f.Stamp = w.Path, w.Stamp; known && s.roles.recall(f, s.previous) {
				f.Hash = old.Hash
				f.inherit(old)
			} else {
				doubtful = append(doubtful, f)
			}
		}
		files[i] = f
		s.remember(f)
	}
	return files, doubtful
}

// inherit takes what was made of the same content before.
func (f *file) inherit(old *file) {
	f.Skipped, f.Detail = old.Skipped, old.Detail
	if f.language == old.language {
		f.facts = old.facts
	}
	if f.text == nil {
		f.text = old.text
	}
}

func costItsParser(f *file) bool {
	return f.Skipped == Crashed || f.Skipped == TimedOut || f.Skipped == OutOfMemory || f.Skipped == TooDeep
}
