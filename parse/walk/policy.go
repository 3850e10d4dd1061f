package walk

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// The reasons for which a walk leaves something out.
const (
	GitIgnored      = "ignored by git"
	OwnIgnored      = "ignored by .trailmarkignore"
	Dependency      = "dependency folder"
	Symlink         = "symbolic link"
	Irregular       = "not a regular file"
	Unreadable      = "unreadable"
	TooDeep         = "nested too deeply"
	NestedWorktree  = "nested worktree"
	AbsentSubmodule = "submodule not checked out"
	Sparse          = "outside the sparse checkout"
)

// Checkout is what git knows of a folder, beyond the files within it.
type Checkout struct {
	// Prefix holds the names that lead from the top of the work tree to the folder.
	Prefix []string
	// GlobalExclude is the user's own ignore file, Exclude is info/exclude, and Ignores[i] the
	// .gitignore that lies beside Prefix[i]. Each overrides those before it.
	GlobalExclude, Exclude []byte
	Ignores                [][]byte
	// Tracked reports whether a path, from the top of the work tree, is a tracked file
	// or a folder that holds one. It is called only where the answer matters.
	Tracked func(path string) (bool, error)
	// Submodule, if set, returns the commit at which the submodule at such a path stands, if one does.
	Submodule func(path string) string
	// Sparse, if set, returns the entries of the folder at such a path that a sparse checkout
	// may leave off the disk, in whole or in part.
	Sparse func(path string) []fs.DirEntry
}

// GitFS is a file system that may lie in a git work tree.
type GitFS interface {
	fs.FS
	// Checkout is asked of the root and of each folder that holds a .git. It returns nil
	// outside git.
	Checkout(dir string) *Checkout
}

// stateFolder holds a repository's snapshots and configuration.
const stateFolder = ".trailmark"

// housekeeping names hold no source of anyone's, and are left out without a report.
var housekeeping = []string{".git", ".hg", ".svn", ".jj", stateFolder, "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"}

// isHousekeeping reports whether an entry of the folder is left out for its name.
func (v *visit) isHousekeeping(entry fs.DirEntry) bool {
	switch {
	case v.isForSearch() && v.name == "." && entry.Name() == stateFolder:
		return false
	case v.isForSearch() && v.name == stateFolder:
		return path.Ext(entry.Name()) != ".toml"
	}
	return slices.Contains(housekeeping, entry.Name()) && !v.keeps(v.scope.enter(entry.Name()))
}

// installed names are given to folders by package managers alone.
var installed = []string{
	"node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store",
	"site-packages", "dist-packages", "__pypackages__", ".eggs", ".tox", ".nox",
}

// Entries that mark a folder as an environment or a cache, whatever its name.
var environmentMarks = []string{"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}

// Manifests whose tools keep dependencies in a vendor folder beside them.
var vendoringManifests = []string{"go.mod", "go.work", "Gopkg.toml", "Cargo.toml", "composer.json", "Gemfile"}

// scope is what decides the fate of a folder's entries.
type scope struct {
	names    []string // the folder's path from the root
	own      *rules   // .trailmarkignore, over names
	gitNames []string // the folder's path from the top of its work tree
	git      *rules
	checkout *Checkout
	// excluded is why the folder is left out, if it is entered only for exceptions.
	excluded string
	// forced folders were named by a negation, which overrides what their content suggests.
	forced     bool
	submodules []string // paths from the root
	// withinIgnored says that a rule of git's matches the folder or one above it. Only a walk for a search sets it.
	withinIgnored bool
}

// enter returns the scope of an entry, before any rules that it holds itself.
func (s scope) enter(name string) scope {
	s.names, s.gitNames = append(slices.Clip(s.names), name), append(slices.Clip(s.gitNames), name)
	s.forced = false
	return s
}

// adopt starts the rules of a work tree. If they ignore the folder itself, it is no
// part of that work tree, and its own rules alone apply.
func (s *scope) adopt(c *Checkout) {
	s.checkout, s.git, s.gitNames = c, nil, nil
	if c == nil {
		return
	}
	s.git, s.gitNames = s.git.with(Decode(c.GlobalExclude), 0).with(Decode(c.Exclude), 0), c.Prefix
	for depth, content := range c.Ignores {
		if s.git = s.git.with(Decode(content), depth); s.git.judge(c.Prefix[:depth+1], true) == ignored {
			s.git = nil
			return
		}
	}
}

// listing is the entries of a folder, sorted by name.
type listing []fs.DirEntry

func (l listing) find(name string) fs.DirEntry {
	i, ok := slices.BinarySearchFunc(l, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	if !ok {
		return nil
	}
	return l[i]
}

func (l listing) hasAny(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return l.find(name) != nil })
}

// judge sets why the entry whose scope is s is left out, if it is, and reports
// whether to go on with it all the same.
func (v *visit) judge(s *scope, isDir bool) bool {
	if v.isHiddenFromSearch(s, isDir) {
		s.excluded = GitIgnored
		return false
	}
	switch s.own.judge(s.names, isDir) {
	case included:
		s.excluded, s.forced = "", true
		return true
	case ignored:
		s.excluded = OwnIgnored
	}
	if isDir && (s.excluded == "" || s.excluded == GitIgnored) && v.isDependency(s) && !v.keeps(*s) {
		s.excluded = Dependency
	}
	if s.excluded == "" && s.git.judge(s.gitNames, isDir) == ignored {
		s.excluded = GitIgnored
	}
	return s.excluded == "" || s.excluded == GitIgnored && v.tracked(s) || isDir && s.own.includesBelow(s.names)
}

func (v *visit) isDependency(s *scope) bool {
	name := s.names[len(s.names)-1]
	if name == "vendor" {
		return v.entries.hasAny(vendoringManifests...) || !v.tracked(s)
	}
	return slices.Contains(installed, name)
}

// judgeContent returns why the folder being visited is left out, going by what it holds.
func (v *visit) judgeContent() (reason, detail string) {
	s := &v.scope
	if len(s.names) == 0 {
		return "", ""
	}
	if len(v.entries) == 0 {
		if s.checkout != nil && s.checkout.Submodule != nil {
			detail = s.checkout.Submodule(strings.Join(s.gitNames, "/"))
		}
		if detail != "" || slices.Contains(s.submodules, v.name) {
			return AbsentSubmodule, detail
		}
	}
	if s.forced {
		return "", ""
	}
	// The .git of a linked worktree is a file that names <repository>/worktrees/<name>.
	link := strings.ReplaceAll(strings.TrimSpace(string(v.control(".git"))), `\`, "/")
	if path.Base(path.Dir(link)) == "worktrees" {
		return NestedWorktree, ""
	}
	if v.entries.hasAny(environmentMarks...) && !v.tracked(s) && !v.keeps(*s) {
		return Dependency, ""
	}
	return "", ""
}

// admitSparse reports what the folder would hold, but for a sparse checkout.
func (v *visit) admitSparse() {
	checkout := v.scope.checkout
	if checkout == nil || checkout.Sparse == nil {
		return
	}
	for _, entry := range checkout.Sparse(path.Join(".", strings.Join(v.scope.gitNames, "/"))) {
		if v.entries.find(entry.Name()) != nil || slices.Contains(housekeeping, entry.Name()) {
			continue
		}
		name := path.Join(v.name, entry.Name())
		if entry.IsDir() {
			v.skip(name+"/", Sparse, "")
		} else if wanted, missed := v.filter(printable(name)); wanted || missed != "" {
			v.skip(name, Sparse, "")
		}
	}
}

func (v *visit) tracked(s *scope) bool {
	if s.checkout == nil {
		return false
	}
	tracked, err := s.checkout.Tracked(strings.Join(s.gitNames, "/"))
	if err != nil {
		v.indexFault = err
	}
	return tracked
}

// submodulePaths returns the paths in the .gitmodules of a folder.
func submodulePaths(dir string, content []byte) []string {
	var paths []string
	for line := range strings.Lines(string(content)) {
		if key, value, ok := strings.Cut(line, "="); ok && strings.TrimSpace(key) == "path" {
			paths = append(paths, path.Join(dir, strings.Trim(value, " \t\r\n\"")))
		}
	}
	return paths
}
