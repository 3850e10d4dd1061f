package caveat

import (
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// Comparison warns of what a comparison could not cover, or covered otherwise than its later side asks.
func Comparison(q *query.Query, c *session.Comparison) {
	for _, notice := range c.Notices {
		q.Warn("%s", notice)
	}
	if len(c.Configuration) > 0 {
		q.Warn("The configuration changed; review that by hand. Both sides were read with the earlier one.")
	}
	if problems := c.Before.Configuration().Problems; len(problems) > 0 {
		q.Warn("%s", prose.FirstFew(problems, 1))
	}
	if len(c.Unread) > 0 {
		q.Warn("Incomplete: changed code could not be read in %s; review that by hand.", prose.Count(len(c.Unread), "path"))
	}
}
