// Package hooks says which declarations a runtime or a framework uses, though no code names them.
// It applies ir.Builtins.Implicit and framework.Reflection, and itself knows no language or framework.
//
// It errs towards a use: its answers keep code out of the lists of dead code.
package hooks

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Book is what is known for one language. It never changes.
type Book struct {
	hooks                       []hook
	inert, known, enums, takers patterns
	accessors                   []string
}

type hook struct {
	members, others, bases, within, files patterns
	under                                 []string
}

var books sync.Map // of a language's key to its *Book

// For returns the book of a file's language.
func For(f *index.File) *Book {
	b, ok := books.Load(f.Language.Key)
	if !ok {
		b, _ = books.LoadOrStore(f.Language.Key, newBook(f.Language))
	}
	return b.(*Book)
}

func newBook(l *ir.Language) *Book {
	b, hooks := &Book{}, []framework.Convention{{Names: framework.Words(l.Rules.Implicit)}}
	for _, f := range all.Of(l.Key) {
		r := &f.Reflection
		b.inert.add(r.Inert.List()...)
		b.known.add(r.Known.List()...)
		b.enums.add(r.Enums.List()...)
		b.takers.add(r.Takers.List()...)
		hooks, b.accessors = append(hooks, r.Hooks...), append(b.accessors, r.Accessors.List()...)
	}
	b.hooks = make([]hook, len(hooks))
	for i, from := range hooks {
		h := &b.hooks[i]
		for _, name := range from.Names.List() {
			if member, ok := strings.CutPrefix(name, "."); ok {
				h.members.add(member)
			} else {
				h.others.add(name)
			}
		}
		h.bases.add(from.Bases.List()...)
		h.within.add(from.Within.List()...)
		h.files.add(from.Files.List()...)
		h.under = from.Under.List()
	}
	return b
}

// IsHook reports whether a declaration is found by its name. Bases gives the names of the
// ancestors of a member's type, or else its own.
func (b *Book) IsHook(s index.Symbol, isMember bool, bases func() []string) bool {
	name := s.Name()
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) && !strings.ContainsRune("_$@#", first) { // an operator, or a destructor
		return true
	}
	for i := range b.hooks {
		h, names := &b.hooks[i], &b.hooks[i].others
		if isMember {
			names = &h.members
		}
		if names.match(name) && h.holds(s) && (h.bases.isEmpty() || slices.ContainsFunc(bases(), h.bases.match)) {
			return true
		}
	}
	return false
}

func (h *hook) holds(s index.Symbol) bool {
	file := s.Def.File.Path
	return (h.within.isEmpty() || h.within.match(s.Owner().Name())) &&
		(h.files.isEmpty() || h.files.match(strings.TrimSuffix(path.Base(file), path.Ext(file)))) &&
		(len(h.under) == 0 || slices.ContainsFunc(h.under, func(folder string) bool { return strings.Contains("/"+file, "/"+folder+"/") }))
}

// IsRegistered reports whether a function or a type has a decorator that may hand it to something.
func (b *Book) IsRegistered(d index.Def) bool {
	return slices.ContainsFunc(d.File.List(d.Decl().Decorators), func(x ir.ExprID) bool { return !b.IsInert(d.File.LastName(x)) })
}

// IsInert reports whether nothing is found or called through a decorator or a base of some name.
func (b *Book) IsInert(name string) bool { return b.inert.match(name) }

// IsKnown reports whether a library's base of some name calls only the methods that are hooks.
func (b *Book) IsKnown(base string) bool { return b.inert.match(base) || b.known.match(base) }

// IsEnum reports whether a base of some name makes the constants of a subclass its values.
func (b *Book) IsEnum(base string) bool { return b.enums.match(base) }

// IsTaker reports whether a library's function may keep an object that it is given, and call its methods.
func (b *Book) IsTaker(f *index.File, name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return b.takers.match(name) || unicode.IsUpper(first) && !f.Rules.CapitalisedMembers
}

// Property returns the name of the property that a method stands for: title, of getTitle.
func (b *Book) Property(method string) (name string, ok bool) {
	for _, prefix := range b.accessors {
		rest, ok := strings.CutPrefix(method, prefix)
		if first, size := utf8.DecodeRuneInString(rest); ok && unicode.IsUpper(first) {
			return string(unicode.ToLower(first)) + rest[size:], true
		}
	}
	return "", false
}

// SaysOverrides reports whether a method is written as taking the place of another.
func SaysOverrides(fn index.Def) bool {
	around := fn.Parent().Decl()
	return fn.Decl().Is(ir.Overrides) || around.Kind == ir.Extension && around.Bases != 0
}

// IsPrivate reports whether only the code of its own type or file is meant to use a declaration.
func IsPrivate(f *index.File, name string, flags ir.DeclFlags) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return flags&ir.Internal != 0 || f.Rules.HiddenPrefix != "" && strings.HasPrefix(name, f.Rules.HiddenPrefix) || f.Rules.UnitMembers && !unicode.IsUpper(first)
}

// MayOverride reports whether a method could take the place of a base's without saying so.
func MayOverride(fn index.Def) bool {
	d := fn.Decl()
	return fn.File.Rules.Subclassing && !fn.File.Rules.MarkedOverrides && !d.Is(ir.Internal) && (d.Is(ir.Exported) || !d.Is(ir.Final))
}

// FlagsIn returns what gives Hook or Overridable to a function of a file, as far as that file tells.
func FlagsIn(f *index.File) func(fn index.Def) graph.NodeFlags {
	b := For(f)
	// A method may be named to a macro in a block whose class is not known.
	//
	//	base.class_eval { before_save :stamp }
	named := map[string]bool{}
	for id := 0; id < len(f.Exprs) && f.Rules.ReopenedTypes; id++ {
		if text := f.KeyText(ir.ExprID(id)); text != "" {
			named[text] = true
		}
	}
	return func(fn index.Def) graph.NodeFlags {
		if named[fn.Name()] || isHandedOn(fn) {
			return graph.Hook
		}
		return b.flags(fn)
	}
}

// IsAugmentation reports whether a declaration adds to a module that lies elsewhere.
//
//	declare module "vue" { interface GlobalComponents {} }
func IsAugmentation(d index.Def) bool {
	return d.Decl().Kind == ir.Namespace && d.Decl().Is(ir.Unbound)
}

// isHandedOn reports whether a method is of a literal within another, as the options of a library are, or describes a library's.
//
//	select({ render: { empty() {} } })
func isHandedOn(fn index.Def) bool {
	around := fn.Parent()
	return around.Decl().Kind == ir.Object && around.Parent().Decl().Kind == ir.Object || IsAugmentation(around.Parent())
}

func (b *Book) flags(fn index.Def) graph.NodeFlags {
	isMember := fn.IsMember()
	bases := func() (names []string) {
		for _, base := range fn.File.List(fn.Parent().Decl().Bases) {
			names = append(names, fn.File.LastName(base))
		}
		return names
	}
	switch {
	case fn.Decl().Is(ir.Constructor):
		if isMember && b.IsRegistered(fn.Parent()) { // a container makes it
			return graph.Hook
		}
	case b.IsRegistered(fn) || isMember && SaysOverrides(fn) || b.IsHook(index.Symbol{Def: fn}, isMember, bases):
		return graph.Hook
	case isMember && MayOverride(fn) && mayHaveBases(fn):
		return graph.Overridable
	}
	return 0
}

// mayHaveBases reports whether the type of a method has bases, here or in another part of it.
func mayHaveBases(method index.Def) bool {
	around := method.Parent().Decl()
	return around.Bases != 0 || method.Decl().Owner != 0 || around.Kind == ir.Extension || around.Is(ir.Partial)
}
