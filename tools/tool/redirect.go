package tool

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/session"
)

// redirect lets every tool take an id from an answer across sessions. One that can cross
// does so; any other is put to the session that the id is from.
func (t *Tool) redirect(c Caller, args Arguments) error {
	text := func(name string) (value string) {
		_ = json.Unmarshal(args[name], &value) // it is valid, or absent
		return value
	}
	for _, param := range []string{"name", "src", "dst", "focus"} {
		if !t.UsesSession() || !strings.HasPrefix(text(param), session.ForeignMark) {
			continue
		}
		system, err := c.Registry.System(c.Client, text("session_id"))
		if err != nil {
			return err
		}
		member, rest, qualified, err := system.Split(text(param))
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", param, err)
		case !qualified:
		case slices.ContainsFunc(t.Params, func(p Param) bool { return p.Name == "across_sessions" }):
			args["across_sessions"] = Encode(true)
		default:
			args["session_id"], args[param] = Encode(member.ID()), Encode(rest)
		}
	}
	return nil
}
