package drawio

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/tools/model"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// maxTokens is the most that a model may write in one reply.
const maxTokens = 16_000

// drawingModel returns the client of generate_drawio, and the name of its model.
func drawingModel(e *tool.Environment) (model.Client, string, error) {
	const prefix = "SMART_DRAWIO_"
	name := e.Get(prefix + "MODEL")
	if e.Model != nil {
		return e.Model, name, nil
	}
	var missing []string
	for _, setting := range [...]string{"PROVIDER", "BASE_URL", "API_KEY", "MODEL"} {
		if e.Get(prefix+setting) == "" {
			missing = append(missing, prefix+setting)
		}
	}
	if missing != nil {
		return nil, "", &model.Error{Code: model.ConfigMissing, Message: "no model is configured; set " + strings.Join(missing, ", ") +
			", or write the XML yourself and check it with validate_drawio"}
	}
	provider := model.Provider(strings.ToLower(e.Get(prefix + "PROVIDER")))
	client, err := e.NewModel(provider, e.Get(prefix+"BASE_URL"), e.Get(prefix+"API_KEY"), "the "+prefix+" variables")
	return client, name, err
}
