package surface

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// manifestReader finds the code that the manifests of one framework name.
type manifestReader struct {
	*detector
	languages framework.Words
	classes   map[string][]graph.NodeID // by folded name; built on demand
}

// readManifests lists the routes and commands that files other than code declare.
func (d *detector) readManifests(manifests map[string][]byte) {
	var faults []graph.Omission
	for _, f := range all.Frameworks {
		r := &manifestReader{detector: d, languages: f.Languages}
		for _, kind := range f.Manifests {
			for name, content := range manifests { // in any order: entrypoints are sorted in the end
				if !kind.Is(name) {
					continue
				}
				file := framework.File{Path: name, Content: content, Sources: r.sourcePaths}
				for _, listing := range kind.Read(file) {
					r.list(shownName(f), name, listing)
				}
				if kind.Faults != nil {
					for _, fault := range kind.Faults(file) {
						faults = append(faults, graph.Omission{Path: name, Line: fault.Line, Reason: ir.InvalidManifest, Detail: fault.Cause})
					}
				}
			}
		}
	}
	slices.SortFunc(faults, func(a, b graph.Omission) int { return strings.Compare(a.Path, b.Path) })
	d.Diagnostics = append(d.Diagnostics, slices.Compact(faults)...)
}

func (r *manifestReader) list(frameworkName, manifest string, l framework.Listing) {
	for _, n := range r.resolve(l.Handler, manifest) {
		if l.What != "" {
			r.add(byManifest, l.Class, graph.Entrypoint{Node: n, Framework: frameworkName, Description: describe(frameworkName, l.What)})
		} else {
			r.addForMethods(graph.Entrypoint{Node: n, Framework: frameworkName, Path: shown(l.Path)}, l.Methods, ", in "+manifest)
		}
	}
}

func (r *manifestReader) resolve(h framework.Handler, manifest string) []graph.NodeID {
	switch {
	case h.Name == "":
		return nil
	case h.Kind == framework.InClass:
		return r.inClass(h.Name, h.Member)
	case h.Kind == framework.InWords:
		return r.inWords(h)
	case h.Kind == framework.InModule:
		return r.inModule(h.Name, h.Member, manifest)
	case h.Kind == framework.InFile:
		return r.inFile(h.Name, h.Member)
	}
	return r.script(h.Name, manifest)
}

// sourcesFrom yields the files in the framework's languages whose paths start with a prefix.
func (r *manifestReader) sourcesFrom(prefix string) iter.Seq2[string, source] {
	return func(yield func(string, source) bool) {
		first, _ := slices.BinarySearchFunc(r.sources, prefix, func(s source, prefix string) int { return strings.Compare(r.Nodes[s.module].File, prefix) })
		for _, s := range r.sources[first:] {
			file := r.Nodes[s.module].File
			if !strings.HasPrefix(file, prefix) || r.languages.Has(s.book.language) && !yield(file, s) {
				return
			}
		}
	}
}

func (r *manifestReader) sourcePaths(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		r.sourcesFrom(prefix)(func(file string, _ source) bool { return yield(file) })
	}
}

// inClass returns what runs for a method of a class. The class is the one whose path ends
// most like its name, as autoloaders have it: `App\Admin\Users` is in src/Admin/Users.php,
// and not in src/Shop/Users.php.
func (r *manifestReader) inClass(class, method string) []graph.NodeID {
	segments := strings.FieldsFunc(class, isSeparator)
	if len(segments) == 0 {
		return nil
	}
	var found []graph.NodeID
	best := max(1, min(2, len(segments)-1)) // the first segment often stands for a folder such as src
	for _, c := range r.classesNamed(segments[len(segments)-1]) {
		folders, shared := strings.Split(r.Nodes[c].File, "/"), 1
		for shared < min(len(folders), len(segments)) && strings.EqualFold(folders[len(folders)-1-shared], segments[len(segments)-1-shared]) {
			shared++
		}
		if shared > best {
			best, found = shared, nil
		}
		if shared == best && method == "" {
			found = append(found, c)
		} else if shared == best {
			found = append(found, r.methodNamed(c, method)...)
		}
	}
	return found
}

// inWords returns what runs for a method of the class that a path of words spells. A node's id
// may lack its outer namespaces, which its folders must then spell:
//
//	class Api::V1::Users  # V1.Users, in api/v1/users.rb
func (r *manifestReader) inWords(h framework.Handler) (found []graph.NodeID) {
	wanted := "/" + folded(strings.Trim(h.Name, "/"))
	for _, c := range r.classesNamed(path.Base(wanted)) {
		n := r.Nodes[c]
		id := "/" + folded(strings.ReplaceAll(n.ID[strings.LastIndexByte(n.ID, ':')+1:], ".", "/"))
		file := "/" + folded(strings.TrimSuffix(n.File, path.Ext(n.File)))
		above, spelled := strings.CutSuffix(file, wanted)
		isDeeper := spelled && strings.Contains(above, "/"+h.Root+"/") && path.Base(above) != h.Root
		if !isDeeper && (id == wanted || spelled && strings.HasSuffix(wanted, id)) {
			found = append(found, r.methodNamed(c, h.Member)...)
		}
	}
	return slices.DeleteFunc(found, func(m graph.NodeID) bool { return r.Nodes[m].Is(graph.Static | graph.Test) })
}

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func (r *manifestReader) classesNamed(name string) []graph.NodeID {
	if r.classes == nil {
		r.classes = map[string][]graph.NodeID{}
		for _, s := range r.sourcesFrom("") {
			for n := s.module + 1; n < s.end; n++ {
				if r.isType(n) {
					key := folded(r.Nodes[n].Name)
					r.classes[key] = append(r.classes[key], n)
				}
			}
		}
	}
	return r.classes[folded(name)]
}

// inModule returns a function of a module, or of one that it imports. Failing that, the
// module stands for it.
//
//	from .cli import main  # in shop/__init__.py, for shop:main
func (p *program) inModule(dotted, name, manifest string) []graph.NodeID {
	module, ok := p.moduleNamed(dotted, path.Join(path.Dir(manifest), "src", "_"))
	if !ok {
		return nil
	}
	for _, holder := range append([]graph.NodeID{module}, p.related().imports[module]...) {
		if holder >= p.firstProxy {
			continue
		}
		s := p.sourceOf(holder)
		id := p.Nodes[s.module].ID + ":" + name
		if i := slices.IndexFunc(p.Nodes[s.module:s.end], func(n *graph.Node) bool { return n.ID == id }); i >= 0 {
			return []graph.NodeID{s.module + graph.NodeID(i)}
		}
	}
	return []graph.NodeID{module}
}

func (r *manifestReader) inFile(wanted, name string) []graph.NodeID {
	var found []graph.NodeID
	for file, s := range r.sourcesFrom(wanted) {
		for n := s.module + 1; file == wanted && n < s.end; n++ {
			if r.Nodes[n].Name == name && !r.Nodes[n].Is(graph.Abstract) {
				found = append(found, n)
			}
		}
	}
	return found
}

// script returns the module of a script, or that of the source which it is built from.
// For dist/bin/cli.js it tries dist/bin/cli, src/bin/cli, bin/cli, src/cli and cli, with any extension.
func (r *manifestReader) script(name, manifest string) []graph.NodeID {
	name = path.Clean(name)
	stem := strings.TrimSuffix(name, path.Ext(name))
	candidates := []string{stem}
	for rest, ok := stem, true; ok; {
		if _, rest, ok = strings.Cut(rest, "/"); ok {
			candidates = append(candidates, "src/"+rest, rest)
		}
	}
	for _, candidate := range candidates {
		wanted := path.Join(path.Dir(manifest), candidate)
		for file, s := range r.sourcesFrom(wanted) {
			if rest := file[len(wanted):]; rest == path.Ext(rest) {
				return []graph.NodeID{s.module}
			}
		}
	}
	return nil
}
