package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/session/text"
)

// Texts is the text files that go with a state, and which of them may spell a name. It never changes.
//
// A file of the graph that it lacks, such as .env.js or one that git ignores, is not to be searched or quoted.
type Texts struct {
	*text.Index
	state *State
}

// Texts returns the text files that go with a state that the session has just given. The first call
// reads them all, and later ones what has changed. The context is treated as for a scan.
//
// A snapshot has no files of its own. It gets those of its commit, or else those of the work tree,
// and fails with ErrSourceChanged unless these have all of its source.
func (s *Session) Texts(ctx context.Context, state *State) (*Texts, error) {
	w, options := s.workspace, text.Options{Root: s.Root(), AllowSecrets: s.AllowsSecretFiles()}
	index, err := inLibrary(ctx, s, func(ctx context.Context) (*text.Index, error) {
		if !s.options.frozen() {
			return w.presentTexts(ctx, options)
		}
		return w.frozenTexts(ctx, options, state)
	})
	if err != nil {
		return nil, err
	}
	return &Texts{index, state}, nil
}

// presentTexts brings the library up to date with the folder. The caller has the library's turn.
func (w *workspace) presentTexts(ctx context.Context, options text.Options) (*text.Index, error) {
	l := &w.library
	if l.folder == nil {
		l.folder = source.NewFolder(w.root, w.bounds.allows, w.watch)
	}
	err := l.folder.Scan(l.index == nil, func(files walk.GitFS, changes *walk.Changes) error {
		index, err := text.Update(ctx, files, options, l.index, changes)
		if err == nil {
			l.index = index
		}
		return err
	})
	return l.index, err
}

// frozenTexts fills the library from the files of a state. The caller has the library's turn.
func (w *workspace) frozenTexts(ctx context.Context, options text.Options, state *State) (*text.Index, error) {
	l := &w.library
	files, release, err := state.files()
	if err != nil {
		return nil, err
	}
	defer release()
	if revision, ok := files.(*source.Revision); ok {
		if l.index == nil {
			l.index, err = text.Update(ctx, revision, options, nil, nil)
		}
		return l.index, err
	}
	before := l.index
	index, err := w.presentTexts(ctx, options)
	if err == nil {
		err = state.checkSources(ctx, files, before, index)
	}
	if err != nil {
		l.empty()
	}
	return index, err
}

// checkSources fails unless files has each source file of a snapshot's state as it was. It passes
// over those that are the same in their index as in one that was checked before, if not nil.
func (s *State) checkSources(ctx context.Context, files fs.FS, before, now *text.Index) error {
	for _, f := range s.result.Graph.Files() {
		if ctx.Err() != nil || before != nil && before.Digest(f.Path) == now.Digest(f.Path) {
			continue
		}
		if _, err := s.result.Source(files, f.Path); err != nil {
			return fmt.Errorf("a snapshot holds no text, and %s %w; ask in a live session, or open the revision with ref", f.Path, ErrSourceChanged)
		}
	}
	return ctx.Err()
}

// Text returns that of a file: UTF-8, with an LF at each line end, and for a file of the graph
// the very text that was parsed. It fails with ErrSourceChanged rather than return any other.
func (t *Texts) Text(path string) ([]byte, error) {
	files, release, err := t.state.files()
	if err != nil {
		return nil, err
	}
	defer release()
	content, err := t.Read(files, path, nil)
	return t.decode(path, content, err)
}

// Each calls use, on all cores, with what Text gives for each path. The text is valid until use
// returns. It stops at the first error that use returns.
func (t *Texts) Each(ctx context.Context, paths []string, use func(i int, text []byte, err error) error) error {
	files, release, err := t.state.files()
	if err != nil {
		return err
	}
	defer release()
	return t.ReadEach(ctx, files, paths, func(i int, content []byte, err error) error {
		text, err := t.decode(paths[i], content, err)
		return use(i, text, err)
	})
}

func (t *Texts) decode(path string, content []byte, err error) ([]byte, error) {
	if err == nil {
		content, err = t.state.result.Text(path, content)
	}
	if errors.Is(err, parse.ErrChanged) {
		return nil, fmt.Errorf("%s %w; ask again", path, ErrSourceChanged)
	}
	return content, err
}
