package ruby

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

const renders fw.Words = "render render_to_string"

var actionView = &fw.Framework{
	Name:      "Action View",
	Languages: ruby,
	Flows:     actionViewFlows,
	Macros: slices.Concat(
		(renders + " partial!").Are(ir.MacroRule{Effect: ir.GivesVariables, Word: partialGiven, Target: "collection", Result: "object"}),
		fw.Words("helpers view_context").Are(ir.MacroRule{Effect: ir.GivesShared}),
		[]ir.MacroRule{
			{Name: ir.OwnFile, Effect: ir.SharesMethods, Target: "app/helpers", Word: companions},
			{Name: "helper_method", Effect: ir.SharesMethods | ir.NamesMethods},
			{Name: "helper", Effect: ir.SharesMethods},
			{Name: "layout", Effect: ir.NamesMethods},
			{Name: "controller", Effect: ir.GivesShared, Target: "self"},
		},
	),
	Wirings: []fw.Wiring{{
		Via: fw.Template, Channel: "Rails view",
		Modules: "ActionController ActionMailer ActionView AbstractController ViewComponent ApplicationController Devise DeviseController Doorkeeper " +
			"json turbo_stream " + renders,
		Templates: &fw.Templates{Languages: "erb builder", Names: viewNames, Implied: viewRenderer},
		Asks: []fw.End{
			rendersView(renders, fw.FirstClass+" 0", func(name string, at fw.Place) []string {
				if class, ok := strings.CutPrefix(name, fw.ClassPrefix); ok {
					return viewsOfClass(underscore(class))
				} else if folder, _ := appFolder(at[0]); folder == "views" || folder == "helpers" || folder == "components" {
					return partials(name, at)
				}
				return views(name, at)
			}),
			rendersView(renders, "template action file", views),
			rendersView(renders+" array! append prepend replace update before after", "partial", partials),
			rendersView(renders, "spacer_template", partials),
			rendersView(renders, "layout", func(name string, at fw.Place) []string { return append(partials(name, at), layouts(name, at)...) }),
			rendersView("partial!", "partial 0", partials),
			rendersView("mail", "template_name", views),
			{Names: "layout", Needs: "0", Key: fw.Key{Text: "0", Seek: layouts}, Callers: fw.Renderers},
		},
	}},
}

func rendersView(names fw.Words, slot fw.Slot, seek func(string, fw.Place) []string) fw.End {
	return fw.End{Names: names, Needs: slot, Key: fw.Key{Text: slot, Seek: seek}}
}

// appFolder cuts `shop/app/views/books/index.html.erb` into "views" and "books/index".
func appFolder(file string) (folder, rest string) {
	if i := strings.LastIndex("/"+file, "/app/"); i >= 0 {
		folder, rest, _ = strings.Cut(manifest.Stem(file[i+len("app/"):]), "/")
	}
	return folder, rest
}

// inApp returns the path of a file in the application of another.
func inApp(other, file string) string {
	return other[:max(0, strings.LastIndex("/"+other, "/app/"))] + "app/" + file + ".rb"
}

// viewFolder returns the folder of views that goes with a view, a controller, a mailer or a helper.
func viewFolder(file string) string {
	folder, rest := appFolder(file)
	if folder == "views" || folder == "components" {
		return path.Dir(rest)
	}
	return strings.TrimSuffix(strings.TrimSuffix(rest, "_controller"), "_helper")
}

func viewNames(file string) []string {
	if folder, rest := appFolder(file); folder == "components" && path.Base(path.Dir(rest)) == path.Base(rest) {
		return []string{path.Dir(rest)}
	} else if folder == "components" {
		return []string{rest}
	}
	return manifest.TemplateNames(manifest.Stem(file))
}

// views returns where a template is sought: a bare name in the folders of a class and of its ancestors.
func views(name string, at fw.Place) (names []string) {
	if name = manifest.Stem(name); strings.Contains(name, "/") {
		return []string{strings.TrimPrefix(name, "/")}
	}
	for _, file := range at {
		names = append(names, path.Join(viewFolder(file), name))
	}
	return append(names, "application/"+name)
}

func partials(name string, at fw.Place) []string {
	folder, last := path.Split(name)
	return views(folder+"_"+last, at)
}

func layouts(name string, _ fw.Place) []string { return []string{"layouts/" + name, name} }

// viewsOfClass is for `render @book` and `render BadgeComponent.new`.
func viewsOfClass(class string) []string {
	return []string{class, plural(class) + "/_" + path.Base(class), plural(path.Base(class)) + "/_" + path.Base(class)}
}

// underscore gives "admin/line_item" for "Admin.LineItem".
func underscore(class string) string {
	var out strings.Builder
	last := '.'
	for _, c := range class {
		if unicode.IsUpper(c) && (unicode.IsLower(last) || unicode.IsDigit(last)) {
			out.WriteByte('_')
		}
		last = c
		out.WriteRune(unicode.ToLower(c))
	}
	return strings.NewReplacer("::", "/", ".", "/").Replace(out.String())
}

// owners returns the files of the classes that a folder of views may be for.
func owners(view, folder string) []string {
	return []string{inApp(view, "controllers/"+folder+"_controller"), inApp(view, "mailers/"+folder), inApp(view, "models/"+folder)}
}

// viewRenderer finds the action of a view, and the controller of a layout.
func viewRenderer(file string) fw.Renderer {
	kind, rest := appFolder(file)
	if kind != "views" || strings.HasPrefix(path.Base(rest), "_") {
		return fw.Renderer{}
	}
	if controller, isLayout := strings.CutPrefix(rest, "layouts/"); isLayout {
		return fw.Renderer{Files: owners(file, controller)[:2]}
	}
	return fw.Renderer{Files: owners(file, path.Dir(rest)), Method: fw.Words(path.Base(rest))}
}

// companions lists the files whose class and methods a template or a helper sees first. A file that lends its class is its own.
func companions(file string, _ ir.Named) string {
	kind, rest := appFolder(file)
	switch folder := strings.TrimPrefix(viewFolder(file), "layouts/"); {
	case kind == "components":
		return inApp(file, "components/"+rest) + "\n" + inApp(file, "components/"+path.Dir(rest))
	case kind == "views" || kind == "helpers":
		files := owners(file, folder)
		if !strings.HasSuffix(folder, "mailer") {
			files = files[:2]
		}
		return strings.Join(append(files, inApp(file, "helpers/"+folder+"_helper"),
			inApp(file, "controllers/application_controller"), inApp(file, "helpers/application_helper")), "\n")
	case kind == "controllers" || kind == "mailers" || strings.HasSuffix(rest, "mailer"):
		return file
	}
	return ""
}

// partialGiven names the partial of a call, and then its variable for an object or a collection.
func partialGiven(first string, named ir.Named) string {
	file, _ := named(ir.OwnFile)
	name, _ := named("partial")
	if folder, _ := appFolder(file); folder == "views" || folder == "helpers" {
		name = cmp.Or(name, first)
	}
	if as, _ := named("as"); name != "" {
		return partials(name, fw.Place{file})[0] + "\n" + cmp.Or(as, path.Base(name))
	}
	return ""
}
