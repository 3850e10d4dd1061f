package golang

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// escapers make text harmless, or prove that it is harmless or signed by the application.
var escapers = []*fw.Framework{
	{Name: "bluemonday", Languages: golang, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "github.com/microcosm-cc/bluemonday", Names: "Sanitize SanitizeBytes SanitizeReader", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	}}},
	{Name: "filepath-securejoin", Languages: golang, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "github.com/cyphar/filepath-securejoin", Via: fw.Direct, Names: "SecureJoin", Does: flow.Passes, From: "0"},
	}}},
	{Name: "shellescape", Languages: golang, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "al.essio.dev/pkg/shellescape github.com/alessio/shellescape github.com/kballard/go-shellquote", Via: fw.Direct, Does: flow.Passes, Cleans: flow.Exec,
			Names: "Quote QuoteCommand Join"},
	}}},
	{Name: "golang-jwt", Languages: golang, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "github.com/golang-jwt/jwt github.com/dgrijalva/jwt-go", Names: "Parse ParseWithClaims SignedString", Does: flow.Drops},
	}}},
}
