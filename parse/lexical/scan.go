// Package lexical tells code from strings, comments and markup without parsing, and says what
// sort of text a file that is no source holds.
//
// One scanner serves every language, from its ir.Lexicon. It takes any bytes, in linear time.
// Where only a parser could tell, as whether a slash after `)` divides, it takes the usual reading.
package lexical

import (
	"bytes"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var sorts = [...]graph.Where{ir.StringForm: graph.InString, ir.CommentForm: graph.InComment, ir.MarkupForm: graph.InTemplate, ir.CodeForm: graph.InCode}

// Where says what lies at each of some rising offsets of source, in a file of some extension.
func Where(lexicon *ir.Lexicon, extension string, text []byte, offsets []int) []graph.Where {
	s := &scanner{table: tableOf(lexicon), extension: extension, text: text, startsLine: true}
	if s.open = []frame{{form: s.code}}; s.start != nil {
		s.open = append(s.open, frame{form: s.start, close: s.start.Close})
	}
	found, last := make([]graph.Where, len(offsets)), ir.CodeForm
	for i, offset := range offsets {
		for s.at <= offset && s.at < len(text) {
			last = s.step()
		}
		found[i] = sorts[last]
	}
	return found
}

// frame is a form that has opened.
type frame struct {
	*form
	close string
	depth int // how many of its Nest are open
}

type scanner struct {
	*table
	extension string
	text      []byte
	at        int
	open      []frame
	heredocs  []frame // that start after this line, or after those before them

	// What the code so far ends in.
	word       []byte // its last token, if that is a word
	isOperand  bool   // no operator follows it yet
	startsLine bool
	brackets   int
}

func (s *scanner) sees(text string) bool {
	return text != "" && len(s.text)-s.at >= len(text) && string(s.text[s.at:s.at+len(text)]) == text
}

// step passes some bytes of one kind, which it returns. If it passes none, it leaves a form.
func (s *scanner) step() ir.FormKind {
	top := &s.open[len(s.open)-1]
	kind := top.Kind
	switch {
	case !top.notable[s.text[s.at]] && (top.close == "" || s.text[s.at] != top.close[0]):
		s.pass(top)
	case slices.ContainsFunc(top.Stops, s.sees):
		s.leave(nil)
	default:
		if inner := s.enter(top); inner != nil {
			return inner.Kind
		}
		s.passNotable(top)
	}
	return kind
}

func (s *scanner) passNotable(top *frame) {
	switch closes := s.closes(top); {
	case closes && top.depth > 0:
		s.at, top.depth, s.word, s.isOperand = s.at+len(top.close), top.depth-1, nil, true
	case closes:
		for s.at += len(top.close); s.at < len(s.text) && strings.IndexByte(top.Trail, s.text[s.at]) >= 0; {
			s.at++
		}
		s.leave(top.then)
	case s.sees(top.Nest):
		s.at, top.depth, s.word, s.isOperand = s.at+len(top.Nest), top.depth+1, nil, false
	case top.Escapes && s.text[s.at] == '\\':
		s.at += 2
	default:
		s.pass(top)
	}
}

func (s *scanner) closes(top *frame) bool {
	if !top.Heredoc {
		return s.sees(top.close)
	}
	if end := s.at + len(top.close); !s.sees(top.close) || end < len(s.text) && inWord[s.text[end]] {
		return false
	}
	return bytes.HasSuffix(bytes.TrimRight(s.text[:s.at], " \t"), []byte("\n"))
}

func (s *scanner) leave(then *form) {
	left := s.open[len(s.open)-1].Kind
	if s.open = s.open[:len(s.open)-1]; then != nil {
		s.open = append(s.open, frame{form: then, close: then.Close})
	}
	if left != ir.CommentForm {
		s.word, s.isOperand, s.startsLine = nil, true, false
	}
}

// enter opens the form that starts here, if one does.
func (s *scanner) enter(top *frame) *form {
	for _, f := range top.inner {
		if !f.first[s.text[s.at]] || !s.isAt(f.Place) || slices.Contains(f.Except, s.extension) {
			continue
		}
		length, group := f.match(s.text[s.at:])
		if length == 0 || length <= len(top.close) && s.closes(top) {
			continue
		}
		s.at += length
		opened, isWhole := frame{form: f, close: strings.Replace(f.Close, "$1", string(group), 1)}, f.Close == "" && f.Stops == nil
		if f.Heredoc {
			s.heredocs = append(s.heredocs, opened)
		} else if !isWhole {
			s.open = append(s.open, opened)
		}
		if f.Kind != ir.CommentForm {
			s.word, s.isOperand, s.startsLine = nil, isWhole || f.Heredoc, false
		}
		return f
	}
	return nil
}

func (s *scanner) isAt(place ir.FormPlace) bool {
	switch place {
	case ir.AtOperand:
		isArgument := s.commands && s.word != nil && s.text[s.at-1] == ' ' && s.at+1 < len(s.text) && !isSpace(s.text[s.at+1]) && s.text[s.at+1] != '='
		return !s.isOperand || s.keywords[string(s.word)] || isArgument || s.commands && s.startsLine
	case ir.AtStatement:
		return s.startsLine && s.brackets == 0
	case ir.AtMargin:
		return s.at == 0 || s.text[s.at-1] == '\n'
	}
	return true
}

// pass moves past a token of code, or up to the next byte of other text that may mean something.
func (s *scanner) pass(top *frame) {
	start, c := s.at, s.text[s.at]
	s.at++
	switch {
	case top.Kind != ir.CodeForm:
		for s.at < len(s.text) && !top.notable[s.text[s.at]] && (top.close == "" || s.text[s.at] != top.close[0]) {
			s.at++
		}
	case inWord[c]:
		for s.at < len(s.text) && inWord[s.text[s.at]] {
			s.at++
		}
		s.word, s.isOperand, s.startsLine = s.text[start:s.at], true, false
	case c == '\n':
		if s.startsLine = start == 0 || s.text[start-1] != '\\'; len(s.heredocs) > 0 {
			s.open, s.heredocs = append(s.open, s.heredocs[0]), s.heredocs[1:]
		}
	case isSpace(c):
		for s.at < len(s.text) && (s.text[s.at] == ' ' || s.text[s.at] == '\t') {
			s.at++
		}
	default:
		s.word, s.isOperand, s.startsLine = nil, c == ')' || c == ']' || c == '}', false
		if s.isOperand {
			s.brackets = max(s.brackets-1, 0)
		} else if c == '(' || c == '[' || c == '{' {
			s.brackets++
		}
	}
}

func isSpace(c byte) bool { return c <= ' ' }

var inWord = func() (is [256]bool) {
	for c := range is {
		is[c] = c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return is
}()
