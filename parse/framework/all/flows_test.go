package all

import (
	"path"
	"regexp"
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/framework/word"
)

// TestFlowsAreWellFormed catches the slips that would make a model silently do nothing, or crash.
func TestFlowsAreWellFormed(t *testing.T) {
	for _, f := range Frameworks {
		if f.Flows == nil {
			continue
		}
		require := func(holds bool, advice string, about word.List) {
			if !holds {
				t.Errorf("%s %s: %s", f.Name, about, advice)
			}
		}
		patterns := []word.List{f.Flows.Supplied, f.Flows.Services, f.Flows.Records, f.Flows.Keys, f.Flows.PlainFiles}
		for i, m := range slices.Concat(f.Flows.Models, f.Flows.Returns) {
			require(m.Names != "" || i >= len(f.Flows.Models), "give the model Names", m.Modules)
			require(m.Sink != 0 || m.Does != 0, "give it a Sink or an action", m.Names)
			require((m.Sink == 0) == (m.Takes == ""), "Takes goes with a Sink", m.Names)
			require(m.Does != flow.Reads || m.Source != flow.NoInput || m.Sources != nil, "give the Source that it Reads", m.Names)
			require(m.Does != flow.Validates || m.Key != "", "give the Key that holds its schema", m.Names)
			require(m.Does != flow.Labels || m.Label != 0, "give the Label", m.Names)
			patterns = append(patterns, m.On)
			for _, c := range slices.Concat(m.When, m.Unless) {
				_, err := regexp.Compile(c.Text)
				require(err == nil, "a Text is no regular expression", m.Names)
				patterns = append(patterns, c.Type)
			}
		}
		for _, list := range patterns {
			for _, pattern := range list.List() {
				_, err := path.Match(pattern, "")
				require(err == nil, "it is no pattern", word.List(pattern))
			}
		}
	}
}
