package ir

import (
	"strconv"
	"testing"
)

func TestEachStringIsKeptOnce(t *testing.T) {
	for range 2 { // the second builder has the first one's table
		b := NewBuilder("")
		for i := range 3000 {
			if text := strconv.Itoa(i % 1000); b.Str(text) != Str(i%1000+1) || b.Spelling(b.Str(text)) != text {
				t.Fatalf("%q is string %d", text, b.Str(text))
			}
		}
		if s := b.Str("a\xff"); s != b.Str("a\uFFFD") || b.Spelling(s) != "a\uFFFD" {
			t.Errorf("a byte that is not UTF-8 gives %q", b.Spelling(s))
		}
		b.Finish()
	}
}
