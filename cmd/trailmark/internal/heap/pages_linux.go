package heap

import (
	"runtime"
	"syscall"
	"unsafe"
)

const stretch = 32 << 20

// advised holds the address of each stretch of the heap that has huge pages.
var advised []uintptr

// preferLargePages asks for huge pages in the first stretches of the heap: to take them
// 4 KiB at a time costs a tenth of a scan. They are reserved by allocating them, and
// left to the heap by dropping them.
func preferLargePages(stretches int) {
	held := make([][]byte, stretches)
	for i := range held {
		if held[i] = untouched(stretch); syscall.Madvise(held[i], syscall.MADV_HUGEPAGE) != nil {
			break
		}
		advised = append(advised, uintptr(unsafe.Pointer(&held[i][0])))
	}
	runtime.KeepAlive(held)
	runtime.GC()
}

// keepLargePages withdraws that for all but some stretches. In time the system fills up
// again the huge pages of which the heap has given back a part.
func keepLargePages(stretches int) {
	for _, address := range advised[min(stretches, len(advised)):] {
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, address, stretch, syscall.MADV_NOHUGEPAGE) // it is only advice
	}
}
