// Package prose spells the pieces of a text answer, so that all tools spell them alike.
// Whatever it shortens shows that it was shortened, and stays valid UTF-8 if it was.
package prose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Bracketed spells remarks after what they are about: " [test, inferred]". It is empty for none.
func Bracketed(remarks []string) string {
	if len(remarks) == 0 {
		return ""
	}
	return " [" + strings.Join(remarks, ", ") + "]"
}

// Tally spells counts, the greatest first: "3 go, 1 python".
func Tally(counts map[string]int) string {
	parts := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, key := range parts {
		parts[i] = fmt.Sprint(counts[key], " ", key)
	}
	return strings.Join(parts, ", ")
}

// Parenthesized spells an aside: " (3 go)". It is empty for none.
func Parenthesized(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// MaxEcho is the most bytes of a wrong argument that an error repeats.
const MaxEcho = 100

// Clip shortens s to about that many bytes, and shows that it did.
func Clip(s string, most int) string {
	if len(s) <= most {
		return s
	}
	for most > 0 && !utf8.RuneStart(s[most]) {
		most--
	}
	return s[:most] + "…"
}

// OneLine makes text from a repository safe to show within a line of an answer.
func OneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return ' '
		}
		return r
	}, s)
}

// Excerpt returns a source line without its indentation, or the part of a long one
// around a column.
func Excerpt(line string, col int) string {
	const width, lead = 120, 40
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	if start := col - lead; len(line)-indent > width && start > indent && start < len(line) {
		for start < len(line) && !utf8.RuneStart(line[start]) {
			start++
		}
		line = "…" + line[start:]
	}
	return Clip(strings.TrimSpace(line), width)
}

// Count spells a number of things, given the noun's regular singular.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// FirstFew joins the first items, and counts the rest.
func FirstFew(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
