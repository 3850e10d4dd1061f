//go:build unix

package walk

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	knownPatterns = []string{
		"a", "/a", "a/", "a/b", "a/*", "a/**", "**/b", "a/**/c", "**", "*", "/*", "*/", "**/", "/**/a", "a/**/", "***/b", "a/**/**/c",
		"*.go", "a.*", "?", "??", "*b*", "a*/b", "/", "!", "a//b", "./a", "#c", `\#c`, `\!d`, "e ", `e\ `, `e\  `, `a\`, `a\/b`, `\*`, "a\r",
		"[ab]", "[!a]", "[^a]", "[a-c]", "[c-a]", "[]]", "[]-a]", "[a-]", "[-a]", `[\]]`, "[a", "[a/b]", "[[:alpha:]]", "[[:upper:][:punct:]]",
		"[[:nope:]]", "[[:a]", "[a-c-e]", "é", " a",
	}
	knownNames = []string{"a", "b", "c", "ab", "a.go", "B", "#c", "!d", "e ", "e", "]", "-", "é", "d"}
)

// Each case is a folder of one repository, so that git is asked only once.
func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	root, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	var paths []string
	ours := map[string]bool{}
	for i := range 3 * len(knownPatterns) {
		top := "case" + strings.Repeat("x", i)
		files := map[string]string{top: knownPatterns[i%len(knownPatterns)] + "\n"}
		for range i / len(knownPatterns) * 3 {
			files[pick([]string{top, top + "/a"})] += pick([]string{"", "!"}) + pick(knownPatterns) + "\n"
		}
		folders := []string{top, top + "/a", top + "/a/b", top + "/ab"}
		for _, dir := range folders {
			if err := errors.Join(os.MkdirAll(filepath.Join(root, dir), 0o777),
				os.WriteFile(filepath.Join(root, dir, ".gitignore"), []byte(files[dir]), 0o666)); err != nil {
				t.Fatal(err)
			}
		}
		for _, dir := range folders {
			for _, name := range knownNames {
				path := dir + "/" + name
				paths, ours[path] = append(paths, path), isIgnored(path, files, folders)
			}
		}
	}

	cmd := exec.Command("sh", "-c", "git init -q && git -c core.ignorecase=false check-ignore -z --stdin")
	cmd.Dir, cmd.Stdin = root, strings.NewReader(strings.Join(paths, "\x00"))
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	gits := map[string]bool{}
	for path := range strings.SplitSeq(string(out), "\x00") {
		gits[path] = true
	}
	for _, path := range paths {
		if ours[path] != gits[path] {
			top, rest, _ := strings.Cut(path, "/")
			outer, _ := os.ReadFile(filepath.Join(root, top, ".gitignore"))
			inner, _ := os.ReadFile(filepath.Join(root, top, "a", ".gitignore"))
			t.Errorf("%q under %q and a/%q: ignored is %t, but git says %t", rest, outer, inner, ours[path], gits[path])
		}
	}
}

func isIgnored(path string, files map[string]string, folders []string) bool {
	var r *rules
	names := strings.Split(path, "/")
	for depth := 1; depth <= len(names); depth++ {
		here := strings.Join(names[:depth], "/")
		if r.judge(names[:depth], slices.Contains(folders, here)) == ignored {
			return true
		}
		r = r.with([]byte(files[here]), depth)
	}
	return false
}

func FuzzIgnoreRules(f *testing.F) {
	for _, pattern := range knownPatterns {
		f.Add(pattern, "a/b/c")
	}
	f.Add(strings.Repeat("*a", 50)+"b", strings.Repeat("a", 200))
	f.Add(strings.Repeat("**/a/", 50)+"b", strings.Repeat("a/", 200))
	f.Fuzz(func(t *testing.T, content, path string) {
		names := strings.Split(path, "/")
		r := (*rules)(nil).with([]byte(content), 0)
		r.includesBelow(names)
		if r.judge(names, false) != unmatched && r.judge(names, true) == unmatched {
			t.Errorf("%q matches the file %q, but not a folder of that name", content, path)
		}
	})
}
