//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Each script spoils a repository, which has one commit and a snapshot. It runs in the root,
// beside the folder "outside"; $snapshot is the snapshot's folder.
var spoilers = map[string]string{
	"an edited snapshot": `for f in "$snapshot"/*; do sed s/Start/Forged/g "$f" >../x; mv ../x "$f"; done
		cp -r "$snapshot" .trailmark/snapshots/99990101T000000.000000Z`,
	"a forged binary among the notes": `cp -r "$snapshot" .trailmark/snapshots/99990101T000000.000000Z
		echo '{"schema_version":1,"revision":"r","artifact_revision":"r","augmentations":["binary:k"],
			"artifacts":[{"key":"k","functions":[{"name":"Forged","source_symbol":"save"}],"calls":[]}]}' >.trailmark/snapshots/99990101T000000.000000Z/notes.json`,
	"links in a snapshot":      `for f in "$snapshot"/* "$snapshot"/notes.json; do ln -sf "$PWD/../outside/secret.go" "$f"; done`,
	"pipes in a snapshot":      `for f in "$snapshot"/* "$snapshot"/notes.json; do rm -f "$f"; mkfifo "$f"; done`,
	"a link for a snapshot":    `ln -s "$PWD/../outside" .trailmark/snapshots/99990101T000000.000000Z; ln -s "$PWD/../outside" .trailmark/snapshots/.tmp-20000101T000000.000000Z`,
	"a link for .trailmark":    `rm -r .trailmark; ln -s ../outside .trailmark`,
	"a pipe for .trailmark":    `rm -r .trailmark; mkfifo .trailmark`,
	"a link for snapshots":     `rm -r .trailmark/snapshots; ln -s ../../outside .trailmark/snapshots`,
	"links for settings":       `for f in .trailmark/links.toml .trailmark/entrypoints.toml .trailmark/.gitignore .trailmarkignore .gitignore go.mod; do ln -sf "$PWD/../outside/secret.go" $f; done`,
	"pipes for settings":       `rm .trailmark/.gitignore; mkfifo .trailmark/links.toml .trailmark/entrypoints.toml .trailmark/.gitignore .trailmarkignore .gitignore .gitmodules go.mod pipe.go`,
	"links out and in circles": `ln -s ../outside out; ln -s ../outside/secret.go s.go; ln -s . here; ln -s a.go b.go; ln -s b.go a.go; echo '!*' >.trailmarkignore`,
	"pipes in git":             `mkdir -p .git/info .git/objects/info; for f in index config packed-refs shallow info/exclude objects/info/alternates objects/pack; do rm -rf .git/$f; mkfifo .git/$f; done; echo app.x >.gitignore; mkdir app.x`,
	"commands in git's config": `run="touch $PWD/../outside/ran"; echo '* filter=x diff=x' >.gitattributes
		for key in core.fsmonitor core.pager core.sshCommand core.alternateRefsCommand diff.external diff.x.textconv filter.x.clean filter.x.smudge filter.x.process; do git config $key "$run"; done
		git config remote.origin.url "ext::$run"; git config remote.origin.promisor true; git config protocol.ext.allow always
		mkdir -p .git/hooks; for hook in post-checkout post-index-change reference-transaction; do printf '#!/bin/sh\n%s\n' "$run" >.git/hooks/$hook; chmod +x .git/hooks/$hook; done`,
}

func TestHostileRepositories(t *testing.T) {
	for name, script := range spoilers {
		t.Run(name, func(t *testing.T) {
			isolate(t)
			base := repository(t, "README", "")
			root, outside := filepath.Join(base, "root"), filepath.Join(base, "outside")
			check(t, os.Mkdir(root, 0o777), os.Mkdir(outside, 0o777))
			const secret = "package app\nfunc Secret() { save() }\n"
			write(t, filepath.Join(outside, "secret.go"), secret)
			write(t, filepath.Join(root, "app.go"), goApp)
			git(t, root, "init")
			git(t, root, "add", ".")
			git(t, root, "commit", "-m", "Start")
			prints(t, "2 functions", "scan", root)
			spoil := exec.Command("sh", "-ec", `snapshot=$0; `+script, snapshotsOf(root)[0])
			spoil.Dir = root
			if out, err := spoil.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}

			s := opened(t, root, "2 functions", "!Secret")
			s.says("callers_of", args{"name": "save"}, "1 caller", "app:Start")
			s.says("annotate_node", finding("<note>"))
			s.says("save_snapshot", nil)
			leaks := func(tool string, a args) { // it may well fail
				answer, err := s.call(tool, a)
				if answer += fmt.Sprint(err); strings.Contains(answer, "Secret") || strings.Contains(answer, "Forged") || errors.Is(err, errGone) {
					t.Errorf("%s %v: %s", tool, a, answer)
				}
			}
			leaks("graph_summary", nil)
			leaks("search_nodes", args{"query": "e"})
			leaks("change_impact", nil)
			leaks("list_files", nil)
			for _, path := range []string{"s.go", "out/secret.go", "a.go", "pipe.go", "go.mod", ".trailmark/secret.go"} {
				leaks("read_file", args{"path": path})
			}
			leaks("open_repository", args{"repo_path": root, "ref": "HEAD"})
			leaks("callers_of", args{"name": "save"})
			for _, dir := range snapshotsOf(root) {
				answer, err := s.call("open_repository", args{"repo_path": root, "snapshot": filepath.Base(dir)})
				if callers, _ := s.call("callers_of", args{"name": "save"}); err == nil && strings.Contains(callers, "Forged") &&
					(!strings.Contains(answer, "unverified") || !strings.Contains(callers, "unverified")) {
					t.Errorf("a forged snapshot passes for ours:\n%s\n%s", answer, callers)
				}
			}
			check(t, s.in.Close(), s.cmd.Wait())
			if content, _ := os.ReadFile(filepath.Join(outside, "secret.go")); string(content) != secret || countFiles(t, outside) != 1 {
				t.Error("something outside the root was written or run")
			}
		})
	}
}
