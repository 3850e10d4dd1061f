// Package snapshot keeps graphs, facts and the user's notes on disk.
//
// A snapshot is a few JSON files in a folder named for its time, and appears whole or
// not at all. Anyone can put one in a repository, so none is believed on its own
// word: for each that we write, the user's cache folder gets a receipt and a compact
// copy of the graph, and reopening reads that copy. No symbolic link in a repository
// is followed, for reading or writing.
//
// Everything in the cache folder may be lost or damaged; that costs only time, and the
// proof that a snapshot is ours. Any number of processes may share either place.
// Notes cannot be rebuilt, so they lie in the data folder, and are never overwritten unread.
// They are filed by repository, not by path (see Store.Recognise), and only a snapshot that
// the user saves holds a copy.
package snapshot

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// The files of a snapshot.
const (
	graphName       = "graph.json"
	summaryName     = "summary.json"
	entrypointsName = "entrypoints.json"
	subgraphsName   = "subgraphs.json"
	hotspotsName    = "hotspots.json"
	metadataName    = "scan-metadata.json"
)

// nameLayout sorts by time, and is legal on Windows.
const nameLayout = "20060102T150405.000000Z"

func isName(name string) bool {
	t, err := time.Parse(nameLayout, name)
	return err == nil && t.Format(nameLayout) == name
}

// Config says where state is kept.
type Config struct {
	StateDir string // if set, holds each repository's state in place of its .trailmark
	CacheDir string // default: trailmark in the user's cache folder
	DataDir  string // holds notes; default: trailmark in the user's data folder
	Unmarked bool   // puts no token of its notes into the repository
	// Identify says what the root is part of now. By default it is a folder by itself.
	Identify func() Identity
}

// Store is the state of one repository. Making one touches no file.
type Store struct {
	root   string
	cache  string  // this repository's part of the cache folder; empty if there is none
	places []place // where snapshots go, in order of preference
	notes  notebook
}

// NewStore returns the store of the repository at root, a canonical path.
func NewStore(root string, config Config) *Store {
	key := keyOf(root)
	s := &Store{root: root, places: []place{{root, stateName}}}
	s.notes.root, s.notes.identify, s.notes.mayMark = root, config.Identify, config.StateDir == "" && !config.Unmarked
	if config.Identify == nil {
		s.notes.identify = func() Identity { return Identity{} }
	}
	if config.StateDir != "" {
		s.places[0] = place{absolute(config.StateDir), key}
	}
	if dir := cmp.Or(config.DataDir, userDataDir()); dir != "" {
		s.notes.dir = filepath.Join(absolute(dir), "repositories")
	}
	if user, err := os.UserCacheDir(); config.CacheDir == "" && err == nil {
		config.CacheDir = filepath.Join(user, "trailmark")
	}
	if config.CacheDir != "" {
		s.cache = filepath.Join(absolute(config.CacheDir), "repositories", key)
		s.places = append(s.places, place{filepath.Join(absolute(config.CacheDir), "state"), key})
	}
	return s
}

// keyOf names the folders that belong to a path.
func keyOf(root string) string {
	sum := sha256.Sum256([]byte(root))
	return fmt.Sprintf("%x", sum[:12])
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// place is a state folder. Only the folder that holds it is trusted.
type place struct{ parent, name string }

const stateName, snapshotsName = ".trailmark", "snapshots"

func (p place) snapshots() string { return filepath.Join(p.parent, p.name, snapshotsName) }

// open returns the folder of snapshots.
func (p place) open() (*os.Root, error) {
	parent, err := os.OpenRoot(p.parent)
	if err != nil {
		return nil, err
	}
	defer closeRoot(parent)
	state, err := subfolder(parent, p.name, false)
	if err != nil {
		return nil, err
	}
	defer closeRoot(state)
	return subfolder(state, snapshotsName, false)
}

// ignoreRules hide what we generate, and nothing that a user may want to commit.
const ignoreRules = "# Written by trailmark. Other files here can be committed.\n/.gitignore\n/snapshots/\n"

// create is open for a writer: it makes what is missing, and hides it from git.
func (p place) create(repository string) (*os.Root, error) {
	if p.parent != repository {
		if err := os.MkdirAll(p.parent, 0o700); err != nil {
			return nil, err
		}
	}
	parent, err := os.OpenRoot(p.parent)
	if err != nil {
		return nil, err
	}
	defer closeRoot(parent)
	state, err := subfolder(parent, p.name, true)
	if err != nil {
		return nil, err
	}
	defer closeRoot(state)
	snapshots, err := subfolder(state, snapshotsName, true)
	if err == nil && !ensureIgnored(state, ignoreRules) {
		ensureIgnored(snapshots, "*\n") // the user's own .gitignore is left alone
	}
	return snapshots, err
}

// ensureIgnored writes a .gitignore unless there is one, and reports whether it holds rules.
func ensureIgnored(dir *os.Root, rules string) bool {
	const name = ".gitignore"
	if f, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil {
		_, err = f.WriteString(rules)
		if errors.Join(err, f.Close()) != nil {
			_ = dir.Remove(name)
		}
	}
	f, _, err := openRegular(dir, name)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	content := make([]byte, len(rules)+1)
	n, _ := f.Read(content)
	return string(content[:n]) == rules
}

// subfolder opens a folder that is no symbolic link.
func subfolder(parent *os.Root, name string, create bool) (*os.Root, error) {
	if create {
		if err := parent.Mkdir(name, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	if info, err := parent.Lstat(name); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a symbolic link or a file, not a folder", name)
	}
	return parent.OpenRoot(name)
}

func closeRoot(root *os.Root) { _ = root.Close() }

// folders returns the names of the real folders in dir, newest snapshot first.
func folders(dir *os.Root) []string {
	entries, _ := fs.ReadDir(dir.FS(), ".") // what cannot be listed is not there for us
	var names []string
	for _, entry := range slices.Backward(entries) {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}
