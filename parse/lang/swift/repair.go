package swift

import (
	"bytes"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// parse returns the tree of src, or if that has errors, of its repair.
func parse(src []byte) *syntax.Tree {
	if isNewer(src) {
		return parser.Parse(repair(src))
	}
	tree := parser.Parse(src)
	if tree.Root().HasError() {
		if repaired := repair(src); !bytes.Equal(repaired, src) {
			tree.Release()
			return parser.Parse(repaired)
		}
	}
	return tree
}

// isNewer reports whether a line starts with common syntax that the grammar is sure to reject.
func isNewer(src []byte) bool {
	for _, start := range [...]string{"#expect(", "#Preview", "nonisolated(unsafe)"} {
		if before, _, found := bytes.Cut(src, []byte(start)); found && bytes.HasSuffix(bytes.TrimRight(before, " \t"), []byte("\n")) {
			return true
		}
	}
	return false
}

// repair returns src without the newer syntax that the grammar lacks. Offsets are kept.
func repair(src []byte) []byte {
	out := slices.Clone(src)
	for line := range bytes.Lines(out) {
		if code := bytes.TrimSpace(line); isDirective(code) {
			blank(code)
		} else {
			repairLine(line)
		}
	}
	return out
}

func isDirective(code []byte) bool {
	if len(code) == 0 || code[0] != '#' {
		return false
	}
	word := string(code[1 : 1+wordSize(code[1:])])
	return (word == "if" || word == "elseif" || word == "else" || word == "endif" || word == "error" || word == "warning") && !bytes.Contains(code, []byte("/*"))
}

func repairLine(line []byte) {
	quoted := false
	for i := 0; i < len(line); i++ {
		size := wordSize(line[i:])
		switch {
		case line[i] == '\\':
			i++
		case line[i] == '"':
			quoted = !quoted
		case quoted:
		case bytes.HasPrefix(line[i:], []byte("//")):
			return
		case size > 0:
			repairWord(line, i, i+size)
			i += size - 1
		}
	}
}

func repairWord(line []byte, start, end int) {
	word, rest := string(line[start:end]), line[end:]
	before := byte(' ')
	if start > 0 {
		before = line[start-1]
	}
	switch word {
	case "available", "unavailable", "selector", "keyPath", "colorLiteral", "imageLiteral", "fileLiteral":
	case "throws", "nonisolated":
		if closing := bytes.IndexByte(rest, ')'); closing > 0 && rest[0] == '(' {
			if blank(rest[:closing+1]); word != "throws" { // the grammar takes none before a local variable
				blank(line[start:end])
			}
		}
	case "MainActor":
		isNested := bytes.HasPrefix(line, []byte("\t\t")) || bytes.HasPrefix(line, []byte("        "))
		if isNested && before == '@' && bytes.HasPrefix(rest, []byte(" func ")) {
			blank(line[start-1 : end]) // nor any attribute before a local function
		}
	case "await", "unsafe", "sending", "consuming", "borrowing", "consume", "isolated", "each", "package", "distributed":
		if before != '.' && modifies(line[:start], rest) {
			blank(line[start:end])
		}
	case "Copyable", "Escapable", "Sendable":
		if before == '~' {
			line[start-1] = ' '
		}
	default:
		if before == '#' && (start < 2 || line[start-2] != '"') { // a macro reads as a function
			line[start-1] = '_'
		}
	}
}

// modifies reports whether a word, between these parts of its line, is a keyword and not a name.
func modifies(before, after []byte) bool {
	before = bytes.TrimSpace(before)
	for _, introducer := range []string{"let", "var", "for", "func", "case", "if"} {
		if bytes.HasSuffix(before, []byte(introducer)) && (introducer != "if" && introducer != "for" || bytes.HasPrefix(after, []byte(" in "))) {
			return false
		}
	}
	if len(after) < 2 || after[0] != ' ' || bytes.HasPrefix(after, []byte(" in ")) {
		return false
	}
	return wordSize(after[1:]) > 0 || after[1] == '(' || after[1] == '@' || after[1] == '['
}

func wordSize(text []byte) int {
	for i, c := range text {
		if (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') && c != '_' && c != '$' && c < 0x80 {
			return i
		}
	}
	return len(text)
}

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}
