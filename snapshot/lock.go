package snapshot

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const retryDelay = 2 * time.Millisecond

// lock takes the lock in a file, which holds against other processes until unlock is
// called or this process ends.
func lock(path string, patience time.Duration) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	file := flock.New(path)
	if _, err := file.TryLockContext(ctx, retryDelay); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another process has held %s for %v", path, patience)
	} else if err != nil {
		return nil, fmt.Errorf("%s cannot be locked: %w", path, err)
	}
	return func() { _ = file.Unlock() }, nil
}

// whenFree repeats an operation for as long as another process has its file in use, within reason.
func whenFree(operation func() error) error {
	const patience = 5 * time.Second
	for deadline := time.Now().Add(patience); ; time.Sleep(retryDelay) {
		if err := operation(); !isInUse(err) || time.Now().After(deadline) {
			return err
		}
	}
}

// isInUse knows Windows's errors for replacing a file that is being read, and for the reverse.
func isInUse(err error) bool {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	return runtime.GOOS == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}
