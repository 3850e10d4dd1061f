package ir

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Hash is the SHA-256 of a file's bytes, before decoding. A weaker hash would let
// one version of a hostile file pass for another.
type Hash [sha256.Size]byte

// MarshalText returns the hash in hexadecimal.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText reads a hash in hexadecimal.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return fmt.Errorf("a hash has %d digits, not %d", hex.EncodedLen(len(h)), len(text))
	}
	_, err := hex.Decode(h[:], text)
	return err
}

// FileKey is all that the facts of a file depend on, within one Build.
type FileKey struct {
	Path string // relative to the root, with slashes; valid UTF-8
	Hash Hash
}

// Stamp is what a file system says of a file without reading it. Two equal stamps
// mean equal content, unless they are zero: then nothing is known.
type Stamp struct {
	Size              int64
	Modified, Changed int64 // of the content and of the inode, in nanoseconds
	Inode             uint64
}

// Input is a source file or manifest as one scan found it.
type Input struct {
	FileKey
	Stamp Stamp
	// Skipped, if set, is why the file gave no facts, and Detail says more.
	Skipped, Detail string
}
