package walk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is why Read refuses a file over its limit.
var ErrTooLarge = errors.New("too large")

// Read returns the bytes of a regular file, in buf if they fit.
func Read(fsys fs.FS, name string, limit int64, buf []byte) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > limit:
		return nil, ErrTooLarge
	}
	content := bytes.NewBuffer(buf[:0])
	content.Grow(int(info.Size()) + bytes.MinRead)
	n, err := content.ReadFrom(io.LimitReader(f, limit+1))
	if n > limit {
		return nil, ErrTooLarge
	}
	return content.Bytes(), err
}

// Decode drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Any other
// content is returned as it is.
func Decode(content []byte) []byte {
	if len(content) == 0 || content[0] < 0xEF {
		return content
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return content
	}
	return text
}

// Text is Decode, with U+FFFD for each byte that is not UTF-8. It reports whether there was none.
func Text(content []byte) (text []byte, whole bool) {
	if text = Decode(content); utf8.Valid(text) {
		return text, true
	}
	text, _ = unicode.UTF8.NewDecoder().Bytes(text) // it replaces, and never fails
	return text, false
}

// Cause returns an error's message without the path, which an omission has already.
func Cause(err error) string {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return strings.ToValidUTF8(err.Error(), "?")
}

// printable writes each byte of a name that is not UTF-8 as %XX.
func printable(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var text []byte
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 {
			text = fmt.Appendf(text, "%%%02X", name[0])
		} else {
			text = append(text, name[:size]...)
		}
		name = name[size:]
	}
	return string(text)
}
