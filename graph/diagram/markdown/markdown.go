// Package markdown finds the Mermaid diagrams in Markdown, and puts others in their place.
//
// A CommonMark parser decides what a fence is, so one that stands in a longer fence, in
// indented code, in an HTML block or in front matter is not a diagram. A replacement
// changes only the lines between two fences, and is read back before it is returned.
package markdown

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Dialect is a kind of Markdown.
type Dialect int

// The dialects.
const (
	CommonMark Dialect = iota // with the indented admonitions and tabs of MkDocs
	MDX                       // which has neither indented code nor HTML blocks
)

// Document is a parsed text.
type Document struct {
	Blocks  []Block
	dialect Dialect
	lines   []string // with their ends
}

// Block is a fenced Mermaid diagram.
type Block struct {
	Line     int    // of its opening fence, from 1
	Code     string // without Prefix, and with \n for line ends
	Prefix   string // the indentation and quotation marks before a line of code
	Unclosed string // why its end is in doubt, and the way out; such a block cannot be replaced
	length   int    // in lines of code
}

var (
	lineOfText  = regexp.MustCompile(`[^\r\n]*(?:\r\n?|\n)|[^\r\n]+`)
	mermaidInfo = regexp.MustCompile(`(?i)^\{?\s*\.?mermaid($|[\s{},])`)
	fenceLine   = regexp.MustCompile("(?m)^[ \t>]*(?:[-*+] +|\\d+[.)] +)?(?:```+[^`\n]*|~~~+[ \t]*$|~~~+[^\\s~].*)$")
	// proseLine is a line at the margin that follows a gap, or is a heading or a sentence.
	proseLine = regexp.MustCompile(`\n\n\S|\n#+ |\n\pL.*[.:!?]\n`)
	heading   = regexp.MustCompile(`\n\n##+ \S.*\n\n`)
)

// Parse reads a text, which has no byte-order mark.
func Parse(text string, dialect Dialect) *Document {
	d := &Document{dialect: dialect, lines: lineOfText.FindAllString(text, -1)}
	fences := findFences(d.lines, dialect)
	for i, f := range fences {
		if mermaidInfo.MatchString(f.info) {
			d.Blocks = append(d.Blocks, Block{
				Line: f.line + 1, Code: f.code, Prefix: prefixOf(d.lines[f.line]),
				Unclosed: doubt(f, fences[i+1:]), length: strings.Count(f.code, "\n"),
			})
		}
	}
	return d
}

// doubt says why a fence may not end where its author meant. When a closing fence is
// forgotten, CommonMark takes a later block's for it, with all the text between.
func doubt(f fence, later []fence) string {
	lineAt := func(offset int) int { return f.line + 2 + strings.Count(f.code[:offset], "\n") }
	const runsOn = "this fence seems not to be closed, since it runs on to %s on line %d; add the closing fence after the diagram"
	if at := fenceLine.FindStringIndex(f.code); at != nil {
		return fmt.Sprintf(runsOn, "another fence", lineAt(at[0]))
	}
	if !f.closed {
		return "this fence is not closed; add the closing fence after the diagram"
	}
	if at := heading.FindStringIndex(f.code); at != nil {
		return fmt.Sprintf(runsOn, "a heading", lineAt(at[0]+2))
	}
	if proseLine.MatchString(f.code) && outOfStep(later) {
		return fmt.Sprintf(runsOn, "the start of another block", lineAt(len(f.code)))
	}
	return ""
}

// outOfStep reports whether the next fences are closing ones that were read as opening:
// they name no language, and the last is left open or swallows one that does.
func outOfStep(fences []fence) bool {
	for _, f := range fences {
		if f.info != "" {
			break
		}
		if !f.closed || slices.ContainsFunc(fenceLine.FindAllString(f.code, -1), func(line string) bool { return strings.HasPrefix(line, f.marker) }) {
			return true
		}
	}
	return false
}

// prefixOf returns what continues the quotations and list items that a fence's line is in.
func prefixOf(opening string) string {
	var prefix strings.Builder
	for i, c := range opening[:strings.IndexAny(opening, "`~")] {
		switch {
		case c == '>' && opening[i+1] != ' ' && opening[i+1] != '\t':
			prefix.WriteString("> ") // or the code's first space would count as the mark's
		case c == '>' || c == '\t':
			prefix.WriteRune(c)
		default:
			prefix.WriteByte(' ')
		}
	}
	return prefix.String()
}

// Accepts returns why code cannot take the block's place, or nil.
func (b Block) Accepts(code string) error {
	switch {
	case b.Unclosed != "":
		return errors.New(b.Unclosed)
	case fenceLine.MatchString(strings.ReplaceAll(code, "\r", "\n")):
		return errors.New("the repaired diagram has a line that reads as a fence; edit it by hand")
	}
	return nil
}

// Replace returns the text with new code in some blocks, which are given by their index.
// A line of code that stays keeps its bytes.
func (d *Document) Replace(codes map[int]string) (string, error) {
	var text strings.Builder
	want, copied := make([]string, len(d.Blocks)), 0
	for i, b := range d.Blocks {
		code, replaced := codes[i]
		if !replaced {
			want[i] = b.Code
			continue
		}
		if err := b.Accepts(code); err != nil {
			return "", fmt.Errorf("line %d: %w", b.Line, err)
		}
		text.WriteString(strings.Join(d.lines[copied:b.Line], ""))
		d.write(&text, b, code)
		want[i], copied = code, b.Line+b.length
	}
	text.WriteString(strings.Join(d.lines[copied:], ""))
	if !slices.EqualFunc(Parse(text.String(), d.dialect).Blocks, want, func(b Block, code string) bool {
		return slices.Equal(strings.Fields(b.Code), strings.Fields(code))
	}) {
		return "", errors.New("a repaired diagram would not stay within its fence; edit it by hand")
	}
	return text.String(), nil
}

func (d *Document) write(text *strings.Builder, b Block, code string) {
	written := map[string][]string{} // the source of the old lines, by their code
	for i, line := range strings.Split(b.Code, "\n")[:b.length] {
		written[line] = append(written[line], d.lines[b.Line+i])
	}
	opening := d.lines[b.Line-1]
	end := opening[len(withoutEnd(opening)):]
	for _, line := range lineOfText.FindAllString(code, -1) {
		switch line = withoutEnd(line); {
		case len(written[line]) > 0:
			text.WriteString(written[line][0])
			written[line] = written[line][1:]
		case line == "":
			text.WriteString(strings.TrimRight(b.Prefix, " \t") + end)
		default:
			text.WriteString(b.Prefix + line + end)
		}
	}
}

// Alone returns the code of a diagram that is all there is in the document.
func (d *Document) Alone() (code string, ok bool) {
	if len(d.Blocks) != 1 || d.Blocks[0].Unclosed != "" {
		return "", false
	}
	b := d.Blocks[0]
	around := slices.Concat(d.lines[:b.Line-1], d.lines[b.Line+b.length+1:])
	return b.Code, strings.TrimSpace(strings.Join(around, "")) == ""
}

func withoutEnd(line string) string { return strings.TrimRight(line, "\r\n") }
