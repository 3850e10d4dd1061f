package join

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// linked is what repositories give each other through imports. It is immutable.
type linked struct {
	families []*family
	spoken   map[*Program][]*ir.Family
}

// family is the repositories that have code in one family of languages.
type family struct {
	*ir.Family
	publishes bool // the rest is set only if its layouts do
	layout    *layout
	surveys   map[string]*survey
	groups    []*group
	notices   []string
}

// next links some repositories. It repeats only the work that depends on what changed since l.
func (l linked) next(ctx context.Context, repositories []Repository, done *work) (linked, error) {
	next := linked{spoken: make(map[*Program][]*ir.Family, len(repositories))}
	speakers := map[*ir.Family][]Repository{}
	var order []*ir.Family
	for _, r := range slices.SortedFunc(slices.Values(repositories), func(a, b Repository) int { return strings.Compare(a.Name, b.Name) }) {
		if r.Program == nil {
			continue
		}
		if next.spoken[r.Program] = l.spoken[r.Program]; l.spoken[r.Program] == nil {
			next.spoken[r.Program] = familiesOf(r.Program)
		}
		for _, f := range next.spoken[r.Program] {
			if speakers[f] = append(speakers[f], r); len(speakers[f]) == 1 {
				order = append(order, f)
			}
		}
	}
	for _, description := range order {
		if len(speakers[description]) < 2 {
			continue
		}
		f := l.familyOf(description)
		if f.publishes {
			var err error
			if f, err = f.next(ctx, speakers[description], done); err != nil {
				return linked{}, err
			}
		}
		next.families = append(next.families, f)
	}
	return next, nil
}

func familiesOf(p *Program) (families []*ir.Family) {
	for _, in := range p.Files {
		if !slices.Contains(families, in.Language.Family) {
			families = append(families, in.Language.Family)
		}
	}
	return families
}

func (l linked) familyOf(description *ir.Family) *family {
	for _, f := range l.families {
		if f.Family == description {
			return f
		}
	}
	_, publishes := description.Layout(ir.Project{}).(ir.Publisher)
	return &family{Family: description, publishes: publishes, layout: &layout{}}
}

func (l linked) groups() (all []*group) {
	for _, f := range l.families {
		all = append(all, f.groups...)
	}
	return all
}

// each calls do for every index below n, on all cores, until ctx ends.
func each(ctx context.Context, n int, do func(i int)) error {
	index.Each(n, runtime.GOMAXPROCS(0), func(_, i int) {
		if ctx.Err() == nil {
			do(i)
		}
	})
	return ctx.Err()
}

// next surveys and links some repositories, which are sorted by name.
func (f *family) next(ctx context.Context, repositories []Repository, done *work) (*family, error) {
	parts, plans := make([]*part, len(repositories)), make([]*plan, len(repositories))
	if err := each(ctx, len(parts), func(i int) {
		if old := f.surveys[repositories[i].Name]; old != nil {
			parts[i] = old.part
		}
		parts[i] = newPart(f.Family, repositories[i], parts[i])
		plans[i] = parts[i].plan
	}); err != nil {
		return nil, err
	}
	next := &family{Family: f.Family, publishes: true, layout: f.layout, surveys: make(map[string]*survey, len(parts))}
	if !slices.Equal(plans, f.layout.plans) {
		next.layout = newLayout(plans, nil)
	}
	surveys := make([]*survey, len(parts))
	if err := each(ctx, len(parts), func(i int) {
		p, old := parts[i], f.surveys[parts[i].name]
		if old != nil && (old.plan != p.plan || next.layout != f.layout && !old.holdsIn(next.layout)) {
			old = nil
		}
		if surveys[i] = old; old == nil || old.part != p {
			surveys[i] = newSurvey(ctx, next.layout, p, old, done)
		}
	}); err != nil {
		return nil, err
	}
	for _, s := range surveys {
		next.surveys[s.name] = s
	}
	next.notices, next.groups = next.layout.contests(surveys), groupsOf(surveys, next.layout)
	inherit(next.groups, f.groups)
	for _, g := range next.groups {
		if err := g.link(ctx, f.Family, done); err != nil {
			return nil, err
		}
	}
	return next, nil
}

// namedRivals is the most publishers that a notice names.
const namedRivals = 10

// contests tells of the first of the contested names.
func (l *layout) contests(surveys []*survey) (notices []string) {
	var first, asker string
	for _, s := range surveys {
		for name, by := range s.contested {
			if first == "" || name <= first {
				first, asker = name, by
			}
		}
	}
	if first == "" {
		return nil
	}
	rivals := slices.DeleteFunc(slices.Clone(l.published(first).publishers), func(name string) bool { return name == asker })
	if more := len(rivals) - namedRivals; more > 0 {
		rivals = append(rivals[:namedRivals], fmt.Sprint(more, " more"))
	}
	return []string{fmt.Sprintf("Imports of %s are not followed, since %s publish it; close all but one of them.", first, strings.Join(rivals, " and "))}
}
