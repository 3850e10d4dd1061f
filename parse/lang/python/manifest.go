package python

import (
	"path"
	"regexp"
	"strings"
)

func isManifest(file string) bool {
	switch name := path.Base(file); name {
	case "pyproject.toml", "setup.cfg", "setup.py", "pytest.ini", "Pipfile":
		return true
	default:
		return strings.HasPrefix(name, "requirements") && strings.HasSuffix(name, ".txt")
	}
}

// manifest is what a packaging file says about imports.
type manifest struct {
	roots        []string // source folders, relative to the file; some may not exist
	dependencies []string // import names, in lower case
}

// Packaging tools spell the same two settings in TOML, INI and Python, so they are
// matched in the text: a setting's value is a bracket, or runs over its indented lines.
const settingValue = `["']?\s*=[ \t]*(\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\{[^}]*\}|.*(?:\n[ \t]+.*)*)`

var (
	rootSetting       = regexp.MustCompile(`\b(?:where|from|package[-_]dir|pythonpath|python-source|module-root|extraPaths|mypy_path)` + settingValue)
	dependencySetting = regexp.MustCompile(`\b(?:dependencies|install_requires|tests_require|dev|tests?)` + settingValue)
	dependencyTable   = regexp.MustCompile(`(?m)^\[(?:tool\.poetry\..*dependencies|(?:dev-)?packages)\]\s*\n((?:[^\[\n].*\n?|\n)*)`)
	folderWord        = regexp.MustCompile(`[\w./-]+`)
	requirement       = regexp.MustCompile(`(?m)(?:^\s*|[\[,]\s*["']|^\s*["'])([A-Za-z][\w-]*)`)
)

func readManifest(name, content string) manifest {
	var m manifest
	require := func(text string) {
		for _, match := range requirement.FindAllStringSubmatch(text, -1) {
			name := strings.ToLower(strings.ReplaceAll(match[1], "-", "_"))
			m.dependencies = append(m.dependencies, name)
			for _, prefix := range []string{"python_", "py"} {
				if short, ok := strings.CutPrefix(name, prefix); ok && name != "python" {
					m.dependencies = append(m.dependencies, short)
					break
				}
			}
		}
	}
	if strings.HasSuffix(name, ".txt") {
		require(content)
		return m
	}
	m.roots = []string{".", "src"}
	for _, match := range rootSetting.FindAllStringSubmatch(content, -1) {
		m.roots = append(m.roots, folderWord.FindAllString(match[1], -1)...)
	}
	for _, pattern := range []*regexp.Regexp{dependencySetting, dependencyTable} {
		for _, match := range pattern.FindAllStringSubmatch(content, -1) {
			require(match[1])
		}
	}
	return m
}
