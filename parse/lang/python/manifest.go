package python

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// readers gives the reader of each manifest that has a fixed name.
var readers = map[string]func(*project, []byte) error{
	"pyproject.toml": (*project).readPyproject,
	"Pipfile":        (*project).readPipfile,
	"setup.py":       (*project).readSetupScript,
	"setup.cfg":      (*project).readINI,
	"pytest.ini":     (*project).readINI,
	"tox.ini":        (*project).readINI,
}

func isManifest(file string) bool { return readers[path.Base(file)] != nil || isRequirements(file) }

// isRequirements reports whether a path is like requirements.txt, dev-requirements.in or requirements/base.txt.
func isRequirements(file string) bool {
	ending := path.Ext(file)
	stem := strings.TrimSuffix(path.Base(file), ending)
	return (ending == ".txt" || ending == ".in") &&
		(strings.HasPrefix(stem, "requirements") || strings.HasSuffix(stem, "requirements") || path.Base(path.Dir(file)) == "requirements")
}

// project is what the manifests of one folder say about imports. Its paths are from the root.
type project struct {
	dir      string
	name     string            // of its distribution, as plainName spells it
	roots    []string          // the folders that it says are on sys.path; some may not exist
	mounts   map[string]string // the folders of packages that have a name of their own, by dotted name
	requires map[string]bool   // distributions, as plainName spells them
	linked   []string          // the folders of those that it installs by path
	members  []string          // the names of those that it installs from its workspace
	packaged bool              // it has more than lists of requirements
}

// readProjects returns the projects by folder. A list of requirements belongs to the project around it.
func readProjects(manifests map[string][]byte, report *manifest.Report) map[string]*project {
	projects := map[string]*project{}
	open := func(dir string) *project {
		if projects[dir] == nil {
			projects[dir] = &project{dir: dir, mounts: map[string]string{}, requires: map[string]bool{}}
		}
		return projects[dir]
	}
	open(".")
	files := slices.Sorted(maps.Keys(manifests))
	for _, file := range files {
		if read := readers[path.Base(file)]; read != nil {
			p := open(path.Dir(file))
			p.packaged = true
			report.Accept(file, read(p, manifests[file]))
		}
	}
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return !isRequirements(file) }) {
		for dir := range manifest.Upward(path.Dir(file)) {
			if p := projects[dir]; p != nil {
				p.requireEach(path.Dir(file), string(manifests[file]))
				break
			}
		}
	}
	return projects
}

func (p *project) addRoots(written ...string) {
	for _, folder := range written {
		p.roots = append(p.roots, manifest.Join(p.dir, strings.TrimPrefix(folder, "$MYPY_CONFIG_FILE_DIR/")))
	}
}

// mount records that a package lies in a folder. With no name, all packages do.
func (p *project) mount(dotted, folder string) {
	if dotted == "" {
		p.addRoots(folder)
	} else {
		p.mounts[dotted] = manifest.Join(p.dir, folder)
	}
}

// requirement matches `name[extra]>=1`, `name @ file:../x` and `-e ../x`, and gives the name and the path.
var requirement = regexp.MustCompile(`^\s*(?:(?:-e|--editable)[\s=]*)?(?:([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\]\s*)?(?:$|[<>=!~;(#\\]|--|@\s*))?` +
	`(?:(?:file:(?:///\$\{PROJECT_ROOT\}/|//)?|\{root:uri\}/)([^\s#\[;]+)|(\.[^\s#\[;]*|[\w-]+/[^\s#\[;]*))?`)

// requireEach takes requirements, one a line, whose paths start at dir.
func (p *project) requireEach(dir, lines string) {
	for line := range strings.Lines(lines) {
		match := requirement.FindStringSubmatch(strings.TrimSpace(line))
		if match[1] != "" {
			p.requires[plainName(match[1])] = true
		}
		if folder := cmp.Or(match[2], match[3]); folder != "" {
			// pip starts at the folder that it runs in, which is most often one of these.
			p.linked = append(p.linked, manifest.Join(dir, folder), manifest.Join(p.dir, folder))
		}
	}
}

// installs reports whether a requirement of p has the name that code imports, give or take a usual prefix.
func (p *project) installs(name string) bool {
	name = strings.ToLower(name)
	return p.requires[name] || p.requires["py"+name] || p.requires["python_"+name]
}

// plainName drops the differences between the name of a distribution and that of its package.
func plainName(name string) string { return separators.Replace(strings.ToLower(name)) }

var separators = strings.NewReplacer("-", "_", ".", "_", "/", "_")
