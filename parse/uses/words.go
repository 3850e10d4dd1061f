package uses

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// words is a set of the words of some names.
type words struct {
	list          []string
	exact, folded map[string]bool
}

func wordsOf(names ...string) *words {
	w := &words{exact: map[string]bool{}, folded: map[string]bool{}}
	w.add(names...)
	return w
}

// unqualified returns a name without what a front end has put before it: `Order` of `\Shop\Order`,
// `@size` of `self.@size`, and `node` of `struct node`.
func unqualified(name string) string {
	if tag, rest, _ := strings.Cut(name, " "); rest != "" && (tag == "struct" || tag == "union" || tag == "enum") {
		return rest
	}
	for i := len(name) - 2; i > 0; i-- {
		if name[i] == '\\' || name[i] == '.' && name[i+1] == '@' {
			return name[i+1:]
		}
	}
	return name
}

func (w *words) add(names ...string) {
	for _, name := range names {
		if word := graph.Word(unqualified(name)); !w.exact[word] {
			w.list, w.exact[word] = append(w.list, word), true
		}
		if !strings.HasPrefix(name, "$") {
			w.folded[strings.ToLower(graph.Word(unqualified(name)))] = true
		}
	}
}

// has reports whether a name of a file has one of the words.
func (w *words) has(f *index.File, name string) bool {
	word := graph.Word(unqualified(name))
	return w.exact[word] || f.Rules.FoldCase && !strings.HasPrefix(name, "$") && w.folded[strings.ToLower(word)]
}

// fewWords is how many are quicker to seek in all of a file's strings at once, than in each.
const fewWords = 16

// in returns the strings of a file that have one of the words.
func (w *words) in(f *index.File) (found []ir.Str) {
	few := len(w.list) <= fewWords
	if w.list == nil || few && !f.Rules.FoldCase && !slices.ContainsFunc(w.list, func(word string) bool { return strings.Contains(f.Text, word) }) {
		return nil
	}
	for s := ir.Str(1); int(s) < len(f.Offsets)-1; s++ {
		text := f.Str(s)
		if !f.Rules.FixedMembers || f.Rules.TextualInclusion {
			text = unqualified(text)
		}
		fits := func(word string) bool { return len(word) <= len(text) && len(text) <= len(word)+graph.MaxSigils }
		if (!few || slices.ContainsFunc(w.list, fits)) && w.has(f, text) {
			found = append(found, s)
		}
	}
	return found
}
