package drawio

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"
)

// slip is a stretch of a text that XML does not allow, and what its author meant.
type slip struct {
	start, end int
	meant      string
}

// slips are in the order of the text, and do not overlap.
type slips []slip

func (all slips) apply(text string) string {
	var b strings.Builder
	copied := 0
	for _, s := range all {
		b.WriteString(text[copied:s.start] + s.meant)
		copied = s.end
	}
	return b.String() + text[copied:]
}

// origin returns where an offset in the corrected text was before.
func (all slips) origin(offset int) int {
	for _, s := range all {
		if s.start >= offset {
			break
		}
		offset += s.end - s.start - len(s.meant)
	}
	return offset
}

var (
	tagStart       = regexp.MustCompile(`\A</?[A-Za-z_][\w:.-]*`)
	attributeStart = regexp.MustCompile(`\A(\s*)([A-Za-z_][\w:.-]*)\s*=\s*`)
	bareValue      = regexp.MustCompile(`\A[^\s"'<>=]*[^\s"'<>=/]`)
	afterValue     = regexp.MustCompile(`\A\s*(?:/?>|[A-Za-z_][\w:.-]*\s*=|/?\z)|\A\s+[\w:.-]+\s*\z`)
	reference      = regexp.MustCompile(`\A&(?:#[0-9]{1,8}|#[xX][0-9A-Fa-f]{1,8}|[A-Za-z][A-Za-z0-9]{0,31});`)
	ownElement     = regexp.MustCompile(`\A</?(?:mx[A-Za-z]+|UserObject|object\s|diagram\s)`)
	htmlElement    = regexp.MustCompile(`\A(?i)</?(?:a|b|big|blockquote|br|center|code|div|em|font|h[1-6]|hr|i|img|li|ol|p|pre|s|small|span|strike|strong|sub|sup|table|tbody|td|th|thead|tr|u|ul)(?:\s[^<>]*)?/?>`)
	htmlStyle      = regexp.MustCompile(`(?:^|;)html=1(?:;|$)`)
	wrappedCell    = regexp.MustCompile(`\A\s*>\s*<mxCell\s[^<>]*\bhtml=1\b`)
)

// scanner looks for slips. Where it cannot tell what was meant it finds none, and so leaves
// the error to the parser.
type scanner struct {
	text  string
	found slips
}

// findSlips finds what is written as HTML allows it, or as plain text: bare & and <, named
// entities, quotes within a value or none around it, control characters, and -- in a comment.
func findSlips(text string) slips {
	s := &scanner{text: text}
	for at := 0; at < len(text); {
		length := strings.IndexByte(text[at:], '<')
		if length < 0 {
			break
		}
		s.characters(at, at+length, 0, false)
		at = s.markup(at + length)
	}
	return s.found
}

// markup reads what starts with <, and returns where to go on.
func (s *scanner) markup(at int) int {
	rest := s.text[at:]
	for _, marks := range [...][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}} {
		if body, ok := strings.CutPrefix(rest, marks[0]); ok {
			body, _, _ = strings.Cut(body, marks[1])
			start := at + len(marks[0])
			if marks[0] == "<!--" && strings.Contains(body+"-", "--") {
				s.found = append(s.found, slip{start, start + len(body), strings.ReplaceAll(strings.ReplaceAll(body, "--", "- -"), "--", "- -") + " "})
			}
			return start + len(body)
		}
	}
	if name := tagStart.FindString(rest); name != "" {
		return s.attributes(at + len(name))
	}
	return at + 1
}

func (s *scanner) attributes(at int) int {
	type value struct {
		name       string
		gap        int // where a space is missing before the name, or 0
		start, end int
		quote      byte // 0 if there is none
	}
	var values []value
	isHTML := false
	for {
		m := attributeStart.FindStringSubmatch(s.text[at:])
		if m == nil || at+len(m[0]) == len(s.text) {
			break
		}
		v := value{name: m[2], start: at + len(m[0])}
		if m[1] == "" {
			v.gap = at
		}
		if c := s.text[v.start]; c == '"' || c == '\'' {
			v.quote, v.start = c, v.start+1
			if v.end = s.closingQuote(v.start, c); v.end < 0 {
				return len(s.text)
			}
			at = min(v.end+1, len(s.text))
		} else if v.end = v.start + len(bareValue.FindString(s.text[v.start:])); v.end > v.start {
			at = v.end
		} else {
			return len(s.text)
		}
		values, isHTML = append(values, v), isHTML || v.name == "style" && htmlStyle.MatchString(s.text[v.start:v.end])
	}
	isHTML = isHTML || wrappedCell.MatchString(s.text[at:])
	for _, v := range values {
		if v.gap > 0 {
			s.found = append(s.found, slip{v.gap, v.gap, " "})
		}
		if v.quote == 0 {
			s.found = append(s.found, slip{v.start, v.start, `"`})
		}
		s.characters(v.start, v.end, v.quote, isHTML && (v.name == "value" || v.name == "label"))
		if v.quote == 0 {
			s.found = append(s.found, slip{v.end, v.end, `"`})
		}
	}
	return at
}

// closingQuote returns where a value ends, which is the end of the text if that was cut off.
// It returns -1 if the value runs into another attribute or a cell: then its quote was forgotten.
func (s *scanner) closingQuote(start int, quote byte) int {
	inTag := false // of HTML, whose attributes have quotes of their own
	for at := start; at < len(s.text); at++ {
		switch rest := s.text[at:]; {
		case rest[0] == '<' && ownElement.MatchString(rest):
			return -1
		case rest[0] == '<' || strings.HasPrefix(rest, "&lt;"):
			inTag = true
		case rest[0] == '>' || strings.HasPrefix(rest, "&gt;"):
			inTag = false
		case rest[0] != quote:
		case afterValue.MatchString(rest[1:]):
			return at
		case s.text[at-1] == '=':
			length := strings.IndexAny(rest[1:], string(quote)+"<")
			switch {
			case length < 0 && inTag:
				return len(s.text)
			case !inTag || rest[1+length] != quote || !closesHTMLTag(rest[2+length:]):
				return -1
			}
			at += 1 + length
		}
	}
	return len(s.text)
}

// restOfHTMLTag is further attributes and the tag's end. Those of a cell or a geometry are not HTML's.
var restOfHTMLTag = regexp.MustCompile(`\A(?:\s+(?:style|color|face|size|href|target|src|alt|width|height|align|class|border|cell\w+|\w+span)=(?:"[^"<]*"|'[^'<]*'))*\s*/?(?:>|&gt;|\z)`)

func closesHTMLTag(text string) bool { return restOfHTMLTag.MatchString(text) }

// characters corrects text between tags, or a value within quote. In an HTML label a < that
// starts no known tag is escaped twice, or the editor would hide List<String>'s second word.
func (s *scanner) characters(start, end int, quote byte, isHTML bool) {
	for at := start; at < end; at++ {
		var meant string
		rest, length := s.text[at:end], 1
		switch c := rest[0]; {
		case c == '&':
			written := reference.FindString(rest)
			if length, meant = len(written), xmlReference(written); meant == "" {
				length, meant = 1, "&amp;"
			}
		case c == '<' && isHTML && !htmlElement.MatchString(rest):
			meant = "&amp;lt;"
		case c == '<':
			meant = "&lt;"
		case c < ' ' && c != '\t' && c != '\n' && c != '\r':
			meant = " "
		case c == quote:
			meant = map[byte]string{'"': "&quot;", '\'': "&apos;"}[c]
		default:
			continue
		}
		if meant != rest[:length] {
			s.found = append(s.found, slip{at, at + length, meant})
		}
		at += length - 1
	}
}

// xmlReference returns a reference of HTML as XML writes it, or "" if it is none.
func xmlReference(written string) string {
	switch written {
	case "", "&amp;", "&lt;", "&gt;", "&quot;", "&apos;":
		return written
	}
	if digits, numeric := strings.CutPrefix(strings.ToLower(written[:len(written)-1]), "&#"); numeric {
		base := 10
		if digits[0] == 'x' {
			base, digits = 16, digits[1:]
		}
		if n, _ := strconv.ParseInt(digits, base, 64); n < ' ' && n != '\t' && n != '\n' && n != '\r' {
			return " "
		}
		return strings.Replace(written, "X", "x", 1)
	}
	decoded := html.UnescapeString(written)
	if len(decoded) > 1 && strings.HasSuffix(decoded, ";") { // at most its start is an entity
		return ""
	}
	var b strings.Builder
	for _, r := range decoded {
		fmt.Fprintf(&b, "&#%d;", r)
	}
	return b.String()
}
