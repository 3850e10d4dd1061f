package source

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// watcher turns the events of one root's folders into changes.
type watcher struct {
	inbox   *inbox
	watches map[int32]string // the folder of each watch; empty if it may no longer be needed
}

const zfsMagic = 0x2fc12fc1

// local lists the file systems that only this kernel changes. On any other, such as NFS,
// 9p or FUSE, an edit may come with no event.
var local = []uint32{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC,
	unix.OVERLAYFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, zfsMagic,
}

// newWatcher returns nil if the user has no inotify instance left.
func newWatcher() *watcher {
	in := notifications.newInbox()
	if in == nil {
		return nil
	}
	return &watcher{inbox: in, watches: map[int32]string{}}
}

func (w *watcher) close() { w.inbox.close() }

// add reports whether it could watch an open folder.
func (w *watcher) add(name string, dir *os.File) bool {
	fd := int(dir.Fd())
	var system unix.Statfs_t
	if unix.Fstatfs(fd, &system) != nil || !slices.Contains(local, uint32(system.Type)) {
		return false
	}
	wd, ok := w.inbox.add(fd)
	if !ok {
		return false
	}
	if other := w.watches[wd]; other != "" && other != name {
		return false // a mount or a move gives it two names, and events tell of only one
	}
	w.watches[wd] = name
	return true
}

func (w *watcher) remove(wd int32) {
	w.inbox.remove(wd)
	delete(w.watches, wd)
}

// drain adds to changes all that happened since it was last called. It reports false if any of that was lost.
func (w *watcher) drain(changes *walk.Changes) bool {
	events, complete := w.inbox.take()
	for _, e := range events {
		complete = complete && e.mask&unix.IN_UNMOUNT == 0
		w.note(e.wd, e.mask, e.name, changes)
	}
	return complete
}

func (w *watcher) note(wd int32, mask uint32, name string, changes *walk.Changes) {
	dir := w.watches[wd]
	if mask&unix.IN_IGNORED != 0 {
		delete(w.watches, wd)
	}
	if dir == "" {
		return
	}
	changes.Folder(dir)
	if mask&unix.IN_ISDIR == 0 && name != "" {
		return
	}
	subject := path.Join(dir, name)
	changes.Tree(subject)
	if mask&unix.IN_MOVED_FROM != 0 {
		for wd, watched := range w.watches {
			if rest, ok := strings.CutPrefix(watched, subject); ok && (rest == "" || rest[0] == '/') {
				w.remove(wd)
			}
		}
	}
}

// restart precedes a walk of everything, and sweep follows it: together they drop the
// watches that the walk did not ask for.
func (w *watcher) restart() {
	for wd := range w.watches {
		w.watches[wd] = ""
	}
	w.drain(new(walk.Changes))
}

func (w *watcher) sweep() {
	for wd, name := range w.watches {
		if name == "" {
			w.remove(wd)
		}
	}
}

func hasOtherNames(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
