// Package walk decides which files of a repository are read.
//
// It follows .gitignore files, info/exclude and the global excludes as git does, so a
// tracked file stays whatever it matches. It leaves out dependency folders and nested
// worktrees, and never follows a symbolic link. A .trailmarkignore, in the same syntax,
// overrides all but the last in either direction. Whatever is left out is reported, except
// the folders of version control and of tools' caches. Patterns are case-sensitive.
package walk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// File is a file to be read. Walks share the Files of a folder that did not change.
type File struct {
	Name   string // in the file system
	Path   string // the same, made valid UTF-8
	Stamp  ir.Stamp
	Forced bool // a negation in .trailmarkignore matches the file itself
}

// Filter says whether a file is wanted and, if it is not but will be missed, why.
type Filter func(path string) (wanted bool, reason string)

// Tree is the outcome of a walk of one folder. It never changes.
type Tree struct {
	name     string
	given    scope  // by the folders above
	controls string // all that the folder itself adds to that
	files    []File
	skipped  []graph.Omission
	children []*Tree // sorted by name
}

// Walk lists the wanted files of fsys. Given the last walk of it with the same filter,
// it reads only the folders in changes. It fails only if the root cannot be read, the
// tree is past all bounds, or ctx ends.
func Walk(ctx context.Context, fsys fs.FS, filter Filter, previous *Tree, changes *Changes) (*Tree, error) {
	w := &walker{ctx: ctx, fsys: fsys, filter: filter, changes: changes, helpers: make(chan struct{}, maxHelpers)}
	tree := w.folder(".", scope{}, previous)
	if err := errors.Join(ctx.Err(), w.rootFault); err != nil {
		return nil, err
	}
	return tree, nil
}

const (
	maxHelpers     = 4 // goroutines that list folders besides the caller
	maxControlSize = 1 << 20
	maxDepth       = 128
)

// The most that one walk lists. A git tree can hold another many times over, and so name more paths than exist.
const (
	MaxFolders = 1 << 20
	MaxEntries = 4 << 20
)

type walker struct {
	ctx     context.Context
	fsys    fs.FS
	filter  Filter
	changes *Changes
	helpers chan struct{}

	mu        sync.Mutex
	listed    int // folders
	seen      int // their entries
	rootFault error
}

// admit counts folders and entries, and reports whether the walk may go on.
func (w *walker) admit(folders, entries int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.listed, w.seen = w.listed+folders, w.seen+entries; w.listed > MaxFolders || w.seen > MaxEntries {
		w.rootFault = fmt.Errorf("it has over %d folders or %d files; leave some out in .trailmarkignore", MaxFolders, MaxEntries)
	}
	return w.rootFault == nil && w.ctx.Err() == nil
}

// contain makes a panic, which may be on a helper's goroutine, the failure of the walk.
func (w *walker) contain(name string) {
	if cause := recover(); cause != nil {
		slog.Error("panic", "while", "listing "+printable(name), "cause", cause, "stack", string(debug.Stack()))
		w.mu.Lock()
		defer w.mu.Unlock()
		w.rootFault = fmt.Errorf("listing %s hit a fault in trailmark: %v; leave it out in .trailmarkignore, and report it", printable(name), cause)
	}
}

// folder walks name, whose scope s is the same as when previous was made.
func (w *walker) folder(name string, s scope, previous *Tree) *Tree {
	if previous != nil {
		switch w.changes.at(name) {
		case untouched:
			return previous
		case below:
			return w.passThrough(previous)
		case subtree:
			previous = nil
		}
	}
	v := &visit{walker: w, Tree: &Tree{name: name, given: s}, scope: s, started: time.Now()}
	if len(s.names) > maxDepth {
		v.skip(name+"/", TooDeep, fmt.Sprintf("over %d folders down", maxDepth))
	} else if w.admit(1, 0) {
		v.run(previous)
	}
	return v.Tree
}

// passThrough walks the changed folders below one that did not change.
func (w *walker) passThrough(previous *Tree) *Tree {
	t := *previous
	t.children = slices.Clone(t.children)
	for i, child := range t.children {
		t.children[i] = w.folder(child.name, child.given, child)
	}
	return &t
}

// visit is the reading of one folder.
type visit struct {
	*walker
	*Tree
	scope      scope
	started    time.Time
	entries    listing
	indexFault error
}

func (v *visit) run(previous *Tree) {
	defer v.contain(v.name)
	var err error
	if v.entries, err = fs.ReadDir(v.fsys, v.name); err != nil {
		if v.name == "." {
			v.rootFault = err
		} else if !errors.Is(err, fs.ErrNotExist) {
			v.skip(v.name+"/", Unreadable, Cause(err))
		}
		return
	}
	if reason, detail := v.judgeContent(); reason != "" {
		v.skip(v.name+"/", reason, detail)
		if v.scope.excluded = reason; !v.scope.own.includesBelow(v.scope.names) {
			return
		}
	}
	v.readRules()
	if previous != nil && previous.controls != v.controls {
		previous = nil
	}

	if !v.admit(0, len(v.entries)) {
		return
	}
	var folders []*Tree
	for _, entry := range v.entries {
		if v.ctx.Err() != nil { // many rules can make one folder slow
			return
		}
		if folder := v.entry(entry); folder != nil {
			folders = append(folders, folder)
		}
	}
	v.admitSparse()
	if v.indexFault != nil {
		v.skip(v.name+"/", Unreadable, "git's index, so tracked files that match an ignore rule are left out: "+Cause(v.indexFault))
	}
	v.descend(folders, previous)
}

// readRules adds to the scope what the folder's own files say.
func (v *visit) readRules() {
	s := &v.scope
	isTop := v.name == "." || v.entries.hasAny(".git")
	if isTop {
		var checkout *Checkout
		if git, ok := v.fsys.(GitFS); ok {
			checkout = git.Checkout(v.name)
		}
		s.adopt(checkout)
		if s.withinIgnored = false; s.excluded == GitIgnored { // it was entered because the outer repository tracks it
			s.excluded = ""
		}
	}
	gitignore, own, modules := v.control(".gitignore"), v.control(".trailmarkignore"), v.control(".gitmodules")
	s.git, s.own = s.git.with(gitignore, len(s.gitNames)), s.own.with(own, len(s.names))
	// A source archive may keep the `/*` of its packager's repository, which tracked none of it.
	hidesAll := v.name == "." && s.checkout == nil && !slices.ContainsFunc(v.entries, func(entry fs.DirEntry) bool {
		return s.git.judge([]string{entry.Name()}, entry.IsDir()) != ignored
	})
	if hidesAll {
		s.git = s.git.withoutCatchAlls()
	}
	s.submodules = append(slices.Clip(s.submodules), submodulePaths(v.name, modules)...)
	v.controls = fmt.Sprintf("%t %t %t %t %t %q %d %d %s%s%s", isTop, hidesAll, s.withinIgnored, s.checkout != nil, v.entries.hasAny(vendoringManifests...),
		s.excluded, len(gitignore), len(own), gitignore, own, modules)
}

// control returns the text of a file that steers the walk, if the folder has it.
func (v *visit) control(name string) []byte {
	if entry := v.entries.find(name); entry == nil || !entry.Type().IsRegular() {
		return nil
	}
	content, err := Read(v.fsys, path.Join(v.name, name), maxControlSize, nil)
	if err != nil {
		v.skip(path.Join(v.name, name), Unreadable, Cause(err))
	}
	return Decode(content)
}

// entry records a file, or returns a folder that is yet to be walked.
func (v *visit) entry(entry fs.DirEntry) *Tree {
	if v.isHousekeeping(entry) {
		return nil
	}
	name, isLink := path.Join(v.name, entry.Name()), entry.Type()&fs.ModeSymlink != 0
	wanted, missed := false, ""
	if !entry.IsDir() {
		if wanted, missed = v.filter(printable(name)); !wanted && missed == "" && !isLink {
			return nil
		}
	}
	s := v.scope.enter(entry.Name())
	switch admitted := v.judge(&s, entry.IsDir()); {
	case !admitted && entry.IsDir():
		v.skip(name+"/", s.excluded, "")
	case !admitted:
		v.skip(name, s.excluded, "")
	case entry.IsDir():
		return &Tree{name: name, given: s}
	case isLink:
		v.skip(name, Symlink, "")
	case !wanted:
		v.skip(name, missed, "")
	case !entry.Type().IsRegular():
		v.skip(name, Irregular, "")
	default:
		file := File{Name: name, Path: printable(name), Forced: s.forced}
		// A forced file has no stamp, so that what was decided of it unforced never carries over.
		if info, err := entry.Info(); err == nil && !s.forced {
			file.Stamp = StampOf(info, v.started)
		}
		v.files = append(v.files, file)
	}
	return nil
}

// descend walks folders, on idle helpers where there are any.
func (v *visit) descend(folders []*Tree, previous *Tree) {
	var walking sync.WaitGroup
	for i, folder := range folders {
		old := previous.child(folder.name)
		walk := func() { folders[i] = v.folder(folder.name, folder.given, old) }
		if old != nil && v.changes.at(folder.name) == untouched {
			walk()
			continue
		}
		select {
		case v.helpers <- struct{}{}:
			walking.Go(func() { walk(); <-v.helpers })
		default:
			walk()
		}
	}
	walking.Wait()
	v.children = folders
}

func (t *Tree) child(name string) *Tree {
	if t == nil {
		return nil
	}
	i, ok := slices.BinarySearchFunc(t.children, name, func(c *Tree, name string) int { return strings.Compare(c.name, name) })
	if !ok {
		return nil
	}
	return t.children[i]
}

func (v *visit) skip(name, reason, detail string) {
	v.skipped = append(v.skipped, graph.Omission{Path: printable(name), Reason: reason, Detail: detail})
}
