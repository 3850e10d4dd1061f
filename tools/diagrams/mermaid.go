package diagrams

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"
	"unicode"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/kroki"
	"github.com/trailmark-mcp/trailmark/graph/diagram/render"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

const errNoMermaid source.Refusal = "Mermaid code is empty"

type validateMermaidArgs struct {
	Code string `json:"code" required:"true" refusal:"Mermaid code is empty" help:"The diagram's text, with no Markdown fence."`
}

var validateMermaid = tool.Define(tool.Spec{
	Name: "validate_mermaid", Set: tool.Diagrams, ReadOnly: true,
	Doc:     "Check Mermaid with the real parser.",
	Returns: "`valid`, `diagramType`, and `errors` as `line`, `column` and `message`. An invalid diagram is an answer, not a failure.",
}, func(ctx context.Context, _ tool.Caller, in validateMermaidArgs) (tool.Answer, error) {
	verdict, err := engine.Shared().Validate(ctx, in.Code)
	if err != nil {
		return tool.Answer{}, err
	}
	text := "Invalid"
	if verdict.Valid {
		text = "Valid"
	}
	text += " " + cmp.Or(verdict.DiagramType, "Mermaid") + "\n"
	for _, problem := range verdict.Errors {
		text += prose.OneLine(problem.String()) + "\n"
	}
	return tool.Answer{Text: text + tool.WarningLines(verdict.Warnings), Structured: tool.Encode(verdict)}, nil
})

type renderMermaidArgs struct {
	Mermaid string        `json:"mermaid" required:"true" refusal:"Mermaid code is empty" help:"The diagram's text, with no Markdown fence."`
	Title   string        `json:"title" doc:"Names the saved file"`
	Format  render.Format `json:"format" default:"png" help:"The kind of picture."`
	tool.InProject
}

var renderMermaid = tool.Define(tool.Spec{
	Name: "render_mermaid", Set: tool.Diagrams, Destructive: true, Idempotent: true, OpenWorld: true, SessionOptional: true,
	Doc:     "Draw Mermaid as an image, and save it in the project.",
	Returns: "The image (SVG as a resource), and the `path` where it was saved, replacing any file of that name. An invalid diagram saves nothing.",
}, func(ctx context.Context, c tool.Caller, in renderMermaidArgs) (tool.Answer, error) {
	if strings.TrimSpace(in.Mermaid) == "" {
		return tool.Answer{}, errNoMermaid
	}
	project, err := c.Project(in.InProject, session.ToSave)
	if err != nil {
		return tool.Answer{}, err
	}
	folder, err := project.Folder(cmp.Or(c.Env().Get("DIAGRAM_OUT_DIR"), "diagrams"))
	if errors.Is(err, source.ErrOutside) {
		err = source.Refusal("DIAGRAM_OUT_DIR must be within PROJECT_ROOT")
	}
	if err != nil {
		return tool.Answer{}, err
	}
	picture, err := Draw(ctx, c, in.Mermaid, in.Format)
	if err != nil {
		return tool.Answer{}, err
	}
	saved, err := project.Write(path.Join(folder, fileName(in.Title)+"."+string(in.Format)), picture.Data)
	if err != nil {
		return tool.Answer{}, err
	}
	return tool.Answer{
		Text:  fmt.Sprintf("Saved %s\n%s", prose.OneLine(saved), tool.WarningLines(picture.Warnings)),
		Image: &tool.Image{MIMEType: in.Format.MIMEType(), Data: picture.Data, Path: saved},
		Structured: tool.Encode(struct {
			Path     string        `json:"path"`
			Format   render.Format `json:"format"`
			Warnings []string      `json:"warnings,omitempty"`
		}{saved, in.Format, picture.Warnings}),
	}, nil
})

// Draw makes a picture of Mermaid text, in process or on the caller's Kroki server.
func Draw(ctx context.Context, c tool.Caller, code string, format render.Format) (render.Picture, error) {
	renderer, err := newRenderer(c.Env())
	if err != nil {
		return render.Picture{}, err
	}
	return renderer.Draw(ctx, c.Mask().Text(code), format)
}

// fileName keeps a title's letters, digits, _ and -, with _ for each space.
func fileName(title string) string {
	const mostCharacters, mostBytes = 80, 240 // file systems allow 255 bytes
	var name []rune
	for _, r := range strings.TrimSpace(title) {
		if r == ' ' {
			r = '_'
		}
		if len(name) == mostCharacters || len(string(name)) > mostBytes {
			break
		}
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' {
			name = append(name, r)
		}
	}
	return cmp.Or(string(name), "diagram")
}

// newRenderer draws in process, unless the user has named a Kroki server.
func newRenderer(e *tool.Environment) (render.Renderer, error) {
	r := render.Renderer{Engine: engine.Shared()}
	if e.Get("KROKI_BASE_URL") == "" {
		return r, nil
	}
	seconds, err := e.Positive("KROKI_TIMEOUT", kroki.DefaultTimeout.Seconds())
	if err != nil {
		return r, err
	}
	transport, err := e.Transport()
	if err == nil {
		r.Kroki, err = kroki.New(e.Get("KROKI_BASE_URL"), time.Duration(seconds*float64(time.Second)), transport)
	}
	return r, err
}
