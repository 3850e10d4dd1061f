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
