package export

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/trailmark-mcp/trailmark/export/lake"
)

// Source is a repository to export.
type Source struct {
	Path, Name string
	IsNamed    bool // by the user, and not after its folder
}

// Sources gives some folders their names, which may be given, one for each. A folder that comes
// twice under one name counts once.
func Sources(paths, names []string) (sources []Source, _ error) {
	if names != nil && len(names) != len(paths) {
		return nil, fmt.Errorf("--name is given for %d of %d paths; pass it once for each, in their order, or not at all", len(names), len(paths))
	}
	taken := map[string]Source{} // some file systems tell no case apart
	for i, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		s := Source{Path: path, Name: filepath.Base(absolute), IsNamed: names != nil}
		if s.IsNamed {
			s.Name = names[i]
		}
		if err := lake.CheckName(s.Name); err != nil {
			return nil, fmt.Errorf("%s: %w; pass another with --name", path, err)
		}
		switch other, isTaken := taken[strings.ToLower(s.Name)]; {
		case !isTaken:
			taken[strings.ToLower(s.Name)], sources = s, append(sources, s)
		case other.Name != s.Name || !isSameFolder(other.Path, path):
			return nil, fmt.Errorf("%s and %s have the same name, %q; give each its own with --name", other.Path, path, s.Name)
		}
	}
	return sources, nil
}

func isSameFolder(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
