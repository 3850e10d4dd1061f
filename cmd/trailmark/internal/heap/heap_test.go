package heap

import "testing"

func TestThePaceTightensAsTheHeapGrows(t *testing.T) {
	for live, want := range map[uint64]int{0: usualPace, 2 << 30: usualPace, 4 << 30: 18, 64 << 30: tightPace} {
		if got := paceFor(live); got != want {
			t.Errorf("with %d bytes live the pace is %d, want %d", live, got, want)
		}
	}
}
