package ir

import (
	"iter"
	"slices"
	"sort"
	"strings"
)

// Outward yields things, which are sorted by path, in groups, by how many folders they share with a
// file, the most first. A search that stops at the first group that serves does not pay for the rest.
func Outward[T any](sorted []T, pathOf func(T) string, file string) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		start := sort.Search(len(sorted), func(i int) bool { return pathOf(sorted[i]) >= file })
		for end, cut := start, len(file); cut > 0 && end-start < len(sorted); {
			cut = strings.LastIndexByte(file[:cut-1], '/') + 1
			first := sort.Search(start, func(i int) bool { return strings.HasPrefix(pathOf(sorted[i]), file[:cut]) })
			last := end + sort.Search(len(sorted)-end, func(i int) bool { return !strings.HasPrefix(pathOf(sorted[end+i]), file[:cut]) })
			ring := sorted[end:last]
			if len(ring) == 0 {
				ring = sorted[first:start]
			} else if first < start {
				ring = slices.Concat(sorted[first:start], ring)
			}
			if start, end = first, last; len(ring) > 0 && !yield(ring) {
				return
			}
		}
	}
}
