package tooltest

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// Try calls a tool with KEY=VALUE words.
func (r *Repo) Try(name string, words ...string) (tool.Answer, error) {
	chosen, err := tools.Lookup(name)
	if err != nil {
		return tool.Answer{}, err
	}
	args, err := chosen.ParseArguments(words)
	if err != nil {
		return tool.Answer{}, err
	}
	return chosen.Call(r.T.Context(), r.Caller, args)
}

// Reply is the part of an answer that tests look at.
type Reply struct {
	tool.Answer `json:"-"`
	Total       int    `json:"total"`
	NextCursor  string `json:"next_cursor"`
	Result      []struct {
		ID       string             `json:"id"`
		Kind     graph.NodeKind     `json:"kind"`
		Location graphjson.Location `json:"location"`
		Sites    []struct {
			Via string `json:"via"`
		} `json:"call_sites"`
		Via  string `json:"via"`
		Line int    `json:"line"`
	} `json:"result"`
}

// Ask is Try for a question that must be answered.
func (r *Repo) Ask(name string, words ...string) Reply {
	r.T.Helper()
	answer, err := r.Try(name, words...)
	got := Reply{Answer: answer}
	if err == nil {
		err = json.Unmarshal(answer.Structured, &got)
	}
	if err != nil {
		r.T.Fatalf("%s %s: %v", name, strings.Join(words, " "), err)
	}
	return got
}

// AnswerOf decodes the structured answer to a question.
func AnswerOf[T any](r *Repo, name string, words ...string) (got T) {
	r.T.Helper()
	a, err := r.Try(name, words...)
	if err == nil {
		err = json.Unmarshal(a.Structured, &got)
	}
	if err != nil {
		r.T.Fatalf("%s %v: %v", name, words, err)
	}
	return got
}

// Says checks the text or the error that a question gets. A phrase that starts with ! must be absent.
func (r *Repo) Says(question string, phrases ...string) {
	r.T.Helper()
	words := strings.Fields(question)
	a, err := r.Try(words[0], words[1:]...)
	if err != nil {
		a.Text = "error: " + err.Error()
	}
	for _, phrase := range phrases {
		if text, absent := strings.CutPrefix(phrase, "!"); strings.Contains(a.Text, text) == absent {
			r.T.Errorf("%s: want %q in:\n%s", question, phrase, a.Text)
		}
	}
}

// Outcome returns the text of an answer, or that of its error.
func (r *Repo) Outcome(words ...string) string {
	answer, err := r.Try(words[0], words[1:]...)
	if err != nil {
		return err.Error()
	}
	return answer.Text
}

// SessionID returns the id of the default session.
func (r *Repo) SessionID() string {
	return AnswerOf[struct {
		ID string `json:"session_id"`
	}](r, "current_repository").ID
}

// SinceOpened returns the question that compares the default session with how it was opened.
func (r *Repo) SinceOpened() string {
	return fmt.Sprintf("diff_graphs before_session_id=%s after_session_id=%[1]s", r.SessionID())
}
