package explorer

import (
	"fmt"
	"path/filepath"
	"sync"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/text"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

type editionArgs struct {
	Texts bool `json:"texts" help:"Look at the other text files too. The first time, that reads them all."`
	query.InSession
}

// edition is what the page asks for again and again, to learn of edits.
type edition struct {
	Name  string `json:"name"`
	State int    `json:"state"`           // counts the changes of code, configuration and notes
	Head  string `json:"head,omitempty"`  // the commit
	Texts string `json:"texts,omitempty"` // a digest
	// WorksAhead says that costly things are worked out before they are asked for, and Preparing for which tools that is under way.
	WorksAhead bool     `json:"works_ahead"`
	Preparing  []string `json:"preparing"`
}

// editions remembers what it last saw, without keeping that in memory.
type editions struct {
	mu     sync.Mutex
	state  weak.Pointer[session.State]
	count  int
	index  weak.Pointer[text.Index]
	digest string
}

func editionTool(ahead *preparation) *tool.Tool {
	seen := new(editions)
	return query.Define(tool.Spec{Name: "edition"}, func(q *query.Query, in editionArgs) (tool.Answer, error) {
		e := edition{Name: filepath.Base(q.Info.Root), State: seen.number(q.State), Head: q.Session.Head(), WorksAhead: worksAhead(q), Preparing: ahead.due()}
		if in.Texts {
			texts, err := q.Session.Texts(q.Context(), q.State)
			if err != nil {
				return tool.Answer{}, err
			}
			e.Texts = seen.digestOf(texts.Index)
		}
		return q.Answer("", "", tool.Encode(e)), nil
	})
}

func (e *editions) number(state *session.State) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	if now := weak.Make(state); now != e.state {
		e.state, e.count = now, e.count+1
	}
	return e.count
}

func (e *editions) digestOf(index *text.Index) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if now := weak.Make(index); now != e.index {
		var sum uint64
		for _, path := range index.Paths() {
			sum += xxh3.HashStringSeed(path, index.Digest(path))
		}
		e.index, e.digest = now, fmt.Sprintf("%x", sum)
	}
	return e.digest
}
