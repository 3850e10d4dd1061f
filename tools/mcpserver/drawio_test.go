package mcpserver

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/model"
)

func TestDrawioFailuresAreErrorsWithDiagnostics(t *testing.T) {
	const page = `<mxGraphModel><root><mxCell id='0'/><mxCell id='1' parent='0'/></root></mxGraphModel>`
	unset := func(string) string { return "" }
	bare, own, wrong := tools.NewEnvironment(unset), tools.NewEnvironment(unset), tools.NewEnvironment(func(name string) string {
		if strings.HasPrefix(name, "SMART_") {
			return "secret"
		}
		return ""
	})
	own.Model = model.Func(func(ctx context.Context, r model.Request) (string, error) {
		if _, limited := ctx.Deadline(); limited || r.MaxTokens != 16_000 || r.Prompt == "fail" {
			return "", errors.New("secret")
		}
		return r.Prompt, nil
	})
	for _, c := range []struct {
		env              *tools.Environment
		tool, args, says string
		fails            bool
	}{
		{bare, "list_drawio_options", `{}`, `"stylePacks":[{"id":"researchClean"`, false},
		{bare, "validate_drawio", `{"xml":"` + page + `"}`, `{"ok":true,"diagnostics":[],"stats":{"pageCount":1,"cellCount":2}}`, false},
		{bare, "validate_drawio", `{"xml":"<svg/>"}`, `{"ok":false,"diagnostics":[{"code":"INVALID_DOCUMENT_ROOT"`, true},
		{bare, "validate_drawio", `{"xml":"<svg/>","strict":true}`, "unknown argument", true},
		{bare, "repair_drawio", `{"xml":"` + page[:len(page)-3] + `"}`, `"repaired":true,"discardedCharacters":12`, false},
		{bare, "style_drawio", `{"xml":"` + page + `","presets":{"glass":true}}`, `"changed":false,"applied":[{"operation":"preset","id":"glass","changed":false,"modified":0}]`, false},
		{bare, "style_drawio", `{"xml":"` + page + `","presets":{"glass":1}}`, "pass an object", true},
		{bare, "generate_drawio", `{"prompt":"x"}`, `"code":"MODEL_CONFIG_MISSING"`, true},
		{wrong, "generate_drawio", `{"prompt":"x"}`, `"code":"MODEL_CONFIG_INVALID"`, true},
		{own, "generate_drawio", `{"prompt":"x","chartType":"radar"}`, `"option":"chartType"`, true},
		{own, "generate_drawio", `{"prompt":"fail"}`, `"code":"PROVIDER_ERROR"`, true},
		{own, "generate_drawio", `{"prompt":"` + page[:60] + `"}`, `"code":"INVALID_MODEL_XML"`, true},
		{own, "generate_drawio", `{"prompt":"Sure: ` + page + ` Done."}`, `{"ok":true,"diagnostics":[],"xml":"\u003cmxGraphModel`, false},
	} {
		got := string(request(t.Context(), t, New(Config{Environment: c.env}), "tools/call", `{"name":"`+c.tool+`","arguments":`+c.args+"}"))
		if !strings.Contains(got, c.says) || strings.Contains(got, `"isError":true`) != c.fails || strings.Contains(got, "secret") || c.fails && strings.Contains(got, `"xml":`) {
			t.Errorf("%s %s gives %s", c.tool, c.args, got)
		}
	}
}
