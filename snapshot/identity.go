package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Identity says what a root is part of. The zero value is a folder outside git.
type Identity struct {
	// Address is HOST/OWNER/REPO if the root is a download. Number is the host's own id
	// of the repository, if it is known; unlike a name, it is never given to another.
	Address string
	Number  int64

	GitDir    string            // the git folder that all work trees share
	Origin    string            // the remote of that name, without credentials
	Prefix    string            // from the top of the work tree to the root, with slashes
	Tree      string            // names the work tree or the download; empty for a main work tree
	Worktrees map[string]string // the Tree of each work tree, by its top
	Confined  bool              // GitDir may not be written
}

// A stamp tells a folder from every other. It is the folder's number and time of birth, which
// a rename keeps and no copy or archive can. Where the system has no time of birth, numbers
// are reused too soon to be of use, and the stamp is only the path.
type stamp string

func stampOf(path string) stamp {
	if number, born := birth(path); born.Unix() > 0 {
		return stamp(fmt.Sprintf("%d@%d", number, born.UnixNano()))
	}
	return stamp("at " + path)
}

func (s stamp) isProof() bool { return !strings.HasPrefix(string(s), "at ") }

const recordName = "identity.json"

// record says whose the notes beside it are.
type record struct {
	Created time.Time `json:"created"`
	Address string    `json:"address,omitempty"`
	Number  int64     `json:"number,omitempty"`

	// Home is where the git folder was last seen, or without git the folder itself.
	Home  string `json:"home,omitempty"`
	Git   bool   `json:"git,omitempty"`
	Stamp stamp  `json:"stamp,omitempty"`
	// Folders holds the Prefix of each folder that has been opened.
	Folders map[stamp]string `json:"folders,omitempty"`
	Origin  string           `json:"origin,omitempty"`

	// Token is random, and Marked says that the repository holds it too. It goes along to
	// another file system, but also into any copy, so it proves nothing by itself.
	Token  string `json:"token"`
	Marked bool   `json:"marked,omitempty"`
	// Sample holds the lowest hashes of the source files.
	Sample []graph.Digest `json:"sample,omitempty"`

	dir string
}

func readRecord(dir string) *record {
	r := &record{dir: dir}
	if content, err := os.ReadFile(filepath.Join(dir, recordName)); err != nil || json.Unmarshal(content, r) != nil || r.Token == "" {
		return nil
	}
	return r
}

func (r *record) save() error {
	_, err := replaceFile(r.dir, recordName, indented(r))
	return err
}

// isAtHome reports whether the record's repository is still where it was last seen.
func (r *record) isAtHome() bool {
	return stampOf(r.Home) == r.Stamp && (r.Stamp.isProof() || tokenIn(r.Home, r.Git) == r.Token)
}

// top returns the top of the root's work tree, or the root.
func (b *notebook) top() string {
	return filepath.Clean(strings.TrimSuffix(b.root, filepath.FromSlash(b.identity.Prefix)))
}

// home returns what a record of the root has as its Home and Git.
func (b *notebook) home() (path string, git bool) {
	return cmp.Or(b.identity.GitDir, b.root), b.identity.GitDir != ""
}

// folders returns the root and the top of its work tree, as a record has them.
func (b *notebook) folders() map[stamp]string {
	return map[stamp]string{stampOf(b.top()): "", stampOf(b.root): b.identity.Prefix}
}

// described returns r with what is now known of the repository.
func (b *notebook) described(r record) record {
	if id := b.identity; id.Address != "" {
		r.Address, r.Number = id.Address, cmp.Or(id.Number, r.Number)
		return r
	}
	home, git := b.home()
	if r.Git && !git { // a folder that has left its repository says nothing of that
		return r
	}
	r.Home, r.Git, r.Stamp, r.Origin = home, git, stampOf(home), b.identity.Origin
	r.Marked = tokenIn(home, git) == r.Token
	folders := map[stamp]string{}
	maps.Copy(folders, r.Folders)
	maps.Copy(folders, b.folders())
	if r.Folders = folders; b.identity.Prefix == "" || r.Sample == nil {
		r.Sample = b.sample
	}
	return r
}

// The token lies where git neither shows, sends nor cleans it: in the git folder, or
// without git among the snapshots.
const gitTokenName, plainTokenName = "trailmark-id", ".id"

func tokenIn(home string, git bool) string {
	dir, name, err := tokenFolder(home, git, false)
	if err != nil {
		return ""
	}
	defer closeRoot(dir)
	f, _, err := openRegular(dir, name)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	token, _ := io.ReadAll(io.LimitReader(f, 64))
	return strings.TrimSpace(string(token))
}

func tokenFolder(home string, git, create bool) (dir *os.Root, name string, err error) {
	switch p := (place{home, stateName}); {
	case git:
		dir, err = os.OpenRoot(home)
		return dir, gitTokenName, err
	case create:
		dir, err = p.create(home)
	default:
		dir, err = p.open()
	}
	return dir, plainTokenName, err
}

// tokens returns those that the root holds.
func (b *notebook) tokens() []string {
	found := []string{tokenIn(b.root, false), tokenIn(b.top(), false)}
	if b.identity.GitDir != "" {
		found = append(found, tokenIn(b.identity.GitDir, true))
	}
	return slices.DeleteFunc(found, func(token string) bool { return token == "" })
}

// lacksMark reports whether the repository should be given a record's token.
func (b *notebook) lacksMark(r *record) bool {
	return b.mayMark && !b.identity.Confined && b.identity.Address == "" && tokenIn(b.home()) != r.Token
}

// mark gives the repository a record's token. Without it, only a move to another file system goes unnoticed.
func (b *notebook) mark(r *record) {
	home, git := b.home()
	dir, name, err := tokenFolder(home, git, true)
	if err != nil {
		return
	}
	defer closeRoot(dir)
	_ = dir.Remove(name) // it may be a link
	if f, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_, _ = f.WriteString(r.Token + "\n")
		_ = f.Close()
	}
}
