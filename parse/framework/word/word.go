// Package word has the lists in which frameworks are written down.
package word

import (
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// List is written with spaces between its items.
type List string

// List returns the items.
func (w List) List() []string { return strings.Fields(string(w)) }

// Has reports whether word is one of the items.
func (w List) Has(word string) bool {
	for each := range strings.FieldsSeq(string(w)) {
		if each == word {
			return true
		}
	}
	return false
}

// Matches takes each item for a pattern in which `*` is any text without a slash.
func (w List) Matches(text string) bool {
	for pattern := range strings.FieldsSeq(string(w)) {
		if first := pattern[0]; first != '*' && first != '?' && first != '[' && first != '\\' && (text == "" || text[0] != first) {
			continue
		}
		if ok, _ := path.Match(pattern, text); ok { // a test checks the patterns
			return true
		}
	}
	return false
}

// Are returns a macro like m for each of the items.
func (w List) Are(m ir.MacroRule) (macros []ir.MacroRule) {
	for _, m.Name = range w.List() {
		macros = append(macros, m)
	}
	return macros
}
