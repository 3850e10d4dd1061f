package words

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const text = "note notes _note\r\n\tx.note(énote, note2, «note»)\n\n$note $$note a$note empty? aaa aa\nnote"
	for name, want := range map[string]string{
		"note":   "1:0 2:3 2:25 4:1 4:8 4:15 5:0",
		"$note":  "4:0 4:7",
		"empty?": "4:20",
		"aa":     "4:31",
		"Note":   "",
		"":       "",
	} {
		var got []string
		for at := range Find([]byte(text), name) {
			got = append(got, fmt.Sprint(at.Line, ":", at.Col))
			if line := strings.TrimSuffix(strings.Split(text, "\n")[at.Line-1], "\r"); string(at.Text) != line || !strings.HasPrefix(text[at.Offset:], name) {
				t.Errorf("%s: %+v is not in %q", name, at, line)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func randomText(r *rand.Rand) string {
	pieces := []string{"a", "Z", "_", "9", "ab", "Ab", "é", "語", "𝒳", "→", "😀", " ", "\n", "$", strings.Repeat("w", 70)}
	asciiOnly := r.IntN(2) == 0
	var text strings.Builder
	for range r.IntN(300) {
		if piece := pieces[r.IntN(len(pieces))]; !asciiOnly || piece[0] < 0x80 {
			text.WriteString(piece)
		} else {
			text.WriteByte(byte(r.IntN(0x80)))
		}
	}
	return text.String()
}

func TestAnyTextHasTheWordsOfASimpleSplit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var tally Tally
	for range 1000 {
		text := randomText(r)
		want := strings.FieldsFunc(text, func(r rune) bool { return !IsPart(r) })
		var got []string
		times := map[string]int{}
		for start, word := range All([]byte(text)) {
			got = append(got, text[start:start+len(word)])
			times[string(word)]++
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q has the words %q, want %q", text, got, want)
		}
		set, counts := tally.Set([]byte(text)), tally.Of([]byte(text))
		if len(counts) != len(times) {
			t.Fatalf("%q has %d distinct words, want %d", text, len(counts), len(times))
		}
		for _, c := range counts {
			word, found := text[c.Start:c.End], 0
			for range Find([]byte(text), word) {
				found++
			}
			if int(c.Times) != times[word] || found != times[word] {
				t.Fatalf("%q has %q %d times; counted %d, found %d", text, word, times[word], c.Times, found)
			}
			if !set.MaySpell(KeyOf(word)) || !set.MaySpell(KeyOf("$"+word)) || !set.MaySpell(AnyCaseKeyOf(strings.ReplaceAll(word, "a", "A"))) {
				t.Fatalf("the set of %q denies %q", text, word)
			}
		}
	}
}

func TestASetAffirmsFewWordsThatItLacks(t *testing.T) {
	const count = 50_000
	var text []byte
	for i := range count {
		text = fmt.Appendf(text, "Word%d ", i)
	}
	set, affirmed := new(Tally).Set(text), 0
	for i := range count {
		if set.MaySpell(KeyOf(fmt.Sprint("word", i))) {
			affirmed++
		}
	}
	if affirmed > count/200 {
		t.Errorf("it affirms %d of %d", affirmed, count)
	}
}
