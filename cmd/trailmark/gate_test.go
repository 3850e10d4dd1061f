package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// checkout is a git work tree that a test changes, and puts through the gate.
type checkout struct {
	t    *testing.T
	root string
}

func newCheckout(t *testing.T, files ...txtar.File) checkout {
	c := checkout{t, repository(t, "README", "")}
	c.git("init", "-b", "main")
	for _, f := range files {
		c.write(f.Name, string(f.Data))
	}
	c.commit()
	return c
}

func (c checkout) git(args ...string) string { return git(c.t, c.root, args...) }

func (c checkout) commit() {
	c.git("add", "-A")
	c.git("commit", "--allow-empty", "-m", "change")
}

func (c checkout) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// path returns where a file goes, with its folder made.
func (c checkout) path(name string) string {
	name = filepath.Join(c.root, name)
	c.must(os.MkdirAll(filepath.Dir(name), 0o755))
	return name
}

func (c checkout) write(name, text string) { write(c.t, c.path(name), text) }

// apply makes one edit of a case. See testdata/gate.txtar.
func (c checkout) apply(words []string) {
	read := func() string {
		text, err := os.ReadFile(c.path(words[1]))
		c.must(err)
		return string(text)
	}
	switch words[0] {
	case "write":
		c.write(words[1], words[2])
	case "append":
		c.write(words[1], read()+words[2])
	case "repeat":
		count, err := strconv.Atoi(words[3])
		c.must(err)
		c.write(words[1], strings.Repeat(words[2], count))
	case "edit":
		if !strings.Contains(read(), words[2]) {
			c.t.Fatalf("%s lacks %q", words[1], words[2])
		}
		c.write(words[1], strings.ReplaceAll(read(), words[2], words[3]))
	case "copy":
		c.write(words[2], read())
	case "move":
		c.must(os.Rename(c.path(words[1]), c.path(words[2])))
	case "remove":
		c.must(os.RemoveAll(c.path(words[1])))
	case "link":
		c.must(os.Symlink(words[2], c.path(words[1])))
	case "commit":
		c.commit()
	default:
		c.t.Fatalf("unknown edit %q", words)
	}
}

// gate checks the status of a diff under both rules, and what it says. A leading ! negates.
func (c checkout) gate(args string, status int, says ...string) {
	c.t.Helper()
	stdout, stderr, got := run(c.t, append([]string{"diff", "--repo", c.root, "--fail-on", "new-entrypoint,new-sink-path"}, strings.Fields(args)...)...)
	if got != status {
		c.t.Errorf("diff %s: status %d, not %d\n%s%s", args, got, status, stdout, stderr)
	}
	for _, text := range says {
		if text, negated := strings.CutPrefix(text, "!"); strings.Contains(stdout+stderr, text) == negated {
			c.t.Errorf("diff %s: %q is not as wanted (%v) in\n%s%s", args, text, !negated, stdout, stderr)
		}
	}
}

// export returns a plain folder with the files of a revision.
func (c checkout) export(revision string) string {
	dir := c.t.TempDir()
	c.git("clone", "-q", "--shared", ".", dir)
	git(c.t, dir, "checkout", "-q", revision)
	c.must(os.RemoveAll(filepath.Join(dir, ".git")))
	return dir
}

func TestGateVerdicts(t *testing.T) {
	isolate(t)
	a, err := txtar.ParseFile("testdata/gate.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range strings.Split(strings.TrimSpace(string(a.Comment)), "\n\n")[1:] {
		lines := strings.Split(block, "\n")
		project, name, _ := strings.Cut(lines[0], ": ")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var files []txtar.File
			for _, f := range a.Files {
				if name, ok := strings.CutPrefix(f.Name, project+"/"); ok {
					files = append(files, txtar.File{Name: name, Data: f.Data})
				}
			}
			c := newCheckout(t, files...)
			for _, line := range lines[1:] {
				words := strings.Split(strings.NewReplacer(`\n`, "\n", `\0`, "\x00").Replace(line), " | ")
				verdict, flags, _ := strings.Cut(words[0], " ")
				status, err := strconv.Atoi(verdict)
				if err != nil {
					c.apply(words)
					continue
				}
				c.git("add", "-A")
				sides := "HEAD " + c.root
				if rest, all := strings.CutPrefix(flags, "everywhere"); all {
					flags = rest
					c.commit()
					c.gate("HEAD~1 HEAD "+flags, status, words[1:]...)
					c.gate(c.export("HEAD~1")+" "+c.export("HEAD")+" "+flags, status, words[1:]...)
					c.git("reset", "--soft", "HEAD~1")
				}
				c.gate(sides+" "+flags, status, words[1:]...)
			}
		})
	}
}

func flaskCheckout(t *testing.T) checkout {
	isolate(t)
	return newCheckout(t, txtar.File{Name: "svc/app.py", Data: []byte(flaskApp)}, txtar.File{Name: "lib/util.py", Data: []byte("def util(): pass\n")})
}

var injected = strings.Replace(flaskApp, `"pong"`, `shell("ping")`, 1)

func TestDiffTakesTheMergeBase(t *testing.T) {
	c := flaskCheckout(t)
	c.write("svc/app.py", injected)
	c.commit()
	c.git("branch", "topic")
	c.write("svc/app.py", flaskApp)
	c.commit()
	c.git("checkout", "topic")
	c.write("lib/util.py", "def util(): pass # a comment\n")
	c.commit()
	c.gate("main HEAD", 1)
	c.gate("main..HEAD", 1)
	c.gate("main..", 1)
	c.gate("../main", 2, "BASE...AFTER")
	c.gate("main...HEAD", 0, "0 differences")
	c.gate("main...", 0, "0 differences")
	c.gate("main...HEAD "+c.root, 0, "0 differences")
	c.gate("topic...main", 0, "sinks no longer reachable 1")
	c.gate("main", 2, "BASE...AFTER")
}

func TestDiffRefusesAnAmbiguousSide(t *testing.T) {
	c := flaskCheckout(t)
	c.git("checkout", "-b", "lib")
	c.write("svc/app.py", injected)
	c.commit()
	t.Chdir(c.root)
	const advice = "write ./lib for the folder, or refs/heads/lib for the revision"
	c.gate("main lib", 2, advice)
	c.gate("main refs/heads/lib", 1)
	c.gate("main...lib", 1)
	c.gate("./lib ./lib", 0)
	if _, stderr, status := run(t, "call", "diff_graphs", "before_session_id=main", "after_session_id=lib"); status != 2 || !strings.Contains(stderr, advice) {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestWhatGitLeavesOutIsNoChange(t *testing.T) {
	c := flaskCheckout(t)
	c.write(".trailmark/entrypoints.toml", "[[entrypoint]]\nnode = 'lib.util:util'\n")
	c.commit()
	c.git("sparse-checkout", "set", "lib")
	ignore := filepath.Join(t.TempDir(), "ignore")
	write(t, ignore, "scratch/\n")
	c.git("config", "core.excludesFile", ignore)
	c.write("lib/scratch/app.py", injected)
	c.write("lib/node_modules/installed/index.js", "eval(1)\n")
	c.gate("HEAD "+c.root, 0, "0 differences")
	prints(t, "0 definitions changed", "call", "change_impact", "--repo", c.root)
	c.write("lib/util.py", "from svc.app import shell\ndef util(): shell('x')\n")
	c.gate("HEAD "+c.root, 1, "svc/app.py:6: subprocess.run(line)")
}

func TestGateNamesMissingObjects(t *testing.T) {
	c := flaskCheckout(t)
	c.write("svc/app.py", injected)
	c.commit()
	c.write("lib/util.py", "def other(): pass\n")
	c.commit()
	c.write("svc/app.py", flaskApp)
	c.commit()
	id := strings.TrimSpace(c.git("rev-parse", "HEAD~1:svc/app.py"))
	c.must(os.Remove(filepath.Join(c.root, ".git/objects", id[:2], id[2:])))
	c.gate("HEAD~3 HEAD~2", 2, "svc/app.py (after): unreadable", id)
	c.gate("HEAD~2 HEAD~1", 0, "!not read")
	c.gate("HEAD~1 HEAD", 2, "svc/app.py (before): unreadable")
	prints(t, "svc/app.py (before): unreadable", "call", "change_impact", "base=HEAD~1", "--repo", c.root)

	var answer struct {
		Diff struct{ Unread []map[string]string }
	}
	c.must(json.Unmarshal([]byte(prints(t, "unread", "diff", "HEAD~3", "HEAD~2", "--json", "--repo", c.root)), &answer))
	if u := answer.Diff.Unread; len(u) != 1 || fmt.Sprint(u[0]["file_path"], " ", u[0]["reason"], " ", u[0]["side"]) != "svc/app.py unreadable after" {
		t.Errorf("unread is %v", u)
	}
}

func TestGateNamesChangedSubmodules(t *testing.T) {
	c := flaskCheckout(t)
	library := newCheckout(t, txtar.File{Name: "h.py", Data: []byte("def go(c): pass\n")})
	c.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "sm")
	c.commit()
	c.gate("HEAD~1 HEAD", 2, "sm/ (after): submodule changed [added at")
	c.gate("HEAD "+c.root, 0, "0 differences")
	c.gate(c.root+" HEAD", 0, "0 differences")
	inner := checkout{t, filepath.Join(c.root, "sm")}
	inner.write("h.py", "import os\ndef go(c): os.system(c)\n")
	c.gate("HEAD "+c.root, 2, "h.py has changes that are not committed")
	inner.commit()
	c.gate("HEAD "+c.root, 2, "submodule changed [from")
	c.commit()
	c.gate("HEAD~1 HEAD", 2, "submodule changed [from")
	c.gate("HEAD~1 HEAD --allow-unread sm", 0, "submodule changed")

	// Files that take a submodule's place are read.
	c.git("rm", "-f", "sm")
	c.write("sm/app.py", injected)
	c.commit()
	c.gate("HEAD~1 HEAD", 1, "sm.app:ping", "!not read")
}

func TestPlainFolderCannotIgnoreItsOwnChange(t *testing.T) {
	c := flaskCheckout(t)
	c.write(".gitignore", "build/\n")
	c.commit()
	later := checkout{t, c.export("HEAD")}
	later.write("build/app.py", injected)
	c.gate(c.export("HEAD")+" "+later.root, 0, "0 differences")
	later.write(".gitignore", "build/\nnew/\n")
	later.write("new/app.py", injected)
	c.gate(c.export("HEAD")+" "+later.root, 1, "new.app:ping", "!build.app")
}

func TestToolsReadVendoredChanges(t *testing.T) {
	c := flaskCheckout(t)
	c.write("Gemfile", "")
	c.write("vendor/h.py", "def go(c): pass\n")
	c.write("vendor/same.py", "def same(): pass\n")
	c.write("svc/app.py", "from vendor.h import go\n"+strings.Replace(flaskApp, `"pong"`, "go(1)", 1))
	c.write("broken.py", "def old(:\n    pass\n\ndef sound():\n    return 1\n")
	c.commit()
	c.write("vendor/h.py", "import os\ndef go(c): os.system(c)\n")
	c.write("broken.py", "def old(:\n    pass\n\ndef sound():\n    return 2\n")
	prints(t, "Scanned", "scan", c.root) // so that the graph is restored, without facts
	for _, args := range [][]string{
		{"change_impact"}, {"change_impact", "--with", repository(t, "app.go", goApp)},
		{"diff_graphs", "before_session_id=HEAD", "after_session_id=" + c.root},
	} {
		out := prints(t, "vendor/h.py:2: def go(c): os.system(c)", append([]string{"call", "--repo", c.root}, args...)...)
		if strings.Contains(out, "vendor.same") || strings.Contains(out, "not read") {
			t.Errorf("%v shows what did not change:\n%s", args, out)
		}
	}
}
