package session

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/config"
	"github.com/trailmark-mcp/trailmark/session/source"
)

// view is one side of a comparison, which may be scanned again to cover the same paths as the other.
type view struct {
	state    *State
	result   *parse.Result
	settings config.Files // its own
	ignores  config.Files // those that result was scanned with
	open     opener

	// raw is its files. It is nil for a snapshot, and for how a folder used to be.
	raw    walk.GitFS
	walked walk.GitFS // raw, with any .gitignore files that stand in for its own
	survey parse.Survey
}

// withView calls use while the files of a state are open.
func withView(s *State, use func(*view) error) error {
	v := &view{state: s, result: s.result, settings: s.config, ignores: s.config.Ignores(), open: s.files}
	if s.tree == nil {
		return use(v)
	}
	return s.tree(func(files walk.GitFS) error {
		v.raw, v.walked = files, files
		defer func() {
			if whole, ok := v.raw.(*source.Whole); ok {
				whole.Close()
			}
		}()
		return use(v)
	})
}

func (v *view) isFolder() bool {
	_, isRevision := v.raw.(*source.Revision)
	return v.raw != nil && !isRevision
}

func (v *view) files() walk.GitFS { return config.Overlay(v.walked, v.settings.Ignores(), v.ignores) }

// scan reads files, with what facts it can take from an earlier result.
func (v *view) scan(ctx context.Context, files fs.FS, like *parse.Result) (*parse.Result, error) {
	languages, err := parse.Select(v.state.Language)
	if err != nil {
		return nil, err
	}
	result, err := parse.Scan(ctx, files, parse.Options{Languages: languages}, like)
	if errors.Is(err, parse.ErrNoSources) {
		return parse.Restore(v.state.Language, graph.New(graph.Data{}), nil), nil
	}
	return result, err
}

func (v *view) rescan(ctx context.Context) (err error) {
	v.result, err = v.scan(ctx, v.files(), v.result)
	return err
}

// fillIn makes a sparse checkout whole.
func (v *view) fillIn(ctx context.Context) (err error) {
	whole := source.Unsparse(v.raw)
	if whole == nil {
		return nil
	}
	v.raw, v.walked, v.open = whole, whole, func() (fs.FS, func(), error) { return whole, whole.Close, nil }
	if v.result, err = v.scan(ctx, whole, v.result); err == nil {
		v.settings = config.Read(whole, config.ReadIgnores(whole, v.result.Graph.Skipped()))
		v.ignores = v.settings.Ignores()
	}
	return err
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")

// addRule adds a line for one path to the root's ignore file. A sign of "!" brings the path back.
func (v *view) addRule(sign, name string) {
	v.ignores[config.IgnoreName] += "\n" + sign + "/" + globEscaper.Replace(name)
}

// under returns the files of the graph that are, or lie within, the path of an omission.
func (v *view) under(name string) []graph.SourceFile {
	files := v.result.Graph.Files()
	start, _ := slices.BinarySearchFunc(files, name, func(f graph.SourceFile, name string) int { return strings.Compare(f.Path, name) })
	end := start
	for end < len(files) && (files[end].Path == name || strings.HasSuffix(name, "/") && strings.HasPrefix(files[end].Path, name)) {
		end++
	}
	return files[start:end]
}

// configuredBy returns the side as a state with a configuration.
func (v *view) configuredBy(settings config.Files) *State {
	s := v.state
	if s.finished || v.result == s.result && len(s.config.Changes(settings)) == 0 {
		return s
	}
	return newState(workspaceKey{s.Root, s.Language}, v.result, settings, v.open, s.ScannedAt)
}

// maxConverted is the largest file whose line ends are allowed for.
const maxConverted = 64 << 20

// sameContent reports whether two files are known to be the same, but for the line ends that git may convert.
func sameContent(a walk.GitFS, aName string, b walk.GitFS, bName string) bool {
	aID, aErr := source.ObjectID(a, aName)
	bID, bErr := source.ObjectID(b, bName)
	if aErr != nil || bErr != nil || aID == bID {
		return aErr == nil && bErr == nil
	}
	if _, err := source.LinkTarget(b, bName); err == nil {
		return false
	}
	aText, aErr := walk.Read(a, aName, maxConverted, nil)
	bText, bErr := walk.Read(b, bName, maxConverted, nil)
	unix := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	return aErr == nil && bErr == nil && bytes.Equal(unix(aText), unix(bText))
}

const gitIgnoreName = ".gitignore"

// borrowedIgnores is a file system whose .gitignore files are those of another.
type borrowedIgnores struct {
	walk.GitFS
	lender fs.FS
}

func (b borrowedIgnores) Open(name string) (fs.File, error) {
	if path.Base(name) == gitIgnoreName {
		return b.lender.Open(name)
	}
	return b.GitFS.Open(name)
}

func (b borrowedIgnores) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(b.GitFS, dir)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == gitIgnoreName })
	if info, err := fs.Stat(b.lender, path.Join(dir, gitIgnoreName)); err == nil {
		entries = append(entries, fs.FileInfoToDirEntry(info))
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return entries, err
}
