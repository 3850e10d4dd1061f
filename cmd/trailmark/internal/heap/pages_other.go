//go:build !linux

package heap

func preferLargePages(int) {}

// Lasting says that the process will outlive its scans.
func Lasting() {}
