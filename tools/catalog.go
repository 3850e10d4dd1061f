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
const Instructions = `trailmark answers questions about a repository's code. It resolves imports, types and interfaces, so prefer it to grep.

Start with open_repository and an absolute path. The session follows edits: never reopen. Tools use the newest session unless given session_id; across_sessions=true follows calls between repositories.

- Where to start: graph_summary.
- Find code by what it does, or by a message: search_code. By part of a name: search_nodes. Read it: source_of.
- Every use of a field, constant, type, function or file, as for a rename: references_to.
- Who calls X, what X calls: callers_of, callees_of. Transitively: ancestors_of, reachable_from.
- How A gets to B, or to sinks:sql: paths_between.
- Does input reach SQL or a shell: taint_flows.
- Which routes: attack_surface. Which reach X: entrypoint_paths_to.
- What my edits break, and which tests to run: change_impact.
- Dead code: subgraph name=unused.
- Risky code: complexity_hotspots, functions_that_raise.
- A picture: diagram. Your own Mermaid: validate_mermaid, fix_mermaid, render_mermaid.

A name is an id (src.store:Disk.Save), a bare name, Type.member, a file, path:line, a route (GET /users/42) or an external name (os/exec.Command).

An id spells its file: "src.store:Disk.Save method .go:9" is at src/store.go:9. A number under a row is a line of the caller's file.

A link is a call, a reference (the function is passed or stored) or a dispatch (from an interface or base method). It is certain, inferred (values were followed) or uncertain (only the name matches; hidden unless min_confidence=uncertain). Read an answer's warnings before concluding that nothing calls something; unresolved_calls lists the sites that could not be bound.

Lists put tests last and fit 8 KB; for more, pass cursor or limit. detail=full adds signatures and docs.`
