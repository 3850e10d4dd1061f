package java

import (
	"bytes"
	"regexp"
	"sync"

	grammar "github.com/smacker/go-tree-sitter/java"

	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var parser = syntax.Bundled(grammar.GetLanguage)

// parse returns the tree of src, or that of its repair if that is less damaged.
func parse(src []byte) *syntax.Tree {
	tree := parser.Parse(src)
	if damage := tree.Damage(); damage > 0 {
		if edited := respellPatterns(src); !bytes.Equal(edited, src) {
			if repaired := parser.ParseEdited(src, edited); repaired.Damage() < damage {
				return repaired
			}
		}
	}
	return tree
}

var (
	patternStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:case|instanceof)\s`) })
	patternToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(@?[\pL\pN_$.]+|[(),<>?\[\]])`) })
)

// respellPatterns takes out of each pattern what the grammar lacks. Modifiers are blanked, and the
// qualified name of a record becomes one identifier, whose text in the tree keeps its dots.
//
//	case final Box box
//	case Item.Letter(@NonNull Address to)
func respellPatterns(src []byte) []byte {
	edited, at := bytes.Clone(src), 0
	for _, start := range patternStart().FindAllIndex(src, -1) {
		if start[0] < at {
			continue
		}
		var name []byte // the last one outside type arguments
		parens, angles := 0, 0
		for at = start[1]; parens >= 0 && angles >= 0; {
			match := patternToken().FindSubmatchIndex(src[at:min(len(src), at+maxTokenBytes)])
			if match == nil {
				break
			}
			token := edited[at+match[2] : at+match[3]]
			if word := string(token); word == "when" || word == "instanceof" || word == "case" ||
				parens+angles == 0 && (word == "?" || word == "," && src[start[0]] == 'i') {
				break
			}
			switch at += match[1]; {
			case token[0] == '@' || string(token) == "final":
				copy(token, bytes.Repeat([]byte(" "), len(token)))
			case token[0] == '(':
				parens++
				copy(name, bytes.ReplaceAll(name, []byte("."), []byte("_")))
			case token[0] == ')':
				parens--
			case token[0] == '<':
				angles++
			case token[0] == '>':
				angles--
			case angles == 0:
				name = token
			}
		}
	}
	return edited
}

// maxTokenBytes is how far one token of a pattern is sought.
const maxTokenBytes = 512
