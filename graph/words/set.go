package words

import (
	"math/bits"
	"slices"
)

// Set is the words of a text, in about three bytes each. It is a Bloom filter: it never denies
// a word that the text has, and affirms about one in a thousand that it lacks.
type Set []uint64

const wordsPerCell = 3

// Set returns that of a text.
func (t *Tally) Set(text []byte) Set {
	counts := t.Of(text)
	hashes := t.hashes[:0]
	for _, c := range counts {
		hashes = append(hashes, c.Hash)
		if word := text[c.Start:c.End]; slices.ContainsFunc(word, isCapital) {
			t.lower = appendLower(t.lower[:0], word)
			hashes = append(hashes, ^Hash(t.lower))
		}
	}
	t.hashes = hashes
	s := make(Set, 1+len(hashes)/wordsPerCell)
	for _, hash := range hashes {
		*s.cell(hash) |= pattern(hash)
	}
	return s
}

func (s Set) cell(hash uint64) *uint64 {
	i, _ := bits.Mul64(hash, uint64(len(s)))
	return &s[i]
}

func pattern(hash uint64) uint64 {
	return 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63) | 1<<(hash>>24&63) | 1<<(hash>>30&63)
}

func (s Set) has(hash uint64) bool { return *s.cell(hash)&pattern(hash) == pattern(hash) }

// Key is a name, made ready to be sought in many sets.
type Key struct {
	hashes  []uint64 // of its words
	anyCase bool
}

// KeyOf returns the key of a name.
func KeyOf(name string) (k Key) {
	for _, word := range All([]byte(name)) {
		k.hashes = append(k.hashes, Hash(word))
	}
	return k
}

// AnyCaseKeyOf returns the key of a name whose ASCII letters may be in either case.
func AnyCaseKeyOf(name string) Key {
	return Key{KeyOf(string(appendLower(nil, []byte(name)))).hashes, true}
}

// MaySpell reports false only if the text of s does not spell a name.
func (s Set) MaySpell(name Key) bool {
	for _, hash := range name.hashes {
		if !s.has(hash) && (!name.anyCase || !s.has(^hash)) {
			return false
		}
	}
	return true
}

func isCapital(c byte) bool { return c-'A' <= 'Z'-'A' }

func appendLower(to, text []byte) []byte {
	for _, c := range text {
		if isCapital(c) {
			c += 'a' - 'A'
		}
		to = append(to, c)
	}
	return to
}
