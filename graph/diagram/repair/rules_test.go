package repair

import (
	"flag"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

type sample struct {
	name, code string
	keep       []string
}

func samples(t testing.TB, path string) (all []sample) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		fields := strings.Split(f.Name, "|")
		all = append(all, sample{fields[0], string(f.Data), fields[1:]})
	}
	return all
}

// TestRules pins each repair in a golden file, since a text can parse and keep its words
// and still mean something else.
func TestRules(t *testing.T) {
	fixer := Fixer{Validator: enginetest.Engine(t)}
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		var repairs txtar.Archive
		for _, s := range samples(t, path) {
			got, err := fixer.Fix(t.Context(), s.code)
			switch {
			case err != nil:
				t.Fatal(err)
			case strings.HasPrefix(s.name, "ok-"):
				if got.Code != s.code || got.Attempts != 0 {
					t.Errorf("%s is valid, but gave %+v", s.name, got)
				}
			case strings.HasPrefix(s.name, "no-"):
				if got.Fixed {
					t.Errorf("%s cannot be repaired without a guess, but gave\n%s", s.name, got.Code)
				}
			case got.Method == Unchanged:
				t.Errorf("%s is not broken", s.name)
			case !got.Fixed || len(got.Changes) == 0:
				_, text, fault, _ := (&fixing{Fixer: fixer}).try(t.Context(), s.code, nil)
				t.Errorf("%s is not repaired: %s\n%s", s.name, fault, text)
			default:
				repairs.Files = append(repairs.Files, txtar.File{Name: s.name, Data: []byte(got.Code)})
				seen := html.UnescapeString(replace(`#(\d+);`, replace(`#([a-z]+);`, got.Code, "&$1;"), "&#$1;"))
				for _, text := range s.keep {
					if !strings.Contains(replace(`(?m)^\s*%%.*$`, seen, ""), text) {
						t.Errorf("%s lost %q:\n%s", s.name, text, got.Code)
					}
				}
			}
		}
		golden := strings.TrimSuffix(path, ".txtar") + ".golden"
		if *update {
			if err := os.WriteFile(golden, txtar.Format(&repairs), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(golden); err != nil || string(want) != string(txtar.Format(&repairs)) {
			t.Errorf("the repairs differ from %s (%v); if that is intended, run go test -update and read the difference", golden, err)
		}
	}
}
