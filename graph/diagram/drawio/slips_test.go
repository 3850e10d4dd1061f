package drawio

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func labelled(label, style string) string {
	return model(`<mxCell id="a" value="` + label + `" style="` + style + `" vertex="1" parent="1">` + shape + `</mxCell>` + vertex("b", ""))
}

func TestRepairEscapesLabels(t *testing.T) {
	for _, c := range []struct{ written, style, want string }{
		{"Q & A &amp; R&D; ?a=1&copy=2 &notit;", "", "Q & A & R&D; ?a=1&copy=2 &notit;"},
		{"a&nbsp;b &rarr; &#X41;&#66;&semi;", "", "a\u00a0b → AB;"},
		{"x < 3 && List<String>", "", "x < 3 && List<String>"},
		{"<b>List<String></b><br/>", "html=1;", "<b>List&lt;String></b><br/>"},
		{`<font color="red" face="Arial">hot</font>`, "html=1;", `<font color="red" face="Arial">hot</font>`},
		{`&lt;a href="x?a&b"&gt;go&lt;/a&gt;`, "html=1;", `<a href="x?a&b">go</a>`},
		{`Say "hi" to a 5" disk, "now"`, "", `Say "hi" to a 5" disk, "now"`},
		{"a\x0bb&#27;c", "", "a b c"},
	} {
		text := labelled(c.written, c.style)
		r := Repair(text)
		if Validate(text).OK || !r.OK || !r.Stats.Repaired || r.Stats.CellCount != 4 || !slices.Contains(codes(r), XMLRepaired) {
			t.Errorf("%s: %+v", c.written, r)
		} else if got := load(r.XML).pages[0].byID["a"].label; got != c.want {
			t.Errorf("%s: got %q, want %q", c.written, got, c.want)
		}
	}
}

func TestRepairCorrectsMarkup(t *testing.T) {
	want := labelled("x", "")
	for _, text := range []string{
		strings.ReplaceAll(want, `vertex="1"`, `vertex=1`),
		strings.ReplaceAll(want, `as="geometry"`, `as=geometry`),
		strings.ReplaceAll(want, `" parent`, `"parent`),
		"```xml\n" + want + "\n```\n",
	} {
		if r := Repair(text); r.XML != want || !r.Stats.Repaired {
			t.Errorf("%s: %+v", text, r)
		}
	}
	const kept = `<!-- a & <b --><![CDATA[ & <c d=e> ]]>`
	if r := Repair(model(kept + `<!--- layer --- two -->`)); r.XML != model(kept+`<!--- layer - - - two  -->`) {
		t.Errorf("%+v", r)
	}
}

// A forgotten quote must not turn the attributes and cells after it into a label.
func TestRepairDoesNotGuessAtALostQuote(t *testing.T) {
	for _, label := range []string{"x", "a < b", "<b>x"} {
		for _, style := range []string{"", "html=1;"} {
			if r := Repair(strings.Replace(labelled(label, style), label+`"`, label, 1)); r.OK {
				t.Errorf("%s with %q: %s", label, style, r.XML)
			}
		}
	}
}

func TestRepairOfSlipsAtEveryCut(t *testing.T) {
	text := labelled(`Q & <i>A</i> &eacute; "é"`, "html=1")
	for cut := range text {
		if cut < strings.Index(text, base)+len(base) {
			continue
		}
		r := Repair(text[:cut])
		if !r.OK || !Validate(r.XML).OK || strings.Count(r.XML, "</mxCell>") < strings.Count(text[:cut], "</mxCell>") {
			t.Fatalf("after %q: %+v", text[:cut], r)
		}
		if cell := text[min(cut, strings.Index(text, `<mxCell id="a"`)):cut]; r.Stats.CellCount == 2 && r.Stats.DiscardedCharacters != utf8.RuneCountInString(cell) {
			t.Fatalf("%q counts as %d characters", cell, r.Stats.DiscardedCharacters)
		}
	}
}
