package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"unsafe"
)

// headroom is never touched, so it takes no memory. The collector counts it as live,
// and so leaves a small scan alone.
var headroom []byte

// paceCollector trades the default pace, which collects a small heap too often and lets
// a large one double, for one that suits a scan. GOGC overrides it.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(-1)
	headroom = untouched(256 << 20)
	runtime.KeepAlive(headroom)
	preferLargePages()
	debug.SetGCPercent(35)
}

// untouched allocates without clearing. `make` writes to every page if the first was used
// before, as it may have been once the collector has run during initialisation.
func untouched(size int) []byte {
	var b strings.Builder
	b.Grow(size)
	b.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(b.String()), size)
}
