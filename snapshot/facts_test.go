package snapshot

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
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

func TestFactsAcrossBatches(t *testing.T) {
	s := newStore(t)
	keys, facts := sampleFacts(loadBatch+100, batchSize/loadBatch)
	if !s.Facts().Empty() || hits(t, s.Facts(), keys, facts) != 0 {
		t.Error("a new cache is not empty")
	}
	store(s.Facts(), keys, facts)
	keys[0].Hash[0]++
	if got := hits(t, s.Facts(), keys, facts); got != len(keys)-1 {
		t.Errorf("%d hits of %d, one with other content", got, len(keys))
	}
}

func TestDamagedFactsAreDroppedAndRebuilt(t *testing.T) {
	c, random := newStore(t).Facts(), rand.New(rand.NewPCG(1, 2))
	keys, facts := sampleFacts(50, 1000)
	db, seal := filepath.Join(c.dir, factsName), filepath.Join(c.dir, sealName)
	for round := range 40 {
		check(t, os.RemoveAll(c.dir))
		store(c, keys, facts)
		content, err := os.ReadFile(db)
		check(t, err)
		if round%4 == 0 {
			content = content[:random.IntN(len(content))]
		} else {
			for range 20 {
				content[random.IntN(len(content))]++
			}
		}
		check(t, os.WriteFile(db, content, 0o600))
		if state, _ := describe(db); round%2 == 1 { // damage that the seal does not show
			check(t, os.WriteFile(seal, []byte(state), 0o600))
		}
		hits(t, c, keys, facts)
		store(c, keys, facts)
		if got := hits(t, c, keys, facts); got != len(keys) {
			t.Fatalf("round %d: %d hits of %d after storing again", round, got, len(keys))
		}
	}
}

func TestFactsOfAnotherBuildAreNotRead(t *testing.T) {
	c := newStore(t).Facts()
	keys, facts := sampleFacts(2, 1)
	store(c, keys, facts)
	state, _ := describe(filepath.Join(c.dir, factsName))
	check(t, os.WriteFile(filepath.Join(c.dir, sealName), []byte(strings.Replace(state, ir.Build(), "other", 1)), 0o600))
	store(c, keys[:1], facts[:1])
	if got := hits(t, c, keys, facts); got != 1 {
		t.Errorf("%d hits, want only what this build stored", got)
	}
}

func TestABusyCacheIsLeftAlone(t *testing.T) {
	c := newStore(t).Facts()
	keys, facts := sampleFacts(1, 1)
	store(c, keys, facts)
	unlock, err := lock(filepath.Join(c.dir, factsLock), lockPatience)
	check(t, err)
	while := hits(t, c, keys, facts)
	unlock()
	if after := hits(t, c, keys, facts); while != 0 || after != 1 {
		t.Errorf("%d hits while locked and %d after", while, after)
	}
}

func TestTrimDropsTheOldestBulk(t *testing.T) {
	config := Config{CacheDir: t.TempDir()}
	old, current := NewStore(t.TempDir(), config), NewStore(t.TempDir(), config)
	w := write(t, old, Metadata{})
	bulk := filepath.Join(old.cache, w.Name+copySuffix)
	check(t, os.Truncate(bulk, maxCacheSize), os.Chtimes(bulk, w.Metadata.Created(), w.Metadata.Created().AddDate(0, 0, -1)))
	write(t, current, Metadata{})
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
