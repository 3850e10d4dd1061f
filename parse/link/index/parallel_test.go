package index

import "testing"

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "at seven" {
			t.Errorf("recovered %v", cause)
		}
	}()
	Each(10, 3, func(_, i int) {
		if i == 7 {
			panic("at seven")
		}
	})
}
