package curly

import "strings"

// tag is one `{{ … }}` or `{% … %}`. Its text and its tokens are slices of the source.
type tag struct {
	text        string
	tokens      []string
	isStatement bool
}

// scan returns the tags of a template, without what comments and verbatim blocks hold.
func scan(src string, diagnose func(at, message string)) (tags []tag) {
	s, lastCommentEnd := scanner{src: src}, strings.LastIndex(src, "#}")
	for {
		i := strings.IndexByte(src[s.at:], '{')
		if i < 0 || s.at+i+1 == len(src) {
			return tags
		}
		start := s.at + i
		opener := src[start : start+2]
		switch s.at = start + 2; opener {
		case "{#":
			if s.at <= lastCommentEnd {
				s.at += strings.Index(src[s.at:], "#}") + 2
			}
		case "{{", "{%":
			t := tag{isStatement: opener == "{%"}
			closed := s.read(&t)
			if t.text = src[start:s.at]; !closed {
				diagnose(opener, "this tag is never closed")
			}
			if word := first(t.tokens); t.isStatement && (word == "comment" || word == "raw" || word == "verbatim") {
				if !s.skipTo("end" + word) {
					diagnose(opener, "this tag is never ended")
				}
			} else if len(t.tokens) > 0 {
				tags = append(tags, t)
			}
		default:
			s.at--
		}
	}
}

type scanner struct {
	src string
	at  int
	// noStrings says that a string was never closed.
	noStrings bool
}

func first(tokens []string) string {
	if len(tokens) == 0 {
		return ""
	}
	return tokens[0]
}

// skipTo moves past the next tag that starts with a word, or else to the end.
func (s *scanner) skipTo(word string) bool {
	for {
		_, after, found := strings.Cut(s.src[s.at:], "{%")
		if s.at = len(s.src) - len(after); !found || strings.HasPrefix(strings.TrimLeft(after, "-+~ \t\n"), word) {
			return found
		}
	}
}

// read takes the tokens of a tag, and reports whether it is closed before another opens.
func (s *scanner) read(t *tag) bool {
	closer, braces := "}}", 0
	if t.isStatement {
		closer = "%}"
	}
	if s.at < len(s.src) && strings.IndexByte("-+~", s.src[s.at]) >= 0 {
		s.at++
	}
	for s.at < len(s.src) {
		rest, length := s.src[s.at:], 1
		switch c := rest[0]; {
		case strings.HasPrefix(rest, closer) && (braces == 0 || t.isStatement):
			s.at += len(closer)
			return true
		case strings.HasPrefix(rest, "{%"), strings.HasPrefix(rest, "{{") && !t.isStatement:
			return false
		case c <= ' ', (c == '-' || c == '~' || c == '+') && strings.HasPrefix(rest[1:], closer):
			s.at++
			continue
		case c == '{':
			braces++
		case c == '}':
			braces = max(0, braces-1)
		case c == '"' || c == '\'':
			length = s.quoted(rest)
		case isInWord(c):
			for length < len(rest) && isInWord(rest[length]) {
				length++
			}
		case len(rest) > 1 && strings.Contains(" == != <= >= => ?? ?: .. // ** ", " "+rest[:2]+" "):
			length = 2
		}
		t.tokens, s.at = append(t.tokens, rest[:length]), s.at+length
	}
	return false
}

// quoted returns the length of the string that a text starts with, or 1 if that never ends.
func (s *scanner) quoted(text string) int {
	for i := 1; i < len(text) && !s.noStrings; i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	s.noStrings = true
	return 1
}

func isInWord(c byte) bool {
	return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}

func isName(token string) bool {
	return token != "" && isInWord(token[0]) && (token[0] < '0' || token[0] > '9')
}

func isString(token string) bool { return len(token) > 1 && (token[0] == '"' || token[0] == '\'') }
