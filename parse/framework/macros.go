package framework

import "github.com/trailmark-mcp/trailmark/parse/ir"

// Are returns a macro like m for each of the names.
func (names Words) Are(m ir.MacroRule) (macros []ir.MacroRule) {
	for _, m.Name = range names.List() {
		macros = append(macros, m)
	}
	return macros
}
