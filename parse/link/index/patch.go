package index

import (
	"cmp"
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/link/layered"
)

// patch is group for a family whose files are those of old, but for some revisions that are alike.
// It costs what those files hold, however large their units are.
func (fam *Family) patch(old *Family, revisions []revision) {
	fam.units, fam.listings = old.units, old.listings
	if len(revisions) == 0 {
		return
	}
	byUnit := map[string][]revision{}
	for _, r := range revisions {
		byUnit[r.after.Unit] = append(byUnit[r.after.Unit], r)
	}
	fam.units = maps.Clone(old.units)
	for key, own := range byUnit {
		u := *old.units[key]
		u.files, u.PassOn = withRevisions(u.files, own), withRevisions(u.PassOn, own)
		if u.names != nil {
			u.names = patchNames(u.names, own)
		}
		u.listings = fam.patchListings(u.listings, own, true)
		fam.units[key] = &u
	}
	fam.listings = fam.patchListings(fam.listings, revisions, false)
}

// withRevisions returns some files, which are sorted by path, each in its later version.
func withRevisions(files []*File, revisions []revision) []*File {
	files = slices.Clone(files)
	for _, r := range revisions {
		if at, ok := positionIn(files, r.after.Path); ok {
			files[at] = r.after
		}
	}
	return files
}

// compareFiles gives the order of Family.all.
func compareFiles(a, b *File) int {
	return cmp.Or(OneIf(a.Prelude)-OneIf(b.Prelude), cmp.Compare(a.Path, b.Path))
}

func superseded(revisions []revision) map[*File]bool {
	gone := make(map[*File]bool, len(revisions))
	for _, r := range revisions {
		gone[r.before] = true
	}
	return gone
}

func patchNames(names *layered.Map[string, []*File], revisions []revision) *layered.Map[string, []*File] {
	come, gone := map[string][]*File{}, superseded(revisions)
	for _, r := range revisions {
		for name := range r.before.exported(false) {
			come[name] = nil
		}
	}
	for _, r := range revisions {
		fileNames(come, r.after)
	}
	return layered.Regroup(names, come, func(f *File) bool { return gone[f] }, compareFiles)
}

// patchListings changes the rows of those files whose members stay in their unit, or of the others.
func (fam *Family) patchListings(table *listings, revisions []revision, unitMembers bool) *listings {
	come, gone := map[uint64][]Listed{}, superseded(revisions)
	revisions = slices.DeleteFunc(slices.Clone(revisions), func(r revision) bool { return r.after.Rules.UnitMembers != unitMembers })
	for _, r := range revisions {
		for _, row := range r.before.listed {
			come[row.key] = nil
		}
	}
	for _, r := range revisions {
		fileRows(come, r.after, fam.wholes.of, func(key uint64) bool { return !gone[table.Get(key)[0].File] })
	}
	return layered.Regroup(table, come, func(row Listed) bool { return gone[row.File] }, func(a, b Listed) int { return compareFiles(a.File, b.File) })
}
