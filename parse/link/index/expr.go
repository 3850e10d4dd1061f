package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// KeyText returns the name or the string that the key of a Pair spells, or "".
func (f *File) KeyText(id ir.ExprID) string {
	if x := f.Exprs[id]; x.Kind == ir.String && x.A > 0 {
		return f.Str(ir.Str(x.A))
	}
	return ""
}

// Spell returns a short text for an expression, such as `self.items[].save`.
func (f *File) Spell(id ir.ExprID) string { return f.spellPart(id, 5) }

func (f *File) spellPart(id ir.ExprID, room int) string {
	x := f.Exprs[f.Plain(id)]
	switch {
	case x.Kind == ir.Name || x.Kind == ir.Builtin:
		return f.Str(ir.Str(x.A))
	case x.Kind == ir.Self || x.Kind == ir.SelfType:
		return "self"
	case x.Kind == ir.Super:
		return "super"
	case room == 0:
		return "…"
	}
	switch x.Kind {
	case ir.Member:
		return f.spellPart(x.X(), room-1) + "." + f.Str(ir.Str(x.B))
	case ir.Path:
		return f.spellPart(x.X(), room-1) + f.Rules.Separator + f.Str(ir.Str(x.B))
	case ir.Call, ir.New:
		return f.spellPart(x.X(), room-1) + "()"
	case ir.Index:
		return f.spellPart(x.X(), room-1) + "[]"
	case ir.Apply, ir.Await, ir.Cast:
		return f.spellPart(x.X(), room-1)
	case ir.Unary, ir.Binary: // pointers are erased, and a slice is named like its whole
		if x.Op == ir.AddressOf || x.Op == ir.Dereference || x.Kind == ir.Binary && x.Op == ir.OtherOp && x.Y() == 0 {
			return f.spellPart(x.X(), room-1)
		}
	}
	return "…"
}

// LastSegment returns what follows the last separator of a qualified name.
func LastSegment(name string) string { return name[strings.LastIndexAny(name, "./:\\")+1:] }

// Label returns what an argument for p must be labelled, or "".
func (f *File) Label(p ir.Param) string {
	if !f.Rules.Labels || p.Flags&ir.KeywordOnly == 0 {
		return ""
	}
	return f.Str(p.Name)
}

// IsMemberCall reports whether a callee is taken from a value or a type, as in `x.f()`.
func (f *File) IsMemberCall(callee ir.ExprID) bool {
	x := f.Exprs[f.Plain(callee)]
	for x.Kind == ir.Apply {
		x = f.Exprs[f.Plain(x.X())]
	}
	return x.Kind == ir.Member || x.Kind == ir.Path
}

// IsImported reports whether a Name is bound by an import, somewhere in the file.
func (f *File) IsImported(x ir.Expr) bool {
	return x.Kind == ir.Name && slices.ContainsFunc(f.Named(ir.Str(x.A)), func(en Entry) bool { return f.AllBinds[en.Bind].Kind == ir.Link })
}

// Unnamed returns an argument without its keyword or label.
func (f *File) Unnamed(arg ir.ExprID) ir.ExprID {
	if x := f.Exprs[arg]; x.Kind == ir.Pair {
		return x.Y()
	}
	return arg
}

// Expr is an expression in a file.
type Expr struct {
	File *File
	ID   ir.ExprID
}

// IsAwaited reports whether an expression is the operand of the Await that follows it.
func (f *File) IsAwaited(id ir.ExprID) bool {
	return int(id)+1 < len(f.Exprs) && f.Exprs[id+1] == ir.Expr{Kind: ir.Await, A: int32(id)}
}

// ScopeOf returns the scope of an expression: its site's, or else that of the last name before it.
func (f *File) ScopeOf(id ir.ExprID) ir.ScopeID {
	if i, ok := slices.BinarySearchFunc(f.Sites, id, func(s ir.Site, id ir.ExprID) int { return cmp.Compare(s.Expr, id) }); ok {
		return f.Sites[i].Scope
	}
	for ; id > 0; id-- {
		switch x := f.Exprs[id]; x.Kind {
		case ir.Name:
			return ir.ScopeID(x.B)
		case ir.Self, ir.Super:
			return ir.ScopeID(x.A)
		}
	}
	return 0
}
