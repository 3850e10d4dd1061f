package query

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// Across is embedded by the arguments of a tool that can follow calls into other repositories.
type Across struct {
	AcrossSessions bool `json:"across_sessions" help:"Follow imports, HTTP requests and declared links into the other open repositories. See [across-repositories.md](across-repositories.md)."`
}

func (a Across) crosses() bool { return a.AcrossSessions }

// AboutNode is embedded by the arguments of a tool that is asked about one node.
type AboutNode struct {
	Name string `json:"name" required:"true" doc:"Id, name, Type.member, path:line or route"`
}

// Filtered is embedded by the arguments of a tool that follows calls.
type Filtered struct {
	MinConfidence graph.Confidence `json:"min_confidence" default:"inferred" help:"The least sure links to follow."`
	IncludeTests  bool             `json:"include_tests" default:"true" help:"false neither lists test code nor passes through it."`
	Across
}

// Filter returns what the arguments let a traversal use.
func (f Filtered) Filter() analysis.Filter {
	return analysis.Filter{MinConfidence: f.MinConfidence, SkipTests: !f.IncludeTests}
}

// Args is any struct of arguments that embeds InSession.
type Args interface{ sessionID() string }

// InSession is embedded by the arguments of a tool that acts on an open session.
type InSession struct {
	SessionID string `json:"session_id" help:"The session to use; by default the newest open one."`
}

func (in InSession) sessionID() string { return in.SessionID }
