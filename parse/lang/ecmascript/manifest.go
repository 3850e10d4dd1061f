package ecmascript

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	packageFile   = "package.json"
	workspaceFile = "pnpm-workspace.yaml"
)

func isManifest(file string) bool {
	name := path.Base(file)
	return name == packageFile || name == workspaceFile ||
		strings.HasSuffix(name, ".json") && (strings.Contains(file, "tsconfig") || strings.HasPrefix(name, "jsconfig"))
}

// decode reads JSON with comments. Fields of the wrong type are left empty.
func decode(content []byte, into any) bool {
	content = append(bytes.Clone(bytes.TrimPrefix(content, []byte("\ufeff"))), '\n')
	standard, err := hujson.Standardize(content)
	if err != nil {
		return false
	}
	var mismatch *json.UnmarshalTypeError
	err = json.Unmarshal(standard, into)
	return err == nil || errors.As(err, &mismatch)
}

// pkg is a package.json.
type pkg struct {
	dir string

	Name                                  string
	Source, Main, Module, Types, Typings  string
	Exports, Imports, Workspaces, Private any
	Dependencies, DevDependencies         map[string]string
}

// entries lists the files that the package may start at, best first.
func (p *pkg) entries() []string {
	return slices.DeleteFunc([]string{p.Source, p.Module, p.Main, p.Types, p.Typings, "index"}, func(s string) bool { return s == "" })
}

// dependency returns the version or the place that the package asks for name at.
func (p *pkg) dependency(name string) string {
	if wanted, ok := p.Dependencies[name]; ok {
		return wanted
	}
	return p.DevDependencies[name]
}

// conditions are those of package exports that are tried first, in this order.
var conditions = []string{"source", "development", "import", "node", "default", "require"}

// leaves lists the strings in a JSON value, such as the files of an export under all conditions.
func leaves(value any) []string {
	var found []string
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			found = append(found, leaves(item)...)
		}
	case map[string]any:
		for _, key := range conditions {
			found = append(found, leaves(value[key])...)
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !slices.Contains(conditions, key) {
				found = append(found, leaves(value[key])...)
			}
		}
	}
	return found
}

// substitute looks a specifier up in a table whose keys may hold one `*`, as those
// of `paths`, `exports` and `imports` do. An exact key wins, then the longest prefix.
func substitute(table map[string]any, specifier string) []string {
	if exact, ok := table[specifier]; ok {
		return leaves(exact)
	}
	best, bestPrefix, middle := "", -1, ""
	for key := range table {
		prefix, suffix, starred := strings.Cut(key, "*")
		rest, starts := strings.CutPrefix(specifier, prefix)
		rest, ends := strings.CutSuffix(rest, suffix)
		if !starred || !starts || !ends {
			continue
		}
		if len(prefix) > bestPrefix || len(prefix) == bestPrefix && len(key) > len(best) {
			best, bestPrefix, middle = key, len(prefix), rest
		}
	}
	if bestPrefix < 0 {
		return nil
	}
	targets := leaves(table[best])
	for i, target := range targets {
		targets[i] = strings.ReplaceAll(target, "*", middle)
	}
	return targets
}

// exported lists the files that `exports` offers for a subpath such as "." or "./x".
func (p *pkg) exported(subpath string) []string {
	table, _ := p.Exports.(map[string]any)
	for key := range table {
		if strings.HasPrefix(key, ".") {
			return substitute(table, subpath)
		}
	}
	if subpath == "." {
		return leaves(p.Exports)
	}
	return nil
}

// workspacePatterns reads the list under `packages:` in pnpm's workspace file.
func workspacePatterns(content []byte) []string {
	var patterns []string
	listing := false
	for line := range strings.Lines(string(content)) {
		line, _, _ = strings.Cut(line, "#")
		if item, ok := strings.CutPrefix(strings.TrimSpace(line), "-"); ok && listing {
			patterns = append(patterns, strings.Trim(item, ` "'`))
		} else if key, inline, ok := strings.Cut(line, ":"); ok {
			if listing = key == "packages"; listing {
				patterns = strings.FieldsFunc(inline, func(r rune) bool { return strings.ContainsRune("[], \"'\r\n", r) })
			}
		}
	}
	return patterns
}

// matchesGlob reports whether a folder fits a workspace pattern.
func matchesGlob(pattern, dir string) bool {
	if prefix, _, deep := strings.Cut(pattern, "**"); deep {
		return strings.HasPrefix(dir, prefix)
	}
	matched, err := path.Match(pattern, dir)
	return err == nil && matched
}

// config is what a tsconfig.json says of modules, with what it extends. Its folders
// are relative to the root, and empty when not set.
type config struct {
	baseURL, outDir, rootDir string
	paths                    map[string]any
	pathsDir                 string // the folder of the file that set paths
	references               []string
}

// maxExtends bounds a chain of configurations, which may be circular.
const maxExtends = 8

// readConfig lays the configuration in file over c. seen holds the files on the way to it.
func (l *layout) readConfig(c *config, file string, seen []string) {
	var raw struct {
		Extends         any
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL, OutDir, RootDir *string
			Paths                    map[string]any
		}
	}
	if len(seen) == maxExtends || slices.Contains(seen, file) || !decode(l.manifests[file], &raw) {
		return
	}
	dir := path.Dir(file)
	for _, parent := range leaves(raw.Extends) {
		l.readConfig(c, l.findConfig(dir, parent), append(seen, file))
	}
	setFolder := func(folder, written *string) {
		if written != nil {
			*folder = path.Join(dir, *written)
		}
	}
	setFolder(&c.baseURL, raw.CompilerOptions.BaseURL)
	setFolder(&c.outDir, raw.CompilerOptions.OutDir)
	setFolder(&c.rootDir, raw.CompilerOptions.RootDir)
	if raw.CompilerOptions.Paths != nil {
		c.paths, c.pathsDir = raw.CompilerOptions.Paths, dir
	}
	c.references = nil
	for _, reference := range raw.References {
		c.references = append(c.references, l.findConfig(dir, "./"+reference.Path))
	}
}

// findConfig returns the file that a configuration in dir means by name, or "".
func (l *layout) findConfig(dir, name string) string {
	base := path.Join(dir, name)
	if !isRelative(name) {
		packageName, subpath := splitPackage(name)
		p := l.findPackage(dir, packageName)
		if p == nil {
			return ""
		}
		base = path.Join(p.dir, subpath)
	}
	for _, file := range [...]string{base, base + ".json", path.Join(base, "tsconfig.json")} {
		if l.manifests[file] != nil {
			return file
		}
	}
	return ""
}
