package snapshot

import (
	"os"
	"path/filepath"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const (
	// Stale facts may be one part in this many of those that are wanted. Dropping them means
	// copying their neighbours, and they serve again when an edit is undone.
	staleShare = 8
	// smallPacks is how many packs of edits may gather before they are merged.
	smallPacks    = 8
	smallPackSize = packSize / 16
)

// wanted is the files that a scan needed at some time.
type wanted struct {
	keys func() []ir.FileKey
	at   time.Time
}

// Keep says which files the latest scan needed, so that other versions of them, and files that
// have gone, can be dropped. That is done in the background, and after edits only now and then.
func (c *Facts) Keep(keys func() []ir.FileKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.wanted = (&wanted{keys, time.Now()}); c.stores >= smallPacks || c.stored*staleShare >= c.keptLast {
		c.tidySoon()
	}
}

// tidySoon has the packs tidied, if Keep was called since they last were. The caller holds mu.
func (c *Facts) tidySoon() {
	w := c.wanted
	if w == nil {
		return
	}
	c.wanted, c.stores, c.stored = nil, 0, 0
	c.enqueue(func() {
		keys := w.keys()
		c.tidy(keys, w.at)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.keptLast = len(keys)
	})
}

// survivors is the entries of a pack that are worth keeping.
type survivors struct {
	*pack
	kept  []entry
	stale int64 // the size of the others
}

// tidy replaces the packs that are too stale, or too many, with new ones. It leaves alone those
// that were written after the time at which keys were wanted. Two processes that do it at once
// may write some facts twice, which the next tidying undoes.
func (c *Facts) tidy(keys []ir.FileKey, at time.Time) {
	names, foreign := c.list()
	for _, name := range foreign {
		_ = os.Remove(c.path(name))
	}
	own, live := c.sift(c.packs(names), keys, at)
	var stale int64
	small := 0
	for _, s := range own {
		if stale += s.stale; s.size < smallPackSize {
			small++
		}
	}
	var doomed []survivors
	for _, s := range own {
		tooStale := stale*staleShare > live && s.stale*staleShare > s.size-s.stale
		if s.entries == nil || tooStale || small > smallPacks && s.size < smallPackSize {
			doomed = append(doomed, s)
		}
	}
	// A few at a time, so that the disk never holds much twice.
	for len(doomed) > 0 {
		count, size := 0, int64(0)
		for ; count < len(doomed) && size < packSize; count++ {
			size += doomed[count].size - doomed[count].stale
		}
		if c.rewrite(doomed[:count], at) != nil {
			return
		}
		doomed = doomed[count:]
	}
}

// sift sorts out the entries of this side's packs, and returns the size of all that is worth keeping.
func (c *Facts) sift(packs []*pack, keys []ir.FileKey, at time.Time) (own []survivors, live int64) {
	unmet, settled := make(map[ir.FileKey]bool, len(keys)), make(map[string]bool, len(keys))
	for _, key := range keys {
		unmet[key], settled[key.Path] = true, true
	}
	// The work tree also keeps the newest version of a file that this scan passed by, since one
	// with another language option may want it.
	worthKeeping := func(key ir.FileKey) bool {
		if unmet[key] {
			unmet[key] = false
			return true
		} else if settled[key.Path] || c.suffix != workTreeSuffix {
			return false
		}
		settled[key.Path] = true
		_, err := os.Lstat(filepath.Join(c.store.root, key.Path))
		return err == nil
	}
	if c.suffix == revisionSuffix { // what the work tree has counts, and is not needed twice
		for _, p := range packs {
			for _, r := range p.entries {
				if !c.owns(p) && worthKeeping(r.key) {
					live += r.end - r.start
				}
			}
		}
	}
	until, now := at.UTC().Format(nameLayout)+"~", time.Now().UTC().Format(nameLayout)+"~"
	for _, p := range packs {
		if !c.owns(p) || until < p.name && p.name < now { // a name from the future is of a wrong clock
			continue
		}
		s := survivors{pack: p}
		for _, r := range p.entries {
			if worthKeeping(r.key) {
				s.kept, live = append(s.kept, r), live+r.end-r.start
			} else {
				s.stale += r.end - r.start
			}
		}
		own = append(own, s)
	}
	return own, live
}

// rewrite copies what is worth keeping of some packs to new ones, and then removes them.
func (c *Facts) rewrite(packs []survivors, at time.Time) error {
	type origin struct {
		entry
		pack string
	}
	var origins []origin
	for _, s := range packs {
		for _, r := range s.kept {
			origins = append(origins, origin{r, s.name})
		}
	}
	keys := make([]ir.FileKey, len(origins))
	for i, o := range origins {
		keys[i] = o.key
	}
	var f *os.File // nil if the pack has gone, which its methods report
	err := c.write(at, keys, func(buf []byte, i int) ([]byte, bool) {
		if i == 0 || origins[i].pack != origins[i-1].pack {
			_ = f.Close()
			f, _ = os.Open(c.path(origins[i].pack))
		}
		return origins[i].appendFrom(buf, f)
	})
	if _ = f.Close(); err != nil {
		return err
	}
	for _, s := range packs {
		_ = os.Remove(c.path(s.name))
	}
	return nil
}
