package imports

import (
	"cmp"
	"slices"
	"strings"
)

type sarifInvocation struct {
	ExecutionSuccessful                                        *bool
	ToolExecutionNotifications, ToolConfigurationNotifications []sarifNotification
	RuleConfigurationOverrides                                 []struct {
		Descriptor    sarifReference
		Configuration struct{ Level string }
	}

	levels map[*sarifRule]string // what the overrides set
}

type sarifNotification struct{ Level string }

// sarifReference names a rule.
type sarifReference struct {
	ID            string
	Index         *int
	ToolComponent struct{ Index *int }
}

// category returns the run's id up to its last slash. What follows names the one run.
func (run *sarifRun) category() string {
	id := run.AutomationDetails.ID
	return cmp.Or(id[:strings.LastIndexByte(id, '/')+1], "/")
}

// whyIncomplete says why the run's results may not be all, if so. See SARIF's appendix I.
func (run *sarifRun) whyIncomplete() string {
	isError := func(n sarifNotification) bool { return n.Level == "error" }
	for _, invocation := range run.Invocations {
		switch {
		case invocation.ExecutionSuccessful != nil && !*invocation.ExecutionSuccessful:
			return "failed"
		case slices.ContainsFunc(invocation.ToolExecutionNotifications, isError), slices.ContainsFunc(invocation.ToolConfigurationNotifications, isError):
			return "reported an error"
		}
	}
	switch {
	case len(run.ExternalPropertyFileReferences.Results) > 0:
		return "keeps results in other files, which are not read"
	case run.Results == nil:
		return "has no list of results, which means that it did not start"
	}
	return ""
}

func (run *sarifRun) indexRules() {
	run.rules = map[string]*sarifRule{}
	for _, component := range append(slices.Clip(run.Tool.Extensions), run.Tool.Driver) {
		for i := range component.Rules {
			run.rules[component.Rules[i].ID] = &component.Rules[i]
		}
	}
	for i := range run.Invocations {
		invocation := &run.Invocations[i]
		invocation.levels = map[*sarifRule]string{}
		for _, override := range invocation.RuleConfigurationOverrides {
			if id := override.Descriptor.ID; id != "" && run.rules[id] == nil {
				run.rules[id] = &sarifRule{ID: id}
			}
			invocation.levels[run.rule(override.Descriptor)] = override.Configuration.Level
		}
	}
}

func (run *sarifRun) component(r sarifReference) *sarifComponent {
	return cmp.Or(item(run.Tool.Extensions, r.ToolComponent.Index), &run.Tool.Driver)
}

func (run *sarifRun) rule(r sarifReference) *sarifRule {
	return cmp.Or(run.rules[r.ID], item(run.component(r).Rules, r.Index), &sarifRule{})
}

// level returns that of a result, which only a failure has.
func (run *sarifRun) level(r *sarifResult, rule *sarifRule) string {
	if r.Kind != "" && r.Kind != "fail" {
		return cmp.Or(r.Level, "none")
	}
	index := r.Provenance.InvocationIndex
	if index == nil && len(run.Invocations) == 1 {
		index = new(0)
	}
	invocation := cmp.Or(item(run.Invocations, index), &sarifInvocation{})
	return cmp.Or(r.Level, invocation.levels[rule], rule.DefaultConfiguration.Level, "warning")
}
