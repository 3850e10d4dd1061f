package snapshot

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Code is what a root holds now, by which it is told from another project. Each part is
// asked for only if it is needed. The zero value resembles nothing.
type Code struct {
	Graph  func() *graph.Graph
	Inputs func() []ir.Input
}

const sampleSize = 16

func shortHash(h ir.Hash) graph.Digest { return graph.Digest(binary.BigEndian.Uint64(h[:])) }

// hashes returns those of the source files, sorted.
func (c Code) hashes() []graph.Digest {
	if c.Inputs == nil {
		return nil
	}
	var all []graph.Digest
	for _, input := range c.Inputs() {
		if input.Skipped == "" {
			all = append(all, shortHash(input.Hash))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (c Code) sample() []graph.Digest {
	all := c.hashes()
	return slices.Clone(all[:min(len(all), sampleSize)])
}

// hasMostOf reports whether over half of a sample's files are here.
func (c Code) hasMostOf(sample []graph.Digest) bool { return 2*c.count(sample) > len(sample) }

// count returns how many of a sample's files are here.
func (c Code) count(sample []graph.Digest) (here int) {
	all := c.hashes()
	for _, hash := range sample {
		if _, found := slices.BinarySearch(all, hash); found {
			here++
		}
	}
	return here
}

// fit counts the notes that are on source code, those of them whose node is here, and
// those whose node also has the same code.
type fit struct{ total, placed, unchanged int }

func (c Code) fit(stored *Notes) (f fit) {
	var finder *notes.Finder
	if c.Graph != nil {
		finder = notes.NewFinder(c.Graph())
	}
	for i := range stored.Notes {
		note := &stored.Notes[i]
		if note.Anchor.File == "" || note.Anchor.Symbol { // a scan makes no node of either
			continue
		}
		if f.total++; finder == nil {
			continue
		}
		if n, found := finder.Place(note); found {
			if f.placed++; slices.ContainsFunc(note.Anchors(), func(a notes.Anchor) bool { return finder.Unchanged(a, n) }) {
				f.unchanged++
			}
		}
	}
	return f
}

// resembles reports whether the code is that of a record: most of its files are here, or
// half of the code that it has notes on.
func (c Code) resembles(r *record, v view) bool {
	if c.hasMostOf(r.Sample) {
		return true
	}
	f := c.fit(peek(r.dir, v))
	return f.unchanged > 0 && 2*f.unchanged >= f.total
}

// leastToRefill is the fewest files that one edit is not expected to replace.
const leastToRefill = 4

// refills reports whether the code has taken the place of a record's, in a folder without git:
// none of its files is here, none of the code that it has notes on, and nothing that is as old
// as its first note. The last tells it from a reformatting, or a scan of another language.
func (c Code) refills(root string, r *record, v view) bool {
	if r.Git || len(r.Sample) < leastToRefill || c.count(r.Sample) > 0 {
		return false
	}
	entries, err := os.ReadDir(root)
	isOld := func(entry os.DirEntry) bool {
		_, born := birth(filepath.Join(root, entry.Name()))
		return !strings.HasPrefix(entry.Name(), ".") && !born.After(r.Created) // `rm *` spares hidden files
	}
	return err == nil && !slices.ContainsFunc(entries, isOld) && c.fit(peek(r.dir, v)).unchanged == 0
}

// peek returns the notes in a folder, or none if they cannot be read.
func peek(dir string, v view) *Notes {
	notes, _ := new(notesFile).read(dir)
	return v.show(notes)
}
