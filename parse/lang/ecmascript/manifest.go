package ecmascript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
)

const (
	packageFile = "package.json"
	pnpmFile    = "pnpm-workspace.yaml"
	lernaFile   = "lerna.json"
)

func isManifest(file string) bool {
	name := path.Base(file)
	return name == packageFile || name == pnpmFile || name == lernaFile || isConfig(name) || holdsSettings(name)
}

// isConfig reports whether a file's name is like tsconfig.json, tsconfig.app.json or jsconfig.json.
func isConfig(name string) bool {
	return strings.HasSuffix(name, ".json") && (strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig"))
}

// mayBeExtended reports whether a configuration could extend a file. TypeScript reads one of any name.
func mayBeExtended(string) bool { return true }

// pkg is a package.json.
type pkg struct {
	dir string

	Name, Version, Type                            string
	Source, Main, Module, Types, Typings, Tsconfig string
	Private                                        bool
	Exports, Imports, Workspaces                   value

	Dependencies, DevDependencies, OptionalDependencies, PeerDependencies map[string]string

	Alias, Jest, Babel value
	ModuleAliases      value `json:"_moduleAliases"`

	Overrides, Resolutions map[string]string
	Pnpm                   struct{ Overrides map[string]string }
}

// entries lists the files that the package may start at, best first.
func (p *pkg) entries(required bool) []string {
	files := []string{p.Source, p.Module, p.Main, p.Types, p.Typings, "index"}
	if required { // only bundlers read Module, and for `import`
		files[1], files[2] = p.Main, p.Module
	}
	return slices.DeleteFunc(files, func(s string) bool { return s == "" })
}

// dependency returns the version or the place that the package asks for name at.
func (p *pkg) dependency(name string) (wanted string, declared bool) {
	for _, table := range [...]map[string]string{p.OptionalDependencies, p.Dependencies, p.DevDependencies, p.PeerDependencies} {
		if wanted, declared = table[name]; declared {
			break
		}
	}
	return wanted, declared
}

// exported returns what `exports` offers for a subpath such as "." or "./x".
func (p *pkg) exported(subpath string) match {
	if len(p.Exports.items) > 0 && strings.HasPrefix(p.Exports.items[0].key, ".") {
		return p.Exports.lookup(subpath)
	} else if subpath == "." && !p.Exports.null {
		return match{value: p.Exports}
	}
	return match{}
}

// value is JSON whose objects keep their order, as conditions need. Numbers and booleans are empty.
type value struct {
	key   string // within an object
	text  string
	null  bool
	items []value        // of an array or an object
	exact map[string]int // the items of an object, by key
	stars []int          // those whose key has a `*`
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *value) UnmarshalJSON(data []byte) error {
	*v = value{}
	return v.read(json.NewDecoder(bytes.NewReader(data)))
}

func (v *value) read(d *json.Decoder) error {
	token, err := d.Token()
	opening, nested := token.(json.Delim)
	if v.text, _ = token.(string); err != nil || !nested {
		v.null = token == nil
		return err
	}
	if opening == '{' {
		v.exact = map[string]int{}
	}
	for d.More() {
		var item value
		if opening == '{' {
			if token, err = d.Token(); err != nil {
				return err
			}
			item.key, _ = token.(string)
			if v.exact[item.key] = len(v.items); strings.Contains(item.key, "*") {
				v.stars = append(v.stars, len(v.items))
			}
		}
		if err := item.read(d); err != nil {
			return err
		}
		v.items = append(v.items, item)
	}
	_, err = d.Token()
	return err
}

// field returns the item of an object under a key, or an empty value.
func (v value) field(key string) value {
	if i, ok := v.exact[key]; ok {
		return v.items[i]
	}
	return value{}
}

// match is an entry of `paths`, `exports` or `imports`, and what its `*` stands for.
type match struct {
	value
	star string
}

// lookup finds a specifier in a table whose keys may hold one `*`. An exact key wins, then
// the longest prefix, then the longest key.
func (v value) lookup(specifier string) match {
	if i, ok := v.exact[specifier]; ok {
		return match{value: v.items[i]}
	}
	var best match
	longest := -1
	for _, i := range v.stars {
		entry := v.items[i]
		prefix, suffix, _ := strings.Cut(entry.key, "*")
		rest, starts := strings.CutPrefix(specifier, prefix)
		rest, ends := strings.CutSuffix(rest, suffix)
		if starts && ends && cmp.Or(len(prefix)-longest, len(entry.key)-len(best.key)) > 0 {
			best, longest = match{entry, rest}, len(prefix)
		}
	}
	return best
}

// targets lists in order the strings under the conditions that hold, up to a null.
func (m match) targets(holds func(condition string) bool) (found []string, blocked bool) {
	var visit func(v value) bool
	visit = func(v value) (more bool) {
		if v.text != "" {
			found = append(found, strings.ReplaceAll(v.text, "*", m.star))
		}
		for _, item := range v.items {
			if (v.exact == nil || holds(item.key)) && !visit(item) {
				return false
			}
		}
		return !v.null
	}
	return found, !visit(m.value) && found == nil
}

// all lists the strings under every condition, in order.
func (m match) all() []string {
	found := m.leaves()
	for i, target := range found {
		found[i] = strings.ReplaceAll(target, "*", m.star)
	}
	return found
}

// leaves lists the strings in v.
func (v value) leaves() []string { return v.appendLeaves(nil) }

func (v value) appendLeaves(found []string) []string {
	if v.text != "" {
		found = append(found, v.text)
	}
	for _, item := range v.items {
		found = item.appendLeaves(found)
	}
	return found
}
