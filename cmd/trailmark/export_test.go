package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestExportGoesOnAfterAFailure(t *testing.T) {
	isolate(t)
	good, empty, out := repository(t, "app.py", pythonApp), t.TempDir(), filepath.Join(t.TempDir(), "org")
	arguments := []string{"export", empty, good, "--name", "empty", "--name", "good", "--out", out}
	stdout, stderr, status := run(t, arguments...)
	if status != exitError || stdout != "good: exported, 1 file\n" || !strings.Contains(stderr, "empty: ") || !strings.Contains(stderr, "1 of 2") {
		t.Errorf("status %d, and\n%s%s", status, stdout, stderr)
	}
	if stdout, _, _ = run(t, append(arguments, "--json")...); !strings.Contains(stdout, `"status": "unchanged"`) || !strings.Contains(stdout, `"status": "failed"`) {
		t.Errorf("the second export printed %s", stdout)
	}
	if countFiles(t, good) != 1 {
		t.Error("the export wrote into the repository")
	}
	other := filepath.Join(t.TempDir(), "other")
	if _, stderr, status = run(t, "export", empty, good, "--name", "a", "--name", "a", "--out", other); status != exitError || !strings.Contains(stderr, "same name") {
		t.Errorf("two of one name gave status %d, and %s", status, stderr)
	}
	if _, err := os.Stat(other); err == nil {
		t.Error("an export that was refused wrote something")
	}
}

// TestExportIsKilled kills exports once they have begun to write. Each version names all its functions after itself.
func TestExportIsKilled(t *testing.T) {
	if _, err := exec.LookPath("duckdb"); err != nil {
		t.Skip("duckdb is not on PATH")
	}
	isolate(t)
	root, out, random := repository(t, "app.py", ""), t.TempDir(), rand.New(rand.NewPCG(1, 2))
	edit := func(version int) {
		source := "import os\nfrom flask import Flask, request\napp = Flask(__name__)\n"
		for i := range 300 {
			source += fmt.Sprintf("@app.get('/r%d')\ndef v%d_%d(): os.system(request.args['a'])\n", i, version, i)
		}
		write(t, filepath.Join(root, "app.py"), source)
	}
	files := func() []string {
		names, _ := filepath.Glob(filepath.Join(out, "*/repo=*/*"))
		return names
	}
	const query = `SELECT count(DISTINCT split_part(id, '_', 1)), count(DISTINCT id), count(*) FROM (
		SELECT id FROM nodes UNION ALL SELECT target FROM edges UNION ALL SELECT node_id FROM entrypoints UNION ALL SELECT node_id FROM provides
		UNION ALL SELECT node_id FROM needs UNION ALL SELECT node_id FROM reaches UNION ALL SELECT sink.node_id FROM flows) WHERE id LIKE 'app:v%'`
	seen := func() string {
		cmd := exec.Command("duckdb", "-init", "views.sql", "-bail", "-csv", "-noheader", "-c", query)
		cmd.Dir = out
		rows, err := cmd.Output()
		check(t, err)
		return string(rows)
	}
	edit(0)
	prints(t, "exported", "export", root, "--out", out)
	whole, tidy, interrupted := seen(), len(files()), 0
	if !strings.HasPrefix(whole, "1,300,") {
		t.Fatalf("a whole export has %s", whole)
	}
	for version := 1; version <= 8 || interrupted == 0 && version <= 100; version++ {
		edit(version)
		before, ended := len(files()), make(chan error, 1)
		cmd := exec.Command(binary, "export", root, "--out", out)
		check(t, cmd.Start())
		go func() { ended <- cmd.Wait() }()
		for enough := before + 1 + random.IntN(tidy); len(files()) < enough && len(ended) == 0; {
			time.Sleep(100 * time.Microsecond)
		}
		_ = cmd.Process.Kill()
		if <-ended; len(files()) > tidy {
			interrupted++
		}
		if got := seen(); got != whole {
			t.Fatalf("after kill %d the views have %s; want %s", version, got, whole)
		}
	}
	if prints(t, "1 file", "export", root, "--out", out); interrupted == 0 || len(files()) != tidy || seen() != whole {
		t.Errorf("%d kills came while it wrote, and the next export left %v", interrupted, files())
	}
}
