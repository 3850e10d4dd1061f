package explorer

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// mostFilesAhead is the size of repository past which nothing costly is done before it is asked for.
const mostFilesAhead = 20_000

// chores are the tools whose first call builds something that the session keeps, the quickest first.
var chores = []string{"search_code", "change_impact", "taint_flows"}

// preparation makes those first calls when the server starts. No page can cancel them, so none of the work is done twice.
type preparation struct{ done atomic.Int32 }

func (p *preparation) run(ctx context.Context, caller tool.Caller, tools []*tool.Tool) {
	defer p.done.Store(int32(len(chores)))
	s, err := caller.Registry.Get(caller.Client, "")
	if err != nil {
		return
	}
	if q, err := query.Of(ctx, s, "view"); err != nil || !worksAhead(q) {
		return
	}
	for _, name := range chores {
		if ctx.Err() == nil {
			_, _ = tools[slices.IndexFunc(tools, func(t *tool.Tool) bool { return t.Name == name })].Call(ctx, caller, argumentsOf(name)) // a view reports its own fault
		}
		p.done.Add(1)
	}
}

func argumentsOf(chore string) tool.Arguments {
	args := tool.Arguments{"limit": tool.Encode(1)}
	if chore == "search_code" {
		args["query"] = tool.Encode("main")
	}
	return args
}

// due returns the chores that are not yet done.
func (p *preparation) due() []string { return chores[p.done.Load():] }

func worksAhead(q *query.Query) bool { return len(q.Graph.Files()) <= mostFilesAhead }
