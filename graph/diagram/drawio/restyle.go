package drawio

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Option is one value that a parameter can take.
type Option struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

func (o Option) option() Option { return o }

// Options lists every choice.
type Options struct {
	ChartTypes []Option `json:"chartTypes"`
	Themes     []Option `json:"themes"`
	StylePacks []Option `json:"stylePacks"`
	Presets    []Option `json:"presets"`
	TextTools  []Option `json:"textTools"`
	Tricks     []Option `json:"tricks"`
}

type choice interface{ option() Option }

// ListOptions returns every choice of Restyle and Instructions.
func ListOptions() Options {
	return Options{optionsOf(chartTypes[:]), optionsOf(themes[:]), optionsOf(stylePacks[:]), optionsOf(presets[:]), optionsOf(textTools[:]), optionsOf(tricks[:])}
}

func optionsOf[T choice](choices []T) []Option {
	options := make([]Option, len(choices))
	for i, c := range choices {
		options[i] = c.option()
	}
	return options
}

// choose returns the choice with an id. If there is none, it adds a fault.
func choose[T choice](choices []T, parameter, id string, faults *[]Diagnostic) (none T) {
	var ids []string
	for _, c := range choices {
		if c.option().ID == id {
			return c
		}
		ids = append(ids, c.option().ID)
	}
	fault := Errorf(UnknownOptionValue, "%s has no %.60q; use one of %s", parameter, id, strings.Join(ids, ", "))
	if fault.Option = parameter; parameter == "presets" {
		fault.Code = UnknownPreset
	}
	if len(*faults) < maxDiagnostics {
		*faults = append(*faults, fault)
	}
	return none
}

// Styling is what Restyle applies, in this order. Each value is the ID of an Option, or empty.
type Styling struct {
	Theme       string
	SourceTheme string // the theme that the document has now; by default DefaultTheme
	StylePack   string
	Presets     map[string]bool // false removes a preset's keys
	TextTool    string
	Trick       string
}

// step changes one page of a valid document, and reports each cell that it changes.
type step func(p *page, touched func(*cell))

type operation struct {
	name, id string
	step     step
}

// Restyle styles every page of a valid document. A label or a line that a step would make hard to
// see turns black or white.
func Restyle(text string, styling Styling) Result {
	operations, faults := styling.plan()
	if faults != nil {
		return Report(faults...)
	}
	d := load(text)
	r := d.result()
	if !r.OK {
		return r
	}
	original := d.tree.String()
	r.XML, r.Stats.StyleStats = original, &StyleStats{Applied: []Applied{}}
	for _, o := range operations {
		modified := map[*cell]bool{}
		touched := func(c *cell) { modified[c] = true }
		for _, p := range d.pages {
			before := p.contrasts()
			o.step(p, touched)
			p.keepLegible(before, touched)
		}
		next := d.tree.String()
		r.Stats.Applied = append(r.Stats.Applied, Applied{o.name, o.id, next != r.XML, len(modified)})
		r.XML = next
	}
	r.Stats.Changed = r.XML != original

	after := &document{}
	if after.read(d.tree); after.faults != nil {
		return Report(append(after.faults, Errorf(TransformFailed, "styling would make the document invalid, so nothing is returned; leave out the trick"))...)
	}
	return r
}

func (s Styling) plan() (operations []operation, faults []Diagnostic) {
	add := func(name string, looks []look, id string) {
		if id != "" {
			operations = append(operations, operation{name, id, choose(looks, name, id, &faults).turned(true)})
		}
	}
	source := choose(themes[:], "sourceTheme", cmp.Or(s.SourceTheme, DefaultTheme), &faults)
	if s.Theme != "" {
		operations = append(operations, operation{"theme", s.Theme, choose(themes[:], "theme", s.Theme, &faults).from(source)})
	}
	add("stylePack", stylePacks[:], s.StylePack)
	for _, id := range slices.Sorted(maps.Keys(s.Presets)) {
		choose(presets[:], "presets", id, &faults)
	}
	for _, on := range [...]bool{false, true} { // removals first, since presets share keys
		for _, preset := range presets {
			if wanted, given := s.Presets[preset.ID]; given && wanted == on {
				operations = append(operations, operation{"preset", preset.ID, preset.turned(on)})
			}
		}
	}
	add("textTool", textTools[:], s.TextTool)
	add("trick", tricks[:], s.Trick)
	return operations, faults
}
