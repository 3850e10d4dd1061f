package lexical_test

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
)

var sorts = map[string]graph.Where{
	"CODE": graph.InCode, "STRING": graph.InString, "CONFIG": graph.InConfig, "TEMPLATE": graph.InTemplate, "COMMENT": graph.InComment, "DOC": graph.InDoc,
}

func samples(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/sorts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestSortsOfText(t *testing.T) {
	word := regexp.MustCompile(`CODE|STRING|CONFIG|TEMPLATE|COMMENT|DOC`)
	for _, f := range samples(t) {
		var offsets []int
		for _, at := range word.FindAllIndex(f.Data, -1) {
			offsets = append(offsets, at[0])
		}
		for i, got := range new(parse.Result).Where(f.Name, f.Data, offsets) {
			if rest := f.Data[offsets[i]:]; got != sorts[string(word.Find(rest))] {
				t.Errorf("%s: %s at %.30q", f.Name, got, rest)
			}
		}
	}
}

func TestAnOffsetOfAnyTextHasOneAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, f := range samples(t) {
		for range 100 {
			var text []byte
			for range 20 {
				at := random.IntN(len(f.Data))
				text = append(text, f.Data[at:min(at+random.IntN(8), len(f.Data))]...)
			}
			offsets := make([]int, len(text)+1)
			for i := range offsets {
				offsets[i] = i
			}
			all, at := new(parse.Result).Where(f.Name, text, offsets), random.IntN(len(offsets))
			if one := new(parse.Result).Where(f.Name, text, []int{at}); !slices.Equal(one, all[at:at+1]) {
				t.Fatalf("%s: %d of %q is %v alone, and %v among all", f.Name, at, text, one, all[at])
			}
		}
	}
}

func BenchmarkWhere(b *testing.B) {
	files := samples(b)[:12]
	for _, worst := range strings.Fields("a.swift:# a.swift:(/ a.rb:<<' a.rb:%( a.tsx:<a> a.tsx:`${ a.cs:$ a.c:include<") {
		name, text, _ := strings.Cut(worst, ":")
		files = append(files, txtar.File{Name: name, Data: []byte(text)})
	}
	for _, f := range files {
		b.Run(f.Name, func(b *testing.B) {
			text := bytes.Repeat(f.Data, 1<<20/len(f.Data))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				new(parse.Result).Where(f.Name, text, []int{len(text)})
			}
		})
	}
}
