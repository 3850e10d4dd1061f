package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/review"
)

const registeredHandlers = `
-- app.js --
import express from 'express'
import { price, stock } from './shop.js'
function getPrice(req, res) { res.json(price()) }
function getStock(req, res) { res.json(stock()) }
export function makeApp() {
  const app = express()
  app.get('/price', getPrice)
  app.get('/stock', getStock)
  return app
}
-- shop.js --
export function price() { return 1 }
export function stock() { return 2 }
export function idle() { return 3 }
-- package.json --
{}
-- test/helpers.js --
import { makeApp } from '../app.js'
export function start() { return makeApp() }
-- test/unit.test.js --
import { price } from '../shop.js'
test('price', () => price())
-- test/price.test.js --
import request from 'supertest'
import { start } from './helpers.js'
test('price', () => request(start()).get('/price'))
-- test/stock.test.js --
import request from 'supertest'
import { start } from './helpers.js'
test('stock', () => request(start()).get('/stock'))
-- test/vague.test.js --
import request from 'supertest'
import { start } from './helpers.js'
test('stock', () => request(start()).get('/stock'))
test('any', () => request(start()).get(process.env.PAGE))
`

func TestAffectedTestsGoByRequestsWhereThoseAreKnown(t *testing.T) {
	c := newCheckout(t, txtar.Parse([]byte(registeredHandlers)).Files...)
	if stdout, stderr, status := run(t, "affected-tests", "--repo", c.root); stdout != "" || stderr != "" || status != 0 {
		t.Errorf("with no change: status %d, %q, %q", status, stdout, stderr)
	}
	c.write("shop.js", "export function price() { return 5 }\nexport function stock() { return 2 }\nexport function idle() { return 4 }\n")
	c.write("package.json", `{"private": true}`)
	stdout, stderr, _ := run(t, "affected-tests", "--repo", c.root)
	if want := "test/unit.test.js\ntest/price.test.js\ntest/vague.test.js\n"; stdout != want {
		t.Errorf("selected\n%swant\n%s", stdout, want)
	}
	for _, want := range []string{"cannot trace package.json", "cannot trace shop.js: no test is known to reach idle"} {
		if !strings.Contains(stderr, want) {
			t.Errorf("no %q in %s", want, stderr)
		}
	}
	if rows := prints(t, `price\.test`, "call", "ancestors_of", "name=shop:price", "--repo", c.root); strings.Contains(rows, `stock\.test`) {
		t.Errorf("a test that only registers the handler is listed:\n%s", rows)
	}

	c.commit()
	var selection review.Selection
	c.must(json.Unmarshal([]byte(prints(t, "", "affected-tests", "--json", "--base", "HEAD~", "--repo", c.root)), &selection))
	want := `[{test.price\.test test/price.test.js 3 http} {app:getPrice app.js 3 } {shop:price shop.js 1 }]`
	if len(selection.Files) != 3 || fmt.Sprint(selection.Files[1].Path) != want {
		t.Errorf("selection = %v, want the second path %s", selection, want)
	}
	if _, _, status := run(t, "affected-tests", "--base", "nowhere", "--repo", c.root); status != exitError {
		t.Errorf("an unknown base gives status %d", status)
	}
}

const frameworkCode = `
-- app.py --
from fastapi import FastAPI
from pydantic import BaseModel, field_validator
def migrate(): pass
async def boot(app):
    migrate()
    yield
app = FastAPI(lifespan=boot)
class Item(BaseModel):
    @field_validator("name")
    def check(cls, v): return v.strip()
def total(): return 1
@app.get("/total")
def get_total(): return total()
@app.post("/items")
def add(item: Item): return item
-- test_app.py --
from fastapi.testclient import TestClient
from app import app
def test_total(): assert TestClient(app).get("/total").json() == 1
`

func TestWhatAFrameworkRunsIsOfTheRightRoute(t *testing.T) {
	c := newCheckout(t, txtar.Parse([]byte(frameworkCode)).Files...)
	if paths := prints(t, "", "call", "entrypoint_paths_to", "name=migrate", "--repo", c.root); strings.Contains(paths, "get_total") {
		t.Errorf("start-up code is a route's:\n%s", paths)
	}
	source := string(txtar.Parse([]byte(frameworkCode)).Files[0].Data)
	for _, edit := range [][4]string{{"return 1", "return 5", "test_app", "POST /items"}, {"v.strip()", "v.upper()", "POST /items", "test_app"}} {
		c.write("app.py", strings.Replace(source, edit[0], edit[1], 1))
		if impact := prints(t, edit[2], "call", "change_impact", "--repo", c.root); strings.Contains(impact, edit[3]) {
			t.Errorf("%s affects %s:\n%s", edit[1], edit[3], impact)
		}
	}
}

const routedCode = `
-- views.py --
def home(request): pass
def cart(request): pass
-- urls.py --
from django.contrib.auth.decorators import login_required
from django.urls import path
import views
urlpatterns = [path("home/", views.home), path("cart/", views.cart)]
-- test_home.py --
def test_home(client): client.get("/home/")
-- test_cart.py --
def test_cart(client): client.get("/cart/")
`

func TestAChangedRouteAffectsTheTestsThatAskForIt(t *testing.T) {
	files := txtar.Parse([]byte(routedCode)).Files
	c := newCheckout(t, files...)
	for _, edit := range [][2]string{{`"cart/"`, `"basket/"`}, {"views.cart", "login_required(views.cart)"}, {"views.cart", "views.home"}} {
		c.write("urls.py", strings.Replace(string(files[1].Data), edit[0], edit[1], 1))
		listed := prints(t, "test_cart.py", "affected-tests", "--repo", c.root)
		if edit[1] != "views.home" && strings.Contains(listed, "test_home.py") {
			t.Errorf("%s affects another route's test:\n%s", edit[1], listed)
		}
	}
}

const guardedCode = `
-- app.py --
from fastapi import Depends, FastAPI
def shared(): return 1
def deep(): return shared()
def deeper(): return deep()
def guard(): return 2 + shared()
def timed(view):
    print(3)
    return view
app = FastAPI(dependencies=[Depends(guard)])
@app.get("/a")
@timed
def a(): return deeper()
-- test_direct.py --
from app import a
def test_direct(): a()
-- test_request.py --
def test_request(client): client.get("/a")
`

func TestAHandlerThatATestCallsRunsNoMiddlewareOfItsRouter(t *testing.T) {
	files := txtar.Parse([]byte(guardedCode)).Files
	c := newCheckout(t, files...)
	for name, edit := range map[string]struct {
		old, new string
		isDirect bool
	}{"guard": {"return 2", "return 5", false}, "shared": {"return 1", "return 5", true}, "timed": {"print(3)", "print(5)", true}} {
		c.write("app.py", strings.Replace(string(files[0].Data), edit.old, edit.new, 1))
		for _, args := range [][]string{{"affected-tests"}, {"call", "ancestors_of", "name=" + name}} {
			if got := prints(t, "test_request", append(args, "--repo", c.root)...); strings.Contains(got, "test_direct") != edit.isDirect {
				t.Errorf("%s of %s:\n%s", args, name, got)
			}
		}
	}
}

const basedCode = `
-- app.js --
import express from 'express'
function songs() { return 1 }
function albums() { return 2 }
export function build() {
  const app = express()
  app.get(process.env.BASE + '/songs', songs)
  app.get(process.env.BASE + '/albums', albums)
  return app
}
-- songs.test.js --
import request from 'supertest'
import { build } from './app.js'
it('lists', () => request(build()).get('/songs'))
-- albums.test.js --
import request from 'supertest'
import { build } from './app.js'
it('lists', () => request(build()).get('/albums'))
`

func TestRequestsDecideUnderABaseThatIsNotKnown(t *testing.T) {
	files := txtar.Parse([]byte(basedCode)).Files
	c := newCheckout(t, files...)
	c.write("app.js", strings.Replace(string(files[0].Data), "return 1", "return 5", 1))
	if got := prints(t, "songs.test.js", "affected-tests", "--repo", c.root); strings.Contains(got, "albums") {
		t.Errorf("a test that only registers the handler is selected:\n%s", got)
	}
}
