package parse

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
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

// templateIn returns the language of a file with a shared extension, or nil if it is no template.
func templateIn(name string, text []byte) *ir.Language {
	for _, l := range languages {
		if slices.Contains(l.Shared, extension(name)) && l.Holds(name, text) {
			return l
		}
	}
	return nil
}

// settleShared reads the files that may or may not be templates, so that their languages are known.
func (s *scan) settleShared(files []*file) error {
	return s.examine(slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.Hash != ir.Hash{} || !s.roles.shared[extension(f.Path)] }))
}
