package audit

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// weakness describes a class of flow. Its severity is on the scale of GitHub's code scanning.
type weakness struct{ name, reaches, remedy, severity string }

var weaknesses = [...]weakness{
	graph.ExecFlow:        {"Command injection", "a shell line, a program or its options", "Run a fixed program without a shell, and pass the data as an argument after `--`.", "9.8"},
	graph.EvalFlow:        {"Code injection", "code that is run", "Parse the data, or choose among fixed actions.", "9.3"},
	graph.TemplateFlow:    {"Template injection", "the source of a template", "Keep the template fixed, and pass the data as a variable.", "9.3"},
	graph.DeserializeFlow: {"Unsafe deserialization", "a loader that can build any object or fetch entities", "Use a format or a mode that gives only plain data.", "9.1"},
	graph.SQLFlow:         {"SQL injection", "the text of a query", "Bind the data as a parameter, and choose column names among constants.", "8.8"},
	graph.NoSQLFlow:       {"NoSQL injection", "a filter that may be an object, or a script condition", "Convert the data to a string or a number, or compare it with `$eq`.", "8.8"},
	graph.FileFlow:        {"Path traversal", "a file's path", "Keep only the base name, or test the prefix of the canonical path.", "7.5"},
	graph.NetworkFlow:     {"Server-side request forgery", "a URL whose host is not fixed", "Fix the scheme and the host, or choose the host among constants.", "7.5"},
	graph.LDAPFlow:        {"LDAP injection", "an LDAP filter or name", "Escape the data for a filter.", "7.5"},
	graph.XPathFlow:       {"XPath injection", "an XPath expression", "Bind the data as a variable.", "7.5"},
	graph.HTMLFlow:        {"Cross-site scripting", "a page, with nothing that escapes it", "Escape the data, or let a template do so.", "6.1"},
	graph.RedirectFlow:    {"Open redirect", "the target of a redirect", "Redirect only to a local path, or choose the target among constants.", "6.1"},
}

// maxResults is the most that GitHub's code scanning takes in one run.
const maxResults = 25_000

// SARIFLog is a log in SARIF 2.1.0.
type SARIFLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	Short      sarifText `json:"shortDescription"`
	Full       sarifText `json:"fullDescription"`
	Help       sarifText `json:"help"`
	HelpURI    string    `json:"helpUri"`
	Properties struct {
		Tags     []string `json:"tags"`
		Severity string   `json:"security-severity"`
	} `json:"properties"`
}

type sarifInvocation struct {
	Succeeded     bool          `json:"executionSuccessful"`
	Notifications []sarifNotice `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotice struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID    string `json:"ruleId"`
	RuleIndex int    `json:"ruleIndex"`
	sarifNotice
	Locations    []sarifLocation   `json:"locations"`
	CodeFlows    []sarifCodeFlow   `json:"codeFlows"`
	Guards       []sarifLocation   `json:"relatedLocations,omitempty"`
	Fingerprints map[string]string `json:"partialFingerprints"`
	Properties   struct {
		Origin      graph.Origin     `json:"origin"`
		Confidence  graph.Confidence `json:"confidence"`
		Entrypoints []rows.Feeder    `json:"entrypoints"`
	} `json:"properties"`
}

type sarifCodeFlow struct {
	Threads [1]struct {
		Steps []sarifStep `json:"locations"`
	} `json:"threadFlows"`
}

type sarifStep struct {
	Location sarifLocation `json:"location"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI  string `json:"uri"`
			Base string `json:"uriBaseId"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine uint32 `json:"startLine"`
			EndLine   uint32 `json:"endLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

// SARIF returns the report as the log of a version of trailmark. It has a rule for every class.
func (r FlowReport) SARIF(version string) SARIFLog {
	run := sarifRun{Invocations: []sarifInvocation{{Succeeded: true}}, Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "trailmark", Version: version}
	for class := range weaknesses {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, ruleOf(graph.FlowClass(class)))
	}
	warnings := r.Warnings
	if len(r.Flows) > maxResults {
		warnings = append(warnings, fmt.Sprintf("Only the %d most severe of %d flows are listed; --format json has all.", maxResults, len(r.Flows)))
	}
	for _, warning := range warnings {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifNotice{"warning", message(warning)})
	}
	for _, f := range r.Flows[:min(len(r.Flows), maxResults)] {
		run.Results = append(run.Results, resultOf(f))
	}
	return SARIFLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

func ruleOf(class graph.FlowClass) sarifRule {
	w := weaknesses[class]
	rule := sarifRule{
		ID: class.String(), Name: w.name, Short: sarifText{w.name}, Full: sarifText{"Untrusted data reaches " + w.reaches + "."}, Help: sarifText{w.remedy},
		HelpURI: fmt.Sprintf("https://cwe.mitre.org/data/definitions/%d.html", class.CWE()),
	}
	rule.Properties.Tags, rule.Properties.Severity = []string{"security", fmt.Sprintf("external/cwe/cwe-%03d", class.CWE())}, w.severity
	return rule
}

func resultOf(f rows.Flow) sarifResult {
	text := fmt.Sprintf("%s: %s data from %s reaches %s.", weaknesses[f.Class].name, f.Origin, f.Source.Position(), f.Callee)
	if f.Callee == graph.Returned {
		text = strings.TrimSuffix(text, f.Callee+".") + "the response."
	}
	if routes := f.Routes(); routes != "" {
		text += " It arrives by " + routes + "."
	}
	if len(f.Guards) > 0 {
		text += fmt.Sprintf(" It passes %s, which may be too weak.", prose.Count(len(f.Guards), "check"))
	}
	result := sarifResult{
		RuleID: f.Class.String(), RuleIndex: int(f.Class), sarifNotice: sarifNotice{"warning", message(text)},
		Locations: []sarifLocation{locationOf(f.Sink, "")}, CodeFlows: make([]sarifCodeFlow, 1), Fingerprints: map[string]string{"trailmarkFlow/v1": f.ID},
	}
	if f.Origin == graph.Remote && f.Confidence != graph.Uncertain {
		result.Level = "error"
	}
	thread := &result.CodeFlows[0].Threads[0]
	for _, s := range f.Trace {
		thread.Steps = append(thread.Steps, sarifStep{locationOf(s, s.Text)})
	}
	for i, s := range f.Guards {
		result.Guards = append(result.Guards, locationOf(s, "Check: "+s.Text))
		result.Guards[i].ID = i + 1
	}
	result.Properties.Origin, result.Properties.Confidence, result.Properties.Entrypoints = f.Origin, f.Confidence, f.Entrypoints
	return result
}

func locationOf(s rows.Step, text string) (l sarifLocation) {
	l.Physical.Artifact.URI, l.Physical.Artifact.Base = (&url.URL{Path: s.Location.FilePath}).String(), "%SRCROOT%"
	l.Physical.Region.StartLine, l.Physical.Region.EndLine, l.Message = s.Location.StartLine, s.Location.EndLine, message(text)
	return l
}

// embedded finds what a viewer would take for a link, or for a placeholder.
var embedded = regexp.MustCompile(`\]\(|\{\d+\}`)

// message returns a text that stays text.
func message(text string) sarifText {
	if text = prose.OneLine(text); embedded.MatchString(text) {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(text)
	}
	return sarifText{text}
}
