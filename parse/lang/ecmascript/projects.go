package ecmascript

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// projects says which TypeScript configuration governs a file.
type projects struct {
	in      map[string][]*config // by their folder, tsconfig.json or else jsconfig.json first
	claims  map[string][]claim   // by a listed file, or by the folder that a pattern starts in
	byFile  sync.Map             // path → []*config
	reaches sync.Map             // reach → *config
}

// claim is an item of `files`, or with a pattern of `include`.
type claim struct {
	*config
	pattern string
}

// reach is a search, from a configuration through its references, for one of those named.
type reach struct {
	from  *config
	files string
}

func newProjects(r *configReader, files []string) *projects {
	ps := &projects{in: map[string][]*config{}, claims: map[string][]claim{}}
	configs := make(map[string]*config, len(files))
	for _, file := range files {
		configs[file] = newConfig(file, r.settings[file])
	}
	for _, file := range files {
		c := configs[file]
		for _, referred := range r.references[file] {
			c.references = append(c.references, configs[referred])
		}
		if isDefaultConfig(c.file) { // tsconfig.json sorts after jsconfig.json
			ps.in[c.dir] = slices.Insert(ps.in[c.dir], 0, c)
		} else {
			ps.in[c.dir] = append(ps.in[c.dir], c)
		}
		for _, listed := range c.files {
			ps.claims[listed] = append(ps.claims[listed], claim{config: c})
		}
		for _, pattern := range c.include {
			base := pattern
			if i := strings.IndexAny(pattern, "*?"); i >= 0 {
				base = path.Dir(pattern[:i+1])
			}
			ps.claims[base] = append(ps.claims[base], claim{c, pattern})
		}
	}
	return ps
}

// isDefaultConfig reports whether tools find a configuration without being told its name.
func isDefaultConfig(file string) bool {
	name := path.Base(file)
	return name == "tsconfig.json" || name == "jsconfig.json"
}

// literal quotes what is special to doublestar, but not to TypeScript.
var literal = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// covers reports whether a pattern names a file, or if it may name folders, one around it.
func covers(pattern, file string, folders bool) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return manifest.Holds(pattern, file)
	}
	pattern = literal.Replace(pattern)
	return doublestar.MatchUnvalidated(pattern, file) || folders && doublestar.MatchUnvalidated(pattern+"/**", file)
}

func (c *config) excludes(file string) bool {
	return slices.ContainsFunc(c.exclude, func(pattern string) bool { return covers(pattern, file, true) })
}

// claimants returns the configurations whose `files` or `include` take in a file.
func (ps *projects) claimants(file string) (found []*config) {
	for above := range manifest.Upward(file) {
		for _, c := range ps.claims[above] {
			included := c.pattern != "" && covers(c.pattern, file, !strings.ContainsAny(path.Base(c.pattern), ".*?")) && !c.excludes(file)
			if included || c.pattern == "" && above == file {
				found = append(found, c.config)
			}
		}
	}
	return found
}

// of returns the configurations that may govern a file, the likeliest first.
func (ps *projects) of(file string) []*config {
	if len(ps.in) == 0 {
		return nil
	}
	known, ok := ps.byFile.Load(file)
	if !ok {
		known, _ = ps.byFile.LoadOrStore(file, ps.search(file))
	}
	configs, _ := known.([]*config)
	return configs
}

// search does as an editor does: it asks each tsconfig.json above the file, and the projects
// that this refers to, whether the file is theirs. A file that the nearest does not lead to
// may still be imported by its files, and bundlers apply the nearest to it regardless.
func (ps *projects) search(file string) []*config {
	claimants := ps.claimants(file)
	var nearest, unlisted *config
	var found []*config
	for dir := range manifest.Upward(path.Dir(file)) {
		here := ps.in[dir]
		for _, c := range here {
			if !isDefaultConfig(c.file) {
				continue
			}
			if owner := ps.owner(c, claimants); owner != nil && nearest == nil && found == nil {
				return []*config{owner}
			} else if owner != nil {
				return orNearest(append(found, owner), nearest, file)
			}
		}
		if nearest != nil {
			continue
		}
		for _, c := range here { // such as a tsconfig.test.json that only a command line names
			if slices.Contains(claimants, c) && c.listsFiles {
				found = append(found, c)
			} else if slices.Contains(claimants, c) && unlisted == nil {
				unlisted = c
			}
		}
		if len(here) > 0 && isDefaultConfig(here[0].file) {
			nearest = here[0]
		}
	}
	if nearest == nil {
		nearest = unlisted
	}
	return orNearest(found, nearest, file)
}

// orNearest adds the nearest configuration. Before it come those of its references that
// start in a subfolder that holds the file, as `"files": ["src/main.ts"]` does.
func orNearest(found []*config, nearest *config, file string) []*config {
	if nearest == nil {
		return found
	}
	leadsHere := func(start string) bool {
		return path.Dir(start) != nearest.dir && manifest.Holds(path.Dir(start), file)
	}
	for _, c := range nearest.references {
		if !c.excludes(file) && slices.ContainsFunc(c.files, leadsHere) {
			found = append(found, c)
		}
	}
	return append(found, nearest)
}

// owner returns the first claimant that from leads to, or nil. A file that both a project and
// its reference take in is compiled by the reference.
func (ps *projects) owner(from *config, claimants []*config) *config {
	if len(claimants) == 0 {
		return nil
	}
	names := make([]string, len(claimants))
	for i, c := range claimants {
		names[i] = c.file
	}
	key := reach{from, strings.Join(names, "\x00")}
	known, ok := ps.reaches.Load(key)
	if !ok {
		known, _ = ps.reaches.LoadOrStore(key, from.firstOf(claimants, map[*config]bool{}))
	}
	owner, _ := known.(*config)
	return owner
}

func (c *config) firstOf(claimants []*config, seen map[*config]bool) *config {
	seen[c] = true
	for _, referred := range c.references {
		if seen[referred] {
			continue
		}
		if found := referred.firstOf(claimants, seen); found != nil {
			return found
		}
	}
	if slices.Contains(claimants, c) {
		return c
	}
	return nil
}
