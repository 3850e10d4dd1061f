package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Snapshot is a snapshot that has been found intact.
type Snapshot struct {
	Name, Dir string
	Metadata  Metadata
	Verified  bool // the user's cache records that we wrote it, as it is

	// Data and Inputs are empty if the caller said that it has them.
	Data   graph.Data
	Inputs []ir.Input
	// Finished says that Data is the graph as questions saw it, and not as the scan gave it.
	Finished bool
	Notes    *Notes // only Load reads them
}

// located is a snapshot's folder.
type located struct {
	snapshots *os.Root
	name, dir string
}

// list returns the snapshots of every place, newest first, until release is called. It sweeps each place.
func (s *Store) list() (all []located, release func()) {
	var opened []*os.Root
	for _, p := range s.places {
		snapshots, err := p.open()
		if err != nil {
			continue
		}
		opened = append(opened, snapshots)
		names := folders(snapshots)
		s.sweep(snapshots, names)
		for _, name := range names {
			if isName(name) {
				all = append(all, located{snapshots, name, filepath.Join(p.snapshots(), name)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b located) int { return strings.Compare(b.name, a.name) })
	return all, func() {
		for _, snapshots := range opened {
			closeRoot(snapshots)
		}
	}
}

const maxNotices = 3

// Newest returns the newest snapshot of the work tree that this build wrote with the same
// language option, or nil. Notices tell of newer ones that it passed over. If it is the
// one named have, its graph is not read.
func (s *Store) Newest(language, have string) (_ *Snapshot, notices []string) {
	all, release := s.list()
	defer release()
	for _, l := range all {
		snapshot, err := s.reusable(l, language, have)
		if snapshot != nil {
			return snapshot, notices
		}
		if err != nil && len(notices) < maxNotices {
			notices = append(notices, fmt.Sprintf("snapshot %s was passed over: %v", l.name, err))
		}
	}
	return nil, notices
}

// reusable returns neither a snapshot nor an error for one that is sound but does not apply.
func (s *Store) reusable(l located, language, have string) (*Snapshot, error) {
	r, recorded := s.receipt(l.name)
	if recorded && (r.Metadata.Frozen || r.Metadata.Language != language) {
		return nil, nil
	}
	fault := errors.New("there is no record that it was written for this folder by this user")
	if recorded {
		if fault = r.verify(l.snapshots, l.name, false); fault != nil {
			fault = fmt.Errorf("it is damaged: %w", fault)
		}
	}
	if fault != nil || r.Metadata.Build != ir.Build() {
		if _, err := readMetadata(l.snapshots, l.name); errors.Is(err, graphjson.ErrNewerFormat) {
			return nil, err
		}
		return nil, fault
	}
	snapshot := &Snapshot{Name: l.name, Dir: l.dir, Metadata: r.Metadata, Verified: true}
	if l.name == have {
		return snapshot, nil
	}
	if err := s.loadCopy(snapshot); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("its copy in the cache is damaged: %w", err)
	}
	return snapshot, nil
}

func (s *Store) loadCopy(snapshot *Snapshot) error {
	content, err := os.ReadFile(filepath.Join(s.cache, snapshot.Name+copySuffix))
	if err == nil {
		snapshot.Data, snapshot.Inputs, err = readCopy(content)
	}
	return err
}

// Load returns the snapshot with a timestamp, whoever wrote it.
func (s *Store) Load(name string) (*Snapshot, error) {
	all, release := s.list()
	defer release()
	i := slices.IndexFunc(all, func(l located) bool { return l.name == name || l.dir == filepath.Clean(name) })
	if i < 0 {
		if len(all) == 0 {
			return nil, fmt.Errorf("snapshot %q does not exist, and %s has none; leave out snapshot to scan it", name, s.root)
		}
		var names []string
		for _, l := range all[:min(len(all), 5)] {
			names = append(names, l.name)
		}
		return nil, fmt.Errorf("snapshot %q does not exist; the newest of %d are %s", name, len(all), strings.Join(names, ", "))
	}
	snapshot, err := s.load(all[i])
	if errors.Is(err, graphjson.ErrNewerFormat) {
		return nil, fmt.Errorf("snapshot %s is a %w", all[i].name, err)
	} else if err != nil {
		return nil, fmt.Errorf("snapshot %s is damaged (%w); pass another, or leave out snapshot to scan the files", all[i].name, err)
	}
	return snapshot, nil
}

func (s *Store) load(l located) (*Snapshot, error) {
	snapshot := &Snapshot{Name: l.name, Dir: l.dir}
	r, recorded := s.receipt(l.name)
	recorded = recorded && r.verify(l.snapshots, l.name, true) == nil
	var err error
	if snapshot.Notes, err = l.notesOf(recorded && r.Metadata.NotesRevision != ""); err != nil {
		return nil, err
	}
	if recorded {
		snapshot.Metadata, snapshot.Verified = r.Metadata, !r.Metadata.Unverified
		if r.Metadata.Build == ir.Build() && s.loadCopy(snapshot) == nil {
			return snapshot, nil
		}
	}
	file, err := readMetadata(l.snapshots, l.name)
	if err != nil {
		return nil, err
	}
	f, _, err := openRegular(l.snapshots, filepath.Join(l.name, graphName))
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	g, _, err := graphjson.Read(f)
	if err != nil {
		return nil, err
	}
	snapshot.Metadata, snapshot.Data, snapshot.Finished = file.Metadata, g.Data(), true
	for path, hash := range file.Inputs {
		snapshot.Inputs = append(snapshot.Inputs, ir.Input{FileKey: ir.FileKey{Path: path, Hash: hash}})
	}
	return snapshot, nil
}
