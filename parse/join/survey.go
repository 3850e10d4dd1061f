package join

import (
	"context"
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// survey is what the imports and the qualified names of a part lead to in other repositories.
// It is immutable.
type survey struct {
	*part
	imports   []string          // the repositories, sorted
	provided  map[string]bool   // the external names that they provide
	contested map[string]string // the names that several publish, each with a repository that asked

	byFile [][]crossing
	// These are all that it read of other repositories, and perhaps more.
	asked   map[question]lookup
	entered map[*plan]bool
}

// crossing is a name that leads out of a repository, or would if it were not contested.
type crossing struct {
	external   string
	repository string // where it leads, or who asked if it is contested
	contested  bool
}

// holdsIn reports whether the other repositories of a layout would give s the same answers.
func (s *survey) holdsIn(l *layout) bool {
	for p := range s.entered {
		if l.named[p.name] != p {
			return false
		}
	}
	for q, answer := range s.asked {
		if l.answer(q) != answer {
			return false
		}
	}
	return true
}

// newSurvey surveys a part. If old is not nil, it has the same plan and holds in the layout.
func newSurvey(ctx context.Context, l *layout, p *part, old *survey, done *work) *survey {
	s := &survey{part: p, byFile: make([][]crossing, len(p.files)), asked: map[question]lookup{}, entered: map[*plan]bool{}}
	if old != nil {
		s.asked, s.entered = maps.Clone(old.asked), maps.Clone(old.entered)
	}
	imports := map[string]bool{}
	s.provided, s.contested = map[string]bool{}, map[string]string{}
	for i, in := range p.files {
		if old != nil && old.files[i].Facts == in.Facts {
			s.byFile[i] = old.byFile[i]
		} else if ctx.Err() == nil {
			s.byFile[i] = s.crossings(l, p.project.Sources[i], in.Facts)
			done.surveyed.Add(1)
		}
		for _, c := range s.byFile[i] {
			if c.contested {
				s.contested[c.external] = c.repository
			} else if imports[c.repository] = true; c.external != "" {
				s.provided[c.external] = true
			}
		}
	}
	s.imports = slices.Sorted(maps.Keys(imports))
	return s
}

// crossings follows each import and each qualified name of a file.
func (s *survey) crossings(l *layout, source ir.Source, f *ir.File) []crossing {
	found := map[crossing]bool{}
	follow := func(q question) (unit string) {
		if q.name == "" && q.asker == s.name {
			return q.own.Unit
		}
		answer, known := s.asked[q]
		if !known {
			answer = l.answer(q)
			s.asked[q] = answer
		}
		if answer.contested {
			found[crossing{answer.external, q.asker, true}] = true
		}
		if to, _ := unqualify(answer.Unit); answer.filled && to != s.name {
			found[crossing{answer.external, to, false}] = true
		}
		return answer.Unit
	}
	imports := make([]string, len(f.Imports))
	for i, imported := range f.Imports {
		imports[i] = follow(s.askImport(source, f.Str(imported.Path), imported.Kind))
	}
	units, roots := map[ir.ExprID]string{}, map[int32]string{}
	for id, x := range f.Exprs { // an expression comes after its parts
		var unit string
		var known bool
		switch x.Kind {
		case ir.Imported:
			unit = imports[x.A]
		case ir.Name:
			if unit, known = roots[x.A]; !known {
				unit = follow(s.askRoot(source, f.Str(ir.Str(x.A))))
				roots[x.A] = unit
			}
		case ir.Member:
			if parent := units[x.X()]; parent != "" {
				name, key := unqualify(parent)
				s.entered[l.named[name]] = true
				unit = follow(l.named[name].askChild(key, f.Str(ir.Str(x.B))))
			}
		}
		if unit != "" {
			units[ir.ExprID(id)] = unit
		}
	}
	return slices.Collect(maps.Keys(found))
}

// provides reports whether an external name, as in `kit.New().Run`, starts with one that another repository provides.
func (s *survey) provides(name string) bool {
	for i := range len(name) {
		if c := name[i]; (c == '.' || c == ':' || c == '(') && s.provided[name[:i]] {
			return true
		}
	}
	return s.provided[name]
}
