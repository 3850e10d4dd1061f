package source

import (
	"cmp"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxConfigFiles bounds the includes of one configuration, which may form a cycle.
const maxConfigFiles = 100

// globalExcludes returns the ignore file that core.excludesFile names, or else git's default one.
func (g *gitFiles) globalExcludes(r repository) []byte {
	c := &configuration{git: g, repository: r}
	c.load()
	if c.asksForRemotes { // which may be set after the include that asks
		c = &configuration{git: g, repository: r, knownRemotes: c.remotes}
		c.load()
	}
	return c.read(c.excludes)
}

// configuration follows git's configuration files as far as core.excludesFile depends on them.
type configuration struct {
	git *gitFiles
	repository
	knownRemotes []string

	files          int
	excludes       namedFile
	remotes        []string // their URLs
	asksForRemotes bool
}

// namedFile is a path, and whether the user chose it. One that a repository chose must be within bounds.
type namedFile struct {
	path    string
	trusted bool
}

func (c *configuration) load() {
	home := homeFolder()
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	c.excludes = namedFile{filepath.Join(xdg, "git", "ignore"), true}

	var users []string
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		users = append(users, systemConfig())
	}
	if global, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		users = append(users, global)
	} else {
		users = append(users, filepath.Join(xdg, "git", "config"), filepath.Join(home, ".gitconfig"))
	}
	for _, path := range users {
		c.include(namedFile{path, true})
	}
	c.include(namedFile{path: filepath.Join(c.common, "config")})
	if c.git.format(c.repository).perWorktree {
		c.include(namedFile{path: filepath.Join(c.own, "config.worktree")})
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for i := range count {
		n := strconv.Itoa(i)
		c.apply(setting{strings.ToLower(os.Getenv("GIT_CONFIG_KEY_" + n)), os.Getenv("GIT_CONFIG_VALUE_" + n)}, namedFile{trusted: true})
	}
}

func homeFolder() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), home)
}

// systemConfig returns the file that lies under the prefix where git is installed.
func systemConfig() string {
	if path, ok := os.LookupEnv("GIT_CONFIG_SYSTEM"); ok {
		return path
	}
	if program, err := exec.LookPath("git"); err == nil {
		if path := filepath.Join(program, "..", "..", "etc", "gitconfig"); look(path).exists {
			return path
		}
	}
	return "/etc/gitconfig"
}

// read returns a small regular file, or nil. It follows links, as dotfiles often are.
func (c *configuration) read(f namedFile) []byte {
	if !filepath.IsAbs(f.path) || !c.git.record(probed{f.path, true}).exists {
		return nil
	}
	real, err := filepath.EvalSymlinks(f.path)
	if err != nil || !f.trusted && !c.git.allowed(real) {
		return nil
	}
	// Devices and the kernel's files have no size, and merely opening or reading one can have an effect.
	if info, err := os.Stat(real); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	content, _ := readWithin(filepath.Dir(real), filepath.Base(real), maxGitFileSize)
	return content
}

func (c *configuration) include(f namedFile) {
	if c.files++; c.files <= maxConfigFiles {
		for _, s := range parseConfig(c.read(f)) {
			c.apply(s, f)
		}
	}
}

func (c *configuration) apply(s setting, from namedFile) {
	condition, conditional := s.subsection("includeif", "path")
	switch {
	case s.key == "core.excludesfile":
		if path := absolute(c.top, expandHome(s.value)); path != c.excludes.path || from.trusted {
			c.excludes = namedFile{path, from.trusted}
		}
	case s.is("remote", "url"):
		c.remotes = append(c.remotes, s.value)
	case s.key == "include.path", conditional && c.holds(condition, from):
		c.include(namedFile{absolute(filepath.Dir(from.path), expandHome(s.value)), from.trusted})
	}
}

// holds reports whether the condition of an includeIf is met.
func (c *configuration) holds(condition string, from namedFile) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "gitdir", "gitdir/i":
		// The git folder's path is real, so the start of the pattern must be.
		if rest, ok := strings.CutPrefix(pattern, "./"); ok {
			pattern = filepath.ToSlash(filepath.Dir(resolve("", from.path))) + "/" + rest
		} else if pattern = filepath.ToSlash(expandHome(pattern)); filepath.IsAbs(pattern) {
			start, rest := doublestar.SplitPattern(pattern)
			pattern = strings.TrimSuffix(filepath.ToSlash(cmp.Or(resolve("", start), start)), "/") + "/" + rest
		} else {
			pattern = "**/" + pattern
		}
		if kind == "gitdir/i" {
			return wildmatch(strings.ToLower(pattern), strings.ToLower(filepath.ToSlash(c.own)))
		}
		return wildmatch(pattern, filepath.ToSlash(c.own))
	case "onbranch":
		branch, ok := strings.CutPrefix(strings.TrimSpace(string(c.git.read(c.own, "HEAD"))), "ref: refs/heads/")
		return ok && wildmatch(pattern, branch)
	case "hasconfig":
		pattern, ok := strings.CutPrefix(condition, "hasconfig:remote.*.url:")
		c.asksForRemotes = true
		return ok && slices.ContainsFunc(c.knownRemotes, func(url string) bool { return wildmatch(pattern, url) })
	}
	return false
}

// wildmatch matches one of git's globs, in which braces are plain text.
func wildmatch(pattern, name string) bool {
	matched, _ := doublestar.Match(strings.NewReplacer("{", `\{`, "}", `\}`).Replace(pattern), name)
	return matched
}

// expandHome replaces a leading ~ or ~user.
func expandHome(path string) string {
	first, rest, _ := strings.Cut(path, "/")
	if name, ok := strings.CutPrefix(first, "~"); ok && name == "" {
		return filepath.Join(homeFolder(), rest)
	} else if ok {
		if account, err := user.Lookup(name); err == nil {
			return filepath.Join(account.HomeDir, rest)
		}
	}
	return path
}
