package golang

import (
	"path"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

const (
	templatePackages fw.Words = "html/template text/template"
	parsers          fw.Words = "ParseFiles ParseFS ParseGlob"
)

var templates = &fw.Framework{
	Name:      "Go templates",
	Languages: golang,
	Wirings: []fw.Wiring{
		executes(templatePackages,
			fw.End{Mark: ir.RendersTemplate, Key: fw.Key{Text: "0"}},
			fw.End{Names: "ParseFiles", Key: fw.Key{Text: "0+", Seek: parsedFile}},
			fw.End{Names: "ParseFS", Key: fw.Key{Text: "1+", Seek: parsedFile}},
			fw.End{Names: "ExecuteTemplate", Key: fw.Key{Text: "1"}},
			fw.End{Names: "Lookup", Key: fw.Key{Text: "0"}},
			fw.End{Names: "Must", Key: fw.Key{Object: "0"}},
			fw.End{Names: "Execute ExecuteTemplate", Key: fw.Key{Object: fw.Receiver}}),
		executes("github.com/gin-gonic/gin", fw.End{Names: "HTML", Via: "Context", Key: fw.Key{Text: "1"}}),
		executes("github.com/labstack/echo", fw.End{Names: "Render", Via: "Context", Key: fw.Key{Text: "1"}}),
		executes("github.com/gofiber/fiber", fw.End{Names: "Render", Via: "Ctx", Key: fw.Key{Text: "0 2+", Seek: withExtensions}}),
		{
			Via: fw.Template, Channel: "Go template function", Modules: templatePackages + " github.com/gin-gonic/gin github.com/gofiber/template",
			Offers: []fw.End{{Names: "FuncMap Funcs SetFuncMap AddFuncMap", Table: true}, {Names: "AddFunc", Key: fw.Key{Text: "0"}, Target: "1"}},
			Asks:   []fw.End{{Mark: ir.CallsGlobal, Key: fw.Key{Text: "0"}}},
		},
	},
}

var templateFiles = &fw.Templates{Languages: "go_template", Names: manifest.PathEnds, Parts: true}

func executes(modules fw.Words, asks ...fw.End) fw.Wiring {
	return fw.Wiring{Via: fw.Template, Channel: "Go template", Modules: modules, Makers: parsers + " Must", Templates: templateFiles, Asks: asks}
}

// parsedFile reads a path from the package's folder, or else from some other.
func parsedFile(name string, at fw.Place) []string {
	return []string{path.Join(path.Dir(at[0]), name), strings.TrimLeft(path.Clean(name), "./")}
}

func withExtensions(name string, _ fw.Place) []string {
	return []string{name + ".html", name + ".tmpl", name + ".gohtml", name}
}
