package tools

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxEcho is the most bytes of a wrong argument that an error repeats.
const maxEcho = 100

// clip shortens s to about that many bytes, and shows that it did.
func clip(s string, most int) string {
	if len(s) <= most {
		return s
	}
	for most > 0 && !utf8.RuneStart(s[most]) {
		most--
	}
	return s[:most] + "…"
}

// oneLine makes text from a repository safe to show within a line of an answer.
func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return ' '
		}
		return r
	}, s)
}

// excerpt returns a source line without its indentation, or the part of a long one
// around a column.
func excerpt(line string, col int) string {
	const width, lead = 120, 40
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	if start := col - lead; len(line)-indent > width && start > indent && start < len(line) {
		for start < len(line) && !utf8.RuneStart(line[start]) {
			start++
		}
		line = "…" + line[start:]
	}
	return clip(strings.TrimSpace(line), width)
}

// count spells a number of things, given the noun's regular singular.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// firstFew joins the first items, and counts the rest.
func firstFew(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
