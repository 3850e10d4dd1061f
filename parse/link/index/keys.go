package index

import (
	"fmt"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// keys are those of a file that has been edited. A declaration or an expression keeps the key
// that it had in the version before, wherever it has moved to. So the slots, values and edges
// that unchanged passes made of it still mean it.
type keys struct {
	decls, exprs []uint64
	declOf       func() map[uint64]ir.DeclID
	exprOf       func() map[uint64]ir.ExprID
}

// Key returns a hash that stands for s, in later versions of its file too.
func (s Def) Key() uint64 {
	if k := s.File.keys; k != nil {
		return k.decls[s.ID]
	}
	return Mix(s.File.Hash, uint64(s.ID))
}

// ExprKey returns a hash that stands for an expression. For a call, a container or a literal, it
// does so in later versions of its file too.
func ExprKey(f *File, id ir.ExprID) uint64 {
	if k := f.keys; k != nil {
		return k.exprs[id]
	}
	return Mix(f.Hash, uint64(id))
}

// Find returns the declaration of f that is s, which may be of an older version of the file.
func (f *File) Find(s Def) (ir.DeclID, bool) {
	if s.File == f {
		return s.ID, true
	}
	id, ok := f.keys.declOf()[s.Key()]
	return id, ok
}

// In returns s in a version of its file that still has it.
func (s Def) In(f *File) Def {
	id, ok := f.Find(s)
	if !ok {
		panic(fmt.Sprintf("%s has lost %q, and yet something that leans on it was kept", f.Path, s.Name()))
	}
	return Def{f, id}
}

// In returns x in a version of its file that still has it.
func (x Expr) In(f *File) Expr {
	if x.File == f {
		return x
	}
	id, ok := f.keys.exprOf()[ExprKey(x.File, x.ID)]
	if !ok {
		panic(fmt.Sprintf("%s has lost %q, and yet something that leans on it was kept", f.Path, x.File.Spell(x.ID)))
	}
	return Expr{f, id}
}

// Current returns the version of a file that the index has. What earlier passes sent to slots may name an older one.
func (v *View) Current(f *File) *File {
	if f != nil && len(v.edited) > 0 {
		if now := v.edited[f.Hash]; now != nil {
			return now
		}
	}
	return f
}

// HasEdits reports whether Current may differ from its argument.
func (v *View) HasEdits() bool { return len(v.edited) > 0 }

// inherit gives the file of o its keys: those of an older version where a name is the same, and else new ones.
func (o *outline) inherit(old *outline) {
	f := o.File
	k := &keys{decls: make([]uint64, len(f.Decls)), exprs: make([]uint64, len(f.Exprs))}
	known := make(map[uint64]uint64, len(old.declNames)+len(old.exprNames)/4)
	for id, name := range old.declNames {
		known[name] = Def{old.File, ir.DeclID(id)}.Key()
	}
	for id, name := range old.exprNames {
		if name != 0 {
			known[name] = ExprKey(old.File, ir.ExprID(id))
		}
	}
	inherited := func(name uint64) uint64 {
		if key, ok := known[name]; ok {
			return key
		}
		return Mix(f.Hash, name)
	}
	for id, name := range o.declNames {
		k.decls[id] = inherited(name)
	}
	for id, name := range o.exprNames {
		if k.exprs[id] = Mix(^f.Hash, uint64(id)); name != 0 {
			k.exprs[id] = inherited(name)
		}
	}
	k.declOf, k.exprOf = sync.OnceValue(func() map[uint64]ir.DeclID { return inverse[ir.DeclID](k.decls) }),
		sync.OnceValue(func() map[uint64]ir.ExprID { return inverse[ir.ExprID](k.exprs) })
	f.keys = k
}

func inverse[ID ~int32](keys []uint64) map[uint64]ID {
	ids := make(map[uint64]ID, len(keys))
	for id, key := range keys {
		ids[key] = ID(id)
	}
	return ids
}

// name gives each declaration, and each expression that a value or a place can stand for, a name
// that says what it is and not where. Of several with one name, the later ones get others.
func (o *outline) name() {
	f := o.File
	taken := make(map[uint64]uint64, len(f.Decls)+len(f.Exprs)/8)
	unique := func(name uint64) uint64 {
		taken[name]++
		return Mix(name, taken[name]) | 1
	}
	o.declNames = make([]uint64, len(f.Decls))
	for id := range f.Decls {
		s := Def{f, ir.DeclID(id)}
		d := s.Decl()
		name := Mix(Mix(Mix(o.declNames[s.Parent().ID], uint64(d.Kind)), o.text[d.Name]), HashOf(f.LastName(d.Owner)))
		for _, p := range f.ParamsOf(s.ID) {
			if f.Rules.Overloading {
				name = Mix(name, o.text[p.TypeText])
			}
		}
		o.declNames[id] = unique(name)
	}
	o.exprNames = make([]uint64, len(f.Exprs))
	spelled := make([]uint64, len(f.Exprs))
	for id, x := range f.Exprs {
		h := uint64(x.Kind)<<8 | uint64(x.Op)
		for i, kind := range x.Kind.Operands() {
			switch operand := [...]int32{x.A, x.B}[i]; {
			case kind == ir.ExprOperand:
				h = Mix(h, spelled[operand])
			case kind == ir.ListOperand && operand != 0: // the first item tells most calls apart, and editing a later one renames nothing
				h = Mix(h, spelled[f.List(ir.List(operand))[0]])
			case kind == ir.StrOperand && operand > 0:
				h = Mix(h, o.text[operand])
			case kind == ir.DeclOperand:
				h = Mix(h, o.declNames[operand])
			}
		}
		if spelled[id] = h; o.placed[id] || x.Kind == ir.Call || x.Kind == ir.New || x.Kind == ir.Literal {
			o.exprNames[id] = unique(Mix(^o.declNames[o.around[id]], h))
		}
	}
}
