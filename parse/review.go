package parse

import (
	"bytes"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// Survey is what a walk finds that also enters committed dependency folders.
type Survey struct {
	Skipped  []graph.Omission
	Vendored []string // the files and omissions that an ordinary walk does not come to, sorted
}

// Survey walks the files that r was scanned from. It reads none of them.
func (r *Result) Survey(ctx context.Context, fsys walk.GitFS) (Survey, error) {
	selection, err := Select(r.selection)
	if err != nil {
		return Survey{}, err
	}
	roles := selection.roles()
	roles.included = r.included
	filter, usual := roles.filter, r.tree
	if usual == nil {
		if usual, err = walk.Walk(ctx, fsys, filter, nil, nil); err != nil {
			return Survey{}, err
		}
	}
	whole, err := walk.Walk(ctx, walk.WithDependencies(fsys), filter, nil, nil)
	if err != nil {
		return Survey{}, err
	}
	paths := func(files []*walk.File, skipped []graph.Omission) (all []string) {
		for _, f := range files {
			all = append(all, f.Path)
		}
		for _, o := range skipped {
			if o.Reason != walk.GitIgnored && o.Reason != walk.OwnIgnored && o.Reason != walk.Dependency && o.Reason != Unselected {
				all = append(all, o.Path)
			}
		}
		slices.Sort(all)
		return all
	}
	files, skipped := whole.Files()
	known := paths(usual.Files())
	return Survey{skipped, slices.DeleteFunc(paths(files, skipped), func(name string) bool {
		_, found := slices.BinarySearch(known, name)
		return found
	})}, nil
}

// Grafted returns r, a scan that entered dependency folders, with the graph of one that did not as its stock.
func (r *Result) Grafted(own *Result) *Result {
	grafted := *r
	grafted.Graph = graph.Graft(own.Graph, r.Graph)
	return &grafted
}

// NamesCode reports whether a file's name alone marks it as source or as a manifest, read or not.
func NamesCode(name string) bool {
	r := Selection{}.roles()
	_, reason := r.filter(name)
	return reason != "" || r.namesManifest(name) || oftenIncluded(name) || path.Ext(name) != "" && r.language(name) != nil
}

// Stretch is a part of a file whose code the graph may lack.
type Stretch struct {
	graph.Omission
	Text string // without blank lines, or spaces at the ends of lines
}

// maxDiagnostics is how many a front end reports of one file.
const maxDiagnostics = 20

// Stretches returns one for each diagnostic of some files. It fails with ErrChanged if
// fsys does not have them as they were scanned.
func (r *Result) Stretches(ctx context.Context, fsys fs.FS, paths []string) ([]Stretch, error) {
	wanted, byFile := map[string]bool{}, map[string][]graph.Omission{}
	for _, name := range paths {
		wanted[name] = true
	}
	var broken []string
	var lacking []ir.Input
	facts := map[string]*ir.File{}
	for _, o := range r.Graph.Diagnostics() {
		f := r.find(o.Path)
		if f == nil || !wanted[o.Path] {
			continue
		}
		if byFile[o.Path] = append(byFile[o.Path], o); len(byFile[o.Path]) > 1 {
			continue
		}
		if broken, facts[o.Path] = append(broken, o.Path), f.facts; f.facts == nil && r.state == nil {
			lacking = append(lacking, f.Input)
		}
	}
	if lacking != nil {
		program, err := Restore(r.selection, r.Graph, lacking).Program(ctx, fsys, nil)
		if err != nil {
			return nil, err
		}
		for _, f := range program.Files {
			facts[f.Path] = f.Facts
		}
	}
	var stretches []Stretch
	for _, name := range broken {
		text, err := r.Source(fsys, name)
		if err != nil {
			return nil, err
		}
		stretches = append(stretches, stretchesOf(text, facts[name], byFile[name])...)
	}
	return stretches, nil
}

// stretchesOf says how far each diagnostic reaches. Where the parser does not tell, that is the
// whole function, or all between two definitions. So it is for the calls of a file with a
// bracket or a quote left open, which a parser may put in the wrong function without complaint.
func stretchesOf(text []byte, facts *ir.File, diagnostics []graph.Omission) []Stretch {
	lines, derailed := strings.Split(string(text), "\n"), isUnbalanced(text)
	stretches := make([]Stretch, len(diagnostics))
	for i, o := range diagnostics {
		all := lineRange{1, len(lines)}
		lost, doubtful := all, all // as for a manifest, which is read whole or not at all
		if facts != nil && o.Line > 0 {
			doubtful = surroundings(facts, o.Line, all)
			lost = doubtful
			if end := extent(facts, o.Line); end > 0 {
				if lost = (lineRange{o.Line, end}); derailed {
					doubtful.last = max(doubtful.last, surroundings(facts, end, all).last)
				} else {
					doubtful = lost
				}
			}
			if n := len(facts.Diagnostics); n >= maxDiagnostics && o.Line == int(facts.Diagnostics[n-1].Line) {
				lost.last = all.last // more may follow
			}
		}
		var kept strings.Builder
		for n := min(lost.first, doubtful.first); n <= min(max(lost.last, doubtful.last), all.last); n++ {
			if line := strings.TrimRight(lines[n-1], " \t\r"); line != "" && (lost.holds(n) || strings.Contains(line, "(")) {
				kept.WriteString(line + "\n")
			}
		}
		stretches[i] = Stretch{o, kept.String()}
	}
	return stretches
}

type lineRange struct{ first, last int }

func (r lineRange) holds(line int) bool { return r.first <= line && line <= r.last }

// extent returns the last line that the parser gave up on from a line on, or zero if it does not say.
func extent(facts *ir.File, line int) (last int) {
	for _, d := range facts.Diagnostics {
		if int(d.Line) == line {
			if d.EndLine == 0 {
				return 0
			}
			last = max(last, int(d.EndLine))
		}
	}
	return last
}

// surroundings returns the innermost named function at a line, or else the gap between definitions.
func surroundings(facts *ir.File, line int, gap lineRange) lineRange {
	var function lineRange
	for i := 1; i < len(facts.Decls); i++ {
		d := &facts.Decls[i]
		switch span := (lineRange{int(d.Span.Line), int(d.Span.EndLine)}); {
		case !d.IsNode() || span.first == 0:
		case span.last < line:
			gap.first = max(gap.first, span.last+1)
		case span.first > line:
			gap.last = min(gap.last, span.first-1)
		case d.Kind == ir.Function && span.first >= function.first:
			function = span
		}
	}
	if function.first > 0 {
		return function
	}
	return gap
}

// isUnbalanced counts brackets and quotes wherever they are, so it may also hold of sound code.
func isUnbalanced(text []byte) bool {
	count := func(s string) int { return bytes.Count(text, []byte(s)) }
	return count("(") != count(")") || count("[") != count("]") || count("{") != count("}") || count(`"`)%2 != 0 || count("`")%2 != 0
}
