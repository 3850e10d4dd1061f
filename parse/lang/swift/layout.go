package swift

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func isManifest(file string) bool { return path.Base(file) == "Package.swift" }

// loose is the unit of the files that lie in no target. Other units are their folders.
const loose = "/"

type layout struct {
	folders map[string]bool     // of the targets
	modules map[string][]string // those folders, by the name of their module
	named   map[string]bool     // the names of the folders that hold loose files
}

func newLayout(project ir.Project) ir.Layout {
	l := layout{map[string]bool{}, map[string][]string{}, map[string]bool{}}
	used := map[string]bool{}
	for _, source := range project.Sources {
		for dir := path.Dir(source.Path); !used[dir]; dir = path.Dir(dir) {
			used[dir] = true
		}
	}
	for _, manifest := range slices.Sorted(maps.Keys(project.Manifests)) {
		for _, t := range targets(string(project.Manifests[manifest])) {
			candidates := []string{t.path}
			if t.path == "" {
				candidates = []string{"Sources/" + t.name, "Tests/" + t.name, "Source/" + t.name, "src/" + t.name, "Plugins/" + t.name}
			}
			for _, candidate := range candidates {
				if folder, module := path.Join(path.Dir(manifest), candidate), strings.ReplaceAll(t.name, "-", "_"); used[folder] {
					l.folders[folder], l.modules[module] = true, append(l.modules[module], folder)
					break
				}
			}
		}
	}
	for _, source := range project.Sources {
		if l.Unit(source) == loose {
			for folder := range strings.SplitSeq(path.Dir(source.Path), "/") {
				l.named[folder] = true
			}
		}
	}
	return l
}

type target struct{ name, path string }

// targets finds calls such as `.target(name: "A", path: "B")` in a manifest, without running it.
func targets(manifest string) []target {
	var found []target
	var open []int // for each open parenthesis, the target that it declares, or -1
	for i := 0; i < len(manifest); i++ {
		before := manifest[:i]
		switch rest := manifest[i:]; {
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			i += len(line)
		case rest[0] == '"':
			text, _, _ := strings.Cut(rest[1:], `"`)
			if i += len(text) + 1; len(open) == 0 || open[len(open)-1] < 0 {
				continue
			}
			if t, label := &found[open[len(open)-1]], strings.TrimSpace(before); strings.HasSuffix(label, "name:") {
				t.name = text
			} else if strings.HasSuffix(label, "path:") {
				t.path = text
			}
		case rest[0] == ')' && len(open) > 0:
			open = open[:len(open)-1]
		case rest[0] != '(':
		case (len(open) == 0 || open[len(open)-1] < 0) && // within a target, it names a dependency
			(strings.HasSuffix(before, ".target") || strings.HasSuffix(before, "Target") || strings.HasSuffix(before, ".macro")):
			open, found = append(open, len(found)), append(found, target{})
		default:
			open = append(open, -1)
		}
	}
	return slices.DeleteFunc(found, func(t target) bool { return t.name == "" })
}

// Unit is the innermost target that holds the file. A manifest stands alone.
func (l layout) Unit(file ir.Source) string {
	if strings.HasPrefix(path.Base(file.Path), "Package@") || isManifest(file.Path) {
		return file.Path
	}
	for dir := path.Dir(file.Path); ; dir = path.Dir(dir) {
		if l.folders[dir] {
			return dir
		} else if dir == "." {
			return loose
		}
	}
}

// Resolve takes the name of a module. Of several, the one that shares most of the file's path is meant.
func (l layout) Resolve(file ir.Source, module string) ir.Target {
	if folders := l.modules[module]; folders != nil {
		shared := func(folder string) (n int) {
			for n < min(len(folder), len(file.Path)) && folder[n] == file.Path[n] {
				n++
			}
			return n
		}
		return ir.Target{Unit: slices.MaxFunc(folders, func(a, b string) int { return cmp.Compare(shared(a), shared(b)) })}
	}
	if l.named[module] && !slices.Contains([]string{"Foundation", "SwiftUI", "UIKit", "Vapor"}, module) {
		return ir.Target{Unit: loose}
	}
	return ir.Target{External: module}
}

// Child is nothing: modules do not nest.
func (layout) Child(string, string) ir.Target { return ir.Target{} }

// Root is a module, as the qualifier of a name.
func (l layout) Root(file ir.Source, name string) ir.Target {
	if l.modules[name] != nil {
		return l.Resolve(file, name)
	}
	return ir.Target{}
}
