package parse_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
)

func TestAnEditToADependencyMovesCallsToTheOtherTwin(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	const twin = "package co; public class Ids { public static int next() { return 1; } }"
	fsys := fstest.MapFS{
		"east/build.gradle": file(""), "east/Ids.java": file(twin), "west/build.gradle": file(""), "west/Ids.java": file(twin),
		"web/Page.java": file("package co; class Page { int run() { return Ids.next(); } }"),
	}
	var result *parse.Result
	for _, module := range []string{"east", "west"} {
		fsys["web/build.gradle"] = file("dependencies { api project(':" + module + "') }")
		var err error
		if result, err = parse.Scan(t.Context(), fsys, parse.Options{}, result); err != nil {
			t.Fatal(err)
		}
		var called []string
		data := result.Graph.Data()
		for _, e := range data.Edges {
			if e.Kind == graph.Calls {
				called = append(called, data.Nodes[e.To].File)
			}
		}
		if want := []string{module + "/Ids.java"}; !slices.Equal(called, want) {
			t.Errorf("with a dependency on %s, the calls lead into %q, want %q", module, called, want)
		}
	}
}
