package snapshot

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
)

// Failures here are dropped: what cannot be removed now is tried again at the next write.

const (
	keptAutomatic  = 3
	abandonedAfter = time.Hour // since the time in a half-written snapshot's name
	maxCacheSize   = 2 << 30   // of facts and graph copies, over all repositories
	unusedAfter    = 90 * 24 * time.Hour
)

// prune removes all but the newest automatic snapshots of this repository, and what
// killed writers left. It spares whatever it cannot tell to be ours and automatic.
func (s *Store) prune(snapshots *os.Root, justWritten string) {
	automatic, copies := 0, 0
	for _, name := range folders(snapshots) {
		if rest, aside := strings.CutPrefix(name, asidePrefix); aside {
			if t, err := time.Parse(nameLayout, rest); err == nil && time.Since(t) > abandonedAfter {
				_ = snapshots.RemoveAll(name)
			}
		}
		if !isName(name) {
			continue
		}
		if s.isAutomatic(snapshots, name) {
			if automatic++; automatic > keptAutomatic && name != justWritten && snapshots.Rename(name, asidePrefix+name) == nil {
				_ = snapshots.RemoveAll(asidePrefix + name)
				s.forget(name)
			}
		} else if copies++; copies > keptAutomatic && name != justWritten && s.cache != "" {
			_ = os.Remove(filepath.Join(s.cache, name+copySuffix))
		}
	}
}

func (s *Store) isAutomatic(snapshots *os.Root, name string) bool {
	r, recorded := s.receipt(name)
	if recorded && r.Metadata.Saved {
		return false
	}
	if recorded && r.verify(snapshots, name, false) == nil {
		return r.Metadata.SchemaVersion <= graphjson.SchemaVersion
	}
	file, err := readMetadata(snapshots, name)
	if err != nil {
		return recorded && max(file.SchemaVersion, r.Metadata.SchemaVersion) <= graphjson.SchemaVersion
	}
	return !file.Saved && file.RepoPath == s.root
}

// trimCache bounds the cache folder. Receipts are small, and go only with a repository
// that is long unused, unless they vouch for a saved snapshot.
func (s *Store) trimCache() {
	if s.cache == "" {
		return
	}
	type bulky struct {
		path string
		fs.FileInfo
	}
	var files []bulky
	all := filepath.Dir(s.cache)
	repositories, _ := os.ReadDir(all)
	for _, repository := range repositories {
		dir := filepath.Join(all, repository.Name())
		if info, err := repository.Info(); err == nil && time.Since(info.ModTime()) > unusedAfter && dir != s.cache {
			removeUnused(dir)
		}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			name, path := entry.Name(), filepath.Join(dir, entry.Name())
			aside := strings.HasPrefix(name, asidePrefix)
			if !aside && name != factsName && !strings.HasSuffix(name, copySuffix) {
				continue
			}
			if info, err := entry.Info(); err == nil && !aside {
				files = append(files, bulky{path, info})
			} else if err == nil && time.Since(info.ModTime()) > abandonedAfter {
				_ = os.Remove(path)
			}
		}
	}
	slices.SortFunc(files, func(a, b bulky) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for i, f := range files {
		// The newest two are the facts and the copy of the scan in hand.
		if size += f.Size(); size > maxCacheSize && i >= 2 {
			_ = os.Remove(f.path)
		}
	}
}

// removeUnused removes a repository's part of the cache folder, but for the receipts of saved snapshots.
func removeUnused(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name, isReceipt := strings.CutSuffix(entry.Name(), receiptSuffix); isReceipt {
			if r, _ := (&Store{cache: dir}).receipt(name); r.Metadata.Saved {
				continue
			}
		}
		_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
	}
	_ = os.Remove(dir)
}

// HoldsSaved reports whether removing a root would take with it a snapshot that the user
// saved there, or one that cannot be told from such.
func HoldsSaved(root string) bool {
	snapshots, err := place{root, stateName}.open()
	if err != nil {
		return false
	}
	defer closeRoot(snapshots)
	return slices.ContainsFunc(folders(snapshots), func(name string) bool {
		if !isName(name) {
			return false
		}
		file, err := readMetadata(snapshots, name)
		// A download can ship snapshots, but none that was saved under its own hash.
		return err != nil || file.Saved && filepath.Base(file.RepoPath) == filepath.Base(root)
	})
}
