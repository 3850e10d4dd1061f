package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// notifier shares one inotify instance, of which a user has few, among any number of inboxes.
// To its owner an inbox is like an instance of its own: it has its watches, gets their events,
// and may lose some, but then says so.
//
// The kernel queues an event before the call that causes it returns, so emptying the queue
// accounts for every earlier edit. It is also emptied in the background, lest the events of
// one inbox overflow it for all.
type notifier struct {
	mu       sync.Mutex
	file     *os.File // nil while there is no inbox
	fd       int
	limit    int // of watches
	inboxes  map[*inbox]bool
	watchers map[int32][]*inbox // by watch descriptor, which all watches of one folder share
	removals int                // each puts an event in the queue
	buf      []byte
}

// notifications serves the whole process.
var notifications = new(notifier)

// inbox is guarded by its notifier's lock.
type inbox struct {
	*notifier
	watches map[int32]bool
	events  []event
	lost    bool
	// flooded says that it had more events than it holds. Its watches then go, since its
	// owner will look at everything anyway, so that it costs the others nothing more.
	flooded bool
}

type event struct {
	wd   int32
	mask uint32
	name string
}

const (
	watchedEvents = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE |
		unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_ONLYDIR | unix.IN_EXCL_UNLINK
	inboxCapacity   = 16384 // as the kernel's queue has by default
	backgroundPause = 4 * time.Millisecond
)

// newInbox returns nil if the user has no inotify instance left.
func (n *notifier) newInbox() *inbox {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.file == nil && !n.open() {
		return nil
	}
	in := &inbox{notifier: n, watches: map[int32]bool{}}
	n.inboxes[in] = true
	return in
}

func (n *notifier) open() bool {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return false
	}
	// The user's editor needs watches too, so we take at most half.
	allowance, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	limit, err := strconv.Atoi(string(bytes.TrimSpace(allowance)))
	if err != nil {
		limit = 8192
	}
	n.file, n.fd, n.limit, n.buf = os.NewFile(uintptr(fd), "inotify"), fd, limit/2, make([]byte, 16<<10)
	n.inboxes, n.watchers = map[*inbox]bool{}, map[int32][]*inbox{}
	go n.deliverInBackground(n.file)
	return true
}

// deliverInBackground returns when file is closed.
func (n *notifier) deliverInBackground(file *os.File) {
	raw, err := file.SyscallConn()
	hasEvents := func(fd uintptr) bool {
		queued, _ := unix.IoctlGetUint32(int(fd), unix.TIOCINQ)
		return queued > 0
	}
	for ; err == nil && raw.Read(hasEvents) == nil; time.Sleep(backgroundPause) {
		var flooded []*inbox
		n.mu.Lock()
		n.deliver()
		for in := range n.inboxes {
			if in.flooded && len(in.watches) > 0 {
				flooded = append(flooded, in)
			}
		}
		n.mu.Unlock()
		for _, in := range flooded {
			in.removeAll(func() bool { return in.flooded })
		}
	}
}

// deliver moves the queued events to the inboxes that watch for them.
func (n *notifier) deliver() {
	if n.file == nil {
		return
	}
	// Only what is queued now: a busy writer could keep the queue from ever emptying.
	queued, err := unix.IoctlGetUint32(n.fd, unix.TIOCINQ)
	lost := err != nil
	for left := int(queued); left > 0; {
		size, err := unix.Read(n.fd, n.buf)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			lost = true
			break
		}
		left -= size
		for rest := n.buf[:size]; len(rest) > 0; {
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(rest[12:])
			e := event{int32(binary.NativeEndian.Uint32(rest)), binary.NativeEndian.Uint32(rest[4:]), string(bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00"))}
			lost, rest = lost || e.mask&unix.IN_Q_OVERFLOW != 0, rest[end:]
			for _, in := range n.watchers[e.wd] {
				in.receive(e)
			}
			if e.mask&unix.IN_IGNORED != 0 {
				delete(n.watchers, e.wd)
			}
		}
	}
	if n.removals = 0; lost {
		for in := range n.inboxes {
			in.lost = true
		}
	}
}

func (in *inbox) receive(e event) {
	if e.mask&unix.IN_IGNORED != 0 {
		delete(in.watches, e.wd)
	}
	switch count := len(in.events); {
	case in.flooded, count > 0 && in.events[count-1] == e: // as from a log that grows
	case count == inboxCapacity:
		in.events, in.flooded = nil, true
	default:
		in.events = append(in.events, e)
	}
}

// take returns the events of every change since the last call. If they are not complete,
// watches may be gone too.
func (in *inbox) take() (events []event, complete bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.deliver()
	events, complete = in.events, !in.lost && !in.flooded
	in.events, in.lost, in.flooded = nil, false, false
	return events, complete
}

// add watches an open folder, and reports whether it could.
func (in *inbox) add(fd int) (wd int32, ok bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	// By descriptor, so that the watch is on the very folder that is then listed. To replace
	// the mask of a watch that exists would clear it for a moment.
	added, err := unix.InotifyAddWatch(in.fd, "/proc/self/fd/"+strconv.Itoa(fd), watchedEvents|unix.IN_MASK_ADD)
	if err != nil {
		return 0, false
	}
	if wd = int32(added); !in.watches[wd] {
		in.watches[wd], in.watchers[wd] = true, append(in.watchers[wd], in)
		if len(in.watchers[wd]) == 1 && len(in.watchers) > in.limit {
			in.unwatch(wd)
			return 0, false
		}
	}
	return wd, true
}

func (in *inbox) remove(wd int32) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.unwatch(wd)
}

// removalsAtOnce is how many watches are removed before the queue is emptied and others get the lock.
const removalsAtOnce = 256

func (in *inbox) unwatch(wd int32) {
	if !in.watches[wd] {
		return
	}
	delete(in.watches, wd)
	if in.watchers[wd] = slices.DeleteFunc(in.watchers[wd], func(other *inbox) bool { return other == in }); len(in.watchers[wd]) > 0 {
		return
	}
	delete(in.watchers, wd)
	_, _ = unix.InotifyRmWatch(in.fd, uint32(wd)) // fails only if it is gone already
	if in.removals++; in.removals >= removalsAtOnce {
		in.deliver()
	}
}

// removeAll removes watches for as long as a condition holds, which is tested with the lock.
func (in *inbox) removeAll(wanted func() bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	removed := 0
	for wd := range in.watches {
		if removed++; removed%removalsAtOnce == 0 {
			in.mu.Unlock()
			time.Sleep(time.Microsecond)
			in.mu.Lock()
		}
		if !wanted() {
			return
		}
		in.unwatch(wd)
	}
}

// close removes the watches that no other inbox has. The last to close ends the instance.
func (in *inbox) close() {
	in.removeAll(func() bool { return len(in.inboxes) > 1 })
	in.mu.Lock()
	defer in.mu.Unlock()
	if delete(in.inboxes, in); len(in.inboxes) == 0 {
		_ = in.file.Close()
		in.file, in.watchers = nil, nil
		clear(in.watches)
	}
	for wd := range in.watches { // another has opened meanwhile
		in.unwatch(wd)
	}
}
