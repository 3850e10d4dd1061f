package snapshot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// asidePrefix starts the name of whatever is not yet whole, or no longer.
const asidePrefix = ".tmp-"

// Written is a snapshot that Write made.
type Written struct {
	Name, Dir string
	Metadata  Metadata
	Notices   []string // what did not go as planned
}

// Content is what a snapshot is made of.
type Content struct {
	Overlay *notes.Overlay // the graph as questions see it
	Scanned *graph.Graph   // as the scan gave it, for reopening
	Inputs  []ir.Input
	Notes   *Notes // nil if there are none; only a Saved snapshot holds them
}

// Write makes a snapshot, and prunes old automatic ones. It sets the time, schema, build
// and path in metadata. If the usual place cannot be written, the cache folder is used.
// A Saved snapshot is on the disk when Write returns; others are left to the system, as
// a damaged one is only passed over.
func (s *Store) Write(c Content, metadata Metadata) (Written, error) {
	metadata.SchemaVersion, metadata.Build, metadata.RepoPath = graphjson.SchemaVersion, ir.Build(), s.root
	if c.Notes = cmp.Or(c.Notes, &noNotes); !metadata.Saved {
		c.Overlay, c.Notes = c.Overlay.With(nil), &noNotes
	}
	metadata.Augmentations, metadata.NotesRevision = append([]string{}, c.Notes.Augmentations...), c.Notes.Revision
	var faults []error
	for _, p := range s.places {
		written, err := s.writeAt(p, c, metadata)
		if err == nil {
			for _, fault := range faults {
				written.Notices = append(written.Notices, fmt.Sprintf("%v; the snapshot is in %s instead", fault, p.snapshots()))
			}
			return written, nil
		}
		faults = append(faults, fmt.Errorf("%s cannot be written: %w", p.snapshots(), err))
	}
	return Written{}, fmt.Errorf("no snapshot was saved: %w; free some space, or pass --state-dir", errors.Join(faults...))
}

func (s *Store) writeAt(p place, c Content, metadata Metadata) (Written, error) {
	g, inputs := c.Overlay.Graph(), c.Inputs
	snapshots, err := p.create(s.root)
	if err != nil {
		return Written{}, err
	}
	defer closeRoot(snapshots)
	name, created, err := reserve(snapshots)
	if err != nil {
		return Written{}, err
	}
	metadata.CreatedAt = created.Format(time.RFC3339Nano)
	w := &writer{snapshots: snapshots, dir: asidePrefix + name, receipt: receipt{metadata, rand.Uint64(), map[string]digest{}}}

	var writing sync.WaitGroup
	var cacheFault error
	writing.Go(func() {
		w.file(graphName, func(out io.Writer) error {
			return graphjson.Write(out, c.Overlay, graphjson.Header{
				TrailmarkVersion: metadata.Version, Language: metadata.Language, RootPath: s.root, PreanalysisRan: metadata.PreanalysisRan,
			})
		})
	})
	if !metadata.Frozen {
		cacheFault = s.writeCached(name+copySuffix, func(out io.Writer) error { return writeCopy(out, new(c.Scanned.Data()), inputs) })
	}
	w.file(summaryName, indented(g.Summary()))
	w.file(entrypointsName, indented(graphjson.AttackSurface(g)))
	w.file(subgraphsName, func(out io.Writer) error { return graphjson.WriteSubgraphs(out, c.Overlay, metadata.PreanalysisRan) })
	if c.Notes.Revision != "" {
		w.file(notesName, c.Notes.write)
	}
	w.file(hotspotsName, func(out io.Writer) error {
		return json.NewEncoder(out).Encode(graphjson.NodesOf(g, analysis.Hotspots(g, analysis.HotspotThreshold)))
	})
	w.file(metadataName, indented(newMetadataFile(metadata, inputs)))
	s.trimCache()
	writing.Wait()

	// The receipt comes first, so that no other process sees the snapshot without it.
	if w.err == nil {
		cacheFault = errors.Join(cacheFault, s.writeReceipt(name, w.receipt))
		w.publish(name)
	}
	if w.err != nil {
		_ = snapshots.RemoveAll(w.dir)
		s.forget(name)
		return Written{}, w.err
	}
	s.prune(snapshots, name)
	written := Written{Name: name, Dir: filepath.Join(p.snapshots(), name), Metadata: metadata}
	if cacheFault != nil {
		written.Notices = []string{fmt.Sprintf("the cache cannot be written, so the next open scans again: %v", cacheFault)}
	}
	return written, nil
}

// reserve makes the folder in which a snapshot is written, under a name that none has.
func reserve(snapshots *os.Root) (name string, created time.Time, err error) {
	for created = time.Now().UTC().Truncate(time.Microsecond); ; created = created.Add(time.Microsecond) {
		name = created.Format(nameLayout)
		if err = snapshots.Mkdir(asidePrefix+name, 0o777); errors.Is(err, fs.ErrExist) {
			continue
		}
		if _, missing := snapshots.Lstat(name); err != nil || missing != nil {
			return name, created, err
		}
		_ = snapshots.Remove(asidePrefix + name)
	}
}

// writer writes the files of one snapshot, from several goroutines.
type writer struct {
	snapshots *os.Root
	dir       string

	mu      sync.Mutex
	receipt receipt
	err     error
}

func (w *writer) file(name string, write func(io.Writer) error) {
	d, err := w.create(filepath.Join(w.dir, name), write)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.receipt.Files[name] = d; w.err == nil {
		w.err = err
	}
}

func (w *writer) create(path string, write func(io.Writer) error) (digest, error) {
	f, err := w.snapshots.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return digest{}, err
	}
	sum := xxh3.NewSeed(w.receipt.Seed)
	if err = write(io.MultiWriter(f, sum)); err == nil && w.receipt.Metadata.Saved {
		err = f.Sync()
	}
	info, statErr := f.Stat()
	if err = errors.Join(err, statErr, f.Close()); err != nil {
		return digest{}, err
	}
	return digest{info.Size(), info.ModTime().UnixNano(), sum.Sum64()}, nil
}

func (w *writer) publish(name string) {
	w.syncFolder(w.dir)
	w.err = w.snapshots.Rename(w.dir, name)
	w.syncFolder(".")
}

func (w *writer) syncFolder(name string) {
	if !w.receipt.Metadata.Saved {
		return
	}
	if dir, err := w.snapshots.Open(name); err == nil {
		_ = dir.Sync() // not every system can
		_ = dir.Close()
	}
}

func indented[T any](value T) func(io.Writer) error {
	return func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
}
