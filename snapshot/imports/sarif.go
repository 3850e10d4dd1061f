package imports

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// SARIFPrefix starts the source of a finding from SARIF, and the names of its subgraphs.
const SARIFPrefix = "sarif:"

const maxBaseHops = 32

type sarifRun struct {
	Tool struct {
		Driver     sarifComponent
		Extensions []sarifComponent
	}
	OriginalURIBaseIDs map[string]sarifFile
	Artifacts          []struct{ Location sarifFile }
	Results            []sarifResult

	rules map[string]*sarifRule // by id
}

type sarifComponent struct {
	Name  string
	Rules []sarifRule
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
	RuleID, Level string
	RuleIndex     *int
	Rule          struct {
		ID            string
		Index         *int
		ToolComponent struct{ Index *int }
	}
	Message struct {
		Text, ID  string
		Arguments []string
	}
	Locations []struct {
		PhysicalLocation *struct {
			ArtifactLocation sarifFile
			Region           struct{ StartLine, EndLine int }
		}
	}
	Suppressions []sarifSuppression
}

type sarifSuppression struct{ Status string }

// SARIF places the results of a SARIF 2.1.0 log. A suppressed one is marked as resolved.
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
	for i := range log.Runs {
		run := &log.Runs[i]
		run.indexRules()
		tool := cmp.Or(run.Tool.Driver.Name, "unknown")
		p.Sources = append(p.Sources, SARIFPrefix+tool)
		for j := range run.Results {
			p.add(run.finding(&run.Results[j], tool))
		}
	}
	return p.done(), nil
}

func (run *sarifRun) indexRules() {
	run.rules = map[string]*sarifRule{}
	for _, component := range append(slices.Clip(run.Tool.Extensions), run.Tool.Driver) {
		for i := range component.Rules {
			run.rules[component.Rules[i].ID] = &component.Rules[i]
		}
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
	id := cmp.Or(r.RuleID, r.Rule.ID)
	component := cmp.Or(item(run.Tool.Extensions, r.Rule.ToolComponent.Index), &run.Tool.Driver)
	rule := cmp.Or(run.rules[id], item(component.Rules, cmp.Or(r.RuleIndex, r.Rule.Index)), &sarifRule{})
	level := strings.ToLower(cmp.Or(r.Level, rule.DefaultConfiguration.Level, "warning"))
	message := cmp.Or(r.Message.Text, rule.MessageStrings[r.Message.ID].Text)
	if r.Message.Arguments != nil {
		var pairs []string
		for i, argument := range r.Message.Arguments {
			pairs = append(pairs, "{"+strconv.Itoa(i)+"}", fmt.Sprintf("%.500s", argument))
		}
		message = strings.NewReplacer(pairs...).Replace(fmt.Sprintf("%.4000s", message))
	}
	f := finding{
		Annotation: graph.Annotation{
			Kind: graph.Finding, Source: SARIFPrefix + tool,
			Description: fmt.Sprintf("[%s] %s: %.4000s (%s)", strings.ToUpper(level), cmp.Or(id, rule.ID, "unknown"), message, tool),
		},
		subgraphs: []string{SARIFPrefix + level, SARIFPrefix + tool},
		resolved:  slices.ContainsFunc(r.Suppressions, func(s sarifSuppression) bool { return s.Status == "" || s.Status == "accepted" }),
	}
	for _, l := range r.Locations {
		if at := l.PhysicalLocation; at != nil {
			name, fault := run.path(at.ArtifactLocation)
			f.locations = append(f.locations, location{name, cmp.Or(at.Region.StartLine, 1), at.Region.EndLine, fault})
		}
	}
	return f
}

// path returns an absolute path or one from the root. With a fault it is only for showing.
func (run *sarifRun) path(file sarifFile) (name, fault string) {
	if artifact := item(run.Artifacts, file.Index); file.URI == "" && artifact != nil {
		file = sarifFile{URI: artifact.Location.URI, URIBaseID: cmp.Or(artifact.Location.URIBaseID, file.URIBaseID)}
	}
	if file.URI == "" {
		return "", "it names no file"
	}
	for range maxBaseHops + 1 {
		part, local := localPath(file.URI)
		switch {
		case !local:
			return file.URI, "it is not a local file"
		case name == "":
			name = part
		case part != "":
			name = strings.TrimSuffix(part, "/") + "/" + name
		}
		if isAbsolute(name) || file.URIBaseID == "" {
			return name, ""
		}
		if climbs(name) {
			return name, "the path climbs above its base"
		}
		file = run.OriginalURIBaseIDs[file.URIBaseID] // one that is not defined is the root
	}
	return name, "its bases form a loop, or too long a chain"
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
