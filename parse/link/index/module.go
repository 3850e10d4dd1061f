package index

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Input is the facts of one file.
type Input struct {
	Path     string // for a prelude file, its name in the archive
	Language *ir.Language
	Facts    *ir.File
}

// moduleIDs returns the node id of each input. Those that would collide keep their
// file name whole. A template gives way to other files, whose ids do not depend on it.
func moduleIDs(inputs []Input, old []*File) []string {
	ids := make([]string, len(inputs))
	if slices.EqualFunc(inputs, old, func(in Input, f *File) bool { return in.Path == f.Path }) {
		for i, f := range old {
			ids[i] = f.Module
		}
		return ids
	}
	uses := make(map[string]int, len(inputs))
	for i, in := range inputs {
		stem := cmp.Or(strings.TrimSuffix(in.Path, path.Ext(in.Path)), in.Path)
		if dir := path.Dir(stem); path.Base(stem) == in.Language.Rules.ModuleFile && dir != "." {
			stem = dir
		}
		if ids[i] = dotted.Replace(stem); !in.Language.IsTemplate() {
			uses[ids[i]]++
		}
	}
	for i, in := range inputs {
		if in.Language.IsTemplate() && uses[ids[i]] > 0 {
			ids[i] = dotted.Replace(in.Path)
		}
	}
	for i, in := range inputs {
		if in.Language.IsTemplate() {
			uses[ids[i]]++
		}
	}
	for collided := true; collided; {
		collided = false
		for i, in := range inputs {
			if uses[ids[i]] < 2 {
				continue
			}
			if whole := dotted.Replace(in.Path); ids[i] != whole {
				ids[i], collided = whole, true
				uses[whole]++
			}
		}
	}
	return ids
}

var dotted = strings.NewReplacer(`\`, `\\`, ".", `\.`, ":", `\:`, "/", ".")
