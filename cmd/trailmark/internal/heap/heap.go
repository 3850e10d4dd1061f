// Package heap shapes Go's heap for a scan: the default collects a small heap too often, lets
// a large one double, and takes its memory 4 KiB at a time. GOGC overrides the pace.
//
// It does so as it is initialised. Since it imports little, that is before other packages allocate.
package heap

import (
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"unsafe"
)

// headroom is never touched, so it takes no memory. The collector counts it as live,
// and so leaves a small scan alone.
var headroom [2][]byte

func init() {
	if pace, _ := syscall.Getenv("GOGC"); pace != "" { // as it is in a parser worker
		preferLargePages(1)
		return
	}
	debug.SetGCPercent(-1)
	for i := range headroom {
		headroom[i] = untouched(256 << 20)
	}
	preferLargePages(16)
	debug.SetGCPercent(35)
}

// Lasting says that the process will outlive its scans, and so should hold less garbage.
func Lasting() {
	headroom[1] = nil
	keepLargePages(4)
	runtime.GC() // which sets the next goal
}

// untouched allocates without clearing. `make` writes to every page if the first was used before.
func untouched(size int) []byte {
	var b strings.Builder
	b.Grow(size)
	b.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(b.String()), size)
}
