package snapshot

import (
	"time"

	"golang.org/x/sys/unix"
)

func birth(path string) (number uint64, born time.Time) {
	var s unix.Stat_t
	if unix.Lstat(path, &s) != nil {
		return 0, time.Time{}
	}
	return s.Ino, time.Unix(s.Btim.Unix())
}
