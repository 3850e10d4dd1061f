// Package imports reads what other tools wrote: SARIF, weAudit files and the call
// graphs of binaries. It does no I/O, and an input that fails gives nothing.
//
// Findings are placed by their lines or offsets alone, so a report must be of the code as it is now.
package imports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// Target is the repository that an import is for.
type Target struct {
	Graph *graph.Graph
	Root  string
	// LineCount is asked only for a finding that lies after a file's last code, or at an offset.
	LineCount func(path string) int
	// Content returns a file as it is stored, or nil. It is asked only for a finding at an offset.
	Content func(path string) []byte
}

// Findings is a file of findings, placed on a graph.
type Findings struct {
	Notes   []notes.Note
	Sources []string // sorted; with those of tools that found nothing
	// Runs says of each SARIF run in the file whether its results are complete.
	Runs map[Run]bool
	Result
}

// Run stands for the SARIF runs of one tool in one category, each of which replaces the last.
type Run struct{ Source, Category string }

// Result says what became of the findings of a file.
type Result struct {
	Matched        int         `json:"matched_findings"`
	UnmatchedCount int         `json:"unmatched_findings"`
	Unmatched      []Unmatched `json:"unmatched"` // the first few
	Subgraphs      []string    `json:"subgraphs_created"`
	Replaced       int         `json:"replaced_annotations"`      // set by whoever stores the notes
	Ignored        int         `json:"ignored_results,omitempty"` // that passed, do not apply or are gone
	Warnings       []string    `json:"warnings,omitempty"`
}

// Unmatched is a finding that is on no node.
type Unmatched struct {
	Description string `json:"description"`
	Path        string `json:"file_path,omitempty"`
	Line        int    `json:"line,omitempty"`
	Reason      string `json:"reason"`
}

const listedUnmatched = 10

// finding is one item of either format.
type finding struct {
	notes.Annotation
	locations []location
	subgraphs []string
	resolved  bool
	category  string
}

// location is a range in a file, both ends included, or else the reason why there is none.
type location struct {
	path        string
	based       string // the end of path that the report gave relative to a base
	first, last int
	unit        unit
	fault       string
}

// placer puts findings on nodes.
type placer struct {
	Findings
	Target
	files  *fileIndex
	finder *notes.Finder
	starts map[measured][]int
}

func newPlacer(t Target) *placer {
	return &placer{Target: t, files: newFileIndex(t), finder: notes.NewFinder(t.Graph), starts: map[measured][]int{}}
}

func (p *placer) add(f finding) {
	var placed []graph.NodeID
	miss := Unmatched{Description: fmt.Sprintf("%.160s", f.Description), Reason: "it has no location"}
	for _, at := range f.locations {
		nodes, reason := p.nodesAt(&at)
		if miss.Path == "" {
			if miss.Path, miss.Reason = fmt.Sprintf("%.200s", at.path), reason; at.unit == inLines {
				miss.Line = at.first
			}
		}
		for _, n := range nodes {
			if !slices.Contains(placed, n) {
				note := p.finder.NewNote(n, f.Annotation, uint32(at.first))
				note.Subgraphs, note.Resolved, note.Category = f.subgraphs, f.resolved, f.category
				placed, p.Notes = append(placed, n), append(p.Notes, note)
			}
		}
	}
	if placed != nil {
		p.Matched, p.Subgraphs = p.Matched+1, append(p.Subgraphs, f.subgraphs...)
	} else if p.UnmatchedCount++; len(p.Unmatched) < listedUnmatched {
		p.Unmatched = append(p.Unmatched, miss)
	}
}

// nodesAt also turns a location's offsets into lines.
func (p *placer) nodesAt(at *location) (nodes []graph.NodeID, reason string) {
	if at.fault != "" {
		return nil, at.fault
	}
	file, reason := p.files.matchBased(at.path, at.based)
	if file != "" && at.unit != inLines {
		*at, reason = p.toLines(file, *at)
	}
	if reason != "" {
		return nil, reason
	}
	const lastLine = 1 << 30
	if at.first < 1 {
		return nil, "its line is before the start of the file"
	}
	first := min(at.first, lastLine)
	if nodes = p.Graph.Innermost(file, uint32(first), uint32(min(max(at.last, first), lastLine))); len(nodes) > 0 {
		return nodes, ""
	}
	if first <= p.LineCount(file) {
		return p.Graph.InFile(file)[:1], "" // its module
	}
	return nil, "the line is past the end of the file, so the report may be of other code"
}

func (p *placer) done() *Findings {
	p.Sources = slices.Compact(slices.Sorted(slices.Values(p.Sources)))
	p.Subgraphs = append([]string{}, slices.Compact(slices.Sorted(slices.Values(p.Subgraphs)))...)
	p.Unmatched = append([]Unmatched{}, p.Unmatched...)
	return &p.Findings
}

// decode reads JSON, and says at which line and column it fails.
func decode[T any](content []byte) (T, error) {
	var document T
	err := json.Unmarshal(content, &document)
	at := func(offset int64) string {
		before := content[:min(max(offset-1, 0), int64(len(content)))]
		return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n'))
	}
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return document, fmt.Errorf("%s: invalid JSON: %w", at(fault.Offset), err)
	}
	if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && fault.Field != "" {
		return document, fmt.Errorf("%s: %s cannot be a JSON %s", at(fault.Offset), fault.Field, fault.Value)
	} else if ok {
		return document, fmt.Errorf("%s: it holds a JSON %s, not an object", at(fault.Offset), fault.Value)
	}
	return document, err
}
