package parse

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// unreadTemplates are the extensions of templates whose absence from a graph is worth a report.
var unreadTemplates = strings.Fields(`.ascx .aspx .astro .cshtml .eex .ejs .erb .ftl .ftlh .gohtml .gotmpl .haml .handlebars .hbs .heex .j2 .jade
	.jbuilder .jinja .jinja2 .jsp .jspx .latte .leex .liquid .mako .marko .mustache .njk .pug .razor .slim .svelte .templ .twig .vbhtml .vm .vue`)

// ending returns what tells the language of a file: its extension, or two where a language has both, as in `.blade.php`.
func ending(name string) string {
	last := path.Ext(name)
	if before := path.Ext(name[:len(name)-len(last)]); before != "" {
		both := strings.ToLower(name[len(name)-len(last)-len(before):])
		if slices.ContainsFunc(languages, func(l *ir.Language) bool { return l.IsTemplate() && slices.Contains(l.Extensions, both) }) {
			return both
		}
	}
	return strings.ToLower(last)
}

// templateIn returns the language of a file with a shared extension, or nil if it is a template in none of some.
func templateIn(among []*ir.Language, name string, text []byte) *ir.Language {
	for _, l := range among {
		if mayShare(l, name) && l.Holds(name, text) {
			return l
		}
	}
	return nil
}

func mayShare(l *ir.Language, name string) bool {
	return l.Shared != nil && slices.Contains(l.Shared, extension(name)) && (l.MayHold == nil || l.MayHold(name))
}

// mayBeTemplate reports whether a file with a shared extension is worth reading for one of some languages.
func mayBeTemplate(among []*ir.Language, name string) bool {
	return slices.ContainsFunc(among, func(l *ir.Language) bool { return mayShare(l, name) })
}

// withHosts finds the languages with shared extensions whose hosts have files, and drops what only the others could hold.
// Of such files, those that the walk left out are not known to be source, so they are not reported.
func (s *scan) withHosts(found []*walk.File, skipped []graph.Omission) ([]*walk.File, []graph.Omission) {
	r := s.roles
	r.hosted = r.hostedBy(func(i int) string { return found[i].Path }, len(found))
	isShared := func(name string) bool {
		return r.shared[extension(name)] && r.shared[ending(name)] && !r.isManifest(name)
	}
	return slices.DeleteFunc(found, func(w *walk.File) bool { return isShared(w.Path) && !mayBeTemplate(r.hosted, w.Path) }),
		slices.DeleteFunc(skipped, func(o graph.Omission) bool {
			return isShared(o.Path) && r.byExtension[extension(o.Path)] == nil && (!mayBeTemplate(r.hosted, o.Path) || !manifest.InTemplateFolder(o.Path))
		})
}

// hostedBy returns the selected languages with shared extensions, but for the templates whose host has none of some files.
func (s Selection) hostedBy(pathAt func(int) string, count int) (hosted []*ir.Language) {
	for _, l := range languages {
		if l.Shared == nil || !s.has(l) {
			continue
		}
		own, found := hostOf(l).Extensions[0], !l.IsTemplate()
		for i := 0; i < count && !found; i++ {
			found = strings.HasSuffix(pathAt(i), own)
		}
		if found {
			hosted = append(hosted, l)
		}
	}
	return hosted
}

func hostOf(template *ir.Language) *ir.Language {
	return languages[slices.IndexFunc(languages, func(l *ir.Language) bool { return l.Key == template.CodeKey() })]
}

// settleShared reads the files that may or may not be templates, so that their languages are known.
func (s *scan) settleShared(files []*file) error {
	return s.examine(slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.Hash != ir.Hash{} || !s.roles.shared[extension(f.Path)] }))
}
