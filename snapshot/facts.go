package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const (
	factsName    = "facts.db"
	sealName     = "facts.seal"
	factsLock    = "facts.lock"
	maxFactsSize = 1 << 30
	batchSize    = 8 << 20  // of one transaction, which is held in memory twice
	usualSize    = 48 << 10 // of one file's facts
	loadBatch    = 512      // keys; pages stay resident until the database is closed
	lockPatience = 500 * time.Millisecond
)

var factsBucket = []byte("facts")

// Facts is a repository's cache of lowered files: a bbolt database in the user's cache
// folder. No method fails: a cache that is busy, damaged or absent has nothing.
//
// bbolt can crash or loop on a damaged file, so it is opened only under a lock and a
// seal: a file that holds the build and the database's size and time as of
// the last clean close. A database that does not fit its seal is deleted unread.
type Facts struct {
	dir     string
	turn    sync.Mutex // of this process's goroutines, which need not time out
	storing sync.WaitGroup
}

// Facts returns the repository's fact cache.
func (s *Store) Facts() *Facts { return &Facts{dir: s.cache} }

// Empty reports whether the cache surely has nothing for this build.
func (c *Facts) Empty() bool {
	if c.dir == "" {
		return true
	}
	if _, err := os.Stat(filepath.Join(c.dir, factsName)); err != nil {
		return true
	}
	seal, err := os.ReadFile(filepath.Join(c.dir, sealName))
	return err != nil || !bytes.HasPrefix(seal, []byte(ir.Build()))
}

// Load returns the facts of each key, or nil for those that the cache lacks.
func (c *Facts) Load(keys []ir.FileKey) []*ir.File {
	found := make([]*ir.File, len(keys))
	for start := 0; start < len(keys) && !c.Empty(); start += loadBatch {
		err := c.transact(false, 0, func(bucket *bolt.Bucket) (err error) {
			for i := start; i < min(len(keys), start+loadBatch) && err == nil; i++ {
				key := factsKey(keys[i])
				if value := bucket.Get(key); value != nil {
					found[i], err = decodeFacts(key, value)
				}
			}
			return err
		})
		if err != nil {
			break
		}
	}
	return found
}

// Store adds facts[i] under keys[i], in the background. It is fastest if they are sorted.
func (c *Facts) Store(keys []ir.FileKey, facts []*ir.File) {
	c.storing.Go(func() {
		buf := make([]byte, 0, min(batchSize, len(keys)*usualSize))
		for len(keys) > 0 {
			var ends []int
			for buf = buf[:0]; len(ends) < len(keys) && len(buf) < batchSize; ends = append(ends, len(buf)) {
				buf = appendFacts(buf, factsKey(keys[len(ends)]), facts[len(ends)])
			}
			err := c.transact(true, 2*len(buf), func(bucket *bolt.Bucket) (err error) {
				for i, start := 0, 0; i < len(ends) && err == nil; i, start = i+1, ends[i] {
					err = bucket.Put(factsKey(keys[i]), buf[start:ends[i]])
				}
				return err
			})
			if err != nil {
				return
			}
			keys, facts = keys[len(ends):], facts[len(ends):]
		}
	})
}

// Wait returns when every Store so far has ended.
func (c *Facts) Wait() { c.storing.Wait() }

// factsKey starts with the path, so that a scan writes and reads the database in order.
func factsKey(key ir.FileKey) []byte { return append([]byte(key.Path+"\x00"), key.Hash[:]...) }

func appendFacts(buf, key []byte, facts *ir.File) []byte {
	start := len(buf)
	buf = facts.Append(buf)
	return binary.NativeEndian.AppendUint32(buf, checksum(checksum(0, key), buf[start:]))
}

func decodeFacts(key, value []byte) (*ir.File, error) {
	end := len(value) - 4
	if end < 0 || checksum(checksum(0, key), value[:end]) != binary.NativeEndian.Uint32(value[end:]) {
		return nil, errors.New("wrong checksum")
	}
	return ir.Decode(bytes.Clone(value[:end]))
}

// transact runs one transaction under the seal. If it fails, the database is deleted.
func (c *Facts) transact(write bool, growth int, work func(*bolt.Bucket) error) error {
	if c.dir == "" {
		return errors.New("no cache folder")
	}
	c.turn.Lock()
	defer c.turn.Unlock()
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	unlock, err := lock(filepath.Join(c.dir, factsLock), lockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	seal, err := os.OpenFile(filepath.Join(c.dir, sealName), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = seal.Close() }()

	path := filepath.Join(c.dir, factsName)
	sealed, _ := io.ReadAll(io.LimitReader(seal, 1<<10))
	state, size := describe(path)
	if string(sealed) != state || write && size > maxFactsSize {
		if err := os.Remove(path); err != nil && size > 0 {
			return err
		}
		size = 0
	}
	// The seal stays broken if this process dies meanwhile, perhaps of the database.
	if _, err := seal.WriteAt([]byte("open"), int64(len(ir.Build()))); err != nil {
		return err
	}
	if err := transactIn(path, write, int(size)+growth, work); err != nil {
		_ = os.Remove(path)
		return err
	}
	state, _ = describe(path)
	if _, err := seal.WriteAt([]byte(state), 0); err != nil {
		return err
	}
	return seal.Truncate(int64(len(state)))
}

// describe returns what the seal of the database at path should hold.
func describe(path string) (state string, size int64) {
	info, err := os.Stat(path)
	if err != nil {
		return "absent", 0
	}
	return fmt.Sprint(ir.Build(), " ", info.Size(), info.ModTime().UnixNano()), info.Size()
}

func transactIn(path string, write bool, mapSize int, work func(*bolt.Bucket) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "while", "using the cache "+path+", which will be rebuilt", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("damaged database: %v", cause)
		}
	}()
	db, err := bolt.Open(path, 0o600, &bolt.Options{
		Timeout: lockPatience, ReadOnly: !write, NoSync: true, NoGrowSync: true, InitialMmapSize: mapSize,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if write {
		return db.Update(func(tx *bolt.Tx) error {
			bucket, err := tx.CreateBucketIfNotExists(factsBucket)
			if err != nil {
				return err
			}
			return work(bucket)
		})
	}
	return db.View(func(tx *bolt.Tx) error {
		if bucket := tx.Bucket(factsBucket); bucket != nil {
			return work(bucket)
		}
		return nil
	})
}
