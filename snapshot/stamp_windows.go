package snapshot

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func birth(path string) (number uint64, born time.Time) {
	f, err := os.Open(path)
	if err != nil {
		return 0, time.Time{}
	}
	defer func() { _ = f.Close() }()
	var s windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &s) != nil {
		return 0, time.Time{}
	}
	return uint64(s.FileIndexHigh)<<32 | uint64(s.FileIndexLow), time.Unix(0, s.CreationTime.Nanoseconds())
}
