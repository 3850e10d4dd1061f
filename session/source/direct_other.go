//go:build !linux

package source

import "os"

func openDirect(*os.File, string) *os.File { return nil }
