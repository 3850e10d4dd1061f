package lexical

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// The lexicons of languages that have no front end. They are rough: each serves many.
var (
	quotes  = []*ir.Form{ir.LongQuoted(`"""`), ir.Quoted(`"`), ir.Quoted(`'`)}
	slashed = &ir.Lexicon{Forms: append([]*ir.Form{ir.SlashComment, ir.BlockComment}, quotes...)}
	hashed  = &ir.Lexicon{Forms: append([]*ir.Form{ir.LineComment(`#`)}, quotes...)}
	dashed  = &ir.Lexicon{Forms: append([]*ir.Form{
		{Kind: ir.CommentForm, Open: `--\[(=*)\[`, Close: "]$1]"}, {Kind: ir.CommentForm, Open: `\{-`, Nest: "{-", Close: "-}"}, ir.LineComment(`--`),
	}, quotes...)}
	sql   = &ir.Lexicon{Forms: []*ir.Form{ir.LineComment(`--`), ir.BlockComment, ir.Quoted(`'`)}} // double quotes hold a name
	shell = &ir.Lexicon{Forms: []*ir.Form{
		ir.Token(`\$\{?#|\\.`), ir.LineComment(`#`), ir.Quoted(`"`, ir.Token(`\$\{?\w+`), &ir.Form{Kind: ir.CodeForm, Open: `\$\(`, Nest: "(", Close: ")", Stops: ir.LineEnd}),
		{Open: `'`, Close: `'`, Stops: ir.LineEnd},
	}}
	bare = &ir.Lexicon{Forms: []*ir.Form{ir.Quoted(`"`)}}
)

// sortOfFile is what some files hold: code of a lexicon, or else one sort of text.
type sortOfFile struct {
	lexicon    *ir.Lexicon
	where      graph.Where
	extensions string
}

var byExtension = func() map[string]sortOfFile {
	all := map[string]sortOfFile{}
	for _, sort := range []sortOfFile{
		{where: graph.InDoc, extensions: "md markdown mdx mdc rst txt text adoc asciidoc asc rdoc org pod tex texi textile wiki man 1 2 3 5 7 8 rtf patch diff"},
		{where: graph.InTemplate, extensions: `html htm xhtml vue svelte astro erb haml slim jbuilder builder rabl jinja jinja2 j2 njk twig liquid latte
			cshtml vbhtml razor aspx ascx master xaml axaml jsp jspx ftl ftlh vm mustache hbs handlebars ejs pug jade eex heex leex tmpl tpl gotmpl gohtml
			templ template mako tt stub xsl xslt svg css scss sass less styl storyboard xib fxml`},
		{lexicon: slashed, extensions: "kts scala sc groovy dart m mm sol zig proto thrift fbs idl aidl cu cuh glsl hlsl metal wgsl v sv d fs fsx csx s y l def inc dts dtsi cue"},
		{lexicon: hashed, extensions: "pl pm r jl ex exs nim cr pyx pxd rbs rbi coffee tcl awk graphql gql"},
		{lexicon: dashed, extensions: "lua hs elm purs adb ads vhd vhdl"},
		{lexicon: sql, extensions: "sql psql pgsql ddl cql hql sq sqm"},
		{lexicon: shell, extensions: "sh bash zsh ksh fish bats ps1 psm1"},
		{lexicon: bare, extensions: "clj cljs cljc el lisp scm rkt erl hrl ml mli vb bas asm bat cmd f f90 pas vim"},
	} {
		for extension := range strings.FieldsSeq(sort.extensions) {
			all["."+extension] = sort
		}
	}
	return all
}()

var (
	// docNames start the names of documents that have no extension.
	docNames = strings.Fields("readme changelog changes history news license licence copying notice authors contributors contributing maintainers credits install todo thanks")
	// configNames are of configuration, whatever their extension says.
	configNames = strings.Fields("cmakelists.txt requirements*.txt *requirements.txt constraints*.txt robots.txt meson_options.txt *.gradle.kts")
	// variants end the name of a file that is copied to one without them.
	variants = strings.Fields(".in .dist .example .sample .orig .bak")
)

// WhereInOther is Where, for a file that no front end reads. It goes by the file's name; what that
// does not tell is a script if it starts like one, and else configuration or data.
func WhereInOther(file string, text []byte, offsets []int) []graph.Where {
	name := strings.ToLower(path.Base(file))
	if slices.Contains(variants, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	sort, known := byExtension[path.Ext(name)]
	switch {
	case slices.ContainsFunc(configNames, func(pattern string) bool { ok, _ := path.Match(pattern, name); return ok }):
		sort = sortOfFile{where: graph.InConfig}
	case known:
	case bytes.HasPrefix(text, []byte("#!")):
		sort.lexicon = shell
	case path.Ext(name) == "" && slices.ContainsFunc(docNames, func(start string) bool { return strings.HasPrefix(name, start) }):
		sort.where = graph.InDoc
	default:
		sort.where = graph.InConfig
	}
	if sort.lexicon != nil {
		return Where(sort.lexicon, "", text, offsets)
	}
	return slices.Repeat([]graph.Where{sort.where}, len(offsets))
}
