package parse

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// SizeLimit returns the most bytes that are read of a file of any type.
func SizeLimit(f *walk.File) int64 {
	if f.Forced {
		return maxForcedSize
	}
	return maxSize
}

// HeadSize is how much of a file's content IsBinary needs.
const HeadSize = 16 << 10

// IsBinary reports whether a file of any type is no text. As for git, that is one with a NUL near
// its start; but a stray one in source code does not count, since a scan reads that.
func IsBinary(path string, content []byte) bool {
	head := walk.Decode(content[:min(len(content), HeadSize)])
	if bytes.IndexByte(head[:min(len(head), 8000)], 0) < 0 {
		return false
	}
	return isBinary(head) || !slices.ContainsFunc(languages, func(l *ir.Language) bool { return slices.Contains(l.Extensions, extension(path)) })
}

// IsMinified reports whether a scan would leave out a file with some text as minified.
func IsMinified(f *walk.File, text []byte) bool { return !f.Forced && isMinified(f.Path, text) }

// Text returns the text in the content of a file of any type, which it may overwrite: UTF-8, with an
// LF at each line end. For a file that the scan read, that is the text that it found, or ErrChanged.
func (r *Result) Text(path string, content []byte) ([]byte, error) {
	if f := r.find(path); f != nil && f.Skipped == "" && sha256.Sum256(content) != f.Hash {
		return nil, fmt.Errorf("%s has %w", path, ErrChanged)
	}
	text, _ := walk.Text(content)
	return withLineFeeds(text, r.languageOf(path)), nil
}
