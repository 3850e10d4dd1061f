package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var chi = &fw.Framework{
	Name:      "chi",
	Languages: golang,
	Flows:     chiFlows,
	APIs: []fw.API{{Modules: "github.com/go-chi/chi", Types: "NewRouter NewMux Router Mux", KeepsPaths: true, Style: fw.Trimmed, Rules: []fw.Rule{
		{Names: "NewRouter NewMux", Role: fw.Makes},
		{Names: "Route", Role: fw.Derives, Trait: fw.Lends, Path: "0"},
		{Names: "Group", Role: fw.Derives, Trait: fw.Lends},
		{Names: "With", Role: fw.Derives},
		{Names: "Use", Role: fw.Installs, Target: "0+"},
		{Names: "Mount", Trait: fw.Subtree, Path: "0", Target: "1"},
		{Names: fw.TitleVerbs, Method: fw.Named, Path: "0", Target: "1"},
		{Names: "Handle HandleFunc", Trait: fw.MethodInPath | fw.FullPaths, Path: "0", Target: "1"},
		{Names: "Method MethodFunc", Methods: "0", Path: "1", Target: "2"},
	}}},
}
