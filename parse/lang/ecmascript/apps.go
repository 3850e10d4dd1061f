package ecmascript

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// app is what the configuration files of bundlers say of the files under one folder.
type app struct {
	aliases map[string][]string    // the folders or files that each may stand for, the likeliest first
	ambient map[string][]ir.Target // by the folder whose files see them
	tags    map[string]string      // the file whose default export each name means; empty if several have it
	imports map[string]string      // the library that each name is taken from
}

// maxSharedFiles is how many files may share their exports with an app.
const maxSharedFiles = 1024

// readApps gathers the hints of configuration files. One within a package holds for all of that.
func (l *layout) readApps(sources []ir.Source) {
	under := func(folder string) []ir.Source {
		first, _ := slices.BinarySearchFunc(sources, folder+"/", func(s ir.Source, prefix string) int { return strings.Compare(s.Path, prefix) })
		last, _ := slices.BinarySearchFunc(sources, folder+"0", func(s ir.Source, prefix string) int { return strings.Compare(s.Path, prefix) })
		return sources[first:last]
	}
	read := map[ir.Hint]bool{}
	for _, source := range sources {
		dir := path.Dir(source.Path)
		isRoot := slices.ContainsFunc(source.Hints, func(h ir.Hint) bool { return h.Kind == ir.SharesFolder })
		for _, hint := range source.Hints {
			folder := path.Join(dir, hint.Value)
			if whole := (ir.Hint{Kind: hint.Kind, Name: dir + "\x00" + hint.Name, Value: folder}); hint.Kind == ir.SharesFolder || hint.Kind == ir.SharesTagsIn {
				if read[whole] {
					continue
				}
				read[whole] = true
			}
			switch hint.Kind {
			case ir.AliasesPath:
				root := dir
				if p := l.packages.around(dir); p != nil && !isRoot {
					root = p.dir
				}
				l.addAlias(root, dir, hint.Name, hint.Value)
			case ir.SharesImport:
				l.appAt(dir).imports[hint.Name] = hint.Value
			case ir.SharesFolder:
				l.shareFolder(source.Path, path.Join(dir, hint.Name), under(folder))
			case ir.SharesTagsIn:
				l.appAt(dir).shareTags(folder, under(folder))
			}
		}
	}
}

func (l *layout) appAt(dir string) *app {
	if l.apps[dir] == nil {
		l.apps[dir] = &app{map[string][]string{}, map[string][]ir.Target{}, map[string]string{}, map[string]string{}}
	}
	return l.apps[dir]
}

// appOf returns the nearest app around a file and within its package, or nil.
func (l *layout) appOf(file string) *app {
	if len(l.apps) == 0 {
		return nil
	}
	for dir := range manifest.Upward(path.Dir(file)) {
		if a := l.apps[dir]; a != nil || l.packages.at[dir] != nil {
			return a
		}
	}
	return nil
}

func (l *layout) shareFolder(config, viewers string, files []ir.Source) {
	a := l.appAt(path.Dir(config))
	files = slices.DeleteFunc(slices.Clone(files), func(s ir.Source) bool { return isTest(s.Path) || isTemplate(s.Path) })
	slices.SortStableFunc(files, func(x, y ir.Source) int { return cmp.Compare(strings.Count(x.Path, "/"), strings.Count(y.Path, "/")) })
	shared := a.ambient[viewers]
	for _, file := range files {
		if len(shared) == maxSharedFiles {
			l.Accept(config, fmt.Errorf("over %d files are imported automatically; the rest are not", maxSharedFiles))
			break
		}
		shared = append(shared, ir.Target{Unit: file.Path})
		// Only a name like a hook's is taken for a default export, which the file may not have.
		if name := ir.Camel(ir.Stem(file.Path)); a.tags[name] == "" && strings.HasPrefix(name, "use") {
			a.tags[name] = file.Path
		}
	}
	a.ambient[viewers] = shared
}

// shareTags names each component by its path from a folder, and if no other has that name by its file's alone.
//
//	base/foo/Button.vue      // BaseFooButton, Button
//	base/BaseButton.vue      // BaseButton
func (a *app) shareTags(folder string, files []ir.Source) {
	short := map[string]string{}
	for _, file := range files {
		if isTest(file.Path) || !isTemplate(file.Path) && path.Ext(file.Path) != ".tsx" && path.Ext(file.Path) != ".jsx" {
			continue
		}
		name := ir.Pascal(ir.Stem(file.Path))
		folders := strings.Split(strings.TrimPrefix(path.Dir(file.Path), folder), "/")[1:]
		if name == "Index" && len(folders) > 0 {
			name, folders = ir.Pascal(folders[len(folders)-1]), folders[:len(folders)-1]
		}
		if _, taken := short[name]; taken {
			short[name] = ""
		} else {
			short[name] = file.Path
		}
		prefix, tail := "", ""
		for _, each := range slices.Backward(folders) {
			if tail = ir.Pascal(each) + tail; strings.HasPrefix(name, tail) {
				prefix = ""
			} else {
				prefix = ir.Pascal(each) + prefix
			}
		}
		a.tags[tagKey(prefix+name)] = file.Path
	}
	for name, file := range short {
		a.tags[tagKey(name)] = cmp.Or(a.tags[tagKey(name)], file)
	}
}

// isTemplate reports whether a file of the family is one.
func isTemplate(file string) bool {
	ending := strings.ToLower(path.Ext(file))
	return !isTypeScript(file) && compiledFrom[ending] == nil && ending != ""
}

// Ambient implements ir.Ambience.
func (l *layout) Ambient(file ir.Source) []ir.Target {
	if a := l.appOf(file.Path); a != nil {
		for dir := range manifest.Upward(path.Dir(file.Path)) {
			if shared, ok := a.ambient[dir]; ok {
				return shared
			}
		}
	}
	return nil
}

// Root finds a name that another file shares, or that the file's app imports for it.
func (l *layout) Root(file ir.Source, name string) ir.Target {
	if found := l.global(file, name); found.Unit != "" {
		return found
	}
	if strings.HasSuffix(name, ">") && strings.Contains(name, ".") {
		if unit := l.nearest(file.Path, l.views()[name]); unit != "" {
			return ir.Target{Unit: unit, Member: defaultExport}
		}
	}
	if isTemplate(file.Path) {
		if found := l.global(file, memberKey(templateHost, name)); found.Unit != "" {
			return found
		}
	}
	if a := l.appOf(file.Path); a != nil {
		lazy, _ := strings.CutPrefix(name, "<Lazy")
		if unit := cmp.Or(a.tags[name], a.tags["<"+lazy]); unit != "" {
			return ir.Target{Unit: unit, Member: defaultExport}
		} else if library := a.imports[name]; library != "" {
			return ir.Target{External: library, Member: name}
		}
	}
	plain, isMember := strings.CutPrefix(name, memberKey(globalHost, ""))
	if !isMember && !l.scripts[file.Path] {
		return ir.Target{}
	}
	if unit := l.nearest(file.Path, l.scriptNames[plain]); unit != "" {
		return ir.Target{Unit: unit, Member: plain}
	}
	return l.global(file, memberKey(globalHost, plain))
}

// viewFolders are where the names of views usually start.
var viewFolders = set("views view templates")

// maxViewDepth is how many folders the name of a view may have, where it is not known at which it starts.
const maxViewDepth = 4

// viewsAmong returns the templates that each name of a view may mean.
func viewsAmong(sources []ir.Source) map[string][]string {
	views := map[string][]string{}
	for _, source := range sources {
		if !isTemplate(source.Path) {
			continue
		}
		segments := strings.Split(source.Path, "/")
		first, last := max(0, len(segments)-1-maxViewDepth), len(segments)-1
		if at := slices.IndexFunc(segments, func(folder string) bool { return viewFolders[folder] }); at >= 0 && at < last {
			first, last = at, at+1 // with the folder's name, or without
		}
		for start := first; start <= last; start++ {
			name := strings.Join(segments[start:], "/")
			views[tagKey(name)] = append(views[tagKey(name)], source.Path)
			if folder := path.Dir(name); ir.Stem(name) == "index" && folder != "." {
				views[tagKey(folder+path.Ext(name))] = append(views[tagKey(folder+path.Ext(name))], source.Path)
			}
		}
	}
	return views
}

// nearest returns the one of some other files of the same package that shares the most folders with a file, if one does.
func (l *layout) nearest(file string, others []string) (best string) {
	if len(others) > maxGlobalFiles {
		return ""
	}
	for dir := range manifest.Upward(path.Dir(file)) {
		for _, other := range others {
			if !manifest.Holds(dir, other) || l.packages.around(path.Dir(other)) != l.packages.around(path.Dir(file)) {
				continue
			} else if best != "" {
				return ""
			}
			best = other
		}
		if best != "" {
			break
		}
	}
	return best
}

// included returns the template that another includes by a path: from its own folder, or else from one above.
func (l *layout) included(importer, name string) string {
	if path.Ext(name) != path.Ext(importer) && !l.sources[path.Join(path.Dir(importer), name)] {
		name += path.Ext(importer)
	}
	for dir := range manifest.Upward(path.Dir(importer)) {
		if file := path.Join(dir, name); l.sources[file] {
			return file
		} else if isRelative(name) {
			break
		}
	}
	return ""
}
