package ruby

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var rspec = &fw.Framework{
	Name:      "RSpec",
	Languages: ruby,
	Wirings:   []fw.Wiring{rspecWiring(""), rspecWiring("RSpec")},
	Macros: slices.Concat(
		fw.Words("let let! subject subject!").Are(ir.MacroRule{Effect: ir.Memoizes, Target: "subject"}),
		fw.Words("describe context").Are(ir.MacroRule{Effect: ir.KeepsSelf}),
	),
}

// rspecWiring links a group to the file that holds what it includes. The calls
// of a `before` block need no edge: they are those of the file around it.
func rspecWiring(modules fw.Words) fw.Wiring {
	return fw.Wiring{
		Via: fw.Fixture, Channel: "RSpec shared group", Modules: modules, Quiet: true,
		Offers: []fw.End{{Names: "shared_context shared_examples shared_examples_for", On: fw.InCall, Key: fw.Key{Text: "0"}, Target: fw.Caller}},
		Asks:   []fw.End{{Names: "include_context include_examples it_behaves_like it_should_behave_like", On: fw.InCall, Key: fw.Key{Text: "0"}}},
	}
}
