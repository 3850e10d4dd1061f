package drawio

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// fenced is a document in a Markdown fence, as models give it.
var fenced = regexp.MustCompile("(?s)\\A\\s*```+\\w*\\s*(<.*?)(?:\\s*```+\\s*)?\\z")

// Repair mends a document that was cut off, lacks end tags, or has text that is not escaped.
// It drops no more than the last, unfinished element, and invents nothing. A valid document
// comes back as it is.
func Repair(text string) Result {
	text, faults := admit(text)
	if faults != nil {
		return repairFailed(Report(faults...))
	}
	var notes []Diagnostic
	if m := fenced.FindStringSubmatch(text); m != nil {
		text, notes = m[1], append(notes, repaired("the Markdown fence around the document was removed"))
	}
	p := parser{source: text, count: new(int), lenient: true}
	_, err := p.parse()
	var found slips
	if err != nil {
		found = findSlips(text)
	}
	if found != nil {
		notes = append(notes, repaired("slips in escaping and quoting corrected: %d, the first on line %d", len(found), 1+strings.Count(text[:found[0].start], "\n")))
		p = parser{source: found.apply(text), count: new(int), lenient: true}
		_, err = p.parse()
	}
	if err != nil && !p.cut {
		return repairFailed(Report(parseFault(err, false)))
	}
	var r Result
	for _, end := range p.cutPoints() {
		if r = repairPrefix(p.source[:end], text[found.origin(end):], notes); r.OK {
			return r
		}
	}
	return repairFailed(r)
}

func repaired(format string, args ...any) Diagnostic {
	return Diagnostic{Code: XMLRepaired, Severity: Info, Message: fmt.Sprintf(format, args...)}
}

// cutPoints returns where the text might end, keeping the most first: after the last
// whole token, before the cell that is open, and before a page that has nothing to show.
func (p *parser) cutPoints() []int {
	points := []int{p.read}
	if i := slices.IndexFunc(p.open, func(n *node) bool { return n.name == "root" }); i >= 0 {
		finished := len(p.open[i].elements(""))
		if i+1 < len(p.open) {
			points, finished = append(points, p.open[i+1].offset), finished-1
		}
		if finished >= 2 { // the root cell and a layer
			return points
		}
	}
	if len(p.open) > 2 && p.open[2].name == "diagram" && len(p.open[1].elements("diagram")) > 1 {
		points = append(points, p.open[2].offset)
	}
	return points
}

// repairPrefix closes and validates what is kept of a document. notes tell of earlier corrections.
func repairPrefix(kept, dropped string, notes []Diagnostic) Result {
	d := &document{}
	p := parser{source: kept, count: &d.nodeCount, lenient: true}
	tree, _ := p.parse() // a prefix that ends between tokens can only lack end tags
	p.closeDownTo(1)
	d.read(tree)
	r := d.result()
	if !r.OK {
		return r
	}
	r.Diagnostics = append(r.Diagnostics, notes...)
	discarded := utf8.RuneCountInString(dropped)
	if discarded > 0 {
		r.Diagnostics = append(r.Diagnostics, Diagnostic{Code: XMLTailDiscarded, Severity: Warning,
			Message: fmt.Sprintf("the last element was cut off; its %d characters were dropped, from %.60q", discarded, strings.TrimSpace(dropped))})
	}
	if p.closed > 0 {
		r.Diagnostics = append(r.Diagnostics, repaired("end tags added: %d", p.closed))
	}
	r.XML, r.Stats.RepairStats = tree.String(), &RepairStats{discarded > 0 || p.closed > 0 || notes != nil, discarded}
	return r
}

func repairFailed(r Result) Result {
	r.Diagnostics = append(r.Diagnostics, Errorf(RepairFailed, "escaping text, dropping a cut-off element and closing tags does not make the document valid; fix the other errors"))
	return r
}
