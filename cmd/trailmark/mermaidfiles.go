package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

const maxTextFile = 16 << 20

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

func isMarkdown(name string) bool { return hasExtension(name, ".md", ".markdown", ".mdx") }

func holdsDiagrams(name string) bool {
	return isMarkdown(name) || hasExtension(name, ".mmd", ".mermaid")
}

// diagramFiles expands folders, leaving out links, hidden folders and dependencies.
func diagramFiles(paths []string) (files []string, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case path == "-" || err == nil && !info.IsDir() && holdsDiagrams(path):
			files = append(files, path)
			continue
		case err != nil:
			return nil, fmt.Errorf("%s cannot be read: %s", path, walk.Cause(err))
		case !info.IsDir():
			return nil, fmt.Errorf("%s is not named as Mermaid (.mmd, .mermaid) or Markdown (.md, .markdown, .mdx); pass - and give it on standard input", path)
		}
		err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return fmt.Errorf("%s cannot be read: %s", filepath.Join(path, name), walk.Cause(err))
			case entry.IsDir() && name != "." && (entry.Name()[0] == '.' && entry.Name() != ".github" || entry.Name() == "node_modules" || entry.Name() == "vendor"):
				return fs.SkipDir
			case entry.Type().IsRegular() && holdsDiagrams(name):
				files = append(files, filepath.Join(path, name))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// textFile is a file's text, which can be replaced in the encoding that it had.
type textFile struct {
	name, text string
	content    []byte
}

func readTextFile(name string, stdin io.Reader) (textFile, error) {
	var content []byte
	var err error
	if name == "-" {
		content, err = io.ReadAll(io.LimitReader(stdin, maxTextFile+1))
	} else {
		content, err = walk.Read(os.DirFS(filepath.Dir(name)), filepath.Base(name), maxTextFile, nil)
	}
	if errors.Is(err, walk.ErrTooLarge) || len(content) > maxTextFile {
		err = fmt.Errorf("it is over %d MiB; split it", maxTextFile>>20)
	}
	return textFile{name, string(walk.Decode(content)), content}, err
}

func (f textFile) lineEnd() string {
	if strings.Contains(f.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// replace writes aside and renames, so that a failure leaves the file as it was.
func (f textFile) replace(text string) error {
	content := []byte(text)
	for mark, original := range map[string]encoding.Encoding{
		"\xEF\xBB\xBF": unicode.UTF8BOM, "\xFF\xFE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "\xFE\xFF": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.HasPrefix(f.content, []byte(mark)) {
			var err error
			if content, err = original.NewEncoder().Bytes(content); err != nil {
				return err
			}
		}
	}
	target, err := filepath.EvalSymlinks(f.name)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only, so it was not fixed; make it writable")
	}
	if now, err := os.ReadFile(target); err != nil || !bytes.Equal(now, f.content) {
		return errors.New("it changed while it was being fixed; run the command again")
	}
	aside, err := os.CreateTemp(filepath.Dir(target), ".trailmark-*")
	if err != nil {
		return err
	}
	defer os.Remove(aside.Name())
	_, err = aside.Write(content)
	if err := errors.Join(err, aside.Chmod(info.Mode().Perm()), aside.Close()); err != nil {
		return err
	}
	return os.Rename(aside.Name(), target)
}
