package parse

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// callees lists the ids that a result's calls lead to.
func callees(r *Result) (ids []string) {
	for _, e := range r.Graph.Data().Edges {
		if e.Kind == graph.Calls {
			ids = append(ids, r.Graph.Data().Nodes[e.To].ID)
		}
	}
	return ids
}

func TestAConfigurationExtendsAFileOfAnyName(t *testing.T) {
	extends := func(name string) string { return fmt.Sprintf(`{"extends": "./%s"}`, name) }
	for _, name := range []string{"base", "ts.conf", ".tsbase", "Base.JSON", "base.json"} {
		fsys := tree(
			"main.ts", "import {f} from 'kit'; f()", "lib/kit.ts", "export function f() {}", "cfg/other.json", "{",
			"tsconfig.json", "{}", "first.cfg", extends("cfg/"+name), "cfg/"+name, `{"compilerOptions": {"baseUrl": "../lib"}}`,
		)
		r := mustScan(t, fsys, Options{}, nil)
		for _, step := range []struct{ config, want string }{{extends("first.cfg"), "lib.kit:f"}, {"{ }", graph.ExternalPrefix + "kit.f"}} {
			fsys["tsconfig.json"].Data = []byte(step.config)
			changes := &walk.Changes{}
			changes.Folder(".")
			r = mustScan(t, fsys, Options{Changes: changes}, r)
			fresh := mustScan(t, fsys, Options{}, nil)
			if got := callees(r); !slices.Equal(got, []string{step.want}) || outline(r) != "f" || !reflect.DeepEqual(r.Inputs(), fresh.Inputs()) {
				t.Errorf("%s, %s: calls %v in %s, from %v", name, step.config, got, outline(r), r.Inputs())
			}
			program, err := Restore(auto, r.Graph, r.Inputs()).Program(t.Context(), fsys, nil)
			if _, has := program.Manifests["cfg/"+name]; err != nil || has != (step.want == "lib.kit:f") {
				t.Errorf("%s, %s: a restored result has %q, %v", name, step.config, program.Manifests, err)
			}
		}
	}
}

func TestExtendingAFileNeitherHidesNorQuotesIt(t *testing.T) {
	r := mustScan(t, tree(
		"tsconfig.json", `{"extends": ["./tool", "./a.js", "./b.zig", "./.env"]}`,
		"tool", "#!/usr/bin/env node\nfunction tool() {}", "a.js", "function a() {}", "b.zig", "", ".env", "hunter2=1",
	), Options{}, nil)
	if got := outline(r); got != "a, tool, b.zig: unsupported language, .env: invalid manifest" || strings.Contains(fmt.Sprint(r.Graph.Diagnostics()), "hunter") {
		t.Errorf("got %s, %v", got, r.Graph.Diagnostics())
	}
}
