package ecmascript

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// An alias is a prefix of specifiers, or with a final `$` a whole one. The empty one is a folder in which any may be sought.

// maxAliasTargets is how many paths are tried for one alias.
const maxAliasTargets = 32

var (
	aliasPattern = regexp.MustCompile(`^\^?([^^(*+?\[|]*?)(?:/?\(\.[*+]\)\$?|/\*?)?$`)
	aliasTarget  = regexp.MustCompile(`^(?:<rootDir>/?)?(.*?)(?:/?(?:\$|\\+)1|/\*)?$`)
)

// aliasOf reads an alias and its path as tools write them. It reports false for a pattern that
// is more than a prefix, and for a path that stands in for the real one in tests.
//
//	"^@api/(.*)$": "<rootDir>/src/api/$1"  // @api, src/api
func aliasOf(written, to string) (alias, target string, ok bool) {
	name, folder := aliasPattern.FindStringSubmatch(strings.ReplaceAll(written, `\`, "")), aliasTarget.FindStringSubmatch(to)
	if name == nil || folder == nil || name[1] == "" || strings.Contains(strings.ToLower(to), "mock") {
		return "", "", false
	}
	return name[1], path.Join(".", folder[1]), true
}

// addAlias has an alias hold in the app at root. Its path starts at the folder that names it, or else at root.
func (l *layout) addAlias(root, dir, alias, target string) {
	a := l.appAt(root)
	for _, to := range [...]string{path.Join(dir, target), path.Join(root, target)} {
		if known := a.aliases[alias]; len(known) < maxAliasTargets && !slices.Contains(known, to) {
			a.aliases[alias] = append(known, to)
		}
	}
}

// holdsSettings reports whether a file of that name has, in JSON, what tools otherwise take from a script.
func holdsSettings(name string) bool {
	return name == ".babelrc" || name == ".babelrc.json" || name == "babel.config.json" || name == "jest.config.json"
}

// readJSONAliases gathers the aliases in such files, and in those of packages.
func (l *layout) readJSONAliases(manifests map[string][]byte) {
	for _, file := range slices.Sorted(maps.Keys(manifests)) {
		dir, name := path.Dir(file), path.Base(file)
		var settings []value
		if p := l.packages.at[dir]; name == packageFile && p != nil {
			settings = []value{{key: "alias", items: slices.Concat(p.Alias.items, p.ModuleAliases.items)}, p.Jest, p.Babel}
		} else if holdsSettings(name) {
			settings = make([]value, 1)
			l.Accept(file, manifest.JSON(manifests[file], &settings[0]))
		}
		for ; len(settings) > 0; settings = settings[1:] {
			v := settings[0]
			for _, item := range v.items {
				switch alias, target, ok := aliasOf(item.key, item.text); {
				case item.text == "":
					settings = append(settings, item)
				case v.key == "root":
					l.addAlias(dir, dir, "", item.text)
				case ok && (v.key == "alias" || v.key == "moduleNameMapper"):
					l.addAlias(dir, dir, alias, target)
				}
			}
		}
	}
}

// aliased returns the source that a specifier means by an alias of the importer's app, or "".
func (l *layout) aliased(importer, specifier string, r request) string {
	a := l.appOf(importer)
	if a == nil {
		return ""
	}
	try := func(alias, rest string) string {
		for _, target := range a.aliases[alias] {
			if unit := l.at(path.Join(target, rest), false, r); unit != "" && unit != importer {
				return unit
			}
		}
		return ""
	}
	unit := try(specifier+"$", "")
	for end := len(specifier); end > 0 && unit == ""; end = strings.LastIndexByte(specifier[:end], '/') {
		unit = try(specifier[:end], specifier[end:])
	}
	if unit == "" && !nodeModules[specifier] {
		unit = try("", specifier)
	}
	return unit
}
