package imports

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// WeAuditPrefix starts the source of an entry from weAudit, and the names of its subgraphs.
const WeAuditPrefix = "weaudit:"

var emptied = regexp.MustCompile(`\A\s*(\{\s*\}\s*)?\z`)

type weAuditEntry struct {
	Label, Author string
	EntryType     int
	Details       struct{ Severity, Type, Description string }
	Locations     []struct {
		Path               string
		StartLine, EndLine int // from 0
	}
}

// WeAudit places the findings and notes of a .weaudit file. One that is blank, or {}, has none.
func WeAudit(content []byte, t Target) (*Findings, error) {
	if emptied.Match(content) {
		return newPlacer(t).done(), nil
	}
	file, err := decode[struct {
		ClientRemote                 string
		TreeEntries, ResolvedEntries []weAuditEntry
	}](content)
	if err != nil {
		return nil, err
	}
	if file.TreeEntries == nil && file.ResolvedEntries == nil {
		return nil, errors.New(`it has no "treeEntries", so it is not a weAudit file`)
	}
	remote := strings.TrimRight(file.ClientRemote, "/")
	author := cmp.Or(remote[strings.LastIndexByte(remote, '/')+1:], "unknown")
	p := newPlacer(t)
	for _, list := range []struct {
		key      string
		entries  []weAuditEntry
		resolved bool
	}{{"treeEntries", file.TreeEntries, false}, {"resolvedEntries", file.ResolvedEntries, true}} {
		for i, entry := range list.entries {
			if entry.EntryType != 0 && entry.EntryType != 1 {
				return nil, fmt.Errorf("%s[%d]: entryType is %d, not 0 (a finding) or 1 (a note)", list.key, i, entry.EntryType)
			}
			f := entry.finding(cmp.Or(entry.Author, author), list.resolved)
			p.Sources = append(p.Sources, f.Source)
			p.add(f)
		}
	}
	return p.done(), nil
}

func (e weAuditEntry) finding(author string, resolved bool) finding {
	severity := cmp.Or(e.Details.Severity, "unset")
	text := fmt.Sprintf("[%s] %s", strings.ToUpper(severity), cmp.Or(e.Label, "untitled"))
	if e.Details.Type != "" {
		text += " (" + e.Details.Type + ")"
	}
	if line, _, _ := strings.Cut(strings.TrimSpace(e.Details.Description), "\n"); line != "" {
		text += " - " + strings.TrimSpace(line)
	}
	if text = fmt.Sprintf("%.4000s [%s]", text, author); resolved {
		text += " (resolved)"
	}
	kind, group := notes.Finding, "findings"
	if e.EntryType == 1 {
		kind, group = notes.AuditNote, "notes"
	}
	f := finding{
		Annotation: notes.Annotation{Kind: kind, Description: text, Source: WeAuditPrefix + author},
		subgraphs:  []string{WeAuditPrefix + group, WeAuditPrefix + strings.ToLower(severity)}, resolved: resolved,
	}
	for _, l := range e.Locations {
		f.locations = append(f.locations, location{path: l.Path, first: l.StartLine + 1, last: l.EndLine + 1})
	}
	return f
}
