package tool

import (
	"net/url"

	"github.com/trailmark-mcp/trailmark/session/secret"
)

// Mask hides the caller's tokens and keys. Tool.Call puts every answer and error through it.
// A tool needs it only for text that leaves in another way: in a picture, a request or a file.
func (c Caller) Mask() secret.Mask {
	tokens := []string{c.Token}
	for _, name := range [...]string{"GITHUB_TOKEN", "OPENAI_API_KEY", "SMART_DRAWIO_API_KEY", "TRAILMARK_TOKEN"} {
		tokens = append(tokens, c.Env().Get(name))
	}
	if kroki, err := url.Parse(c.Env().Get("KROKI_BASE_URL")); err == nil {
		password, _ := kroki.User.Password()
		tokens = append(tokens, password)
	}
	return secret.NewMask(tokens...)
}
