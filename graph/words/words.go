// Package words finds the words of a text, as grep -w does.
//
// A word is a longest run of letters, digits and underscores, of any script. A name is what is
// sought: a word, or any other text, such as $total or empty?. A text spells a name where it holds
// it with no letter, digit or underscore on either side. Texts are UTF-8, and their lines end in LF.
package words

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"
)

// inWord is 1 for the ASCII characters that words are made of.
var inWord = func() (table [256]uint8) {
	for c := range utf8.RuneSelf {
		if IsPart(rune(c)) {
			table[c] = 1
		}
	}
	return table
}()

// IsPart reports whether words are made of a character.
func IsPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Occurrence is a place where a text spells a name.
type Occurrence struct {
	Offset int    // of the name in the text
	Line   int    // from 1
	Col    int    // in bytes, from 0
	Text   []byte // the line without its end; a part of the text
}

// Find yields each place where a text spells a name, in order.
func Find(text []byte, name string) iter.Seq[Occurrence] {
	return func(yield func(Occurrence) bool) {
		sought, lines := []byte(name), Lines{Text: text}
		for at := 0; name != ""; {
			i := bytes.Index(text[at:], sought)
			if i < 0 {
				return
			}
			at += i
			before, _ := utf8.DecodeLastRune(text[:at])
			after, _ := utf8.DecodeRune(text[at+len(name):])
			if IsPart(before) || IsPart(after) {
				at = endOfWord(text, at+1)
			} else if !yield(lines.At(at)) {
				return
			} else {
				at += len(name)
			}
		}
	}
}

func endOfWord(text []byte, at int) int {
	for at < len(text) && inWord[text[at]] == 1 && inWord[text[at-1]] == 1 {
		at++
	}
	return at
}

// Lines tells the lines of offsets that are asked in order, and reads the text once for all.
type Lines struct {
	Text []byte

	number, start, next int // of the last line that was asked: next is where the one after it starts
}

// At returns the place of an offset, which is no less than the last.
func (l *Lines) At(offset int) Occurrence {
	if offset >= l.next {
		passed := l.Text[l.next:offset]
		l.number += 1 + bytes.Count(passed, []byte{'\n'})
		l.start = l.next + bytes.LastIndexByte(passed, '\n') + 1
		if end := bytes.IndexByte(l.Text[offset:], '\n'); end >= 0 {
			l.next = offset + end + 1
		} else {
			l.next = len(l.Text) + 1
		}
	}
	return Occurrence{offset, l.number, offset - l.start, bytes.TrimSuffix(l.Text[l.start:l.next-1], []byte{'\r'})}
}
