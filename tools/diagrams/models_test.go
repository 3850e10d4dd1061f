package diagrams_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/diagrams"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
	"github.com/trailmark-mcp/trailmark/tools/model"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

const beyondRules = "code=flowchart LR\n A[Internal] -->"

func TestADiagramGoesOnlyToAModelThatIsNamed(t *testing.T) {
	enginetest.Engine(t)
	var asked []string
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Model string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		asked = append(asked, request.Model)
		http.Error(w, `{"error":{"code":"insufficient_quota"}}`, http.StatusTooManyRequests)
	}))
	defer provider.Close()
	for _, c := range []struct{ key, variable, argument, asked, says string }{
		{"sk-madeup", "", "", "[]", "no model is named"},
		{"sk-madeup", " ", " ", "[]", "no model is named"},
		{"", "", "mine", "[]", "set OPENAI_API_KEY"},
		{"sk-madeup", "usual", "", "[usual]", "quota is spent"},
		{"sk-madeup", "usual", "mine", "[mine]", "quota is spent"},
	} {
		variables := map[string]string{"OPENAI_BASE_URL": provider.URL, "OPENAI_API_KEY": c.key, "TRAILMARK_MODEL": c.variable}
		r := &tooltest.Repo{T: t, Caller: tool.Caller{Environment: tools.NewEnvironment(func(name string) string { return variables[name] })}}
		r.Caller.Environment.CacheDir, asked = t.TempDir(), nil
		if got := r.Outcome("generate_drawio", "prompt=x"); !strings.Contains(got, "MODEL_CONFIG_MISSING") {
			t.Errorf("%+v: generate_drawio gave %s", c, got)
		}
		if got := r.Outcome("fix_mermaid", beyondRules, "llmModel="+c.argument); fmt.Sprint(asked) != c.asked || !strings.Contains(got, c.says) {
			t.Errorf("%+v asked %v, and gave %s", c, asked, got)
		}
	}
}

func TestARefusalEndsOneRepairAndASpentQuotaAll(t *testing.T) {
	enginetest.Engine(t)
	var fault model.Error
	calls := 0
	r := &tooltest.Repo{T: t, Caller: tool.Caller{Environment: tools.NewEnvironment(func(string) string { return "" })}}
	r.Caller.Environment.CacheDir = t.TempDir()
	r.Caller.Environment.Model = model.Func(func(context.Context, model.Request) (string, error) {
		calls++
		return "", new(fault)
	})
	fault = model.Error{Code: model.Refusal}
	if got := r.Outcome("fix_mermaid", beyondRules); calls != 1 {
		t.Errorf("a refusal took %d calls, and gave %s", calls, got)
	}

	ask, err := diagrams.RepairModel(r.Caller, "")
	if err != nil {
		t.Fatal(err)
	}
	calls = 0
	for _, fault = range []model.Error{{Code: model.Refusal}, {QuotaSpent: true}, {}} {
		if _, err := ask(t.Context(), "", ""); err == nil {
			t.Errorf("%+v gave no error", fault)
		}
	}
	if calls != 2 {
		t.Errorf("the model was asked %d times, want 2", calls)
	}
}
