package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// link says how a row was reached.
type link struct {
	Via        string `json:"via"`                  // call, reference, dispatch, http or unresolved
	Declared   string `json:"declared,omitempty"`   // for a dispatch, the method that the site names
	Confidence string `json:"confidence,omitempty"` // none for an unresolved call
}

func (q *query) linkOf(h analysis.Hop) link {
	l := link{Via: "call", Confidence: h.Confidence.String()}
	if h.Dispatched() {
		l.Via, l.Declared = "dispatch", q.Node(h.Site.To).ID
	}
	if h.Site.Kind == graph.References {
		l.Via = "reference"
	}
	if h.Site.Reason == graph.OverHTTP {
		l.Via = "http"
	}
	if q.Node(h.Callee).IsUnresolved() {
		return link{Via: "unresolved"}
	}
	return l
}

// remarks spells what sets a link apart from a certain, direct call.
func (l link) remarks() []string {
	var remarks []string
	if l.Via == "reference" || l.Via == "http" {
		remarks = append(remarks, l.Via)
	}
	if l.Declared != "" {
		remarks = append(remarks, "dispatch from "+l.Declared)
	}
	if l.Confidence != "" && l.Confidence != graph.Certain.String() {
		remarks = append(remarks, l.Confidence)
	}
	return remarks
}

// site is where a call or a reference is written.
type site struct {
	FilePath  string   `json:"file_path"`
	Line      uint32   `json:"line"`
	Text      string   `json:"text,omitempty"`
	*link              // set where it differs from the row's
	MoreLines []uint32 `json:"more_lines,omitempty"` // further sites like this one
	Unlisted  int      `json:"unlisted_lines,omitempty"`
	col       uint32
}

// How many sites of a brief row have their text, and how many more a line number.
const quotedSites, numberedSites = 3, 60

// siteOf places an edge, without its text. One that has no site is put at the start of its node.
func (q *query) siteOf(e *graph.Edge) site {
	from := q.Node(e.From)
	return site{FilePath: from.File, Line: cmp.Or(e.Site.Line, from.Span.Line), col: e.Site.Col}
}

// sitesOf returns a site for each line on which the hops lie. The first hop gives the row's link.
func (q *query) sitesOf(hops []analysis.Hop, d detail) []site {
	var sites []site
	var lastLink link
	var lastLine uint32
	rowLink := q.linkOf(hops[0])
	for _, h := range hops {
		s, l := q.siteOf(h.Site), q.linkOf(h)
		alike := len(sites) > 0 && l == lastLink && s.FilePath == sites[len(sites)-1].FilePath
		switch {
		case alike && s.Line == lastLine:
		case !alike || len(sites) < quotedSites || d == full:
			if s.Text = q.sourceLine(s); l != rowLink {
				s.link = &l
			}
			sites = append(sites, s)
		case len(sites[len(sites)-1].MoreLines) < numberedSites:
			sites[len(sites)-1].MoreLines = append(sites[len(sites)-1].MoreLines, s.Line)
		default:
			sites[len(sites)-1].Unlisted++
		}
		lastLink, lastLine = l, s.Line
	}
	return sites
}

func (s site) position() string { return fmt.Sprintf("%s:%d", s.FilePath, s.Line) }

// lines returns the site as it appears under its row.
func (s site) lines() []string {
	line := "  " + s.position()
	if s.link != nil {
		remarks := s.remarks()
		if len(remarks) == 0 {
			remarks = []string{s.Via}
		}
		line += bracketed(remarks)
	}
	lines := []string{line + ": " + s.Text}
	if len(s.MoreLines) > 0 {
		numbers := make([]string, len(s.MoreLines))
		for i, n := range s.MoreLines {
			numbers[i] = strconv.Itoa(int(n))
		}
		lines = append(lines, "  also at line "+firstFew(slices.Concat(numbers, make([]string, s.Unlisted)), len(numbers)))
	}
	return lines
}
