package snapshot

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// Recognise finds out whose notes the root has. It comes before Notes and UpdateNotes, and
// is cheap unless the root or the data folder has changed, or afresh is set. The notices
// tell of notes that it brought over, or left.
func (s *Store) Recognise(code Code, afresh bool) (notices []string) {
	b := &s.notes
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.dir == "" || !afresh && b.fault == nil && b.seen == b.surroundings() {
		return nil
	}
	b.identity, b.sample = b.identify(), code.sample()
	b.seen = b.surroundings()
	p := s.survey(code)
	b.own, b.view, b.fault = p.own, p.view, nil
	if p.arrivals == nil && (p.own == nil || !b.lacksMark(p.own) && reflect.DeepEqual(*p.own, b.described(*p.own))) {
		return p.notices
	}
	unlock, err := b.lock()
	if err == nil {
		defer unlock()
		p = s.survey(code)
		err = b.carryOut(p)
	}
	if err != nil && p.arrivals != nil {
		b.fault = err
		return nil
	}
	return p.notices
}

// surroundings changes whenever a survey might give another result, short of an edit to the code.
func (b *notebook) surroundings() string {
	home, git := b.home()
	return fmt.Sprint(stampOf(b.root), stampOf(filepath.Join(b.root, ".git")), stampOf(home), tokenIn(home, git), b.shelves())
}

// shelves returns the folders that hold a repository's notes each.
func (b *notebook) shelves() []string {
	entries, _ := os.ReadDir(b.dir) // there is none before the first note
	var dirs []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			dirs = append(dirs, filepath.Join(b.dir, entry.Name()))
		}
	}
	return dirs
}

// plan is the root's record, if it has one, and the notes elsewhere that belong in it.
type plan struct {
	own      *record
	view     view
	arrivals []arrival
	notices  []string
}

// arrival is notes that are taken out of a folder through one view, and put in through another.
type arrival struct {
	dir      string
	from, to view
	retire   bool    // nobody else has a claim to the folder
	leaves   *record // if not nil, it must forget the root's folders
}

func (s *Store) survey(code Code) plan {
	b := &s.notes
	var records []*record
	var unclaimed []string
	for _, dir := range b.shelves() {
		if r := readRecord(dir); r != nil {
			records = append(records, r)
		} else {
			unclaimed = append(unclaimed, dir)
		}
	}
	slices.SortFunc(records, func(x, y *record) int { return y.Created.Compare(x.Created) })
	p := plan{view: view{b.identity.Tree, b.identity.Prefix}}
	if b.identity.Address != "" {
		p.own = b.identity.hosted(records)
	} else if b.byStamp(&p, records, code); p.own == nil && p.arrivals == nil {
		b.byDescent(&p, records, code)
	}
	s.byPath(&p, unclaimed, code)
	return p
}

// hosted returns the record of a download.
func (id Identity) hosted(records []*record) *record {
	host, _, _ := strings.Cut(id.Address, "/")
	var named *record
	for _, r := range records {
		if id.Number != 0 && r.Number == id.Number && strings.HasPrefix(r.Address, host+"/") {
			return r
		}
		if named == nil && r.Address == id.Address && (r.Number == 0 || id.Number == 0) {
			named = r
		}
	}
	return named
}

// byStamp finds the records that have seen this very git folder, or this very folder.
func (b *notebook) byStamp(p *plan, records []*record, code Code) {
	home, git := b.home()
	tokens, homeStamp, rootStamp, topStamp := b.tokens(), stampOf(home), stampOf(b.root), stampOf(b.top())
	// A folder can be emptied and given to another project, but then the token mostly goes too.
	holdsTheSame := func(r *record, v view) bool {
		marked := slices.Contains(tokens, r.Token) || !r.Marked && (!r.Git || r.Stamp == homeStamp)
		return marked && !code.refills(b.root, r, v) || code.resembles(r, v)
	}
	for _, r := range records {
		if git && p.own == nil && r.Stamp == homeStamp && (homeStamp.isProof() || holdsTheSame(r, p.view)) {
			p.own = r
		}
	}
	for _, r := range records {
		was, known := r.Folders[rootStamp]
		to := p.view
		if top, hasTop := r.Folders[topStamp]; hasTop && r != p.own {
			was, known, to = top, true, view{tree: p.view.tree}
		}
		from := view{p.view.tree, was}
		seenFromRoot := view{p.view.tree, path.Join(was, strings.TrimPrefix(p.view.prefix, to.prefix))}
		switch {
		case !known:
		case r == p.own:
			if from != to {
				p.arrivals = append(p.arrivals, arrival{dir: r.dir, from: from, to: to})
			}
		case !holdsTheSame(r, seenFromRoot):
		case git:
			p.arrivals = append(p.arrivals, arrival{dir: r.dir, from: from, to: to, retire: !r.Git, leaves: r})
		case p.own == nil:
			p.own, p.view = r, from
		}
	}
}

// byDescent finds the repository that the root takes the place of: one that was moved here
// from another file system, or cloned again. Since that cannot be proved, the notes are copied,
// and the other keeps them should it turn up.
func (b *notebook) byDescent(p *plan, records []*record, code Code) {
	home, git := b.home()
	tokens := b.tokens()
	for _, r := range records {
		hasToken, samePlace := slices.Contains(tokens, r.Token), r.Home == home || r.Home == b.root || r.Home == filepath.Join(b.root, ".git")
		if !hasToken && !samePlace || hasToken && !samePlace && r.isAtHome() {
			continue
		}
		f := code.fit(peek(r.dir, p.view))
		sameOrigin := samePlace && git && r.Origin != "" && r.Origin == b.identity.Origin
		// A part of a repository that has no notes on it can neither confirm nor deny.
		silent := p.view.prefix != "" && r.Git && f.total == 0
		if (hasToken || sameOrigin) && (silent || code.resembles(r, p.view)) || sameOrigin && f.placed > 0 {
			p.arrivals = []arrival{{dir: r.dir}}
			p.notices = []string{fmt.Sprintf("this repository took over the notes of %s, having been moved or cloned again", r.Home)}
			return
		}
		if f.placed > 0 && p.notices == nil {
			p.notices = []string{leftBehind(r.Home, r.dir)}
		}
	}
}

func leftBehind(former, dir string) string {
	return fmt.Sprintf("the notes of the earlier %s are not shown, as this seems to be another project; they are kept in %s", former, dir)
}
