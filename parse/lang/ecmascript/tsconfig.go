package ecmascript

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// configDir starts a path that is relative to the configuration in use, not to the one that writes it.
const configDir = "${configDir}"

// setting is an option of a configuration. One that is written, even as null, replaces what is inherited.
type setting struct {
	value
	from string // the folder of the file that wrote it; empty if none did
}

// settings are the options that bear on imports, by name.
type settings map[string]setting

var (
	fileOptions     = []string{"files", "include", "exclude"}
	compilerOptions = strings.Fields("baseUrl paths rootDirs rootDir outDir module moduleResolution moduleSuffixes customConditions")
)

// configReader reads configurations, with those that they extend.
type configReader struct {
	manifests  map[string][]byte
	report     *manifest.Report
	packages   func() *packages
	settings   map[string]settings // by file; nil while it is being read
	references map[string][]string // by file, which alone has them
	sought     []string            // every path that was tried
}

// readConfigs reads the files that are named as configurations are, and all that they lead to.
// It returns those that are projects: the former, and the ones that are referred to.
func readConfigs(manifests map[string][]byte, report *manifest.Report, ps func() *packages) (*configReader, []string) {
	r := &configReader{manifests: manifests, report: report, packages: ps, settings: map[string]settings{}, references: map[string][]string{}}
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(manifests)), func(file string) bool { return !isConfig(path.Base(file)) })
	for _, file := range files { // a circle of extends is cut where it returns to the file that tools start from
		if isDefaultConfig(file) {
			r.read(file)
		}
	}
	listed := map[string]bool{}
	for i := 0; i < len(files); i++ {
		r.read(files[i])
		for _, referred := range r.references[files[i]] {
			if !listed[referred] && !isConfig(path.Base(referred)) {
				listed[referred], files = true, append(files, referred)
			}
		}
	}
	return r, files
}

// extendedFiles lists the files that configurations extend or refer to.
func extendedFiles(manifests map[string][]byte) []string {
	report := &manifest.Report{}
	r, _ := readConfigs(manifests, report, sync.OnceValue(func() *packages { return readPackages(manifests, report) }))
	return r.sought
}

func (r *configReader) read(file string) settings {
	if known, ok := r.settings[file]; ok || file == "" {
		return known
	}
	r.settings[file] = nil
	var written value
	content := r.manifests[file]
	if err := manifest.JSON(content, &written); err != nil && !isBlank(content) {
		if fault, ok := errors.AsType[*manifest.Error](err); ok && !isConfig(path.Base(file)) {
			fault.Cause = "not valid JSON" // the cause quotes the file, which may be any, even .env
		}
		r.report.Accept(file, err)
	}
	dir, merged := path.Dir(file), settings{}
	for _, parent := range written.field("extends").leaves() {
		maps.Copy(merged, r.read(r.extended(dir, strings.ReplaceAll(parent, `\`, "/"))))
	}
	take := func(object value, names []string) {
		for _, name := range names {
			if _, ok := object.exact[name]; ok {
				merged[name] = setting{object.field(name), dir}
			}
		}
	}
	take(written, fileOptions)
	take(written.field("compilerOptions"), compilerOptions)
	for _, reference := range written.field("references").items {
		target := manifest.Join(dir, reference.field("path").text)
		if referred := r.first(target, path.Join(target, "tsconfig.json")); referred != "" {
			r.references[file] = append(r.references[file], referred)
		}
	}
	r.settings[file] = merged
	return merged
}

// isBlank reports whether content has only comments, which TypeScript reads as no options.
func isBlank(content []byte) bool {
	return manifest.JSON(slices.Concat(content, []byte("\n{}")), new(json.RawMessage)) == nil
}

// extended returns the file that `extends` means by name in dir, or "".
func (r *configReader) extended(dir, name string) string {
	if _, installed, ok := strings.Cut(name, "node_modules/"); ok {
		name = installed
	} else if isRelative(name) {
		target := path.Join(dir, name)
		return r.first(target, target+".json", path.Join(target, "tsconfig.json"))
	}
	packageName, subpath := splitPackage(name)
	p, _ := r.packages().find(dir, packageName)
	if p == nil {
		return ""
	}
	files, _ := p.exported(subpath).targets(func(condition string) bool {
		return slices.Contains([]string{"types", "require", "node", "default"}, condition)
	})
	if subpath == "." && p.Tsconfig != "" {
		files = append(files, p.Tsconfig)
	} else if subpath != "." {
		files = append(files, subpath, subpath+".json")
	}
	files = append(files, path.Join(subpath, "tsconfig.json"))
	for i, file := range files {
		files[i] = path.Join(p.dir, file)
	}
	return r.first(files...)
}

// first returns the first of some files that exists, or "".
func (r *configReader) first(files ...string) string {
	for _, file := range files {
		r.sought = append(r.sought, file)
		if _, ok := r.manifests[file]; ok {
			return file
		}
	}
	return ""
}

// config is a TypeScript project. Its paths are from the root, and empty when not set.
type config struct {
	file, dir  string
	references []*config

	files, include, exclude []string // the last two are patterns
	listsFiles              bool     // it has `files` or `include`

	baseURL, outDir, rootDir string
	rootDirs                 []string
	paths                    value
	pathsBase                string // what the targets of paths are relative to
	module, moduleResolution string // in lower case
	suffixes, conditions     []string
}

func newConfig(file string, s settings) *config {
	c := &config{file: file, dir: path.Dir(file), paths: s["paths"].value, conditions: s["customConditions"].leaves()}
	places := func(name string) []string {
		written := s[name].leaves()
		for i := range written {
			written[i] = c.place(s[name].from, written[i])
		}
		return written
	}
	place := func(name string) string { return cmp.Or(places(name)...) }
	isSet := func(name string) bool { return s[name].from != "" && !s[name].null }

	c.files, c.include, c.exclude, c.rootDirs = places("files"), places("include"), places("exclude"), places("rootDirs")
	c.outDir, c.rootDir = place("outDir"), place("rootDir")
	if isSet("baseUrl") { // where "" means "."
		c.baseURL = c.place(s["baseUrl"].from, s["baseUrl"].text)
	}
	c.pathsBase = cmp.Or(c.baseURL, s["paths"].from)
	c.module, c.moduleResolution = strings.ToLower(s["module"].text), strings.ToLower(s["moduleResolution"].text)
	for _, suffix := range s["moduleSuffixes"].items {
		c.suffixes = append(c.suffixes, suffix.text)
	}
	if c.listsFiles = isSet("files") || isSet("include"); !c.listsFiles {
		c.include = []string{c.dir}
	}
	if !isSet("exclude") && c.outDir != "" && c.outDir != c.dir {
		c.exclude = []string{c.outDir}
	}
	return c
}

// place returns the path that a file in dir means, when c is the configuration in use.
func (c *config) place(dir, written string) string {
	if rest, ok := strings.CutPrefix(written, configDir); ok {
		return manifest.Join(c.dir, "./"+rest)
	}
	return manifest.Join(dir, written)
}

// compilesToRequire reports whether the import declarations of a .ts file become calls of require.
func (c *config) compilesToRequire(p *pkg) bool {
	if strings.HasPrefix(c.module, "node") || c.moduleResolution == "node16" || c.moduleResolution == "nodenext" {
		return p == nil || p.Type != "module"
	}
	return c.module == "commonjs"
}
