package ecmascript

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// An object of options describes an instance, which its functions have as `this`. The object
// stands for that instance, with the groups of its members as bases.
//
//	{ data() { return { n: 0 } }, methods: { add() { this.n++ } }, mounted() { this.add() } }

// macroOf returns the macro of a call or a `new` that has one of some effects.
func (l *lowerer) macroOf(call syntax.Node, effects ir.Effect) ir.MacroRule {
	callee := call.Field("function")
	if !callee.Exists() {
		callee = call.Field("constructor")
	}
	for m := range l.macros.Named(calleeName(callee).Text(), l.imports) {
		if m.Effect&effects != 0 && (m.Receiver == "" || m.Receiver == calleeName(callee.Field("object")).Text()) {
			return m
		}
	}
	return ir.MacroRule{}
}

// imports reports whether the file has so far imported a module, or a part of it.
func (l *lowerer) imports(module string) bool {
	for ; l.importsSeen < len(l.Imports); l.importsSeen++ {
		if l.imported == nil {
			l.imported = map[string]bool{}
		}
		name, _ := splitPackage(l.Spelling(l.Imports[l.importsSeen].Path))
		l.imported[name] = true
	}
	return l.imported[module]
}

// maxOpenOptions is how many objects of options may lie within each other. Each reads all that it holds.
const maxOpenOptions = 8

// isOptions reports whether an object literal is one of options, and gives the macro that takes it, if any.
func (l *lowerer) isOptions(n syntax.Node) (_ ir.MacroRule, ok bool) {
	if l.openOptions == maxOpenOptions {
		return ir.MacroRule{}, false
	}
	around := n.Parent()
	for around.Kind() == "as_expression" || around.Kind() == "satisfies_expression" || around.Kind() == "parenthesized_expression" {
		around = around.Parent()
	}
	if around.Kind() == "arguments" {
		if m := l.macroOf(around.Parent(), ir.TakesOptions); m.Effect != 0 {
			return m, true
		}
	} else if c := l.component; c != nil && c.Base != "" && around.Kind() == "export_statement" {
		return ir.MacroRule{Effect: ir.TakesOptions, Result: c.Base}, true
	}
	for property := range n.Children() {
		if value := property.Field("value"); value.Kind() == "object" && l.macros.Effect(property.Field("key").Text(), nil)&ir.MarksOptions != 0 && holdsFunction(value) {
			return ir.MacroRule{}, true
		}
	}
	return ir.MacroRule{}, false
}

func holdsFunction(object syntax.Node) bool {
	for property := range object.Children() {
		if property.Kind() == "method_definition" || isFunction(property.Field("value")) {
			return true
		}
	}
	return false
}

// allInstances is the Target of options that all others inherit.
const allInstances = "*"

// options lowers the properties of an object of options.
func (l *lowerer) options(n syntax.Node, d ir.DeclID, taker ir.MacroRule) {
	outer, firstExpr, firstBind, firstParam := l.lender, len(l.Exprs), len(l.Binds), len(l.Params)
	firstReturn := len(l.Returns)
	l.lender, l.hasOptions = d, true
	l.openOptions++
	l.properties(n, d, ir.Declare)
	l.openOptions--
	l.lender = outer
	members := membersOf(l.Binds, firstBind)
	own := map[string]ir.ExprID{}
	for _, i := range members[l.Decl(d).Body] {
		own[l.Spelling(l.Binds[i].Name)] = l.Binds[i].Value
	}
	bases := append([]ir.ExprID(nil), l.Builder.File.List(l.Decl(d).Bases)...)
	var inherited []ir.ExprID
	var props ir.ExprID
	seen := map[string]bool{}
	for property := range n.Children() {
		key := property.Field("key")
		if !key.Exists() {
			key = property.Field("name")
		}
		name := unquote(key)
		if property.Kind() == "shorthand_property_identifier" {
			name = property.Text()
		}
		if seen[name] {
			continue
		}
		seen[name] = true
		x, m := own[name], l.macros.Find(name, ir.LendsMembers|ir.LendsGetters|ir.LendsResult|ir.LendsProps|ir.Inherits|ir.ListsTags|ir.ListsHooks)
		group, isFunction := l.declaredBy(x, ir.Object), l.declaredBy(x, ir.Function) != 0
		if isFunction && taker.Effect != 0 || isFunction && m.Effect != 0 {
			l.handOver(x)
		}
		switch {
		case x == 0:
		case m.Effect&ir.LendsResult != 0 && isFunction:
			if !l.macros.Has(name, ir.TakesProps) {
				l.adoptFields(l.declaredBy(x, ir.Function), firstReturn, members, own)
			}
			bases = append(bases, l.Spread(l.Call(l.Declared(l.declaredBy(x, ir.Function)))))
		case m.Effect&ir.LendsGetters != 0:
			l.makeGetters(group, members)
			bases = append(bases, l.Spread(x))
		case m.Effect&(ir.LendsMembers|ir.LendsResult) != 0:
			bases = append(bases, l.Spread(x))
		case m.Effect&ir.LendsProps != 0:
			props = l.declareProps(property.Field("value"), x)
			bases = append(bases, l.Spread(props))
		case m.Effect&ir.Inherits != 0 && l.Exprs[x].Kind == ir.Literal:
			inherited = append(inherited, l.Builder.File.List(l.Exprs[x].Items())...)
		case m.Effect&ir.Inherits != 0:
			inherited = append([]ir.ExprID{x}, inherited...)
		case m.Effect&ir.ListsTags != 0 && group != 0:
			l.listTags(m.Target, group, members)
		case m.Effect&ir.ListsHooks != 0 && group != 0:
			l.handOverHooks(d, property.Field("value"), group, members)
		}
	}
	for i := len(inherited) - 1; i >= 0; i-- { // the last wins
		bases = append(bases, l.Spread(inherited[i]))
	}
	if taker.Result != "" && taker.Target != allInstances {
		bases = append(bases, l.Spread(l.Name(tagKey(taker.Result+allInstances))))
	}
	if taker.Result != "" {
		l.borrowMembers(taker.Result, firstExpr, own)
	}
	l.Decl(d).Bases = l.List(bases...)
	l.typeProps(own, firstParam, props)
	if taker.Target == allInstances {
		l.share(tagKey(taker.Result+allInstances), l.Declared(d))
	} else if taker.Target != "" {
		l.share(taker.Target, l.Declared(d))
	}
	if c := l.component; c != nil && !c.inMarkup && l.Decl(d).Scope == 0 {
		if l.lastOptions = d; props != 0 && c.propsType == 0 {
			c.propsType = l.TypeOf(props)
		}
	}
}

// adoptFields makes the keys of the literal that a function returns fields of the open object.
func (l *lowerer) adoptFields(function ir.DeclID, firstReturn int, members map[ir.ScopeID][]int, own map[string]ir.ExprID) {
	adopted := map[ir.Str]bool{}
	for _, r := range l.Returns[firstReturn:] {
		literal := l.declaredBy(r.Value, ir.Object)
		if r.Decl != function || literal == 0 {
			continue
		}
		for _, i := range members[l.Decl(literal).Body] {
			if key := l.Binds[i]; key.Kind == ir.Declare && !adopted[key.Name] && own[l.Spelling(key.Name)] == 0 {
				field := l.Bind(ir.Declare, l.Spelling(key.Name), 0, key.Value)
				field.Pos, field.Extent, l.Binds[i].Pos, adopted[key.Name] = key.Pos, key.Extent, 0, true
			}
		}
	}
}

// borrowMembers gives the open object each member with a `$` that its code reads on `this`.
// That is what some file has shared with all instances, or else the library's.
func (l *lowerer) borrowMembers(library string, firstExpr int, own map[string]ir.ExprID) {
	borrow := func(name string) {
		if own[name] == 0 {
			own[name] = l.Union(l.Name(memberKey(templateHost, name)), l.Member(l.Builtin(library), name))
			l.Bind(ir.Link, name, 0, own[name])
		}
	}
	for _, e := range l.Exprs[firstExpr:] {
		if e.Kind != ir.Member {
			continue
		}
		object := l.Exprs[l.Plain(e.X())]
		if object.Kind == ir.Cast {
			object = l.Exprs[l.Plain(object.X())]
		}
		if name := l.Spelling(ir.Str(e.B)); object.Kind == ir.Self && strings.HasPrefix(name, "$") {
			borrow(name)
		}
	}
	if c := l.component; c != nil && c.Refs != "" {
		borrow(strings.Clone(c.Refs))
	}
}

// membersOf returns the rows of the binds from first on, by their scope.
func membersOf(binds []ir.Bind, first int) map[ir.ScopeID][]int {
	rows := map[ir.ScopeID][]int{}
	for i := first; i < len(binds); i++ {
		rows[binds[i].Scope] = append(rows[binds[i].Scope], i)
	}
	return rows
}

// declaredBy returns the declaration of a kind that x is, or zero.
func (l *lowerer) declaredBy(x ir.ExprID, kind ir.DeclKind) ir.DeclID {
	if e := l.Exprs[x]; e.Kind == ir.Declared && l.Decls[e.A].Kind == kind {
		return ir.DeclID(e.A)
	}
	return 0
}

// handOver records that a library is given a function, if x is one.
func (l *lowerer) handOver(x ir.ExprID) {
	if d := l.declaredBy(x, ir.Function); d != 0 {
		l.Site(ir.ReferenceSite, l.Declared(d), l.Decl(d).Span)
	}
}

// handOverHooks hands over a group's functions, those of its objects, and the members of an instance that its strings name.
func (l *lowerer) handOverHooks(instance ir.DeclID, written syntax.Node, group ir.DeclID, members map[ir.ScopeID][]int) {
	for _, i := range members[l.Decl(group).Body] {
		l.handOver(l.Binds[i].Value)
		if inner := l.declaredBy(l.Binds[i].Value, ir.Object); inner != 0 {
			for _, j := range members[l.Decl(inner).Body] {
				l.handOver(l.Binds[j].Value)
			}
		}
	}
	for property := range written.Children() {
		name := property.Field("value")
		for option := range name.Children() {
			if option.Field("key").Text() == "handler" {
				name = option.Field("value")
			}
		}
		if name.Kind() == "string" {
			l.Site(ir.ReferenceSite, l.Member(l.Declared(instance), unquote(name)), lower.Span(name))
		}
	}
}

// makeGetters turns the functions of a group into getters, and each `{ get() {}, set(v) {} }` into accessors.
func (l *lowerer) makeGetters(group ir.DeclID, members map[ir.ScopeID][]int) {
	if group == 0 {
		return
	}
	for _, i := range members[l.Decl(group).Body] {
		if d := l.declaredBy(l.Binds[i].Value, ir.Function); d != 0 {
			l.Decl(d).Flags |= ir.Getter
			l.Binds[i].Flags |= ir.Getter
		}
		pair := l.declaredBy(l.Binds[i].Value, ir.Object)
		if pair == 0 {
			continue
		}
		own, isTaken := l.Binds[i], false
		for _, j := range members[l.Decl(pair).Body] {
			flag := map[string]ir.DeclFlags{"get": ir.Getter, "set": ir.Setter}[l.Spelling(l.Binds[j].Name)]
			if d := l.declaredBy(l.Binds[j].Value, ir.Function); d != 0 && flag != 0 {
				l.Decl(d).Flags |= flag
				b := &l.Binds[i]
				if isTaken {
					b = &l.Binds[j]
				}
				b.Kind, b.Scope, b.Name, b.Pos, b.Value, b.Flags, isTaken = ir.Define, own.Scope, own.Name, own.Pos, l.Binds[j].Value, b.Flags|flag, true
			}
		}
	}
}

// declareProps returns an object with a field for each prop that a list names or an object describes. That is x, as written.
//
//	["cents"]
//	{ user: { type: Object as PropType<User>, required: true } }
func (l *lowerer) declareProps(written syntax.Node, x ir.ExprID) ir.ExprID {
	if written.Kind() == "array" {
		d := l.open(ir.Object, written, naming{})
		for name := range written.Children() {
			if name.Kind() == "string" {
				l.Bind(ir.Declare, unquote(name), 0, 0)
			}
		}
		l.Leave()
		return l.Declared(d)
	}
	d := l.declaredBy(x, ir.Object)
	if d == 0 {
		return x
	}
	first := len(l.Binds)
	for first > 0 && l.Binds[first-1].Stmt >= ir.StmtID(l.Decl(d).Code.Start) {
		first--
	}
	members := membersOf(l.Binds, first)
	for _, i := range members[l.Decl(d).Body] {
		class := l.Binds[i].Value
		if described := l.declaredBy(class, ir.Object); described != 0 {
			for _, j := range members[l.Decl(described).Body] {
				if l.handOver(l.Binds[j].Value); l.Spelling(l.Binds[j].Name) == "type" {
					class = l.Binds[j].Value
				}
			}
		}
		if b := &l.Binds[i]; b.Kind == ir.Declare {
			b.Type, b.Value = l.typeOfProp(class), 0
		}
	}
	return l.Declared(d)
}

// typeOfProp reads `User`, `Object as PropType<User>` or `Object as () => User`.
func (l *lowerer) typeOfProp(class ir.ExprID) ir.ExprID {
	switch e := l.Exprs[class]; {
	case e.Kind == ir.Cast && l.declaredBy(e.Y(), ir.Function) != 0:
		return l.Decl(l.declaredBy(e.Y(), ir.Function)).Type
	case e.Kind == ir.Cast:
		return e.Y()
	case e.Kind == ir.Name && !strings.Contains(" Object Function Array ", " "+l.Spelling(ir.Str(e.A))+" "):
		return class
	}
	return 0
}

// typeProps gives the type of the props to the first parameter of the options that take them.
func (l *lowerer) typeProps(own map[string]ir.ExprID, firstParam int, props ir.ExprID) {
	takers := map[ir.DeclID]bool{}
	for name, x := range own {
		if l.macros.Has(name, ir.TakesProps) {
			takers[l.declaredBy(x, ir.Function)] = true
		}
	}
	for i := firstParam; i < len(l.Params) && props != 0; i++ {
		if p := &l.Params[i]; takers[p.Decl] {
			if delete(takers, p.Decl); p.Type == 0 {
				p.Type = l.TypeOf(props)
			}
		}
	}
}

// listing is a member of an object that lists what tags may name.
type listing struct {
	object ir.DeclID
	key    string
	loader ir.ExprID // its value, if that imports the component lazily
}

func (l *lowerer) listTags(prefix string, group ir.DeclID, members map[ir.ScopeID][]int) {
	if l.registered == nil {
		l.registered = map[string]listing{}
	}
	for _, i := range members[l.Decl(group).Body] {
		b, key := &l.Binds[i], l.Spelling(l.Binds[i].Name)
		if l.registered[ir.Pascal(prefix+key)] = (listing{group, key, 0}); prefix == "" && l.importsLazily(b.Value) {
			l.registered[ir.Pascal(key)] = listing{group, key, b.Value}
		}
	}
}

// importsLazily reports whether x is a function that returns a dynamic import: `() => import("./Chart")`.
func (l *lowerer) importsLazily(x ir.ExprID) bool {
	d := l.declaredBy(x, ir.Function)
	if d == 0 {
		return false
	}
	code := l.Decl(d).Code
	for id := l.Stmts[code.Start].At; id < l.Stmts[code.End].At; id++ {
		if e := l.Exprs[id]; e.Kind == ir.Imported && l.Imports[e.A].Kind == ir.DynamicImport {
			return true
		}
	}
	return false
}

// loaded returns the component that a function which imports it lazily gives: a default export, or its own result.
func (l *lowerer) loaded(loader ir.ExprID) ir.ExprID {
	result := l.Await(l.Call(l.Declared(l.declaredBy(loader, ir.Function))))
	return l.Union(l.Member(result, defaultExport), result)
}

// macroResult applies the macro, if any, of a call that has been lowered, and returns its value.
func (l *lowerer) macroResult(n syntax.Node, call ir.ExprID) ir.ExprID {
	m := l.macroOf(n, ir.LoadsLazily|ir.RegistersTag|ir.RendersView|ir.TakesCallable|ir.FillsTemplates)
	if l.Exprs[call].Kind != ir.Call {
		return call
	} else if m.Effect == 0 {
		return l.storeResult(n, call)
	}
	args, first := l.Builder.File.List(l.Exprs[call].Items()), n.Field("arguments").Child(0)
	switch {
	case m.Effect&ir.RegistersTag != 0 && len(args) == 2 && first.Kind() == "string" && (m.Target == "" || !strings.HasPrefix(unquote(first), m.Target)):
		value := args[1]
		if l.importsLazily(value) {
			value = l.loaded(value)
		}
		l.share(tagKey(ir.Pascal(m.Target+unquote(first))), value)
	case m.Effect&ir.RendersView != 0 && first.Kind() == "string":
		view := l.Name(tagKey(strings.TrimSuffix(strings.TrimPrefix(path.Clean(unquote(first)), "/"), m.Target) + m.Target))
		l.Site(ir.ImpliedSite, l.Call(view, slices.Clone(args[min(1, len(args)):])...), l.Between(calleeName(n.Field("function")), n))
	case m.Effect&ir.TakesCallable != 0 && len(args) > 0:
		l.render(n, args)
	case m.Effect&ir.FillsTemplates != 0 && m.Target != "" && len(args) == 2 && first.Kind() == "string" && l.isIn(m.Result):
		l.share(memberKey(templateHost, m.Target+unquote(first)), args[1])
	case m.Effect&ir.LoadsLazily == 0 || len(args) == 0:
	case l.importsLazily(args[0]):
		return l.loaded(args[0])
	case l.declaredBy(args[0], ir.Object) != 0: // { loader: () => import("./Chart") }
		body := l.Decl(l.declaredBy(args[0], ir.Object)).Body
		for i := len(l.Binds) - 1; i >= 0 && l.Binds[i].Scope >= body; i-- {
			if b := l.Binds[i]; b.Scope == body && l.importsLazily(b.Value) {
				return l.loaded(b.Value)
			}
		}
	}
	return call
}
