package drawio

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph/diagram/drawio"
	"github.com/trailmark-mcp/trailmark/tools/model"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

const seeDrawio = " See [drawio.md](drawio.md)."

var listDrawioOptions = tool.Define(tool.Spec{
	Name: "list_drawio_options", Set: tool.Drawio, ReadOnly: true,
	Doc:     "List the ids that style_drawio and generate_drawio take.",
	Returns: "`options`: `chartTypes`, `themes`, `stylePacks`, `presets`, `textTools` and `tricks`, each with `id`, `name` and `description`.",
}, func(context.Context, tool.Caller, struct{}) (tool.Answer, error) {
	r := drawio.Report()
	r.Options = new(drawio.ListOptions())
	return drawioAnswer(r), nil
})

type drawioArgs struct {
	XML string `json:"xml" required:"true" refusal:"EMPTY_XML: xml is missing or empty; pass the text of a .drawio file" help:"The document, up to 2,097,152 characters."`
}

var validateDrawio = tool.Define(tool.Spec{
	Name: "validate_drawio", Set: tool.Drawio, ReadOnly: true,
	Doc:     "Check draw.io XML.",
	Returns: "`ok`, `diagnostics` and `stats`; `xml` if a page was compressed. An invalid document is a failure." + seeDrawio,
}, func(_ context.Context, _ tool.Caller, in drawioArgs) (tool.Answer, error) {
	return drawioAnswer(drawio.Validate(in.XML)), nil
})

var repairDrawio = tool.Define(tool.Spec{
	Name: "repair_drawio", Set: tool.Drawio, ReadOnly: true,
	Doc:     "Close draw.io XML that was cut off.",
	Returns: "`ok`, `diagnostics`, `xml`, and `stats` with `repaired` and `discardedCharacters`.",
}, func(_ context.Context, _ tool.Caller, in drawioArgs) (tool.Answer, error) {
	return drawioAnswer(drawio.Repair(in.XML)), nil
})

type styleDrawioArgs struct {
	drawioArgs
	Theme       string          `json:"theme" help:"The theme to change to."`
	SourceTheme string          `json:"sourceTheme" default:"research" help:"The theme that the document has now."`
	StylePack   string          `json:"stylePack" help:"A whole look."`
	Presets     map[string]bool `json:"presets" help:"Single effects by id; false removes one."`
	TextTool    string          `json:"textTool" help:"A change to labels."`
	Trick       string          `json:"trick" help:"A change to positions or edges."`
}

var styleDrawio = tool.Define(tool.Spec{
	Name: "style_drawio", Set: tool.Drawio, ReadOnly: true,
	Doc:     "Restyle draw.io XML, by ids from list_drawio_options.",
	Returns: "`ok`, `diagnostics`, `xml`, and `stats` with `changed` and `applied`.",
}, func(_ context.Context, _ tool.Caller, in styleDrawioArgs) (tool.Answer, error) {
	return drawioAnswer(drawio.Restyle(in.XML, drawio.Styling{
		Theme: in.Theme, SourceTheme: in.SourceTheme, StylePack: in.StylePack, Presets: in.Presets, TextTool: in.TextTool, Trick: in.Trick,
	})), nil
})

type generateDrawioArgs struct {
	Prompt    string `json:"prompt" required:"true" help:"What to draw, in up to 262,144 characters."`
	ChartType string `json:"chartType" default:"auto" help:"The kind of diagram."`
	Theme     string `json:"theme" default:"research" help:"Its colours."`
}

// invalidModelXML is the code for a whole reply that is no valid document.
const invalidModelXML drawio.Code = "INVALID_MODEL_XML"

var generateDrawio = tool.Define(tool.Spec{
	Name: "generate_drawio", Set: tool.Drawio, ReadOnly: true, OpenWorld: true, WaitsForModel: true,
	Doc:     "Have the configured model write draw.io XML. For code, use diagram.",
	Returns: "`ok`, `diagnostics`, `stats`, and `xml` only if it is complete and valid.",
}, func(ctx context.Context, c tool.Caller, in generateDrawioArgs) (tool.Answer, error) {
	const longestPrompt = 256 << 10
	if n := utf8.RuneCountInString(in.Prompt); n > longestPrompt {
		return drawioAnswer(drawio.Report(drawio.Errorf(drawio.InputTooLarge, "prompt has %d characters, and the limit is %d; shorten it", n, longestPrompt))), nil
	}
	if strings.TrimSpace(in.Prompt) == "" {
		return tool.Answer{}, errors.New("prompt is empty; say what to draw")
	}
	system, faults := drawio.Instructions(in.ChartType, in.Theme)
	if faults != nil {
		return drawioAnswer(drawio.Report(faults...)), nil
	}
	client, name, err := drawingModel(c.Env())
	var reply string
	if err == nil {
		reply, err = client.Complete(ctx, model.Request{Model: name, System: system, Prompt: c.Mask().Text(in.Prompt), MaxTokens: maxTokens})
	}
	switch failed, known := errors.AsType[*model.Error](err); {
	case ctx.Err() != nil:
		return tool.Answer{}, ctx.Err()
	case known:
		return drawioAnswer(drawio.Report(drawio.Errorf(drawio.Code(failed.Code), "%s", failed.Message))), nil
	case err != nil: // of an embedding program's client, so it may hold anything
		return drawioAnswer(drawio.Report(drawio.Errorf(drawio.Code(model.ProviderError), "the model client failed; try again"))), nil
	}
	r := drawio.FromReply(reply)
	if !r.OK {
		r = drawio.Report(append([]drawio.Diagnostic{drawio.Errorf(invalidModelXML, "the model's reply is not a valid document; try again")}, r.Diagnostics...)...)
	}
	return drawioAnswer(r), nil
})

func drawioAnswer(r drawio.Result) tool.Answer {
	var text strings.Builder
	for _, d := range r.Diagnostics {
		text.WriteString(prose.OneLine(d.String()) + "\n")
	}
	switch o := r.Options; {
	case r.XML != "":
		text.WriteString(r.XML)
	case o != nil:
		names := [...]string{"chartTypes", "themes", "stylePacks", "presets", "textTools", "tricks"}
		for i, options := range [...][]drawio.Option{o.ChartTypes, o.Themes, o.StylePacks, o.Presets, o.TextTools, o.Tricks} {
			text.WriteString(names[i] + "\n")
			for _, option := range options {
				fmt.Fprintf(&text, "  %s: %s\n", option.ID, option.Description)
			}
		}
	case r.OK:
		fmt.Fprintf(&text, "Valid: %s, %s\n", prose.Count(r.Stats.PageCount, "page"), prose.Count(r.Stats.CellCount, "cell"))
	}
	return tool.Answer{Text: text.String(), Structured: tool.Encode(r), Failed: !r.OK}
}
