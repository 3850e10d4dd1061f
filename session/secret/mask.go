package secret

import (
	"bytes"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	shortestToken = 8 // local servers take keys such as "x" or "ollama", which are also ordinary words
	shortestPiece = 6 // of a token that was cut; less tells nothing
	ellipsis      = "…"
)

// Mask puts an asterisk for each character of some tokens. The zero value hides nothing.
type Mask struct {
	spellings []string // the longest first, since one may hold another
}

// NewMask returns the mask of those tokens that are long enough to be told from words.
func NewMask(tokens ...string) Mask {
	var all []string
	for _, token := range tokens {
		if len(token) < shortestToken {
			continue
		}
		inJSON, _ := json.Marshal(token) // a string never fails
		quoted := strconv.Quote(token)
		for _, spelling := range [...]string{token, quoted[1 : len(quoted)-1], string(inJSON[1 : len(inJSON)-1]), url.QueryEscape(token)} {
			if !slices.Contains(all, spelling) {
				all = append(all, spelling)
			}
		}
	}
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	return Mask{all}
}

// Longest returns the most bytes that a token may take in a text.
func (m Mask) Longest() int {
	if m.spellings == nil {
		return 0
	}
	return len(m.spellings[0])
}

func stars(text string) string { return strings.Repeat("*", utf8.RuneCountInString(text)) }

// Text hides each token, and what is left of one where text was shortened with an ellipsis.
func (m Mask) Text(text string) string {
	for _, token := range m.spellings {
		text = strings.ReplaceAll(text, token, stars(token))
	}
	if m.spellings == nil || !strings.Contains(text, ellipsis) {
		return text
	}
	pieces := strings.Split(text, ellipsis)
	for i := range len(pieces) - 1 {
		for _, token := range m.spellings {
			pieces[i], pieces[i+1] = hideStart(pieces[i], token), hideEnd(pieces[i+1], token)
		}
	}
	return strings.Join(pieces, ellipsis)
}

// hideStart hides the start of a token with which a text ends.
func hideStart(text, token string) string {
	for n := min(len(text), len(token)); n >= shortestPiece; n-- {
		if rest, ok := strings.CutSuffix(text, token[:n]); ok {
			return rest + stars(token[:n])
		}
	}
	return text
}

// hideEnd hides the end of a token with which a text starts.
func hideEnd(text, token string) string {
	for n := min(len(text), len(token)); n >= shortestPiece; n-- {
		if strings.HasSuffix(token, text[:n]) {
			return stars(text[:n]) + text[n:]
		}
	}
	return text
}

// JSON hides tokens within the strings of a valid document, so that it stays valid.
func (m Mask) JSON(document []byte) []byte {
	if m.spellings == nil {
		return document
	}
	var masked []byte
	copied := 0
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return append(masked, document[copied:]...)
		}
		text, _ := token.(string)
		if hidden := m.Text(text); hidden != text {
			start += bytes.IndexByte(document[start:], '"') // past a comma or a colon
			quoted, _ := json.Marshal(hidden)               // a string never fails
			masked, copied = append(append(masked, document[copied:start]...), quoted...), int(decoder.InputOffset())
		}
	}
}

// Error returns an error with a masked message, which wraps err. It returns nil for nil.
func (m Mask) Error(err error) error {
	if err == nil || m.Text(err.Error()) == err.Error() {
		return err
	}
	return &maskedError{m.Text(err.Error()), err}
}

type maskedError struct {
	text  string
	cause error
}

func (e *maskedError) Error() string { return e.text }
func (e *maskedError) Unwrap() error { return e.cause }

// Writer masks a stream. A token may span two writes, so the end of an unfinished line waits for Flush.
type Writer struct {
	To   io.Writer
	Mask func() Mask // asked at each write, since settings may be loaded late

	mu      sync.Mutex
	waiting string
}

func (w *Writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	mask := w.Mask()
	if mask.spellings == nil && w.waiting == "" {
		return w.To.Write(p)
	}
	text := mask.Text(w.waiting + string(p))
	ready := max(strings.LastIndexByte(text, '\n')+1, len(text)-mask.Longest()-len(ellipsis))
	w.waiting = text[ready:]
	if _, err := io.WriteString(w.To, text[:ready]); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Flush writes what is waiting.
func (w *Writer) Flush() (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.waiting != "" {
		_, err = io.WriteString(w.To, w.waiting)
		w.waiting = ""
	}
	return err
}
