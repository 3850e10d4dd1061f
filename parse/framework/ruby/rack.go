package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var rack = &fw.Framework{
	Name:      "Rack",
	Languages: ruby,
	Flows:     rackFlows,
	// Faraday's middleware has the same signature, and handles requests that go out.
	Declarations: []fw.Declaration{{What: "application", Names: "call", Parameter: "env _env", Unless: "*Faraday*"}},
}
