package javascript

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var bundlers = &fw.Framework{
	Name:      "Bundlers",
	Languages: scripts,
	Macros: slices.Concat(
		fw.Words(`vite.config webpack.config webpack.base webpack.common webpack.dev webpack.prod webpack.mix rspack.config rsbuild.config rollup.config
			babel.config craco.config vue.config svelte.config astro.config nuxt.config next.config quasar.config electron.vite .babelrc`).Are(ir.MacroRule{Effect: ir.ListsAliases, Target: "alias"}),
		fw.Words("jest.config jest.preset").Are(ir.MacroRule{Effect: ir.ListsAliases, Target: "moduleNameMapper"}),
		fw.Words("webpack.config webpack.base webpack.common rspack.config").Are(ir.MacroRule{Effect: ir.ListsRoots, Target: "modules"}),
		fw.Words("babel.config .babelrc").Are(ir.MacroRule{Effect: ir.ListsRoots, Target: "root"}),
		fw.Words("lazy lazyWithRetry loadable dynamic").Are(ir.MacroRule{Effect: ir.LoadsLazily}),
	),
}
