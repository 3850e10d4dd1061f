package lang_test

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

// A scan reads what a tsconfig extends however it was saved, follows edits to it, and names it once it breaks.
func TestScanFollowsAnExtendedFile(t *testing.T) {
	files := fstest.MapFS{
		"tsconfig.json": {Data: []byte("\ufeff{\"extends\": \"./shared/one\"}")},
		"data.json":     {Data: []byte("{not a manifest")},
		"main.ts":       {Data: []byte("import {f} from 'lib'\nf()")},
		"a.ts":          {Data: []byte("export function f() {}")},
		"b.ts":          {Data: []byte("export function f() {}")},

		"shared/one.json": {Data: []byte(`{"extends": "./two.jsonc"}`)},
	}
	var result *parse.Result
	for _, step := range []struct {
		content, callee string
		faults          []graph.Omission
	}{
		{`{"compilerOptions": {"paths": {"lib": ["../a"],},},} // end`, "a.ts", nil},
		{`{"compilerOptions": {"paths": {"lib": ["../b"]}}}`, "b.ts", nil},
		{"{\n\"compilerOptions\": {}\n\"files\": []}", "", []graph.Omission{{
			Path: "shared/two.jsonc", Line: 3, Reason: link.InvalidManifest,
			Detail: "not valid JSON", // a file of any name may hold secrets, so it is not quoted
		}}},
	} {
		saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(step.content))
		if err != nil {
			t.Fatal(err)
		}
		files["shared/two.jsonc"] = &fstest.MapFile{Data: saved}
		if result, err = parse.Scan(t.Context(), files, parse.Options{}, result); err != nil {
			t.Fatal(err)
		}
		callee := ""
		for _, e := range result.Graph.Data().Edges {
			if to := result.Graph.Data().Nodes[e.To]; e.Kind == graph.Calls && to.Kind == graph.Function {
				callee = to.File
			}
		}
		if callee != step.callee || !slices.Equal(result.Graph.Diagnostics(), step.faults) {
			t.Errorf("with %s, the callee is in %q and the faults are %+v", step.content, callee, result.Graph.Diagnostics())
		}
	}
}
