package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

var errBadIndex = errors.New("it is damaged, or of an unknown format")

// indexEntry is a tracked path. In a sparse index it may be a whole folder, and then ends in a slash.
type indexEntry struct {
	path    string
	id      string // the bytes of its hash
	mode    filemode.FileMode
	skipped bool // skip-worktree: git does not expect it on disk
}

// decodeIndex returns the entries of a git index of versions 2 to 4 and, if it is split, its link
// to the shared one that has the others. With an error it returns those before the fault.
//
// The library's decoder reads neither split nor sparse indexes, and has no bound on version 4,
// where each path can repeat all of the one before: a few megabytes then spell many gigabytes.
func decodeIndex(content []byte, hashSize int) (entries []indexEntry, link []byte, err error) {
	const (
		headerSize, modeAt, hashAt = 12, 24, 40
		extendedFlag, skipFlag     = 0x40, 0x40 // in the first byte of the flags, and of the extended ones
		maxGrowth                  = 16         // of the paths over the file, which allows a mean of 1,000 bytes
	)
	if len(content) < headerSize || !bytes.HasPrefix(content, []byte("DIRC")) {
		return nil, nil, errBadIndex
	}
	version, rest := binary.BigEndian.Uint32(content[4:]), content[headerSize:]
	if version < 2 || version > 4 {
		return nil, nil, errBadIndex
	}
	path, room, flagsAt := "", maxGrowth*len(content), hashAt+hashSize
	for range binary.BigEndian.Uint32(content[8:]) {
		start, kept, skipped := flagsAt+2, 0, false
		if len(rest) > start && rest[flagsAt]&extendedFlag != 0 {
			start, skipped = start+2, rest[start]&skipFlag != 0
		}
		if version == 4 && start < len(rest) {
			dropped, size := offsetNumber(rest[start:])
			start, kept = start+size, len(path)-dropped
		}
		length := bytes.IndexByte(rest[min(start, len(rest)):], 0)
		if room -= kept + length; length < 0 || kept < 0 || room < 0 {
			return entries, nil, errBadIndex
		}
		path = path[:kept] + string(rest[start:start+length])
		end := start + length + 1
		if version < 4 {
			end = (end + 7) &^ 7
		}
		entries = append(entries, indexEntry{path, string(rest[hashAt:flagsAt]), filemode.FileMode(binary.BigEndian.Uint32(rest[modeAt:])), skipped})
		rest = rest[min(end, len(rest)):]
	}
	for len(rest) >= 8+hashSize {
		end := min(8+int64(binary.BigEndian.Uint32(rest[4:])), int64(len(rest)))
		if bytes.HasPrefix(rest, []byte("link")) && end >= int64(8+hashSize) {
			return entries, rest[8:end], nil
		}
		rest = rest[end:]
	}
	return entries, nil, nil
}

// offsetNumber reads at most four bytes of a number in git's offset encoding. Data is not empty.
func offsetNumber(data []byte) (value, size int) {
	for value, size = int(data[0]&0x7f), 1; size < min(len(data), 4) && data[size-1]&0x80 != 0; size++ {
		value = (value+1)<<7 | int(data[size]&0x7f)
	}
	return value, size
}

// joinSplit returns the entries of a split index. Its two bitmaps say which shared entries are
// deleted, and which are replaced, in order, by the first of its own.
func joinSplit(shared, own []indexEntry, bitmaps []byte) ([]indexEntry, error) {
	deleted, bitmaps := decodeBitmap(bitmaps, len(shared))
	replaced, _ := decodeBitmap(bitmaps, len(shared))
	var entries []indexEntry
	for i, e := range shared {
		if replaced[i] {
			if len(own) == 0 {
				return entries, errBadIndex
			}
			own[0].path = e.path
			e, own = own[0], own[1:]
		}
		if !deleted[i] {
			entries = append(entries, e)
		}
	}
	entries = append(entries, own...)
	slices.SortStableFunc(entries, byPath)
	return entries, nil
}

func byPath(a, b indexEntry) int { return strings.Compare(a.path, b.path) }

// decodeBitmap returns the first n bits of an EWAH bitmap, and the data after it. Each marker
// word in one gives a run of equal words, and how many literal words follow.
func decodeBitmap(data []byte, n int) (bits []bool, rest []byte) {
	if len(data) >= 8 {
		end := min(8+8*int64(binary.BigEndian.Uint32(data[4:])), int64(len(data)))
		rest = data[min(end+4, int64(len(data))):]
		literals := uint64(0)
		for words := data[8:end]; len(words) >= 8 && len(bits) < n; words = words[8:] {
			word := binary.BigEndian.Uint64(words)
			if literals > 0 {
				for i := range 64 {
					bits = append(bits, word>>i&1 != 0)
				}
				literals--
				continue
			}
			for range min(64*(word>>1&0xffffffff), uint64(n)) {
				bits = append(bits, word&1 != 0)
			}
			literals = word >> 33
		}
	}
	return append(bits, make([]bool, max(n-len(bits), 0))...), rest
}
