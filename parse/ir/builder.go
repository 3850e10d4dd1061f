package ir

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Builder collects the facts of one file. A front end walks its tree once, in the order
// that the code runs: the value of an assignment first, then the Bind. The Builder
// owns what follows from that walk: scopes, complexity, exits and narrowing.
//
// Strings are copied, so they may point into the source, and should: see PosOf. Header
// fields and those of Decl(d) are set directly.
type Builder struct {
	File
	// FunctionScoped says that arms and loops have no scope of their own, as in Python.
	FunctionScoped bool
	// Copy is set while a part of the source is read from a copy of it.
	Copy Quotation
	// Respelled is set while code is read from text that spells it otherwise, as C's is. It
	// returns the source that a slice of that text stands for, and any other text as it is.
	Respelled func(text string) string

	source    Quotation
	statement Extent
	scope     ScopeID
	frames    []frame
	label     Str  // for the next construct
	exited    bool // nothing runs on into the current place

	text       []byte
	strs       strTable
	constants  map[Expr]ExprID
	proofs     map[ExprID][2]Finding // where a condition fails, and where it holds
	narrowings []narrowing
}

var builders = sync.Pool{New: func() any {
	return &Builder{constants: map[Expr]ExprID{}, proofs: map[ExprID][2]Finding{}}
}}

// NewBuilder starts the facts of a file.
func NewBuilder(src string) *Builder {
	b := builders.Get().(*Builder)
	b.source = Quotation{src, 1}
	b.indexLines(src)
	b.Offsets = append(b.Offsets, 0, 0)
	b.strs.reset(len(src))
	b.Exprs, b.Positions = append(b.Exprs, Expr{}), append(b.Positions, 0)
	b.Lists = append(b.Lists, 0)
	b.Scopes = append(b.Scopes, Scope{})
	b.Decls = append(b.Decls, Decl{Span: b.SpanOf(Extent{1, Pos(1 + len(strings.TrimRight(src, "\r\n")))})})
	b.push(BodyStmt, b.emit(BodyStmt, 0))
	return b
}

// Finish returns the facts. The Builder must not be used again.
func (b *Builder) Finish() *File {
	for len(b.frames) > 0 {
		if f := b.top(); f.kind == BodyStmt || f.start == Nowhere {
			b.Leave()
		} else {
			b.End()
		}
	}
	groupByDecl(b.Params, func(p Param) DeclID { return p.Decl }, func(d DeclID) *Range { return &b.Decls[d].Params })
	groupByDecl(b.Returns, func(r Return) DeclID { return r.Decl }, func(d DeclID) *Range { return &b.Decls[d].Returns })
	slices.SortStableFunc(b.Branches, func(x, y Branch) int {
		return cmp.Or(cmp.Compare(x.Decl, y.Decl), cmp.Compare(x.Span.Line, y.Span.Line), cmp.Compare(x.Span.Col, y.Span.Col))
	})
	groupByDecl(b.Branches, func(r Branch) DeclID { return r.Decl }, func(d DeclID) *Range { return &b.Decls[d].Branches })
	f := &File{
		Header: b.Header, Text: string(b.text), Offsets: take(&b.Offsets), Lines: take(&b.Lines),
		Exprs: take(&b.Exprs), Positions: take(&b.Positions), Lists: take(&b.Lists), Stmts: take(&b.Stmts),
		Scopes: take(&b.Scopes), Decls: take(&b.Decls), Params: take(&b.Params),
		Binds: take(&b.Binds), Stores: take(&b.Stores), Returns: take(&b.Returns), Imports: take(&b.Imports),
		Wildcards: take(&b.Wildcards), Sites: take(&b.Sites), Branches: take(&b.Branches),
		Marks: take(&b.Marks), Hints: take(&b.Hints), Diagnostics: take(&b.Diagnostics),
	}
	b.constants, b.proofs = emptied(b.constants), emptied(b.proofs)
	b.Header = Header{}
	*b = Builder{File: b.File, frames: b.frames, text: b.text[:0], strs: b.strs, constants: b.constants, proofs: b.proofs, narrowings: b.narrowings[:0]}
	builders.Put(b)
	return f
}

// emptied returns a map for the next file. One that a large file has grown would slow all later ones.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if len(m) > 4096 {
		return map[K]V{}
	}
	clear(m)
	return m
}

// take copies a table at its exact size and empties it for the next file.
func take[T any](table *[]T) []T {
	rows := append([]T(nil), *table...)
	*table = (*table)[:0]
	return rows
}

func groupByDecl[T any](rows []T, owner func(T) DeclID, rangeOf func(DeclID) *Range) {
	byOwner := func(x, y T) int { return cmp.Compare(owner(x), owner(y)) }
	if !slices.IsSortedFunc(rows, byOwner) {
		slices.SortStableFunc(rows, byOwner)
	}
	for i, row := range rows {
		r := rangeOf(owner(row))
		if r.End == 0 {
			r.Start = int32(i)
		}
		r.End = int32(i + 1)
	}
}

// Spelling returns the text of a string interned so far.
func (b *Builder) Spelling(s Str) string { return string(b.text[b.Offsets[s]:b.Offsets[s+1]]) }

const maxExcerpt = 120

// Excerpt interns source text for display: on one line, and cut if long.
func (b *Builder) Excerpt(text string) Str {
	if len(text) > 4*maxExcerpt {
		text = text[:4*maxExcerpt]
	}
	if strings.Contains(text, "\n") || strings.Contains(text, "\t") {
		text = strings.Join(strings.Fields(text), " ")
	}
	if len(text) > maxExcerpt {
		text = strings.ToValidUTF8(text[:maxExcerpt], "") + "…"
	}
	return b.Str(text)
}

const maxDoc = 2000

// Doc stores documentation, given without its comment markers.
func (b *Builder) Doc(text string) Str {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if len(text) > maxDoc {
		text = strings.ToValidUTF8(text[:maxDoc], "") + "…"
	}
	if text == "" {
		return 0
	}
	return b.store(wellFormed(text))
}

// List stores items.
func (b *Builder) List(items ...ExprID) List {
	if len(items) == 0 {
		return 0
	}
	l := List(len(b.Lists))
	b.Lists = append(append(b.Lists, ExprID(len(items))), items...)
	return l
}

// Scope returns the current scope.
func (b *Builder) Scope() ScopeID { return b.scope }

func (b *Builder) enter(kind ScopeKind, d DeclID) ScopeID {
	b.Scopes = append(b.Scopes, Scope{Parent: b.scope, Decl: d, Kind: kind})
	b.scope = ScopeID(len(b.Scopes) - 1)
	return b.scope
}

// SeparateExports gives the file an ExportScope. Importers then see only what
// Export binds, and Wildcards placed in b.Exports.
func (b *Builder) SeparateExports() {
	b.Scopes = append(b.Scopes, Scope{Kind: ExportScope})
	b.Exports = ScopeID(len(b.Scopes) - 1)
}

// Export offers value to importers under name.
func (b *Builder) Export(name string, value ExprID) {
	b.Binds = append(b.Binds, Bind{Kind: Link, Name: b.Str(name), Pos: b.PosOf(name), Extent: b.statement, Scope: b.Exports, Value: value})
}

// Current returns the innermost open declaration.
func (b *Builder) Current() DeclID { return b.Scopes[b.scope].Decl }

// Decl returns d, to be filled in. The pointer is valid until the next Open, so
// lower a right-hand side before calling Decl.
func (b *Builder) Decl(d DeclID) *Decl { return &b.Decls[d] }

// Open declares d in the current scope, binds its name, and enters its body, which
// Leave ends. Kind, Name, Flags and Span are set by then. If an Owner is to be set
// later, pass Unbound.
func (b *Builder) Open(d Decl) DeclID {
	id := DeclID(len(b.Decls))
	d.Scope = b.scope
	if d.Name != 0 && d.Owner == 0 && !d.Is(Unbound) && d.Kind != Object && d.Kind != Extension {
		b.bind(Bind{Kind: Define, Name: d.Name, Pos: d.Pos, Value: b.Declared(id), Flags: d.Flags})
	}
	kind := MemberScope
	switch d.Kind {
	case Function, Variant, Alias, TypeParam, State:
		kind = FunctionScope
	case Namespace:
		kind = NamespaceScope
	}
	b.push(BodyStmt, b.emit(BodyStmt, int32(id)))
	d.Body, d.Code.Start, b.exited = b.enter(kind, id), int32(len(b.Stmts)-1), false
	b.Decls = append(b.Decls, d)
	return id
}

// Param adds the next parameter of the current declaration and binds its name, if
// it has one. It returns the parameter's value, for binding the parts of a pattern.
// A Receiver's name is bound to Self.
func (b *Builder) Param(p Param) ExprID {
	p.Decl = b.Current()
	position := int32(0)
	for i := len(b.Params) - 1; i >= 0 && b.Params[i].Decl >= p.Decl; i-- {
		if b.Params[i].Decl == p.Decl {
			position++
		}
	}
	b.Params = append(b.Params, p)
	value := b.add(Argument, int32(p.Decl), position)
	if p.Name != 0 {
		b.bind(Bind{Kind: Parameter, Name: p.Name, Pos: p.Pos, Value: value})
	}
	return value
}

// Bind binds name in the current scope. Either of typ and value may be unknown.
// The result lets the caller set Flags at once.
func (b *Builder) Bind(kind BindKind, name string, typ, value ExprID) *Bind {
	return b.bind(Bind{Kind: kind, Name: b.Str(name), Pos: b.PosOf(name), Type: typ, Value: value})
}

func (b *Builder) bind(bind Bind) *Bind {
	b.forgetName(bind.Name)
	bind.Scope, bind.At, bind.Extent = b.scope, ExprID(len(b.Exprs)), b.statement
	bind.Stmt = b.emit(BindStmt, int32(len(b.Binds)))
	b.Binds = append(b.Binds, bind)
	return &b.Binds[len(b.Binds)-1]
}

// Assign gives a value to a target that has been lowered as an expression: a variable
// that is declared elsewhere, or whatever Store takes. For `x += y`, op is Add and the
// value is the whole of `x + y`; for `x = y`, op is NoOp.
func (b *Builder) Assign(target ExprID, op Op, value ExprID) {
	target = b.Plain(target)
	if x := b.Exprs[target]; x.Kind == Name {
		b.bind(Bind{Kind: Assign, Name: Str(x.A), Pos: b.Positions[target], Op: op, Value: value})
	} else {
		b.storeIn(Store{Target: target, Op: op, Value: value})
	}
}

// Store records an assignment to a Member, an Index or a Dereference, with its annotation
// if any. Where fields are open, one to a member of Self declares that field.
func (b *Builder) Store(target, typ, value ExprID) {
	b.storeIn(Store{Target: b.Plain(target), Type: typ, Value: value})
}

func (b *Builder) storeIn(s Store) {
	if s.Target == 0 {
		b.Eval(s.Value)
		return
	}
	b.forget(func(n narrowing) bool { return b.startsAt(n.Subject, s.Target) })
	s.Extent = b.statement
	b.emit(StoreStmt, int32(len(b.Stores)))
	b.Stores = append(b.Stores, s)
}

// Mark gives a role to the code of a declaration.
func (b *Builder) Mark(kind MarkKind, d DeclID, span Span) {
	b.Marks = append(b.Marks, Mark{Kind: kind, Decl: d, Span: span})
}

// Hint tells the Layout something about the file.
func (b *Builder) Hint(kind HintKind, name, value string) {
	b.Hints = append(b.Hints, HintRow{Kind: kind, Name: b.Str(name), Value: b.Str(value)})
}

// Import records a dependency on path, as the language's Layout reads it, and
// returns the module as an expression. Bind it, or a Member of it, with Link.
func (b *Builder) Import(path string, span Span) ExprID {
	b.Imports = append(b.Imports, Import{Path: b.Str(path), Span: span})
	return b.add(Imported, int32(len(b.Imports)-1), 0)
}

// Wildcard makes the members of from visible in the current scope. The result lets
// the caller set other fields at once.
func (b *Builder) Wildcard(from ExprID) *Wildcard {
	b.Wildcards = append(b.Wildcards, Wildcard{Scope: b.scope, From: from})
	return &b.Wildcards[len(b.Wildcards)-1]
}

// Site records a site in the current scope, and returns x.
func (b *Builder) Site(kind SiteKind, x ExprID, span Span) ExprID {
	at := x
	if kind == ReferenceSite {
		at = b.Plain(x)
	}
	b.Sites = append(b.Sites, Site{Kind: kind, Scope: b.scope, Expr: at, Span: span})
	return x
}

// branch records a decision point of the node around.
func (b *Builder) branch(span Span, condition string) {
	b.Branches = append(b.Branches, Branch{Decl: b.NodeAround(b.scope), Span: span, Condition: b.Excerpt(condition)})
}

// Diagnose records that part of the file could not be read.
func (b *Builder) Diagnose(line uint32, message string) {
	b.Diagnostics = append(b.Diagnostics, Diagnostic{Line: line, Message: b.Excerpt(message)})
}

// NodeAround returns the innermost declaration around a scope that has a node.
func (f *File) NodeAround(scope ScopeID) DeclID {
	d := f.Scopes[scope].Decl
	for d != 0 && !f.Decls[d].IsNode() {
		d = f.Scopes[f.Decls[d].Scope].Decl
	}
	return d
}
