package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var gorillaMux = &fw.Framework{
	Name:      "gorilla/mux",
	Languages: golang,
	Flows:     gorillaFlows,
	APIs: []fw.API{{Modules: "github.com/gorilla/mux", Types: "NewRouter Router Route", KeepsPaths: true, Rules: []fw.Rule{
		{Names: "NewRouter", Role: fw.Makes},
		{Names: "Path PathPrefix", Role: fw.Derives, Path: "0"},
		{Names: "NewRoute Subrouter", Role: fw.Derives},
		{Names: "Methods", Role: fw.Derives, Trait: fw.Afterwards, Methods: "0+"},
		{Names: "Handle HandleFunc", Role: fw.Derives, Trait: fw.FullPaths, Path: "0", Target: "1"},
		{Names: "Handler HandlerFunc", Role: fw.Derives, Trait: fw.FullPaths, Target: "0"},
		{Names: "Use", Role: fw.Installs, Target: "0+"},
	}}},
}
