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

const flaskApp = `import subprocess
from flask import Flask
app = Flask(__name__)

def shell(line):
    subprocess.run(line)

@app.get("/ping")
def ping():
    return "pong"
`

func TestDiffGates(t *testing.T) {
	isolate(t)
	root := repository(t, "app.py", flaskApp)
	git(t, root, "init")
	for i, text := range []string{
		flaskApp,
		strings.ReplaceAll(flaskApp, `"`, `'`),
		strings.Replace(flaskApp, `"pong"`, `shell("ping")`, 1),
		strings.Replace(flaskApp, `"pong"`, `shell("ping")`, 1) + "\n@app.post('/new')\ndef new(): pass\n",
	} {
		write(t, filepath.Join(root, "app.py"), text)
		git(t, root, "add", ".")
		git(t, root, "commit", "-m", fmt.Sprint(i))
	}
	for _, c := range []struct {
		before, after, gates string
		status               int
		says                 string
	}{
		{"HEAD~3", "HEAD~2", "new-entrypoint,new-sink-path", 0, "0 differences"},
		{"HEAD~2", "HEAD~1", "new-sink-path", 1, "=> exec: subprocess.run at app.py:6"},
		{"HEAD~2", "HEAD~1", "new-entrypoint", 0, "new paths to sinks 1"},
		{"HEAD~1", "HEAD~2", "new-sink-path", 0, "sinks no longer reachable 1"},
		{"HEAD~1", root, "new-sink-path", 0, "entrypoints added 1"},
		{"HEAD~1", root, "new-entrypoint", 1, "--fail-on: new-entrypoint (1)"},
		{"HEAD", "HEAD", "new-bug", 2, "pass any of new-entrypoint, new-sink-path, new-flow"},
		{"HEAD", "nowhere", "new-entrypoint", 2, `"nowhere" is not a folder`},
	} {
		stdout, stderr, status := run(t, "diff", c.before, c.after, "--repo", root, "--fail-on", c.gates)
		if status != c.status || !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("%v: status %d\n%s%s", c, status, stdout, stderr)
		}
	}
	if _, err := os.Stat(filepath.Join(root, ".trailmark")); err == nil {
		t.Error("diff wrote into the repository")
	}
}

func TestCallOpensTheSidesOfADiff(t *testing.T) {
	isolate(t)
	root := repository(t, "app.py", flaskApp)
	git(t, root, "init")
	git(t, root, "add", ".")
	git(t, root, "commit", "-m", "first")
	prints(t, "Scanned", "scan", root)
	write(t, filepath.Join(root, "new.py"), "def added(): pass\n")
	diff := func(before string, more ...string) []string {
		return append([]string{"call", "diff_graphs", "--repo", root, "before_session_id=" + before, "after_session_id=" + root}, more...)
	}
	prints(t, "new:added", diff("HEAD")...)
	prints(t, "new:added", diff(root)...) // since the snapshot
	_, rest, _ := strings.Cut(prints(t, "cursor=", diff("HEAD", "limit=1")...), "cursor=")
	cursor, _, _ := strings.Cut(rest, "\n")
	prints(t, "showing 2-", diff("HEAD", "cursor="+cursor)...)
	if _, stderr, status := run(t, diff("nowhere")...); status != 2 || !strings.Contains(stderr, `before_session_id: "nowhere" is not a folder`) {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestEntrypointsAndAugment(t *testing.T) {
	home := isolate(t)
	root := repository(t, "app.py", flaskApp)
	prints(t, "GET /ping  app:ping", "entrypoints", root)
	prints(t, `"trust_level": "untrusted_external"`, "entrypoints", root, "--json")

	args := []string{"augment", root}
	for _, line := range []int{6, 10} { // two files of one tool, as an editor on Windows saves them
		path := filepath.Join(home, fmt.Sprintf("report %d.sarif", line))
		write(t, path, fmt.Sprintf("\ufeff"+`{"runs":[{"results":[{"locations":[{"physicalLocation":{"artifactLocation":{"uri":"app.py"},"region":{"startLine":%d}}}]}]}]}`+"\r\n", line))
		args = append(args, "--sarif", path)
	}
	prints(t, "1 matched", args...)
	prints(t, "2 nodes with findings", "call", "findings", "--repo", root)
}

// TestAcknowledgedNotesSurviveKills kills writers at random moments, while others go on.
func TestAcknowledgedNotesSurviveKills(t *testing.T) {
	isolate(t)
	root := repository(t, "app.go", goApp)
	annotate := func(text string) *exec.Cmd {
		return exec.Command(binary, "call", "annotate_node", "name=save", "kind=finding", "description="+text, "--repo", root)
	}
	started := time.Now()
	if err := annotate("<first>").Run(); err != nil {
		t.Fatal(err)
	}
	span, r, acknowledged := 2*time.Since(started), rand.New(rand.NewPCG(1, 1)), []string{"<first>"}
	for i := range 15 {
		var outputs [2]strings.Builder
		var writers [2]*exec.Cmd
		for j := range writers {
			writers[j] = annotate(fmt.Sprintf("<%d.%d>", i, j))
			if writers[j].Stdout = &outputs[j]; writers[j].Start() != nil {
				t.Fatal("a writer did not start")
			}
		}
		time.Sleep(time.Duration(r.Int64N(int64(span))))
		_ = writers[0].Process.Kill() // it may have ended
		for j, writer := range writers {
			if err := writer.Wait(); j == 1 && err != nil {
				t.Fatalf("the writer that was spared failed: %v", err)
			}
			if strings.Contains(outputs[j].String(), "annotated") {
				acknowledged = append(acknowledged, fmt.Sprintf("<%d.%d>", i, j))
			}
		}
	}
	prints(t, "Scanned", "scan", root, "--rescan")
	notes := prints(t, "<first>", "call", "annotations_of", "name=save", "--repo", root)
	for _, text := range acknowledged {
		if !strings.Contains(notes, text) {
			t.Errorf("%s was lost", text)
		}
	}
}
