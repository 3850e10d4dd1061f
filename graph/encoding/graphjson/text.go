package graphjson

import (
	"encoding/binary"
	"strconv"
	"unicode/utf8"
	"unsafe"
)

// appendQuoted appends s as a JSON string, with U+FFFD for each byte that is not UTF-8.
func appendQuoted(buf []byte, s string) []byte {
	const hex = "0123456789abcdef"
	buf = append(buf, '"')
	copied := 0
	for i := skipPlain(s, 0); i < len(s); i = skipPlain(s, i+1) {
		c := s[i]
		if _, size := utf8.DecodeRuneInString(s[i:]); size > 1 {
			i += size - 1
			continue
		}
		buf, copied = append(buf, s[copied:i]...), i+1
		switch {
		case c >= utf8.RuneSelf:
			buf = append(buf, `\ufffd`...)
		case c == '\n':
			buf = append(buf, `\n`...)
		case c < ' ':
			buf = append(buf, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		default:
			buf = append(buf, '\\', c)
		}
	}
	return append(append(buf, s[copied:]...), '"')
}

// appendID is appendQuoted for a text that may be known to need no escapes.
func appendID(buf []byte, id string, plain bool) []byte {
	if plain {
		return append(append(append(buf, '"'), id...), '"')
	}
	return appendQuoted(buf, id)
}

// skipPlain returns the first position from i on that holds no printable ASCII, or a quote or a backslash.
func skipPlain(s string, i int) int {
	text := unsafe.Slice(unsafe.StringData(s), len(s))
	for i+8 <= len(s) && isPlain(binary.LittleEndian.Uint64(text[i:])) {
		i += 8
	}
	if len(s) >= 8 && i+8 > len(s) && isPlain(binary.LittleEndian.Uint64(text[len(s)-8:])) {
		return len(s)
	}
	for i < len(s) && s[i] >= ' ' && s[i] < utf8.RuneSelf && s[i] != '"' && s[i] != '\\' {
		i++
	}
	return i
}

// isPlain tests eight bytes at once. Each subtraction sets the high bit of a byte that it takes below zero.
func isPlain(word uint64) bool {
	const each = 0x0101010101010101
	return (word|(word-' '*each)|((word^'"'*each)-each)|((word^'\\'*each)-each))&(0x80*each) == 0
}

// appendNumber is quick for lines and columns, which are most of the numbers.
func appendNumber(buf []byte, n uint32) []byte {
	switch {
	case n < 10:
		return append(buf, byte('0'+n))
	case n < 100:
		return append(buf, byte('0'+n/10), byte('0'+n%10))
	case n < 1000:
		return append(buf, byte('0'+n/100), byte('0'+n/10%10), byte('0'+n%10))
	case n < 10000:
		return append(buf, byte('0'+n/1000), byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
	}
	return strconv.AppendUint(buf, uint64(n), 10)
}
