package graph_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

func TestFind(t *testing.T) {
	g := graphtest.Names()
	for name, want := range map[string]string{
		"main":                    "main", // an exact id beats a bare name
		"connect":                 "app.store:connect",
		"Store.save":              "app.store:Store.save", // whole segments only
		"store:connect":           "app.store:connect",
		"write(int)":              "app.io:W.write(int)",
		"write(java.lang.String)": "app.io:W.write(java.lang.String)",
		"init#2":                  "app.io:init#2",
		"app.io:init":             "app.io:init",
		"app/store.py:6":          "app.store:Store.save",
		`.\app\store.py:8`:        "app.store:Store",
		"store.py:50":             "app.store",
		"app/store.py":            "app.store",
		"dumps":                   "app.store:dumps",
		"json.dumps":              graph.ExternalPrefix + "json.dumps",
		"exec.Command":            graph.ExternalPrefix + "os/exec.Command",
		"store.connect":           "app.store:connect",
		"app/store.py:Store.save": "app.store:Store.save",
		"app.connect":             "app.store:connect",
		"Store::save":             "app.store:Store.save",
	} {
		if n, err := g.Find(name); err != nil || g.Node(n).ID != want {
			t.Errorf("Find(%q) = %s, %v; want %s", name, g.Node(n).ID, err, want)
		}
	}
}

func TestFindFails(t *testing.T) {
	g := graphtest.Names()
	for _, c := range []struct {
		name string
		err  error
		says string
	}{
		{"save", graph.ErrAmbiguous, "3 nodes match; pass one of app.store:Store.save, app.store:DiskStore.save, tests:save"},
		{"W.write", graph.ErrAmbiguous, "app.io:W.write(int), app.io:W.write(java.lang.String)"},
		{"conncet", graph.ErrNotFound, "near matches: app.store:connect"},
		{"DiskStore.Save", graph.ErrNotFound, "near matches: app.store:DiskStore.save,"},
		{"db.connect", graph.ErrNotFound, "near matches: app.store:connect"},
		{"app/store.py:101", graph.ErrNotFound, "near matches: app.store"},
		{"tore.py:6", graph.ErrNotFound, "near matches: app.store"},
		{"zzzzzz", graph.ErrNotFound, "no name is close"},
		{"", graph.ErrNotFound, ""},
	} {
		if _, err := g.Find(c.name); !errors.Is(err, c.err) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("Find(%q) fails with %v; want %v and %q", c.name, err, c.err, c.says)
		}
	}
}

func TestNamesakes(t *testing.T) {
	g := graphtest.Names()
	for name, want := range map[string]string{"main": "main:main", "main:main": "", "connect": ""} {
		n, _ := g.Find(name)
		graphtest.Equal(t, name, graphtest.IDs(g, g.Namesakes(name, n)), want)
	}
}
