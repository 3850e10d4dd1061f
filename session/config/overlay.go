package config

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// Overlay returns a file system that lacks the files of hidden, and has those of shown.
func Overlay(fsys walk.GitFS, hidden, shown Files) walk.GitFS { return overlay{fsys, hidden, shown} }

type overlay struct {
	walk.GitFS
	hidden, shown Files
}

func (o overlay) Open(name string) (fs.File, error) {
	if text, ok := o.shown[name]; ok {
		return textFile{strings.NewReader(text)}, nil
	}
	return o.GitFS.Open(name)
}

func (o overlay) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.GitFS, dir)
	text, shown := o.shown[path.Join(dir, IgnoreName)]
	if _, hidden := o.hidden[path.Join(dir, IgnoreName)]; hidden || shown {
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == IgnoreName })
	}
	if shown {
		entries = append(entries, fs.FileInfoToDirEntry(textFile{strings.NewReader(text)}))
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return entries, err
}

// textFile is an open ignore file, and its own description.
type textFile struct{ *strings.Reader }

func (f textFile) Stat() (fs.FileInfo, error) { return f, nil }
func (textFile) Close() error                 { return nil }
func (textFile) Name() string                 { return IgnoreName }
func (textFile) Mode() fs.FileMode            { return 0o444 }
func (textFile) ModTime() time.Time           { return time.Time{} }
func (textFile) IsDir() bool                  { return false }
func (textFile) Sys() any                     { return nil }
