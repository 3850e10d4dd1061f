//go:build !linux

package worker

import "os"

func pipe(f *os.File) *os.File { return f }
