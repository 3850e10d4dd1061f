package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// watcher reads inotify events, only when asked. The kernel queues an event before the
// call that causes it returns, so emptying the queue accounts for every earlier edit.
type watcher struct {
	fd      int
	limit   int
	watches map[int32]string // the folder of each watch; empty if it may no longer be needed
	buf     []byte
}

const (
	events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE |
		unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_ONLYDIR | unix.IN_EXCL_UNLINK
	zfsMagic = 0x2fc12fc1
)

// local lists the file systems that only this kernel changes. On any other, such as NFS,
// 9p or FUSE, an edit may come with no event.
var local = []uint32{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC,
	unix.OVERLAYFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, zfsMagic,
}

// newWatcher returns nil if the user has no inotify instance left.
func newWatcher() *watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	// The user's editor needs watches too, so one repository takes at most half.
	allowance, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	limit, err := strconv.Atoi(string(bytes.TrimSpace(allowance)))
	if err != nil {
		limit = 8192
	}
	return &watcher{fd: fd, limit: limit / 2, watches: map[int32]string{}, buf: make([]byte, 16<<10)}
}

func (w *watcher) close() { _ = unix.Close(w.fd) }

// add reports whether it could watch an open folder.
func (w *watcher) add(name string, dir *os.File) bool {
	fd := int(dir.Fd())
	var system unix.Statfs_t
	if unix.Fstatfs(fd, &system) != nil || !slices.Contains(local, uint32(system.Type)) {
		return false
	}
	// By descriptor, so that the watch is on the very folder that is then listed.
	wd, err := unix.InotifyAddWatch(w.fd, "/proc/self/fd/"+strconv.Itoa(fd), events)
	if err != nil {
		return false
	}
	other, known := w.watches[int32(wd)]
	if !known && len(w.watches) >= w.limit {
		w.remove(int32(wd))
		return false
	}
	if other != "" && other != name {
		return false // a mount or a move gives it two names, and events tell of only one
	}
	w.watches[int32(wd)] = name
	return true
}

func (w *watcher) remove(wd int32) {
	_, _ = unix.InotifyRmWatch(w.fd, uint32(wd)) // fails only if it is gone already
	delete(w.watches, wd)
}

// drain adds the queued events to changes. It reports false if any were lost.
func (w *watcher) drain(changes *walk.Changes) bool {
	// Only what is queued now: a busy writer could keep the queue from ever emptying.
	queued, err := unix.IoctlGetUint32(w.fd, unix.TIOCINQ)
	complete := err == nil
	for left := int(queued); left > 0; {
		n, err := unix.Read(w.fd, w.buf)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return false
		}
		left -= n
		for rest := w.buf[:n]; len(rest) > 0; {
			wd, mask := int32(binary.NativeEndian.Uint32(rest)), binary.NativeEndian.Uint32(rest[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(rest[12:])
			name := string(bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00"))
			complete = complete && mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) == 0
			w.note(wd, mask, name, changes)
			rest = rest[end:]
		}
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
