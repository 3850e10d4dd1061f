package parse

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang"
	"github.com/trailmark-mcp/trailmark/parse/worker"
)

// languages is every front end. Tests add some that misbehave.
var languages = all.Equipped(slices.Concat(lang.All, lang.Templates))

// ServeIfWorker must come first in main, and in the TestMain of any package that scans.
// In a process that a scan started as its worker it never returns.
func ServeIfWorker() { worker.Serve(languages) }

// Languages returns the keys that Select accepts, sorted.
func Languages() []string {
	var keys []string
	for _, l := range languages {
		keys = append(keys, l.Key)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// CanCall reports whether code in one language can call code in another, by their keys.
func CanCall(a, b string) bool {
	family := func(key string) *ir.Family {
		if i := slices.IndexFunc(languages, func(l *ir.Language) bool { return l.Key == key }); i >= 0 {
			return languages[i].Family
		}
		return nil
	}
	return family(a) == family(b)
}

// Selection is a choice of languages. The zero value is all of them.
type Selection struct{ keys []string }

const auto = "auto"

// Select reads a language option: "auto" or nothing, one key, or keys joined by commas.
func Select(option string) (Selection, error) {
	option = strings.ToLower(strings.TrimSpace(option))
	if option == "" || option == auto {
		return Selection{}, nil
	}
	keys, known := strings.Split(option, ","), Languages()
	for i := range keys {
		if keys[i] = strings.TrimSpace(keys[i]); !slices.Contains(known, keys[i]) {
			return Selection{}, fmt.Errorf("unknown language %q; pass auto, or one or more of %s, joined by commas", keys[i], strings.Join(known, ", "))
		}
	}
	slices.Sort(keys)
	return Selection{slices.Compact(keys)}, nil
}

// String returns the option that Select reads as s. Equal selections give equal strings.
func (s Selection) String() string {
	if s.keys == nil {
		return auto
	}
	return strings.Join(s.keys, ",")
}

func (s Selection) has(l *ir.Language) bool {
	return s.keys == nil || slices.ContainsFunc(s.keys, func(key string) bool { return key == l.Key || slices.Contains(l.Hosts, key) })
}

// codeExtensions are of languages whose absence from a graph is worth a report.
var codeExtensions = strings.Fields(`.c .cc .cjs .clj .cpp .cs .cts .cxx .dart .erl .ex .exs .fs .go .groovy .h .hpp .hs
	.java .jl .js .jsx .kt .lua .m .mjs .ml .mm .mts .php .pl .py .rb .rs .scala .sol .swift .ts .tsx .zig`)

// roles tells what a file is to a selection.
type roles struct {
	Selection
	byExtension map[string]*ir.Language
	unread      map[string]string       // why an extension is not read
	shared      map[string]bool         // the extensions of files that are read to see whether they are templates
	hosted      []*ir.Language          // those that share them, and whose hosts have files
	scripts     map[string]*ir.Language // by path: those that are read, as their #! lines say
	included    map[string]bool         // the paths that are manifests only because another includes them
	families    []*ir.Family
	listsEntry  func(path string) bool // a framework reads the file for the entrypoints that it lists
}

func (s Selection) roles() *roles {
	r := &roles{Selection: s, byExtension: map[string]*ir.Language{}, unread: map[string]string{}, shared: map[string]bool{}, scripts: map[string]*ir.Language{}}
	for _, extension := range slices.Concat(codeExtensions, unreadTemplates) {
		r.unread[extension] = Unsupported
	}
	var keys []string
	for _, l := range languages {
		chosen := s.has(l)
		if chosen {
			keys = append(keys, l.CodeKey())
			for _, extension := range l.Shared {
				if r.shared[extension] = true; !l.IsTemplate() {
					r.byExtension[extension] = l
				}
			}
		}
		for _, extension := range l.Extensions {
			claimant := lang.Claims[extension].Language
			if r.unread[extension] = Unselected; chosen || claimant != nil && s.has(claimant) {
				r.byExtension[extension] = l
			}
		}
		if chosen && !slices.Contains(r.families, l.Family) {
			r.families = append(r.families, l.Family)
		}
	}
	r.listsEntry = all.Manifests(keys...)
	return r
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func (r *roles) language(name string) *ir.Language {
	return cmp.Or(r.byExtension[ending(name)], r.scripts[name])
}

// settle sets the language of f, where its text decides that. A file that is not claimed
// is read even if only the claimant was selected, whose code may include it.
func (r *roles) settle(f *file, text []byte) {
	if mayBeScript(f.Path) { // it may have changed since its first line was read
		said := scriptOf(text)
		f.language, f.Skipped = said.language, r.missed(said)
		return
	}
	if r.shared[ending(f.Path)] {
		if f.language = templateIn(r.hosted, f.Path, text); f.language != nil && !r.has(f.language) {
			f.Skipped = Unselected
		}
		return
	}
	claim, contested := lang.Claims[extension(f.Path)]
	if f.language = r.language(f.Path); contested && claim.Holds(text) {
		if f.language = claim.Language; !r.has(claim.Language) {
			f.Skipped = Unselected
		}
	}
}

// recall sets the language of an unchanged file as a previous scan settled it, and
// reports whether that is known.
func (r *roles) recall(f *file, previous *Result) bool {
	if r.shared[ending(f.Path)] {
		f.language = previous.languageOf(f.Path)
		return previous.Graph != nil && slices.Equal(r.hosted, previous.hosted)
	}
	claim, contested := lang.Claims[extension(f.Path)]
	if !contested {
		return true
	}
	settled := previous.languageOf(f.Path)
	if settled == claim.Language {
		f.language = claim.Language
		return r.has(claim.Language)
	}
	return settled != nil
}

// namesManifest reports whether a file's name alone makes it a manifest.
func (r *roles) namesManifest(name string) bool {
	return slices.ContainsFunc(r.families, func(f *ir.Family) bool { return f.IsManifest != nil && f.IsManifest(name) }) || r.listsEntry(name)
}

// oftenIncluded reports whether a file's name is like those that manifests include.
func oftenIncluded(name string) bool { return strings.HasPrefix(extension(name), ".json") }

// isManifest reports whether a file is read as a manifest. To include a script does not hide its code.
func (r *roles) isManifest(name string) bool {
	return r.namesManifest(name) || r.included[name] && r.scripts[name] == nil
}

func (r *roles) filter(name string) (wanted bool, reason string) {
	if r.byExtension[ending(name)] != nil || mayBeScript(name) || r.isManifest(name) || r.shared[extension(name)] && mayBeTemplate(languages, name) {
		return true, ""
	}
	return false, r.unread[ending(name)]
}
