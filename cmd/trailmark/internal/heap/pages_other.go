//go:build !linux

package heap

func preferLargePages(int) {}

func keepLargePages(int) {}
