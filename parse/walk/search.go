package walk

import "io/fs"

// ForSearch returns a file system whose walk gives nothing that git ignores, whatever a
// .trailmarkignore says: that comes with the repository, and ignored files are the user's own.
// It also gives the configuration in .trailmark, which names code.
func ForSearch(fsys GitFS) GitFS { return forSearch{fsys} }

type forSearch struct{ GitFS }

func (f forSearch) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(f.GitFS, name) }

func (w *walker) isForSearch() bool {
	_, asked := w.fsys.(forSearch)
	return asked
}

// isHiddenFromSearch reports whether the walk is for a search, and git ignores the entry whose scope is s.
func (v *visit) isHiddenFromSearch(s *scope, isDir bool) bool {
	if !v.isForSearch() {
		return false
	}
	s.withinIgnored = s.withinIgnored || s.git.judge(s.gitNames, isDir) == ignored
	return s.withinIgnored && !v.tracked(s)
}
