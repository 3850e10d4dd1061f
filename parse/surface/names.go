package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// index holds a language's rules by the last segment of their names.
type index struct {
	rules   map[string][]libraryRule
	sinks   map[string][]*sink
	types   map[string][]*library
	exports map[string][]*export
}

type libraryRule struct {
	*library
	*rule
}

// elided ends a segment after which the linker has left out calls of a long chain.
const elided = "…"

// languageOf returns the rules for a language's key, or nil.
func languageOf(key string) *language {
	for _, l := range languages {
		if strings.Contains(string(l.keys), key) && l.keys.has(key) {
			l.once.Do(l.buildIndex)
			return l
		}
	}
	return nil
}

func (l *language) buildIndex() {
	x := index{map[string][]libraryRule{}, map[string][]*sink{}, map[string][]*library{}, map[string][]*export{}}
	for i := range l.libraries {
		lib := &l.libraries[i]
		for j := range lib.rules {
			file(x.rules, lib.rules[j].names, libraryRule{lib, &lib.rules[j]})
		}
		file(x.types, lib.types, lib)
	}
	for i := range l.sinks {
		file(x.sinks, l.sinks[i].names, &l.sinks[i])
	}
	for i := range l.exports {
		file(x.exports, l.exports[i].names, &l.exports[i])
	}
	l.index = x
}

func file[T any](table map[string][]T, names words, entry T) {
	for _, name := range names.list() {
		table[name] = append(table[name], entry)
	}
}

func isSeparator(c rune) bool { return c == '.' || c == ':' || c == '/' || c == '\\' }

func lastSegment(name string) string {
	for i := len(name) - 1; i >= 0; i-- {
		if isSeparator(rune(name[i])) {
			return name[i+1:]
		}
	}
	return name
}

// within returns what follows the module in a name, and whether the name is in one.
func within(modules words, name string) (rest string, ok bool) {
	if modules == "" {
		return "", lastSegment(name) == name
	}
	for module := range strings.FieldsSeq(string(modules)) {
		if rest, ok := strings.CutPrefix(name, module); ok && (rest == "" || rest[0] == '(' || strings.HasPrefix(rest, elided) || isSeparator(rune(rest[0]))) {
			return rest, true
		}
	}
	return "", false
}

// qualifiers returns the segments between the module and the last one. A call of the
// module itself is "()". Versions and the steps that only unwrap a value are left out.
func qualifiers(rest string) []string {
	segments := strings.FieldsFunc(rest, isSeparator)
	segments = slices.DeleteFunc(segments[:max(len(segments)-1, 0)], func(s string) bool {
		return len(s) > 1 && s[0] == 'v' && strings.Trim(s[1:], "0123456789") == "" ||
			words("__enter__() __aenter__() unwrap() expect() default promises").has(s)
	})
	return segments
}

func uncalled(segment string) string {
	if name := strings.TrimRight(segment, "()"+elided); name != "" {
		return name
	}
	return "()"
}

func comesVia(via words, qualifiers []string) bool {
	if len(qualifiers) == 0 {
		return via == "" || via.has(direct)
	}
	return via == "" || via.has(uncalled(qualifiers[len(qualifiers)-1]))
}

// isOnRouter reports whether qualifiers lead from one of the types through calls alone,
// or hold no value at all.
func (lib *library) isOnRouter(qualifiers []string) bool {
	if lib.types == "" {
		return true
	}
	for _, q := range slices.Backward(qualifiers) {
		if lib.types.has(uncalled(q)) {
			return true
		} else if !strings.HasSuffix(q, ")") && !strings.HasSuffix(q, elided) {
			break
		}
	}
	return len(qualifiers) == 0
}

// rulesFor returns the rules that an external name has.
func (l *language) rulesFor(name string) []libraryRule {
	var found []libraryRule
	for _, r := range l.index.rules[lastSegment(name)] {
		rest, ok := within(r.modules, name)
		if !ok {
			continue
		}
		if q := qualifiers(rest); comesVia(r.via, q) && (r.via != "" || r.role == makes || r.isOnRouter(q)) {
			found = append(found, r)
		}
	}
	return found
}

// sinkClass returns the class of sink that an external name is, if any.
func (l *language) sinkClass(name string) string {
	for _, s := range l.index.sinks[lastSegment(name)] {
		if rest, ok := within(s.modules, name); ok && comesVia(s.via, qualifiers(rest)) {
			return s.class
		}
	}
	return ""
}

// Watcher asks the linker for what Detect needs.
type Watcher struct{}

// Interest implements ir.Watcher.
func (Watcher) Interest(language, name string) ir.Interest {
	l := languageOf(language)
	if l == nil {
		return 0
	}
	if exported, ok := strings.CutPrefix(name, ir.ExportPrefix); ok {
		if l.index.exports[exported] == nil {
			return 0
		}
		return ir.Observed
	}
	interest := clientInterest(language, name)
	for _, r := range l.rulesFor(name) {
		interest |= r.interest()
	}
	if interest == 0 && l.sinkClass(name) != "" {
		return ir.Known
	}
	return interest
}

func (r *rule) interest() ir.Interest {
	interest := ir.Observed
	if r.role == makes || r.role == derives {
		interest |= ir.Fresh
	}
	if r.trait&lends != 0 {
		interest |= ir.Lends
	} else if r.target != "" && r.trait&onlyRouters == 0 && r.role != injects {
		interest |= ir.Handles
	}
	return interest
}

// Tracks implements ir.Watcher.
func (Watcher) Tracks(language, typeName string) bool {
	l := languageOf(language)
	return isClientType(language, typeName) || l != nil && slices.ContainsFunc(l.index.types[lastSegment(typeName)], func(lib *library) bool {
		_, ok := within(lib.modules, typeName)
		return ok
	})
}
