package surface

import "testing"

func TestFitsTopic(t *testing.T) {
	for _, c := range []struct {
		pattern, topic string
		want           bool
	}{
		{"order.*", "order.paid", true},
		{"order.*", "order.item.added", false},
		{"order.*", "order", false},
		{"order.#", "order", true},
		{"#.added", "order.item.added", true},
		{"#.added", "order.added.late", false},
		{"shop #", "shop ", true},
		{"shop #", "mail order.paid", false},
		{"shop *.paid", "order.paid", false},
		{"#", "shop order.paid", false},
	} {
		if got := fitsTopic(c.pattern, c.topic); got != c.want {
			t.Errorf("%q has %q: %v", c.pattern, c.topic, got)
		}
	}
}
