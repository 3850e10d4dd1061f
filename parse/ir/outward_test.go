package ir

import (
	"math/rand/v2"
	"path"
	"slices"
	"strings"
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
		for ring := range Outward(paths, func(p string) string { return p }, file) {
			shared := sharedFolders(ring[0], file)
			if shared >= before || slices.ContainsFunc(ring, func(p string) bool { return sharedFolders(p, file) != shared }) {
				t.Fatalf("from %s, %q follows paths that share %d folders", file, ring, before)
			}
			before, all = shared, append(all, ring...)
		}
		if slices.Sort(all); !slices.Equal(all, paths) {
			t.Fatalf("from %s, got %q, want %q", file, all, paths)
		}
	}
}

func sharedFolders(a, b string) (n int) {
	for x, y := strings.Split(a, "/"), strings.Split(b, "/"); x[n] == y[n]; {
		n++
	}
	return n
}
