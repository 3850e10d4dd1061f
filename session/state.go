package session

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
)

// State is a repository at one moment. It never changes.
type State struct {
	Root      string
	Language  string // "auto", or keys joined by commas
	ScannedAt time.Time

	graph  func() *graph.Graph
	result *parse.Result
	files  opener
}

// opener gives access to a repository's files until release is called.
type opener func() (files fs.FS, release func(), err error)

func newState(key workspaceKey, result *parse.Result, files opener, at time.Time) *State {
	return &State{
		Root: key.root, Language: key.language, ScannedAt: at, result: result, files: files,
		graph: sync.OnceValue(func() *graph.Graph { return graph.New(result.Data) }),
	}
}

// withResult returns s with a result that has the same graph.
func (s *State) withResult(result *parse.Result) *State {
	same := *s
	same.result = result
	return &same
}

// Graph returns the call graph.
func (s *State) Graph() *graph.Graph { return s.graph() }

// Lines returns the text from which the nodes of a file were parsed: line n is at
// index n-1, without its line end. Columns count its bytes, so it is decoded but may
// hold invalid UTF-8. Each call reads the file, and fails with ErrSourceChanged
// rather than return any other text.
func (s *State) Lines(path string) ([]string, error) {
	files, release, err := s.files()
	if err != nil {
		return nil, err
	}
	defer release()
	text, err := s.result.Source(files, path)
	if errors.Is(err, parse.ErrChanged) {
		return nil, fmt.Errorf("%s %w; ask again in a live session, or open the revision with ref", path, ErrSourceChanged)
	} else if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
	}
	return lines, nil
}
