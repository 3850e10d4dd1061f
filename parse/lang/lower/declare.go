package lower

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// InType reports whether what is declared here is a member of a type.
func (f *File) InType() bool { return f.Scopes[f.Scope()].Kind == ir.MemberScope }

// IsCapitalised tells, by convention, the name of a type or a constant from others.
func IsCapitalised(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// OpenNamed is Open for a declaration whose name is a slice of the source.
func (f *File) OpenNamed(name string, d ir.Decl) ir.DeclID {
	d.Name, d.Pos = f.Str(name), f.PosOf(name)
	return f.Open(d)
}

// Close leaves the current declaration, whose source is n.
func (f *File) Close(n syntax.Node) {
	if d := f.Decl(f.Current()); d.IsNode() {
		d.BodyHash = n.Hash()
	} else if d.Kind == ir.Function && !d.Is(ir.Abstract) && !f.Test {
		d.BodyHash = n.Digest() // it may yet get a node, as a route's handler does
	}
	f.Leave()
}

// SetType gives the current declaration its Type, and the text of that if it is written.
func (f *File) SetType(typ ir.ExprID, written string) {
	d := f.Decl(f.Current())
	d.Type, d.TypeText = typ, f.Excerpt(written)
}

// AddBases adds to the Bases of d. It copies those that d has, so give it many at once.
func (f *File) AddBases(d ir.DeclID, bases ...ir.ExprID) {
	if len(bases) > 0 {
		f.Decl(d).Bases = f.List(slices.Concat(f.File.List(f.Decl(d).Bases), bases)...)
	}
}

// Inherit adds bases, which were lowered in its body, to the current type. Their names are
// looked up outside it, and their type arguments inside:
//
//	class Tree<T> extends Node<T> { class Node {} } // its own T, and not its own Node
func (f *File) Inherit(bases ...ir.ExprID) {
	for _, base := range bases {
		x := &f.Exprs[f.Plain(base)]
		for x.Kind == ir.Apply || x.Kind == ir.Member || x.Kind == ir.Path {
			x = &f.Exprs[f.Plain(x.X())]
		}
		if x.Kind == ir.Name {
			x.B = int32(f.Decl(f.Current()).Scope)
		}
	}
	f.AddBases(f.Current(), bases...)
}

// NewParam returns a parameter whose name is a slice of the source, and whose type is written at a node.
func (f *File) NewParam(name string, typ ir.ExprID, written syntax.Node) ir.Param {
	return ir.Param{Name: f.Str(name), Pos: f.PosOf(name), Type: typ, TypeText: f.Excerpt(written.Text())}
}

// Imply declares a method that has a signature but no node, as one that the compiler writes has.
func (f *File) Imply(name string, flags ir.DeclFlags, result ir.ExprID, parameters ...ir.ExprID) {
	f.Open(ir.Decl{Kind: ir.Function, Name: f.Str(name), Flags: flags | ir.Anonymous | ir.Final, Type: result})
	for _, typ := range parameters {
		f.Param(ir.Param{Type: typ})
	}
	f.Leave()
}

// Initializer lowers a block that prepares a type or its instances. Its calls belong to the type.
func (f *File) Initializer(block syntax.Node, flags ir.DeclFlags) {
	f.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | flags, Span: Span(block)})
	f.Statements(block)
	f.Leave()
}

// ImportDotted imports the package that so many of the names spell, of which the rest are
// members. It binds the last member to an alias; with none, it brings in all that is below that.
func (f *File) ImportDotted(names []string, inPackage int, alias string, span ir.Span) {
	if inPackage < 1 {
		return
	}
	for _, name := range names[:inPackage] {
		f.Namesake(name)
	}
	x := f.Import(strings.Join(names[:inPackage], "."), span)
	for _, member := range names[inPackage:] {
		x = f.Member(x, member)
	}
	if alias == "" {
		f.Wildcard(x)
	} else {
		f.Bind(ir.Link, alias, 0, x).Flags = ir.Internal
	}
}
