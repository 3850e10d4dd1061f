package surface

import (
	"bytes"
	"iter"
	"maps"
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

// listed is what the manifests of a graph say, before it is found in the code. It is immutable.
type listed struct {
	manifests  map[string][]byte
	files      []graph.SourceFile
	listings   []manifestListing
	statements []manifestListing // sorted by manifest
	faults     []graph.Omission
}

type manifestListing struct {
	framework.Listing
	framework *framework.Framework
	manifest  string
}

// readManifests lists the routes and commands that files other than code declare. It reads those
// again only if they, or the paths of the code, differ from earlier.
func (d *detector) readManifests(earlier *listed) *listed {
	readers := map[*framework.Framework]*manifestReader{}
	readerOf := func(f *framework.Framework) *manifestReader {
		if readers[f] == nil {
			readers[f] = &manifestReader{detector: d, languages: f.Languages}
		}
		return readers[f]
	}
	now := earlier
	if !maps.EqualFunc(d.Manifests, earlier.manifests, bytes.Equal) || !slices.Equal(d.Graph.Files(), earlier.files) {
		now = &listed{manifests: d.Manifests, files: d.Graph.Files()}
		for _, f := range all.Frameworks {
			now.read(f, readerOf(f).sourcePaths)
		}
		slices.SortStableFunc(now.statements, func(a, b manifestListing) int { return strings.Compare(a.manifest, b.manifest) })
		slices.SortFunc(now.faults, func(a, b graph.Omission) int { return strings.Compare(a.Path, b.Path) })
		now.faults = slices.Compact(now.faults)
	}
	for _, l := range now.listings {
		readerOf(l.framework).list(shownName(l.framework), l.manifest, l.Listing)
	}
	return now
}

func (l *listed) read(f *framework.Framework, sources func(prefix string) iter.Seq[string]) {
	for _, kind := range f.Manifests {
		for name, content := range l.manifests { // in any order: entrypoints are sorted in the end
			if !kind.Is(name) {
				continue
			}
			file := framework.File{Path: name, Content: content, Sources: sources}
			for _, listing := range kind.Read(file) {
				if listing.Statement != "" {
					l.statements = append(l.statements, manifestListing{listing, f, name})
				} else {
					l.listings = append(l.listings, manifestListing{listing, f, name})
				}
			}
			if kind.Faults != nil {
				for _, fault := range kind.Faults(file) {
					l.faults = append(l.faults, graph.Omission{Path: name, Line: fault.Line, Reason: ir.InvalidManifest, Detail: fault.Cause})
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
		return r.inClass(h.Name, h.Member, manifest)
	case h.Kind == framework.InWords:
		return r.inWords(h, manifest)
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
		for _, s := range r.sources[r.sourceAt(prefix):] {
			if !strings.HasPrefix(s.path, prefix) || r.languages.Has(s.book.language) && !yield(s.path, s) {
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
// and not in src/Shop/Users.php. Of equals, those nearest to the manifest are meant.
func (r *manifestReader) inClass(class, method, manifest string) []graph.NodeID {
	segments := strings.FieldsFunc(class, framework.IsSeparator)
	if len(segments) == 0 {
		return nil
	}
	var found []graph.NodeID
	best := max(1, min(2, len(segments)-1)) // the first segment often stands for a folder such as src
	for ring := range r.classesAround(segments[len(segments)-1], manifest) {
		nearer := len(found) > 0
		for _, c := range ring {
			folders, shared := strings.Split(r.Nodes[c].File, "/"), 1
			for shared < min(len(folders), len(segments)) && strings.EqualFold(folders[len(folders)-1-shared], segments[len(segments)-1-shared]) {
				shared++
			}
			if shared > best {
				best, found, nearer = shared, nil, false
			}
			switch {
			case shared < best || nearer:
			case method == "":
				found = append(found, c)
			default:
				found = append(found, r.methodNamed(c, method)...)
			}
		}
	}
	return found
}

// inWords returns what runs for a method of the class that a path of words spells. A node's id
// may lack its outer namespaces, which its folders must then spell:
//
//	class Api::V1::Users  # V1.Users, in api/v1/users.rb
func (r *manifestReader) inWords(h framework.Handler, manifest string) (found []graph.NodeID) {
	wanted := "/" + folded(strings.Trim(h.Name, "/"))
	for ring := range r.classesAround(path.Base(wanted), manifest) {
		for _, c := range ring {
			n := r.Nodes[c]
			id := "/" + folded(strings.ReplaceAll(n.ID[strings.LastIndexByte(n.ID, ':')+1:], ".", "/"))
			file := "/" + folded(strings.TrimSuffix(n.File, path.Ext(n.File)))
			above, spelled := strings.CutSuffix(file, wanted)
			isDeeper := spelled && strings.Contains(above, "/"+h.Root+"/") && path.Base(above) != h.Root
			if !isDeeper && (id == wanted || spelled && strings.HasSuffix(wanted, id)) {
				found = append(found, r.methodNamed(c, h.Member)...)
			}
		}
		if found = slices.DeleteFunc(found, func(m graph.NodeID) bool { return r.Nodes[m].Is(graph.Static | graph.Test) }); len(found) > 0 {
			break // one farther off is another application's
		}
	}
	return found
}

// classesAround yields the classes of a name in groups, those nearest to a file first.
func (r *manifestReader) classesAround(name, file string) iter.Seq[[]graph.NodeID] {
	return ir.Outward(r.classesNamed(name), func(c graph.NodeID) string { return r.Nodes[c].File }, file)
}

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func (r *manifestReader) classesNamed(name string) []graph.NodeID {
	if r.classes == nil {
		r.classes = map[string][]graph.NodeID{}
		for _, s := range r.sourcesFrom("") {
			for _, n := range s.nodes {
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
	for _, holder := range append([]graph.NodeID{module}, p.imports.of(module)...) {
		if p.isProxy(holder) {
			continue
		}
		s := p.sourceOf(holder)
		id := p.Nodes[s.module].ID + ":" + name
		if i := slices.IndexFunc(s.nodes, func(n graph.NodeID) bool { return p.Nodes[n].ID == id }); i >= 0 {
			return []graph.NodeID{s.nodes[i]}
		}
	}
	return []graph.NodeID{module}
}

func (r *manifestReader) inFile(wanted, name string) []graph.NodeID {
	var found []graph.NodeID
	for file, s := range r.sourcesFrom(wanted) {
		for _, n := range s.nodes {
			if file == wanted && r.Nodes[n].Name == name && !r.Nodes[n].Is(graph.Abstract) {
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
