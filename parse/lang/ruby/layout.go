package ruby

import (
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// program is the one unit.
const program = "ruby"

// layout holds the paths of the files, by their base names.
type layout map[string][]string

func newLayout(project ir.Project) ir.Layout {
	files := layout{}
	for _, source := range project.Sources {
		name := path.Base(source.Path)
		files[name] = append(files[name], source.Path)
	}
	return files
}

// Unit is the same for every file.
func (layout) Unit(ir.Source) string { return program }

// Resolve takes a path that is relative to the file if it starts with a dot, and else
// to a folder that is usually on the load path.
func (files layout) Resolve(file ir.Source, required string) ir.Target {
	name := strings.TrimSuffix(required, ".rb") + ".rb"
	relative, beside := strings.HasPrefix(name, "."), path.Join(path.Dir(file.Path), name)
	for _, candidate := range files[path.Base(name)] {
		folder, ends := strings.CutSuffix("/"+candidate, "/"+name)
		if relative && candidate == beside || !relative && ends && candidate != file.Path && isOnLoadPath(folder) {
			return ir.Target{Unit: program, File: candidate}
		}
	}
	if relative {
		return ir.Target{}
	}
	return ir.Target{External: required}
}

func isOnLoadPath(folder string) bool {
	switch path.Base(folder) {
	case ".", "lib", "test", "spec", "src":
		return true
	}
	return path.Base(path.Dir(folder)) == "app"
}

// Child is nothing: the unit has no parts.
func (layout) Child(_, _ string) ir.Target { return ir.Target{} }

// Root takes a constant that no file defines for a library's.
func (layout) Root(_ ir.Source, name string) ir.Target {
	if isConstant(name) {
		return ir.Target{External: name}
	}
	return ir.Target{}
}

func isConstant(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }
