package index

import (
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/layered"
)

// WordKind is a list in a family's vocabulary, which lets a pass skip names that cannot matter.
type WordKind uint8

// The kinds of word.
const (
	FunctionWord WordKind = iota // a function is declared or imported under it, where values have any member
	ContractWord                 // a Structural interface has a member of that name; the empty word, if there is any
	StoredWord                   // code may store a member of that name, where values have any member and only a name can spell one
	PreludeWord                  // a prelude has a method of that name, where a macro may give a type its contracts
	wordKinds
)

func (k WordKind) dependency(name string) dependency {
	return nameDependency(vocabularySeed+uint64(k), name)
}

func (f *File) indexWords() {
	f.indexStoredWords()
	for i := range f.Decls {
		d := &f.Decls[i]
		if d.Kind == ir.Function && d.Name != 0 && !f.Rules.FixedMembers {
			f.words[FunctionWord] = append(f.words[FunctionWord], f.Folded(f.Str(d.Name)))
		}
		if d.Kind == ir.Function && f.Prelude && f.Rules.ScopedContracts {
			f.words[PreludeWord] = append(f.words[PreludeWord], f.Str(d.Name))
		}
		if d.Is(ir.Structural) {
			f.words[ContractWord] = append(f.words[ContractWord], "")
			for _, en := range InScope(f.Members, d.Body) {
				f.words[ContractWord] = append(f.words[ContractWord], f.Str(f.AllBinds[en.Bind].Name))
			}
		}
	}
	for _, b := range f.Binds {
		if b.Kind == ir.Link && f.Exprs[b.Value].Kind != ir.Imported && !f.Rules.FixedMembers {
			f.words[FunctionWord] = append(f.words[FunctionWord], f.Folded(f.Str(b.Name)))
		}
	}
}

// indexStoredWords lists the names of the members that f assigns, and those that it passes
// arguments under, which may set fields: `user.name = x`, `User(name=x)`.
func (f *File) indexStoredWords() {
	if f.Rules.FixedMembers || f.Rules.IndexedMembers {
		return
	}
	var words []string
	for _, store := range f.Stores {
		if x := f.Exprs[f.Plain(store.Target)]; x.Kind == ir.Member {
			words = append(words, f.Str(ir.Str(x.B)))
		}
	}
	for _, i := range f.Outward {
		words = append(words, f.Str(f.Binds[i].Name))
	}
	for _, x := range f.Exprs {
		if x.Kind != ir.Call && x.Kind != ir.New {
			continue
		}
		for _, arg := range f.List(x.Items()) {
			if pair := f.Exprs[arg]; pair.Kind == ir.Pair {
				words = append(words, f.KeyText(pair.X()))
			}
		}
	}
	slices.Sort(words)
	f.words[StoredWord] = slices.Clone(slices.Compact(words))
}

// vocabulary counts the times that the files of a family give each word.
type vocabulary = layered.Map[string, int32]

// listWords gathers the vocabulary, and notes how it differs from that of old, from which the revisions led.
func (fam *Family) listWords(old *Family, revisions []revision, c *Changes) {
	for kind := range wordKinds {
		added := map[string]int32{}
		count := func(f *File, sign int32) {
			if f != nil && f.Language.Family == fam.files[0].Language.Family {
				for _, word := range f.words[kind] {
					added[word] += sign
				}
			}
		}
		if old.units == nil {
			for _, f := range fam.all {
				count(f, 1)
			}
			fam.vocabulary[kind] = layered.Of(added)
			continue
		}
		for _, r := range revisions {
			count(r.before, -1)
			count(r.after, 1)
		}
		maps.DeleteFunc(added, func(_ string, n int32) bool { return n == 0 })
		if fam.vocabulary[kind] = old.vocabulary[kind]; len(added) == 0 {
			continue
		}
		words := old.vocabulary[kind].Fork()
		for word, n := range added {
			had := words.Get(word)
			if words.Set(word, had+n); had == 0 || had+n == 0 {
				c.dirty.Add(kind.dependency(word))
			}
		}
		fam.vocabulary[kind] = words
	}
}
