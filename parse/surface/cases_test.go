package surface_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
)

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

func scan(t *testing.T, fsys fstest.MapFS, previous *parse.Result) *parse.Result {
	t.Helper()
	result, err := parse.Scan(t.Context(), fsys, parse.Options{}, previous)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// classes names the kind, the trust and the value of each class of entrypoint.
var classes = map[string]string{
	"api untrusted_external high": "network", "user_input untrusted_external high": "server", "user_input untrusted_external medium": "command",
	"third_party semi_trusted_external medium": "consumer", "user_input trusted_internal low": "start",
}

// found returns a line for each entrypoint and sink, and for each edge that detection added.
func found(data graph.Data) []string {
	var lines []string
	id := func(n graph.NodeID) string { return data.Nodes[n].ID }
	for _, e := range data.Entrypoints {
		if class := classes[fmt.Sprint(e.Kind, " ", e.Trust, " ", e.AssetValue)]; e.Method != "" && class == "network" {
			doubt := ""
			if at := strings.Index(e.Description, " ("); at >= 0 {
				doubt = e.Description[at:]
			}
			if e.Middleware != nil {
				doubt += " through " + strings.Join(e.Middleware, ", ")
			}
			lines = append(lines, "route "+e.Method+" "+e.Path+" -> "+id(e.Node)+doubt)
		} else {
			lines = append(lines, "entry "+class+" -> "+id(e.Node))
		}
	}
	for _, s := range data.Sinks {
		lines = append(lines, "sink "+s.Class+" "+s.Callee+" -> "+id(s.Node))
	}
	for _, e := range data.Edges {
		if e.Via == graph.ViaHTTP {
			lines = append(lines, fmt.Sprint("request ", id(e.From), " -> ", id(e.To), " ", e.Confidence))
		}
		if e.Via == graph.ViaMiddleware {
			lines = append(lines, "edge "+id(e.From)+" -> "+id(e.To))
		}
	}
	slices.Sort(lines)
	return lines
}

// TestCases scans each archive in testdata/surface. Its comment lists all that is to be
// found, as `found` words it; a line that is missing there is a decoy.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/surface/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			fsys := fstest.MapFS{}
			for _, f := range archive.Files {
				fsys[f.Name] = &fstest.MapFile{Data: f.Data}
			}
			var want []string
			for line := range strings.Lines(string(archive.Comment)) {
				if strings.Contains(line, " -> ") {
					want = append(want, strings.TrimSpace(line))
				}
			}
			whole := scan(t, fsys, nil)
			got := found(whole.Graph.Data())
			compare(t, got, want)

			// The same is found when a file arrives later.
			first := archive.Files[0]
			fsys[first.Name] = &fstest.MapFile{}
			partial := scan(t, fsys, whole)
			fsys[first.Name] = &fstest.MapFile{Data: first.Data}
			compare(t, found(scan(t, fsys, partial).Graph.Data()), got)
		})
	}
}

func compare(t *testing.T, got, want []string) {
	t.Helper()
	want = slices.Clone(want)
	for _, line := range got {
		if i := slices.Index(want, line); i >= 0 {
			want = slices.Delete(want, i, i+1)
		} else {
			t.Errorf("unwanted: %s", line)
		}
	}
	for _, line := range want {
		t.Errorf("missing:  %s", line)
	}
}

func TestBrokenRouteTablesAreReported(t *testing.T) {
	result := scan(t, fstest.MapFS{
		"a.php":              {Data: []byte("<?php")},
		"config/routes.yaml": {Data: []byte("home:\n\tpath: /\n")},
		"config/routes.xml":  {Data: []byte("<routes>\n")},
		"etc/webapi.xml":     {Data: []byte("<routes/>\n")},
	}, nil)
	var got []string
	for _, d := range result.Graph.Diagnostics() {
		got = append(got, fmt.Sprintf("%s:%d %s", d.Path, d.Line, d.Reason))
	}
	if want := []string{"config/routes.xml:2 invalid manifest", "config/routes.yaml:2 invalid manifest"}; !slices.Equal(got, want) {
		t.Errorf("diagnostics = %q, want %q", got, want)
	}
}
