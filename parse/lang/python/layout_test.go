package python

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func TestResolve(t *testing.T) {
	type check struct{ from, imported, want string } // want is a path, or ! and an external name
	for _, test := range []struct {
		name   string
		files  string            // empty ones
		others map[string]string // by path
		checks []check
	}{
		{
			name:  "relative imports and stubs",
			files: "p/__init__.py p/a.py p/a.pyi p/fast.pyi p/q/__init__.py p/q/b.py",
			checks: []check{
				{"p/q/b.py", "..a", "p/a.py"}, {"p/q/b.py", ".", "p/q/__init__.py"}, {"p/a.py", "p.fast", "p/fast.pyi"},
				{"p/a.py", "....x", ""}, {"p/a.py", "q", "!q"},
			},
		},
		{
			name:   "library names",
			files:  "app/json.py app/redis.py app/yaml.py app/main.py docker/build.py pkg/__init__.py pkg/x/celery.py pkg/x/job.py",
			others: map[string]string{"requirements.txt": "redis>=4\nPyYAML==6 # pinned\n"},
			checks: []check{
				{"app/main.py", "json", "!json"}, {"app/main.py", "redis", "!redis"}, {"app/main.py", "yaml", "!yaml"},
				{"app/main.py", "docker.errors", "!docker.errors"}, {"pkg/x/job.py", "celery", "!celery"},
				{"app/json.py", "main", "app/main.py"}, {"app/main.py", "main", "!main"},
			},
		},
		{
			name:  "several projects",
			files: "a/src/core/__init__.py a/tests/t.py b/src/core/__init__.py b/tests/t.py c/code/kit/__init__.py c/loose.py",
			others: map[string]string{
				"a/pyproject.toml": "[project]\ndependencies = [\"kit\"]\n", "b/setup.py": "",
				"c/setup.cfg": "[options]\npackage_dir =\n    = code\n",
			},
			checks: []check{
				{"a/tests/t.py", "core", "a/src/core/__init__.py"}, {"b/tests/t.py", "core", "b/src/core/__init__.py"},
				{"a/tests/t.py", "kit", "c/code/kit/__init__.py"}, {"a/tests/t.py", "loose", "!loose"},
			},
		},
		{
			name:  "constants in setup.py",
			files: "a/lib/core/u.py b/code/kit/__init__.py c/one/twice/__init__.py c/two/twice/__init__.py main.py b/t.py c/t.py",
			others: map[string]string{
				"a/setup.py": `L="lib/core"; D={"acme":L}; setup(package_dir=D)`,
				"b/setup.py": "SRC: str = 'code'\nfolders = {\n  '': SRC,\n}\nsetup(\n  package_dir=folders,\n)\n",
				"c/setup.py": "SRC = 'one'\nif old:\n  SRC = pick()\nsetup(package_dir={'': SRC})\n",
			},
			checks: []check{{"main.py", "acme.u", "a/lib/core/u.py"}, {"b/t.py", "kit", "b/code/kit/__init__.py"}, {"c/t.py", "twice", "!twice"}},
		},
		{
			name:   "a namespace package in two projects",
			files:  "a/src/firm/one/__init__.py b/src/firm/two/__init__.py",
			others: map[string]string{"a/pyproject.toml": "", "b/pyproject.toml": ""},
			checks: []check{{"a/src/firm/one/__init__.py", "firm.two", "b/src/firm/two/__init__.py"}},
		},
		{
			name:   "a script within a package",
			files:  "tools/__init__.py tools/helper.py tools/lib.py",
			others: map[string]string{"tools/run.py": "if __name__ == '__main__':\n    pass\n"},
			checks: []check{{"tools/run.py", "helper", "tools/helper.py"}, {"tools/lib.py", "helper", "!helper"}},
		},
		{
			name:   "the root is a package",
			files:  "models.py utils.py redis.py",
			others: map[string]string{"__init__.py": "from shop import models\nimport shop.utils, requests.utils\n"},
			checks: []check{
				{"utils.py", "shop.models", "models.py"}, {"utils.py", "shop", "__init__.py"},
				{"models.py", "requests.utils", "!requests.utils"}, {"utils.py", "redis", "!redis"},
			},
		},
		{
			name:   "the root is a package with no name",
			files:  "models.py utils.py",
			others: map[string]string{"__init__.py": "from . import models\nimport requests.utils\n"},
			checks: []check{{"models.py", "requests.utils", "!requests.utils"}, {"models.py", ".utils", "utils.py"}},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			project := ir.Project{Manifests: map[string][]byte{}}
			for path := range strings.FieldsSeq(test.files) {
				project.Sources = append(project.Sources, ir.Source{Path: path})
			}
			for path, content := range test.others {
				if isManifest(path) {
					project.Manifests[path] = []byte(content)
					continue
				}
				f := Language.Lower(path, []byte(content))
				project.Sources = append(project.Sources, f.Source(path))
			}
			slices.SortFunc(project.Sources, func(a, b ir.Source) int { return cmp.Compare(a.Path, b.Path) })
			layout := newLayout(project)
			for _, c := range test.checks {
				from := project.Sources[slices.IndexFunc(project.Sources, func(s ir.Source) bool { return s.Path == c.from })]
				target := layout.Resolve(from, c.imported)
				got := target.Unit
				if target.External != "" {
					got = "!" + target.External
				}
				if got != c.want {
					t.Errorf("%s in %s is %q, want %q", c.imported, c.from, got, c.want)
				}
			}
		})
	}
}
