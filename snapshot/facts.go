package snapshot

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// The name of a pack is the time of its writing, a random word, the build, and one of these.
const (
	workTreeSuffix = ".tree" + packSuffix
	revisionSuffix = ".revision" + packSuffix
	packSuffix     = ".facts"
)

// Facts is a repository's cache of lowered files: packs in the user's cache folder. No
// method fails: what is damaged or absent is not found.
//
// The work tree has its packs, and revisions have theirs. Each side reads both, and writes and
// tidies only its own, so opening a revision never costs the work tree its facts.
type Facts struct {
	store  *Store
	suffix string

	reading sync.Mutex
	known   map[string]*pack // by name

	mu       sync.Mutex
	last     chan struct{} // closed when the newest background job has ended
	wanted   *wanted       // what Keep was last told, until the packs are tidied by it
	stores   int           // calls of Store since then
	stored   int           // the files in those calls
	keptLast int           // how many files were wanted then
}

// Facts returns the fact cache of the repository's work tree.
func (s *Store) Facts() *Facts { return &Facts{store: s, suffix: workTreeSuffix} }

// RevisionFacts returns the fact cache for any other state of the repository.
func (s *Store) RevisionFacts() *Facts { return &Facts{store: s, suffix: revisionSuffix} }

func (c *Facts) path(name string) string { return filepath.Join(c.store.cache, name) }

func (c *Facts) owns(p *pack) bool { return strings.HasSuffix(p.name, c.suffix) }

// list returns the names of this build's packs, newest first, and of the facts of other builds.
func (c *Facts) list() (names, foreign []string) {
	if c.store.cache == "" {
		return nil, nil
	}
	entries, _ := os.ReadDir(c.store.cache)
	for _, entry := range slices.Backward(entries) {
		switch name := entry.Name(); {
		case !entry.Type().IsRegular() || !holdsFacts(name):
		case strings.Contains(name, "."+ir.Build()+"."):
			names = append(names, name)
		default:
			foreign = append(foreign, name)
		}
	}
	return names, foreign
}

// holdsFacts knows packs, and the database that earlier releases kept.
func holdsFacts(name string) bool {
	return strings.HasSuffix(name, packSuffix) || strings.HasPrefix(name, "facts.")
}

// packs returns the packs with some names, without those that cannot be opened.
func (c *Facts) packs(names []string) (all []*pack) {
	c.reading.Lock()
	defer c.reading.Unlock()
	known := make(map[string]*pack, len(names))
	for _, name := range names {
		p := c.known[name]
		if p == nil {
			f, err := os.Open(c.path(name))
			if err != nil {
				continue
			}
			p = &pack{name: name}
			p.size, _ = f.Seek(0, io.SeekEnd)
			p.entries, _ = readIndex(f, p.size)
			_ = f.Close()
		}
		all, known[name] = append(all, p), p
	}
	c.known = known
	return all
}

// Empty reports whether the cache surely has nothing for this build.
func (c *Facts) Empty() bool {
	names, _ := c.list()
	return names == nil
}

// Load returns the facts of each key, or nil for those that the cache lacks.
func (c *Facts) Load(keys []ir.FileKey) []*ir.File {
	found := make([]*ir.File, len(keys))
	// If a pack has gone meanwhile, what was worth keeping of it is in a newer one.
	for range 3 {
		names, _ := c.list()
		packs := c.packs(names)
		whole := len(packs) == len(names)
		var others []*pack
		for _, p := range packs {
			if !c.owns(p) {
				others = append(others, p)
			} else if _, err := c.read(p, keys, found); errors.Is(err, fs.ErrNotExist) {
				whole = false
			}
		}
		for _, p := range others {
			hits, err := c.read(p, keys, found)
			if whole = whole && !errors.Is(err, fs.ErrNotExist); hits != nil && c.suffix == workTreeSuffix {
				c.Store(pick(keys, hits), pick(found, hits)) // the next revision may displace them
			}
		}
		if whole {
			break
		}
	}
	return found
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = all[at]
	}
	return picked
}

// read fills the gaps in found that a pack can, and returns their positions.
func (c *Facts) read(p *pack, keys []ir.FileKey, found []*ir.File) (hits []int, err error) {
	var f *os.File
	for i, key := range keys {
		if found[i] != nil {
			continue
		}
		r, ok := p.find(key)
		if !ok {
			continue
		}
		if f == nil {
			if f, err = os.Open(c.path(p.name)); err != nil {
				return nil, err
			}
			defer func() { _ = f.Close() }()
		}
		if content, ok := r.appendFrom(nil, f); ok {
			if found[i], err = ir.Decode(content); err == nil {
				hits = append(hits, i)
			}
		}
	}
	return hits, nil
}

// Store adds facts[i] under keys[i], in the background. Loading is fastest if they are sorted.
func (c *Facts) Store(keys []ir.FileKey, facts []*ir.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stores, c.stored = c.stores+1, c.stored+len(keys)
	now := time.Now()
	c.enqueue(func() {
		_ = c.write(now, keys, func(buf []byte, i int) ([]byte, bool) { return facts[i].Append(buf), true })
	})
}

// write writes as many packs as the facts of keys fill, named for a time.
func (c *Facts) write(at time.Time, keys []ir.FileKey, supply supplier) (err error) {
	for next := 0; next < len(keys) && err == nil; {
		name := at.UTC().Format(nameLayout) + "." + rand.Text()[:8] + "." + ir.Build() + c.suffix
		err = c.store.writeCached(name, func(out io.Writer) (err error) {
			next, err = writePack(out, keys, next, supply)
			return err
		})
	}
	return err
}

// enqueue runs a job in the background, after those before it. The caller holds mu.
func (c *Facts) enqueue(job func()) {
	before, done := c.last, make(chan struct{})
	c.last = done
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("panic", "while", "writing the cache "+c.store.cache, "cause", cause, "stack", string(debug.Stack()))
			}
		}()
		if before != nil {
			<-before
		}
		job()
	}()
}

// Wait returns when every Store and Keep so far has done its work.
func (c *Facts) Wait() {
	c.mu.Lock()
	c.tidySoon()
	last := c.last
	c.mu.Unlock()
	if last != nil {
		<-last
	}
}
