package python

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// The keys of pyproject.toml that bear on imports. A * stands for every key of a table.
var (
	nameKeys = strings.Fields(`project.name tool.poetry.name tool.flit.metadata.module`)
	rootKeys = strings.Fields(`tool.setuptools.packages.find.where tool.pdm.build.package-dir tool.pdm.package-dir
		tool.maturin.python-source tool.uv.build-backend.module-root tool.hatch.build.dev-mode-dirs
		tool.pytest.ini_options.pythonpath tool.pytest.pythonpath tool.mypy.mypy_path tool.pyright.extraPaths`)
	// These name the folders of packages, not the folders that hold them.
	packageKeys     = strings.Fields(`tool.hatch.build.packages tool.hatch.build.targets.wheel.packages tool.scikit-build.wheel.packages`)
	requirementKeys = strings.Fields(`project.dependencies project.optional-dependencies.* dependency-groups.*
		tool.pdm.dev-dependencies.* tool.uv.dev-dependencies tool.hatch.envs.*.dependencies tool.flit.metadata.requires`)
	// These are tables by the names of distributions.
	dependencyKeys = strings.Fields(`tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group.*.dependencies tool.uv.sources`)
)

// node is a part of a TOML document. Tools give one key several shapes, so no struct would fit.
type node struct{ value any }

// at returns the nodes under some dotted keys. An array stands for its items.
func (n node) at(keys ...string) (found []node) {
	for _, key := range keys {
		first, rest, deeper := strings.Cut(key, ".")
		var children []node
		if table, _ := n.value.(map[string]any); first != "*" {
			children = node{table[first]}.items()
		} else {
			for _, name := range n.keys() {
				children = append(children, n.get(name).items()...)
			}
		}
		for _, child := range children {
			if deeper {
				found = append(found, child.at(rest)...)
			} else {
				found = append(found, child)
			}
		}
	}
	return found
}

func (n node) items() (items []node) {
	list, isList := n.value.([]any)
	if !isList && n.value != nil {
		return []node{n}
	}
	for _, item := range list {
		items = append(items, node{item})
	}
	return items
}

func (n node) keys() []string {
	table, _ := n.value.(map[string]any)
	return slices.Sorted(maps.Keys(table))
}

func (n node) get(key string) node {
	table, _ := n.value.(map[string]any)
	return node{table[key]}
}

func (n node) text() string {
	text, _ := n.value.(string)
	return text
}

// texts returns the strings under some dotted keys.
func (n node) texts(keys ...string) (texts []string) {
	for _, found := range n.at(keys...) {
		if text, ok := found.value.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (p *project) readPyproject(content []byte) error {
	var doc node
	if err := manifest.TOML(content, &doc.value); err != nil {
		return err
	}
	p.name = plainName(cmp.Or(doc.texts(nameKeys...)...))
	for _, table := range doc.at("tool.setuptools.package-dir") {
		for _, dotted := range table.keys() {
			p.mount(dotted, table.get(dotted).text())
		}
	}
	for _, entry := range doc.at("tool.poetry.packages") {
		from, included := entry.get("from").text(), entry.get("include").text()
		if to := entry.get("to").text(); to != "" {
			p.mount(dotted(path.Join(to, included)), path.Join(from, included))
		} else {
			p.addRoots(from)
		}
	}
	// Hatch's `sources` lists the prefixes that it strips, or maps each to another.
	for _, sources := range doc.at("tool.hatch.build.sources", "tool.hatch.build.targets.wheel.sources") {
		if prefix := sources.text(); prefix != "" {
			p.addRoots(prefix)
		}
		for _, folder := range sources.keys() {
			p.mount(dotted(sources.get(folder).text()), folder)
		}
	}
	for _, folder := range doc.texts(packageKeys...) {
		p.addRoots(path.Dir(path.Clean(folder)))
	}
	for _, folders := range doc.texts(rootKeys...) {
		p.addRoots(splitFolders(folders)...)
	}
	p.requireEach(p.dir, strings.Join(doc.texts(requirementKeys...), "\n"))
	p.requireAll(doc.at(dependencyKeys...))
	return nil
}

func dotted(folder string) string {
	return strings.ReplaceAll(strings.Trim(path.Clean("/"+folder), "/"), "/", ".")
}

// splitFolders cuts a list such as "src:lib". An empty one means the project's own folder.
func splitFolders(list string) []string {
	folders := strings.Split(strings.NewReplacer(",", ":", "\n", ":").Replace(strings.TrimSpace(list)), ":")
	for i := range folders {
		folders[i] = strings.TrimSpace(folders[i])
	}
	return folders
}

func (p *project) readPipfile(content []byte) error {
	var doc node
	err := manifest.TOML(content, &doc.value)
	p.requireAll(doc.at("packages", "dev-packages"))
	return err
}

// requireAll takes tables that give, for each distribution, a version or where it comes from.
func (p *project) requireAll(tables []node) {
	for _, table := range tables {
		for _, name := range table.keys() {
			p.requires[plainName(name)] = true
			for _, source := range table.get(name).items() {
				if folder := source.get("path").text(); folder != "" {
					p.linked = append(p.linked, manifest.Join(p.dir, folder))
				} else if source.get("workspace").value == true {
					p.members = append(p.members, plainName(name))
				}
			}
		}
	}
}
