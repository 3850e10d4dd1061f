// Package generic holds the few functions, of no subject, that the packages under graph share.
package generic

import (
	"fmt"
	"strings"
)

// Map applies f to each item. The result is never nil.
func Map[From, To any](items []From, f func(From) To) []To {
	all := make([]To, len(items))
	for i, item := range items {
		all[i] = f(item)
	}
	return all
}

// ParseName reads the value of an enumeration from its name. The error says what it is, and lists the names.
func ParseName[T ~uint8](into *T, what string, names []string, text []byte) error {
	for i, name := range names {
		if name == string(text) {
			*into = T(i)
			return nil
		}
	}
	return fmt.Errorf("unknown %s %q; use one of %s", what, text, strings.Join(names, ", "))
}

// OneIf is a sort key that puts false before true.
func OneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
