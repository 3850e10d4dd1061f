package session

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// asListed spells each name of an absolute path as its folder lists it. macOS finds a name in
// any letter case and Unicode form, and unlike Windows does not correct it when links are resolved.
func asListed(path string) string {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if parent == path {
		return path
	}
	parent = asListed(parent)
	entries, _ := os.ReadDir(parent) // the name is kept if there is no telling
	if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == name }) {
		same := func(e os.DirEntry) bool { return strings.EqualFold(norm.NFC.String(e.Name()), norm.NFC.String(name)) }
		if i := slices.IndexFunc(entries, same); i >= 0 {
			name = entries[i].Name()
		}
	}
	return filepath.Join(parent, name)
}
