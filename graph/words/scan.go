package words

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"unicode/utf8"
)

// All yields the offset of each word of a text, and the word, which is a part of the text.
func All(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		// Words are too short for a loop over their bytes, whose end the processor mistakes each time.
		// So a block of text becomes one bit a byte, and the loop is over the places where bits differ.
		start, last := -1, uint64(0)
		for base := 0; base <= len(text); base += blockSize {
			mask := maskAt(text, base)
			for edges := mask ^ (mask<<1 | last); edges != 0; edges &= edges - 1 {
				if at := base + bits.TrailingZeros64(edges); start < 0 {
					start = at
				} else if !yield(start, text[start:at]) {
					return
				} else {
					start = -1
				}
			}
			last = mask >> (blockSize - 1)
		}
	}
}

const blockSize = 64

// maskAt returns a bit for each byte of the block at base that lies within a word.
func maskAt(text []byte, base int) (mask uint64) {
	const ones, highs, gather = 0x0101010101010101, 0x8080808080808080, 0x0102040810204080
	if len(text)-base < blockSize {
		return maskOfRunes(text, base)
	}
	block, seen := text[base:base+blockSize], uint64(0)
	for i := 0; i < blockSize; i += 8 {
		x := binary.LittleEndian.Uint64(block[i:])
		lower := x | 0x20*ones
		letters := (lower + (0x80-'a')*ones) &^ (lower + (0x7f-'z')*ones)
		digits := (x + (0x80-'0')*ones) &^ (x + (0x7f-'9')*ones)
		underscores := ^((x ^ ('_' * ones)) + 0x7f*ones)
		mask, seen = mask|((letters|digits|underscores)&highs>>7)*gather>>56<<i, seen|x
	}
	if seen&highs != 0 {
		return maskOfRunes(text, base)
	}
	return mask
}

// maskOfRunes is maskAt for a block that is short, or not all ASCII.
func maskOfRunes(text []byte, base int) (mask uint64) {
	at, end := base, min(len(text), base+blockSize)
	for at < end && at > max(0, base-utf8.UTFMax) && !utf8.RuneStart(text[at]) {
		at--
	}
	for at < end {
		size, within := 1, inWord[text[at]] == 1
		if text[at] >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRune(text[at:])
			within = IsPart(r)
		}
		for i := max(at, base); within && i < min(at+size, end); i++ {
			mask |= 1 << (i - base)
		}
		at += size
	}
	return mask
}
