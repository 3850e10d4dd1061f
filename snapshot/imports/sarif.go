package imports

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// SARIFPrefix starts the source of a finding from SARIF, and the names of its subgraphs.
const SARIFPrefix = "sarif:"

const maxBaseHops = 32

type sarifRun struct {
	Tool struct {
		Driver     sarifComponent
		Extensions []sarifComponent
	}
	OriginalURIBaseIDs             map[string]sarifFile
	Artifacts                      []struct{ Location sarifFile }
	Results                        []sarifResult
	AutomationDetails              struct{ ID string }
	Invocations                    []sarifInvocation
	ColumnKind                     string
	ExternalPropertyFileReferences struct{ Results []struct{} }

	rules map[string]*sarifRule // by id
}

type sarifComponent struct {
	Name                 string
	Rules                []sarifRule
	GlobalMessageStrings map[string]struct{ Text string }
}

type sarifRule struct {
	ID                   string
	DefaultConfiguration struct{ Level string }
	MessageStrings       map[string]struct{ Text string }
}

type sarifFile struct {
	URI, URIBaseID string
	Index          *int
}

type sarifResult struct {
	RuleID, Level, Kind, BaselineState string
	RuleIndex                          *int
	Rule                               sarifReference
	Provenance                         struct{ InvocationIndex *int }
	Message                            struct {
		Text, ID  string
		Arguments []string
	}
	Locations []struct {
		PhysicalLocation *struct {
			ArtifactLocation sarifFile
			Region           sarifRegion
		}
	}
	Suppressions []sarifSuppression
}

type sarifSuppression struct{ Status string }

type sarifRegion struct {
	StartLine, EndLine, EndColumn int
	CharOffset, ByteOffset        *int // -1 also means none
	CharLength, ByteLength        int
}

// SARIF places the results of a SARIF 2.1.0 log. A suppressed one is marked as resolved; one
// that passed, does not apply or has gone since the baseline is ignored.
func SARIF(content []byte, t Target) (*Findings, error) {
	log, err := decode[struct {
		Version string
		Runs    []sarifRun
	}](content)
	switch {
	case err != nil:
		return nil, err
	case log.Runs == nil:
		return nil, errors.New(`it has no "runs", so it is not SARIF`)
	case log.Version != "" && !strings.HasPrefix(log.Version, "2.1"):
		return nil, fmt.Errorf(`its "version" is %.20q, and only SARIF 2.1 is read`, log.Version)
	}
	p := newPlacer(t)
	p.Runs = map[Run]bool{}
	for i := range log.Runs {
		p.addRun(&log.Runs[i])
	}
	return p.done(), nil
}

func (p *placer) addRun(run *sarifRun) {
	run.indexRules()
	tool := cmp.Or(run.Tool.Driver.Name, "unknown")
	key, why := Run{SARIFPrefix + tool, run.category()}, run.whyIncomplete()
	if complete, seen := p.Runs[key]; complete || !seen {
		p.Runs[key] = why == ""
	}
	if why != "" && len(p.Warnings) < listedUnmatched {
		p.Warnings = append(p.Warnings, fmt.Sprintf("the run of %.100s %s, so its earlier findings were kept; to drop them, call clear_annotations with name=%.110s", tool, why, key.Source))
	}
	if why == "" || len(run.Results) > 0 {
		p.Sources = append(p.Sources, key.Source)
	}
	var found []finding
	for i := range run.Results {
		if r := &run.Results[i]; r.Kind == "pass" || r.Kind == "notApplicable" || r.BaselineState == "absent" {
			p.Ignored++
		} else {
			found = append(found, run.finding(r, tool))
		}
	}
	p.files.learnCheckouts(found)
	for _, f := range found {
		p.add(f)
	}
}

// item returns the item at an index, or nil if there is none.
func item[T any](items []T, index *int) *T {
	if index == nil || *index < 0 || *index >= len(items) {
		return nil
	}
	return &items[*index]
}

func (run *sarifRun) finding(r *sarifResult, tool string) finding {
	reference := r.Rule
	reference.ID, reference.Index = cmp.Or(r.RuleID, r.Rule.ID), cmp.Or(r.RuleIndex, r.Rule.Index)
	rule := run.rule(reference)
	level := strings.ToLower(run.level(r, rule))
	message := cmp.Or(r.Message.Text, rule.MessageStrings[r.Message.ID].Text, run.component(reference).GlobalMessageStrings[r.Message.ID].Text)
	if r.Message.Arguments != nil {
		pairs := []string{"{{", "{", "}}", "}"}
		for i, argument := range r.Message.Arguments {
			pairs = append(pairs, "{"+strconv.Itoa(i)+"}", fmt.Sprintf("%.500s", argument))
		}
		message = strings.NewReplacer(pairs...).Replace(fmt.Sprintf("%.4000s", message))
	}
	f := finding{
		Annotation: notes.Annotation{
			Kind: notes.Finding, Source: SARIFPrefix + tool,
			Description: fmt.Sprintf("[%s] %s: %.4000s (%s)", strings.ToUpper(level), cmp.Or(reference.ID, rule.ID, "unknown"), message, tool),
		},
		subgraphs: []string{SARIFPrefix + level, SARIFPrefix + tool},
		resolved:  r.isSuppressed(), category: run.category(),
	}
	if r.Kind == "informational" {
		f.Kind = notes.AuditNote
	}
	for _, l := range r.Locations {
		if physical := l.PhysicalLocation; physical != nil {
			at := run.span(physical.Region)
			at.path, at.based, at.fault = run.path(physical.ArtifactLocation)
			f.locations = append(f.locations, at)
		}
	}
	return f
}

// isSuppressed reports whether someone suppressed the result, and nobody disputes that.
func (r *sarifResult) isSuppressed() bool {
	disputed := func(s sarifSuppression) bool { return s.Status != "" && s.Status != "accepted" }
	return len(r.Suppressions) > 0 && !slices.ContainsFunc(r.Suppressions, disputed)
}

// span returns the range of a region. One with no start is the whole file, and stands on its first line.
func (run *sarifRun) span(r sarifRegion) location {
	given := func(offset *int) bool { return r.StartLine == 0 && offset != nil && *offset >= 0 }
	switch {
	case given(r.CharOffset):
		at := location{first: *r.CharOffset, last: *r.CharOffset + r.CharLength - 1, unit: inUTF16}
		if run.ColumnKind == "unicodeCodePoints" {
			at.unit = inCodePoints
		}
		return at
	case given(r.ByteOffset):
		return location{first: *r.ByteOffset, last: *r.ByteOffset + r.ByteLength - 1, unit: inBytes}
	case r.EndColumn == 1: // the end itself is not included
		r.EndLine--
	}
	return location{first: cmp.Or(r.StartLine, 1), last: r.EndLine}
}

// path returns an absolute path or one from the root, and its part below the outermost base,
// if that is a folder. With a fault it is only for showing.
func (run *sarifRun) path(file sarifFile) (name, based, fault string) {
	if artifact := item(run.Artifacts, file.Index); file.URI == "" && artifact != nil {
		file = sarifFile{URI: artifact.Location.URI, URIBaseID: cmp.Or(artifact.Location.URIBaseID, file.URIBaseID)}
	}
	if file.URI == "" {
		return "", "", "it names no file"
	}
	for range maxBaseHops + 1 {
		part, local := localPath(file.URI)
		switch {
		case !local:
			return file.URI, "", "it is not a local file"
		case name == "":
			name = part
		case part != "":
			if isAbsolute(part) && strings.Trim(part, "/") != "" {
				based = name
			}
			name = strings.TrimSuffix(part, "/") + "/" + name
		}
		if isAbsolute(name) || file.URIBaseID == "" {
			return name, based, ""
		}
		if climbs(name) {
			return name, "", "the path climbs above its base"
		}
		file = run.OriginalURIBaseIDs[file.URIBaseID] // one that is not defined is the root
	}
	return name, "", "its bases form a loop, or too long a chain"
}

// localPath decodes a file: URI or a relative one. Tools also write plain paths here.
func localPath(uri string) (name string, local bool) {
	name = slashed(uri)
	if scheme, rest, found := strings.Cut(name, ":"); found && len(scheme) > 1 && !strings.Contains(scheme, "/") {
		if !strings.EqualFold(scheme, "file") {
			return "", false
		}
		if name = rest; strings.HasPrefix(rest, "//") && !hasDrive(rest[2:]) {
			name = "/" + shorter(rest[2:]) // without the host
		}
	}
	if decoded, err := url.PathUnescape(name); err == nil {
		name = slashed(decoded)
	}
	return name, true
}
