package link

import (
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// A family's vocabulary lets a pass skip the names that cannot matter.
type wordKind uint8

const (
	functionWord wordKind = iota // a function is declared or imported under it, where types are not static
	contractWord                 // a Structural interface has a member of that name
)

func (k wordKind) dependency(name string) dependency {
	return nameDependency(vocabularySeed+uint64(k), name)
}

func (e *evaluator) isWord(kind wordKind, name string) bool {
	e.depend(kind.dependency(name))
	return e.family.vocabulary[kind][name]
}

func (f *file) indexWords() {
	for i := range f.Decls {
		d := &f.Decls[i]
		if d.Kind == ir.Function && d.Name != 0 && !f.rules.StaticTypes {
			f.words[functionWord] = append(f.words[functionWord], f.folded(f.Str(d.Name)))
		}
		if d.Kind == ir.Interface || d.Is(ir.Structural) {
			for _, en := range inScope(f.members, d.Body) {
				f.words[contractWord] = append(f.words[contractWord], f.Str(f.binds[en.bind].Name))
			}
		}
	}
	for _, b := range f.Binds {
		if b.Kind == ir.Link && f.Exprs[b.Value].Kind != ir.Imported && !f.rules.StaticTypes {
			f.words[functionWord] = append(f.words[functionWord], f.folded(f.Str(b.Name)))
		}
	}
}

// listNames gathers the vocabulary, and notes how it differs from an earlier one.
func (fam *family) listNames(old *family, c *changes) {
	for kind, before := range old.vocabulary {
		if before != nil && slices.EqualFunc(old.files, fam.files, func(a, b *file) bool { return a == b || slices.Equal(a.words[kind], b.words[kind]) }) {
			fam.vocabulary[kind] = before
			continue
		}
		words := make(map[string]bool, len(before))
		for _, f := range slices.AppendSeq(slices.Clone(fam.files), maps.Values(fam.preludes)) {
			for _, word := range f.words[kind] {
				words[word] = true
			}
		}
		fam.vocabulary[kind] = words
		for _, pair := range [][2]map[string]bool{{before, words}, {words, before}} {
			for word := range pair[0] {
				if before != nil && !pair[1][word] {
					c.dirty.add(wordKind(kind).dependency(word))
				}
			}
		}
	}
}
