package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/source"
)

// Unread is a path whose code changed, or may have, and that a comparison does not cover.
type Unread struct {
	graph.Omission
	Side string `json:"side"` // before or after
}

const (
	earlierSide, laterSide = "before", "after"
	changedSubmodule       = "submodule changed"
)

// hidesNoChange holds the reasons for which a path is no part of the project, or was left out
// on request. Submodules are judged by their commits.
var hidesNoChange = []string{walk.GitIgnored, walk.OwnIgnored, walk.Dependency, walk.NestedWorktree, parse.Unselected, walk.AbsentSubmodule, walk.Sparse}

func (v *view) unreadPaths() []graph.Omission {
	return slices.DeleteFunc(slices.Clone(v.result.Graph.Skipped()), func(o graph.Omission) bool { return slices.Contains(hidesNoChange, o.Reason) })
}

// findUnread completes Unread: one entry for each path, sorted.
func (p *pairing) findUnread(ctx context.Context) error {
	p.findSkipped()
	err := p.findBroken(ctx)
	slices.SortStableFunc(p.Unread, func(a, b Unread) int { return cmp.Compare(a.Path, b.Path) })
	p.Unread = slices.CompactFunc(p.Unread, func(a, b Unread) bool { return a.Path == b.Path })
	return err
}

// findSkipped lists the files and folders that a side left out, unless both did and they are the same.
func (p *pairing) findSkipped() {
	then, now := p.earlier.unreadPaths(), p.later.unreadPaths()
	was, is := map[string]graph.Omission{}, map[string]bool{}
	for _, o := range now {
		is[o.Path] = true
	}
	departed := map[string][]string{} // by their content, the paths from which a file may have moved
	for _, o := range then {
		if was[o.Path] = o; !is[o.Path] && p.haveFiles() && o.Reason != walk.Symlink {
			if id, err := source.ObjectID(p.earlier.raw, path.Clean(o.Path)); err == nil {
				departed[id] = append(departed[id], o.Path)
			}
		}
	}
	for _, o := range now {
		if old, ok := was[o.Path]; ok && p.unchanged(old, o) || o.Reason == walk.Symlink && !p.later.linksToCode(o.Path) {
			continue
		}
		if len(departed) > 0 {
			if id, err := source.ObjectID(p.later.raw, path.Clean(o.Path)); err == nil && len(departed[id]) > 0 {
				delete(was, departed[id][0])
				departed[id] = departed[id][1:]
				continue
			}
		}
		p.Unread = append(p.Unread, Unread{o, laterSide})
	}
	// To delete what cannot be parsed hides nothing, but a missing object may be any code.
	for _, o := range then {
		_, stayed := was[o.Path]
		if stayed && !is[o.Path] && o.Reason != walk.Symlink && (o.Reason == walk.Unreadable || len(p.later.under(o.Path)) > 0) {
			p.Unread = append(p.Unread, Unread{o, earlierSide})
		}
	}
}

func (p *pairing) haveFiles() bool { return p.earlier.raw != nil && p.later.raw != nil }

// unchanged reports whether a path that neither side read is known to be the same on both.
func (p *pairing) unchanged(then, now graph.Omission) bool {
	if !p.haveFiles() || now.Reason == walk.Irregular {
		a, b := p.inputs[0]()[then.Path], p.inputs[1]()[now.Path]
		return then == now && a.Hash == b.Hash && (a.Stamp.Size == b.Stamp.Size || a.Stamp == ir.Stamp{} || b.Stamp == ir.Stamp{})
	}
	name := path.Clean(now.Path)
	for range maxLinks { // a link may give the name of source to a file that is not read
		if !sameContent(p.earlier.raw, name, p.later.raw, name) {
			return false
		}
		target, err := source.LinkTarget(p.later.raw, name)
		if name = path.Join(path.Dir(name), target); err != nil || path.IsAbs(target) || !parse.NamesCode(now.Path) || len(p.later.under(name)) > 0 {
			return true
		}
		if _, err := source.ObjectID(p.later.raw, name); err != nil {
			return true // it leads nowhere within the repository
		}
	}
	return false
}

const maxLinks = 8

// linksToCode reports whether a symbolic link may stand for a source file or for a folder of them.
func (v *view) linksToCode(name string) bool {
	if parse.NamesCode(name) || v.raw == nil {
		return parse.NamesCode(name) || path.Ext(name) == ""
	}
	target, err := source.LinkTarget(v.raw, name)
	within := path.Join(path.Dir(name), target)
	if err != nil || path.IsAbs(target) || within == "." || strings.HasPrefix(within+"/", "../") {
		return path.Ext(name) == ""
	}
	return len(v.under(within+"/")) > 0 || slices.ContainsFunc(v.survey.Skipped, func(o graph.Omission) bool {
		return o.Reason != walk.GitIgnored && (strings.HasPrefix(o.Path, within+"/") || o.Path == within && path.Ext(within) == "")
	}) || slices.ContainsFunc(v.survey.Vendored, func(file string) bool { return strings.HasPrefix(file, within+"/") })
}

// findBroken lists the changed files with a part that was not parsed, unless the same text was
// not parsed before either, there or in a file that it may have moved from.
func (p *pairing) findBroken(ctx context.Context) error {
	changed := p.later.result.ChangedSince(p.earlier.result)
	p.noticeBounds(changed)
	now, exact, err := p.later.stretches(ctx, changed)
	if err != nil || len(now) == 0 {
		return err
	}
	then, known, err := p.earlier.stretches(ctx, changed)
	old := map[string]int{}
	for _, s := range then {
		old[s.Text]++
	}
	noticed := false
	for _, s := range now {
		if old[s.Text]--; old[s.Text] >= 0 && known && exact {
			if !noticed {
				p.notice("Changed files have older errors, such as at %s:%d. Routes and calls there may be missing from both sides.", s.Path, s.Line)
			}
			noticed = true
			continue
		}
		if !known {
			s.Detail += " (it may be old, but the earlier text is not at hand)"
		}
		p.Unread = append(p.Unread, Unread{s.Omission, laterSide})
	}
	return err
}

// noticeBounds tells of the first place in some files where the resolver reached a bound. The code there was read.
func (p *pairing) noticeBounds(paths []string) {
	for _, o := range p.later.result.Graph.Diagnostics() {
		if _, wanted := slices.BinarySearch(paths, o.Path); wanted && o.Reason == graph.BoundReached {
			p.notice("The resolver reached a bound in changed code, such as at %s:%d (%s).", o.Path, max(o.Line, 1), o.Detail)
			return
		}
	}
}

// stretches returns the broken parts of some files, and whether their text is known.
func (v *view) stretches(ctx context.Context, paths []string) (found []parse.Stretch, known bool, err error) {
	for _, o := range v.result.Graph.Diagnostics() {
		if _, wanted := slices.BinarySearch(paths, o.Path); wanted && o.Reason != graph.BoundReached {
			found = append(found, parse.Stretch{Omission: o})
		}
	}
	if found == nil {
		return nil, true, nil
	}
	files, release, err := v.open()
	if err != nil {
		return nil, false, err
	}
	defer release()
	exact, err := v.result.Stretches(ctx, files, paths)
	if errors.Is(err, parse.ErrChanged) {
		return found, false, nil
	}
	return slices.DeleteFunc(exact, func(s parse.Stretch) bool { return s.Reason == graph.BoundReached }), true, err
}

// judgeSubmodule lists a submodule whose files a side lacks, if its code is not the same on both.
func (p *pairing) judgeSubmodule(dir string) {
	was, is := p.earlier.submodule(dir), p.later.submodule(dir)
	var detail string
	switch {
	case is == "":
		return
	case was == "":
		detail = fmt.Sprintf("added at %.12s", is)
	case was != is:
		detail = fmt.Sprintf("from %.12s to %.12s", was, is)
	default:
		if detail = cmp.Or(p.later.editIn(dir), p.earlier.editIn(dir)); detail == "" {
			return
		}
	}
	detail += "; run trailmark diff within it, or on two checkouts"
	p.Unread = append(p.Unread, Unread{graph.Omission{Path: dir, Reason: changedSubmodule, Detail: detail}, laterSide})
}

// submodule returns the commit of the submodule at the path of an omission, if there is one.
func (v *view) submodule(dir string) string {
	if v.raw != nil {
		return source.SubmoduleCommit(v.raw, dir)
	}
	for _, o := range v.result.Graph.Skipped() {
		if o.Path == dir && o.Reason == walk.AbsentSubmodule {
			return o.Detail
		}
	}
	return ""
}

// editIn names what differs from its commit in a submodule that is checked out.
func (v *view) editIn(dir string) string {
	if len(v.under(dir)) == 0 || v.raw == nil {
		return ""
	}
	commit, err := source.OpenSubmodule(v.raw, dir)
	if err != nil {
		return err.Error()
	}
	defer commit.Close()
	return v.differenceFrom(commit, dir)
}

func (v *view) differenceFrom(commit *source.Revision, dir string) string {
	for files := v.under(dir); len(files) > 0; {
		name, checked := strings.TrimPrefix(files[0].Path, dir), 1
		same := sameContent(commit, name, v.raw, files[0].Path)
		for above := path.Dir(name); !same && above != "."; above = path.Dir(above) {
			if id := source.SubmoduleCommit(commit, above); id != "" {
				inner, err := source.OpenSubmodule(v.raw, dir+above)
				if err != nil {
					return err.Error()
				}
				same, checked = inner.Commit == id && v.differenceFrom(inner, dir+above+"/") == "", len(v.under(dir+above+"/"))
				inner.Close()
			}
		}
		if !same {
			return name + " has changes that are not committed"
		}
		files = files[checked:]
	}
	return ""
}
