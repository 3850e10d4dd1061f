package walk

import (
	"io/fs"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// How long a file system's clock may stand still: a tick, or on one that keeps only
// whole seconds, two of those.
const (
	fineTick   = 100 * time.Millisecond
	coarseTick = 3 * time.Second
)

// StampOf returns the stamp of a file, given a time before info was read. It is zero
// if the file changed so lately that a second change could leave the same times.
func StampOf(info fs.FileInfo, before time.Time) ir.Stamp {
	if info.ModTime().IsZero() {
		return ir.Stamp{}
	}
	stamp := ir.Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	stamp.Changed, stamp.Inode = inode(info)
	last, tick := stamp.Changed, fineTick
	if last == 0 {
		last = stamp.Modified
	}
	if last%int64(10*time.Millisecond) == 0 {
		tick = coarseTick
	}
	if last > before.Add(-tick).UnixNano() {
		return ir.Stamp{}
	}
	return stamp
}
