package graph

import (
	"errors"
	"strings"
	"testing"
)

func names() *Graph {
	var s sketch
	for _, id := range []string{
		"main", "main:main", "app.store", "app.store:Store.save", "app.store:DiskStore.save", "app.store:connect",
		"app.store:dumps", "tests:save", "app.io:W.write(int)", "app.io:W.write(java.lang.String)", "app.io:init", "app.io:init#2",
		`app.a\.b`, ExternalPrefix + "json.dumps", ExternalPrefix + "os/exec.Command", UnresolvedPrefix + "db.connect",
	} {
		s.node(id)
	}
	s.at("app.store:Store").Kind = Class
	s.at("app.store:Store").Span = Span{Line: 3, EndLine: 9}
	s.at("app.store:Store.save").Span = Span{Line: 5, EndLine: 7}
	return New(s.Data)
}

func TestFind(t *testing.T) {
	g := names()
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
		"json.dumps":              ExternalPrefix + "json.dumps",
		"exec.Command":            ExternalPrefix + "os/exec.Command",
		"store.connect":           "app.store:connect",
		"app/store.py:Store.save": "app.store:Store.save",
		"app.connect":             "app.store:connect",
		"Store::save":             "app.store:Store.save",
	} {
		if n, err := g.Find(name); err != nil || g.Nodes[n].ID != want {
			t.Errorf("Find(%q) = %s, %v; want %s", name, g.Nodes[n].ID, err, want)
		}
	}
}

func TestFindFails(t *testing.T) {
	g := names()
	for _, c := range []struct {
		name string
		err  error
		says string
	}{
		{"save", ErrAmbiguous, "3 nodes match; pass one of app.store:Store.save, app.store:DiskStore.save, tests:save"},
		{"W.write", ErrAmbiguous, "app.io:W.write(int), app.io:W.write(java.lang.String)"},
		{"conncet", ErrNotFound, "near matches: app.store:connect"},
		{"DiskStore.Save", ErrNotFound, "near matches: app.store:DiskStore.save,"},
		{"db.connect", ErrNotFound, "near matches: app.store:connect"},
		{"app/store.py:101", ErrNotFound, "near matches: app.store"},
		{"tore.py:6", ErrNotFound, "near matches: app.store"},
		{"zzzzzz", ErrNotFound, "no name is close"},
		{"", ErrNotFound, ""},
	} {
		if _, err := g.Find(c.name); !errors.Is(err, c.err) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("Find(%q) fails with %v; want %v and %q", c.name, err, c.err, c.says)
		}
	}
}

func TestNamesakes(t *testing.T) {
	g := names()
	for name, want := range map[string]string{"main": "main:main", "main:main": "", "connect": ""} {
		n, _ := g.Find(name)
		equal(t, name, idsOf(g, g.Namesakes(name, n)), want)
	}
}

func TestSearch(t *testing.T) {
	g := names()
	equal(t, "contains", idsOf(g, g.Search("Store", MatchContains)[:3]), "app.store:Store, app.store, app.store:Store.save")
	equal(t, "exact", idsOf(g, g.Search("dumps", MatchExact)), "app.store:dumps, proxy.external:json.dumps")
	equal(t, "suffix", idsOf(g, g.Search("Store.save", MatchSuffix)), "app.store:Store.save, app.store:DiskStore.save")
	equal(t, "kind", idsOf(g, g.Search("store", MatchContains, Class)), "app.store:Store")
	equal(t, "no unresolved", idsOf(g, g.Search("connect", MatchContains)), "app.store:connect")
	equal(t, "proxies", idsOf(g, g.Search("connect", MatchContains, Proxy)), "proxy.unresolved:db.connect")
}

func TestRaisers(t *testing.T) {
	var s sketch
	s.Raises = map[NodeID][]Type{
		s.node("tests:t"): {{Name: "KeyError"}},
		s.node("a:sub"):   {{Name: "Missing", Module: "a", Supertypes: []string{"builtins.KeyError", "builtins.Exception"}}},
		s.node("a:decoy"): {{Name: "MyKeyError"}},
	}
	g := New(s.Data)
	equal(t, "subtypes", idsOf(g, g.Raisers("KeyError")), "a:sub, tests:t")
	equal(t, "by id", idsOf(g, g.Raisers("a:Missing")), "a:sub")
	equal(t, "another module", idsOf(g, g.Raisers("b.Missing")), "")
}
