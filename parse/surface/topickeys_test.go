package surface

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func randomTopic(random *rand.Rand, segments ...string) string {
	parts := make([]string, 1+random.IntN(4))
	for i := range parts {
		parts[i] = segments[random.IntN(len(segments))]
	}
	return strings.Join(parts, ".")
}

func TestTopicKeysFindWhatFits(t *testing.T) {
	random, scopes := rand.New(rand.NewPCG(1, 2)), []string{"", "", "shop.eu ", "logs "}
	for range 5000 {
		pattern := scopes[random.IntN(4)] + randomTopic(random, "a", "b+", "*", "#", ">")
		topic := scopes[random.IntN(4)] + randomTopic(random, "a", "b+", "bb")
		key, expression := topicForm(pattern)
		if got := slices.Contains(topicKeys(topic), key) && regexp.MustCompile(expression).MatchString(topic); got != fitsTopic(pattern, topic) {
			t.Fatalf("%q fits %q by the key %q and %q: %v", topic, pattern, key, expression, got)
		}
	}
}

func TestRealmPattern(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		a, b := strings.Trim(randomTopic(random, "", "shop", "v1", "xv1"), "."), randomTopic(random, "shop", "v1")
		if got := regexp.MustCompile(realmPattern(b)).MatchString(a); got != mayBeOneRealm(a, b) {
			t.Fatalf("%q may be %q: %v", a, b, got)
		}
	}
}
