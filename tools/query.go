package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

// inSession is embedded by the arguments of a tool that acts on an open session.
type inSession struct {
	SessionID string `json:"session_id" help:"The session to use; by default the newest open one."`
}

func (in inSession) sessionID() string { return in.SessionID }

// query is one question to one state of a repository.
type query struct {
	*graph.Graph
	overlay  *notes.Overlay
	tool     string
	session  *session.Session
	state    *session.State
	joined   *session.Joined // set if the question crosses sessions; the graph is then its own
	info     session.Info
	warnings []string
	lines    map[string][]string // by path; nil for a file that cannot be shown
}

// defineQuery declares a read-only tool that answers from a session's present state.
func defineQuery[Args interface{ sessionID() string }](spec Spec, handle func(*query, Args) (Answer, error)) *Tool {
	spec.ReadOnly = true
	return defineAction(spec, func(_ context.Context, q *query, in Args) (Answer, error) { return handle(q, in) })
}

// defineAction declares a tool that starts from a session's present state, and may do more than read it.
func defineAction[Args interface{ sessionID() string }](spec Spec, handle func(context.Context, *query, Args) (Answer, error)) *Tool {
	return define(spec, func(ctx context.Context, c Caller, in Args) (Answer, error) {
		q, err := c.query(ctx, spec.Name, in)
		if err != nil {
			return Answer{}, err
		}
		answer, err := handle(ctx, q, in)
		if err != nil && q.state.Unsettled != "" {
			err = fmt.Errorf("%w. %s", err, q.state.Unsettled)
		}
		if err != nil {
			return Answer{}, fmt.Errorf("[%s] %w", label(q.info), err)
		}
		return answer, nil
	})
}

func newQuery(ctx context.Context, s *session.Session, tool string) (*query, error) {
	state, err := s.State(ctx)
	if err != nil {
		return nil, err
	}
	q := &query{Graph: state.Graph(), overlay: state.Overlay(), tool: tool, session: s, state: state, info: s.Info(), lines: map[string][]string{}}
	if state.Unsettled != "" {
		q.warn("%s", state.Unsettled)
	}
	if q.info.Unverified {
		q.warn("This snapshot is unverified: there is no record that trailmark wrote it here, so it may be forged.")
	}
	if q.info.Missing != "" {
		q.warn("%s", q.info.Missing)
	}
	if problems := q.Configuration().Problems; len(problems) > 0 {
		q.warn("%s", firstFew(problems, 1))
	}
	return q, nil
}

// answer returns an answer that is no list: lines of text under a title, and an object.
func (q *query) answer(title, text string, object json.RawMessage) Answer {
	head := struct {
		origin
		Warnings []string `json:"warnings,omitempty"`
	}{originOf(q.info), q.warnings}
	return Answer{Text: heading(q.info, title, q.warnings) + text, Structured: merge(encode(head), object)}
}

func (q *query) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(q.warnings, warning) {
		q.warnings = append(q.warnings, warning)
	}
}

// find resolves a name, and warns if it has other readings.
func (q *query) find(name string) (graph.NodeID, error) {
	name = strings.TrimSpace(name)
	if len(name) > maxName {
		return 0, fmt.Errorf("%q is too long for a name; pass an id from search_nodes", clip(name, maxEcho))
	}
	name = q.fromRoot(name)
	if q.joined != nil {
		var err error
		if name, err = q.joined.Expand(name); err != nil {
			return 0, err
		}
	}
	n, err := q.Find(name)
	switch {
	case errors.Is(err, graph.ErrNotFound) && strings.HasPrefix(name, session.ForeignMark):
		return 0, fmt.Errorf("%w. If it is from another repository, open that one again", err)
	case errors.Is(err, graph.ErrAmbiguous):
		return 0, err
	case err != nil:
		if sites := len(analysis.UnresolvedNamed(q.Graph, name)); sites > 0 {
			return 0, fmt.Errorf("%w. It is the callee at %s: see unresolved_calls", err, count(sites, "unresolved call site"))
		}
		return 0, fmt.Errorf("%w. search_nodes finds part of a name; variables and fields are not nodes", err)
	}
	if others := q.Namesakes(name, n); len(others) > 0 {
		q.warn("%q was read as the %s %s; it could also mean %s.", name, q.Node(n).Kind, q.Node(n).ID, q.ListIDs(others, 5))
	}
	return n, nil
}

const maxName = 1000

// fromRoot makes a name that starts with the absolute path of a source file relative.
// Editors and stack traces give paths in that form.
func (q *query) fromRoot(name string) string {
	rest, within := strings.CutPrefix(filepath.ToSlash(name), filepath.ToSlash(q.info.Root)+"/")
	if file, _, _ := strings.Cut(rest, ":"); within && len(q.InFile(file)) > 0 {
		return rest
	}
	return name
}

// quotableLines returns the lines of a file of the graph, unless it is also a credential file, as .env.js is.
func (q *query) quotableLines(path string) ([]string, error) {
	if secret.IsFile(filepath.Join(q.info.Root, path)) && (q.session == nil || !q.session.AllowsSecretFiles()) {
		return nil, secret.Refuse(path)
	}
	return q.linesOf(path)
}

// sourceLine returns the text around a site, or nothing if its file can no longer be read.
func (q *query) sourceLine(at site) string {
	lines, known := q.lines[at.FilePath]
	if !known {
		var err error
		if lines, err = q.quotableLines(at.FilePath); err != nil {
			q.warn("Some sites have no text: their files have changed, or cannot be read.")
		}
		q.lines[at.FilePath] = lines
	}
	if at.Line == 0 || int(at.Line) > len(lines) {
		return ""
	}
	return excerpt(lines[at.Line-1], int(at.col))
}

// origin is how a structured answer names its repository.
type origin struct {
	RepoPath string `json:"repo_path"`
	RepoURL  string `json:"repo_url,omitempty"`
	Ref      string `json:"ref,omitempty"`
	Snapshot string `json:"snapshot,omitempty"`
}

func originOf(info session.Info) origin { return origin{info.Root, info.URL, info.Ref, info.Snapshot} }

// label is how a text answer names its repository.
func label(info session.Info) string {
	switch {
	case info.URL != "":
		return info.URL + " at " + info.Ref
	case info.Ref != "":
		return info.Root + " at " + info.Ref
	case info.Snapshot != "":
		return info.Root + " at snapshot " + info.Snapshot
	}
	return info.Root
}

// heading returns the lines with which every text answer starts.
func heading(info session.Info, title string, warnings []string) string {
	return oneLine(fmt.Sprintf("[%s] %s", label(info), title)) + "\n" + warningLines(warnings)
}
