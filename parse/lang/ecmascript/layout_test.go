package ecmascript

import (
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func TestLayout(t *testing.T) {
	for _, test := range []struct {
		name      string
		sources   string
		manifests map[string]string
		// Each is "importer specifier target": a file, "<external>", or "-" for nothing.
		imports []string
	}{
		{
			name:    "relative",
			sources: "a.ts a.js b.js b.d.ts c.d.ts d/index.tsx d.ts e.service.ts m.mts",
			imports: []string{
				"x.ts ./a.js a.ts", "x.js ./a.js a.js", "x.js ./a a.js", "x.ts ./b b.js", "x.ts ./c.js c.d.ts",
				"x.ts ./d d.ts", "x.ts ./d/ d/index.tsx", "d/x.ts . d/index.tsx", "d/x.ts ../e.service e.service.ts",
				"x.ts ./m.mjs m.mts", "x.ts ./a.css -", "x.ts ../a -",
				"x.ts node:fs/promises <fs/promises>", "x.ts a <a>",
			},
		},
		{
			name:    "tsconfig",
			sources: "lib/a.ts lib/deep/a.ts other/a.ts app/src/b.ts app/src/c.ts web/src/d.ts",
			manifests: map[string]string{
				"tsconfig.base.json":    `{"extends": "./tsconfig.json", "compilerOptions": {"paths": {"#/*": ["none/*", "lib/*"], "#/deep/*": ["other/*"]}}}`,
				"tsconfig.json":         `{"extends": ["./tsconfig.base"], /* circular */ } // end`,
				"app/tsconfig.json":     `{"references": [{"path": "./tsconfig.app.json"}]}`,
				"app/tsconfig.app.json": `{"compilerOptions": {"baseUrl": "src", "paths": {"bee": ["b.ts"]}}}`,
				"web/package.json":      `{}`,
				"web/jsconfig.json":     `not JSON`,
			},
			imports: []string{
				"x.ts #/a lib/a.ts", "x.ts #/deep/a other/a.ts", "app/x.ts bee app/src/b.ts", "app/x.ts c app/src/c.ts",
				"x.ts c <c>", "web/x.js @/d web/src/d.ts", "web/x.js @/none -",
			},
		},
		{
			name:    "workspaces",
			sources: "p/a/src/index.ts p/a/src/x/y.ts p/a/dist/index.js p/b/lib/main.js p/c/code/start.ts p/events/index.js fixtures/react/index.js vendor/v/index.js",
			manifests: map[string]string{
				"pnpm-workspace.yaml":         "packages:\n  - 'p/*' # all\nother:\n  - fixtures/*\n",
				"package.json":                `{"dependencies": {"vendored": "file:vendor/v"}}`,
				"p/a/package.json":            `{"name": "@s/a", "imports": {"#y": "./dist/x/y.js"}, "exports": {".": {"types": "./dist/index.d.ts", "import": "./dist/index.js"}, "./*": "./dist/esm/x/*.mjs"}}`,
				"p/b/package.json":            `{"name": "b", "main": "lib/main"}`,
				"p/c/package.json":            `{"name": "c", "main": "target/start.js", "types": false}`,
				"p/c/tsconfig.json":           `{"compilerOptions": {"outDir": "target", "rootDir": "code"}}`,
				"p/events/package.json":       `{"name": "events"}`,
				"fixtures/react/package.json": `{"name": "react"}`,
				"vendor/v/package.json":       `{"name": "vendored", "main": "."}`,
			},
			imports: []string{
				"x.ts @s/a p/a/src/index.ts", "x.ts @s/a/y p/a/src/x/y.ts", "p/a/x.ts #y p/a/src/x/y.ts", "x.ts #y -",
				"x.js b p/b/lib/main.js", "x.js b/lib/main p/b/lib/main.js", "x.js ./p/b p/b/lib/main.js", "x.ts c p/c/code/start.ts",
				"x.js events <events>", "x.js react <react>", "x.js vendored vendor/v/index.js",
			},
		},
		{
			name:      "self-reference",
			sources:   "src/index.ts src/extra.ts",
			manifests: map[string]string{"package.json": `{"name": "kit", "main": "dist/index.cjs.js"}`},
			imports:   []string{"test/x.ts kit src/index.ts", "test/x.ts kit/extra src/extra.ts", "test/x.ts ../dist/extra.js src/extra.ts"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			project := ir.Project{Manifests: map[string][]byte{}}
			for file := range strings.FieldsSeq(test.sources) {
				project.Sources = append(project.Sources, ir.Source{Path: file})
			}
			for file, content := range test.manifests {
				expect(t, "isManifest "+file, isManifest(file), true)
				project.Manifests[file] = []byte(content)
			}
			layout := newLayout(project)
			for _, line := range test.imports {
				words := strings.Fields(line)
				got := "-"
				if target := layout.Resolve(ir.Source{Path: words[0]}, words[1]); target.Unit != "" {
					got = target.Unit
				} else if target.External != "" {
					got = "<" + target.External + ">"
				}
				expect(t, words[1]+" in "+words[0], got, words[2])
			}
		})
	}
}
