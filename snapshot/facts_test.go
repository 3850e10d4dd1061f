package snapshot

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func sampleFacts(count, size int) (keys []ir.FileKey, facts []*ir.File) {
	for i := range count {
		keys = append(keys, ir.FileKey{Path: fmt.Sprint(i)})
		facts = append(facts, &ir.File{Text: fmt.Sprint(i, strings.Repeat("x", size))})
	}
	return keys, facts
}

// hits loads keys, and fails on any facts but the right ones.
func hits(t *testing.T, c *Facts, keys []ir.FileKey, want []*ir.File) (count int) {
	t.Helper()
	for i, got := range c.Load(keys) {
		if got != nil {
			if count++; got.Text != want[i].Text {
				t.Fatalf("wrong facts for %s", keys[i].Path)
			}
		}
	}
	return count
}

func store(c *Facts, keys []ir.FileKey, facts []*ir.File) {
	c.Store(keys, facts)
	c.Wait()
}

// scanned does to a cache what a scan of some files does, and returns how many it had to parse.
func scanned(c *Facts, keys []ir.FileKey, facts []*ir.File) int {
	var missed []int
	for i, found := range c.Load(keys) {
		if found == nil {
			missed = append(missed, i)
		}
	}
	c.Store(pick(keys, missed), pick(facts, missed))
	kept := append([]ir.FileKey{}, keys...)
	c.Keep(func() []ir.FileKey { return kept })
	return len(missed)
}

func edit(keys []ir.FileKey, facts []*ir.File, i, version int) {
	keys[i].Hash = ir.Hash{byte(version), byte(version >> 8), 1}
	facts[i] = &ir.File{Text: fmt.Sprintf("%05d", version) + facts[i].Text[5:]}
}

func packsOf(t *testing.T, s *Store) (paths []string, size int64) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(s.cache, "*"+packSuffix))
	check(t, err)
	for _, path := range paths {
		info, err := os.Stat(path)
		check(t, err)
		size += info.Size()
	}
	return paths, size
}

func TestFactsAcrossPacks(t *testing.T) {
	s := newStore(t)
	keys, facts := sampleFacts(120, packSize/100)
	if !s.Facts().Empty() || hits(t, s.Facts(), keys, facts) != 0 {
		t.Error("a new cache is not empty")
	}
	store(s.Facts(), keys, facts)
	keys[0].Hash[0]++
	if paths, _ := packsOf(t, s); len(paths) != 2 || hits(t, s.Facts(), keys, facts) != len(keys)-1 {
		t.Errorf("%d hits of %d, one with other content, in %q", hits(t, s.Facts(), keys, facts), len(keys), paths)
	}
}

func TestDamagedFactsAreDroppedAndRebuilt(t *testing.T) {
	s, random := newStore(t), rand.New(rand.NewPCG(1, 2))
	keys, facts := sampleFacts(50, 1000)
	for round := range 60 {
		check(t, os.RemoveAll(s.cache))
		store(s.Facts(), keys, facts)
		paths, whole := packsOf(t, s)
		content, err := os.ReadFile(paths[0])
		check(t, err)
		switch round % 3 {
		case 0:
			content = content[:random.IntN(len(content))]
		case 1:
			content[len(content)-1-random.IntN(40)]++
		default:
			for range 20 {
				content[random.IntN(len(content))]++
			}
		}
		check(t, os.WriteFile(paths[0], content, 0o600))
		c := s.Facts()
		if hits(t, c, keys, facts) == len(keys) {
			t.Fatalf("round %d: the damage was not seen", round)
		}
		scanned(c, keys, facts)
		c.Wait()
		if _, size := packsOf(t, s); hits(t, s.Facts(), keys, facts) != len(keys) || size > whole*5/4 {
			t.Fatalf("round %d: %d hits of %d after scanning again, in %d bytes", round, hits(t, c, keys, facts), len(keys), size)
		}
	}
}

func TestFactsOfAnotherBuildAreDropped(t *testing.T) {
	s := newStore(t)
	keys, facts := sampleFacts(2, 1)
	store(s.Facts(), keys, facts)
	paths, _ := packsOf(t, s)
	check(t, os.Rename(paths[0], strings.Replace(paths[0], ir.Build(), "other", 1)), os.WriteFile(filepath.Join(s.cache, "facts.db"), nil, 0o600))
	c := s.Facts()
	if !c.Empty() || scanned(c, keys, facts) != len(keys) {
		t.Error("they were read")
	}
	if c.Wait(); len(names(t, s.cache)) != 1 {
		t.Errorf("the cache holds %q", names(t, s.cache))
	}
}

func TestTheCacheDoesNotGrowWithEdits(t *testing.T) {
	s, random := newStore(t), rand.New(rand.NewPCG(1, 2))
	keys, facts := sampleFacts(200, 1000)
	c := s.Facts()
	scanned(c, keys, facts)
	c.Wait()
	_, first := packsOf(t, s)
	for version := range 300 {
		edit(keys, facts, random.IntN(len(keys)), version)
		if parsed := scanned(c, keys, facts); parsed != 1 {
			t.Fatalf("edit %d: %d files were parsed", version, parsed)
		}
		<-c.last // unlike Wait, this forces no tidying
		if paths, size := packsOf(t, s); size > first*5/4 || len(paths) > 2*smallPacks+1 {
			t.Fatalf("edit %d: %d bytes in %d packs, after %d in one", version, size, len(paths), first)
		}
	}
}

func TestFilesThatAScanPassedByStayUntilTheyGo(t *testing.T) {
	s := newStore(t)
	keys, facts := sampleFacts(10, 1000)
	for _, key := range keys[:6] {
		check(t, os.WriteFile(filepath.Join(s.root, key.Path), nil, 0o600))
	}
	store(s.Facts(), keys, facts)
	c := s.Facts()
	scanned(c, keys[:2], facts[:2])
	if c.Wait(); hits(t, c, keys[:6], facts) != 6 || hits(t, c, keys, facts) != 6 {
		t.Errorf("%d files are cached, want the six that exist", hits(t, c, keys, facts))
	}
}

func TestRevisionsLeaveTheWorkTreeItsFacts(t *testing.T) {
	s := newStore(t)
	keys, facts := sampleFacts(20, 1000)
	scan := func(c *Facts, keys []ir.FileKey, facts []*ir.File) int {
		defer c.Wait()
		return scanned(c, keys, facts)
	}
	if scan(s.RevisionFacts(), keys[:5], facts) != 5 || scan(s.Facts(), keys, facts) != 15 {
		t.Error("the work tree does not use the facts of a revision")
	}
	_, first := packsOf(t, s)
	oldKeys, oldFacts := sampleFacts(20, 1000)
	for version := range 10 {
		for i := range 10 {
			edit(oldKeys, oldFacts, i, version)
		}
		if once, again := scan(s.RevisionFacts(), oldKeys, oldFacts), scan(s.RevisionFacts(), oldKeys, oldFacts); once != 10 || again != 0 {
			t.Errorf("revision %d parsed %d files, and then %d", version, once, again)
		}
		if _, size := packsOf(t, s); scan(s.Facts(), keys, facts) != 0 || size > first*3/2 {
			t.Fatalf("after revision %d the work tree is parsed again, or %d bytes have become %d", version, first, size)
		}
	}
}

func TestSeveralProcessesShareTheFacts(t *testing.T) {
	s := newStore(t)
	keys, facts := sampleFacts(30, 1000)
	store(s.Facts(), keys, facts)
	var working sync.WaitGroup
	for process := range 4 {
		working.Go(func() {
			c := s.Facts()
			keys, facts := sampleFacts(30, 1000)
			for version := range 30 {
				edit(keys, facts, version%5, 100*process+version)
				scanned(c, keys, facts)
				c.Wait()
				for i, got := range c.Load(keys) {
					if got != nil && got.Text != facts[i].Text {
						t.Errorf("wrong facts for %s", keys[i].Path)
					}
				}
			}
		})
	}
	working.Wait()
	c := s.Facts()
	scanned(c, keys, facts)
	if c.Wait(); hits(t, c, keys, facts) != len(keys) {
		t.Errorf("%d hits of %d", hits(t, c, keys, facts), len(keys))
	}
}

func TestTrimDropsTheOldestBulk(t *testing.T) {
	config := Config{CacheDir: t.TempDir()}
	old, current := NewStore(t.TempDir(), config), NewStore(t.TempDir(), config)
	w := write(t, old, Metadata{})
	bulk := filepath.Join(old.cache, w.Name+copySuffix)
	check(t, os.Truncate(bulk, maxCacheSize+1), os.Chtimes(bulk, w.Metadata.Created(), w.Metadata.Created().AddDate(0, 0, -1)))
	check(t, os.Truncate(filepath.Join(current.cache, write(t, current, Metadata{}).Name+copySuffix), maxCacheSize+1))
	write(t, current, Metadata{})
	if got := names(t, old.cache); len(got) != 1 || got[0] != w.Name+receiptSuffix || len(names(t, current.cache)) != 4 {
		t.Errorf("left %q and %q", got, names(t, current.cache))
	}
}

func TestTrimKeepsTheReceiptOfASavedSnapshot(t *testing.T) {
	config := Config{CacheDir: t.TempDir()}
	old := NewStore(t.TempDir(), config)
	saved, long := write(t, old, Metadata{Saved: true}), time.Now().Add(-2*unusedAfter)
	write(t, old, Metadata{})
	check(t, os.Chtimes(old.cache, long, long))
	write(t, NewStore(t.TempDir(), config), Metadata{})
	if loaded, err := old.Load(saved.Name); err != nil || !loaded.Verified || len(names(t, old.cache)) != 1 {
		t.Errorf("the cache holds %q, and the snapshot is %+v, %v", names(t, old.cache), loaded, err)
	}
}
