package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

// Listing is the answer of List.
type Listing struct {
	Paths   []string // from the top of the file system, sorted
	Skipped []string // folders that were not entered
}

// clutter is the folders that would bury a project's own files.
var clutter = [...]string{".git", ".hg", ".svn", ".trailmark", "node_modules", "__pycache__", ".venv"}

// List returns the files below root whose paths from there match glob, in which ** spans
// any number of folders. It enters no linked folder, and no clutter that the glob does not name.
func List(ctx context.Context, fsys fs.FS, root, glob string, recursive bool) (Listing, error) {
	glob = strings.TrimPrefix(glob, "./")
	if strings.HasPrefix(glob, "/") || slices.Contains(strings.Split(glob, "/"), "..") {
		return Listing{}, ErrOutside
	}
	if !doublestar.ValidatePattern(glob) || strings.Count(glob, "{") > 8 {
		return Listing{}, fmt.Errorf("%.100q is not a usable glob; pass one such as **/*.go or src/*.{js,ts}", glob)
	}
	if info, err := fs.Stat(fsys, root); isAbsent(err) || err == nil && !info.IsDir() {
		return Listing{}, fmt.Errorf("%w: %s", ErrNotDirectory, root)
	}

	var found Listing
	fixed, _ := doublestar.SplitPattern(glob) // the folder that holds every match
	err := fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
		below := name
		if root != "." {
			below = strings.TrimPrefix(name, root+"/")
		}
		switch {
		case name != root && errors.Is(err, fs.ErrPermission):
			found.Skipped = append(found.Skipped, name)
		case err != nil:
			return err
		case name == root:
		case !entry.IsDir():
			if doublestar.MatchUnvalidated(glob, below) && isFile(fsys, name, entry) {
				found.Paths = append(found.Paths, name)
			}
		case !recursive || !mayHoldMatches(below, glob, fixed):
			return fs.SkipDir
		case slices.Contains(clutter[:], entry.Name()) && !slices.Contains(strings.Split(glob, "/"), entry.Name()):
			found.Skipped = append(found.Skipped, name)
			return fs.SkipDir
		}
		return ctx.Err()
	})
	slices.Sort(found.Paths)
	return found, err
}

// mayHoldMatches spares the walk, and GitHub's quota, folders that the glob rules out.
func mayHoldMatches(folder, glob, fixed string) bool {
	if !strings.Contains(glob, "**") && strings.Count(folder, "/") >= strings.Count(glob, "/") {
		return false
	}
	return fixed == "." || strings.HasPrefix(folder+"/", fixed+"/") || strings.HasPrefix(fixed, folder+"/")
}

// isFile accepts a link only if the file system will follow it, and not to a folder.
func isFile(fsys fs.FS, name string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.Type().IsRegular()
	}
	info, err := fs.Stat(fsys, name)
	return err == nil && hasContent(info)
}

func hasContent(info fs.FileInfo) bool { return info.Mode().Type()&^fs.ModeSymlink == 0 }

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// ReadText returns up to maxChars characters of a file, as valid UTF-8, and whether it has more.
func ReadText(fsys fs.FS, name string, maxChars int) (text string, cut bool, err error) {
	content, err := readStart(fsys, name, int64(maxChars+2)*utf8.UTFMax) // a mark, and one character too many
	if isAbsent(err) {
		return "", false, fmt.Errorf("%w: %s", ErrNoFile, name)
	} else if err != nil {
		return "", false, err
	}
	if content = walk.Decode(content); bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0 {
		return "", false, fmt.Errorf("%s is not text: it is binary, or UTF-16 with no byte-order mark", name)
	}
	end := 0
	for n := 0; n < maxChars && end < len(content); n++ {
		_, size := utf8.DecodeRune(content[end:])
		end += size
	}
	return string(bytes.Runes(content[:end])), end < len(content), nil // one U+FFFD for each bad byte, as they were counted
}

func readStart(fsys fs.FS, name string, limit int64) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !hasContent(info) {
		return nil, fmt.Errorf("%w: %s", ErrNotFile, name)
	}
	return io.ReadAll(io.LimitReader(file, limit))
}

// PublicFile is Within, with symbolic links followed, for a file that may be shown. It refuses a
// credential file, and a link to one, since GitHub answers for a link with its target's text.
func PublicFile(fsys fs.FS, asked string) (string, error) {
	const mostLinks = 8
	name, err := Within(asked)
	for links := 0; err == nil && links <= mostLinks; links++ {
		if secret.IsFile(name) {
			return "", secret.Refuse(asked)
		}
		info, lookup := fs.Lstat(fsys, name)
		if isAbsent(lookup) {
			return "", fmt.Errorf("%w: %s", ErrNoFile, name)
		} else if lookup != nil || info.Mode().Type() != fs.ModeSymlink {
			return name, lookup
		}
		var target string
		if target, err = fs.ReadLink(fsys, name); path.IsAbs(target) {
			err = ErrOutside
		} else if err == nil {
			name, err = Within(path.Join(path.Dir(name), target))
		}
	}
	return "", cmp.Or(err, fmt.Errorf("%w: %s", ErrNotFile, asked))
}

// PublicFolder is Within for a folder that may be listed.
func PublicFolder(asked string) (string, error) {
	name, err := Within(asked)
	if secret.IsFolder(name) {
		return "", secret.Refuse(asked)
	}
	return name, err
}

// Within returns a user's spelling of a path in a tree that has no place on disk, as a name for fs.FS.
func Within(name string) (string, error) {
	if name = path.Clean("./" + strings.ReplaceAll(name, `\`, "/")); !validName(name) {
		return "", ErrOutside
	}
	return name, nil
}
