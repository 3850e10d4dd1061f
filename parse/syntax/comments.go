package syntax

import "bytes"

// Joining makes one node of neighbouring lines of comment. Each node costs the
// parser more than a line of code does, since it is moved aside at every step until the next token.
//
// isComment is given each line without its indentation. The line ends between those that it
// accepts are read as spaces, which must also do no harm to such lines within a string.
func Joining(isComment func(line []byte) bool) Option {
	return func(g *Grammar) { g.isComment = isComment }
}

// IsSlashComment accepts the lines that start with two slashes, unless an escape may end them.
func IsSlashComment(line []byte) bool {
	return len(line) >= 2 && line[0] == '/' && line[1] == '/' && !bytes.HasSuffix(bytes.TrimRight(line, "\r\n"), []byte(`\`))
}

// joined returns src, or else a copy in buf in which some comments are joined.
func (g *Grammar) joined(src []byte, buf *[]byte) []byte {
	if g.isComment == nil {
		return src
	}
	text, start, follows, copied := src, 0, false, false
	for line := range bytes.Lines(src) {
		indentation := 0
		for indentation < len(line) && (line[indentation] == ' ' || line[indentation] == '\t') {
			indentation++
		}
		isComment := g.isComment(line[indentation:])
		if isComment && follows {
			if !copied {
				*buf = append((*buf)[:0], src...)
				text, copied = *buf, true
			}
			if text[start-1] = ' '; text[start-2] == '\r' {
				text[start-2] = ' '
			}
		}
		start, follows = start+len(line), isComment
	}
	return text
}
