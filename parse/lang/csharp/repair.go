package csharp

import (
	"bytes"
	"regexp"
	"sync"

	grammar "github.com/smacker/go-tree-sitter/csharp"

	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var parser = syntax.Bundled(grammar.GetLanguage, syntax.Joining(syntax.IsSlashComment))

// parse returns the least damaged of the trees of src and of its repairs.
func parse(src []byte) *syntax.Tree {
	best := parser.Parse(src)
	damage := best.Damage()
	if damage == 0 && !bytes.Contains(src, []byte(" extension(")) && !bytes.Contains(src, []byte(" extension<")) {
		return best
	}
	previous := src
	for _, sideBySide := range [...]bool{true, false} {
		edited := bytes.Clone(src)
		flattenConditionals(edited, sideBySide)
		respell(edited)
		if bytes.Equal(edited, previous) {
			continue
		}
		previous = edited
		if tree := parser.ParseEdited(src, edited); tree.Damage() <= damage {
			if best, damage = tree, tree.Damage(); damage == 0 {
				break
			}
		}
	}
	return best
}

// A respelling replaces the first group of a pattern, padded with spaces.
type respelling struct {
	sign    string // every match holds it, so most files need no search
	pattern *regexp.Regexp
	with    string
}

var respellings = sync.OnceValue(func() []respelling {
	return []respelling{
		{"", regexp.MustCompile(`\b(?:class|struct|interface) \w+[^;{}"/=]*(;\s)`), "{}"},
		{"params ", regexp.MustCompile(`\b(params) [\w.]+<[^()]*>\?? \w+\s*\)`), ""},
		{"extension", regexp.MustCompile(`(?m)^\s*(extension)(?:<[^()]*>)?\([^;{]*\{`), "class ext"},
		{"", regexp.MustCompile(`(?m)^(#[:!].*)`), ""},
		{"allows ref struct", regexp.MustCompile(`(,\s*allows ref struct)\b`), ""},
		{"allows ref struct", regexp.MustCompile(`:\s*(allows ref) struct\b`), ""},
		{"", regexp.MustCompile(`[\w)\]](\?)[.\[][\w.\[\]?]+ (?:\+|-|\?\?)?= `), ""},
		{"ref partial", regexp.MustCompile(`\b(ref) partial struct\b`), ""},
		{`'\x`, regexp.MustCompile(`('\\x[[:xdigit:]]{1,3}')`), "'x'"},
		{"[..", regexp.MustCompile(`[\w)\]]\[(\.\.)`), "0+"},
		{"[]", regexp.MustCompile(`\s\?\s+(\[\])\s*:`), "xx"},
		{"partial", regexp.MustCompile(`\b(p)artial[.\[]`), "x"},
		{"", regexp.MustCompile(`\[(type|method|field|property|param|module|assembly)\s*[^\s:\w]`), "name"}, // no attribute's target
	}
})

// respell edits the syntax that is newer than the grammar into its nearest older form.
func respell(src []byte) {
	for _, r := range respellings() {
		if !bytes.Contains(src, []byte(r.sign)) {
			continue
		}
		for _, match := range r.pattern.FindAllSubmatchIndex(src, -1) {
			blank(src[match[2]:match[3]])
			copy(src[match[2]:match[3]], r.with)
		}
	}
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// conditional is an open #if.
type conditional struct {
	start  int  // where its first branch starts
	rest   int  // where its second one does, if that has been reached
	before byte // the last character of the code before it
}

// flattenConditionals blanks the directives of a file, and the later branches of each
// #if: all of them, or with sideBySide, those that cannot follow the first.
func flattenConditionals(src []byte, sideBySide bool) {
	var open []conditional
	at := 0
	for line := range bytes.Lines(src) {
		directive, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte("#"))
		directive = bytes.TrimSpace(directive)
		last := len(open) - 1
		switch {
		case !ok:
		case bytes.HasPrefix(directive, []byte("if")):
			open = append(open, conditional{start: at, before: lastCode(src[:at])})
		case last >= 0 && bytes.HasPrefix(directive, []byte("el")) && open[last].rest == 0:
			open[last].rest = at
		case last >= 0 && bytes.HasPrefix(directive, []byte("endif")):
			c := open[last]
			keep := c.rest == 0 || sideBySide && endsItem(c.before) && isWhole(src[c.start:c.rest]) && isWhole(src[c.rest:at])
			if open = open[:last]; !keep {
				blank(src[c.rest:at])
			}
		}
		if at += len(line); ok && !bytes.ContainsAny(line, `"`) {
			blank(line)
		}
	}
}

// lastCode returns the last character of text outside line comments, or zero.
func lastCode(text []byte) byte {
	for text = bytes.TrimSpace(text); len(text) > 0; {
		start := bytes.LastIndexByte(text, '\n') + 1
		comment := bytes.Index(text[start:], []byte("//"))
		if comment < 0 {
			return text[len(text)-1]
		}
		text = bytes.TrimSpace(text[:start+comment])
	}
	return 0
}

func endsItem(c byte) bool { return c == 0 || c == ';' || c == '{' || c == '}' || c == ']' }

// isWhole reports whether a branch holds only whole members or statements.
func isWhole(branch []byte) bool {
	return endsItem(lastCode(branch)) && bytes.Count(branch, []byte("{")) == bytes.Count(branch, []byte("}"))
}
