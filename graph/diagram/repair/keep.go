package repair

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// syntaxWords may come and go in a repair.
const syntaxWords = `(?i)^(mermaid|end|subgraph|note|left|right|over|of|for|on|as|and|to|top|bottom|above|below|between|across|title|direction|td|tb|lr|rl|bt|` +
	`participant|actor|(de)?activate|create|return|alt|else|opt|option|par|loop|class|state|namespace|package|entity|table|extends|implements|inherits|from|into|` +
	`public|private|export|final|data|sealed|label|shape|br|git|checkout|switch|branch|message|type|no|ff|[boxmc])$`

// words returns the runs of letters and digits in a text, as a reader sees it.
func words(text string) []string {
	text = strings.ReplaceAll(text, `\n`, " ")
	text = html.UnescapeString(replace(`&?#(\d+);`, replace(`#([a-z]+);`, text, "&$1;"), "&#$1;"))
	return compiled(`[\pL\pN]+`).FindAllString(text, -1)
}

// lost says what a repair lacks of the original's words and edges, or returns "". Ids
// may change, so an edge is looked for by its ends only if the repair has both names.
func lost(original, repaired *draft, code string) string {
	present := map[string]bool{}
	for _, word := range words(replace(`(?m)^\s*%%.*$`, code, "")) {
		present[strings.ToLower(word)] = true
	}
	var missing []string
	for _, word := range original.words {
		needed := original.shown[word] || !original.spare[word] && !is(syntaxWords, word)
		if needed && !present[strings.ToLower(word)] && !slices.Contains(missing, word) {
			missing = append(missing, word)
		}
	}
	if missing != nil {
		return fmt.Sprintf("it loses the words %.200s", strings.Join(missing, ", "))
	}
	if original.kind != "" && original.kind != repaired.kind {
		if original.edges != nil && len(repaired.edges) >= len(original.edges) {
			return "" // the header was the mistake
		}
		return "it is another type of diagram"
	}
	if len(repaired.edges) < len(original.edges) {
		return fmt.Sprintf("it has %d edges, and the original has %d", len(repaired.edges), len(original.edges))
	}
	names, edges := map[string]bool{}, map[[2]string]bool{}
	for _, e := range repaired.edges {
		names[e[0]], names[e[1]], edges[e] = true, true, true
		if original.kind == "class" || original.kind == "er" { // either end may be written first
			edges[[2]string{e[1], e[0]}] = true
		}
	}
	for _, e := range original.edges {
		if names[e[0]] && names[e[1]] && !edges[e] {
			return fmt.Sprintf("it loses the edge from %.60s to %.60s", e[0], e[1])
		}
	}
	return ""
}
