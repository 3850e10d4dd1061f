package parse

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lexical"
)

// Where says what sort of text lies at each of some rising offsets of a file, which need not be in the graph.
func (r *Result) Where(path string, text []byte, offsets []int) []graph.Where {
	language := r.languageOf(path)
	if language == nil {
		language = languageFor(path, text)
	}
	if language == nil {
		return lexical.WhereInOther(path, text, offsets)
	}
	return lexical.Where(language.Lexicon, extension(path), text, offsets)
}

// languageFor returns the language that a file's extension or #! line names, or nil.
func languageFor(path string, text []byte) *ir.Language {
	if mayBeScript(path) {
		return scriptOf(text).language
	}
	own := ending(path)
	if i := slices.IndexFunc(languages, func(l *ir.Language) bool { return slices.Contains(l.Extensions, own) }); i >= 0 {
		return languages[i]
	}
	return templateIn(languages, path, text)
}
