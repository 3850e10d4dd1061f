package link

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Realms keep apart the top folders of a program that have nothing to do with each other, where
// only a name or a shape would tie them. A folder that has no Realm is not limited.
type Realms map[string]Realm

// Realm is where the files of one top folder look for what they do not import. Its ranges are
// sorted, and do not overlap.
type Realm struct {
	Guesses         []PathRange // for the namesakes of a call
	Implementations []PathRange // for the types that have the members of a Structural interface
}

// PathRange is the paths from one up to, but without, another.
type PathRange struct{ From, To string }

func (r Realms) of(f *index.File) Realm {
	if r == nil {
		return Realm{}
	}
	folder, _, _ := strings.Cut(f.Path, "/")
	return r[folder]
}

// guessesOtherwise reports whether a file looks elsewhere for namesakes than it did.
func (a *assembler) guessesOtherwise(f *index.File) bool {
	return !slices.Equal(a.realms.of(f).Guesses, a.earlier.realms.of(f).Guesses)
}

// displacedContracts returns the earlier contracts that now look elsewhere for their implementations.
func (a *assembler) displacedContracts() (displaced []*typeRecord) {
	if a.realms == nil && a.earlier.realms == nil {
		return nil
	}
	for contract := range a.earlier.dispatch.matches {
		if !slices.Equal(a.realms.of(contract.file).Implementations, a.earlier.realms.of(contract.file).Implementations) {
			displaced = append(displaced, contract)
		}
	}
	return displaced
}

// within returns the items, of a list that is sorted by path, that lie in some ranges. With no ranges, that is all.
func within[T any](list []T, ranges []PathRange, fileOf func(T) *index.File) []T {
	if ranges == nil {
		return list
	}
	from := func(path string) int {
		at, _ := slices.BinarySearchFunc(list, path, func(item T, path string) int { return strings.Compare(fileOf(item).Path, path) })
		return at
	}
	var found []T
	for _, r := range ranges {
		if run := list[from(r.From):from(r.To)]; len(found) == 0 {
			found = slices.Clip(run)
		} else {
			found = append(found, run...)
		}
	}
	return found
}
