package tools_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

const crossing = "across_sessions=true"

// system has the repositories of system.txtar as folders of its root.
type system struct {
	*tooltest.Repo
	ids map[string]string // the last session of each folder
}

func openSystem(t *testing.T, folders ...string) system {
	archive, err := txtar.ParseFile("testdata/system.txtar")
	if err != nil {
		t.Fatal(err)
	}
	s := system{tooltest.Open(t, archive.Files), map[string]string{}}
	s.Ask("close_repository")
	s.open(folders...)
	return s
}

func (s system) open(folders ...string) {
	s.T.Helper()
	for _, folder := range folders {
		var opened struct {
			ID string `json:"session_id"`
		}
		if err := json.Unmarshal(s.Ask("open_repository", "repo_path="+filepath.Join(s.Root, folder)).Structured, &opened); err != nil {
			s.T.Fatal(err)
		}
		s.ids[folder] = opened.ID
	}
}

func (s system) in(folder string) string { return "session_id=" + s.ids[folder] }

// lists checks the ids that a tool answers with.
func (s system) lists(want, tool string, words ...string) {
	s.T.Helper()
	var ids []string
	for _, row := range s.Ask(tool, words...).Result {
		ids = append(ids, row.ID)
	}
	if slices.Sort(ids); strings.Join(ids, " ") != want {
		s.T.Errorf("%s %v gave %q; want %q", tool, words, ids, want)
	}
}

// says checks the text of an answer or of an error.
func (s system) says(want, tool string, words ...string) {
	s.T.Helper()
	answer, err := s.Try(tool, words...)
	if err != nil {
		answer.Text = err.Error()
	}
	if !strings.Contains(answer.Text, want) {
		s.T.Errorf("%s %v lacks %q:\n%s", tool, words, want, answer.Text)
	}
}

func TestPathThroughFourRepositories(t *testing.T) {
	s := openSystem(t, "libs/shell", "runner", "service", "web")
	ends := []string{"src=onClick", "dst=os/exec.Command", crossing}
	s.says(`1. src.jobs:onClick .ts:1 [6 hops, inferred]
  -> src.jobs:startJob .ts:2
  -> @service/app:start .py:9 [http, inferred]
  -> @service/app:forward .py:12
  -> @runner/main:run .go:9 [http, inferred]
  -> @shell/shell:Shell.Exec .go:8
  -> proxy.external:os/exec.Command
`, "paths_between", ends...)
	s.says("not found", "paths_between", ends[:2]...)
	s.says("@service/app:start", "entrypoint_paths_to", "name=Shell.Exec", crossing, s.in("libs/shell"))
	s.says("Shell.Exec", "diagram", "focus=onClick", "depth=9", crossing)
	s.says("HTTP", "diagram", "focus=onClick", crossing)

	s.Ask("close_repository", s.in("service"))
	s.says("0 paths", "paths_between", ends...)
	s.says("No import, request or link leads to or from web.", "paths_between", ends...)
	s.says("open that one again", "callers_of", "name=@service/app:start")
}

func TestLibraryHasCallersElsewhere(t *testing.T) {
	s := openSystem(t, "runner", "runner", "libs/shell")
	s.lists("", "callers_of", "name=Shell.Exec")
	s.lists("@runner/main:run", "callers_of", "name=Shell.Exec", crossing)
	s.says("@runner/main:run function .go:9\n  9: func run(", "callers_of", "name=Shell.Exec", crossing)

	// Ids can be passed back to any tool.
	s.says("shell:Shell.Exec", "callees_of", "name=@runner/main:run")
	s.says("r.PathValue", "source_of", "name=@runner/main:run")
	s.lists("@runner/main:run", "callers_of", "name=@shell/Exec")

	// Edits on either side show at once, also after the sessions were released or came from snapshots.
	s.Write("runner/more.go", "package main\nimport \"example.com/shell\"\nfunc more(s *shell.Shell) { s.Exec(\"\"); s.Later() }\n")
	s.lists("@runner/main:run @runner/more:more", "callers_of", "name=Shell.Exec", crossing)
	s.Write("libs/shell/later.go", "package shell\nfunc (*Shell) Later() {}\n")
	s.lists("@runner/more:more", "callers_of", "name=Later", crossing)
	s.Caller.Registry.ReleaseUnusedSince(time.Now().Add(time.Hour))
	s.lists("@runner/more:more", "callers_of", "name=Later", crossing)
	s.Ask("save_snapshot", s.in("runner"))
	s.Caller.Registry.CloseClient("")
	s.open("runner", "libs/shell")
	s.lists("@runner/more:more", "callers_of", "name=Later", crossing)

	s.Ask("close_repository", s.in("runner"))
	s.lists("", "callers_of", "name=Later", crossing)
	s.says("Nothing was joined", "callers_of", "name=Later", crossing)
}

func TestOnlyOwnSessionsAreJoined(t *testing.T) {
	s := openSystem(t, "runner", ".")
	s.says("shares files", "callers_of", "name=Shell.Exec", crossing)

	s.Caller.Client = "another"
	s.open("libs/shell")
	s.lists("", "callers_of", "name=Shell.Exec", crossing)

	s.Caller.Client = session.Stateless
	s.open("runner", "libs/shell")
	s.lists("", "callers_of", "name=Shell.Exec", crossing, s.in("libs/shell"))
	s.lists("@runner/main:run", "callers_of", "name=Shell.Exec", crossing, s.in("libs/shell")+","+s.ids["runner"])
}

func TestFoldersOfOneNameAreToldApart(t *testing.T) {
	s := openSystem(t, "libs/shell", "other/shell", "runner")
	s.says("2 open repositories have that name", "source_of", "name=@shell/shell:New")
	id := regexp.MustCompile(`@shell~\w+/shell:New`).FindString(s.Ask("callees_of", "name=run", crossing).Text)
	s.says("func New", "source_of", "name="+id)
	s.Ask("close_repository", s.in("other/shell"))
	s.lists("main:run", "callers_of", "name="+id)
}

func TestDeclaredLinksCross(t *testing.T) {
	s := openSystem(t, "service")
	if text := s.Ask("callees_of", "name=publish").Text; strings.Contains(text, "links.toml") {
		t.Errorf("a link to another repository was reported as a fault:\n%s", text)
	}
	s.open("libs/shell")
	s.lists("@service/app:start", "callers_of", "name=Audit", crossing)
	s.says(`@service/.trailmark/links.toml:3: target "@runner/main:consume" matches 0 nodes`, "callers_of", "name=Audit", crossing)
	s.open("runner")
	s.lists("@service/app:publish", "callers_of", "name=consume", crossing)
}

func TestImpactReachesOtherRepositories(t *testing.T) {
	s := openSystem(t)
	for _, args := range []string{"init", "add .", "commit -m Start"} {
		git := exec.Command("git", strings.Fields("-c user.name=t -c user.email=t@example.com "+args)...)
		git.Dir = filepath.Join(s.Root, "libs/shell")
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	s.open("service", "runner", "libs/shell")
	s.Write("libs/shell/shell.go", "package shell\ntype Shell struct{}\nfunc New() *Shell { return &Shell{} }\nfunc Audit() {}\n")
	s.says("2 definitions changed", "change_impact", crossing)
	s.says("@service/app:start", "change_impact", crossing)
	s.says("1 hop to shell:Shell.Exec", "change_impact", crossing)
	s.says("# broken\n@runner/main.go:9: func run", "change_impact", crossing)
	s.says("[call: Shell.Exec was removed]", "change_impact", crossing)
}
