package audit_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

const guardedRoutes = `
-- app.py --
from fastapi import Depends, FastAPI
from slowapi import limit
def verify(): pass
def user(): return verify()
def staff(view):
    def check(): return verify() and view()
    return check
def unused(): pass
app = FastAPI()
@app.get("/dependency")
def dependency(who=Depends(user)): pass
@app.get("/inline")
def inline(): verify()
@app.get("/decorated")
@staff
def decorated(): pass
@app.get("/limited")
@limit("1/s")
def limited(): pass
@app.get("/twice/guarded", dependencies=[Depends(user)])
@app.get("/twice/open")
def twice(): pass
def main(): pass
`

func TestRoutesWithoutACheck(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(guardedRoutes)).Files)
	r.Ask("close_repository")
	r.Says("open_repository repo_path="+r.Root, "Loaded from a snapshot")
	for name, want := range map[string]string{
		"verify": "/limited /twice/open",
		"user":   "/decorated /inline /limited /twice/open",
		"staff":  "/dependency /inline /limited /twice/guarded /twice/open",
		"limit":  "/decorated /dependency /inline /twice/guarded /twice/open",
		"unused": "/decorated /dependency /inline /limited /twice/guarded /twice/open",
	} {
		var got []string
		for _, e := range tooltest.AnswerOf[struct{ Result []graphjson.Entrypoint }](r, "attack_surface", "without="+name).Result {
			got = append(got, e.Attributes.Path)
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("without %s: %q, want %s", name, got, want)
		}
	}
	r.Says("attack_surface query=dependency", "through user")
	if _, err := r.Try("attack_surface", "without=verfy"); err == nil {
		t.Error("a name that nothing has lists every route")
	}
}

const aliasedRoutes = `
-- config/auth.php --
<?php return [];
-- routes/web.php --
<?php
use Illuminate\Support\Facades\Route;
Route::get('/open', function () {});
Route::get('/shut', function () {})->middleware('auth');
`

func TestAnAliasOfMiddlewareComesBeforeItsNamesakes(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(aliasedRoutes)).Files)
	got := tooltest.AnswerOf[struct{ Result []graphjson.Entrypoint }](r, "attack_surface", "without=auth").Result
	if len(got) != 1 || got[0].Attributes.Path != "/open" {
		t.Errorf("without auth: %+v", got)
	}
}
