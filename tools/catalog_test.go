package tools_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

func TestReferenceIsCurrent(t *testing.T) { golden(t, "../ai-docs/tools.md", tools.Reference()) }

func TestToolsAreDescribed(t *testing.T) {
	for _, tool := range tools.Catalog() {
		if tool.Set == "" || tool.Doc == "" || tool.Returns == "" {
			t.Errorf("%s lacks a toolset, a description or a result", tool.Name)
		}
		for _, p := range tool.Params {
			if p.Name == "" || p.Doc+p.Help == "" {
				t.Errorf("%s: parameter %q lacks a name or a meaning", tool.Name, p.Name)
			}
		}
	}
}

func TestInstructionsSayWhichToolAnswersWhat(t *testing.T) {
	for _, listed := range tools.Catalog() {
		if (listed.Set == tool.Navigation || listed.Set == tool.Quality) && !strings.Contains(tools.Instructions, listed.Name) {
			t.Errorf("the instructions do not name %s", listed.Name)
		}
	}
}

func TestArgumentsAreValidated(t *testing.T) {
	registry, err := session.NewRegistry(session.Config{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	const accepted = "no repository is open; call open_repository"
	for _, c := range []struct{ tool, args, says string }{
		{"callers_of", `{}`, "name is missing or empty; callers_of takes name (required), min_confidence,"},
		{"callers_of", `{"name":""}`, "name is missing"},
		{"callers_of", `{"name":3}`, "name cannot be 3; pass a string"},
		{"callers_of", `{"Name":"f"}`, `unknown argument "Name"; callers_of takes name`},
		{"callers_of", `{"name":"f","min_confidence":"high"}`, "pass one of certain, inferred, uncertain"},
		{"callers_of", `{"name":"f","include_tests":"no"}`, "pass true or false"},
		{"callers_of", `{"name":"f","limit":0}`, "limit cannot be 0; pass a whole number, 1 or more"},
		{"callers_of", `{"name":"f","limit":1.5}`, "pass a whole number"},
		{"callers_of", `{"name":"f","detail":"all"}`, "pass one of brief, full"},
		{"search_nodes", `{"query":"f","kind":"func"}`, "pass one of function, method, class"},
		{"source_of", `{"name":"f","context_lines":-1}`, "0 or more"},
		{"graph_summary", `{"session_id":"nope"}`, "call current_repository"},
		{"callers_of", `{"name":"f","limit":2.0,"cursor":null,"session_id":""}`, accepted},
		{"ancestors_of", `{"name":"f","max_depth":1e30}`, accepted},
	} {
		var args tool.Arguments
		chosen, err := tools.Lookup(c.tool)
		if err != nil || json.Unmarshal([]byte(c.args), &args) != nil {
			t.Fatalf("bad case %v: %v", c, err)
		}
		if _, err := chosen.Call(t.Context(), tool.Caller{Registry: registry}, args); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s %s fails with %v; want %q", c.tool, c.args, err, c.says)
		}
	}
}
