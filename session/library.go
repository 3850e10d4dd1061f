package session

import (
	"context"

	"github.com/trailmark-mcp/trailmark/graph/search"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/session/text"
)

// Indexing is the phase in which the words of the text files are read, when a question first needs them.
const Indexing parse.Phase = "indexing words"

// library is what a workspace knows of its text files. It has a turn and file events of its
// own, so that a scan neither waits for it nor spends what it has yet to see.
type library struct {
	*desk
	folder *source.Folder // nil until it is needed, and for a frozen session
	index  *text.Index

	terms   *search.Index // nil until a search needs it
	termsOf *text.Index
}

// inLibrary does some work with the library's turn. The context is treated as for a scan.
func inLibrary[T any](ctx context.Context, s *Session, work func(context.Context) (T, error)) (none T, _ error) {
	defer s.touch()
	w := s.workspace
	result, failure := atDesk(ctx, w.library.desk, w.root, func(ctx context.Context) (T, error) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		defer context.AfterFunc(w.life, stop)() // closing waits for the turn
		if err := w.life.Err(); err != nil {
			return none, err
		}
		return work(ctx)
	})
	if failure != nil && s.life.Err() != nil {
		return none, unknownSession(s.id)
	}
	return result, failure
}

// forget drops all that the library has, unless it is at work, and reports whether there was any.
func (l *library) forget() bool {
	select {
	case <-l.turn:
		defer l.release()
		return l.empty()
	default:
		return false
	}
}

// close waits for any work, which the workspace has cancelled.
func (l *library) close() {
	<-l.turn
	defer l.release()
	l.empty()
}

func (l *library) empty() (hadAny bool) {
	if l.folder != nil {
		l.folder.Close()
	}
	hadAny = l.index != nil || l.terms != nil
	l.folder, l.index, l.terms, l.termsOf = nil, nil, nil, nil
	return hadAny
}
