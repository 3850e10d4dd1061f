package snapshot

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Failures here are dropped: what cannot be removed now is tried again at the next write.

const (
	keptAutomatic = 3
	sourceFactor  = 10      // automatic snapshots together stay under this many times their source
	maxCacheSize  = 2 << 30 // of the facts and graph copies of other repositories
	unusedAfter   = 90 * 24 * time.Hour
)

// prune removes the automatic snapshots of this repository, but for the newest that fit their
// bounds. It spares the newest of all, the one just written, and whatever it cannot tell to be
// ours and automatic.
func (s *Store) prune(just Written, inputs []ir.Input) {
	all, release := s.list()
	defer release()
	room := sync.OnceValue(func() int64 { return sourceFactor * s.sourceSize(inputs) })
	var size int64
	automatic, copies := 0, 0
	for _, l := range all {
		metadata, isAutomatic := s.automatic(l)
		if !isAutomatic {
			if copies++; copies > keptAutomatic && l.name != just.Name && s.cache != "" {
				_ = os.Remove(filepath.Join(s.cache, l.name+copySuffix))
			}
			continue
		}
		size += l.size()
		if automatic++; automatic == 1 || l.name == just.Name {
			continue
		}
		// One of a revision tells nothing of the work tree's size. Earlier releases put notes in automatic ones.
		tooLarge := !just.Metadata.Frozen && metadata.NotesRevision == "" && size >= room()
		if (automatic > keptAutomatic || tooLarge) && l.snapshots.Rename(l.name, asidePrefix+l.name) == nil {
			_ = l.snapshots.RemoveAll(asidePrefix + l.name)
			s.forget(l.name)
		}
	}
}

// sourceSize returns the size of the files that a graph was built from.
func (s *Store) sourceSize(inputs []ir.Input) (size int64) {
	for _, in := range inputs {
		if in.Skipped != "" {
			continue
		}
		if size += in.Stamp.Size; in.Stamp == (ir.Stamp{}) {
			if info, err := os.Lstat(filepath.Join(s.root, in.Path)); err == nil {
				size += info.Size()
			}
		}
	}
	return size
}

func (l located) size() (size int64) {
	entries, _ := fs.ReadDir(l.snapshots.FS(), l.name)
	for _, entry := range entries {
		if info, err := l.snapshots.Lstat(filepath.Join(l.name, entry.Name())); err == nil {
			size += info.Size()
		}
	}
	return size
}

// automatic reports whether a snapshot is surely ours and automatic, and then returns its metadata.
func (s *Store) automatic(l located) (Metadata, bool) {
	r, recorded := s.receipt(l.name)
	if recorded && r.Metadata.Saved {
		return Metadata{}, false
	}
	if recorded && r.verify(l.snapshots, l.name, false) == nil {
		return r.Metadata, r.Metadata.SchemaVersion <= graphjson.SchemaVersion
	}
	file, err := readMetadata(l.snapshots, l.name)
	if err != nil {
		return r.Metadata, recorded && max(file.SchemaVersion, r.Metadata.SchemaVersion) <= graphjson.SchemaVersion
	}
	return file.Metadata, !file.Saved && file.RepoPath == s.root
}

// trimCache bounds the cache folder, apart from the repository in hand, which may need more
// than the bound by itself. Receipts are small, and go only with a repository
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
			if bulk := holdsFacts(name) || strings.HasSuffix(name, copySuffix); !aside && (!bulk || dir == s.cache) {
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
	for _, f := range files {
		if size += f.Size(); size > maxCacheSize {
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
