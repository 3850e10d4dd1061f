package surface

import (
	"regexp"
	"slices"
	"strings"
)

// anySegments ends the key of a pattern of topics, which has its segments up to the first wildcard.
const anySegments = "#"

func isWildcard(segment string) bool { return segment == "*" || takesSeveral(segment) }

func takesSeveral(segment string) bool { return segment == "#" || segment == "**" || segment == ">" }

// splitScope returns the scope of a topic or a pattern with its end, if there is one, and the rest in segments.
func splitScope(topic string) (scope string, segments []string) {
	at := strings.Index(topic, scopeEnd) + 1
	return topic[:at], strings.Split(topic[at:], ".")
}

// topicForm returns the key of a pattern, and the regular expression of the topics that it fits.
func topicForm(pattern string) (key, expression string) {
	scope, segments := splitScope(pattern)
	first := slices.IndexFunc(segments, isWildcard)
	if first < 0 {
		return pattern, ""
	}
	// Each segment but the first takes the dot before it, unless all before it may be absent.
	expression, mayBeFirst := "^"+regexp.QuoteMeta(scope), true
	for i, segment := range segments {
		switch {
		case takesSeveral(segment) && i > 0 && takesSeveral(segments[i-1]):
		case takesSeveral(segment) && mayBeFirst && !slices.ContainsFunc(segments, func(s string) bool { return !takesSeveral(s) }):
			expression += `[^ ]*`
		case takesSeveral(segment) && mayBeFirst:
			expression += `([^ ]*\.)?`
		case takesSeveral(segment):
			expression += `(\.[^ ]*)?`
		default:
			if !mayBeFirst {
				expression += `\.`
			}
			if mayBeFirst = false; segment == "*" {
				expression += `[^. ]*`
			} else {
				expression += regexp.QuoteMeta(segment)
			}
		}
	}
	return scope + strings.Join(append(segments[:first], anySegments), "."), expression + "$"
}

// topicKeys returns a topic, and the keys of the patterns that it may fit.
func topicKeys(topic string) []string {
	scope, segments := splitScope(topic)
	keys := []string{topic}
	for length := range min(len(segments), maxTopicSegments) + 1 {
		keys = append(keys, scope+strings.Join(append(segments[:length:length], anySegments), "."))
	}
	return keys
}
