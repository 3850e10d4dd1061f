package dataflow

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// reading is what the resolver said of one file. It points into no other file, and never changes.
type reading struct {
	bodies []*body // by declaration; nil for what has no code to run
	// These hold one more than a position in the meanings or the calls of the body around.
	ofExpr, ofBind []int32
	matched        []*Rule // the custom ones that fit something in it
}

// body is the part of a reading that is of one function, or of a module's own code.
type body struct {
	meanings   []meaning
	calls      []call
	parameters []parameter
	self       *variable
	bound      []key // the fields of its receiver that a framework would fill with input
	// captures lists, for each function within, the variables of this one that it uses.
	captures map[ir.DeclID][]*variable
	traits   []string // of a function with annotations, by which flow.Rules.Returns know it
	decisive decisive
	isPlain  bool // its result is
}

// variable is a local one, or a global.
type variable struct {
	// Those who do not own it read both slots, and write up. Its owner writes down. A global has only one.
	down, up slot
	owner    ir.DeclID // or nobody
	isPlain  bool
}

const nobody ir.DeclID = -1

// meaning is that of a name, a member, a cast or a bind.
type meaning struct {
	at         int32 // the expression; of a bind, minus one more than its row
	variable   *variable
	field      key    // it is this field of the variable
	known      *value // a constant or a function
	getter     *target
	assigned   *model // of an assignment to it
	record     record // of whose instance it is a member
	isPlain    bool
	isText     bool
	isDeclared bool // it is a field that a class of the repository declares
	isScript   bool // it is a script's variable
	isHost     bool
	isTarget   bool      // it is assigned to, and gives what it then holds
	cleans     flow.Harm // it is a member that a library makes of its object
}

// keyOf returns that of the member which m is the meaning of.
func (m *meaning) keyOf(member string) key {
	if m.isDeclared {
		return keyOf(member).asDeclared()
	}
	return keyOf(member)
}

// hasFields reports whether a declaration is a class or a struct of the repository.
func hasFields(class index.Def) bool {
	return !class.File.Prelude && (class.Decl().Kind == ir.Class || class.Decl().Kind == ir.Struct)
}

// record is a class that may be stored.
type record struct {
	class uint64
	// isDeclared says that it is. Otherwise it is if some code saves it.
	isDeclared bool
}

// reader is one call of read.
type reader struct {
	resolve.Resolver
	*reading
	file        *index.File
	book        *book
	custom      customReader
	variables   map[variableName]*variable
	lineages    map[index.Def][]string
	sites       map[ir.ExprID]ir.Span
	annotations map[annotated][]ir.ExprID
	targets     map[ir.Pos]bool
	bound       map[ir.DeclID][]key // by class
	in          ir.DeclID
}

type variableName struct {
	holder uint64
	scope  ir.ScopeID
	name   string
}

func (c *customBook) read(r resolve.Resolver, f *index.File) *reading {
	d := &reader{
		Resolver: r, file: f, book: bookOf(f.Language.CodeKey()),
		reading:   &reading{bodies: make([]*body, len(f.Decls)), ofExpr: make([]int32, len(f.Exprs)), ofBind: make([]int32, len(f.Binds))},
		variables: map[variableName]*variable{}, lineages: map[index.Def][]string{}, sites: map[ir.ExprID]ir.Span{},
		annotations: map[annotated][]ir.ExprID{}, bound: map[ir.DeclID][]key{}, targets: map[ir.Pos]bool{},
	}
	d.custom = customReader{c, d.reading}
	for _, m := range f.Marks {
		if on := (annotated{m.Decl, m.Variable}); m.Kind == ir.Annotation {
			d.annotations[on] = append(d.annotations[on], m.Named)
			if binder := d.book.binderOf(f.LastName(m.Named)); binder != nil && binder.Holds == flow.RemoteData {
				d.bound[m.Decl] = append(d.bound[m.Decl], keyOf(f.Str(m.Variable)))
			}
		}
	}
	for _, b := range f.Binds {
		if b.Kind == ir.Assign && b.Pos != 0 {
			d.targets[b.Pos] = true
		}
	}
	for _, s := range f.Sites {
		if s.Kind == ir.CallSite || s.Kind == ir.ImpliedSite {
			d.sites[s.Expr] = s.Span
		}
	}
	for id := range f.Decls { // a function comes before those within it
		if def := (index.Def{File: f, ID: ir.DeclID(id)}); hasCode(def.Decl()) && !def.IsTest() {
			d.readBody(def)
		}
	}
	return d.reading
}

func hasCode(d *ir.Decl) bool { return d.Kind == ir.Module || d.Kind == ir.Function && !d.Is(ir.Stub) }

// runsInPlace reports whether the body of a declaration is part of the code around it.
func runsInPlace(d *ir.Decl) bool { return d.Kind == ir.Object || d.Kind == ir.Namespace }

// rowsOf returns the rows of a declaration's code, from its Body up to its End.
func rowsOf(f *index.File, id ir.DeclID) (first, end ir.StmtID) {
	code := f.Decls[id].Code
	return ir.StmtID(code.Start), ir.StmtID(min(int(code.End), len(f.Stmts)-1))
}

func (d *reader) readBody(def index.Def) {
	f, b := d.file, &body{}
	d.in, d.bodies[def.ID] = def.ID, b
	b.self = d.local(def.ID, def.Decl().Body, "")
	if b.parameters, b.traits = d.parametersOf(def), traitsOf(def); def.IsMember() {
		b.bound = d.bound[def.Parent().ID]
	}
	b.isPlain = def.ID != 0 && d.isEnforcedPlain(def.Decl().Type)
	first, end := rowsOf(f, def.ID)
	for row := first + 1; row <= end; row++ {
		for id := f.Stmts[row-1].At; id < f.Stmts[row].At; id++ {
			d.readExpr(id)
		}
		if s := f.Stmts[row]; s.Kind == ir.BodyStmt && !runsInPlace(&f.Decls[s.X]) {
			row = ir.StmtID(f.Decls[s.X].Code.End)
		} else if s.Kind == ir.BindStmt {
			d.add(&d.ofBind[s.X], -1-s.X, d.meaningOfBind(s.X))
		}
	}
	b.decisive = d.decisiveIn(def)
	d.noteRepeats(def)
}

func (d *reader) add(position *int32, at int32, m meaning) {
	if b := d.bodies[d.in]; m != (meaning{}) {
		m.at = at
		b.meanings = append(b.meanings, m)
		*position = int32(len(b.meanings))
	}
}

func (d *reader) readExpr(id ir.ExprID) {
	f, x := d.file, d.file.Exprs[id]
	var m meaning
	switch role := f.RoleOf(id); {
	case x.Kind == ir.Call || x.Kind == ir.New:
		b := d.bodies[d.in]
		c := d.readCall(id)
		b.calls = append(b.calls, c)
		d.ofExpr[id] = int32(len(b.calls))
		return
	case role.IsType:
	case x.Kind == ir.Self || x.Kind == ir.Super:
		m.variable = d.self(ir.ScopeID(x.A))
	case x.Kind == ir.Name:
		m = d.meaningOfName(id, role.Call != 0)
		m.isTarget = m.variable != nil && d.targets[f.Positions[id]]
	case (x.Kind == ir.Member || x.Kind == ir.Path) && role.Call == 0:
		if m = d.meaningOfMember(id); f.StoreTo(id) != nil {
			m.assigned = d.book.modelOfAssigning(f.LastName(id), f.LastName(x.X()))
		}
	case x.Kind == ir.Index && f.StoreTo(id) != nil && f.Exprs[x.Y()].Kind == ir.String:
		m.assigned = d.book.modelOfAssigning("["+f.KeyText(x.Y())+"]", f.LastName(x.X()))
	case x.Kind == ir.Cast:
		m.isPlain = d.isEnforcedPlain(x.Y())
	case x.Kind == ir.Narrowed:
		m.isPlain = d.isPlainType(f, x.Y(), 0)
	}
	d.add(&d.ofExpr[id], int32(id), m)
}

// functionAround returns the function, or the module, whose code a scope is of.
func (d *reader) functionAround(scope ir.ScopeID) ir.DeclID {
	def := index.Def{File: d.file, ID: d.file.Scopes[scope].Decl}
	for def.ID != 0 && def.Decl().Kind != ir.Function {
		def = def.Parent()
	}
	return def.ID
}

// local returns a variable of a function, and notes if the body at hand captures it.
func (d *reader) local(owner ir.DeclID, home ir.ScopeID, name string) *variable {
	called := variableName{index.Def{File: d.file, ID: owner}.Key(), home - d.file.Decls[owner].Body, name}
	v := d.variables[called]
	if v == nil {
		down := slot{kind: sharedSlot, owner: index.Mix(index.Mix(called.holder, uint64(called.scope)), index.HashOf(name)), number: 1}
		v = &variable{down: down, up: slot{kind: sharedSlot, owner: down.owner, number: 2}, owner: owner}
		d.variables[called] = v
	}
	if b := d.bodies[owner]; owner != d.in && b != nil {
		inner := index.Def{File: d.file, ID: d.in}
		for inner.ID != 0 && d.functionAround(inner.Decl().Scope) != owner {
			inner = inner.Parent()
		}
		if b.captures == nil {
			b.captures = map[ir.DeclID][]*variable{}
		}
		if !slices.Contains(b.captures[inner.ID], v) {
			b.captures[inner.ID] = append(b.captures[inner.ID], v)
		}
	}
	return v
}

// self returns the variable that holds the receiver in a scope. In a module's own code, that has a script's or a template's names.
func (d *reader) self(scope ir.ScopeID) *variable {
	method, _ := d.file.Enclosing(scope)
	if method == 0 && !d.file.Language.IsTemplate() {
		method = d.in
	}
	return d.local(method, d.file.Decls[method].Body, "")
}

// shared returns the variable of a slot that belongs to no function.
func (d *reader) shared(s slot) *variable {
	called := variableName{holder: s.owner, scope: -ir.ScopeID(s.kind) - ir.ScopeID(s.number)<<8}
	if d.variables[called] == nil {
		d.variables[called] = &variable{down: s, up: s, owner: nobody}
	}
	return d.variables[called]
}

func (d *reader) global(holder index.Def, name string) *variable {
	return d.shared(slot{kind: sharedSlot, owner: index.Mix(holder.Key(), index.HashOf(name))})
}

func slotOf(s flow.Source) slot {
	switch s {
	case flow.TheSession, flow.TheFlash:
		return slot{kind: sessionSlot, number: int32(s)}
	case flow.TheContext:
		return slot{kind: sharedSlot}
	default:
		return slot{kind: sourceSlot, number: int32(s)}
	}
}

// homeOf returns the entries of the variable that a name means at some place, if its file has them.
func (d *reader) homeOf(name ir.Str, scope ir.ScopeID, at ir.ExprID) []index.Entry {
	for f := d.file; ; scope = f.Scopes[scope].Parent {
		entries := index.InScope(f.Named(name), scope)
		isUnseen := len(entries) == 0 || f.Scopes[scope].Kind == ir.MemberScope && !f.Rules.ImplicitSelf ||
			f.Ordered(scope) && f.AllBinds[entries[0].Bind].At > at && d.functionAround(scope) == d.in
		if !isUnseen {
			return entries
		} else if scope == 0 {
			return nil
		}
	}
}

// meaningOfVariable returns that of a name which is a local variable, a script's, or one of a library's sources.
func (d *reader) meaningOfVariable(name string, entries []index.Entry, scope ir.ScopeID) (m meaning, ok bool) {
	f := d.file
	if source := d.book.sourceOf(name); source != 0 && (len(entries) == 0 || d.book.has(flow.SharesScriptVariables)) {
		return meaning{variable: d.shared(slotOf(source))}, true
	}
	if len(entries) > 0 {
		home, first := entries[0].Home, &f.AllBinds[entries[0].Bind]
		if first.Kind == ir.Link || first.Kind == ir.Define {
			return m, false
		} else if kind := f.Scopes[home].Kind; kind == ir.FunctionScope || kind == ir.BlockScope {
			if owner := d.functionAround(home); isReceiver(f, owner, first) {
				return meaning{variable: d.local(owner, home, "")}, true
			}
			v := d.local(d.functionAround(home), home, name)
			return meaning{variable: v}, true
		}
	}
	if d.book.has(flow.SharesScriptVariables) && strings.HasPrefix(name, "$") && !f.Language.IsTemplate() {
		if d.in == 0 {
			return meaning{variable: d.self(scope), field: keyOf(name), isScript: true}, true
		}
		return meaning{variable: d.shared(scriptSlot(keyOf(name)))}, true
	}
	return m, false
}

// scriptSlot returns that through which functions see a variable of any script.
func scriptSlot(name key) slot { return slot{kind: sharedSlot, owner: uint64(name), number: 3} }

// isReceiver reports whether a bind names the receiver of a function.
func isReceiver(f *index.File, function ir.DeclID, b *ir.Bind) bool {
	if x := f.Exprs[b.Value]; b.Kind == ir.Parameter && x.Kind == ir.Argument {
		return f.ParamsOf(ir.DeclID(x.A))[x.B].Flags&ir.Receiver != 0
	}
	return b.Kind == ir.Declare && f.Decls[function].Owner != 0 && b.Pos != 0 && b.Pos < f.Decls[function].Pos
}

func (d *reader) meaningOfBind(row int32) meaning {
	f, b := d.file, &d.file.Binds[row]
	name, entries := f.Str(b.Name), f.EntriesAround(row)
	if b.Kind == ir.Link || b.Kind == ir.Define || isReceiver(f, d.in, b) {
		return meaning{}
	}
	if m, ok := d.meaningOfVariable(name, entries, b.Scope); ok {
		if m.field == 0 && m.variable.owner == d.in && d.isEnforcedPlain(b.Type) {
			m.variable.isPlain = true
		}
		return m
	}
	if b.Kind == ir.Assign {
		if meant := d.StandsFor(f.BindSymbol(row)).Items; len(meant) > 0 {
			if m := d.meaningOfSymbol(meant[0], 0, b.Scope); m.variable != nil {
				return m
			}
			return meaning{variable: d.self(b.Scope), field: keyOf(name).asDeclared()} // a property that has accessors
		}
	}
	if len(entries) > 0 && f.Scopes[entries[0].Home].Kind != ir.MemberScope {
		return meaning{variable: d.global(index.Def{File: f, ID: f.Scopes[entries[0].Home].Decl}, name)}
	} else if b.Kind == ir.Assign && f.Rules.ImplicitSelf {
		return meaning{variable: d.self(b.Scope), field: keyOf(name)}
	}
	return meaning{}
}

func (d *reader) meaningOfName(id ir.ExprID, isCalled bool) meaning {
	f, x := d.file, d.file.Exprs[id]
	name, scope := f.Str(ir.Str(x.A)), ir.ScopeID(x.B)
	entries := d.homeOf(ir.Str(x.A), scope, id)
	if m, ok := d.meaningOfVariable(name, entries, scope); ok && (!isCalled || !f.Rules.UncallableVariables) {
		return m
	} else if isCalled { // it may be a method
		return meaning{variable: d.self(scope), isPlain: true}
	}
	meant := d.Denotes(index.Expr{File: f, ID: id})
	switch {
	case f.Language.IsTemplate() && len(entries) == 0 && (ir.IsGiven(name) || strings.HasPrefix(name, "$")):
		if name = name[strings.LastIndex(name, "|")+1:]; name == "self" || name == ir.Dot {
			return meaning{variable: d.self(scope)}
		}
		return meaning{variable: d.self(scope), field: keyOf(strings.TrimPrefix(name, "$"))}
	case len(meant.Items) > 0:
		m := d.meaningOfSymbol(meant.Items[0], id, scope)
		if m.getter != nil {
			m.variable = d.self(scope)
		}
		return m
	case len(entries) > 0: // an import
		return d.meaningOfOutside(id)
	case f.Language.IsTemplate() || f.Rules.ImplicitSelf && (!isCapitalised(name) || d.book.merged.Request.Names.Has(name) || d.book.merged.ViewData.Has(name)):
		return meaning{variable: d.self(scope), field: keyOf(name)}
	}
	return meaning{}
}

// meaningOfOutside returns that of a library's value.
func (d *reader) meaningOfOutside(id ir.ExprID) meaning {
	names := []string{d.file.Spell(id)}
	for _, t := range d.TypeOf(index.Expr{File: d.file, ID: id}).Items {
		if t.Kind == resolve.OutsideType {
			names = append(names, t.Name)
		}
	}
	for _, name := range names {
		if source := d.book.sourceOf(name); source != 0 {
			return meaning{variable: d.shared(slotOf(source))}
		} else if d.custom.isSource(name) {
			return meaning{variable: d.shared(slotOf(flow.RemoteData))}
		}
	}
	return meaning{}
}

func (d *reader) meaningOfMember(id ir.ExprID) (m meaning) {
	f, x := d.file, d.file.Exprs[id]
	name, request := f.Str(ir.Str(x.B)), &d.book.merged.Request
	if request.Sessions.Has(name) && request.Names.Has(f.LastName(x.X())) {
		return meaning{variable: d.shared(slotOf(flow.TheSession))}
	}
	if meant := d.Denotes(index.Expr{File: f, ID: id}).Items; len(meant) > 0 {
		if m = d.meaningOfSymbol(meant[0], id, -1); m.variable != nil || m.getter != nil {
			return m
		}
	} else if d.book.globals[name] != nil || d.custom.mayBeSource(name) {
		if m = d.meaningOfOutside(id); m.variable != nil {
			return m
		}
	}
	m.cleans = d.cleanedBy(name, x.X())
	if m.isHost = d.book.merged.Hosts.Has(name); !m.isPlain && m.known.get().functions == nil && !d.book.isKey(name) {
		m.record = d.recordOf(x.X())
	}
	return m
}

// cleanedBy returns the harms that a member of a library's object can no longer do: `Path(name).suffix`.
func (d *reader) cleanedBy(member string, object ir.ExprID) (harms flow.Harm) {
	for _, m := range d.book.ofMembers[member] {
		if m.On.Matches(strings.ToLower(d.file.LastName(object))) || slices.ContainsFunc(d.TypeOf(index.Expr{File: d.file, ID: object}).Items, func(t resolve.Type) bool {
			return t.Kind == resolve.OutsideType && d.book.fits(t.Name+"."+member, m.Modules, m.Via)
		}) {
			harms |= m.Cleans
		}
	}
	return harms
}

// meaningOfSymbol takes the expression that names a symbol, if any, and the scope whose receiver has it, if it is named alone.
func (d *reader) meaningOfSymbol(s index.Symbol, id ir.ExprID, scope ir.ScopeID) (m meaning) {
	row, isBound := s.Bind()
	if !isBound {
		if decl := s.Def.Decl(); decl.Kind == ir.Function && decl.Is(ir.Getter) && decl.Field == 0 && !decl.Is(ir.Abstract) {
			m.getter, m.isDeclared = new(targetOf(s.Def)), true
		} else if decl.Kind == ir.Function && !decl.Is(ir.Getter|ir.Setter) {
			m.known, m.getter = value{functions: []uint64{s.Def.Key()}}.seal(), nil
			d.bodies[d.in].calls = append(d.bodies[d.in].calls, call{targets: []target{targetOf(s.Def)}}) // so that it is read
		} else if decl.Kind == ir.Function { // a setter, or a getter with no code
			m.isDeclared, m.isPlain = !s.Def.File.Prelude, decl.Is(ir.Getter) && d.isPlainType(s.Def.File, decl.Type, 0)
		}
		return m
	}
	holder, b := s.Def.File, &s.Def.File.AllBinds[row]
	drawn, isFixed := d.sketchOf(s, id)
	m.isPlain = d.isPlainType(holder, b.Type, 0)
	m.isText = s.Def.Decl().Kind == ir.Class && d.isTextType(holder, b.Type)
	switch isField := holder.Scopes[s.Def.Decl().Body].Kind == ir.MemberScope; {
	case isFixed:
		m.known = constant(drawn)
		m.isPlain = true
	case isField && b.Flags&(ir.Static|ir.Constant) == 0 || s.Kind() == index.ParameterSymbol:
		m.isDeclared = hasFields(s.Def) || s.Kind() == index.ParameterSymbol
		if m.known = constant(drawn); scope >= 0 {
			m.variable, m.field = d.self(scope), m.keyOf(s.Name())
			if !m.isPlain && !d.book.isKey(s.Name()) {
				m.record = d.recordOfClass(s.Def)
			}
		}
	default:
		m.variable = d.global(s.Def, s.Name())
		m.known = constant(drawn)
	}
	return m
}

// sketchOf returns what a field or a global starts as, and whether it stays so.
func (d *reader) sketchOf(s index.Symbol, id ir.ExprID) (drawn sketch, isFixed bool) {
	row, _ := s.Bind()
	f, b := s.Def.File, &s.Def.File.AllBinds[row]
	at, x := index.Expr{File: d.file, ID: id}, f.Exprs[b.Value]
	if x.Kind == ir.Cast {
		x = f.Exprs[x.X()]
	}
	switch args := x.Items(); {
	case id == 0:
		return sketch{}, false
	case x.Kind == ir.Scalar && len(f.EntriesAround(row)) == 1:
		drawn = scalarOf(f.Str(ir.Str(x.B)))
	case x.Kind == ir.Integer && len(f.EntriesAround(row)) == 1:
		drawn = numberOf(int64(x.A))
	case (x.Kind == ir.Call || x.Kind == ir.New) && len(f.List(args)) > 0 && d.book.compiles(f.LastName(x.X())):
		drawn = d.textOf(index.Expr{File: f, ID: f.List(args)[0]})
		drawn.isSure = false
		return drawn, drawn.isWhole()
	case x.Kind == ir.String || x.Kind == ir.Text || x.Kind == ir.Binary && x.Op == ir.Add:
		drawn = d.textOf(at)
	}
	isFixed = b.Flags&ir.Constant != 0 && drawn.isWhole()
	drawn.isSure = drawn.isSure && isFixed
	return drawn, isFixed
}

func (d *reader) textOf(at index.Expr) (drawn sketch) {
	for i, t := range d.TextOf(at).Items {
		one := textOf(spell(t))
		if i > 0 {
			one = drawn.either(one)
		}
		drawn = one
	}
	return drawn
}

func spell(t resolve.Text) string {
	var spelling strings.Builder
	for _, p := range t {
		if spelling.WriteString(p.Constant); p.Hole.File != nil {
			spelling.WriteString(hole)
		}
	}
	return spelling.String()
}
