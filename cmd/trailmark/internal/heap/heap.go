// Package heap shapes Go's heap for a scan: the default collects a small heap too often, lets
// a large one double, and takes its memory 4 KiB at a time. GOGC overrides the pace.
//
// It does so as it is initialised. Since it imports little, that is before other packages allocate.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync/atomic"
	"syscall"
	"unsafe"
)

// headroom is never touched, so it takes no memory. The collector counts it as live,
// and so leaves a small scan alone.
var headroom [2][]byte

const headroomPart = 256 << 20

func init() {
	if pace, _ := syscall.Getenv("GOGC"); pace != "" { // as it is in a parser worker
		preferLargePages(1)
		return
	}
	debug.SetGCPercent(-1)
	for i := range headroom {
		headroom[i] = untouched(headroomPart)
	}
	preferLargePages(16)
	debug.SetGCPercent(usualPace)
	afterCollection(usualPace)
}

// The garbage that may gather, as a percentage of what is live. Most of a very large heap is facts,
// which cost nothing to trace, so it can be collected more often.
const (
	usualPace, tightPace = 35, 12
	ampleGarbage         = 768 << 20
)

func paceFor(live uint64) int {
	return int(min(usualPace, max(tightPace, 100*ampleGarbage/max(live, 1))))
}

// afterCollection sets the pace anew after each collection.
func afterCollection(pace int) {
	runtime.AddCleanup(new(*byte), func(pace int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		if isSparing.Load() && live[0].Value.Uint64() > 3*headroomPart {
			clear(headroom[:])
		}
		next := paceFor(live[0].Value.Uint64())
		if next != pace {
			debug.SetGCPercent(next)
		}
		afterCollection(next)
	}, pace)
}

// Lasting says that the process will outlive its scans, and so should hold less garbage.
func Lasting() {
	headroom[1] = nil
	keepLargePages(4)
	runtime.GC() // which sets the next goal
}

var isSparing atomic.Bool

// Sparing says that more work follows the scan, which makes much garbage. A heap that is no longer small then gives up its headroom.
func Sparing() { isSparing.Store(true) }

// untouched allocates without clearing. `make` writes to every page if the first was used before.
func untouched(size int) []byte {
	var b strings.Builder
	b.Grow(size)
	b.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(b.String()), size)
}
