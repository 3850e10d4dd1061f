package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

const (
	maxGitFileSize = 4 << 20
	maxIndexSize   = 1 << 30
)

// gitFiles reads git's own files, which no watch covers, and can tell whether any that
// it read, or looked for, has changed.
type gitFiles struct {
	allowed func(path string) bool

	mu      sync.Mutex
	probes  map[probed]probe
	indexes map[string]*tracked // by git folder
	// mixed says that two indexes of one git folder, which track different paths, were read since the probes were forgotten.
	mixed bool
}

// probe is what was seen at a path.
type probe struct {
	exists, isDir bool
	stamp         ir.Stamp // of a file
}

// probed is a path, and whether a symbolic link there is followed.
type probed struct {
	path   string
	follow bool
}

func look(path string) probe { return probed{path: path}.look() }

func (at probed) look() probe {
	now, stat := time.Now(), os.Lstat
	if at.follow {
		stat = os.Stat
	}
	info, err := stat(at.path)
	switch {
	case err != nil:
		return probe{}
	case info.IsDir():
		return probe{exists: true, isDir: true}
	}
	return probe{exists: true, stamp: walk.StampOf(info, now)}
}

func (p probe) stillHolds(at probed) bool {
	return (!p.exists || p.isDir || p.stamp != ir.Stamp{}) && at.look() == p
}

func newGitFiles(allowed func(string) bool) *gitFiles {
	return &gitFiles{allowed: allowed, probes: map[probed]probe{}, indexes: map[string]*tracked{}}
}

func (g *gitFiles) changed() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for at, p := range g.probes {
		if !p.stillHolds(at) && !g.renewIndex(at) {
			return true
		}
	}
	return g.mixed
}

func (g *gitFiles) forget() {
	g.mu.Lock()
	defer g.mu.Unlock()
	clear(g.probes)
	g.mixed = false
}

func (g *gitFiles) probe(path string) probe { return g.record(probed{path: path}) }

func (g *gitFiles) record(at probed) probe {
	p := at.look()
	g.mu.Lock()
	defer g.mu.Unlock()
	if _, seen := g.probes[at]; !seen {
		g.probes[at] = p
	}
	return p
}

// read returns a small file within dir, or nil.
func (g *gitFiles) read(dir, name string) []byte {
	if p := g.probe(filepath.Join(dir, name)); !p.exists || p.isDir {
		return nil
	}
	content, _ := readWithin(dir, name, maxGitFileSize)
	return content
}

func readWithin(dir, name string, limit int64) ([]byte, error) {
	files, err := Open(dir)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	return walk.Read(files, name, limit, nil)
}

// openWithin opens a regular file within dir.
func openWithin(dir, name string) (*os.File, error) {
	files, err := Open(dir)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	file, err := files.open(name)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return file, nil
}

// listWithin returns the names in a folder within dir, or none.
func listWithin(dir, name string) (names []string) {
	files, err := Open(dir)
	if err != nil {
		return nil
	}
	defer files.Close()
	entries, _ := fs.ReadDir(files, name)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// absolute returns the path that a git file in dir names.
func absolute(dir, name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// resolve returns the real path that a git file in dir names, or nothing.
func resolve(dir, name string) string {
	if name = strings.TrimSpace(name); name == "" {
		return ""
	}
	real, _ := filepath.EvalSymlinks(absolute(dir, name))
	return real
}
