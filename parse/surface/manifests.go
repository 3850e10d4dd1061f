package surface

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
)

// manifestReader finds the code that the manifests of one framework name.
type manifestReader struct {
	*detector
	languages framework.Words
	classes   map[string][]graph.NodeID // by name; built on demand
}

// readManifests lists the routes and commands that files other than code declare.
func (d *detector) readManifests(manifests map[string][]byte) {
	for _, f := range all.Frameworks {
		r := &manifestReader{detector: d, languages: f.Languages}
		for _, kind := range f.Manifests {
			for name, content := range manifests { // in any order: entrypoints are sorted in the end
				if !kind.Is(name) {
					continue
				}
				for _, listing := range kind.Read(framework.File{Path: name, Content: content, Sources: r.sourcePaths}) {
					r.list(shownName(f), name, listing)
				}
			}
		}
	}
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
		for shared < min(len(folders), len(segments)) && folders[len(folders)-1-shared] == segments[len(segments)-1-shared] {
			shared++
		}
		if shared > best {
			best, found = shared, nil
		}
		for _, m := range r.methodsOf(c) {
			if shared == best && strings.EqualFold(r.Nodes[m].Name, method) {
				found = append(found, r.implementations(m)...)
			}
		}
	}
	return found
}

func (r *manifestReader) classesNamed(name string) []graph.NodeID {
	if r.classes == nil {
		r.classes = map[string][]graph.NodeID{}
		for _, s := range r.sourcesFrom("") {
			for n := s.module + 1; n < s.end; n++ {
				if r.isType(n) {
					r.classes[r.Nodes[n].Name] = append(r.classes[r.Nodes[n].Name], n)
				}
			}
		}
	}
	return r.classes[name]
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
