package lang_test

import (
	"path"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/lang"
)

func TestPreludesParse(t *testing.T) {
	lowered := 0
	for _, language := range lang.All {
		for _, file := range txtar.Parse([]byte(language.Family.Prelude)).Files {
			if !slices.Contains(language.Extensions, path.Ext(file.Name)) {
				continue
			}
			lowered++
			f := language.Lower(file.Name, file.Data)
			for _, d := range f.Diagnostics {
				t.Errorf("%s:%d: %s", file.Name, d.Line, f.Str(d.Message))
			}
		}
	}
	if lowered < len(lang.All) {
		t.Errorf("only %d prelude files were read", lowered)
	}
}
