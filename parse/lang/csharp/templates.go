package csharp

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// A template lies in the namespace of its folder, and has the usings of the files of imports in that folder and above.

var rootNamespace = regexp.MustCompile(`<RootNamespace>\s*([\w.]+)\s*<`)

func isTemplate(file ir.Source) bool {
	return slices.ContainsFunc(file.Hints, func(h ir.Hint) bool { return h.Kind == ir.IsLoadedByName })
}

// importsFor returns the path that the file of imports for a template has in a folder.
func importsFor(template, folder string) string {
	if path.Ext(template) == ".razor" {
		return path.Join(folder, "_Imports.razor")
	}
	return path.Join(folder, "_ViewImports.cshtml")
}

// placeTemplates returns the sources, each template with the namespace that it has. Projects are their files, by folder.
func (l *layout) placeTemplates(project ir.Project, projects map[string][]string) []ir.Source {
	l.templates = map[string]ir.Source{}
	for _, file := range project.Sources {
		if isTemplate(file) {
			l.templates[file.Path] = file
		}
	}
	if len(l.templates) == 0 {
		return project.Sources
	}
	roots := map[string]string{}
	for dir, files := range projects {
		for _, file := range files {
			if roots[dir] = strings.TrimSuffix(path.Base(file), path.Ext(file)); rootNamespace.Match(project.Manifests[file]) {
				roots[dir] = string(rootNamespace.FindSubmatch(project.Manifests[file])[1])
			}
		}
	}
	sources := slices.Clone(project.Sources)
	for i := range sources {
		if file := &sources[i]; isTemplate(*file) {
			file.Package = cmp.Or(file.Package, l.namespaceOf(file.Path, roots))
			file.Hints = []ir.Hint{{Kind: ir.DeclaresNamespace, Name: file.Package}}
		}
	}
	written := l.templates
	l.templates, l.imported = map[string]ir.Source{}, map[string][]ir.Hint{}
	for _, file := range sources {
		if source, ok := written[file.Path]; ok {
			l.templates[file.Path] = file
			if file.Path == importsFor(file.Path, path.Dir(file.Path)) {
				l.imported[file.Path] = source.Hints
			}
		}
	}
	return sources
}

func (l *layout) namespaceOf(template string, roots map[string]string) string {
	below := ""
	for dir := range manifest.Upward(path.Dir(template)) {
		if root := cmp.Or(l.templates[importsFor(template, dir)].Package, roots[dir]); root != "" {
			return strings.NewReplacer("-", "_", " ", "_").Replace(root + below)
		}
		below = "." + path.Base(dir) + below
	}
	return ""
}

// placed returns a file with the namespace that it has.
func (l *layout) placed(file ir.Source) ir.Source {
	if template, ok := l.templates[file.Path]; ok {
		return template
	}
	return file
}

// importedUsings returns those that a template has from files of imports.
func (l *layout) importedUsings(file string) (usings []ir.Hint) {
	if _, ok := l.templates[file]; ok {
		for dir := range manifest.Upward(path.Dir(file)) {
			usings = append(usings, l.imported[importsFor(file, dir)]...)
		}
	}
	return usings
}
