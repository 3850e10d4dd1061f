package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/config"
	"github.com/trailmark-mcp/trailmark/snapshot"
)

// State is a repository at one moment: its code, its configuration and the user's notes. It never changes.
type State struct {
	Root      string
	Language  string // "auto", or keys joined by commas
	ScannedAt time.Time
	// NotesFault says why the graph has no notes, if they could not be read.
	NotesFault error
	// Unsettled says that git was changing the files when they were read. It is empty if git was at rest.
	Unsettled string

	result *parse.Result
	config config.Files
	notes  *snapshot.Notes
	// finished says that result came from graph.json, so it is configured and has its binaries already.
	finished bool
	lacking  lacking
	memos    *memos // of the workspace, if it follows edits
	// Each adds to the last, and is built when first needed.
	configured, withBinaries, withNotes func() *notes.Overlay

	deadCode  *deadCode
	summaries *summaries

	facts parse.Cache // for a result that was restored; may be nil
	files opener
	tree  walker // nil for a snapshot

	shelf *snapshot.Shelved // where result is, while the session is idle
}

// memos spare each state of a folder the work that the one before it did on the same files.
type memos struct {
	rules   config.Memo
	secrets secretFiles
	flows   summaries
}

func newMemos(life context.Context) *memos {
	return &memos{flows: summaries{desk: newDesk(life, Following)}}
}

// opener gives access to a repository's files until release is called.
type opener func() (files fs.FS, release func(), err error)

// walker gives a scan access to a repository's files.
type walker func(scan func(walk.GitFS) error) error

func newState(key workspaceKey, result *parse.Result, settings config.Files, files opener, at time.Time) *State {
	return State{Root: key.root, Language: key.language, ScannedAt: at, config: settings, files: files}.built(result)
}

// built returns s with the graph of a result, and no notes.
func (s State) built(result *parse.Result) *State {
	root, settings, missing, memo := s.Root, s.config, s.lacking, s.memos
	if memo == nil {
		memo = newMemos(context.Background())
	}
	if s.finished {
		settings, missing = nil, lacking{}
	}
	s.result, s.shelf, s.notes, s.NotesFault = result, nil, new(snapshot.Notes), nil
	s.configured = sync.OnceValue(func() *notes.Overlay {
		return notes.NewOverlay(withoutSecrets(root, missing.addTo(settings.Apply(result.Graph, &memo.rules)), &memo.secrets), nil)
	})
	s.withBinaries, s.withNotes = s.configured, s.configured
	s.deadCode, s.summaries = &deadCode{desk: newDesk(memo.flows.life, SeekingUses)}, &memo.flows
	return &s
}

// withResult returns s with a result that has the same graph.
func (s *State) withResult(result *parse.Result) *State {
	same := *s
	same.result = result
	return &same
}

// noted returns s with other notes. It shares the graph and its pre-analysis, unless the binaries differ.
func (s *State) noted(stored *snapshot.Notes, fault error) *State {
	if stored.Revision == s.notes.Revision && (stored == s.notes || stored.Revision == "") && fault == nil && s.NotesFault == nil {
		return s
	}
	next := *s
	next.notes, next.NotesFault = stored, fault
	if configured := s.configured; len(stored.Artifacts) == 0 {
		next.withBinaries = configured
	} else if stored.ArtifactRevision != s.notes.ArtifactRevision {
		next.withBinaries = sync.OnceValue(func() *notes.Overlay {
			x := configured().Graph().Extend()
			for _, a := range stored.Artifacts {
				if !x.Holds(a) {
					x.AddArtifact(a)
				}
			}
			return notes.NewOverlay(x.Graph(), nil)
		})
	}
	withBinaries := next.withBinaries
	next.withNotes = sync.OnceValue(func() *notes.Overlay { return withBinaries().With(stored.Notes) })
	return &next
}

// Graph returns the call graph, with what the configuration adds, and imported binaries.
func (s *State) Graph() *graph.Graph { return s.withNotes().Graph() }

// Overlay returns the graph with the user's notes and its pre-analysis.
func (s *State) Overlay() *notes.Overlay { return s.withNotes() }

// codeGraph returns the graph without imported binaries.
func (s *State) codeGraph() *graph.Graph { return s.configured().Graph() }

// Text returns that from which the nodes of a file were parsed. It fails as Lines does.
func (s *State) Text(path string) ([]byte, error) {
	files, release, err := s.files()
	if err != nil {
		return nil, err
	}
	defer release()
	text, err := s.result.Source(files, path)
	if errors.Is(err, parse.ErrChanged) {
		return nil, fmt.Errorf("%s %w; ask again in a live session, or open the revision with ref", path, ErrSourceChanged)
	}
	return text, err
}

// Lines returns the text from which the nodes of a file were parsed: line n is at
// index n-1, without its line end. Columns count its bytes, which are
// valid UTF-8. Each call reads the file, and fails with ErrSourceChanged
// rather than return any other text.
func (s *State) Lines(path string) ([]string, error) {
	text, err := s.Text(path)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
	}
	return lines, nil
}
