package snapshot

import (
	"os"
	"path/filepath"
	"reflect"
	"time"
)

// carryOut brings the arrivals over, and the record up to date. The caller has the lock.
// Nothing leaves its old place before it is on the disk in the new one.
func (b *notebook) carryOut(p plan) error {
	b.own, b.view = p.own, p.view
	if p.arrivals != nil {
		for _, a := range p.arrivals {
			if a.retire {
				defer hold(a.dir)()
			}
		}
		if err := b.change(func(all *Notes) error { return b.receive(all, p.arrivals) }); err != nil {
			return err
		}
	}
	for _, a := range p.arrivals {
		if err := b.release(a); err != nil {
			return b.unsaved(err)
		}
	}
	b.describe()
	return nil
}

func (b *notebook) receive(all *Notes, arrivals []arrival) error {
	for _, a := range arrivals {
		if b.own != nil && a.dir == b.own.dir {
			a.from.renameTo(a.to, all)
			continue
		}
		theirs, err := new(notesFile).read(a.dir)
		if err != nil {
			return err
		}
		_ = a.to.edit(all, func(part *Notes) error { // it cannot fail
			part.merge(a.from.show(theirs))
			return nil
		})
	}
	return nil
}

// release ends an arrival's claim on the root, so that notes which are later cleared do not come again.
func (b *notebook) release(a arrival) error {
	switch {
	case a.retire:
		return b.retire(a.dir)
	case a.leaves != nil:
		for folder := range b.folders() {
			delete(a.leaves.Folders, folder)
		}
		return a.leaves.save()
	}
	return nil
}

// retire moves a folder's notes to where they are kept, but never read again.
func (b *notebook) retire(dir string) error {
	retired := filepath.Join(filepath.Dir(b.dir), "migrated")
	if err := os.MkdirAll(retired, 0o700); err != nil {
		return err
	}
	name := filepath.Base(dir) + "-" + time.Now().UTC().Format(nameLayout) + ".json"
	err := whenFree(func() error { return os.Rename(filepath.Join(dir, notesName), filepath.Join(retired, name)) })
	if os.IsNotExist(err) {
		return nil
	}
	return err
}

// hold takes the lock that the first release, which may still be running, has on a folder of
// notes. Letting go removes the folder, if the notes have left it.
func hold(dir string) (letGo func()) {
	unlock, err := lock(filepath.Join(dir, "lock"), notesPatience)
	if err != nil {
		return func() {}
	}
	return func() {
		unlock()
		if _, err := os.Stat(filepath.Join(dir, notesName)); os.IsNotExist(err) {
			_ = os.RemoveAll(dir)
		}
	}
}

// describe brings the token and the record up to date, as far as it can. The caller has the lock.
func (b *notebook) describe() {
	if b.own == nil {
		return
	}
	if b.lacksMark(b.own) {
		b.mark(b.own)
	}
	if stored := readRecord(b.own.dir); stored != nil {
		if now := b.described(*stored); !reflect.DeepEqual(now, *stored) && now.save() == nil {
			b.own = &now
		}
	}
}
