package golang

import (
	"regexp"
	"slices"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

const beegoModules fw.Words = "github.com/beego/beego/v2/server/web github.com/beego/beego/v2/adapter github.com/astaxie/beego github.com/beego/beego"

var beego = &fw.Framework{
	Name:      "Beego",
	Languages: golang,
	Flows:     beegoFlows,
	APIs: []fw.API{{
		Modules: beegoModules, Roots: "App BeeApp HttpServer ControllerRegister Handlers", KeepsPaths: true, Style: fw.Trimmed,
		Types: "App BeeApp HttpServer ControllerRegister Handlers NewApp NewHttpSever NewHttpServerWithCfg NewControllerRegister Router Namespace NewNamespace",
		Rules: []fw.Rule{
			{Names: "NewApp NewHttpSever NewHttpServerWithCfg NewControllerRegister", Via: fw.Direct, Role: fw.Makes},
			{Names: "Router Add", Path: "0", Target: "1", Dispatch: beegoMapped("2", "")},
			{Names: "RouterWithOpts", Path: "0", Target: "1+", Dispatch: beegoMapped("", "")},
			{Names: "WithRouterMethods", Via: fw.Direct, Role: fw.Makes, Target: "0", Dispatch: beegoMapped("1", "")},
			{Names: "RESTRouter", Path: "0", Target: "1", Dispatch: beegoMapped("", "", ":objectId")},
			{Names: "AutoRouter AddAuto", Target: "0", Dispatch: beegoAutomatic},
			{Names: "AutoPrefix AddAutoPrefix", Path: "0", Target: "1", Dispatch: beegoAutomatic},
			{Names: "Include", Target: "0+", Dispatch: beegoAnnotated},
			{Names: fw.TitleVerbs + " Any Handler CtrlGet CtrlPost CtrlPut CtrlPatch CtrlDelete CtrlHead CtrlOptions CtrlAny", Method: fw.Named, Path: "0", Target: "1"},
			{Names: "AddMethod AddRouterMethod", Methods: "0", Path: "1", Target: "2"},
			{Names: "InsertFilter", Role: fw.Installs, Path: "0", Target: "2"},
			{Names: "InsertFilterChain", Role: fw.Installs, Path: "0", Target: "1"},
			{Names: "Filter", Role: fw.Installs, Target: "1+"},
			{Names: "Cond", Role: fw.Installs, Target: "0"},

			{Names: "AddNamespace Namespace", Trait: fw.OnlyRouters, Target: "0+"},
			{Names: "NewNamespace NSNamespace", Via: fw.Direct, Role: fw.Makes, Trait: fw.OnlyRouters, Path: "0", Target: "1+"},
			{Names: "NSRouter", Role: fw.Makes, Path: "0", Target: "1", Dispatch: beegoMapped("2", "")},
			{Names: "NSAutoRouter", Role: fw.Makes, Target: "0", Dispatch: beegoAutomatic},
			{Names: "NSAutoPrefix", Role: fw.Makes, Path: "0", Target: "1", Dispatch: beegoAutomatic},
			{Names: "NSInclude", Role: fw.Makes, Target: "0+", Dispatch: beegoAnnotated},
			{
				Names: "NSGet NSPost NSPut NSPatch NSDelete NSHead NSOptions NSAny NSHandler NSCtrlGet NSCtrlPost NSCtrlPut NSCtrlPatch NSCtrlDelete NSCtrlHead NSCtrlOptions NSCtrlAny",
				Role:  fw.Makes, Method: fw.Named, Path: "0", Target: "1",
			},
		},
	}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: beegoModules, Via: "Controller Output BeegoOutput", Names: "SaveToFile Download"}},
}

const (
	beegoHooks fw.Words = "Init Prepare Finish Render"
	// beegoOwn are the other methods of its Controller that are often overridden. They get no automatic route.
	beegoOwn fw.Words = fw.TitleVerbs + " URLMapping Mapping HandlerFunc CheckXSRFCookie XSRFToken RenderString RenderBytes Redirect Abort CustomAbort StopRun " +
		"ServeJSON ServeXML GetString GetInt GetSession SetSession DelSession Input ParseForm IsAjax"
)

// beegoMapped gives routes at some paths to the methods that a slot maps, as in "get,post:Save;*:Any", or else to those named for a verb.
func beegoMapped(mapping fw.Slot, paths ...string) *fw.Dispatch {
	return &fw.Dispatch{Hooks: beegoHooks, Routes: func(_ string, methods []fw.Member, args fw.Arguments) (routes []fw.Dispatched) {
		given := args.Texts(mapping)
		for _, path := range paths {
			for entry := range strings.SplitSeq(strings.Join(given, ";"), ";") {
				if verbs, member, ok := strings.Cut(entry, ":"); ok {
					routes = append(routes, fw.Dispatched{Member: strings.TrimSpace(member), Path: path, Methods: beegoVerbs(verbs)})
				}
			}
			for _, m := range methods {
				if given == nil && fw.TitleVerbs.Has(m.Name) {
					routes = append(routes, fw.Dispatched{Member: m.Name, Path: path, Methods: beegoVerbs(m.Name)})
				}
			}
		}
		return routes
	}}
}

func beegoVerbs(list string) []string {
	verbs := strings.Fields(strings.ToUpper(strings.ReplaceAll(list, ",", " ")))
	if slices.Contains(verbs, "*") {
		return nil
	}
	return verbs
}

// beegoAutomatic gives UserController.Login the path user/login.
var beegoAutomatic = &fw.Dispatch{Hooks: beegoHooks, Routes: func(class string, methods []fw.Member, _ fw.Arguments) (routes []fw.Dispatched) {
	for _, m := range methods {
		if !beegoHooks.Has(m.Name) && !beegoOwn.Has(m.Name) {
			routes = append(routes, fw.Dispatched{Member: m.Name, Path: strings.ToLower(strings.TrimSuffix(class, "Controller") + "/" + m.Name)})
		}
	}
	return routes
}}

var beegoAnnotation = regexp.MustCompile(`(?m)^\s*@[Rr]outer[ \t]+(\S+)(?:[ \t]+\[([^\]]+)\])?`)

// beegoAnnotated reads the comments of methods: `// @router /:id [get,post]`.
var beegoAnnotated = &fw.Dispatch{Hooks: beegoHooks, Routes: func(_ string, methods []fw.Member, _ fw.Arguments) (routes []fw.Dispatched) {
	for _, m := range methods {
		for _, found := range beegoAnnotation.FindAllStringSubmatch(m.Doc, -1) {
			if found[2] == "" {
				found[2] = "get"
			}
			routes = append(routes, fw.Dispatched{Member: m.Name, Path: found[1], Methods: beegoVerbs(found[2])})
		}
	}
	return routes
}}
