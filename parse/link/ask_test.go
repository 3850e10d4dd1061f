package link_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

var (
	symbolKinds = strings.Fields("function type module field constant variable local parameter import state")
	typeKinds   = strings.Fields("constant instance class function signature module tuple outside")
)

func spellSymbol(s index.Symbol) string {
	_, name := s.Span()
	line, _ := s.Def.File.LineCol(name)
	return fmt.Sprintf("%s %s:%d", symbolKinds[s.Kind()], s.Def.File.Path, line)
}

func spellType(t resolve.Type) string {
	if t.Def.File != nil {
		t.Name = t.Def.Name()
	}
	return typeKinds[t.Kind] + " " + t.Name
}

func spellCallee(c resolve.Callee) string {
	text := spellType(c.Type)
	for _, arg := range c.Arguments {
		if arg.Field != "" {
			text += " ." + arg.Field
		} else {
			text += fmt.Sprint(" ", arg.Parameter)
		}
	}
	return text
}

func spellText(t resolve.Text) (text string) {
	for _, p := range t {
		switch f := p.Hole.File; {
		case f == nil:
			text += p.Constant
		case f.Exprs[p.Hole.ID].Kind == ir.Argument:
			x := f.Exprs[p.Hole.ID]
			text += "<" + f.Str(f.ParamsOf(ir.DeclID(x.A))[x.B].Name) + ">"
		default:
			text += "<" + f.LastName(p.Hole.ID) + ">"
		}
	}
	return text
}

func spell[T index.Symbol | resolve.Callee | resolve.Type | resolve.Text](a resolve.Answer[T], item func(T) string) string {
	var items []string
	for _, each := range a.Items {
		items = append(items, item(each))
	}
	if slices.Sort(items); a.Cut != 0 {
		items = append(items, "cut: "+a.Cut.String())
	}
	if items == nil {
		return "nothing"
	}
	return strings.Join(items, " | ")
}

func answer(r resolve.Resolver, question string, at index.Expr) string {
	switch question {
	case "denotes":
		return spell(r.Denotes(at), spellSymbol)
	case "callees":
		if at.ID = at.File.RoleOf(at.ID).Call; at.ID == 0 {
			return "no call"
		}
		return spell(r.Callees(at), spellCallee)
	case "type":
		return spell(r.TypeOf(at), spellType)
	}
	return spell(r.TextOf(at), spellText)
}

// answerAll asks every question of every name, and keys the answers by "LINE QUESTION NAME".
// Of namesakes on one line, the last written is kept.
func answerAll(r resolve.Resolver, f *index.File, _ []int32) map[string]string {
	answers, written := map[string]string{}, map[string]ir.Pos{}
	for id, pos := range f.Positions {
		line, _ := f.LineCol(pos)
		if kind := f.Exprs[id].Kind; pos == 0 || kind == ir.Pair {
			continue
		}
		for _, question := range []string{"denotes", "callees", "type", "text"} {
			if key := fmt.Sprint(f.Path, ":", line, " ", question, " ", f.LastName(ir.ExprID(id))); pos > written[key] {
				answers[key], written[key] = answer(r, question, index.Expr{File: f, ID: ir.ExprID(id)}), pos
			}
		}
	}
	return answers
}

type answers = link.Answers[map[string]string]

func mustAsk(t *testing.T, program link.Program, previous *link.State, earlier *answers) (*link.State, *answers) {
	t.Helper()
	state, err := link.Resolve(t.Context(), program, previous)
	if err != nil {
		t.Fatal(err)
	}
	found, err := link.Ask(t.Context(), state, answerAll, earlier)
	if err != nil {
		t.Fatal(err)
	}
	return state, found
}

// question is a comment that ends a line of a case: `// ? denotes size = field a.go:4`.
var question = regexp.MustCompile(`\? (\w+ \S+) = (.*)$`)

func TestResolverAnswers(t *testing.T) {
	eachCase(t, "ask", func(t *testing.T, files []txtar.File) {
		_, found := mustAsk(t, programOf(files), nil, nil)
		got, asked := map[string]string{}, 0
		for _, ofFile := range found.ByFile {
			maps.Copy(got, ofFile)
		}
		for _, file := range files {
			for i, line := range strings.Split(string(file.Data), "\n") {
				if q := question.FindStringSubmatch(line); q != nil {
					asked++
					if key := fmt.Sprint(file.Name, ":", i+1, " ", q[1]); got[key] != q[2] {
						t.Errorf("%s = %s, want %s", key, got[key], q[2])
					}
				}
			}
		}
		if asked == 0 {
			t.Error("it asks nothing")
		}
	})
}

func TestKeptAnswersEqualFreshOnes(t *testing.T) {
	for _, folder := range []string{"ask", "surface"} {
		eachCase(t, folder, func(t *testing.T, files []txtar.File) {
			random := rand.New(rand.NewPCG(uint64(len(files[0].Data)), 5))
			program := programOf(files)
			state, kept := mustAsk(t, program, nil, nil)
			for step := range 4 {
				program = edit(random, program, files)
				state, kept = mustAsk(t, program, state, kept)
				_, fresh := mustAsk(t, program, nil, nil)
				for i, want := range fresh.ByFile {
					if !maps.Equal(kept.ByFile[i], want) {
						t.Fatalf("step %d:\n got %v\nwant %v", step, kept.ByFile[i], want)
					}
				}
			}
		})
	}
}

func TestSymbolsListWhatAFileDeclares(t *testing.T) {
	state, _ := mustAsk(t, parse(`-- a.py --
import os
LIMIT = 3
class Box:
    size = 1
    def fill(self, item):
        local = item
        self.item = local
`), nil, nil)
	found, err := link.Ask(t.Context(), state, func(_ resolve.Resolver, f *index.File, _ []int32) (symbols []string) {
		for s := range f.Symbols() {
			symbols = append(symbols, s.Name()+" "+spellSymbol(s))
		}
		return slices.Sorted(slices.Values(symbols))
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, found.ByFile[0], "Box type a.py:3", "LIMIT constant a.py:2", "fill function a.py:5", "item field a.py:7", "os import a.py:1", "size field a.py:4")
}
