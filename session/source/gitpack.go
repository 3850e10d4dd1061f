package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

const (
	maxObjectSize = 128 << 20
	maxDeltaChain = 10_000 // git writes none over 4,095
)

var errHugeObject = fmt.Errorf("it unpacks to over %d MiB", maxObjectSize>>20)

// pack is a pack file that has an index. It follows chains of deltas itself, since the
// library bounds neither their length nor their size, and overflows the stack on a cycle.
type pack struct {
	dir, name string // an object folder, and the path within it
	index     *idxfile.MemoryIndex
	key       int64 // added to an offset, it sets this pack's objects apart in the cache

	file    *os.File // nil while closed
	scanner *packfile.Scanner
}

func readPackIndex(dir, name string) (*idxfile.MemoryIndex, error) {
	content, err := readWithin(dir, name, maxIndexSize)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(content, []byte("\xfftOc")) {
		return decodeFirstPackIndex(content)
	}
	index := idxfile.NewMemoryIndex()
	return index, idxfile.NewDecoder(sizedReader{bytes.NewReader(content)}).Decode(index)
}

// decodeFirstPackIndex reads version 1, which the library does not: a table of counts, then
// an offset and a hash for each object, then two checksums.
func decodeFirstPackIndex(content []byte) (*idxfile.MemoryIndex, error) {
	const tableSize, entrySize, trailerSize = 1024, 24, 40
	size := len(content) - tableSize - trailerSize
	if size < 0 || int64(size) != entrySize*int64(binary.BigEndian.Uint32(content[tableSize-4:])) {
		return nil, errBadIndex
	}
	var w idxfile.Writer
	for e := range slices.Chunk(content[tableSize:][:size], entrySize) {
		w.Add(plumbing.Hash(e[4:]), uint64(binary.BigEndian.Uint32(e)), 0)
	}
	if err := w.OnFooter(plumbing.ZeroHash); err != nil {
		return nil, err
	}
	return w.Index()
}

// sizedReader lets the decoder check an index's counts against its length before it allocates.
type sizedReader struct{ *bytes.Reader }

func (r sizedReader) Stat() (os.FileInfo, error) { return info{new(entry), r.Size()}, nil }

func (p *pack) open() (err error) {
	if p.file == nil {
		if p.file, err = openWithin(p.dir, p.name); err == nil {
			p.scanner = packfile.NewScanner(p.file)
		}
	}
	return err
}

func (p *pack) close() {
	if p.file != nil {
		_ = p.file.Close()
		p.file, p.scanner = nil, nil
	}
}

// inflate returns the data that follows the header just read.
func (p *pack) inflate(header *packfile.ObjectHeader) ([]byte, error) {
	if header.Length < 0 || header.Length > maxObjectSize {
		return nil, errHugeObject
	}
	data := fixedBuffer(make([]byte, 0, header.Length))
	_, _, err := p.scanner.NextObject(&data)
	return data, err
}

// fixedBuffer takes no more than its capacity.
type fixedBuffer []byte

func (b *fixedBuffer) Write(data []byte) (int, error) {
	if len(data) > cap(*b)-len(*b) {
		return 0, io.ErrShortBuffer
	}
	*b = append(*b, data...)
	return len(data), nil
}

// patchedSize returns the size of what a delta makes: the second number in it.
func patchedSize(delta []byte) int64 {
	_, skip := binary.Uvarint(delta)
	size, _ := binary.Uvarint(delta[max(skip, 0):])
	return int64(min(size, 1<<62))
}

func (p *pack) size(offset int64) (int64, error) {
	header, err := p.scanner.SeekObjectHeader(offset)
	if err != nil {
		return 0, err
	}
	if !header.Type.IsDelta() {
		return header.Length, nil
	}
	delta, err := p.inflate(header)
	return patchedSize(delta), err
}

func (p *pack) read(offset int64, recent cache.Buffer) (plumbing.ObjectType, []byte, error) {
	type step struct {
		offset int64
		delta  []byte
	}
	var chain []step
	var kind plumbing.ObjectType
	var data []byte
	keep := func(offset int64) { recent.Put(p.key+offset, append(slices.Clip(data), byte(kind))) }
	for held := 0; ; {
		if kept, ok := recent.Get(p.key + offset); ok {
			kind, data = plumbing.ObjectType(kept[len(kept)-1]), kept[:len(kept)-1]
			break
		}
		header, err := p.scanner.SeekObjectHeader(offset)
		if err == nil {
			data, err = p.inflate(header)
		}
		if err != nil {
			return 0, nil, err
		}
		if kind = header.Type; !kind.IsDelta() {
			keep(offset)
			break
		}
		if held += len(data); held > maxObjectSize || patchedSize(data) > maxObjectSize {
			return 0, nil, errHugeObject
		}
		if chain = append(chain, step{offset, data}); len(chain) > maxDeltaChain {
			return 0, nil, errors.New("its chain of deltas has no end")
		}
		if offset = header.OffsetReference; kind == plumbing.REFDeltaObject {
			if offset, err = p.index.FindOffset(header.Reference); err != nil {
				return 0, nil, errors.New("its pack lacks the base of its delta")
			}
		}
	}
	for _, s := range slices.Backward(chain) {
		var err error
		if data, err = packfile.PatchDelta(data, s.delta); err != nil {
			return 0, nil, err
		}
		keep(s.offset)
	}
	return kind, data, nil
}
