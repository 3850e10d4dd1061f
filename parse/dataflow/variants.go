package dataflow

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// A small function has a variant for each set of constants that decide what it does. So `set("theme", text)`
// taints no other key than that, and `render(text, escapes: true)` takes only one branch.

// The most expressions in a function that has variants, in one that only passes its constants on, and in all the variants of one.
const maxVaried, maxForwarder, maxVariedWork = 600, 40, 12_000

// decisive says which parameters of a function matter as constants. Each has a bit.
type decisive struct{ texts, flags uint64 }

// sizeOf returns how many expressions a function has.
func sizeOf(function index.Def) int {
	first, end := rowsOf(function.File, function.ID)
	return int(function.File.Stmts[end].At - function.File.Stmts[first].At)
}

// parameterAt returns the position of the parameter of a function that an expression names, or -1. It also reports whether that is ever assigned to.
func parameterAt(function index.Def, id ir.ExprID) (position int, isAssigned bool) {
	f := function.File
	if x := f.Exprs[f.Plain(id)]; x.Kind == ir.Name {
		if entries := f.EntriesOf(x); len(entries) > 0 && entries[0].Home == function.Decl().Body {
			return slices.IndexFunc(f.ParamsOf(function.ID), func(p ir.Param) bool { return p.Name == ir.Str(x.A) }), len(entries) > 1
		}
	}
	return -1, false
}

// decisiveIn returns the parameters of the function at hand that are keys, that its branches test, or that it only passes on.
func (d *reader) decisiveIn(function index.Def) (found decisive) {
	f, size := d.file, sizeOf(function)
	if size > maxVaried || len(f.ParamsOf(function.ID)) == 0 {
		return found
	}
	note := func(in *uint64, id ir.ExprID) {
		if position, _ := parameterAt(function, id); position >= 0 {
			*in |= 1 << position
		}
	}
	var test func(id ir.ExprID, depth int)
	test = func(id ir.ExprID, depth int) {
		switch x := f.Exprs[f.Plain(id)]; {
		case depth > maxGuardDepth:
		case x.Kind == ir.Unary && x.Op == ir.Not:
			test(x.X(), depth+1)
		case x.Kind == ir.Binary && (x.Op == ir.Equal || x.Op == ir.NotEqual) && f.Exprs[x.Y()].Kind == ir.String && f.KeyText(x.Y()) != "":
			note(&found.texts, x.X())
		case x.Kind == ir.Binary && (x.Op.IsShortCircuit() || x.Op == ir.Equal || x.Op == ir.NotEqual):
			test(x.X(), depth+1)
			test(x.Y(), depth+1)
		default:
			note(&found.flags, id)
		}
	}
	first, end := rowsOf(f, function.ID)
	for _, s := range f.Stmts[first:end] {
		if s.Kind == ir.TestStmt {
			test(s.Expr(), 0)
		}
	}
	for _, x := range f.Exprs[f.Stmts[first].At:f.Stmts[end].At] {
		if x.Kind == ir.Index {
			note(&found.texts, x.Y())
		}
	}
	for _, c := range d.bodies[function.ID].calls {
		for _, m := range c.models {
			if (m.Does == flow.Gets || m.Does == flow.Puts) && m.key != nil {
				note(&found.texts, d.exprAt(c.at, m.key[0]))
			}
		}
		if c.at != 0 && c.targets != nil && size <= maxForwarder {
			for _, arg := range f.List(f.Exprs[c.at].Items()) {
				note(&found.texts, f.Unnamed(arg))
			}
		}
	}
	found.flags |= found.texts
	return found
}

// constantIn returns what an argument of one of a function's calls is sure to be.
func (f *function) constantIn(id ir.ExprID) sketch {
	id = f.def.File.Plain(id)
	if position, isAssigned := parameterAt(f.def, id); position >= 0 && !isAssigned && f.constants != nil {
		return f.constants[position]
	} else if m := f.meaning(id); m.isPlain && m.known != nil {
		return m.known.sketch
	}
	return constantOf(f.def.File, id).get().sketch
}

// variantFor returns the function that a call runs at one of its targets: a variant, or else the callee itself.
func (p *program) variantFor(caller *function, c *call, t *target) *function {
	callee := p.functions[t.function]
	if callee == nil || callee.body.decisive.flags == 0 || c.at == 0 {
		return callee
	}
	file, parameters := caller.def.File, callee.def.File.ParamsOf(callee.def.ID)
	args, constants := file.List(file.Exprs[c.at].Items()), make([]sketch, len(parameters))
	if len(t.inputs) != len(args) || slices.ContainsFunc(args, func(arg ir.ExprID) bool { return file.Exprs[arg].Kind == ir.Spread }) {
		return callee
	}
	name := callee.key
	for position, each := range parameters {
		given := constantOf(callee.def.File, each.Default).get().sketch
		if i := slices.Index(t.inputs, int32(position)+1); i >= 0 {
			given = caller.constantIn(file.Unnamed(args[i]))
		} else if slices.Contains(t.inputs, -1) { // an argument whose place is not known may be this one
			continue
		}
		matters := callee.body.decisive.texts
		if given.kind == truth || given.kind == null {
			matters = callee.body.decisive.flags
		}
		if given.isSure && matters&(1<<position) != 0 && each.Flags&(ir.Variadic|ir.KeywordRest|ir.Receiver) == 0 {
			constants[position], name = given, index.Mix(index.Mix(name, uint64(position)), given.digest())
		}
	}
	if known := p.functions[name]; known != nil {
		return known
	} else if callee.variedWork += sizeOf(callee.def); callee.variedWork > maxVariedWork {
		return callee
	}
	p.functions[name] = &function{
		key: name, def: callee.def, node: callee.node, book: callee.book, reading: callee.reading, body: callee.body,
		givesErrors: callee.givesErrors, constants: constants,
	}
	return p.functions[name]
}
