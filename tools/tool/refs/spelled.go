package refs

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/words"
)

// sought is how the name of a declaration may be written.
type sought struct {
	word      string
	anyCase   bool
	extension string // of the declaration's file
}

func (s sought) key() words.Key {
	if s.anyCase {
		return words.AnyCaseKeyOf(s.word)
	}
	return words.KeyOf(s.word)
}

// otherwise returns the places where a file may spell the name in another way: as an accessor
// or an alias that is unresolved, or in other letters.
func (s sought) otherwise(file string, text []byte, claims []claim) (found []words.Occurrence) {
	lines, line, start := words.Lines{Text: text}, uint32(1), 0
	for _, c := range claims {
		if c.kind != unresolved {
			continue
		}
		for ; line < c.line && start < len(text); line++ {
			rest, _, _ := bytes.Cut(text[start:], []byte("\n"))
			start += len(rest) + 1
		}
		if offset := start + int(c.col); offset < len(text) {
			if at := lines.At(offset); claimOn(claims, at) == unresolved {
				found = append(found, at)
			}
		}
	}
	if !s.anyCase {
		return found
	}
	lines = words.Lines{Text: text}
	for at := range words.Find(lowered(text), string(lowered([]byte(s.word)))) {
		if at = lines.At(at.Offset); s.isQuoted(file, at) && claimOn(claims, at) == unclaimed {
			found = append(found, at)
		}
	}
	return found
}

// isQuoted reports whether an occurrence has the form of a name that is given as text. In other
// letters, any other is most likely a plain word.
//
//	'App\\mailer'  mailer::SEND  'Mailer@SEND'  call_user_func('SEND')
func (s sought) isQuoted(file string, at words.Occurrence) bool {
	before, after := string(at.Text[max(at.Col-2, 0):at.Col]), string(at.Text[at.Col+len(s.word):min(at.Col+len(s.word)+2, len(at.Text))])
	if before == "::" || after == "::" || strings.HasSuffix(before, `\`) {
		return true
	}
	return path.Ext(file) == s.extension && before != "" && after != "" && strings.ContainsAny(before[len(before)-1:], `'"@`) && strings.ContainsAny(after[:1], `'"@`)
}

// lowered returns a copy of a text with its ASCII letters in lower case, each at its offset.
func lowered(text []byte) []byte {
	lower := slices.Clone(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return lower
}

// merged returns some occurrences in order, with no place twice.
func merged(a, b []words.Occurrence) []words.Occurrence {
	all := append(a, b...)
	slices.SortFunc(all, func(x, y words.Occurrence) int { return cmp.Compare(x.Offset, y.Offset) })
	return slices.CompactFunc(all, func(x, y words.Occurrence) bool { return x.Offset == y.Offset })
}
