package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var nextJS = &fw.Framework{
	Name:      "Next.js",
	Languages: scripts,
	Flows:     nextFlows,
	Marks:     []fw.Mark{{Kind: ir.ServerAction, What: "server action"}},
	Exports: []fw.Export{
		{Names: fw.UpperVerbs, Under: "app", Stems: "route", Method: fw.Named, Route: folderRoute},
		{Names: fw.UpperVerbs, Stems: "route", Method: fw.Named, Route: folderRoute},
		{Names: "default handler =", Under: "pages/api", Route: fileRoute},
	},
	Reflection: fw.Reflection{
		Hooks: []fw.Convention{
			{Names: "getServerSideProps getStaticProps getStaticPaths generateMetadata generateStaticParams generateViewport"},
			{Names: "*", Under: "app", Files: "page layout template loading error global-error not-found default route sitemap robots manifest"},
			{Names: "*", Under: "pages", Files: "_app _document _error"},
		},
	},
}
