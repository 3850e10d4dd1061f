package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/session"
)

// across is embedded by the arguments of a tool that can follow calls into other repositories.
type across struct {
	AcrossSessions bool `json:"across_sessions" help:"Follow imports, HTTP requests and declared links into the other open repositories. See [across-repositories.md](across-repositories.md)."`
}

func (a across) crosses() bool { return a.AcrossSessions }

// query starts a question to the session that some arguments name and, if they ask for it,
// to those that it is joined with.
func (c Caller) query(ctx context.Context, tool string, in interface{ sessionID() string }) (*query, error) {
	system, err := c.Registry.System(c.Client, in.sessionID())
	if err != nil {
		return nil, err
	}
	q, err := newQuery(ctx, system[0].Session, tool)
	if wish, can := in.(interface{ crosses() bool }); err != nil || !can || !wish.crosses() {
		return q, err
	}
	joined, err := system.Join(ctx, q.state)
	if err != nil {
		return nil, err
	}
	q.Graph, q.overlay, q.joined = joined.Graph(), joined.Overlay, joined

	var others []string
	for _, m := range joined.Members[1:] {
		info := m.Info()
		if others = append(others, m.Prefix()+" is "+label(info)); info.Unverified {
			q.warn("%s is an unverified snapshot, so it may be forged.", m.Prefix())
		}
	}
	switch {
	case others != nil:
		q.warn("Across sessions: %s.", firstFew(others, 10))
	case c.Client == session.Stateless:
		q.warn("Nothing was joined: with no MCP session, list the ids to join in session_id, with commas.")
	default:
		q.warn("Nothing was joined: open the other repositories with open_repository.")
	}
	for _, notice := range joined.Notices[:min(len(joined.Notices), 5)] {
		q.warn("%s", notice)
	}
	return q, nil
}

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
			args["across_sessions"] = encode(true)
		default:
			args["session_id"], args[param] = encode(member.ID()), encode(rest)
		}
	}
	return nil
}

// linesOf returns the lines of a file of the query's graph.
func (q *query) linesOf(path string) ([]string, error) {
	if q.joined != nil {
		return q.joined.Lines(path)
	}
	return q.state.Lines(path)
}

// compareWith compares an earlier state of the repository with that of the query, across
// sessions if the query is.
func (q *query) compareWith(ctx context.Context, before *session.State) (*session.Comparison, error) {
	if q.joined == nil || len(q.joined.Members) == 1 {
		return session.Compare(ctx, before, q.state)
	}
	comparison, joined, err := q.joined.Members.Compare(ctx, before, q.state)
	q.joined = joined
	return comparison, err
}
