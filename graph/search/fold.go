package search

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// folder looks for one text in many, in any letter case, and allocates nothing for those in ASCII.
type folder struct{ lower, room []byte }

func newFolder(lower string) *folder { return &folder{lower: []byte(lower)} }

// holds reports whether text, in lower case, has what is sought.
func (f *folder) holds(text string) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	f.room = append(append(f.room[:0], text...), 0, 0, 0, 0, 0, 0, 0)
	for rest := f.room; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		if word&highs != 0 {
			return strings.Contains(strings.ToLower(text), string(f.lower))
		}
		capitals := (word + (0x80-'A')*ones) &^ (word + (0x80-'Z'-1)*ones) & highs
		binary.LittleEndian.PutUint64(rest, word|capitals>>2)
	}
	return bytes.Contains(f.room[:len(text)], f.lower)
}
