package search

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// genre is how likely a file is to be where something is done, rather than where it is told of.
type genre uint8

const (
	program    genre = iota // in any language, and whatever is not known to be something else
	supporting              // markup, styles, queries and configuration
	prose                   // documents and translations
	data                    // what programs wrote
)

func set(list string) map[string]bool {
	all := map[string]bool{}
	for item := range strings.FieldsSeq(list) {
		all[item] = true
	}
	return all
}

var (
	supportingExtensions = set(`.html .htm .tmpl .tpl .gohtml .j2 .jinja .jinja2 .hbs .mustache .css .scss .sass .less .sql .prisma .graphql
		.yml .yaml .toml .ini .cfg .conf .properties .json .jsonc .xml .plist .example`)
	proseExtensions    = set(".md .mdx .markdown .rst .adoc .txt .rdoc .man .1 .5 .8 .po .pot .xlf .xliff .strings .resx .arb")
	proseNames         = set("readme changelog changes history news license licence copying notice authors contributors")
	translationFolders = set("lang langs locale locales translations i18n l10n")
	dataExtensions     = set(".lock .sum .map .svg .csv .tsv .snap .log .golden .patch .diff .drawio .pbxproj")

	testFolders = set("test tests testdata fixtures __tests__ __mocks__ __fixtures__ __snapshots__ e2e cypress")
)

func genreOf(name string, text []byte) genre {
	const longLine = 300
	folder, base := path.Split(strings.ToLower(name))
	extension := path.Ext(base)
	switch {
	case dataExtensions[extension], strings.Contains(base, "-lock."), strings.Contains(base, ".min."), len(text) > longLine*(3+bytes.Count(text, []byte{'\n'})):
		return data
	case proseExtensions[extension], proseNames[base], strings.Contains(folder, "issue_template/"), isTranslation(folder, strings.TrimSuffix(base, extension)):
		return prose
	case supportingExtensions[extension], extension == "", extension == base:
		return supporting
	}
	return program
}

// isTranslation reports whether a path has a language's code below a folder of translations, as
// in lang/de/errors.php and locales/pt-br.json. Code may lie in such a folder too.
func isTranslation(folder, stem string) bool {
	names := strings.Split(folder+stem, "/")
	i := slices.IndexFunc(names, func(name string) bool { return translationFolders[name] })
	return i >= 0 && slices.ContainsFunc(names[i+1:], func(name string) bool {
		return len(name) == 2 || len(name) > 2 && (name[2] == '-' || name[2] == '_')
	})
}

// isTestPath judges a file that no front end has read.
func isTestPath(name string) bool {
	folder, base := path.Split(strings.ToLower(name))
	return slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return testFolders[name] }) ||
		strings.Contains(base, ".test.") || strings.Contains(base, ".spec.") || strings.Contains(base, "_test.")
}
