package walk

import (
	"io/fs"
	"syscall"
)

func inode(info fs.FileInfo) (changed int64, number uint64) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ctim.Nano(), stat.Ino
	}
	return 0, 0
}
