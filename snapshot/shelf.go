package snapshot

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Shelved is a graph that this process moved out of memory. Where the system allows, its
// file has no name: nobody can change or delete it, and it goes when the process does.
// Otherwise it goes once the Shelved is unreachable.
type Shelved struct {
	file *os.File
	size int64
}

// Shelve writes a graph to the cache folder, or failing that to the temporary folder.
func (s *Store) Shelve(g *graph.Graph, inputs []ir.Input) (*Shelved, error) {
	dir := filepath.Dir(filepath.Dir(s.cache))
	if s.cache == "" || os.MkdirAll(dir, 0o700) != nil {
		dir = os.TempDir()
	}
	file, err := os.CreateTemp(dir, asidePrefix)
	if err != nil {
		return nil, err
	}
	shelved, named := &Shelved{file: file}, os.Remove(file.Name()) != nil
	runtime.AddCleanup(shelved, func(file *os.File) {
		if _ = file.Close(); named {
			_ = os.Remove(file.Name())
		}
	}, file)
	err = writeCopy(file, g, inputs)
	info, statErr := file.Stat()
	if err = errors.Join(err, statErr); err != nil {
		return nil, err
	}
	shelved.size = info.Size()
	return shelved, nil
}

// Load reads the graph back.
func (s *Shelved) Load() (graph.Data, []ir.Input, error) {
	defer runtime.KeepAlive(s)
	content := make([]byte, s.size)
	if _, err := s.file.ReadAt(content, 0); err != nil {
		return graph.Data{}, nil, err
	}
	return readCopy(content)
}
