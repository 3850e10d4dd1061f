package uses

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// occurrence is a name in code, with what it is bound to. Several may share a place:
//
//	return { size }  // reads a variable, and writes a field
type occurrence struct {
	resolve.Answer[index.Symbol]
	at       ir.Pos // zero for an import or an export whose name is not written
	name     ir.Str
	role     graph.Role
	declares bool
	isMember bool
	isKey    bool
	mayIndex bool      // as a key, it may be an expression: `Prices{Tea: 3}`
	isType   bool      // it names a type or a namespace
	isSetter bool      // see sets
	beside   string    // if it is bound to nothing: see reader.beside
	isDotted bool      // it is a member of a value, not of a type or a module
	alias    *ir.Bind  // the import or export that it is
	literal  index.Def // the object that it is a key of
}

// reader finds the occurrences in one file.
type reader struct {
	*index.File
	resolver resolve.Resolver
	wanted   func(name ir.Str) bool
	skips    func(at ir.Pos) bool     // says which expressions are of no interest; may be nil
	roles    map[ir.ExprID]graph.Role // of the targets of stores, and of the parts of imports
	found    []occurrence
}

// read returns the occurrences of some names in a file, sorted by place. With imports, it also
// returns each import of any name.
func read(r resolve.Resolver, f *index.File, wanted func(name ir.Str) bool, imports bool) []occurrence {
	return (&reader{File: f, resolver: r, wanted: wanted}).all(imports)
}

func (r *reader) all(imports bool) []occurrence {
	r.declarations()
	r.binds(imports)
	r.expressions()
	slices.SortStableFunc(r.found, func(a, b occurrence) int { return cmp.Compare(a.at, b.at) })
	return r.found
}

func (r *reader) declare(at ir.Pos, name ir.Str, s index.Symbol, others ...index.Symbol) {
	r.found = append(r.found, occurrence{Answer: resolve.Answer[index.Symbol]{Items: append(others, s)}, at: at, name: name, declares: true})
}

func (r *reader) declarations() {
	for id := 1; id < len(r.Decls); id++ {
		if d := &r.Decls[id]; d.Pos != 0 && r.wanted(d.Name) {
			s := index.Symbol{Def: index.Def{File: r.File, ID: ir.DeclID(id)}}
			others := r.resolver.StandsFor(s).Items
			if owner := s.Owner(); d.Is(ir.Constructor) && owner.Name() == s.Name() { // class Till { Till() {} }
				others = append(others, index.Symbol{Def: owner})
			}
			r.declare(d.Pos, d.Name, s, others...)
		}
	}
	for i := range r.Params { // those of a signature bind nothing
		if p := &r.Params[i]; p.Pos != 0 && r.wanted(p.Name) {
			r.found = append(r.found, occurrence{Answer: resolve.Answer[index.Symbol]{Outside: true}, at: p.Pos, name: p.Name, declares: true})
		}
	}
}

func (r *reader) binds(imports bool) {
	for _, en := range r.Entries {
		b := &r.AllBinds[en.Bind]
		switch {
		case b.Kind == ir.Link && b.Flags&ir.Macro != 0:
			r.macroAlias(en, b)
		case b.Op == ir.Into && r.Rules.TextualInclusion: // `table[i] = f` only reads table
		case b.Kind == ir.Link && (imports || r.wanted(b.Name) || r.wanted(r.lastName(b.Value))):
			meant := r.resolver.StandsFor(r.BindSymbol(en.Bind))
			r.found = append(r.found, occurrence{Answer: meant, at: b.Pos, name: b.Name, role: graph.ImportRole, alias: b})
		case int(en.Bind) >= len(r.Binds): // a store declares it, and is a use too
		case b.Kind != ir.Link && b.Pos != 0 && r.wanted(b.Name):
			r.bind(en, b)
		}
	}
}

// macroAlias reads a macro that is another name for something. That is a constant of its own,
// and an alias only of a function, whose calls it passes on.
func (r *reader) macroAlias(en index.Entry, b *ir.Bind) {
	if r.wanted(b.Name) {
		r.declare(b.Pos, b.Name, r.SymbolOf(en.Bind, en.Home).Variable())
	}
	if r.wanted(r.lastName(b.Value)) {
		meant := r.resolver.StandsFor(r.BindSymbol(en.Bind))
		meant.Items = slices.DeleteFunc(meant.Items, func(s index.Symbol) bool { return s.Kind() != index.FunctionSymbol })
		r.found = append(r.found, occurrence{Answer: meant, name: b.Name, alias: b})
	}
}

func (r *reader) bind(en index.Entry, b *ir.Bind) {
	write := occurrence{Answer: r.resolver.StandsFor(r.BindSymbol(en.Bind)), at: b.Pos, name: b.Name, role: graph.WriteRole}
	if en.Home >= 0 && b.Kind != ir.Define {
		if own := r.SymbolOf(en.Bind, en.Home); b.Kind == ir.Declare && r.Rules.SimultaneousDeclarations && r.Scopes[en.Home].Kind != ir.MemberScope {
			r.declare(b.Pos, b.Name, own.Variable(), write.Items...) // perhaps again, for another build or after an `extern`
			return
		} else if own == own.Variable() {
			r.declare(b.Pos, b.Name, own)
		} else if !slices.Contains(write.Items, own.Variable()) {
			write.Items = append(write.Items, own.Variable())
		}
	}
	if owner := r.Scopes[b.Scope].Decl; r.Decls[owner].Kind == ir.Object && r.Rules.IndexedMembers {
		write.literal, write.isMember = index.Def{File: r.File, ID: owner}, true
	}
	if en.Home < 0 || write.Items != nil || write.literal.File != nil {
		r.found = append(r.found, write)
	}
}

// lastName returns the name of a Name, a Member, a Path or a Declared, or the key of a Pair.
func (r *reader) lastName(id ir.ExprID) ir.Str {
	switch x := r.Exprs[id]; x.Kind {
	case ir.Name, ir.Builtin:
		return ir.Str(x.A)
	case ir.Union:
		if readings := r.List(x.Items()); r.Positions[id] != 0 {
			return r.lastName(r.Plain(readings[0]))
		}
	case ir.Payload:
		if key := r.Exprs[r.List(x.Items())[1]]; key.Kind == ir.String {
			return ir.Str(max(key.A, 0))
		}
	case ir.Member, ir.Path:
		return ir.Str(x.B)
	case ir.Declared:
		return r.Decls[x.A].Name
	case ir.Pair:
		if key := r.Exprs[x.X()]; key.Kind == ir.String {
			return ir.Str(max(key.A, 0))
		}
	case ir.Index:
		if key := r.Exprs[x.Y()]; key.Kind == ir.String {
			return ir.Str(max(key.A, 0))
		}
	}
	return 0
}

// isQuoted reports whether a name is a string that is used as a key: `row["size"]`, `{"size": 1}`.
// One that is bound to nothing is a string like any other.
func (r *reader) isQuoted(id ir.ExprID) bool {
	whole := r.Exprs[r.RoleOf(id).Call]
	return r.Exprs[id].Kind == ir.Index || r.Exprs[id].Kind == ir.Pair && whole.Kind == ir.Literal && whole.A != 0
}

func (r *reader) expressions() {
	for i, at := range r.Positions {
		id := ir.ExprID(i)
		if at == 0 || !r.wanted(r.lastName(id)) || r.skips != nil && r.skips(at) {
			continue
		}
		meant := r.resolver.Denotes(index.Expr{File: r.File, ID: id})
		if meant.Items == nil && r.isQuoted(id) {
			continue
		}
		kind, role := r.Exprs[id].Kind, r.roleOf(id)
		if meant.Compares {
			role = graph.ReadRole
		}
		o := occurrence{Answer: meant, at: at, name: r.lastName(id), role: role}
		o.isMember, o.isDotted, o.isKey, o.isType = kind != ir.Name, kind == ir.Member, kind == ir.Pair, r.RoleOf(id).IsType
		o.mayIndex = o.isKey && r.Rules.FixedMembers
		if kind == ir.Path && role == graph.WriteRole && r.StoreTo(id) != nil && r.StoreTo(id).Type != 0 { // int Order::made = 0;
			o.declares = true
		} else if isBound(&o) {
			o.isSetter = o.sets(r.File)
		} else if r.Rules.FixedMembers {
			o.beside = r.beside(id)
		}
		r.found = append(r.found, o)
	}
}

// roleOf returns what the code around an expression does with it. See roleFor.
func (r *reader) roleOf(id ir.ExprID) graph.Role {
	if r.roles == nil {
		r.listRoles()
	}
	switch role, ok := r.roles[id]; {
	case ok:
		return role
	case r.Exprs[id].Kind == ir.Pair:
		return graph.WriteRole
	case r.RoleOf(id).Call != 0:
		return graph.CallRole
	}
	return graph.ReadRole
}

func (r *reader) listRoles() {
	r.roles = make(map[ir.ExprID]graph.Role, len(r.Stores))
	for _, s := range r.Stores {
		r.roles[r.Plain(s.Target)] = graph.WriteRole
	}
	if r.Stateful {
		r.listWrites()
	}
	imported := func(id ir.ExprID) {
		for r.roles[id] = graph.ImportRole; r.Exprs[id].Kind == ir.Member || r.Exprs[id].Kind == ir.Path; r.roles[id] = graph.ImportRole {
			id = r.Exprs[id].X()
		}
	}
	for i := range r.Binds {
		if b := &r.Binds[i]; b.Kind == ir.Link && b.Flags&ir.Macro == 0 {
			imported(b.Value)
		}
	}
	for _, w := range r.Wildcards {
		imported(w.From)
	}
}

// listWrites marks each name in a place that is changed, since storage holds no references: `books[id].size = 1` writes books too.
func (r *reader) listWrites() {
	for _, s := range r.Sites {
		place := s.Expr
		if s.Kind == ir.LendSite {
			if changed := r.resolver.Changes(index.Expr{File: r.File, ID: s.Expr}); changed.Items == nil && !changed.Outside {
				continue
			}
			place = r.Unnamed(r.List(r.Exprs[place].Items())[1])
		} else if s.Kind != ir.WriteSite {
			continue
		}
		for r.roles[place] = graph.WriteRole; r.Exprs[place].Kind == ir.Member || r.Exprs[place].Kind == ir.Index; r.roles[place] = graph.WriteRole {
			place = r.Exprs[place].X()
		}
	}
}

// roleFor returns the role of an occurrence that is bound to a target.
//
//	hooks.onSave()  // reads the field; only a function is called
func (o *occurrence) roleFor(target *graph.Node) graph.Role {
	switch {
	case o.role == graph.ImportRole:
	case target.Kind.IsType() || target.Kind == graph.TypeAlias:
		return graph.TypeRole
	case o.mayIndex && (target.Kind == graph.Constant || target.Kind == graph.Variable): // the key of a map
		return graph.ReadRole
	case o.isSetter && (target.Kind.IsSymbol() || target.Is(graph.Getter)):
		return graph.WriteRole
	case o.role == graph.CallRole && (!target.Kind.IsCallable() || target.Is(graph.Getter)):
		return graph.ReadRole
	}
	return o.role
}
