// Package tools is the catalog of what trailmark can be asked, and all that a program needs to serve it.
//
// A toolset is a group of tools that are useful together, and each has a package below this one.
// Package tool says what a tool is; mcpserver and rest put the catalog on the wire.
package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/tools/audit"
	"github.com/trailmark-mcp/trailmark/tools/diagrams"
	"github.com/trailmark-mcp/trailmark/tools/drawio"
	"github.com/trailmark-mcp/trailmark/tools/files"
	"github.com/trailmark-mcp/trailmark/tools/navigation"
	"github.com/trailmark-mcp/trailmark/tools/notes"
	"github.com/trailmark-mcp/trailmark/tools/quality"
	"github.com/trailmark-mcp/trailmark/tools/review"
	"github.com/trailmark-mcp/trailmark/tools/sessions"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// Environment is the settings with which the tools are called.
type Environment = tool.Environment

// NewEnvironment returns an environment with the variables that getenv gives.
func NewEnvironment(getenv func(name string) string) *Environment { return tool.NewEnvironment(getenv) }

// Catalog returns every tool, in the order in which they are listed.
func Catalog() []*tool.Tool {
	return slices.Concat(
		sessions.Tools(), navigation.Tools(), quality.Tools(), audit.Tools(), notes.Tools(),
		review.Tools(), diagrams.Tools(), drawio.Tools(), files.Tools(),
	)
}

// Lookup returns the tool with a name.
func Lookup(name string) (*tool.Tool, error) {
	var names []string
	for _, t := range Catalog() {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("there is no tool %q; use one of %s", name, strings.Join(names, ", "))
}

// Instructions tell a model when to use what, and explain once what many tools share.
const Instructions = `trailmark answers questions about a repository's call graph. It resolves imports, types and interfaces, so prefer it to text search for who calls what.

Start with open_repository and an absolute path. The session follows edits by itself: never reopen after one. Several repositories can be open; tools use the newest unless given session_id, and across_sessions=true follows calls between them.

- Find a definition: search_nodes. Read it: source_of.
- Who calls X, what X calls: callers_of, callees_of.
- What a change to X may affect: ancestors_of. All that X may run: reachable_from.
- How A gets to B: paths_between.
- Risky code: complexity_hotspots, functions_that_raise.
- Audit: attack_surface, then connect_subgraphs from entrypoints to sinks:exec.
- Review a change: change_impact.
- A picture: diagram, with focus or subgraph. Your own Mermaid: validate_mermaid, fix_mermaid, render_mermaid.

A name is an id from an answer (store:Store.Save), a bare name, a suffix (Store.Save), path:line, or an external name (os/exec.Command). A class stands for its constructors too.

A link is a call, a reference (the function is passed or stored) or a dispatch (a call of an interface or base method may reach this override). It is certain, inferred (values were followed) or uncertain (only the name matches; hidden unless min_confidence=uncertain). Read an answer's warnings before concluding that nothing calls something: unresolved_calls lists the sites that could not be bound.

Lists put tests last and fit 8 KB. For more, repeat the call with cursor, or set limit. detail=full adds signatures and docs.`
