package source

import (
	"bytes"
	"encoding/binary"
	"errors"
)

var errBadIndex = errors.New("it is damaged, or of an unknown format")

// indexPaths returns the paths in a git index of versions 2 to 4, and whether it is split:
// the other paths are then in a shared one. With an error it returns those before the fault.
//
// The library's decoder has no bound on version 4, where each path can repeat all of the one
// before: a few megabytes then spell many gigabytes.
func indexPaths(content []byte) (paths []string, split bool, err error) {
	const (
		headerSize, entrySize, hashSize = 12, 62, 20
		extendedFlag                    = 0x40 // in the last byte but one of an entry
		maxGrowth                       = 16   // of the paths over the file, which allows a mean of 1,000 bytes
	)
	if len(content) < headerSize || !bytes.HasPrefix(content, []byte("DIRC")) {
		return nil, false, errBadIndex
	}
	version, rest := binary.BigEndian.Uint32(content[4:]), content[headerSize:]
	if version < 2 || version > 4 {
		return nil, false, errBadIndex
	}
	path, room := "", maxGrowth*len(content)
	for range binary.BigEndian.Uint32(content[8:]) {
		start, kept := entrySize, 0
		if len(rest) > entrySize && rest[entrySize-2]&extendedFlag != 0 {
			start += 2
		}
		if version == 4 && start < len(rest) {
			dropped, size := offsetNumber(rest[start:])
			start, kept = start+size, len(path)-dropped
		}
		length := bytes.IndexByte(rest[min(start, len(rest)):], 0)
		if room -= kept + length; length < 0 || kept < 0 || room < 0 {
			return paths, false, errBadIndex
		}
		path = path[:kept] + string(rest[start:start+length])
		end := start + length + 1
		if version < 4 {
			end = (end + 7) &^ 7
		}
		paths, rest = append(paths, path), rest[min(end, len(rest)):]
	}
	for len(rest) >= 8+hashSize && !bytes.HasPrefix(rest, []byte("link")) {
		rest = rest[min(8+int64(binary.BigEndian.Uint32(rest[4:])), int64(len(rest))):]
	}
	return paths, len(rest) >= 8+hashSize, nil
}

// offsetNumber reads at most four bytes of a number in git's offset encoding. Data is not empty.
func offsetNumber(data []byte) (value, size int) {
	for value, size = int(data[0]&0x7f), 1; size < min(len(data), 4) && data[size-1]&0x80 != 0; size++ {
		value = (value+1)<<7 | int(data[size]&0x7f)
	}
	return value, size
}
