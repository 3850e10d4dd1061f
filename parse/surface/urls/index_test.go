package urls

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestIndexFindsEveryRouteThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	path := func(starts, segments string) string {
		pick := func(words string) string { return strings.Fields(words)[random.IntN(len(strings.Fields(words)))] }
		text := pick(starts) + pick(segments)
		for range random.IntN(4) {
			text += "/" + pick(segments)
		}
		return text
	}
	var index Index
	routes := make([]Pattern, 300)
	for i := range routes {
		routes[i] = ParseRoute(path("/ / …/", "a b ab api 7 :id :id? <int:n> a{x} {x}.b * {rest...}"))
		index.Add(routes[i], i)
	}
	fits := 0
	for range 500 {
		url := path("/ …/ http://h/", "a b ab api 7 … a… …b c")
		candidates := index.Candidates(ParseTarget(url).Pattern)
		for i, route := range routes {
			if _, ok := ParseTarget(url).Fits(route); ok {
				if fits++; !slices.Contains(candidates, i) {
					t.Fatalf("%s fits %+v, which the index did not find", url, route)
				}
			}
		}
	}
	if fits < 1000 {
		t.Errorf("only %d fits were checked", fits)
	}
}

func TestIndexPassesOverRoutesThatOnlyShareAPrefix(t *testing.T) {
	var index Index
	for i := range 100 {
		index.Add(ParseRoute(fmt.Sprintf("/api/s%d/items/:id", i)), i)
	}
	for _, url := range []string{"/api/s7/items/…", "…/s7/items/1"} {
		if got := index.Candidates(ParseTarget(url).Pattern); !slices.Equal(got, []int{7}) {
			t.Errorf("%s gave %v", url, got)
		}
	}
}
