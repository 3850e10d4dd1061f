package java

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// gradleStem returns the name of a file that sets up a build or a project, without its extensions, or "".
func gradleStem(file string) string {
	stem, ok := strings.CutSuffix(strings.TrimSuffix(path.Base(file), ".kts"), ".gradle")
	if ok && (stem == "build" || stem == "settings" || stem == path.Base(path.Dir(file))) {
		return stem
	}
	return ""
}

// gradleSyntax is the little of a script that is read. A script is a program, so only literals are.
var gradleSyntax = sync.OnceValue(func() (s struct{ comment, include, quoted, moved, reference *regexp.Regexp }) {
	const literal = `["']([^"'\n]*)["']`
	s.comment = regexp.MustCompile(`(?:^|\s)(?://.*|/\*(?s:.*?)\*/)`)
	s.include = regexp.MustCompile(`\binclude\b[\s(]*((?:["'][^"'\n]*["'][\s,]*)+)`)
	s.quoted = regexp.MustCompile(literal)
	s.moved = regexp.MustCompile(`\bproject\(\s*` + literal + `\s*\)\.projectDir\s*=[^"'\n]*` + literal)
	s.reference = regexp.MustCompile(`(?m)(^\s*)?\bproject\s*\(\s*(?:path\s*[:=]\s*)?` + literal + `(\s*\)\s*\{)?|\bprojects((?:\.\w+)+)|[{}]`)
	return s
})

// gradleBuild has the folders of a build's projects, by their plain paths.
type gradleBuild struct {
	root    string
	folders map[string]string
}

// plainPath makes one of the ways to write a project's path: `:core:data-api` and `.core.dataApi`.
func plainPath(written string) string {
	return strings.Trim(strings.NewReplacer(".", ":", "/", ":", "-", "", "_", "").Replace(strings.ToLower(written)), ":")
}

// folder returns that of a project. One that the settings do not place lies where its path says.
func (b *gradleBuild) folder(written string) string {
	if folder, ok := b.folders[plainPath(written)]; ok {
		return folder
	}
	return path.Join(b.root, strings.ReplaceAll(written, ":", "/"))
}

func readSettings(root, script string) *gradleBuild {
	b, syntax := &gradleBuild{root, map[string]string{}}, gradleSyntax()
	for _, list := range syntax.include.FindAllStringSubmatch(script, -1) {
		for _, name := range syntax.quoted.FindAllStringSubmatch(list[1], -1) {
			b.folders[plainPath(name[1])] = b.folder(name[1])
		}
	}
	for _, moved := range syntax.moved.FindAllStringSubmatch(script, -1) {
		b.folders[plainPath(moved[1])] = manifest.Join(root, strings.NewReplacer("$rootDir", ".", "${rootDir}", ".").Replace(moved[2]))
	}
	return b
}

func addGradleModules(needs map[string][]string, files []string, manifests map[string][]byte) {
	script := func(file string) string {
		return gradleSyntax().comment.ReplaceAllString(string(manifests[file]), "\n")
	}
	note := func(folder string, more ...string) { needs[folder] = append(needs[folder], more...) }
	builds := map[string]*gradleBuild{".": {".", map[string]string{}}}
	for _, file := range files {
		if gradleStem(file) == "settings" {
			builds[path.Dir(file)] = readSettings(path.Dir(file), script(file))
			for _, folder := range builds[path.Dir(file)].folders {
				note(folder)
			}
		}
	}
	buildOf := map[string]*gradleBuild{}
	for _, file := range files {
		if stem := gradleStem(file); stem == "" || stem == "settings" {
			continue
		}
		for root := range manifest.Upward(path.Dir(file)) {
			if b := builds[root]; b != nil {
				rest, _ := manifest.Below(root, path.Dir(file))
				if _, placed := b.folders[plainPath(rest)]; !placed {
					b.folders[plainPath(rest)] = path.Dir(file)
				}
				buildOf[file] = b
				break
			}
		}
	}
	for _, file := range files {
		if b := buildOf[file]; b != nil {
			note(path.Dir(file))
			b.readReferences(path.Dir(file), script(file), note)
		}
	}
}

// readReferences notes the projects that the script of one names. A block may be about another.
//
//	project(':web') { dependencies { implementation project(':core') } }
func (b *gradleBuild) readReferences(own, script string, note func(folder string, needs ...string)) {
	about := []string{own} // for each open block
	for _, m := range gradleSyntax().reference.FindAllStringSubmatchIndex(script, -1) {
		current := about[len(about)-1]
		switch startsLine, opens := m[2] >= 0, m[6] >= 0; {
		case m[4] >= 0 && startsLine && opens:
			about = append(about, b.folder(script[m[4]:m[5]]))
		case m[4] >= 0:
			if note(current, b.folder(script[m[4]:m[5]])); opens {
				about = append(about, current)
			}
		case m[8] >= 0:
			note(current, b.folder(script[m[8]:m[9]]))
		case script[m[0]] == '{':
			about = append(about, current)
		case len(about) > 1:
			about = about[:len(about)-1]
		}
	}
}
