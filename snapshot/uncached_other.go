//go:build !linux

package snapshot

import (
	"io"
	"os"
)

func uncached(f *os.File) io.Writer { return f }
