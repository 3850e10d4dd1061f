package ecmascript

import (
	"path"
	"slices"
	"strings"
)

// The endings that a module's file may have, best first. Declarations come last,
// because calls should lead to code.
var (
	typedEndings   = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".d.mts", ".d.cts", ".vue"}
	untypedEndings = []string{".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".d.mts", ".d.cts", ".vue"}
	// compiledFrom gives the endings of the sources of a JavaScript file.
	compiledFrom = map[string][]string{".js": {".ts", ".tsx"}, ".jsx": {".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"}}
)

// file returns the source that a path names, with or without its ending, or "".
// If typed, the importer is TypeScript.
func (l *layout) file(target string, typed bool) string {
	ending := path.Ext(target)
	if typed {
		if unit := l.withEnding(strings.TrimSuffix(target, ending), compiledFrom[ending]); unit != "" {
			return unit
		}
	}
	if l.sources[target] && (ending != "" || !typed) { // TypeScript loads no script without an ending
		return target
	}
	if compiledFrom[ending] != nil || typed && (ending == ".ts" || ending == ".tsx") { // the compiler takes either for the other
		target = strings.TrimSuffix(target, ending)
	}
	if unit := l.portable[target]; unit != "" {
		return unit
	} else if typed {
		return l.withEnding(target, typedEndings)
	}
	return l.withEnding(target, untypedEndings)
}

func (l *layout) withEnding(stem string, endings []string) string {
	if !l.stems[stem] {
		return ""
	}
	for _, ending := range endings {
		if l.sources[stem+ending] {
			return stem + ending
		}
	}
	return ""
}

// at returns the source that importing a file or a folder runs, or "".
func (l *layout) at(target string, onlyFolder bool, r request) string {
	if !onlyFolder {
		if unit := l.variant(target, r); unit != "" {
			return unit
		}
	}
	if p := l.packages.at[target]; p != nil {
		// A path ignores `exports`, which serves only where nothing else leads to source.
		if unit := l.firstBuilt(p, p.entries(r.required)); unit != "" && !isDeclarationFile(unit) {
			return unit
		}
		return l.inPackage(p, ".", r)
	}
	return l.variant(path.Join(target, "index"), r)
}

// variant is file, with the first of the project's `moduleSuffixes` that exists.
func (l *layout) variant(target string, r request) string {
	stem, ending := target, path.Ext(target)
	if compiledFrom[ending] != nil {
		stem = strings.TrimSuffix(target, ending)
	}
	for _, suffix := range r.config.suffixes {
		if unit := l.file(stem+suffix+target[len(stem):], r.typed); unit != "" {
			return unit
		}
	}
	return l.file(target, r.typed)
}

// unbuilt returns the source of a path that a build has yet to write, or "".
func (l *layout) unbuilt(target string) string {
	if p := l.packages.around(target); p != nil {
		return l.sourceOf(p, target)
	}
	return ""
}

// fileOrIndex is at without regard to package.json, which could lead in a circle.
func (l *layout) fileOrIndex(target string) string {
	if unit := l.file(target, true); unit != "" {
		return unit
	}
	return l.file(path.Join(target, "index"), true)
}

// firstBuilt returns the source of the first of a package's files that has one.
func (l *layout) firstBuilt(p *pkg, files []string) string {
	declarations := ""
	for _, file := range files {
		target := path.Join(p.dir, file)
		unit := l.fileOrIndex(target)
		if unit == "" || isDeclarationFile(unit) || isBuilt(file) {
			if source := l.sourceOf(p, target); source != "" {
				unit = source
			}
		}
		if isDeclarationFile(unit) && declarations == "" {
			declarations = unit
		} else if unit != "" && !isDeclarationFile(unit) {
			return unit
		}
	}
	return declarations
}

// outputFolders are where builds usually write, at one level or two.
var outputFolders = set("dist lib build out esm cjs es es6 mjs umd commonjs module types typings dist-cjs dist-es dist-esm dist-types")

// isBuilt reports whether a file of a package lies where only builds write.
func isBuilt(file string) bool {
	first, _, _ := strings.Cut(path.Clean(file), "/")
	return outputFolders[first] && first != "lib"
}

// sourceOf returns the source from which a build of p would write target, or "".
func (l *layout) sourceOf(p *pkg, target string) string {
	if ending := path.Ext(target); compiledFrom[ending] != nil || isTypeScript(target) {
		target = strings.TrimSuffix(target, ending)
		for _, variant := range [...]string{".d", ".min", ".esm", ".es", ".cjs", ".umd"} {
			target = strings.TrimSuffix(target, variant)
		}
	}
	roots := []string{path.Join(p.dir, "src"), path.Join(p.dir, "source"), path.Join(p.dir, "lib"), p.dir}
	segments := strings.Split(strings.TrimPrefix(target, p.dir+"/"), "/")
	var tails []string
	for _, c := range l.projects.in[p.dir] {
		if tail, ok := strings.CutPrefix(target, c.outDir+"/"); ok {
			tails = append(tails, tail)
			if c.rootDir != "" {
				roots = slices.Insert(roots, 0, c.rootDir)
			}
		}
	}
	for i := 0; i < len(segments) && outputFolders[segments[i]]; i++ {
		tails = append(tails, path.Join(segments[i+1:]...))
	}
	if len(tails) == 0 { // a package may be published from its build folder
		tails, roots = []string{path.Join(segments...)}, roots[:1]
	}
	for _, tail := range tails {
		for _, root := range roots {
			if unit := l.fileOrIndex(path.Join(root, tail)); unit != "" && !isDeclarationFile(unit) {
				return unit
			}
		}
	}
	return ""
}
