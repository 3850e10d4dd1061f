package snapshot

import (
	"time"

	"golang.org/x/sys/unix"
)

func birth(path string) (number uint64, born time.Time) {
	var s unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_INO|unix.STATX_BTIME, &s) != nil || s.Mask&unix.STATX_BTIME == 0 {
		return 0, time.Time{}
	}
	return s.Ino, time.Unix(s.Btime.Sec, int64(s.Btime.Nsec))
}
