package manifest

import (
	"math/rand/v2"
	"path"
	"slices"
	"testing"
)

func TestOutwardYieldsEachPathOnceTheNearestFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	somePath := func(name string) string {
		for range random.IntN(4) {
			name = path.Join([]string{"a", "a-b", "ab", "b"}[random.IntN(4)], name)
		}
		return name
	}
	for range 500 {
		var paths, all []string
		for range random.IntN(12) {
			paths = append(paths, somePath("x.h"))
		}
		slices.Sort(paths)
		file, before := somePath("main.c"), 99
		for ring := range Outward(paths, file) {
			shared := Shared(ring[0], file)
			if shared >= before || slices.ContainsFunc(ring, func(p string) bool { return Shared(p, file) != shared }) {
				t.Fatalf("from %s, %q follows paths that share %d folders", file, ring, before)
			}
			before, all = shared, append(all, ring...)
		}
		if slices.Sort(all); !slices.Equal(all, paths) {
			t.Fatalf("from %s, got %q, want %q", file, all, paths)
		}
	}
}
