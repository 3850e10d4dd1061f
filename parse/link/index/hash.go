package index

import "github.com/zeebo/xxh3"

// HashOf hashes a name, alike in every process.
func HashOf(text string) uint64 { return xxh3.HashString(text) }

// Mix combines two hashes, in order.
func Mix(a, b uint64) uint64 {
	h := (a ^ b + 0x9e3779b97f4a7c15 + a<<6) * 0xff51afd7ed558ccd
	return h ^ h>>32
}

// OneIf returns 1 for true and 0 for false.
func OneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
