package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// While a snapshot is written, its writer holds a lock in the cache folder. So others can wait
// for it, and can tell at once that a killed writer will not return.
const writingSuffix = ".writing"

// abandonedAfter is the age at which what has no such lock is given up.
const abandonedAfter = time.Hour

// claim takes the lock of a name, unless another writer has it. With no cache folder it locks nothing.
func (s *Store) claim(name string) (release func(), free bool) {
	if s.cache == "" || os.MkdirAll(s.cache, 0o700) != nil {
		return func() {}, true
	}
	lock := flock.New(filepath.Join(s.cache, name+writingSuffix))
	locked, err := lock.TryLock()
	return func() {
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
	}, locked || err != nil
}

// writerOf tells what has become of the writer of a snapshot. If there is no lock, it is neither.
func (s *Store) writerOf(name string) (atWork, gone bool) {
	if s.cache == "" {
		return false, false
	}
	lock := flock.New(filepath.Join(s.cache, name+writingSuffix), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free, free
}

// Await returns once no process is writing the snapshot with a timestamp or a folder.
func (s *Store) Await(ctx context.Context, name string) error {
	for name = filepath.Base(name); isName(name); {
		if atWork, _ := s.writerOf(name); !atWork {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryDelay):
		}
	}
	return nil
}

// sweep removes what killed writers left among the folders of a place.
func (s *Store) sweep(snapshots *os.Root, names []string) {
	for _, aside := range names {
		name, isAside := strings.CutPrefix(aside, asidePrefix)
		begun, err := time.Parse(nameLayout, name)
		if !isAside || err != nil {
			continue
		}
		if atWork, gone := s.writerOf(name); !gone && (atWork || time.Since(begun) < abandonedAfter) {
			continue
		}
		_ = snapshots.RemoveAll(aside)
		if _, err := snapshots.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			s.forget(name)
		}
	}
}
