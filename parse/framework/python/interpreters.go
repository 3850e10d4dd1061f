package python

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// interpreters run code that they are given as text.
var interpreters = []*fw.Framework{
	{Name: "Js2Py", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "js2py dukpy execjs quickjs", Names: "eval_js eval_js6 evaljs eval exec_ execute compile", Sink: flow.Eval, Takes: "0"},
	}}},
	{Name: "Pillow", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "PIL", Via: "ImageMath", Names: "eval unsafe_eval", Sink: flow.Eval, Takes: "0"},
	}}},
	{Name: "SymPy", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "sympy", Names: "sympify parse_expr", Sink: flow.Eval, Takes: "0"},
	}}},
	{Name: "NumExpr", Languages: python, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "numexpr", Names: "evaluate", Sink: flow.Eval, Takes: "0"},
	}}},
}
