package worker

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// pipeRoom is what the pipes of all workers may hold. Linux gives a user 64 MiB for all of theirs.
const pipeRoom = 4 << 20

// pipe readies a worker's end of a pipe, as far as the system allows. With room for a whole
// message, neither side waits for the other to take a part. And a thread that blocks in a
// read has the Go runtime look at it every 20 µs for a while, so the poller does the waiting.
func pipe(f *os.File) *os.File {
	_, _ = unix.FcntlInt(f.Fd(), unix.F_SETPIPE_SZ, max(64<<10, pipeRoom/2/runtime.NumCPU()))
	fd, err := unix.Dup(int(f.Fd()))
	if err != nil {
		return f
	}
	_ = unix.SetNonblock(fd, true) // NewFile finds out whether it is
	return os.NewFile(uintptr(fd), f.Name())
}
