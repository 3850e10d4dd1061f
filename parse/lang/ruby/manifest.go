package ruby

import (
	"maps"
	"path"
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

func isManifest(file string) bool {
	return path.Ext(file) == ".gemspec" || path.Base(file) == "Gemfile" || path.Base(file) == "gems.rb"
}

// separatePrograms returns the folders whose code is loaded with that of no other among them. Each has
// a Gemfile and lies within no folder that has one. It holds no gem, or one that has a namesake elsewhere.
func separatePrograms(manifests map[string][]byte) map[string]bool {
	bundles, gems := map[string]bool{}, map[string]int{}
	for file := range manifests {
		if path.Ext(file) == ".gemspec" {
			gems[path.Base(file)]++
		} else {
			bundles[path.Dir(file)] = true
		}
	}
	programs := maps.Clone(bundles)
	for dir := range bundles {
		for outer := range manifest.Upward(path.Dir(dir)) {
			if bundles[outer] {
				delete(programs, dir)
			}
		}
	}
	for file := range manifests {
		if gems[path.Base(file)] == 1 {
			delete(programs, path.Dir(file))
		}
	}
	if len(programs) < 2 {
		return nil
	}
	return programs
}

// Both kinds of manifest are programs, so only what they write as literals is found.
var (
	requirePaths = regexp.MustCompile(`(?m)^[^#\n]*\.require_paths?\s*(?:\+?=|<<)\s*(?:%[wW])?(\[[^\]]*\]|[^#\n]*)`)
	folderWord   = regexp.MustCompile(`[\w./-]+`)
	gemCall      = regexp.MustCompile(`(?m)^[ \t]*gem[ (]+["']([\w.-]+)["']((?:[^#\n]*,[ \t\r]*\n)*[^#\n]*)`)
	pathBlock    = regexp.MustCompile(`(?m)^[ \t]*path[ (]`)
)

// loadPath returns the folders that a gemspec adds to the load path.
func loadPath(file string, content []byte) (folders []string) {
	for _, match := range requirePaths.FindAllSubmatch(content, -1) {
		for _, written := range folderWord.FindAll(match[1], -1) {
			folders = append(folders, manifest.Join(path.Dir(file), string(written)))
		}
	}
	return folders
}

// fetchedGems returns the gems that a Gemfile surely takes from outside the repository.
func fetchedGems(content []byte) map[string]bool {
	gems := map[string]bool{}
	if pathBlock.Match(content) {
		return gems
	}
	for _, match := range gemCall.FindAllSubmatch(content, -1) {
		gems[string(match[1])] = !strings.Contains(string(match[2]), "path")
	}
	return gems
}
