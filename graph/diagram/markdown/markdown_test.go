package markdown

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// ticks lets a test write ”' for a fence.
func ticks(text string) string { return strings.ReplaceAll(text, "'", "`") }

func TestWhatIsADiagram(t *testing.T) {
	for _, c := range []struct {
		name, text string
		dialect    Dialect
		want       []string // LINE:CODE
	}{
		{"info strings", "'''Mermaid x\na\n'''\n'''mermaidish\nb\n'''\n~~~{.mermaid}\nc\n~~~", CommonMark, []string{"1:a\n", "7:c\n"}},
		{"a longer fence", "''''md\n'''mermaid\na\n'''\n''''\n", CommonMark, nil},
		{"indented code", "Write:\n\n    '''mermaid\n    a\n    '''\n", CommonMark, nil},
		{"HTML", "<!--\n\n'''mermaid\na\n'''\n-->\n<pre>\n'''mermaid\nb\n'''\n</pre>\n<details>\n\n'''mermaid\nc\n'''\n", CommonMark, []string{"14:c\n"}},
		{"YAML front matter", "---\nbody: |\n  '''mermaid\n  a\n  '''\n---\n'''mermaid\nb\n'''\n", CommonMark, []string{"7:b\n"}},
		{"TOML front matter", "+++\nbody = \"\"\"\n'''mermaid\na\n'''\n\"\"\"\n+++\n", CommonMark, nil},
		{"two rules", "---\n# Title\n'''mermaid\na\n'''\n---\n", CommonMark, []string{"3:a\n"}},
		{"nested containers", "1. > - '''mermaid\n   >   a\n   >\n   >     b\n   >   '''\n", CommonMark, []string{"1:a\n\n  b\n"}},
		{"old Mac line ends", "x\r\r'''mermaid\ra\r'''\r", CommonMark, []string{"3:a\n"}},
		{"MkDocs", "!!! note\n    '''mermaid\n    a\n    '''\n\n=== \"Tab\"\n\n    '''mermaid\n    b\n    '''\n", CommonMark, []string{"2:a\n", "8:b\n"}},
		{"MDX", "<Tabs>\n  <Tab>\n    '''mermaid\n    a\n\n      b\n    '''\n  </Tab>\n</Tabs>\n<div>\n'''mermaid\nc\n'''\n", MDX, []string{"3:a\n\n  b\n", "11:c\n"}},
	} {
		var got []string
		for _, b := range Parse(ticks(c.text), c.dialect).Blocks {
			got = append(got, fmt.Sprint(b.Line, ":", b.Code, b.Unclosed))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAFenceInDoubtIsNotReplaced(t *testing.T) {
	const start = "'''mermaid\ngraph TD\n  A -> B\n"
	for text, says := range map[string]string{
		start:                                      "is not closed",
		start + "''\n\nProse.\n":                   "is not closed",
		"> '''mermaid\n> pie\n\n'''sh\nx\n'''\n":   "is not closed",
		"- '''mermaid\n  pie\nProse.\n'''\n":       "is not closed",
		start + "\nRun:\n\n'''sh\nmake\n'''\n":     "another fence on line 7",
		start + "\n~~~sh\nmake\n~~~\n'''\n":        "another fence on line 5",
		start + "\n- '''sh\n  make\n  '''\n":       "another fence on line 5",
		start + "\n## Install\n\n'''\n":            "a heading on line 5",
		start + "Run this:\n'''\nmake\n'''\n":      "another block on line 5",
		start + "\nRun\n'''\na\n'''\n'''sh\n'''\n": "another block on line 6",
		start + "'''\n\n'''\nnever closed\n":       "",
		start + "\nB --> C\n'''\n'''\na\n'''\n":    "",
		start + "  A\n  ~~~ B\n'''\n":              "",
	} {
		d := Parse(ticks(text), CommonMark)
		_, err := d.Replace(map[int]string{0: "pie\n"})
		if got := d.Blocks[0].Unclosed; !strings.Contains(got, says) || (got == "") != (says == "") || (err == nil) != (says == "") {
			t.Errorf("%q: got %q and %v, want %q", text, got, err, says)
		}
	}
}

func TestCodeCannotLeaveItsFence(t *testing.T) {
	d := Parse(ticks("> '''mermaid\n> a\n> '''\n"), CommonMark)
	for _, code := range []string{"a\n'''\n# b\n", "a\r  ''''", "a\n'''sh\n"} {
		if text, err := d.Replace(map[int]string{0: ticks(code)}); err == nil {
			t.Errorf("%q gave %q", code, text)
		}
	}
}

// TestOnlyCodeIsReplaced builds each document twice, with the old and with the new code, so
// that what a replacement must give is known without a parser.
func TestOnlyCodeIsReplaced(t *testing.T) {
	containers := [][2]string{ // before the first line, and before the others
		{"", ""}, {"  ", "  "}, {"> ", "> "}, {"> > ", "> > "}, {"- ", "  "}, {"10. ", "    "}, {"-\t", " \t"},
		{"> - ", ">   "}, {"* > ", "  > "}, {">\t", ">\t"}, {"- a\n\n\t", "\t"}, {"!!! tip\n    ", "    "},
	}
	decoys := []string{
		"Prose with 'code', é and \xff.  ", "# Heading", "'''sh\nA -> B\n'''", "''''\n'''mermaid\nA -> B\n'''\n''''",
		"Example:\n\n    '''mermaid\n    A -> B\n    '''", "<!--\n'''mermaid\nA -> B\n'''\n-->", "| a |\n|---|\n| ~~~ |",
	}
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		before := pick("", "---\nx: |\n  '''mermaid\n  A -> B\n  '''\n---\n")
		after, codes, count := before, map[int]string{}, 0
		for range 1 + random.IntN(5) {
			in, marker := containers[random.IntN(len(containers))], pick("'''", "'''''", "~~~", "~~~~")
			block := func(lines ...string) string {
				return in[0] + marker + "mermaid\n" + in[1] + strings.Join(lines, "\n"+in[1]) + "\n" + in[1] + marker + "\n\n"
			}
			decoy := pick(decoys...) + "\n\n***\n\n"
			old := block("graph TD ", "  A -> B", "  C")
			if before += decoy + old + "Next\n\n"; random.IntN(3) > 0 {
				codes[count], old = "graph TD \n  A --> B\n> D\n  C", block("graph TD ", "  A --> B", "> D", "  C")
			}
			after, count = after+decoy+old+"Next\n\n", count+1
		}
		saved := strings.NewReplacer("\n", pick("\n", "\r\n", "\r"), "'", "`")
		if random.IntN(2) == 0 {
			before, after = strings.TrimSuffix(before, "\n\nNext\n\n"), strings.TrimSuffix(after, "\n\nNext\n\n")
		}
		d := Parse(saved.Replace(before), CommonMark)
		if got, err := d.Replace(codes); len(d.Blocks) != count || got != saved.Replace(after) {
			t.Fatalf("seed %d: %d of %d blocks, %v\n got %q\nwant %q", seed, len(d.Blocks), count, err, got, saved.Replace(after))
		}
	}
}

func TestMarksWithoutSpacesAndMixedLineEnds(t *testing.T) {
	got, err := Parse(ticks("a\r\n>- '''mermaid\n>   x\r\n>   y\n>   '''\r\n"), CommonMark).Replace(map[int]string{0: "x\n\n  z\n"})
	if want := ticks("a\r\n>- '''mermaid\n>   x\r\n>\n>     z\n>   '''\r\n"); got != want {
		t.Errorf("got %q, %v", got, err)
	}
}
