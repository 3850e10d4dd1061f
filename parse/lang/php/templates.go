package php

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Class lowers the qualified name of a class, for a template that has no PHP of its own.
func Class(b *ir.Builder, qualified string) ir.ExprID {
	namespace, name := split(strings.TrimPrefix(qualified, `\`))
	return b.Path(b.Import(namespaceImport+namespace, ir.Span{}), classMark+name)
}
