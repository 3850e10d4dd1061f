package export_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/export"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

const shop = `import os, requests
from flask import Flask, request
app = Flask(__name__)
def run(line): os.system(line)
@app.get("/run")
def handler(): run(request.args["line"])
`

func small(t *testing.T) *organisation {
	return unpack(t, &txtar.Archive{Files: []txtar.File{{Name: "shop/app.py", Data: []byte(shop)}}})
}

func (o *organisation) files() (names []string) {
	o.check(filepath.WalkDir(o.out, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, path)
		}
		return err
	}))
	return names
}

func (o *organisation) git(name string, args ...string) {
	cmd := exec.CommandContext(o.Context(), "git", append([]string{"-C", filepath.Join(o.root, name), "-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		o.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (o *organisation) commit(name, origin string) {
	o.git(name, "init", "-q")
	o.git(name, "remote", "add", "origin", origin)
	o.git(name, "add", ".")
	o.git(name, "commit", "-qm", "Start")
}

func TestTables(t *testing.T) {
	o := small(t).exportAll()
	o.expect("SELECT repo, commit, languages, schema_version, trailmark_version, files, skipped_files FROM repos", "shop | NULL | [python] | 1 | test | 1 | 0")
	o.expect("SELECT id, name, kind, file_path, start_line, end_line, complexity, is_test FROM nodes WHERE name IN ('run', 'system') ORDER BY id", `
app:run | run | function | app.py | 4 | 4 | 1 | false
proxy.external:os.system | system | proxy | NULL | NULL | NULL | NULL | false`)
	o.expect("SELECT source, target, kind, confidence, file_path, line FROM edges WHERE target = 'app:run' ORDER BY kind", `
app:handler | app:run | calls | certain | app.py | 6
app | app:run | contains | certain | app.py | NULL`)
	o.expect("SELECT node_id, kind, trust_level, method, path FROM entrypoints", "app:handler | api | untrusted_external | GET | /run")
	o.expect("SELECT node_id, via FROM reaches WHERE key = 'os.system'", "app:handler | import")
	o.expect("SELECT class, cwe, entrypoints[1].routes, source.location.start_line, sink.text, len(trace) > 1 FROM flows", "exec | 78 | GET /run | 6 | def run(line): os.system(line) | true")
	o.expect("SELECT count(*) FROM failures", "0")
}

func TestKeysGiveCandidates(t *testing.T) {
	for file, want := range map[string]string{
		"python":   "app/main:made -> lib/paykit.client:Client.charge",
		"routes":   "web/api:literal -> users/app:by_number",
		"messages": "orders/paid:paid -> mailer/main:anyOrder",
	} {
		o := unpack(t, read(t, "testdata/links/"+file+".txtar")).exportAll()
		candidates := o.ask("SELECT n.repo || '/' || n.node_id || ' -> ' || p.repo || '/' || p.node_id FROM needs n JOIN provides p USING (via, key)")
		if !slices.Contains(strings.Split(candidates, "\n"), want) {
			t.Errorf("no candidate is %s:\n%s", want, candidates)
		}
	}
}

func TestAgain(t *testing.T) {
	o := small(t)
	o.commit("shop", "https://example.com/acme/shop")
	o.exportAll()
	count := len(o.files())
	for _, step := range []struct {
		what   string
		change func()
	}{
		{"an edit", func() { o.put("shop/app.py", strings.ReplaceAll(shop, "handler", "handled")) }},
		{"a new file", func() { o.put("shop/more.py", "def more(): ...\n") }},
		{"a file that is left out", func() { o.put("shop/script.lua", "print(1)\n") }},
		{"configuration", func() { o.put("shop/.trailmark/flows.toml", "[[sanitizer]]\nname = \"app:run\"\n") }},
		{"a commit", func() { o.git("shop", "commit", "-qm", "Nothing", "--allow-empty") }},
		{"another version", func() { o.config.Version = "next" }},
		{"another language", func() { o.config.Options.Language = "python" }},
		{"a lost table", func() { o.check(os.RemoveAll(filepath.Join(o.out, "edges"))) }},
		{"a broken head", func() {
			o.check(os.WriteFile(filepath.Join(o.out, "repos/repo=shop/repo.parquet"), []byte("PAR1"), 0o644))
		}},
	} {
		if !o.export("shop").Unchanged {
			t.Errorf("it was exported again before %s", step.what)
		}
		if step.change(); o.export("shop").Unchanged || len(o.files()) != count {
			t.Errorf("after %s it was skipped, or left %d files of %d", step.what, len(o.files()), count)
		}
	}
	o.expect("SELECT node_id FROM entrypoints", "app:handled")
	o.expect("SELECT length(commit), origin FROM repos", "40 | example.com/acme/shop")
}

func TestFailureKeepsOldRows(t *testing.T) {
	o := small(t).exportAll()
	o.check(os.Remove(filepath.Join(o.root, "shop/app.py")))
	if _, err := o.try(o.source("shop")); err == nil {
		t.Fatal("a folder without code was exported")
	}
	o.expect("SELECT repo, error LIKE '%no source files%', (SELECT node_id FROM entrypoints) FROM failures", "shop | true | app:handler")
	o.put("shop/app.py", shop)
	o.exportAll().expect("SELECT count(*) FROM failures", "0")
}

// TestNoMix makes each state that a kill can leave: any of the new files without the new head, or any of the old with it.
func TestNoMix(t *testing.T) {
	o := small(t).exportAll()
	saved := func() map[string][]byte {
		contents := map[string][]byte{}
		for _, name := range o.files() {
			content, err := os.ReadFile(name)
			o.check(err)
			contents[name] = content
		}
		return contents
	}
	const everything = "SELECT * FROM nodes; SELECT * FROM edges; SELECT * FROM entrypoints; SELECT * FROM provides; SELECT * FROM needs; SELECT * FROM reaches; SELECT * FROM flows"
	ask := func() string { return strings.Join(slices.Sorted(strings.SplitSeq(o.ask(everything), "\n")), "\n") }
	old, before := saved(), ask()
	o.put("shop/app.py", strings.ReplaceAll(shop, "run", "start"))
	o.exportAll()
	fresh, head := saved(), filepath.Join(o.out, "repos/repo=shop/repo.parquet")
	want := ask()
	for name, content := range old {
		o.check(os.WriteFile(name, content, 0o644))
	}
	o.check(os.WriteFile(filepath.Join(o.out, "nodes/repo=shop/.writing-1"), []byte("PAR1"), 0o644))
	if got := ask(); got != before || before == want {
		t.Errorf("under the old head the views have\n%s\nwant\n%s", got, before)
	}
	o.check(os.WriteFile(head, fresh[head], 0o644))
	if got := ask(); got != want {
		t.Errorf("under the new head the views have\n%s\nwant\n%s", got, want)
	}
	if !o.export("shop").Unchanged || len(o.files()) != len(fresh) {
		t.Errorf("the next export left %v", o.files())
	}
}

func TestWritersTakeTurns(t *testing.T) {
	o := small(t)
	var writers sync.WaitGroup
	for i := range 4 {
		o.put(fmt.Sprint("v", i, "/app.py"), strings.ReplaceAll(shop, "handler", fmt.Sprint("handler", i)))
		writers.Go(func() {
			if _, err := o.try(export.Source{Path: filepath.Join(o.root, fmt.Sprint("v", i)), Name: "shop"}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	o.expect("SELECT count(*) FROM entrypoints e JOIN nodes n ON n.id = e.node_id JOIN flows f ON f.source.node_id = n.id", "1")
}

func TestOddNames(t *testing.T) {
	o := small(t)
	names := []string{"..", "007", "2024-01-01", "NULL", "__HIVE_DEFAULT_PARTITION__", "a b+c", "a%2Fb", "a/../b=c", "it's *[x]?", "naïve ☃", "null"}
	for _, name := range names {
		_, err := o.try(export.Source{Path: filepath.Join(o.root, "shop"), Name: name})
		o.check(err)
	}
	o.expect("SELECT repo FROM entrypoints ORDER BY repo", strings.Join(names, "\n"))
}

func TestSources(t *testing.T) {
	o := small(t)
	o.put("other/Shop/app.py", shop)
	first, second := filepath.Join(o.root, "shop"), filepath.Join(o.root, "other/Shop")
	for _, c := range []struct {
		paths, names []string
		want         string
	}{
		{[]string{first + "/", first + "/."}, nil, "shop"},
		{[]string{first, second}, []string{"a", "b"}, "a b"},
		{[]string{first, second}, nil, "same name"},
		{[]string{first, second}, []string{"a"}, "once for each"},
		{[]string{first}, []string{" "}, "empty"},
		{[]string{first}, []string{"\xff"}, "not UTF-8"},
		{[]string{first}, []string{strings.Repeat("a", 300)}, "too long"},
	} {
		sources, err := export.Sources(c.paths, c.names)
		var names []string
		for _, s := range sources {
			names = append(names, s.Name)
		}
		if got := strings.Join(names, " "); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%v named %q gave %q and %v; want %q", c.paths, c.names, got, err, c.want)
		}
	}
}

func TestNameOfAnotherOrigin(t *testing.T) {
	o := small(t)
	o.put("other/shop/main.py", "def main(): ...\n")
	o.commit("shop", "https://example.com/acme/shop")
	o.commit("other/shop", "https://example.com/rival/shop")
	o.export("shop")
	rival := export.Source{Path: filepath.Join(o.root, "other/shop"), Name: "shop"}
	if _, err := o.try(rival); err == nil || !strings.Contains(err.Error(), "acme/shop") {
		t.Errorf("the rows of another repository were replaced: %v", err)
	}
	rival.IsNamed = true
	_, err := o.try(rival)
	o.check(err)
	o.expect("SELECT DISTINCT file_path FROM nodes", "main.py")
}

func TestUsersViewsAreKept(t *testing.T) {
	o := small(t)
	o.put("mine/views.sql", "CREATE VIEW mine AS SELECT 1;")
	if _, err := export.Open(t.Context(), filepath.Join(o.root, "mine"), o.config); err == nil || !strings.Contains(err.Error(), "views.sql") {
		t.Errorf("a user's file was not refused: %v", err)
	}
}

func TestNoTextLeaves(t *testing.T) {
	o := small(t)
	o.config.Mask = secret.NewMask("canary-token")
	o.put("shop/more.py", `import os, requests
from app import app, request
KEY = "canary constant"
@app.get("/more")
def more(flag="canary default"):
    """canary docstring"""
    line = request.args["line"]
    if line != "canary guard" and "x" not in line:
        passed = line + "canary step"
        os.system(passed + "canary-token")
    requests.get("https://user:canary@api.example.com/a?key=canary")
    unknown["canary key"].save("canary argument")
`)
	o.commit("shop", "https://user:canary@example.com/acme/shop")
	o.exportAll()
	all := o.ask("FROM repos; FROM nodes; FROM edges; FROM entrypoints; FROM provides; FROM needs; FROM aliases; FROM reaches; FROM flows; FROM declared")
	for line := range strings.Lines(all) {
		if strings.Contains(line, "canary") {
			t.Errorf("exported: %s", line)
		}
	}
	o.expect("SELECT sink.text FROM flows WHERE sink.node_id = 'more:more'", `os.system(passed + "************")`)
}

func TestBytesThatAreNoText(t *testing.T) {
	o := small(t)
	o.put("shop/caf\xe9.py", "import requests\ndef get(): requests.get('/caf\\xe9/caf\xe9')\n")
	o.put("shop/main.go", "package main\n\nimport \"net/http\"\n\nfunc main() { http.HandleFunc(\"/\\xff\", func(http.ResponseWriter, *http.Request) { http.Get(\"/a/\\xfe\") }) }\n")
	o.exportAll().expect("SELECT count(*) > 0 FROM (FROM nodes UNION ALL BY NAME FROM needs UNION ALL BY NAME FROM provides UNION ALL BY NAME FROM entrypoints) t WHERE t::VARCHAR LIKE '%\uFFFD%'", "true")
}

func TestBoundsAreSaid(t *testing.T) {
	var classes, routes bytes.Buffer
	classes.WriteString("class Base:\n")
	routes.WriteString("import lib\nfrom flask import Flask\napp = Flask(__name__)\ndef shared():\n")
	for i := range 1600 {
		if fmt.Fprintf(&routes, "    lib.f%d()\n", i); i < 400 {
			fmt.Fprintf(&classes, "    def m%d(self): ...\n", i)
		}
	}
	for i := range 1600 {
		if fmt.Fprintf(&routes, "@app.get('/r%d')\ndef r%d(): shared()\n", i, i); i < 400 {
			fmt.Fprintf(&classes, "class C%d(Base): ...\n", i)
		}
	}
	o := small(t)
	o.put("wide/paykit/__init__.py", classes.String())
	o.put("wide/app.py", routes.String())
	warnings := strings.Join(o.export("wide").Warnings, "\n")
	if !strings.Contains(warnings, "provides: too many") || !strings.Contains(warnings, "of 1600 entrypoints have none") {
		t.Errorf("the warnings are %q", warnings)
	}
	o.expect("SELECT count(*) FROM provides WHERE name LIKE 'paykit.Base.%' OR name = 'paykit.C399' AND role = 'type'", "401")
}
