package parse

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// firstPatience is how long a scan runs before it asks whether its files are still the same.
// Each restart doubles it, so that steady editing cannot keep a scan from ending, and
// waiting for it never takes longer than the scan has run already.
var firstPatience = 2 * time.Second

var errOutdated = errors.New("a file changed during the scan")

// watchInputs calls outdated if, once patience has passed, one of the files is changed or
// gone: it may be the one that makes the scan slow. It returns then, or when the scan ends.
func (s *scan) watchInputs(found []*walk.File, patience time.Duration, outdated func()) {
	if s.priming {
		return // these files were linked once, and an edit will want the outcome
	}
	stamps := make(map[string]ir.Stamp)
	for pause := patience; ; {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(pause):
		}
		started := time.Now()
		if root, err := fs.Stat(s.fsys, "."); err != nil || root.ModTime().IsZero() {
			return // what has no times, such as a revision, does not change
		}
		tree, err := walk.Walk(s.ctx, s.fsys, s.roles.filter, nil, nil)
		if err != nil {
			return
		}
		present, _ := tree.Files()
		byPath := make(map[string]*walk.File, len(present))
		for _, w := range present {
			byPath[w.Path] = w
		}
		if slices.ContainsFunc(found, func(then *walk.File) bool { return s.differs(then, byPath[then.Path], stamps) }) {
			outdated()
			return
		}
		pause = max(firstPatience/2, 10*time.Since(started)) // looking takes a tenth of the time at most
	}
}

// differs compares a file in two walks. One that had no stamp goes by the content that
// the scan read, and checked holds the stamps under which that was found again.
func (s *scan) differs(then, now *walk.File, checked map[string]ir.Stamp) bool {
	switch {
	case now == nil:
		return true
	case then.Stamp != ir.Stamp{}:
		return now.Stamp != then.Stamp
	case now.Stamp != ir.Stamp{} && now.Stamp == checked[now.Path]:
		return false
	}
	s.mu.Lock()
	read, ok := s.unstamped[then.Path]
	s.mu.Unlock()
	if !ok {
		return false
	}
	checked[now.Path] = now.Stamp
	content, err := walk.Read(s.fsys, now.Name, maxForcedSize, nil)
	return err != nil || sha256.Sum256(content) != read
}

// remember notes the content of a file whose stamp cannot tell of a change.
func (s *scan) remember(f *file) {
	if f.Stamp == (ir.Stamp{}) && f.Hash != (ir.Hash{}) && s.unstamped != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unstamped[f.Path] = f.Hash
	}
}

// salvage returns the work of a scan that was stopped, as the previous result of the next.
// It has no graph, and no selection for which one could be reused.
func (s *scan) salvage(r *Result) *Result {
	rest := &Result{files: r.files, preludes: r.preludes, sightings: r.sightings}
	if p := s.previous; p != nil {
		rest.state, rest.donor = p.state, p.donor
		if rest.preludes == nil {
			rest.preludes = p.preludes
		}
	}
	return rest
}
