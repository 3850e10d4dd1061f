package parse

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io/fs"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Digest returns what Result.Digest would after a scan. It reads the files, and parses none.
func Digest(ctx context.Context, fsys fs.FS, languages Selection) (ir.Hash, error) {
	s, r := newScan(ctx, fsys, Options{Languages: languages}, nil), &Result{selection: languages.String()}
	s.roles, s.unstamped, s.onlyReads = languages.roles(), map[string]ir.Hash{}, true
	found, skipped, err := s.inputs(r, nil)
	if err != nil {
		return ir.Hash{}, err
	}
	r.files, _ = s.carryOver(found)
	if err := s.examine(r.files); err != nil {
		return ir.Hash{}, err
	}
	return r.digest(withSkippedFiles(skipped, r.files)), nil
}

// Digest returns a hash of all that the graph was made from, the program included. Where a parser
// failed, as it might not again, it equals no other.
func (r *Result) Digest() ir.Hash { return r.digest(r.Graph.Skipped()) }

func (r *Result) digest(skipped []graph.Omission) ir.Hash {
	h := sha256.New()
	fmt.Fprintln(h, ir.Code(), r.selection)
	for _, f := range r.files {
		if h.Write(append([]byte(f.Path+"\x00"), f.Hash[:]...)); costItsParser(f) && f.Skipped != TooDeep {
			h.Write([]byte(rand.Text()))
		}
	}
	for _, o := range skipped {
		if f := r.find(o.Path); f == nil || f.Hash == (ir.Hash{}) { // else the content says why
			fmt.Fprintf(h, "%q %q\n", o.Path, o.Reason)
		}
	}
	return ir.Hash(h.Sum(nil))
}
