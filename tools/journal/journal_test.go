package journal

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func TestRecordsAreBounded(t *testing.T) {
	j := Journal{t.TempDir()}
	at := func(age time.Duration) ID {
		return ID(fmt.Sprintf("%d-abc123def456", time.Now().Add(-age).UnixMilli()))
	}
	begin := func(id ID, code string) {
		t.Helper()
		if err := j.Begin(id, code); err != nil {
			t.Fatal(err)
		}
	}
	stale, first, last := at(MaxAge+time.Hour), at(MaxAge-time.Hour), NewID()
	begin(stale, "a")
	begin(first, "a")
	if ids, _ := j.ids(); len(ids) != 1 || ids[0] != first {
		t.Errorf("after a week, %v are left", ids)
	}
	for i := range MaxRecords {
		begin(at(time.Duration(MaxRecords-i)*time.Minute), "a")
	}
	begin(last, strings.Repeat("x", 2*maxCopy))
	if ids, _ := j.ids(); len(ids) != MaxRecords || ids[0] == first || ids[len(ids)-1] != last {
		t.Errorf("%d records, from %s", len(ids), ids[0])
	}
	if info, err := os.Stat(j.path(last, "original.mmd")); err != nil || info.Size() != maxCopy || info.Mode().Perm()&0o222 != 0 {
		t.Errorf("the original is %v, %v", info, err)
	}
}
