//go:build !linux && !darwin && !windows

package snapshot

import "time"

func birth(string) (number uint64, born time.Time) { return 0, time.Time{} }
