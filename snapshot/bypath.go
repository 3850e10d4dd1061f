package snapshot

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// pathNotes is notes of which only the path of their repository is known: those of the
// first release, and those whose record has been lost.
type pathNotes struct {
	dir, root string // root is empty if the file is damaged
	written   time.Time
}

func readPathNotes(dir string) (n pathNotes, ok bool) {
	f, err := os.Open(filepath.Join(dir, notesName))
	if err != nil {
		return pathNotes{dir: dir}, os.IsPermission(err)
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return n, false
	}
	return pathNotes{dir, repoPathIn(f), info.ModTime()}, true
}

// repoPathIn reads the repo_path near the start of a JSON object that may be long.
func repoPathIn(in io.Reader) string {
	decoder := json.NewDecoder(io.LimitReader(in, 16<<10))
	_, err := decoder.Token()
	for err == nil {
		var key json.Token
		if key, err = decoder.Token(); key == "repo_path" {
			var root string
			_ = decoder.Decode(&root)
			return root
		} else if err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return ""
}

// predates reports whether a folder was there when the notes were last written, and if that is known.
func (n pathNotes) predates(folder string) (older, known bool) {
	_, born := birth(folder)
	known = born.Unix() > 0
	return known && !born.After(n.written), known
}

// byPath adds to a plan the notes in some folders that are the repository's.
func (s *Store) byPath(p *plan, dirs []string, code Code) {
	b := &s.notes
	views := map[string]view{b.root: p.view}
	for top, tree := range b.identity.Worktrees {
		views[top], views[filepath.Join(top, b.identity.Prefix)] = view{tree: tree}, view{tree, b.identity.Prefix}
	}
	byKey := map[string]string{}
	for root := range views {
		byKey[keyOf(root)] = root
	}
	var all []pathNotes
	for _, dir := range dirs {
		if n, ok := readPathNotes(dir); ok {
			if root := byKey[filepath.Base(dir)]; root != "" {
				n.root = root
			}
			all = append(all, n)
		}
	}
	slices.SortFunc(all, func(x, y pathNotes) int { return x.written.Compare(y.written) })
	isNew := p.own == nil && p.arrivals == nil
	for _, n := range all {
		to, here := views[n.root]
		switch address := b.identity.Address; {
		case address != "":
			if !strings.HasSuffix(filepath.ToSlash(filepath.Dir(n.root)), "/github/"+address) {
				continue
			}
			to = view{tree: filepath.Base(n.root)}
		case here:
			// A folder that is younger than the notes is another project, unless it has some of their code.
			if older, known := n.predates(n.root); known && !older {
				seen := view{}
				if to.prefix == "" {
					seen.prefix = p.view.prefix
				}
				if f := code.fit(peek(n.dir, seen)); f.unchanged == 0 && (f.total > 0 || seen.prefix != "") {
					if f.placed > 0 {
						p.notices = append(p.notices, leftBehind(n.root, n.dir))
					}
					continue
				}
			}
		case isNew && s.wasMovedFrom(n, code):
			to = p.view
		default:
			continue
		}
		p.arrivals = append(p.arrivals, arrival{dir: n.dir, to: to, retire: true})
	}
}

// wasMovedFrom reports whether the root is the folder that had some notes at another path.
// A snapshot in it must name that path. As anyone can write one, two of these must also hold: the
// cache knows the snapshot, the root is older than the notes, and it has some of their code.
func (s *Store) wasMovedFrom(n pathNotes, code Code) bool {
	if n.root == "" {
		return false
	}
	if _, err := os.Lstat(n.root); !os.IsNotExist(err) {
		if older, known := n.predates(n.root); older || !known {
			return false
		}
	}
	all, release := s.list()
	defer release()
	former := Store{}
	if s.cache != "" {
		former.cache = filepath.Join(filepath.Dir(s.cache), keyOf(n.root))
	}
	named, recorded := false, false
	for _, l := range all {
		if f, _, err := openRegular(l.snapshots, filepath.Join(l.name, metadataName)); err == nil {
			if repoPathIn(f) == n.root {
				_, known := former.receipt(l.name)
				named, recorded = true, recorded || known
			}
			_ = f.Close()
		}
	}
	older, _ := n.predates(s.root)
	return named && (recorded && older || (recorded || older) && code.fit(peek(n.dir, view{})).unchanged > 0)
}
