package urls

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func randomPath(random *rand.Rand, starts, segments, ends []string) string {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	path := pick(starts)
	for range random.IntN(4) {
		path += "/" + pick(segments)
	}
	return path + "/" + pick(slices.Concat(segments, ends))
}

// TestKeysFindWhatFits checks that a request has the key of a route's form just if it fits without a guess, and then as well.
func TestKeysFindWhatFits(t *testing.T) {
	random, fitting := rand.New(rand.NewPCG(1, 2)), 0
	for range 100_000 {
		path := randomPath(random, []string{"", "", "", Gap}, []string{"api", "users", "7", ":id", "<int:n>", "{name}.csv"}, []string{"*", ":page?", "<path:rest>"})
		url := randomPath(random, []string{"", Gap}, []string{"api", "users", "7", "may.csv", Gap}, []string{"users" + Gap, Gap + ".csv", Gap + ".pdf"})
		route, request := ParseRoute(path), ParseTarget(url)
		want, fits := request.Fits(route)
		if want.Guessed {
			continue
		}
		keys, found := request.Keys(), []Fit(nil)
		for _, f := range route.Forms() {
			if slices.Contains(keys, f.Key) && (!f.Tail || request.IsOpen()) && regexp.MustCompile(f.Pattern).MatchString(request.Path()) {
				found = append(found, f.Fit)
			}
		}
		if fits != (found != nil) || fits && !slices.Contains(found, want) {
			t.Fatalf("%s fits %s: %v, as %+v; by keys %s, as %+v", url, path, fits, want, strings.Join(keys, " "), found)
		} else if fits {
			fitting++
		}
	}
	if fitting < 1000 {
		t.Errorf("only %d pairs fit", fitting)
	}
}
