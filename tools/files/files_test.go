package files_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func TestListFiles(t *testing.T) {
	r := tooltest.Project(t, nil)
	for _, name := range []string{"a b/é.go", "src/x.go", "src/y.ts", "src.go", "src/deep/z.go", "node_modules/m/i.js"} {
		r.Write(name, "")
	}
	r.Symlink("out", t.TempDir())
	r.Symlink("loop", ".")
	r.Symlink("alias.go", "src.go")
	for words, want := range map[string]string{
		"":                            "a b/é.go,alias.go,app.py,src.go,src/deep/z.go,src/x.go,src/y.ts",
		"recursive=false":             "alias.go,app.py,src.go",
		"root=src glob=*.go":          "src/x.go",
		`root=.\src\ glob=**/*.go`:    "src/deep/z.go,src/x.go",
		"glob=src/*.{go,ts}":          "src/x.go,src/y.ts",
		"glob={src/deep,nope}/*":      "src/deep/z.go",
		"glob=node_modules/**":        "node_modules/m/i.js",
		"root=node_modules":           "node_modules/m/i.js",
		"root=src/../src/deep":        "src/deep/z.go",
		"glob=*.none":                 "",
		"root=..":                     tooltest.OutsideRoot,
		"root=out":                    tooltest.OutsideRoot,
		"glob=../*":                   tooltest.OutsideRoot,
		"root=src.go":                 "Not a directory: src.go",
		"root=nope":                   "Not a directory: nope",
		"source=github":               "Missing repo_url for github source",
		"source=github repo_url=shop": "Invalid GitHub repository URL",
	} {
		answer, err := r.Try("list_files", strings.Fields(words)...)
		var page struct{ Result []string }
		got := fmt.Sprint(err)
		if json.Unmarshal(answer.Structured, &page) == nil {
			got = strings.Join(page.Result, ",")
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
	if text := r.Outcome("list_files"); !strings.Contains(text, "node_modules. Pass one as root") {
		t.Errorf("a skipped folder is not admitted:\n%s", text)
	}
}

func TestReadFile(t *testing.T) {
	r, outside := tooltest.Project(t, map[string]string{"MAX_FILE_CHARS": "5"}), repository(t, "secret")
	for name, text := range map[string]string{
		"five": "héllo", "six": "héllo!", "bom": "\uFEFFhi", "utf16": "\xff\xfeh\x00\xe9\x00", "latin1": "h\xe9\xe9", "binary": "\x00\x01", "dir/empty": "",
	} {
		r.Write(name, text)
	}
	r.Symlink("out", outside)
	r.Symlink("leak", filepath.Join(outside, "secret"))
	r.Symlink("dangling", filepath.Join(outside, "none"))
	r.Symlink("alias", filepath.Join(r.Root, "five"))
	const cut = "\n\n...[TRUNCATED]..."
	for _, c := range [][]string{
		{"héllo", "path=five"}, {"héllo" + cut, "path=six"}, {"hé" + cut, "path=six", "max_chars=2"}, {"héllo!", "path=six", "max_chars=6"},
		{"hi", "path=bom"}, {"hé", "path=utf16"}, {"h\uFFFD\uFFFD", "path=latin1"}, {"", `path=dir\empty`},
		{"héllo", "path=alias"}, {"héllo", "path=" + filepath.Join(r.Root, "five")},
		{"binary is not text: it is binary, or UTF-16 with no byte-order mark", "path=binary"},
		{"Missing file path"}, {"Missing file path", "path= "}, {"max_chars must be positive", "path=five", "max_chars=0"},
		{"File not found: nope", "path=nope"}, {"File not found: five/x", "path=five/x"}, {"Not a file: dir", "path=dir"},
		{tooltest.OutsideRoot, "path=leak"}, {tooltest.OutsideRoot, "path=out/secret"}, {tooltest.OutsideRoot, "path=out/none"}, {tooltest.OutsideRoot, "path=dangling"},
		{tooltest.OutsideRoot, "path=../" + filepath.Base(outside) + "/secret"}, {tooltest.OutsideRoot, "path=" + filepath.Join(outside, "secret")},
	} {
		if got := r.Outcome(append([]string{"read_file"}, c[1:]...)...); got != c[0] {
			t.Errorf("%v: got %q, want %q", c[1:], got, c[0])
		}
	}
}

func TestReadFileMasksCredentials(t *testing.T) {
	r := tooltest.Project(t, map[string]string{"GITHUB_TOKEN": "12345678", "TRAILMARK_TOKEN": "12345678ab", "OPENAI_API_KEY": "ollama"})
	r.Write("settings", "A=12345678 B=12345678ab C=ollama")
	for maxChars, want := range map[int]string{
		32: "A=******** B=********** C=ollama",
		9:  "A=*******\n\n...[TRUNCATED]...",
	} {
		answer, err := r.Try("read_file", "path=settings", fmt.Sprint("max_chars=", maxChars))
		if err != nil || answer.Text != want || strings.Contains(string(answer.Structured), "=1") {
			t.Errorf("got %q, %s, %v; want %q", answer.Text, answer.Structured, err, want)
		}
	}
}

func TestTheOpenRepositoryComesBeforeARoot(t *testing.T) {
	variables := map[string]string{"KROKI_BASE_URL": tooltest.EchoingKroki(t)}
	r := tooltest.Project(t, variables)
	for name, text := range map[string]string{"README": "outer", "shop/README": "inner", "shop/a.py": "x = 1\n", "other/README": "other"} {
		r.Write(name, text)
	}
	reads := func(want string, words ...string) {
		t.Helper()
		if got := r.Outcome(append([]string{"read_file", "path=README"}, words...)...); got != want {
			t.Errorf("%v: got %s, want %s", words, got, want)
		}
	}
	r.Restart(session.Config{Roots: []string{r.Root}})
	reads("outer")
	var shop struct {
		ID string `json:"session_id"`
	}
	if err := json.Unmarshal(r.Ask("open_repository", "repo_path=shop").Structured, &shop); err != nil {
		t.Fatal(err)
	}
	reads("inner")
	if got := r.Outcome("render_mermaid", "mermaid=pie", "format=svg"); !strings.Contains(got, filepath.Join(r.Root, "shop", "diagrams")) {
		t.Errorf("got %s", got)
	}
	variables["PROJECT_ROOT"] = r.Root
	reads("outer")
	reads("inner", "session_id="+shop.ID)
	variables["PROJECT_ROOT"] = filepath.Join(r.Root, "other")
	reads(tooltest.OutsideRoot, "session_id="+shop.ID)
}

// repository returns a new folder with one file, which holds its own name.
func repository(t *testing.T, name string) string {
	r := &tooltest.Repo{T: t, Root: t.TempDir()}
	r.Write(name, name)
	return r.Root
}

func TestWhereTheProjectIs(t *testing.T) {
	variables := map[string]string{}
	r := tooltest.Project(t, variables)
	lists := func(want string) {
		t.Helper()
		if got := r.Outcome("list_files"); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	r.Caller.Folder = repository(t, "fallback")
	lists("app.py")
	r.Outcome("close_repository")
	lists("fallback")
	t.Setenv("HOME", r.Caller.Folder)
	t.Setenv("USERPROFILE", r.Caller.Folder)
	lists("set PROJECT_ROOT")

	roots := []string{repository(t, "first"), repository(t, "second")}
	var err error
	if r.Caller.Registry, err = session.NewRegistry(session.Config{Roots: roots}); err != nil {
		t.Fatal(err)
	}
	lists("first")
	variables["PROJECT_ROOT"] = roots[1]
	lists("second")
	variables["PROJECT_ROOT"] = r.Root
	lists("outside the allowed roots")
}

func TestFilesFromGitHub(t *testing.T) {
	replies := map[string]string{
		"commits/main": `{"commit":{"tree":{"sha":"t"}}}`, "git/trees/t": `{"tree":[{"path":"src/a.go","type":"blob"}]}`, "contents/src/a.go": "package a",
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer secret" {
			fmt.Fprint(w, replies[strings.TrimPrefix(r.URL.Path, "/repos/acme/shop/")])
		}
	}))
	defer server.Close()
	ask := func(r *tooltest.Repo, words ...string) string {
		return r.Outcome(append(words, "source=github", "repo_url=https://github.com/acme/shop.git")...)
	}
	variables := map[string]string{"GITHUB_API_URL": server.URL, "GITHUB_TOKEN": "secret"}
	if got := ask(tooltest.Project(t, variables), "list_files"); !strings.Contains(got, "certificate") {
		t.Errorf("an unknown certificate gave %s", got)
	}
	variables["HTTP_VERIFY"] = "false"
	r := tooltest.Project(t, variables)
	for want, words := range map[string][]string{
		"[acme/shop at main] 1 file matching **/* in src\nsrc/a.go\n": {"list_files", "root=src/"},
		"package a":          {"read_file", "path=/src/a.go"},
		tooltest.OutsideRoot: {"read_file", "path=../other/a.go"},
	} {
		if got := ask(r, words...); got != want {
			t.Errorf("%v: got %q, want %q", words, got, want)
		}
	}
}
