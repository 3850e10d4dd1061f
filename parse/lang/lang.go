// Package lang lists the languages that trailmark reads.
package lang

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/c"
	"github.com/trailmark-mcp/trailmark/parse/lang/cpp"
	"github.com/trailmark-mcp/trailmark/parse/lang/csharp"
	"github.com/trailmark-mcp/trailmark/parse/lang/ecmascript"
	"github.com/trailmark-mcp/trailmark/parse/lang/golang"
	"github.com/trailmark-mcp/trailmark/parse/lang/java"
	"github.com/trailmark-mcp/trailmark/parse/lang/kotlin"
	"github.com/trailmark-mcp/trailmark/parse/lang/php"
	"github.com/trailmark-mcp/trailmark/parse/lang/python"
	"github.com/trailmark-mcp/trailmark/parse/lang/ruby"
	"github.com/trailmark-mcp/trailmark/parse/lang/rust"
	"github.com/trailmark-mcp/trailmark/parse/lang/solidity"
	"github.com/trailmark-mcp/trailmark/parse/lang/swift"
	"github.com/trailmark-mcp/trailmark/parse/lang/template/blade"
	"github.com/trailmark-mcp/trailmark/parse/lang/template/curly"
	"github.com/trailmark-mcp/trailmark/parse/lang/template/erb"
	"github.com/trailmark-mcp/trailmark/parse/lang/template/gotmpl"
	"github.com/trailmark-mcp/trailmark/parse/lang/template/razor"
	"github.com/trailmark-mcp/trailmark/parse/lang/template/web"
)

// All holds every language. No two share an extension.
var All = []*ir.Language{
	golang.Language,
	ecmascript.JavaScript,
	ecmascript.TypeScript,
	java.Language,
	kotlin.Language,
	rust.Language,
	python.Language,
	c.Language,
	cpp.Language,
	swift.Language,
	csharp.Language,
	php.Language,
	ruby.Language,
	solidity.Language,
}

// Templates holds every template language. Of those that share an extension, the first that holds a file has it.
var Templates = []*ir.Language{
	web.Vue,
	web.Svelte,
	web.Astro,
	web.EJS,
	erb.ERB,
	erb.Builder,
	blade.Language,
	razor.Language,
	curly.Twig,
	curly.Jinja,
	gotmpl.Language,
}

// A Claim lets a language take, by their content, files with the extension of another
// in its family.
type Claim struct {
	Language *ir.Language
	Holds    func(src []byte) bool
}

// Claims holds the claim on each extension that has one.
var Claims = map[string]Claim{".h": {cpp.Language, cpp.IsHeader}}
