package lang_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/cfg"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang"
	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"
)

const mutationsOfEachFile = 4

func TestStatementsAreWellFormed(t *testing.T) {
	cases, err := filepath.Glob("../../testdata/resolve/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	languages := slices.Concat(lang.Templates, lang.All)
	unread := slices.Clone(languages)
	for _, name := range cases {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			i := slices.IndexFunc(languages, func(l *ir.Language) bool {
				return slices.ContainsFunc(l.Extensions, func(ending string) bool { return strings.HasSuffix(file.Name, ending) }) ||
					slices.Contains(l.Shared, path.Ext(file.Name)) && l.Holds(file.Name, file.Data)
			})
			if i < 0 || len(file.Data) == 0 {
				continue
			}
			language := languages[i]
			if claim, ok := lang.Claims[path.Ext(file.Name)]; ok && claim.Holds(file.Data) {
				language = claim.Language
			}
			unread = slices.DeleteFunc(unread, func(l *ir.Language) bool { return l == language })
			t.Run(filepath.Base(name)+"/"+file.Name, func(t *testing.T) { checkFile(t, language, file) })
		}
	}
	for _, language := range unread {
		t.Errorf("no case is in %s", language.Key)
	}
}

func checkFile(t *testing.T, language *ir.Language, file txtar.File) {
	f := language.Lower(file.Name, slices.Clone(file.Data))
	if wrong := langtest.Misplaced(f, string(file.Data)); wrong != nil {
		t.Errorf("misplaced: %v", wrong)
	}
	if err := wellFormed(f); err != nil {
		t.Error(err)
	}
	random := rand.New(rand.NewPCG(1, uint64(len(file.Data))))
	for range mutationsOfEachFile {
		src := mutated(random, file.Data)
		if err := wellFormed(language.Lower(file.Name, slices.Clone(src))); err != nil {
			t.Errorf("%v, in:\n%s", err, src)
		}
	}
}

// mutated drops a stretch of src, and may put another part of it there.
func mutated(random *rand.Rand, src []byte) []byte {
	stretch := func() (start, end int) {
		start = random.IntN(len(src))
		return start, min(len(src), start+1+random.IntN(40))
	}
	start, end := stretch()
	from, to := stretch()
	if random.IntN(2) == 0 {
		to = from
	}
	return slices.Concat(src[:start], src[from:to], src[end:])
}

// wellFormed checks what the readers of Stmts rely on, and builds each declaration's blocks.
func wellFormed(f *ir.File) error {
	var open []int32
	for i, s := range f.Stmts {
		row := int32(i)
		if i > 0 && (s.At < f.Stmts[i-1].At || len(open) == 0) || int(s.At) > len(f.Exprs) {
			return fmt.Errorf("row %d is out of order", row)
		}
		if s.Kind >= ir.IfStmt && s.Kind <= ir.BodyStmt {
			open = append(open, row)
			continue
		}
		start := open[len(open)-1]
		around, fits := f.Stmts[start], true
		switch s.Kind {
		case ir.ArmStmt, ir.TestStmt, ir.FallStmt:
			fits = around.Kind != ir.BodyStmt
		case ir.NextStmt:
			fits = around.Kind == ir.LoopStmt
		case ir.FinallyStmt:
			fits = around.Kind == ir.TryStmt
		case ir.BreakStmt, ir.ContinueStmt:
			fits = ir.StmtID(s.X) == ir.Nowhere || slices.Contains(open, s.X)
		case ir.EndStmt:
			fits = around.Kind != ir.BodyStmt || f.Decls[around.X].Code == ir.Range{Start: start, End: row}
			open = open[:len(open)-1]
		}
		if !fits {
			return fmt.Errorf("row %d, of kind %d, does not fit the construct of kind %d around it", row, s.Kind, around.Kind)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("the construct at row %d never ends", open[len(open)-1])
	}
	for d := range f.Decls {
		blocks := cfg.New(f, ir.DeclID(d)).Blocks
		if !slices.IsSortedFunc(blocks, func(a, b cfg.Block) int { return int(a.At - b.At) }) {
			return fmt.Errorf("the blocks of declaration %d are out of order", d)
		}
	}
	return nil
}
