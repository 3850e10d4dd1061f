// Package lake keeps tables as folders of Parquet files, DIR/<table>/repo=<name>/, and replaces
// one repository's part of all of them at once. It knows no column.
//
// Each export of a repository is a generation, with one file of that name in each table. Its row in
// the table of heads says which generation counts, and is put in place last, by a rename. A reader
// that keeps to those generations sees no mix, whenever a writer dies. What is left over is
// removed by the repository's next writer.
package lake

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/google/uuid"
)

// The tables that the lake gives a meaning.
const (
	Heads    = "repos"
	Failures = "failures"
)

const (
	extension = ".parquet"
	headFile  = "repo" + extension
	locks     = ".locks"
	// aside starts the name of a file that is being written. Engines pass over it.
	aside = ".writing-"
)

// Lake is an output folder. Several processes may write to it.
type Lake struct{ root *os.Root }

// Open makes the folder if it is missing.
func Open(dir string) (*Lake, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &Lake{root}, err
}

// Close releases the folder.
func (l *Lake) Close() { _ = l.root.Close() }

// Put writes a file at the top, unless it has that content. It replaces only one that starts with mark.
func (l *Lake) Put(name, mark string, content []byte) error {
	old, err := l.root.ReadFile(name)
	switch {
	case bytes.Equal(old, content):
		return nil
	case err == nil && !bytes.HasPrefix(old, []byte(mark)):
		return fmt.Errorf("%s is not trailmark's, and would be lost; move it, or choose another folder", filepath.Join(l.root.Name(), name))
	}
	return l.replace(name, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// replace makes a file appear whole.
func (l *Lake) replace(name string, write func(io.Writer) error) error {
	if err := l.root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(name), aside+uuid.NewString())
	file, err := l.root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = l.root.Rename(draft, name)
	}
	if err != nil {
		_ = l.root.Remove(draft)
	}
	return err
}

// maxFolderName is the most bytes that file systems allow.
const maxFolderName = 255

// CheckName says why a repository cannot have a name, if it cannot.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("the name is empty")
	case !utf8.ValidString(name):
		return fmt.Errorf("the name %q is not UTF-8", name)
	case len(partition(name)) > maxFolderName:
		return fmt.Errorf("the name %.40q… is too long for a folder", name)
	}
	return nil
}

// partition returns the folder of a repository, with Hive's escapes.
func partition(name string) string {
	// Engines take these for no value at all.
	isNull := strings.EqualFold(name, "null") || name == "__HIVE_DEFAULT_PARTITION__"
	folder := []byte("repo=")
	for i, c := range []byte(name) {
		if c < ' ' || strings.IndexByte("\"#%'*/:<=>?[\\]^{|}\x7f", c) >= 0 || i == 0 && isNull || i == len(name)-1 && (c == '.' || c == ' ') {
			folder = fmt.Appendf(folder, "%%%02X", c)
		} else {
			folder = append(folder, c)
		}
	}
	return string(folder)
}

// Repository is one's part of the lake, which no other writer has until Release.
type Repository struct {
	*Lake
	folder, hash string
	lock         *flock.Flock
}

// Take waits for the turn to write a repository.
func (l *Lake) Take(ctx context.Context, name string) (*Repository, error) {
	r := &Repository{Lake: l, folder: partition(name), hash: fmt.Sprintf("%x", sha256.Sum256([]byte(name)))}
	if err := l.root.MkdirAll(locks, 0o755); err != nil {
		return nil, err
	}
	r.lock = flock.New(filepath.Join(l.root.Name(), locks, r.hash), flock.SetPermissions(0o644))
	_, err := r.lock.TryLockContext(ctx, 50*time.Millisecond)
	return r, err
}

// Release lets the next writer in.
func (r *Repository) Release() { _ = r.lock.Close() }

func (r *Repository) file(table, generation string) string {
	if table == Heads {
		return filepath.Join(table, r.folder, headFile)
	}
	return filepath.Join(table, r.folder, generation+extension)
}

func (r *Repository) failureFile() string { return filepath.Join(Failures, r.hash+extension) }

// Has reports whether each of some tables has its file of a generation.
func (r *Repository) Has(tables []string, generation string) bool {
	for _, table := range tables {
		if _, err := r.root.Stat(r.file(table, generation)); err != nil {
			return false
		}
	}
	return true
}

// Sweep removes the files of some tables that are not of a generation, which may be none.
func (r *Repository) Sweep(tables []string, generation string) error {
	for _, table := range tables {
		dir, kept := filepath.Join(table, r.folder), 0
		entries, err := fs.ReadDir(r.root.FS(), filepath.ToSlash(dir))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			if name == r.file(table, generation) || !strings.HasSuffix(name, extension) && !strings.HasPrefix(entry.Name(), aside) {
				kept++
			} else if err := r.root.Remove(name); err != nil {
				return err
			}
		}
		if kept == 0 {
			_ = r.root.Remove(dir)
		}
	}
	return nil
}

// ClearFailure removes the row of an earlier failure.
func (r *Repository) ClearFailure() error {
	if err := r.root.Remove(r.failureFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
