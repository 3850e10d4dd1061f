package python

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/ini.v1"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// maxINILines bounds a file whose library copies a value anew for each of its lines.
const maxINILines = 10_000

// readINI reads setup.cfg, and pytest's settings in any such file.
func (p *project) readINI(content []byte) error {
	file, err := parseINI(string(content))
	if err != nil {
		return err
	}
	section := func(name string) map[string]string { return file.Section(name).KeysHash() }
	options := section("options")
	p.name = cmp.Or(p.name, plainName(strings.TrimSpace(section("metadata")["name"])))
	for _, entry := range strings.FieldsFunc(cmp.Or(options["package_dir"], options["package-dir"]), func(r rune) bool { return r == '\n' || r == ',' }) {
		if name, folder, ok := strings.Cut(entry, "="); ok {
			p.mount(strings.TrimSpace(name), strings.TrimSpace(folder))
		}
	}
	for _, folders := range []string{section("options.packages.find")["where"], section("mypy")["mypy_path"]} {
		if folders != "" {
			p.addRoots(splitFolders(folders)...)
		}
	}
	p.addRoots(strings.Fields(section("pytest")["pythonpath"] + " " + section("tool:pytest")["pythonpath"])...)
	extras := section("options.extras_require")
	lists := []string{options["install_requires"], options["tests_require"]}
	for _, name := range slices.Sorted(maps.Keys(extras)) {
		lists = append(lists, extras[name])
	}
	for _, list := range lists {
		if !strings.Contains(list, "\n") { // on one line, semicolons part them
			list = strings.ReplaceAll(list, ";", "\n")
		}
		if !strings.HasPrefix(list, "file:") {
			p.requireEach(p.dir, list)
		}
	}
	return nil
}

// parseINI reads the dialect of Python's configparser. There, unlike in the library's, blank
// lines and comments do not end a value, and a line goes on with one only if it lies deeper than its key.
func parseINI(content string) (*ini.File, error) {
	lines := strings.Split(content, "\n")
	if len(lines) > maxINILines {
		return nil, fmt.Errorf("over %d lines", maxINILines)
	}
	var text bytes.Buffer
	keyDepth := -1
	starts := map[int]string{} // the lines that start a key or a section, by number
	for i, line := range lines {
		bare := strings.TrimSpace(line)
		switch depth := len(line) - len(strings.TrimLeft(line, " \t")); {
		case bare == "" || bare[0] == '#' || bare[0] == ';':
			continue
		case keyDepth >= 0 && depth > keyDepth:
			text.WriteByte(' ')
		case bare[0] == '[':
			keyDepth, starts[i+1] = -1, bare
		default:
			keyDepth, starts[i+1] = depth, bare
		}
		text.WriteString(bare + "\n")
	}
	options := ini.LoadOptions{
		AllowPythonMultilineValues: true, ReaderBufferSize: text.Len() + 1, InsensitiveKeys: true,
		IgnoreContinuation: true, IgnoreInlineComment: true, PreserveSurroundedQuote: true,
	}
	file, err := ini.LoadSources(options, text.Bytes())
	if err == nil {
		return file, nil
	}
	fault := &manifest.Error{Cause: "not valid INI: " + strings.TrimSpace(err.Error())}
	for _, number := range slices.Sorted(maps.Keys(starts)) { // the library quotes the line, without its number
		if strings.HasSuffix(fault.Cause, ": "+starts[number]) {
			fault.Line = number
			break
		}
	}
	return nil, fault
}

// setup.py is a program, so only what it writes as literals is found, in place or under a name.
const (
	quoted   = `(?:"([^"\n]*)"|'([^'\n]*)')`
	assigned = `["']?\]?\s*[=:]\s*`
)

var (
	commentPattern  = regexp.MustCompile(quoted + `|#.*`)
	stringPattern   = regexp.MustCompile(quoted)
	namePattern     = regexp.MustCompile(`(?s)\bsetup\(.*?\bname\s*=\s*` + quoted)
	finderPattern   = regexp.MustCompile(`\bfind_(?:namespace_)?packages\(\s*(?:[^()]*?\bwhere\s*=\s*)?` + quoted)
	mappingPattern  = regexp.MustCompile(`\bpackage_dir` + assigned + `(\{[^}]*\}|dict\([^)]*\))`)
	entryPattern    = regexp.MustCompile(`(?:` + quoted + `\s*:|(\w+)\s*=)\s*(?:(?:os\.path\.)?join\(([^()]*)\)|` + quoted + `)`)
	requiresPattern = regexp.MustCompile(`(?i)\b(?:install_requires|tests_require|requirements|requires|dependencies|dev|tests?)` +
		assigned + `\[((?:` + quoted + `|[^\]"'])*)\]`)

	// constantPattern matches a whole statement that binds a name to a string or a collection.
	constantPattern = regexp.MustCompile(`(?m)(?:^|;)[ \t]*(\w+)[ \t]*(?::[^=\n]*)?=[ \t]*(` + quoted +
		`|\{[^{}]*\}|dict\([^()]*\)|\[(?:` + quoted + `|[^\]"'])*\])[ \t\r]*(?:$|;)`)
	bindingPattern = regexp.MustCompile(`(?m)(?:^|;)[ \t]*(\w+)[ \t]*(?::[^=\n]*|[+|])?=[ \t]*(\w*)`)
	// usePattern matches a name that is a whole argument or value, and strings so as to pass over them.
	usePattern = regexp.MustCompile(quoted + `|(\w+)(\s*[,:)}])`)
)

func (p *project) readSetupScript(content []byte) error {
	code := commentPattern.ReplaceAllStringFunc(string(content), func(found string) string {
		if found[0] == '#' {
			return ""
		}
		return found
	})
	code = withConstants(code)
	if match := namePattern.FindStringSubmatch(code); match != nil {
		p.name = cmp.Or(p.name, plainName(match[1]+match[2]))
	}
	for _, mapping := range mappingPattern.FindAllStringSubmatch(code, -1) {
		for _, entry := range entryPattern.FindAllStringSubmatch(mapping[1], -1) {
			p.mount(entry[1]+entry[2]+entry[3], strings.Join(literals(entry[4]), "/")+entry[5]+entry[6])
		}
	}
	for _, match := range finderPattern.FindAllStringSubmatch(code, -1) {
		if folder := manifest.Join(p.dir, match[1]+match[2]); !slices.Contains(slices.Collect(maps.Values(p.mounts)), folder) {
			p.roots = append(p.roots, folder)
		}
	}
	for _, list := range requiresPattern.FindAllStringSubmatch(code, -1) {
		p.requireEach(p.dir, strings.Join(literals(list[1]), "\n"))
	}
	return nil
}

// withConstants writes out the names that are bound just once, and to a literal.
func withConstants(code string) string {
	constants, bindings := map[string]string{}, map[string]int{}
	for _, match := range constantPattern.FindAllStringSubmatch(strings.ReplaceAll(code, ";", ";;"), -1) { // one ends a statement, one starts the next
		constants[match[1]] = strings.ReplaceAll(match[2], ";;", ";")
	}
	for _, match := range bindingPattern.FindAllStringSubmatch(code, -1) {
		if match[1] != match[2] { // else it is the argument in name=name
			bindings[match[1]]++
		}
	}
	room := len(code) + 4<<10 // so that the text grows no faster than the file
	writeOut := func(use string) string {
		match := usePattern.FindStringSubmatch(use)
		literal, known := constants[match[3]]
		if !known || bindings[match[3]] != 1 || len(literal) > room {
			return use
		}
		room -= len(literal)
		return literal + match[4]
	}
	return usePattern.ReplaceAllStringFunc(usePattern.ReplaceAllStringFunc(code, writeOut), writeOut) // a table may hold names too
}

func literals(code string) (texts []string) {
	for _, match := range stringPattern.FindAllStringSubmatch(code, -1) {
		texts = append(texts, match[1]+match[2])
	}
	return texts
}
