package ecmascript

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Where a package is built for several platforms, `./wallet` means wallet.ios.ts to one and
// wallet.android.ts to another. Such files are one unit, keyed by the path of the first.

var platforms = []string{".native", ".ios", ".android", ".web", ".windows", ".macos"}

// withoutPlatform returns the path of a file without its ending, and without the platform that it reports.
func withoutPlatform(file string) (stem string, found bool) {
	stem = strings.TrimSuffix(file, path.Ext(file))
	if platform := path.Ext(stem); slices.Contains(platforms, platform) {
		return strings.TrimSuffix(stem, platform), true
	}
	return stem, false
}

// groupPlatforms finds the units of the packages that have a file for a phone.
func (l *layout) groupPlatforms(sources []ir.Source) {
	mobile := map[*pkg]bool{}
	var variants []string
	for _, source := range sources {
		if _, found := withoutPlatform(source.Path); found {
			variants = append(variants, source.Path)
			if slices.Contains(platforms[:3], path.Ext(strings.TrimSuffix(source.Path, path.Ext(source.Path)))) {
				mobile[l.packages.around(path.Dir(source.Path))] = true
			}
		}
	}
	for _, file := range variants {
		if !mobile[l.packages.around(path.Dir(file))] {
			continue
		}
		stem, _ := withoutPlatform(file)
		if l.portable[stem] == "" {
			if l.portable[stem] = l.withEnding(stem, untypedEndings[:4]); l.portable[stem] == "" {
				l.portable[stem] = file
			}
		}
		l.units[file] = l.portable[stem]
	}
}

// onPlatforms widens what a specifier was found to mean to the files of all platforms, unless it or the project names one.
func (l *layout) onPlatforms(t ir.Target, specifier string, r request) ir.Target {
	if len(l.units) == 0 || t.Unit == "" {
		return t
	}
	stem, _ := withoutPlatform(t.Unit)
	unit := l.Unit(ir.Source{Path: t.Unit})
	if _, isNamed := withoutPlatform(specifier); l.portable[stem] == unit && (isNamed || slices.Contains(platforms, path.Ext(specifier)) || len(r.config.suffixes) > 0) {
		t.File = t.Unit
	}
	t.Unit = unit
	return t
}
