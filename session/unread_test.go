package session

import (
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session/config"
)

// In each program, a line with SPOT is where a handler gets a dangerous call.
var breakable = []struct {
	file, call string
	imports    int // how many lines they take
	text       string
}{
	{"app.py", "os.system(name)", 2, `import os
from flask import Flask
app = Flask(__name__)

@app.route("/a")
def a(name):
    if name:
        log(name, [1, 2])
    SPOT
    return "a"

def log(name, more):
    print(name)

@app.route("/b")
def b(name):
    size = len(name)
    SPOT
    return {"size": size}
`},
	{"app.js", "eval(req.body)", 1, `const express = require("express")
const app = express()

function a(req, res) {
  if (req.body) {
    log(req, [1, 2])
  }
  SPOT
  res.send("a")
}

function log(req, more) {
  console.log(req)
}

app.get("/a", a)
app.get("/b", (req, res) => {
  const size = req.body.length
  SPOT
  res.send({ size })
})
`},
	{"app.go", "exec.Command(r.Host)", 6, `package app

import (
	"net/http"
	"os/exec"
)

func init() {
	http.HandleFunc("/a", a)
	http.HandleFunc("/b", b)
}

func a(w http.ResponseWriter, r *http.Request) {
	if r.Host != "" {
		println(r, []int{1, 2})
	}
	SPOT
}

func b(w http.ResponseWriter, r *http.Request) {
	size := len(r.Host)
	SPOT
	println(size)
}
`},
}

// TestOldSyntaxErrorsHideNoChange breaks a file on both sides, and adds a dangerous call to a
// handler. The call must be a new path, or the file be named as unread, unless the error costs the route itself.
func TestOldSyntaxErrorsHideNoChange(t *testing.T) {
	state := func(name, text string) *State {
		files := fstest.MapFS{name: {Data: []byte(text)}}
		result, err := parse.Scan(t.Context(), files, parse.Options{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return newState(workspaceKey{}, result, config.Files{}, func() (fs.FS, func(), error) { return files, func() {}, nil }, time.Time{})
	}
	junk := []string{"x = (", "x = [", "x = {", ")", "}", "x = = 1", `x = "`, "if", "f(1,, 2)", "@", "x = `"}
	read, unread := 0, 0
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 5))
		p := breakable[seed%3]
		lines := strings.Split(p.text, "\n")
		at := p.imports + r.IntN(len(lines)-p.imports)
		indent := lines[at][:len(lines[at])-len(strings.TrimLeft(lines[at], " \t"))]
		parts := strings.Split(strings.Join(slices.Insert(lines, at, indent+junk[r.IntN(len(junk))]), "\n"), "SPOT")
		spots := []string{"size = 1", "size = 1"}
		before := state(p.file, parts[0]+spots[0]+parts[1]+spots[1]+parts[2])
		if len(before.result.Graph.Diagnostics()) == 0 {
			continue
		}
		handler := r.IntN(2)
		spots[handler] = p.call
		text := parts[0] + spots[0] + parts[1] + spots[1] + parts[2]
		c, err := Compare(t.Context(), before, state(p.file, text))
		switch {
		case err != nil:
			t.Fatal(err)
		case len(c.Unread) > 0:
			unread++
		case c.Exposure().FromOutside > 0:
			read++
		case len(c.After.Sinks()) == 1 && !slices.ContainsFunc(c.After.Entrypoints(), func(e graph.Entrypoint) bool { return e.Path == []string{"/a", "/b"}[handler] }):
			if len(c.Notices) == 0 {
				t.Errorf("seed %d: nothing says that a route may be missing", seed)
			}
		default:
			t.Errorf("seed %d: the call passes, with %d sinks and %v, in\n%s", seed, len(c.After.Sinks()), c.After.Diagnostics(), text)
		}
	}
	if read < unread {
		t.Errorf("%d changes were read, and %d not", read, unread)
	}
}
