package raster

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

func TestRightToLeftAndJoinedScriptsAreShaped(t *testing.T) {
	code, err := os.ReadFile("testdata/right-to-left.mmd")
	if err != nil {
		t.Fatal(err)
	}
	labels := regexp.MustCompile(`"(.*?)"`).FindAllStringSubmatch(string(code), -1)
	arabic, hebrew := []rune(labels[0][1]), labels[1][1]
	var f fonts
	defer f.close()
	backward := func(text string) string {
		runes := []rune(text)
		slices.Reverse(runes)
		return string(runes)
	}
	for text, want := range map[string]string{hebrew: backward(hebrew), "a " + hebrew + " 12 b": "a 12 " + backward(hebrew) + " b"} {
		glyphs, _ := f.shape([]rune(text), false, false)
		var got []rune
		for _, g := range glyphs {
			got = append(got, g.char)
		}
		if string(got) != want {
			t.Errorf("%q is set as %q, want %q", text, string(got), want)
		}
	}

	glyphs, ok := f.shape(arabic, false, false)
	if f.missing != nil {
		t.Skip("no installed font has Arabic")
	}
	first := glyphs[len(glyphs)-1]
	if alone := f.glyph(arabic[0], false, false); !ok || first.char != arabic[0] || slices.Equal(first.outline, alone.outline) {
		t.Errorf("the first letter is %q, or is not joined to the next", first.char)
	}
}
