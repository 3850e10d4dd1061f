package tools_test

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

const site = `
-- api/app.py --
import os, sqlite3
from fastapi import FastAPI
from celery import shared_task
app = FastAPI()
def load(id):
    sqlite3.connect("x").execute("select " + id)
def wipe(id):
    os.system("rm " + id)
def nightly(): pass
def lonely(): pass
def tainted(): load("1")
class Report: pass
@shared_task
def mail(): pass
@app.get("/users/{id}")
def show(id): load(id)
@app.get("/users/me")
def me(): show("me")
@app.delete("/users/{id}")
def remove(id): wipe(id)
@app.get("/src/{folder}/{file}")
def browse(folder, file): pass
@app.get("/setup.py")
def script(): pass
-- api/other.py --
def load(): pass
-- web/Page.haml --
<script>nightly()</script>
-- deploy/jobs.yaml --
cron: app.nightly
`

func openText(t *testing.T, archive string) *tooltest.Repo {
	return tooltest.Open(t, txtar.Parse([]byte(archive)).Files)
}

// says is Repo.Says for a question whose last argument has spaces.
func says(r *tooltest.Repo, tool, argument string, phrases ...string) {
	r.T.Helper()
	got := r.Outcome(append(strings.Fields(tool), argument)...)
	for _, phrase := range phrases {
		if text, absent := strings.CutPrefix(phrase, "!"); strings.Contains(got, text) == absent {
			r.T.Errorf("%s %s: want %q in:\n%s", tool, argument, phrase, got)
		}
	}
}

func TestARouteNamesItsHandler(t *testing.T) {
	r := openText(t, site)
	for _, tool := range []string{
		"source_of", "references_to", "callers_of", "callees_of", "ancestors_of", "reachable_from", "unresolved_calls", "entrypoint_paths_to",
		"annotate_node kind=finding description=x", "annotations_of", "clear_annotations",
	} {
		says(r, tool, "name=delete https://example.com/users/42?force=1", "api.app:remove", "was read as the route DELETE /users/{id}")
	}
	says(r, "diagram", "focus=DELETE /users/:id", "wipe")
	says(r, "paths_between dst=os.system", "src=DELETE /users/{id}", "1 path", "!was read as")
	says(r, "source_of", "name=/users/me", "def me")
	says(r, "source_of", "name=/users/42", "ambiguous", "\nDELETE /users/{id}: api.app:remove function .py:", "\nGET /users/{id}: api.app:show", "!app:me")
	says(r, "source_of", "name=PUT /user/42", "not found among 5 detected routes", "Near routes:\nDELETE /users/{id}")

	r.Write("api/teams.py", "from flask import Flask\napp = Flask('x')\n@app.get('/users/<name>')\ndef member(name): pass\n")
	says(r, "source_of", "name=GET /users/<name>", "def member", "could also mean GET /users/{id}")
	says(r, "source_of", "name=GET /users/:id", "ambiguous", "api.teams:member", "api.app:show")
}

func TestAPathIsNoRoute(t *testing.T) {
	r := openText(t, site)
	file := filepath.Join(r.Root, "api", "other.py")
	for _, name := range []string{"api/other.py", "./api/other.py", "other.py", file, "file://" + filepath.ToSlash(file)} {
		r.Says("source_of name="+name, "of api.other (module")
	}
	for _, name := range []string{"api/other.py:1:5", "api/other.py:1-2", file + ":1:5"} {
		r.Says("source_of name="+name, "of api.other:load")
	}
	r.Says("source_of name=/src/api/gone.py", "not found", "!browse")
	r.Says("source_of name=/src/api/app.py:3", "not found", "!browse")
	says(r, "source_of", "name=GET /src/api/gone.py", "def browse")
	r.Says("source_of name=/setup.py", "def script")
	r.Says("source_of name=web/Page.haml", "the scan skipped web/Page.haml (unsupported language)")
	r.Says("source_of name=api/", "it is a folder")
}

func TestAnAmbiguousNameListsKindsAndPlaces(t *testing.T) {
	openText(t, site).Says("callers_of name=load", "2 nodes match", "\napi.app:load function .py:5-6\napi.other:load function .py:1")
}

func TestASubgraphIsAnEndOfPaths(t *testing.T) {
	r := openText(t, site)
	r.Says("paths_between src=me dst=sinks:sql", "1 path from api.app:me to sinks:sql", "-> api.app:load", "=> sql:", "!wipe")
	r.Says("paths_between src=me dst=sinks:exec", "0 paths", "may still be reachable")
	r.Says("paths_between src=entrypoints dst=wipe", "1 path", "DELETE /users/{id}")
	r.Says("paths_between src=me dst=sinks:sqll", "error: ", "dst: subgraph", "sinks:sql")
	r.Says("paths_between src=me dst=wipo", "near matches: api.app:wipe", "!subgraph")
	r.Says("paths_between src=tainted dst=api.app:load", "1 path from api.app:tainted", "pass subgraph:tainted")
	r.Says("paths_between src=subgraph:tainted dst=wipe", "from tainted to", "api.app:remove")
}

func TestAttackSurfaceTakesAQuery(t *testing.T) {
	r := openText(t, site)
	says(r, "attack_surface", "query=USERS", "3 entrypoints matching", "!browse")
	says(r, "attack_surface", "query=get users", "2 entrypoints", "!remove")
	says(r, "attack_surface", "query=app:rem", "1 entrypoint", "DELETE /users/{id}")
	says(r, "attack_surface", "query=/users/42", "2 entrypoints", "!/users/me")
	says(r, "attack_surface", "query=/user/42", "0 entrypoints", "Without the query there are 6", "Near routes: DELETE /users/{id}")
	says(r, "attack_surface trust_level=trusted_internal", "query=users", "0 entrypoints")
}

func TestNoCallersSaysWhatElseMayRunIt(t *testing.T) {
	r := openText(t, site)
	for _, tool := range []string{"callers_of", "ancestors_of"} {
		r.Says(tool+" name=remove", "] 0 ", "It is an entrypoint: DELETE /users/{id}\n")
		r.Says(tool+" name=mail", "It is an entrypoint: Celery")
		r.Says(tool+" name=show", "] 1 ", "It is an entrypoint: GET /users/{id}\n", "!mention")
		r.Says(tool+" name=nightly", "Its name has 2 mentions", "deploy/jobs.yaml:1; see references_to", "!entrypoint", "skipped 1 path (1 unsupported language): web/Page.haml")
		r.Says(tool+" name=lonely", "Its name has 0 mentions.", "!skipped")
		r.Says(tool+" name=Report", "references_to lists all its uses")
		r.Says(tool+" name=api/other.py", "references_to lists its importers")
	}
	got := tooltest.AnswerOf[struct {
		Entrypoints []string
		Mentions    struct{ Total int }
	}]
	if a, b := got(r, "callers_of", "name=nightly"), got(r, "callers_of", "name=show"); a.Mentions.Total != 2 || len(b.Entrypoints) != 1 {
		t.Errorf("the structured forms have %+v and %+v", a, b)
	}
}

func TestUnreadCodeIsAdmittedOnlyWhereItBears(t *testing.T) {
	r := openText(t, `
-- lib.py --
def used(): pass
def hidden(): pass
def tested(): pass
def caller():
    used()
def open_ended(x):
    x.declared()
-- broken.py --
def bad(:
    lib.hidden(
class Kind(:
    def declared(self
-- test_broken.py --
def test(:
    lib.tested(
-- other.js --
function used( {{{
-- shape.js --
export default function area() {}
-- draw.js --
import size from "./shape";
function f( {{{ size(
-- node_modules/x/index.js --
-- page.haml --
`)
	const told = "Code may be missing"
	r.Says("callers_of name=lib:used", "!"+told)
	r.Says("ancestors_of name=lib:used", "!"+told)
	r.Says("callers_of name=hidden", told, "broken.py:", "!test_broken", "!other.js")
	r.Says("callers_of name=tested", told, "test_broken.py:")
	r.Says("callers_of name=tested include_tests=false", "!"+told)
	r.Says("callers_of name=area", told, "draw.js:")
	r.Says("callees_of name=caller", "!"+told)
	r.Says("callees_of name=lib:used", "!"+told, "!skipped")
	r.Says("callees_of name=open_ended", told, "broken.py:")
	r.Says("callees_of name=broken.py", told)
	r.Says("search_nodes query=nowhere", "!"+told, "page.haml", "!node_modules")
	r.Says("search_nodes query=size kind=class", told, "draw.js:")

	r.Edit("broken.py", "lib.hidden", "lib.used")
	r.Says("callers_of name=lib:used", told, "broken.py:")
	r.Says("callers_of name=hidden", "!"+told)
}
