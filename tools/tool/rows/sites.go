package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// Link says how a row was reached.
type Link struct {
	Via        string `json:"via"`                  // call, reference, dispatch, unresolved, or a graph.Via
	Declared   string `json:"declared,omitempty"`   // for a dispatch, the method that the site names
	Confidence string `json:"confidence,omitempty"` // none for an unresolved call
}

// Link says how a hop reaches its callee.
func (m *Maker) Link(h analysis.Hop) Link {
	l := Link{Via: "call", Confidence: h.Confidence.String()}
	if h.Dispatched() {
		l.Via, l.Declared = "dispatch", m.g.Node(h.Site.To).ID
	}
	if h.Site.Kind == graph.References {
		l.Via = "reference"
	}
	if h.Site.Via != graph.Written {
		l.Via = h.Site.Via.String()
	}
	if m.g.Node(h.Callee).IsUnresolved() {
		return Link{Via: "unresolved"}
	}
	return l
}

// Remarks spells what sets a link apart from a certain, direct call.
func (l Link) Remarks() []string {
	var remarks []string
	if l.Via != "call" && l.Via != "dispatch" && l.Via != "unresolved" {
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

// Remarks is those of a link, without the module of a declared method that the page has named.
func (m *Maker) Remarks(l Link) []string {
	l.Declared = m.Recall(l.Declared)
	return l.Remarks()
}

// Site is where a call or a reference is written.
type Site struct {
	FilePath  string   `json:"file_path"`
	Line      uint32   `json:"line"`
	Text      string   `json:"text,omitempty"`
	*Link              // set where it differs from the row's
	MoreLines []uint32 `json:"more_lines,omitempty"` // further sites like this one
	Unlisted  int      `json:"unlisted_lines,omitempty"`
	col       uint32
}

// How many sites of a brief row have their text, and how many more a line number.
const quotedSites, numberedSites = 3, 60

// Site places an edge, without its text. One that has no site is put at the start of its node.
func (m *Maker) Site(e *graph.Edge) Site {
	from := m.g.Node(e.From)
	return Site{FilePath: from.File, Line: cmp.Or(e.Site.Line, from.Span.Line), col: e.Site.Col}
}

// Sites returns a site for each line on which the hops lie. The first hop gives the row's link.
func (m *Maker) Sites(hops []analysis.Hop, d Detail) []Site {
	var sites []Site
	var lastLink Link
	var lastLine uint32
	rowLink := m.Link(hops[0])
	for _, h := range hops {
		s, l := m.Site(h.Site), m.Link(h)
		alike := len(sites) > 0 && l == lastLink && s.FilePath == sites[len(sites)-1].FilePath
		switch {
		case alike && s.Line == lastLine:
		case !alike || len(sites) < quotedSites || d == Full:
			if s.Text = m.Quote(s); l != rowLink {
				s.Link = &l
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

// Position spells the site as path:line.
func (s Site) Position() string { return fmt.Sprintf("%s:%d", s.FilePath, s.Line) }

// Lines returns the site as it appears under its row. Its path is left out if it is the one that is understood.
func (s Site) Lines(understood string) []string {
	line := "  " + s.Position()
	if s.FilePath == understood {
		line = fmt.Sprint("  ", s.Line)
	}
	if s.Link != nil {
		remarks := s.Remarks()
		if len(remarks) == 0 {
			remarks = []string{s.Via}
		}
		line += prose.Bracketed(remarks)
	}
	lines := []string{line + ": " + s.Text}
	if len(s.MoreLines) > 0 {
		numbers := make([]string, len(s.MoreLines))
		for i, n := range s.MoreLines {
			numbers[i] = strconv.Itoa(int(n))
		}
		lines = append(lines, "  also at line "+prose.FirstFew(slices.Concat(numbers, make([]string, s.Unlisted)), len(numbers)))
	}
	return lines
}

// Quote returns the text around a site, or nothing if its file can no longer be read.
func (m *Maker) Quote(at Site) string {
	lines, known := m.lines[at.FilePath]
	if !known {
		var err error
		if lines, err = m.read(at.FilePath); err != nil {
			m.reply.Warn("Some sites have no text: their files have changed, or cannot be read.")
		}
		m.lines[at.FilePath] = lines
	}
	if at.Line == 0 || int(at.Line) > len(lines) {
		return ""
	}
	return prose.Excerpt(lines[at.Line-1], int(at.col))
}

// QuoteAt is Quote for a place.
func (m *Maker) QuoteAt(at graph.Place) string {
	return m.Quote(Site{FilePath: at.File, Line: at.Line, col: at.Col})
}
