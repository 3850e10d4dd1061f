package join

import (
	"cmp"
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

// group is the parts that imports tie together, and their joint link. Once linked it is immutable.
type group struct {
	surveys []*survey      // sorted by name
	places  map[string]int // of each in surveys
	rivals  map[string][]string
	// depends has, for each part, a bit for each that it imports, however indirectly.
	depends []big.Int
	realms  link.Realms

	earlier *group // what it follows from, until it is linked
	*lineage
	graph *graph.Graph
	state *link.State
}

// lineage is what the links of a group have in common. The linker tells changes by pointers,
// so these are kept.
type lineage struct {
	family    ir.Family
	languages map[*ir.Language]*ir.Language // copies that belong to family
	preludes  []link.Input
	layout    func() *layout // of the link that is under way
}

// groupsOf returns the groups among some surveys of a layout, which are sorted by name.
func groupsOf(surveys []*survey, l *layout) (groups []*group) {
	neighbours := map[string][]string{}
	for _, s := range surveys {
		for _, imported := range s.imports {
			neighbours[s.name], neighbours[imported] = append(neighbours[s.name], imported), append(neighbours[imported], s.name)
		}
	}
	groupOf := make(map[string]*group, len(neighbours))
	for _, s := range surveys {
		if neighbours[s.name] == nil {
			continue
		}
		g := groupOf[s.name]
		if g == nil {
			g = &group{places: map[string]int{}, rivals: map[string][]string{}}
			groups, groupOf[s.name] = append(groups, g), g
			for queue := []string{s.name}; len(queue) > 0; queue = queue[1:] {
				for _, name := range neighbours[queue[0]] {
					if groupOf[name] == nil {
						groupOf[name], queue = g, append(queue, name)
					}
				}
			}
		}
		g.places[s.name], g.surveys = len(g.surveys), append(g.surveys, s)
		for name := range s.contested {
			publishers := l.published(name).publishers
			publishers = publishers[:min(len(publishers), enoughRivals)]
			if slices.ContainsFunc(publishers, func(rival string) bool { return groupOf[rival] != g }) {
				g.rivals[name] = publishers
			}
		}
	}
	return groups
}

// inherit lets each earlier group be followed by the one that has the most of its files.
func inherit(groups, earlier []*group) {
	type claim struct {
		heir, of *group
	}
	was, files := map[string]*group{}, map[claim]int{}
	for _, g := range earlier {
		for _, s := range g.surveys {
			was[s.name] = g
		}
	}
	var claims []claim
	for _, g := range groups {
		for _, s := range g.surveys {
			if c := (claim{g, was[s.name]}); c.of != nil {
				if files[c] == 0 {
					claims = append(claims, c)
				}
				files[c] += len(s.files)
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(files[b], files[a]) })
	taken := map[*group]bool{}
	for _, c := range claims {
		// The linker asks for a new layout when files change, and would not know that rivals have.
		if c.heir.earlier == nil && !taken[c.of] && maps.EqualFunc(c.heir.rivals, c.of.rivals, slices.Equal) {
			c.heir.earlier, taken[c.of] = c.of, true
		}
	}
}

// link links the parts of the group as one program, unless that is the same as before.
func (g *group) link(ctx context.Context, original *ir.Family, done *work) error {
	earlier := g.earlier
	if g.earlier = nil; earlier == nil {
		earlier = &group{lineage: newLineage(original, g.surveys[0].program.Preludes)}
	}
	g.lineage, g.graph, g.state, g.depends, g.realms = earlier.lineage, earlier.graph, earlier.state, earlier.depends, earlier.realms
	if !slices.EqualFunc(g.surveys, earlier.surveys, func(a, b *survey) bool { return a.name == b.name && slices.Equal(a.imports, b.imports) }) {
		g.depends = g.closure()
		g.realms = g.divide()
	} else if slices.EqualFunc(g.surveys, earlier.surveys, func(a, b *survey) bool { return a.sameCode(b.part) }) {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	done.linked.Add(1)
	program, plans := link.Program{Preludes: g.preludes, Realms: g.realms, Manifests: map[string][]byte{}}, make([]*plan, len(g.surveys))
	for i, s := range g.surveys {
		plans[i], program.Files = s.plan, slices.Grow(program.Files, len(s.files))
		for at, in := range s.files {
			in.Path, in.Language = s.paths[at], g.language(in.Language)
			program.Files = append(program.Files, in)
		}
		for path, content := range s.project.Manifests {
			program.Manifests[qualify(s.name, path)] = content
		}
	}
	g.layout = func() *layout { return newLayout(plans, g.rivals) }
	var err error
	g.graph, g.state, err = link.Link(ctx, program, g.state)
	return err
}

func newLineage(original *ir.Family, preludes []link.Input) *lineage {
	l := &lineage{family: *original, languages: map[*ir.Language]*ir.Language{}}
	l.family.IsManifest, l.family.MayBeIncluded, l.family.Includes = func(string) bool { return true }, nil, nil
	l.family.Layout = func(ir.Project) ir.Layout { return l.layout() }
	for _, in := range preludes {
		if in.Language.Family == original {
			in.Language = l.language(in.Language)
			l.preludes = append(l.preludes, in)
		}
	}
	return l
}

func (l *lineage) language(original *ir.Language) *ir.Language {
	if l.languages[original] == nil {
		language := *original
		language.Family, l.languages[original] = &l.family, &language
	}
	return l.languages[original]
}
