package snapshot

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"
)

// What the cache folder holds for a snapshot, after its name.
const (
	receiptSuffix = ".receipt"
	copySuffix    = ".graph"
)

// receipt is the record that we wrote a snapshot. Unlike the copy of its graph, every
// build can read it.
type receipt struct {
	Metadata Metadata          `json:"metadata"`
	Seed     uint64            `json:"seed"` // of the sums; unknown to a forger
	Files    map[string]digest `json:"files"`
}

type digest struct {
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
	Sum      uint64 `json:"sum"`
}

func (s *Store) receipt(name string) (r receipt, ok bool) {
	if s.cache == "" {
		return r, false
	}
	content, err := os.ReadFile(filepath.Join(s.cache, name+receiptSuffix))
	return r, err == nil && json.Unmarshal(content, &r) == nil && len(r.Files) > 0
}

func (s *Store) writeReceipt(name string, r receipt) error {
	return s.writeCached(name+receiptSuffix, func(w io.Writer) error { return json.NewEncoder(w).Encode(r) })
}

// writeCached writes a file of the cache folder aside, then renames it.
func (s *Store) writeCached(name string, write func(io.Writer) error) error {
	if s.cache == "" {
		return errors.New("the user has no cache folder; set HOME or XDG_CACHE_HOME")
	}
	if err := os.MkdirAll(s.cache, 0o700); err != nil {
		return err
	}
	aside := filepath.Join(s.cache, asidePrefix+rand.Text())
	f, err := os.OpenFile(aside, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = errors.Join(write(f), f.Close()); err == nil {
		err = os.Rename(aside, filepath.Join(s.cache, name))
	}
	if err != nil {
		_ = os.Remove(aside)
	}
	return err
}

// forget removes what the cache folder holds for a snapshot.
func (s *Store) forget(name string) {
	if s.cache != "" {
		_ = os.Remove(filepath.Join(s.cache, name+receiptSuffix))
		_ = os.Remove(filepath.Join(s.cache, name+copySuffix))
		_ = os.Remove(filepath.Join(s.cache, name+writingSuffix))
	}
}

// verify checks a snapshot's files against the receipt. Unless thorough, it takes a
// large file's size and time for its content: enough when the graph comes from the copy.
func (r receipt) verify(snapshots *os.Root, name string, thorough bool) error {
	const large = 1 << 20
	for _, file := range slices.Sorted(maps.Keys(r.Files)) {
		f, info, err := openRegular(snapshots, filepath.Join(name, file))
		if err != nil {
			return err
		}
		want := r.Files[file]
		intact := info.Size() == want.Size
		if intact && (thorough || want.Size < large || info.ModTime().UnixNano() != want.Modified) {
			sum := xxh3.NewSeed(r.Seed)
			_, err := io.Copy(sum, f)
			intact = err == nil && sum.Sum64() == want.Sum
		}
		if _ = f.Close(); !intact {
			return fmt.Errorf("%s is not as it was written", file)
		}
	}
	return nil
}
