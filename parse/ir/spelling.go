package ir

import (
	"path"
	"strings"
	"unicode"
)

// Stem returns the name of a file up to its first dot.
func Stem(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}

// Camel spells `user-id` as `userId`.
func Camel(name string) string {
	words := strings.Split(name, "-")
	for i := 1; i < len(words); i++ {
		words[i] = capitalised(words[i])
	}
	return strings.Join(words, "")
}

// Pascal spells `price-tag` as `PriceTag`.
func Pascal(name string) string { return capitalised(Camel(name)) }

func capitalised(word string) string {
	if word == "" || word[0] > unicode.MaxASCII {
		return word
	}
	return strings.ToUpper(word[:1]) + word[1:]
}
