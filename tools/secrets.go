package tools

import (
	"net/url"

	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

// Mask hides the caller's tokens and keys. Tool.Call puts every answer and error through it.
// A tool needs it only for text that leaves in another way: in a picture, a request or a file.
func (c Caller) Mask() secret.Mask {
	tokens := []string{c.Token}
	for _, name := range [...]string{"GITHUB_TOKEN", "OPENAI_API_KEY", "SMART_DRAWIO_API_KEY", "TRAILMARK_TOKEN"} {
		tokens = append(tokens, c.env().get(name))
	}
	if kroki, err := url.Parse(c.env().get("KROKI_BASE_URL")); err == nil {
		password, _ := kroki.User.Password()
		tokens = append(tokens, password)
	}
	return secret.NewMask(tokens...)
}

// maskView hides tokens while a diagram's text is plain: each format escapes it, and a PNG has none.
func maskView(mask secret.Mask, v *diagram.View) {
	each := func(lists ...[]string) {
		for _, texts := range lists {
			for i := range texts {
				texts[i] = mask.Text(texts[i])
			}
		}
	}
	v.Title = mask.Text(v.Title)
	each(v.Notes, v.Groups)
	for i, n := range v.Nodes {
		v.Nodes[i].ID, v.Nodes[i].Label = mask.Text(n.ID), mask.Text(n.Label)
		each(n.Details, n.Members)
	}
	for i, e := range v.Edges {
		v.Edges[i].Label = mask.Text(e.Label)
	}
}
