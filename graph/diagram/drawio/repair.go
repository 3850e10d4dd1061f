package drawio

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Repair mends a document that was cut off or lacks end tags. It drops no more than the
// last, unfinished element, and invents nothing. A valid document comes back as it is.
func Repair(text string) Result {
	text, faults := admit(text)
	if faults != nil {
		return repairFailed(Report(faults...))
	}
	p := parser{source: text, count: new(int), lenient: true}
	if _, err := p.parse(); err != nil && !p.cut {
		return repairFailed(Report(parseFault(err, false)))
	}
	var r Result
	for _, end := range p.cutPoints() {
		if r = repairUpTo(text, end); r.OK {
			return r
		}
	}
	return repairFailed(r)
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

func repairUpTo(text string, end int) Result {
	d := &document{}
	p := parser{source: text[:end], count: &d.nodeCount, lenient: true}
	tree, _ := p.parse() // a prefix that ends between tokens can only lack end tags
	p.closeDownTo(1)
	d.read(tree)
	r := d.result()
	if !r.OK {
		return r
	}
	discarded := utf8.RuneCountInString(text[end:])
	if discarded > 0 {
		r.Diagnostics = append(r.Diagnostics, Diagnostic{Code: XMLTailDiscarded, Severity: Warning,
			Message: fmt.Sprintf("the last element was cut off; its %d characters were dropped, from %.60q", discarded, strings.TrimSpace(text[end:]))})
	}
	if p.closed > 0 {
		r.Diagnostics = append(r.Diagnostics, Diagnostic{Code: XMLRepaired, Severity: Info, Message: fmt.Sprintf("end tags added: %d", p.closed)})
	}
	r.XML, r.Stats.RepairStats = tree.String(), &RepairStats{discarded > 0 || p.closed > 0, discarded}
	return r
}

func repairFailed(r Result) Result {
	r.Diagnostics = append(r.Diagnostics, Errorf(RepairFailed, "dropping a cut-off element and closing tags does not make the document valid; fix the other errors"))
	return r
}
