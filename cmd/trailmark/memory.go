package main

import (
	"os"
	"runtime"
	"runtime/debug"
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
	headroom = make([]byte, 192<<20)
	runtime.KeepAlive(headroom)
	preferLargePages()
	debug.SetGCPercent(35)
}
