package web

import (
	"iter"
	"regexp"
	"strings"
)

// cursor walks code, over its strings, comments and patterns.
type cursor struct {
	src     string
	at      int
	open    []byte // the brackets and the template strings around
	operand bool   // one has just ended, so a slash divides and `<` compares
}

// step passes one token, or a part of a template string.
func (c *cursor) step() {
	rest := c.src[c.at:]
	first, inTemplate := rest[0], len(c.open) > 0 && c.open[len(c.open)-1] == '`'
	c.at++
	switch {
	case inTemplate && first == '\\':
		c.at = min(c.at+1, len(c.src))
	case inTemplate && strings.HasPrefix(rest, "${"):
		c.at, c.open, c.operand = c.at+1, append(c.open, '{'), false
	case inTemplate && first != '`', first <= ' ':
	case inTemplate, first == ')', first == ']', first == '}':
		c.open, c.operand = c.open[:max(0, len(c.open)-1)], true
	case first == '`', first == '(', first == '[', first == '{':
		c.open, c.operand = append(c.open, first), false
	case strings.HasPrefix(rest, "//"):
		c.passTo("\n")
	case strings.HasPrefix(rest, "/*"):
		c.at++
		c.passTo("*/")
	case first == '"', first == '\'', first == '/' && !c.operand:
		c.passQuoted(first)
	case inName(first):
		for c.at < len(c.src) && inName(c.src[c.at]) {
			c.at++
		}
		c.operand = !leadingWords[rest[:len(rest)-len(c.src[c.at:])]]
	case first != '!':
		c.operand = false
	}
}

// leadingWords are followed by an operand.
var leadingWords = set("return typeof in of case else yield await")

func inName(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

func (c *cursor) passTo(end string) {
	_, after, _ := strings.Cut(c.src[c.at:], end)
	c.at = len(c.src) - len(after)
}

// passQuoted passes a string or a pattern, which its line ends.
func (c *cursor) passQuoted(quote byte) {
	c.operand = true
	for inClass := false; c.at < len(c.src) && c.src[c.at] != '\n'; {
		next := c.src[c.at]
		switch c.at++; {
		case next == '\\':
			c.at = min(c.at+1, len(c.src))
		case quote == '/' && (next == '[' || next == ']'):
			inClass = next == '['
		case next == quote && !inClass:
			return
		}
	}
}

// braced moves past the `{` that is here and the `}` that matches it, and returns the code between.
func (p *page) braced() stretch {
	start := p.at + 1
	c := cursor{src: p.Source, at: start, operand: p.sees("{/") && isBlockEnd(p.rest())}
	for c.at < len(c.src) {
		if len(c.open) == 0 && c.src[c.at] == '}' {
			p.at = c.at + 1
			return stretch{start, c.at}
		}
		c.step()
	}
	return p.unclosed(p.at, "{")
}

var blockEnd = regexp.MustCompile(`^\{/\w+\s*\}`)

// isBlockEnd tells `{/if}` from a pattern.
func isBlockEnd(text string) bool { return blockEnd.MatchString(text[:min(len(text), 32)]) }

// outermost yields the offset of each token of some code that is within no brackets.
func (p *page) outermost(code stretch) iter.Seq[int] {
	return func(yield func(int) bool) {
		for c := (cursor{src: p.Source[:code.end], at: code.start}); c.at < code.end; c.step() {
			if len(c.open) == 0 && !yield(c.at) {
				return
			}
		}
	}
}

// cut parts code at the first of some words or signs that is within no brackets. With none, all is before.
func (p *page) cut(code stretch, separators ...string) (before, after stretch, found bool) {
	for at := range p.outermost(code) {
		for _, separator := range separators {
			end := at + len(separator)
			if strings.HasPrefix(p.Source[at:code.end], separator) &&
				(!inName(separator[0]) || (end == code.end || !inName(p.Source[end])) && (at == code.start || p.Source[at-1] != '.')) {
				return p.trim(stretch{code.start, at}), p.trim(stretch{end, code.end}), true
			}
		}
	}
	return p.trim(code), stretch{code.end, code.end}, false
}

var pathPattern = regexp.MustCompile(`^[\pL_$][\pL\d_$]*(?:\??\.[\pL_$][\pL\d_$]*|\[[\w$'"]+\])*$`)

// isPath reports whether code only names something, as a handler without parentheses does.
func (p *page) isPath(code stretch) bool {
	text := p.text(p.trim(code))
	return pathPattern.MatchString(text) && text != "null" && text != "undefined" && text != "true" && text != "false"
}

// key writes the name of a prop as a key of an object, in the given spelling.
func (p *page) key(spelling string, written stretch) {
	p.Glue(`"`)
	p.Respell(strings.Map(func(r rune) rune {
		if r == '"' || r == '\\' || r < ' ' {
			return '_'
		}
		return r
	}, spelling), written.start, written.end)
	p.Glue(`"`)
}
