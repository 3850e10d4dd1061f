package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/render"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/source"
)

const errNoMermaid source.Refusal = "Mermaid code is empty"

type validateMermaidArgs struct {
	Code string `json:"code" required:"true" refusal:"Mermaid code is empty" help:"The diagram's text, with no Markdown fence."`
}

var validateMermaid = define(Spec{
	Name: "validate_mermaid", Set: Diagrams, ReadOnly: true,
	Doc:     "Check Mermaid text with the real parser; errors give line and column.",
	Returns: "`valid`, `diagramType`, and `errors` as `line`, `column` and `message`. An invalid diagram is an answer, not a failure.",
}, func(ctx context.Context, _ Caller, in validateMermaidArgs) (Answer, error) {
	verdict, err := engine.Shared().Validate(ctx, in.Code)
	if err != nil {
		return Answer{}, err
	}
	text := "Invalid"
	if verdict.Valid {
		text = "Valid"
	}
	text += " " + cmp.Or(verdict.DiagramType, "Mermaid") + "\n"
	for _, problem := range verdict.Errors {
		text += oneLine(problem.String()) + "\n"
	}
	return Answer{Text: text + warningLines(verdict.Warnings), Structured: encode(verdict)}, nil
})

func warningLines(warnings []string) (text string) {
	for _, warning := range warnings {
		text += "! " + oneLine(warning) + "\n"
	}
	return text
}

type renderMermaidArgs struct {
	Mermaid string        `json:"mermaid" required:"true" refusal:"Mermaid code is empty" help:"The diagram's text, with no Markdown fence."`
	Title   string        `json:"title" doc:"Names the saved file"`
	Format  render.Format `json:"format" default:"png" help:"The kind of picture."`
	inProject
}

var renderMermaid = define(Spec{
	Name: "render_mermaid", Set: Diagrams, Destructive: true, Idempotent: true, OpenWorld: true, SessionOptional: true,
	Doc:     "Draw Mermaid text as an image, and save it in the project's diagrams folder.",
	Returns: "The image (SVG as a resource), and the `path` where it was saved, replacing any file of that name. An invalid diagram saves nothing.",
}, func(ctx context.Context, c Caller, in renderMermaidArgs) (Answer, error) {
	if strings.TrimSpace(in.Mermaid) == "" {
		return Answer{}, errNoMermaid
	}
	project, err := c.project(in.inProject, session.ToSave)
	if err != nil {
		return Answer{}, err
	}
	folder, err := project.Folder(cmp.Or(c.env().get("DIAGRAM_OUT_DIR"), "diagrams"))
	if errors.Is(err, source.ErrOutside) {
		err = source.Refusal("DIAGRAM_OUT_DIR must be within PROJECT_ROOT")
	}
	if err != nil {
		return Answer{}, err
	}
	picture, err := c.draw(ctx, in.Mermaid, in.Format)
	if err != nil {
		return Answer{}, err
	}
	saved, err := project.Write(path.Join(folder, fileName(in.Title)+"."+string(in.Format)), picture.Data)
	if err != nil {
		return Answer{}, err
	}
	return Answer{
		Text:  fmt.Sprintf("Saved %s\n%s", oneLine(saved), warningLines(picture.Warnings)),
		Image: &Image{in.Format.MIMEType(), picture.Data, saved},
		Structured: encode(struct {
			Path     string        `json:"path"`
			Format   render.Format `json:"format"`
			Warnings []string      `json:"warnings,omitempty"`
		}{saved, in.Format, picture.Warnings}),
	}, nil
})

func (c Caller) draw(ctx context.Context, code string, format render.Format) (render.Picture, error) {
	renderer, err := c.env().renderer()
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
