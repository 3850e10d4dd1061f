package source

import (
	"os"

	"golang.org/x/sys/unix"
)

// openDirect opens a path below dir in one system call, where os.Root makes two for each
// folder on the way. It returns nil if the path has a symbolic link, or on any other failure.
func openDirect(dir *os.File, name string) (file *os.File) {
	conn, err := dir.SyscallConn()
	if err != nil {
		return nil
	}
	_ = conn.Control(func(dirfd uintptr) { // it fails once dir is closed
		how := unix.OpenHow{Flags: unix.O_RDONLY | unix.O_NONBLOCK | unix.O_CLOEXEC, Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS}
		if fd, err := unix.Openat2(int(dirfd), name, &how); err == nil {
			file = os.NewFile(uintptr(fd), dir.Name()+"/"+name)
		}
	})
	return file
}
