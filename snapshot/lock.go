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
