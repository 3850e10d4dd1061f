package php

import (
	"maps"
	"path"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

const composerFile = "composer.json"

func isManifest(file string) bool { return path.Base(file) == composerFile }

// folders is one path, or a list of them.
type folders []string

// UnmarshalJSON implements json.Unmarshaler.
func (f *folders) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return manifest.JSON(data, (*[]string)(f))
}

// readManifests returns the files and folders that Composer loads outside development, but
// for those of fixtures.
func readManifests(manifests map[string][]byte, report *manifest.Report) (autoloaded map[string]bool) {
	autoloaded = map[string]bool{}
	for _, file := range slices.Sorted(maps.Keys(manifests)) {
		var composer struct {
			Autoload struct {
				PSR4            map[string]folders `json:"psr-4"`
				PSR0            map[string]folders `json:"psr-0"`
				Classmap, Files folders
			}
		}
		report.Accept(file, manifest.JSON(manifests[file], &composer))
		if manifest.IsFixture(path.Dir(file), "") {
			continue
		}
		a := composer.Autoload
		for _, written := range slices.Concat(slices.Concat(slices.Collect(maps.Values(a.PSR4))...), slices.Concat(slices.Collect(maps.Values(a.PSR0))...), a.Classmap, a.Files) {
			autoloaded[manifest.Join(path.Dir(file), "./"+written)] = true
		}
	}
	return autoloaded
}

// isStandIn reports whether a file lies among tests or stubs, where Composer does not load it.
func isStandIn(file string, autoloaded map[string]bool) bool {
	if len(autoloaded) == 0 || !manifest.IsFixture(path.Dir(file), "") {
		return false
	}
	for above := range manifest.Upward(file) {
		if autoloaded[above] {
			return false
		}
	}
	return true
}
