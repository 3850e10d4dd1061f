package query

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// InPath is embedded by the arguments of a tool that can keep to some files.
type InPath struct {
	Path string `json:"path" doc:"Folder or glob" help:"Keep to a folder, a file or a glob, from the root. ** spans folders, and a glob with no slash matches at any depth."`
}

// maxAlternatives bounds the {a,b} of a glob, since matching tries each with all others.
const maxAlternatives = 16

// Within returns the test of a file's path that the arguments ask for. Given the paths of all
// files, it fails if none passes, so that a typo gives no empty answer.
//
// A name is first taken as it is written, so app/[id] is that folder if there is one.
func (q *Query) Within(in InPath, paths []string) (func(path string) bool, error) {
	asked := strings.ReplaceAll(strings.TrimSpace(in.Path), `\`, "/")
	anyDepth := !strings.Contains(strings.TrimSuffix(asked, "/"), "/")
	if rest, within := strings.CutPrefix(asked+"/", filepath.ToSlash(q.Info.Root)+"/"); within {
		asked = rest
	}
	if asked = path.Clean("./" + asked); asked == "." {
		return func(string) bool { return true }, nil
	}
	folder := asked + "/"
	if named := func(path string) bool { return path == asked || strings.HasPrefix(path, folder) }; slices.ContainsFunc(paths, named) {
		return named, nil
	}
	shown := prose.Clip(in.Path, prose.MaxEcho)
	if len(asked) > MaxName || !doublestar.ValidatePattern(asked) || strings.Count(asked, ",") > maxAlternatives || strings.Count(asked, "{") > 4 {
		return nil, fmt.Errorf("path %q is neither a folder nor a usable glob; pass one such as src/api or src/**/*.{js,ts}", shown)
	}
	if anyDepth {
		asked = "**/" + asked
	}
	below := asked + "/**/*"
	matches := func(path string) bool {
		return doublestar.MatchUnvalidated(asked, path) || doublestar.MatchUnvalidated(below, path)
	}
	if !slices.ContainsFunc(paths, matches) {
		return nil, fmt.Errorf("path %q matches no file that is searched; pass a folder or a glob from the repository's root, such as src/api or src/**/*.ts", shown)
	}
	return matches, nil
}
