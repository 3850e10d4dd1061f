package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// A pack is a file of the fact cache: the facts of some source files end to end, then an index
// of them, then the index's length and checksum. It appears whole and never changes, so it is
// read without a lock. The index has a checksum for each entry, and its own covers the build.
type pack struct {
	name    string
	size    int64
	entries []entry // sorted by key; none if the file is damaged, or of another build
}

// entry is where the facts of one file lie in a pack.
type entry struct {
	key        ir.FileKey
	start, end int64
	sum        uint32
}

func compareKeys(a, b ir.FileKey) int {
	if order := strings.Compare(a.Path, b.Path); order != 0 {
		return order
	}
	return bytes.Compare(a.Hash[:], b.Hash[:])
}

func (p *pack) find(key ir.FileKey) (entry, bool) {
	if len(p.entries) == 0 || key.Path < p.entries[0].key.Path || key.Path > p.entries[len(p.entries)-1].key.Path {
		return entry{}, false
	}
	i, found := slices.BinarySearchFunc(p.entries, key, func(r entry, key ir.FileKey) int { return compareKeys(r.key, key) })
	if !found {
		return entry{}, false
	}
	return p.entries[i], true
}

// appendFrom appends the record's bytes in a pack's file to buf, unless they are damaged.
func (r entry) appendFrom(buf []byte, f *os.File) (_ []byte, ok bool) {
	size := int(r.end - r.start)
	buf = slices.Grow(buf, size)
	content := buf[len(buf):][:size]
	if _, err := f.ReadAt(content, r.start); err != nil || checksum(0, content) != r.sum {
		return buf, false
	}
	return buf[:len(buf)+size], true
}

func indexSum(index []byte) uint32 { return checksum(checksum(0, []byte(ir.Build())), index) }

// readIndex returns the entries of a pack's file.
func readIndex(f *os.File, size int64) ([]entry, error) {
	const maxIndexSize = 2 * packSize
	var trailer [trailerSize]byte
	if _, err := f.ReadAt(trailer[:], size-trailerSize); err != nil {
		return nil, err
	}
	length := binary.NativeEndian.Uint64(trailer[:])
	if length > uint64(min(size-trailerSize, maxIndexSize)) {
		return nil, errors.New("the index has the wrong length")
	}
	index := make([]byte, length)
	if _, err := f.ReadAt(index, size-trailerSize-int64(length)); err != nil {
		return nil, err
	}
	if length == 0 || indexSum(index) != binary.NativeEndian.Uint32(trailer[8:]) {
		return nil, errors.New("the index has the wrong checksum")
	}
	return get(&decoder{index}, func(d *decoder) entry {
		return entry{ir.FileKey{Path: d.text(), Hash: ir.Hash(d.bytes())}, int64(d.number()), int64(d.number()), uint32(d.number())}
	}), nil
}

// packSize is where a pack is ended. It bounds the cost of dropping an entry from one.
const packSize = 32 << 20

// A supplier appends the facts of the file with a position in some list to buf. It may find that it has none.
type supplier func(buf []byte, i int) (_ []byte, ok bool)

// writePack writes the facts of keys, from a position on, until the pack is full. It returns where the next must start.
func writePack(out io.Writer, keys []ir.FileKey, from int, supply supplier) (next int, err error) {
	const usualSize = 32 << 10 // of one file's facts
	buf := make([]byte, 0, min(2*flushAt, (len(keys)-from)*usualSize))
	var entries []entry
	var size, paths int64
	for next = from; next < len(keys) && size+paths < packSize; next++ {
		var ok bool
		start := len(buf)
		if buf, ok = supply(buf, next); ok {
			content := buf[start:]
			entries = append(entries, entry{keys[next], size, size + int64(len(content)), checksum(0, content)})
			size, paths = size+int64(len(content)), paths+int64(len(keys[next].Path))
		}
		if len(buf) >= flushAt {
			if _, err := out.Write(buf); err != nil {
				return next, err
			}
			buf = buf[:0]
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return compareKeys(a.key, b.key) })
	e := &encoder{buf: buf}
	put(e, entries, func(e *encoder, r entry) {
		e.text(r.key.Path, string(r.key.Hash[:]))
		e.number(uint64(r.start), uint64(r.end), uint64(r.sum))
	})
	index := e.buf[len(buf):]
	_, err = out.Write(binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint64(e.buf, uint64(len(index))), indexSum(index)))
	return next, err
}
