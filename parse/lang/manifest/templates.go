package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// IsTemplateFolder reports whether a folder is named as those are that loaders count from.
func IsTemplateFolder(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "templates") || name == "template" || name == "jinja2" || name == "views"
}

// InTemplateFolder reports whether such a folder holds a file.
func InTemplateFolder(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), IsTemplateFolder)
}

// TemplateNames returns what a loader may call a file: its path from each template folder, or without one from any folder.
func TemplateNames(file string) (names []string) {
	anywhere, folder := !InTemplateFolder(file), ""
	for more := true; more; folder, file, more = strings.Cut(file, "/") {
		if anywhere || IsTemplateFolder(folder) {
			names = append(names, file)
		}
	}
	return names
}

// PathEnds returns the path of a file from each folder above it.
func PathEnds(file string) (names []string) {
	for more := true; more; _, file, more = strings.Cut(file, "/") {
		names = append(names, file)
	}
	return names
}

// Stem returns a path without the extensions of its last name: "books/index" for "books/index.html.erb".
func Stem(file string) string {
	folder, name := path.Split(file)
	name, _, _ = strings.Cut(name, ".")
	return folder + name
}

// WithoutNamespace gives "post/show.twig" for "@Blog/post/show.twig" and "BlogBundle:post:show.twig".
func WithoutNamespace(name string) string {
	if _, rest, ok := strings.Cut(name, "/"); ok && name[0] == '@' {
		return rest
	} else if _, rest, ok := strings.Cut(name, ":"); ok {
		name = strings.ReplaceAll(rest, ":", "/")
	}
	return strings.TrimPrefix(name, "/")
}

// Templates finds templates by name, and the code that gives them their variables.
type Templates struct {
	named     map[string][]part
	files     map[string]ir.Source // those that are templates
	given     map[variable]given
	includers map[part][]part
}

// part is a file, or a template that it defines.
type part struct{ path, name string }

type variable struct {
	of   part // zero for all templates
	name string
}

type given struct {
	giver    ir.Source
	template string
}

// NewTemplates reads the hints of a family's files. Names says what the template at a path may be called.
func NewTemplates(sources []ir.Source, names func(path string) []string) *Templates {
	t := &Templates{map[string][]part{}, map[string]ir.Source{}, map[variable]given{}, map[part][]part{}}
	for _, s := range sources {
		for _, h := range s.Hints {
			if h.Kind == ir.IsLoadedByName && h.Value != "" {
				t.named[h.Value] = append(t.named[h.Value], part{s.Path, h.Value})
			} else if h.Kind == ir.IsLoadedByName {
				t.files[s.Path] = s
				for _, name := range names(cmp.Or(h.Name, s.Path)) {
					t.named[name] = append(t.named[name], part{path: s.Path})
				}
			}
		}
	}
	if len(t.files) == 0 {
		return t
	}
	for _, s := range sources {
		for _, h := range s.Hints {
			if h.Kind != ir.IncludesTemplate && h.Kind != ir.GivesVariable {
				continue
			}
			for _, found := range t.nearest(s.Path, h.Name) {
				if _, taken := t.given[variable{found, h.Value}]; h.Kind == ir.IncludesTemplate {
					t.includers[found] = append(t.includers[found], part{s.Path, h.Value})
				} else if !taken {
					t.given[variable{found, h.Value}] = given{s, h.Name}
				}
			}
		}
	}
	return t
}

// MaxNamesakes is how many templates may have one name. A name that more have is not known.
const MaxNamesakes = 256

// nearest returns the templates of a name that are nearest to another file. Of several parts, it is not known which is meant.
func (t *Templates) nearest(near, name string) (best []part) {
	all, most := t.named[WithoutNamespace(name)], 0
	if name == ir.AllTemplates {
		return []part{{}}
	} else if len(all) > MaxNamesakes {
		return nil
	}
	for _, p := range all {
		if shared := Shared(p.path, near); p == (part{path: near}) || shared < most {
			continue
		} else if shared > most {
			best, most = nil, shared
		}
		best = append(best, p)
	}
	if len(best) > 1 && best[0].name != "" {
		return nil
	}
	return best
}

// Find returns the template of a name that is nearest to another file.
func (t *Templates) Find(near, name string) (_ ir.Source, ok bool) {
	if best := t.nearest(near, name); best != nil {
		return t.files[best[0].path], true
	}
	return ir.Source{}, false
}

// maxIncluders bounds the templates that are asked for one variable.
const maxIncluders = 256

// Given returns what an ir.GivenName means in a template: the export of the file that gives it, whose unit is asked for.
// Of several, it is the one that the fewest includes lead from.
func (t *Templates) Given(template, name string, unit func(ir.Source) string) ir.Target {
	if _, isTemplate := t.files[template]; !isTemplate || !ir.IsGiven(name) {
		return ir.Target{}
	}
	cut := strings.LastIndexByte(name, '|')
	first, name := part{template, name[min(1, cut):cut]}, name[cut+1:]
	queue, seen := []part{first}, map[part]bool{first: true}
	visit := func(p part) {
		if !seen[p] && len(seen) < maxIncluders {
			seen[p], queue = true, append(queue, p)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if g, ok := t.given[variable{at, name}]; ok {
			return ir.Target{Unit: unit(g.giver), File: g.giver.Path, Member: ir.GivenName(g.template, name)}
		} else if _, hasOwnValue := t.given[variable{at, ir.Dot}]; hasOwnValue {
			continue
		}
		for _, includer := range t.includers[at][:min(len(t.includers[at]), maxIncluders)] {
			visit(includer)
		}
		if visit(part{path: at.path}); len(queue) == 1 {
			visit(part{})
		}
	}
	return ir.Target{}
}
