package snapshot

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// uncached returns a writer for a file that will not be read soon. Once the file is large,
// its pages are dropped as they reach the disk, and serve again for what follows. Filling
// fresh ones can take longer than encoding the graph, and displaces the user's own files.
func uncached(f *os.File) io.Writer { return &uncachedFile{File: f} }

type uncachedFile struct {
	*os.File
	written int
	refused bool // by an older kernel, or by the file system
}

func (f *uncachedFile) Write(p []byte) (int, error) {
	const large, atPosition = 4 << 20, -1
	done := 0
	if f.written += len(p); f.written > large && !f.refused {
		n, err := unix.Pwritev2(int(f.Fd()), [][]byte{p}, atPosition, unix.RWF_DONTCACHE)
		done, f.refused = max(n, 0), err != nil
	}
	if done == len(p) {
		return done, nil
	}
	n, err := f.File.Write(p[done:]) // which also reports any real fault
	return done + n, err
}
