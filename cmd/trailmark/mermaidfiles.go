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

	"github.com/trailmark-mcp/trailmark/graph/diagram/markdown"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

const maxTextFile = 16 << 20

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

func isMarkdown(name string) bool { return hasExtension(name, ".md", ".markdown", ".mdx") }

func dialectOf(name string) markdown.Dialect {
	if hasExtension(name, ".mdx") {
		return markdown.MDX
	}
	return markdown.CommonMark
}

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
	mark       string // of byte order
	encoding   encoding.Encoding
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
	if err != nil {
		return textFile{}, err
	}
	return decodeText(name, content)
}

// decodeText leaves every byte as it is, unless a byte-order mark says UTF-16.
func decodeText(name string, content []byte) (textFile, error) {
	f := textFile{name: name, content: content, encoding: encoding.Nop}
	for mark, marked := range map[string]encoding.Encoding{
		"\xEF\xBB\xBF": encoding.Nop, "\xFF\xFE": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "\xFE\xFF": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(content, []byte(mark)) {
			f.mark, f.encoding = mark, marked
		}
	}
	var err error
	if f.text, err = f.encoding.NewDecoder().String(string(content[len(f.mark):])); strings.Contains(f.text[:min(len(f.text), 64)], "\x00") {
		err = errors.New("it has zero bytes, as UTF-32 and unmarked UTF-16 do; save it as UTF-8")
	}
	return f, err
}

// withLineEnds gives a text the line ends that the file starts with.
func (f textFile) withLineEnds(text string) string {
	end := "\n"
	if at := strings.IndexAny(f.text, "\r\n"); at >= 0 && strings.HasPrefix(f.text[at:], "\r\n") {
		end = "\r\n"
	} else if at >= 0 {
		end = f.text[at : at+1]
	}
	return strings.NewReplacer("\r\n", end, "\n", end).Replace(strings.TrimRight(text, "\r\n") + "\n")
}

func (f textFile) replace(text string) error {
	if again, err := f.encoding.NewEncoder().String(f.text); err != nil || f.mark+again != string(f.content) {
		return errors.New("it is not well-formed UTF-16, so it was not fixed; save it as UTF-8")
	}
	encoded, err := f.encoding.NewEncoder().String(text)
	if err != nil {
		return err
	}
	return overwrite(f.name, f.content, []byte(f.mark+encoded))
}

// overwrite replaces the content that a file was read with. It writes in place, which keeps
// the file's links, owner and mode; until that is done, a copy lies beside it.
func overwrite(name string, old, content []byte) error {
	if info, err := os.Stat(name); err == nil && info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only, so it was not changed; make it writable")
	}
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if now, err := io.ReadAll(file); err != nil || !bytes.Equal(now, old) {
		return errors.New("it changed meanwhile; run the command again")
	}
	backup, err := os.CreateTemp(filepath.Dir(name), ".trailmark-*")
	if err != nil {
		return err
	}
	put := func(to *os.File, content []byte) error {
		if _, err := to.WriteAt(content, 0); err != nil {
			return err
		}
		return errors.Join(to.Truncate(int64(len(content))), to.Sync())
	}
	if err = errors.Join(put(backup, old), backup.Close()); err == nil {
		if err = put(file, content); err != nil && put(file, old) != nil {
			return fmt.Errorf("%w; its old content is in %s", err, backup.Name())
		}
	}
	return errors.Join(err, os.Remove(backup.Name()))
}
