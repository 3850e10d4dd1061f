package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// escapers make text harmless, or prove that it is harmless or signed by the application.
var escapers = []*fw.Framework{
	{Name: "Bleach", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "bleach nh3", Names: "clean clean_text", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	}}},
	{Name: "Python-Markdown", Languages: python, Flows: &flow.Rules{Models: []flow.Model{ // it escapes nothing
		{Modules: "markdown markdown2", Names: "markdown convert", Does: flow.Passes, From: "0", Unless: []flow.Condition{{At: "safe_mode"}}},
	}}},
	{Name: "pathvalidate", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "pathvalidate", Names: "sanitize_filename", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Modules: "pathvalidate", Names: "validate_filename", Does: flow.Asserts, From: "0", Cleans: flow.File},
	}}},
	{Name: "PyJWT", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "jwt jose", Via: ". jwt", Names: "decode encode", Does: flow.Drops, Unless: []flow.Condition{{At: "verify options.verify_signature", Text: "^false$"}}},
	}}},
	{Name: "ItsDangerous", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "itsdangerous", Names: "loads unsign", Does: flow.Drops},
	}}},
}
