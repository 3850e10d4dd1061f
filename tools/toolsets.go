package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// Sets returns the names of the toolsets, in the order of the catalog.
func Sets() []string {
	var names []string
	for _, t := range Catalog() {
		if !slices.Contains(names, string(t.Set)) {
			names = append(names, string(t.Set))
		}
	}
	return names
}

// Select returns the tools of the named sets; no name, or "all", means every tool. The
// Sessions set comes with any tool that needs an open repository.
func Select(names []string) ([]*tool.Tool, error) {
	wanted := map[tool.Set]bool{}
	for _, name := range names {
		switch name = strings.ToLower(strings.TrimSpace(name)); {
		case name == "all", slices.Contains(Sets(), name):
			wanted[tool.Set(name)] = true
		case name != "":
			return nil, fmt.Errorf("there is no toolset %q; use all, or a comma list of %s", prose.Clip(name, prose.MaxEcho), strings.Join(Sets(), ", "))
		}
	}
	if len(wanted) == 0 || wanted["all"] {
		return Catalog(), nil
	}
	if slices.ContainsFunc(Catalog(), func(t *tool.Tool) bool { return wanted[t.Set] && t.UsesSession() }) {
		wanted[tool.Sessions] = true
	}
	return slices.DeleteFunc(Catalog(), func(t *tool.Tool) bool { return !wanted[t.Set] }), nil
}

// InstructionsFor returns Instructions without the list items that name only other tools.
func InstructionsFor(listed []*tool.Tool) string {
	var kept strings.Builder
	for line := range strings.Lines(Instructions) {
		if !strings.HasPrefix(line, "- ") || slices.ContainsFunc(listed, func(t *tool.Tool) bool { return strings.Contains(line, t.Name) }) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
