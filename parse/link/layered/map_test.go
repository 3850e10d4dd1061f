package layered

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEveryVersionKeepsWhatItHeld(t *testing.T) {
	const keys = 600
	random := rand.New(rand.NewPCG(1, 2))
	versions, models := []*Map[int, int]{nil}, []map[int]int{{}}
	for step := range 300 {
		from := max(0, len(versions)-1-random.IntN(2))
		next, model := versions[from].Fork(), maps.Clone(models[from])
		for range random.IntN(30) {
			if key := random.IntN(keys); random.IntN(3) == 0 {
				next.Delete(key)
				delete(model, key)
			} else {
				next.Set(key, step)
				model[key] = step
			}
		}
		versions, models = append(versions, next), append(models, model)
	}
	for i, m := range versions {
		for key := range keys {
			want, wanted := models[i][key]
			if got, ok := m.Lookup(key); got != want || ok != wanted {
				t.Fatalf("version %d has %d, %t under %d; want %d, %t", i, got, ok, key, want, wanted)
			}
		}
	}
}

func TestRegroupKeepsListsInOrder(t *testing.T) {
	first := Regroup(nil, map[string][]int{"a": {1, 4, 6}, "b": {4}, "c": {4}}, nil, nil)
	next := Regroup(first, map[string][]int{"a": {0, 4, 5, 9}, "b": nil}, func(n int) bool { return n == 4 }, cmp.Compare)
	if _, hasB := next.Lookup("b"); hasB || !slices.Equal(next.Get("a"), []int{0, 1, 4, 5, 6, 9}) || len(next.Get("c")) != 1 {
		t.Errorf("a is %v, b %v and c %v", next.Get("a"), next.Get("b"), next.Get("c"))
	}
	if !slices.Equal(first.Get("a"), []int{1, 4, 6}) {
		t.Errorf("the earlier version now has %v", first.Get("a"))
	}
}
