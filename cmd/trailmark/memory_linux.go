package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferLargePages asks for huge pages in the part of the heap that a scan fills first:
// taking it 4 KiB at a time costs a tenth of a small scan. The range is reserved by
// allocating it, and left to the heap by dropping it.
func preferLargePages() {
	if unix.Madvise(untouched(128<<20), unix.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
