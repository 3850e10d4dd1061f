package join_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/join"
)

// BenchmarkGrowth joins each shape at two sizes: for the first time, and after an edit in one repository.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range shapes {
		for _, count := range []int{20, 200} {
			b.Run(fmt.Sprint(shape.name, "/", count), func(b *testing.B) {
				s := newSystem(shape.files(count))
				before := s.repositories(b)
				s.put("r1/use.go", slices.Concat([]byte("\n"), s.files["r1"]["use.go"].Data))
				versions := [][]join.Repository{before, s.repositories(b)}
				measure := func(b *testing.B, j *join.Joiner, repositories []join.Repository) {
					if _, err := j.Join(b.Context(), repositories); err != nil {
						b.Fatal(err)
					}
				}
				b.Run("first", func(b *testing.B) {
					for b.Loop() {
						measure(b, new(join.Joiner), before)
					}
				})
				b.Run("edit", func(b *testing.B) {
					measure(b, &s.joiner, before)
					for i := 1; b.Loop(); i++ {
						measure(b, &s.joiner, versions[i%2])
					}
				})
			})
		}
	}
}
