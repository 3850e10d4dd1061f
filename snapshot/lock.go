package snapshot

import (
	"fmt"
	"os"
	"time"
)

// openLocked opens or creates a file, with a lock that holds against other processes
// until the file is closed or this process ends.
func openLocked(path string, patience time.Duration) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		if err = tryLock(f); err == nil {
			return f, nil
		}
		if time.Now().After(deadline) {
			_ = f.Close()
			return nil, fmt.Errorf("%s cannot be locked: %w", path, err)
		}
	}
}

// whenFree repeats an operation for as long as another process has its file in use, within reason.
func whenFree(operation func() error) error {
	const patience = 5 * time.Second
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		if err := operation(); !isInUse(err) || time.Now().After(deadline) {
			return err
		}
	}
}
