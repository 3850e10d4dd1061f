package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// ErrNoRevision says that a ref matches nothing in the repository, or is not written as one.
var ErrNoRevision = errors.New("no such revision")

const (
	howToName = "pass a branch, a tag, a commit hash, or a form such as HEAD~2 or main...HEAD"
	deepen    = "fetch more with git fetch --unshallow, or in GitHub Actions set fetch-depth: 0"
)

var (
	revisionForm    = regexp.MustCompile(`^([^~^:]+)((?:\^\{(?:commit)?\}|[~^]\d*)*)$`)
	revisionStep    = regexp.MustCompile(`\^\{\w*\}|[~^]\d*`)
	abbreviatedHash = regexp.MustCompile(`^[0-9a-fA-F]{4,40}$`)
)

// history finds commits. Like git, it takes those at the boundary of a shallow clone to have no parents.
type history struct {
	objects *objects
	refs    refs
	shallow map[plumbing.Hash]bool
	commits map[plumbing.Hash]*commit
}

type commit struct {
	id, tree plumbing.Hash
	parents  []plumbing.Hash
	time     int64
	cut      bool // it has parents, which the clone lacks
}

func (g *gitFiles) history(r repository) *history {
	h := &history{objects: g.objects(r), refs: g.refs(r), shallow: map[plumbing.Hash]bool{}, commits: map[plumbing.Hash]*commit{}}
	for id := range strings.FieldsSeq(string(g.read(r.common, "shallow"))) {
		h.shallow[plumbing.NewHash(id)] = true
	}
	return h
}

// commit returns the commit with a hash, or the one that the tag with that hash leads to.
func (h *history) commit(id plumbing.Hash) (*commit, error) {
	if c := h.commits[id]; c != nil {
		return c, nil
	}
	kind, data, err := h.objects.read(id)
	for err == nil && kind == plumbing.TagObject {
		first, _, _ := bytes.Cut(data, []byte("\n"))
		id = plumbing.NewHash(strings.TrimPrefix(string(first), "object "))
		kind, data, err = h.objects.read(id)
	}
	if err != nil {
		return nil, err
	} else if kind != plumbing.CommitObject {
		return nil, fmt.Errorf("it names a %s, not a commit; %s", kind, howToName)
	}
	c := &commit{id: id}
	header, _, _ := bytes.Cut(data, []byte("\n\n"))
	for line := range strings.SplitSeq(string(header), "\n") {
		switch key, value, _ := strings.Cut(line, " "); {
		case key == "tree" && c.tree.IsZero():
			c.tree = plumbing.NewHash(value)
		case key == "parent" && h.shallow[id]:
			c.cut = true
		case key == "parent" && c.time == 0:
			c.parents = append(c.parents, plumbing.NewHash(value))
		case key == "committer":
			seconds, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndex(value, ">")+1:]), " ")
			c.time, _ = strconv.ParseInt(seconds, 10, 64)
		}
	}
	h.commits[id] = c
	return c, nil
}

// resolve returns the commit that ref names. A...B names the merge base of the two.
func (h *history) resolve(ref string) (*commit, error) {
	left, right, isPair := strings.Cut(ref, "...")
	if !isPair {
		return h.single(ref)
	}
	left, right = cmp.Or(left, "HEAD"), cmp.Or(right, "HEAD")
	a, err := h.single(left)
	if err != nil {
		return nil, err
	}
	b, err := h.single(right)
	if err != nil {
		return nil, err
	}
	switch base, cut, err := h.mergeBase(a, b); {
	case base != nil || err != nil:
		return base, err
	case cut:
		return nil, fmt.Errorf("this is a shallow clone, whose history ends before %s and %s meet; %s", left, right, deepen)
	}
	return nil, fmt.Errorf("%s and %s have no common ancestor; compare the two themselves", left, right)
}

func (h *history) single(ref string) (*commit, error) {
	parts := revisionForm.FindStringSubmatch(ref)
	if parts == nil || strings.Contains(ref, "@{") || strings.Contains(ref, "..") {
		return nil, fmt.Errorf("%w: the form %s is not supported; %s", ErrNoRevision, ref, howToName)
	}
	c, err := h.named(parts[1])
	for _, step := range revisionStep.FindAllString(parts[2], -1) {
		if err != nil || strings.HasSuffix(step, "}") {
			continue
		}
		// A number too large to read comes back as the largest, which no history reaches.
		n, _ := strconv.Atoi(cmp.Or(step[1:], "1"))
		if step[0] == '^' && n > 0 {
			c, err = h.parent(c, n)
		}
		for ; step[0] == '~' && n > 0 && err == nil; n-- {
			c, err = h.parent(c, 1)
		}
	}
	return c, err
}

// parent returns a commit's nth parent, counting from one.
func (h *history) parent(c *commit, n int) (*commit, error) {
	switch {
	case c.cut:
		return nil, fmt.Errorf("this is a shallow clone, whose history ends at %.12s; %s", c.id.String(), deepen)
	case len(c.parents) == 0:
		return nil, fmt.Errorf("the history is not that long: it starts at %.12s; pass a later commit", c.id.String())
	case n > len(c.parents):
		return nil, fmt.Errorf("commit %.12s has no parent number %d; pass a lower one", c.id.String(), n)
	}
	return h.commit(c.parents[n-1])
}

// named prefers a reference to an abbreviated hash, and refuses an ambiguous one, as git does.
func (h *history) named(name string) (*commit, error) {
	if name == "@" {
		name = "HEAD"
	}
	var refFault error
	if !plumbing.IsHash(name) {
		var id plumbing.Hash
		if id, refFault = h.refs.search(name); !id.IsZero() {
			return h.commit(id)
		}
	}
	var matches []*commit
	var objectFault error
	if abbreviatedHash.MatchString(name) {
		for _, id := range h.objects.withPrefix(strings.ToLower(name)) {
			if c, err := h.commit(id); err == nil {
				matches = append(matches, c)
			} else {
				objectFault = err
			}
		}
		if fault := cmp.Or(h.objects.borrowFault, h.objects.packFault); fault != "" && objectFault == nil {
			objectFault = fmt.Errorf("%w: no commit that can be read starts with %s, and %s", ErrNoRevision, name, fault)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return nil, fmt.Errorf("%d commits start with %s; pass more of the hash", len(matches), name)
	case refFault != nil || objectFault != nil:
		return nil, cmp.Or(refFault, objectFault)
	case name == "HEAD":
		return nil, fmt.Errorf("%w: the current branch has no commits yet; make one first", ErrNoRevision)
	case len(h.shallow) > 0:
		return nil, fmt.Errorf("%w: this shallow clone has no branch, tag or commit %s; fetch it, or %s", ErrNoRevision, name, howToName)
	}
	return nil, fmt.Errorf("%w: there is no branch, tag or commit %s; %s", ErrNoRevision, name, howToName)
}

// mergeBase returns the common ancestor that is no ancestor of another, and of several the
// newest. If there is none, cut says whether the search met the boundary of a shallow clone.
func (h *history) mergeBase(a, b *commit) (base *commit, cut bool, err error) {
	bases, cut, err := h.meet(a, b)
	// Where clocks were wrong, or agree to the second, one may be an ancestor of another.
	for _, candidate := range bases {
		superseded := slices.ContainsFunc(bases, func(other *commit) bool {
			if other == candidate || err != nil {
				return false
			}
			var common []*commit
			common, _, err = h.meet(candidate, other)
			return slices.Contains(common, candidate)
		})
		if err == nil && !superseded {
			return candidate, false, nil
		}
	}
	return nil, cut, err
}

// meet marks the ancestors of two commits, newest first, until all that are left lie
// behind one that both reach. It returns those that both reach, and that lie behind no other.
func (h *history) meet(a, b *commit) (common []*commit, cut bool, err error) {
	const fromA, fromB, behind = 1, 2, 4
	marks := map[*commit]int{}
	var queue []*commit // the newest last
	mark := func(c *commit, with int) {
		if marks[c]&with != with {
			marks[c] |= with
			i, _ := slices.BinarySearchFunc(queue, c.time, func(c *commit, time int64) int { return cmp.Compare(c.time, time) })
			queue = slices.Insert(queue, i, c)
		}
	}
	mark(a, fromA)
	mark(b, fromB)
	for slices.ContainsFunc(queue, func(c *commit) bool { return marks[c]&behind == 0 }) {
		c := queue[len(queue)-1]
		queue, cut = queue[:len(queue)-1], cut || c.cut
		passed := marks[c]
		if passed == fromA|fromB {
			if passed |= behind; !slices.Contains(common, c) {
				common = append(common, c)
			}
		}
		for _, id := range c.parents {
			parent, err := h.commit(id)
			if err != nil {
				return nil, false, err
			}
			mark(parent, passed)
		}
	}
	slices.SortStableFunc(common, func(a, b *commit) int { return cmp.Compare(b.time, a.time) })
	return slices.DeleteFunc(common, func(c *commit) bool { return marks[c]&behind != 0 }), cut, nil
}
