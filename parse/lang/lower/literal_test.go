package lower

import "testing"

func TestBackslashed(t *testing.T) {
	for written, want := range map[string]string{
		`plain`: "plain", `a\tb\n\\n`: "a\tb\n\\n", `\"\'\$\/`: `"'$/`, `\d+\.`: `\d+\.`, "one\\\n line": "one line",
		`\x2fa`: "/a", `\u00e9`: "é", `\U0001F600`: "😀", `\u{1F600}!`: "😀!", `\ud83d\ude00`: "😀", `\u0061\u0062`: "ab",
		`\0a`: "\x00a", `\0571`: "/1", `\8`: `\8`, `\é`: `\é`,
		`\x2`: `\x2`, `\xzz`: `\xzz`, `\u{}`: `\u{}`, `\u{61`: `\u{61`, `\u12`: `\u12`, `cut\`: "cut",
	} {
		if got := Backslashed(written, ""); got != want {
			t.Errorf("%s stands for %q, want %q", written, got, want)
		}
	}
}

func TestUnescapedAsksAboutOtherEscapes(t *testing.T) {
	if got := Unescaped(`\d\/\n`, func(c byte) bool { return c == 'd' }); got != "d\\/\n" {
		t.Errorf("got %q", got)
	}
}

func TestQuoted(t *testing.T) {
	for written, want := range map[string][2]int{
		`"a"`: {1, 1}, `""`: {1, 1}, `rf'a'`: {3, 1}, `"""a"""`: {3, 3}, `f''''''`: {4, 3}, `'"""a'`: {1, 1}, "`a`": {1, 1}, `bare`: {0, 0},
	} {
		if opening, closing := Quoted(written); [2]int{opening, closing} != want {
			t.Errorf("%s has delimiters of %d and %d bytes, want %v", written, opening, closing, want)
		}
	}
}

func TestFenced(t *testing.T) {
	for lines, want := range map[string]string{
		"\n  a\n    b\n  ": "a\n  b",
		"\r\n\ta\r\n\t":    "a",
		"\n\n  a\n  ":      "\na",
		"\na\n\n":          "a\n",
	} {
		written := `"""` + lines + `"""`
		opening, closing := Fenced(written)
		if got := Unindented(written[opening:len(written)-closing], written); got != want {
			t.Errorf("%q stands for %q, want %q", written, got, want)
		}
	}
}
