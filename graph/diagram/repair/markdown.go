package repair

import "strings"

// Block is a fenced Mermaid diagram in Markdown.
type Block struct {
	Line       int    // of its first line of code, from 1
	Code       string // without Prefix, and with \n for line ends
	Prefix     string // the indentation and quotation marks before each line
	Start, End int    // the code's bytes in the Markdown
}

// Blocks finds the diagrams in Markdown, in lists and quotations too. A fence inside a
// longer one is an example, not a diagram. One that is never closed runs to the end.
func Blocks(markdown string) []Block {
	var blocks []Block
	var fence string // that is open
	var code strings.Builder
	mermaid, offset, number := false, 0, 0
	for raw := range strings.Lines(markdown) {
		offset, number = offset+len(raw), number+1
		text := strings.TrimRight(raw, "\r\n")
		m := match("^([ \t>]*(?:[-*+] +|\\d+[.)] +)?)(```+|~~~+)[ \t]*([^`]*)$", text)
		switch {
		case fence == "" && m != nil:
			if fence, mermaid = m[2], is(`(?i)^\{?\.?mermaid($|[\s{}])`, m[3]); mermaid {
				code.Reset()
				blocks = append(blocks, Block{Line: number + 1, Prefix: replace(`[^\t>]`, m[1], " "), Start: offset, End: offset})
			}
		case m != nil && strings.HasPrefix(m[2], fence) && m[3] == "":
			fence, mermaid = "", false
		case mermaid:
			b := &blocks[len(blocks)-1]
			shared := 0
			for shared < min(len(text), len(b.Prefix)) && text[shared] == b.Prefix[shared] {
				shared++
			}
			code.WriteString(text[shared:] + "\n")
			b.Code, b.End = code.String(), offset
		}
	}
	return blocks
}

// Text returns code as it must stand in the block's place, with a line end such as "\r\n".
func (b Block) Text(code, lineEnd string) string {
	var text strings.Builder
	for line := range strings.Lines(code) {
		text.WriteString(strings.TrimRight(b.Prefix+line, " \t\r\n") + lineEnd)
	}
	return text.String()
}
