package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Publishing answers what code of another repository could name, and what this one's names there.
// It does not record all that it reads, so its answers hold for one State only.
type Publishing interface {
	// Members returns what a module's file, a type or an object has under each name that it declares, and some
	// further ones. With wholesale, it has those that it passes on without naming them too.
	Members(of index.Def, wholesale bool, further []string) []Member
	// Bases returns the types and the modules of ours whose members a type or an object has too, the nearest first.
	Bases(of index.Def) []index.Def
	// Results returns what a call of a function gives, as Member.Holds does.
	Results(fn index.Def) []Held
	// Borrowings returns the uses of libraries, in the file at hand, that give no edge.
	Borrowings() []Link
	// Origins returns the libraries of which one has brought a bare external name into the file at hand.
	Origins(name string) []string
	// CallsObject reports whether what a call takes from a library is an object, and so no class.
	CallsObject(call index.Expr) bool
	// Extension returns the external name of the function that a call of a member may mean, since the file imports that.
	Extension(call index.Expr) string
	// ArgumentTypes returns the type of each argument of a call, and ParameterTypes those of a function's parameters.
	ArgumentTypes(call index.Expr) []PlainType
	ParameterTypes(fn index.Def) []PlainType
}

// PlainType is a type by its last name, with that of its items if it is an array. The zero value is any type.
type PlainType struct {
	Name string
	// IsBasic says that it is a string, a primitive or an array, and IsOurs that the repository declares it.
	IsBasic, IsOurs bool
}

// Member is what a name means in a module, a type or an object.
type Member struct {
	Name string // empty for what stands for a module itself
	// Named are the modules, types and functions that it denotes.
	Named []Type
	// Runs are the nodes that a call of it reaches.
	Runs []index.Def
	// IsFunction says that it names those itself, and Overloaded that the arguments choose among them.
	IsFunction, Overloaded bool
	// Setters are the nodes that assigning it runs.
	Setters []index.Def
	// Holds are the values that reading it gives.
	Holds []Held
}

// Held is a value, or the items of one.
type Held struct {
	Type
	IsItem bool
}

func (r resolver) Members(of index.Def, wholesale bool, further []string) (members []Member) {
	r.ask(index.Expr{File: of.File})
	holder, names, isType := r.declared(of), slices.Clone(further), false
	switch kind := of.Decl().Kind; {
	case of.ID == 0:
		names = append(names, r.namesInFile(of.File, wholesale, map[*index.File]bool{})...)
	case kind == ir.Namespace && wholesale:
		names = append(names, r.namesPassedOn(of.File, of.Decl().Body, map[*index.File]bool{})...)
	case kind != ir.Namespace && (kind != ir.Function || r.view.MayHaveAttached(of)):
		names, isType = append(names, r.namesInType(of)...), true
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name == "" || isUnexported(of.File, name) {
			continue
		}
		r.cells.BeginTask()
		var found value.Set
		if isType {
			if found = r.members.of(r.types.instances(holder), name, callSpace); of.File.Rules.SeparateMethodNames {
				found = found.Union(r.members.of(r.types.instances(holder), name, valueSpace))
			}
		}
		if !found.Any(isInside) || of.File.Rules.SeparateStatics {
			found = found.Union(r.members.of(holder, name, callSpace)).Union(r.members.of(holder, name, typeSpace))
		}
		m := r.memberOf(r.types.concrete(found))
		if m.Name = name; of.ID == 0 && (name == ir.WholeModule || name == of.File.Rules.DefaultExport) {
			m.Name = ""
		}
		members = append(members, m)
	}
	return members
}

func (r resolver) Bases(of index.Def) (bases []index.Def) {
	r.ask(index.Expr{File: of.File})
	if kind := of.Decl().Kind; of.ID == 0 || kind == ir.Namespace || kind == ir.Function && !r.view.MayHaveAttached(of) {
		return nil
	}
	for _, a := range r.types.ancestry(r.view.Main(of)) {
		if t, ok := r.describe(a); ok && !a.IsOutside() && t.Def.File != nil && t.Def != of {
			bases = append(bases, t.Def)
		}
	}
	return bases
}

// namesInFile lists what a file offers. Seen holds the files whose names are listed already.
func (e *Evaluator) namesInFile(f *index.File, wholesale bool, seen map[*index.File]bool) (names []string) {
	seen[f] = true
	for _, en := range f.Entries {
		if b := &f.AllBinds[en.Bind]; en.Home == f.Exports && b.Flags&ir.Internal == 0 && (b.Kind != ir.Link || f.Rules.Reexports) {
			names = append(names, f.Str(b.Name))
		}
	}
	if wholesale {
		names = append(names, e.namesPassedOn(f, f.Exports, seen)...)
	}
	return names
}

// namesPassedOn lists what a scope offers by its wildcards.
func (e *Evaluator) namesPassedOn(f *index.File, scope ir.ScopeID, seen map[*index.File]bool) (names []string) {
	for _, w := range f.Wildcards {
		if w.Scope != scope || !f.Rules.Reexports {
			continue
		}
		for _, from := range e.names.wildcardSources(f, w) {
			if from.Kind == value.Class && !from.IsOutside() {
				names = append(names, e.namesInType(from.Def)...)
			} else if from.Kind == value.Module {
				for _, other := range e.view.Unit(from.Name).Files() {
					if !seen[other] {
						names = append(names, e.namesInFile(other, true, seen)...)
					}
				}
			}
		}
	}
	return names
}

// namesInType lists the members that a type or an object declares.
func (e *Evaluator) namesInType(s index.Def) (names []string) {
	s = e.view.Main(s)
	for part := range e.view.Parts(s) {
		for _, en := range e.view.Members(part) {
			if b := &part.File.AllBinds[en.Bind]; b.Flags&ir.Internal == 0 && part.Decl().Kind != ir.Function {
				names = append(names, part.File.Str(b.Name))
			}
		}
	}
	for _, method := range e.members.methodsOf(e.types.ownInstance(s)) {
		if !method.Decl().Is(ir.Internal) && (!method.Decl().Is(ir.Constructor) || !method.File.Rules.Overloading) {
			names = append(names, method.Name())
		}
	}
	return names
}

func (e *Evaluator) memberOf(found value.Set) (m Member) {
	for _, v := range found {
		switch {
		case v.Is(value.ViaGetter) && v.IsSetter():
			if to, ok := e.tasks.targetOf(v); ok && to.Kind == DeclaredTarget && !slices.Contains(m.Setters, to.Def) {
				m.Setters = append(m.Setters, to.Def)
			}
			continue
		case v.Is(value.ViaGetter):
			m.Holds = append(m.Holds, e.held(e.readGetters(v.Alone()))...)
		case v.Kind == value.Class && v.Decl().Kind == ir.Alias:
			for _, class := range value.ClassesOf(e.types.concrete(e.types.instances(v.Alone()))) {
				if class.Kind == value.External {
					m.Holds = append(m.Holds, e.held(e.types.instances(class.Alone()))...)
				} else if class.IsOurs() {
					m.Named = append(m.Named, Type{Kind: ClassType, Def: class.Def})
				}
			}
		case v.Kind == value.Instance || v.Kind == value.Foreign:
			m.Holds = append(m.Holds, e.held(v.Alone())...)
			if v.File != nil && v.File.Rules.FixedMembers {
				continue
			}
		case v.IsOutside() || v.IsSignature() || v.Kind == value.Class && v.Decl().Kind == ir.TypeParam:
			continue
		case v.Kind == value.Module || v.Kind == value.Class || v.Kind == value.Function:
			if t, ok := e.describe(v); ok && !slices.ContainsFunc(m.Named, func(known Type) bool { return known.Def == t.Def }) {
				m.Named = append(m.Named, t)
			}
		}
		m.IsFunction = m.IsFunction || v.Kind == value.Function
		for _, callee := range e.calls.callables(v) {
			if callee.Kind == value.External || callee.File == nil {
				continue
			}
			if to, ok := e.tasks.targetOf(callee); ok && to.Kind == DeclaredTarget && !slices.Contains(m.Runs, to.Def) {
				m.Runs, m.Overloaded = append(m.Runs, to.Def), m.Overloaded || callee.Is(value.Overloaded) || to.File.Rules.Overloading
			}
		}
	}
	return m
}

func (r resolver) Results(fn index.Def) []Held {
	r.ask(index.Expr{File: fn.File})
	if fn.Decl().Kind != ir.Function && fn.Decl().Kind != ir.Variant {
		return nil
	}
	return r.held(r.calls.returns(fn))
}

// held returns the values that an external name may stand for. Such a name shows neither an
// await nor which of several results is taken.
func (e *Evaluator) held(values value.Set) (found []Held) {
	add := func(values value.Set, isItem bool) {
		for _, v := range values {
			isKnown := v.Kind == value.Instance && !v.IsOutside() || v.Kind == value.Foreign && !v.Is(value.Loose)
			if t, ok := e.describe(v); ok && isKnown && !slices.ContainsFunc(found, func(h Held) bool { return h.Def == t.Def && h.Name == t.Name && h.IsItem == isItem }) {
				found = append(found, Held{t, isItem})
			}
		}
	}
	values = e.types.concrete(values).FlatMap(func(v *value.Value) value.Set {
		if v.Kind == value.Tuple && e.view.File.Rules.ClosedLibraries {
			return e.types.concrete(value.Flatten(v.Args))
		} else if v.Kind == value.Instance && v.File.Prelude {
			return e.types.concrete(e.containers.unwrap(v.Alone()))
		}
		return v.Alone()
	})
	if add(values, false); e.view.File.Rules.ClosedLibraries {
		add(e.types.concrete(e.containers.elements(values.Filter(func(v *value.Value) bool { return v.Kind == value.Instance }))), true)
	}
	return found
}
