package walk

import (
	"io/fs"
	"strings"
)

// WithDependencies returns a file system whose walk also enters the dependency and cache
// folders that are part of the project: those that git tracks, and outside git all of them.
// Ignore files hold as ever. A review needs this, since a change can put code anywhere.
func WithDependencies(fsys GitFS) GitFS { return withDependencies{fsys} }

type withDependencies struct{ GitFS }

func (w withDependencies) ReadDir(name string) ([]fs.DirEntry, error) {
	return fs.ReadDir(w.GitFS, name)
}

// keeps reports whether the folder whose scope is s is entered, whatever its name or content suggests.
func (v *visit) keeps(s scope) bool {
	if _, asked := v.fsys.(withDependencies); !asked || s.names[len(s.names)-1] == ".git" {
		return false
	}
	return !s.checkout.Governs() || v.tracked(&s)
}

// Governs reports whether git knows the folder, which may instead just lie in some work tree.
func (c *Checkout) Governs() bool {
	if c == nil || len(c.Prefix) == 0 {
		return c != nil
	}
	tracked, _ := c.Tracked(strings.Join(c.Prefix, "/")) // without an index, nothing is known to be
	return tracked
}
