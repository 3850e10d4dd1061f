package swift

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// stringForm is a string of any kind. With `#` around it, as many follow the backslash of an
// escape. With three quotes, its lines lose the indent of the last.
var stringForm = lower.Text{Delimiters: delimiters, Hole: hole, Around: aroundHole, Unescape: unescape}

func delimiters(written string) (opening, closing int) {
	opening, quotes := lower.Quoted(written)
	if quotes == 3 && strings.Contains(written, "\n") {
		return lower.Fenced(written)
	}
	return opening, opening
}

func hole(part syntax.Node) syntax.Node {
	if part.Kind() == "interpolated_expression" {
		return part
	}
	return part.Field("interpolation") // of a string with `#`
}

func aroundHole(part syntax.Node) (start, end uint32) {
	start, end = part.Start(), part.End()
	if part.Kind() == "interpolated_expression" {
		start = lower.Previous(part).Start()
	}
	if next := lower.Next(part); next.Kind() == ")" || next.Kind() == "," {
		end = next.End()
	}
	return start, end
}

func unescape(text, written string) string {
	opening, quotes := lower.Quoted(written)
	if quotes == 3 {
		text = lower.Unindented(text, written)
	}
	if hashes := written[:opening-quotes]; hashes != "" {
		text = strings.NewReplacer(`\`+hashes, `\`, `\`, `\\`).Replace(text)
	}
	return lower.Backslashed(text, written)
}
