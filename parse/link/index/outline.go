package index

import "github.com/trailmark-mcp/trailmark/parse/ir"

// outline is a file as the passes of other files can see it: a hash of each thing that they may
// read. No hash depends on a position or a row's number. So where the outlines of two versions
// agree, a pass that read only that has the same result with either.
//
// Each hash takes in all that the resolver can reach from its thing without asking the View again.
// That of a name has the expressions that it is bound to, and the head of a function among those.
// It stops at the names that they use, since to look one up is another read.
type outline struct {
	*File
	course
	skeleton uint64
	details  map[uint64]uint64 // by the hash of a detail

	text                 []uint64 // by Str
	placed               []bool   // by expression, whether it has a Place
	declNames, exprNames []uint64
	// These are filled on demand. Zero is not yet known.
	scopes, exprs, heads, chains []uint64
}

// startOutline does all that needs no keys.
func startOutline(f *File) *outline {
	o := &outline{File: f, text: make([]uint64, len(f.Offsets)-1), placed: make([]bool, len(f.Exprs))}
	for s := range o.text {
		o.text[s] = HashOf(f.Str(ir.Str(s)))
	}
	for id := range f.Places {
		o.placed[id] = true
	}
	o.follow()
	o.name()
	return o
}

func (o *outline) finish() {
	f := o.File
	o.exprs, o.heads, o.chains = make([]uint64, len(f.Exprs)), make([]uint64, len(f.Decls)), make([]uint64, len(f.Decls))
	o.details = make(map[uint64]uint64, 2*len(f.Decls)+len(f.Entries)+len(f.Exprs)/8)
	o.scopes = make([]uint64, len(f.Scopes))
	counts := make([]uint64, len(f.Decls))
	for id, s := range f.Scopes {
		o.scopes[id] = Mix(Mix(Mix(Def{f, s.Decl}.Key(), counts[s.Decl]), uint64(s.Kind)), o.scopes[s.Parent])
		counts[s.Decl]++
	}
	o.skeleton = o.hashSkeleton()
	o.addNames()
	o.addDecls()
	o.addExprs()
}

func (o *outline) add(detail, hash uint64) { o.details[detail] = Mix(o.details[detail], hash) }

// hashSkeleton covers what any reader of the file may have leaned on: its place in the program, its
// wildcards, its types, and the course of the code outside its functions.
func (o *outline) hashSkeleton() uint64 {
	f := o.File
	h := o.steering[0]
	for _, part := range [...]uint64{
		HashOf(f.Language.Key), HashOf(f.Module), f.UnitHash, HashOf(f.Program), f.Excluded[0], f.Excluded[1], o.text[f.Package], o.scopes[f.Exports], o.list(f.Offered),
		uint64(OneIf(f.Test) | OneIf(f.Generated)<<1 | OneIf(f.script)<<2 | OneIf(len(f.TypeParams) > 0)<<3), uint64(f.Decls[0].Flags),
	} {
		h = Mix(h, part)
	}
	for _, t := range f.Ambient {
		h = Mix(h, hashTarget(t))
	}
	h = Mix(h, uint64(OneIf(f.includesAny())|OneIf(len(f.Wildcards) > 0)<<1))
	for row, w := range f.Wildcards {
		if f.Rules.TextualInclusion && w.Scope == 0 && f.IsInclusion(int32(row)) {
			continue // what it brings in is read through the includeGraph
		}
		h = Mix(Mix(Mix(h, o.scopes[w.Scope]), o.expr(w.From)), uint64(OneIf(w.Textual)))
	}
	for id := ir.DeclID(1); int(id) < len(f.Decls); id++ {
		if d := &f.Decls[id]; o.outermost[id] == 0 || d.Is(ir.Partial) || d.Kind == ir.Extension {
			h = Mix(Mix(h, o.head(id)), o.chain(id))
		}
	}
	return h
}

func hashTarget(t ir.Target) uint64 {
	h := uint64(t.Varying)<<1 | uint64(OneIf(t.Near))
	for _, text := range [...]string{t.Unit, t.File, t.Member, t.External, t.Name} {
		h = Mix(h, HashOf(text))
	}
	return h
}

// addNames adds the details of names, of local variables and of the members of each type.
func (o *outline) addNames() {
	f := o.File
	entries := make([]uint64, len(f.AllBinds))
	for _, en := range f.Entries {
		if en.Home < 0 {
			continue
		}
		name := f.Str(f.AllBinds[en.Bind].Name)
		entries[en.Bind] = o.bind(en.Bind)
		o.addToVariable(name, en.Home, entries[en.Bind])
	}
	for _, en := range f.Members {
		owner, b := Def{f, f.Scopes[en.Home].Decl}, &f.AllBinds[en.Bind]
		o.add(membersDetail(owner), entries[en.Bind])
		listed := uint64(b.Kind) | uint64(OneIf(b.Type != 0)|OneIf(int(en.Bind) < len(f.Binds))<<1)<<8 | uint64(b.Flags)<<32
		if b.Kind == ir.Define {
			listed |= uint64(f.Decls[f.Exprs[b.Value].A].Kind) << 16
		}
		o.add(rosterDetail(owner), Mix(o.text[b.Name], listed))
	}
	for name, uses := range f.indexPointed() {
		for _, use := range uses {
			if found := f.EntriesOf(use); len(found) > 0 {
				o.addToVariable(f.Str(name), found[0].Home, o.scopes[found[0].Home])
			}
		}
	}
	for name, i := range f.SelfNamed {
		o.add(nameDetail(f, name), hashTarget(f.Targets[i]))
	}
	for name := range ir.Str(len(o.text)) {
		if f.Rules.ExtensionFunctions && len(f.Named(name)) > 0 { // one that is bound anywhere in the file may be meant
			o.add(nameDetail(f, f.Str(name)), 1)
		}
	}
}

func (o *outline) addToVariable(name string, home ir.ScopeID, hash uint64) {
	f := o.File
	function := o.outermost[f.Scopes[home].Decl]
	if function != 0 {
		o.add(localDetail(Def{f, function}, name), hash)
	}
	if function == 0 || !f.IsLocal(home) {
		o.add(nameDetail(f, name), hash)
	}
}

// addDecls adds the details of each declaration itself, and of what it returns.
func (o *outline) addDecls() {
	f := o.File
	for id := range ir.DeclID(len(f.Decls)) {
		s := Def{f, id}
		o.add(declDetail(s), Mix(Mix(o.chain(id), o.expr(s.Wrapper())), o.expr(s.Decl().Wrapper)))
		if count := s.memberCount(); count > 0 {
			o.add(countDetail(s), uint64(count))
		}
		for _, constructor := range s.DeclaredIn(f.Constructors) {
			o.add(constructorsDetail(s), o.chain(constructor))
		}
		returned := o.chain(id) + o.list(s.Decl().Effects)
		for _, r := range f.ReturnsOf(id) {
			returned = Mix(Mix(returned, o.expr(r.Value)), uint64(OneIf(r.Yield)))
		}
		o.add(returnsDetail(s), returned)
	}
}

// addExprs adds the details of the expressions that can be come by without their holder: the origin
// of a value, and the place that a literal stands in.
func (o *outline) addExprs() {
	f := o.File
	for id, name := range o.exprNames {
		if name == 0 {
			continue
		}
		h := Mix(o.expr(ir.ExprID(id)), o.chain(o.around[id]))
		if o.placed[id] {
			switch p := f.Places[ir.ExprID(id)]; p.Kind {
			case InExpr:
				h = Mix(Mix(h, o.expr(ir.ExprID(p.Row))), o.chain(o.around[p.Row]))
			case InBind:
				h = Mix(Mix(h, o.bind(p.Row)), o.assigns[p.Row])
			case InStore:
				h = Mix(Mix(h, o.expr(f.Stores[p.Row].Target)), o.expr(f.Stores[p.Row].Type))
			case InReturn:
				h = Mix(Mix(h, ^o.chain(f.Returns[p.Row].Decl)), uint64(OneIf(f.Returns[p.Row].Yield)))
			case InObject:
				h = Mix(Mix(h, o.chain(ir.DeclID(p.Row))), o.head(ir.DeclID(p.Row)))
			}
		}
		o.add(exprDetail(Expr{f, ir.ExprID(id)}), h)
	}
}

// bind hashes a row of AllBinds.
func (o *outline) bind(row int32) uint64 {
	f, b := o.File, &o.AllBinds[row]
	isField, around := int(row) >= len(f.Binds), f.Scopes[b.Scope].Decl
	if isField {
		around = o.around[b.At]
	}
	h := uint64(b.Kind) | uint64(b.Op)<<8 | uint64(OneIf(isField))<<16 | uint64(OneIf(b.Stmt == 0))<<17 | uint64(b.Flags)<<32
	for _, part := range [...]uint64{o.text[b.Name], o.scopes[b.Scope], o.scopes[max(o.homes[row], 0)], o.expr(b.Type), o.expr(b.Value), o.chain(around)} {
		h = Mix(h, part)
	}
	// Within a function, only a use there can tell where a bind stands, unless it is a local type's member.
	if function := o.outermost[around]; isField || b.Stmt == 0 {
		return h
	} else if function == 0 {
		return Mix(h, uint64(o.steps[row]))
	} else if home := o.homes[row]; home >= 0 && !f.IsLocal(home) && o.outermost[f.Scopes[home].Decl] != 0 {
		return Mix(Mix(h, uint64(o.steps[row])), o.steering[function])
	}
	return h
}

// chain hashes the heads of a declaration and of those around it, as far as the skeleton lacks them.
func (o *outline) chain(id ir.DeclID) uint64 {
	if o.outermost[id] == 0 {
		return Def{o.File, id}.Key()
	}
	if o.chains[id] == 0 {
		o.chains[id] = Mix(o.head(id), o.chain(Def{o.File, id}.Parent().ID))
	}
	return o.chains[id]
}

// head hashes a declaration without its code or its members.
func (o *outline) head(id ir.DeclID) uint64 {
	if o.heads[id] != 0 {
		return o.heads[id]
	}
	f, s := o.File, Def{o.File, id}
	d, h := s.Decl(), s.Key()
	o.heads[id] = h // for what lies within the head, and is reached only through it
	literal, isLiteral := f.Literals[id]
	h = Mix(h, uint64(d.Kind)|uint64(OneIf(s.HasAttached())|OneIf(s.Wrapper() != 0)<<1|OneIf(d.Wrapper != 0)<<2)<<8|uint64(d.Flags)<<32)
	for _, part := range [...]uint64{o.text[d.Name], o.scopes[d.Scope], o.expr(d.Owner), o.expr(d.Type), o.text[d.TypeText], o.text[d.Field], o.list(d.Head), o.list(d.Bases), o.list(d.Decorators)} {
		h = Mix(h, part)
	}
	if isLiteral {
		h = Mix(h, ExprKey(f, literal))
	}
	for _, p := range f.ParamsOf(id) {
		for _, part := range [...]uint64{o.text[p.Name], uint64(p.Flags), o.expr(p.Type), o.expr(p.Default), o.text[p.TypeText], o.text[p.DefaultText]} {
			h = Mix(h, part)
		}
	}
	for _, inner := range s.DeclaredIn(f.TypeParams) {
		h = Mix(h, o.head(inner))
	}
	if other := s.Implementation(); other != s {
		h = Mix(h, o.head(other.ID))
	}
	o.heads[id] = h
	return h
}

func (o *outline) list(l ir.List) (h uint64) {
	for _, item := range o.List(l) {
		h = Mix(h, o.expr(item))
	}
	return h
}

func (o *outline) expr(id ir.ExprID) uint64 {
	if id == 0 || o.exprs[id] != 0 {
		return o.exprs[id]
	}
	f, x := o.File, o.Exprs[id]
	o.exprs[id] = 1 // no front end makes a cycle, but the facts would allow one
	h := Mix(uint64(x.Kind)|uint64(x.Op)<<8|uint64(OneIf(o.placed[id])|OneIf(f.IsAwaited(id))<<1)<<16, o.uses[id])
	if o.exprNames[id] != 0 {
		h = Mix(h, ExprKey(f, id))
	}
	if (x.Kind == ir.Member || x.Kind == ir.Call) && f.Rules.ExtensionFunctions {
		h = Mix(h, o.scopes[f.ScopeOf(id)])
	}
	for i, kind := range x.Kind.Operands() {
		operand := [...]int32{x.A, x.B}[i]
		part := uint64(operand)
		switch {
		case kind == ir.ExprOperand:
			part = o.expr(ir.ExprID(operand))
		case kind == ir.ListOperand:
			part = o.list(ir.List(operand))
		case kind == ir.StrOperand && operand >= 0:
			part = o.text[operand]
		case kind == ir.ScopeOperand:
			part = o.scopes[operand]
		case kind == ir.ImportOperand:
			part = hashTarget(f.Targets[operand])
		case kind == ir.StmtOperand:
			part = uint64(OneIf(operand != 0))
		case kind == ir.DeclOperand && x.Kind == ir.Declared && o.outermost[operand] != 0:
			part = o.head(ir.DeclID(operand))
		case kind == ir.DeclOperand:
			part = Def{f, ir.DeclID(operand)}.Key()
		}
		h = Mix(h, part)
	}
	o.exprs[id] = h
	return h
}

// listings hashes the rows that the file adds to each listing.
func (o *outline) listings() map[uint64]uint64 {
	rows := make(map[uint64]uint64, len(o.listed))
	for _, row := range o.listed {
		rows[row.key] = Mix(Mix(Mix(rows[row.key], HashOf(row.Member)), o.chain(row.ID)), uint64(OneIf(row.repeats)))
	}
	return rows
}
