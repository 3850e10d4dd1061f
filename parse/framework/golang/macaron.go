package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const macaronModules fw.Words = "gopkg.in/macaron.v1 github.com/go-macaron/macaron github.com/Unknwon/macaron gitea.com/macaron/macaron" //nolint:misspell // it is spelled so

var macaron = &fw.Framework{
	Name:      "Macaron",
	Languages: golang,
	Flows:     macaronFlows,
	APIs: []fw.API{{
		Modules: macaronModules, Types: "New NewWithLogger Classic NewRouter Macaron Router ComboRouter", Roots: "Macaron", KeepsPaths: true, Style: fw.Trimmed,
		Rules: macaronRules,
	}},
	Sinks: []fw.Sink{{Class: fw.TouchesFile, Modules: macaronModules, Via: "Context", Names: "ServeFile ServeFileContent SaveToFile"}},
}

// flamego is Macaron's successor.
var flamego = &fw.Framework{
	Name:      "Flamego",
	Languages: golang,
	APIs: []fw.API{{
		Modules: "github.com/flamego/flamego", Types: "New NewWithLogger Classic Flame Router ComboRoute", Roots: "Flame", KeepsPaths: true, Style: fw.Trimmed,
		Rules: append([]fw.Rule{{Names: "Route", Methods: "0", Path: "1", Target: "last"}}, macaronRules...),
	}},
}

var macaronRules = []fw.Rule{
	{Names: "New NewWithLogger Classic NewRouter", Via: fw.Direct, Role: fw.Makes},
	{Names: "Group", Role: fw.Derives, Trait: fw.Encloses, Path: "0", Around: "2+"},
	{Names: "Combo", Role: fw.Derives, Path: "0"},
	{Names: "SetURLPrefix", Role: fw.Narrows, Trait: fw.KnownPath, Path: "0"},
	{Names: "Use Before Handlers Action", Role: fw.Installs, Target: "0+"},
	{Names: fw.TitleVerbs + " Any", Trait: fw.OptionalPath, Method: fw.Named, Path: "0", Target: "last"},
	{Names: "Route Routes", Path: "0", Methods: "1", Target: "last"},
	{Names: "Handle", Methods: "0", Path: "1", Target: "last"},
	{Names: "NotFound", Trait: fw.Subtree, Target: "last"},
}
