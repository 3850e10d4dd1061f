package php

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

const middlewareMethods = "handle terminate"

var laravelMiddlewares = []fw.Middlewares{{
	Modules: `Illuminate Route`, Text: fw.AliasName, Members: middlewareMethods, Project: laravelProject,
	Wraps: []fw.Wrap{
		{Variables: "$middleware", Bases: "*Kernel", Reach: fw.Everywhere, Target: "0"},
		{Variables: "$middlewareAliases $routeMiddleware $middlewareGroups", Bases: "*Kernel", Reach: fw.Defines, Target: "0"},
		{Names: "append prepend use", Via: middlewareSettings, Reach: fw.Everywhere, Target: "0"},
		{Names: "alias", Via: middlewareSettings, Reach: fw.Defines, Target: "0"},
		{Names: "web", Via: middlewareSettings, Reach: fw.Defines, Group: "web", Target: "0 $append $prepend"},
		{Names: "api", Via: middlewareSettings, Reach: fw.Defines, Group: "api", Target: "0 $append $prepend"},
		{Names: "group appendToGroup prependToGroup", Via: middlewareSettings, Reach: fw.Defines, Alias: "0", Target: "1"},
		{Names: "aliasMiddleware middlewareGroup pushMiddlewareToGroup", Reach: fw.Defines, Alias: "0", Target: "1"},
		{Names: "middleware", Via: "Controller", Reach: fw.ItsClass, Target: "0", Only: "1.only", Except: "1.except", Chains: true},
		{Names: "Middleware", Via: "Controllers", Reach: fw.ItsClass, Target: "0", Only: "1 $only", Except: "2 $except", Chains: true},
		{Variables: "middleware()", Bases: "HasMiddleware", Reach: fw.ItsClass, Target: "0"},
		{Names: "only", Via: "middleware Middleware", Reach: fw.Earlier, Only: "0+"},
		{Names: "except", Via: "middleware Middleware", Reach: fw.Earlier, Except: "0+"},
		{Bases: "FormRequest", Reach: fw.Takers, Members: "authorize rules messages attributes prepareForValidation withValidator after passedValidation"},
	},
}}

// middlewareSettings are the object that bootstrap/app.php configures, and those of its methods that return it.
const middlewareSettings fw.Words = "Middleware append prepend use alias web api appendToGroup prependToGroup"

func laravelProject(file string) string {
	for _, folder := range [...]string{"/app/", "/bootstrap/", "/routes/"} {
		if at := strings.LastIndex("/"+file, folder); at >= 0 {
			return file[:at]
		}
	}
	return ""
}

// addMiddleware reads `->middleware('auth')`, `->withoutMiddleware(…)` and `['middleware' => …]`.
func (g *laravelGroup) addMiddleware(c *fw.Call) {
	h := fw.Handler{Kind: fw.InArguments, Of: c.Arguments, Name: "0+", Member: middlewareMethods}
	switch c.Name {
	case "withoutMiddleware":
		g.without = append(g.without, h)
		return
	case "group":
		h.Name = "0.middleware"
	case "middleware":
	default:
		h.Name = "1.middleware"
	}
	g.around = append(g.around, h)
}
