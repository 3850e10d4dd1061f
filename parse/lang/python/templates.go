package python

import "github.com/trailmark-mcp/trailmark/parse/ir"

// Done returns the facts, with what the file gives to templates.
func (l *lowerer) Done() *ir.File {
	l.GiveContexts()
	return l.File.Done()
}
