package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// parameterType returns the type of a parameter's variable, as declared.
func (e *calls) parameterType(fn index.Def, i int) value.Set {
	p := &fn.File.ParamsOf(fn.ID)[i]
	return e.gathered(fn.File, p, e.types.typeOf(fn.File, p.Type))
}

// gathered returns what a parameter holds, given what each of its arguments is.
func (e *calls) gathered(f *index.File, p *ir.Param, each value.Set) value.Set {
	switch {
	case p.Flags&ir.Variadic != 0 && f.Rules.Sequence != "":
		return e.containers.container(f.Rules.Sequence, each)
	case p.Flags&ir.KeywordRest != 0 && f.Rules.Mapping != "":
		return e.containers.container(f.Rules.Mapping, e.names.builtinInstance(f.Rules.String), each)
	}
	return each
}

// parameter returns what a parameter may be: its declared type, else the one that
// the function's place expects, else whatever is passed.
func (e *calls) parameter(fn index.Def, i int) value.Set {
	f := fn.File
	p := &f.ParamsOf(fn.ID)[i]
	if p.Flags&ir.Receiver != 0 && p.Type == 0 {
		return e.types.self(f, fn.Decl().Body)
	}
	return e.gathered(f, p, e.argument(fn, i))
}

func (e *calls) argument(fn index.Def, i int) value.Set {
	return e.cells.Get(valueOfArgument, index.Mix(fn.Key(), uint64(i)), func() value.Set {
		f := fn.File
		p := &f.ParamsOf(fn.ID)[i]
		declared := e.types.typeOf(f, p.Type)
		if p.Type == 0 {
			declared = e.types.expectedParameter(fn, i)
		}
		return e.types.typed(declared, func() value.Set {
			passed := value.One(value.Value{Kind: value.Flowing, Def: fn, Position: int32(i)})
			if p.Flags&ir.Supplied != 0 {
				return passed.Union(e.supplied(fn, p))
			}
			return passed.Union(e.givenByLibrary(fn)).Union(e.inheritedArgument(fn, i)).Union(e.eval(f, p.Default).With(value.Inferred|value.Indirect, 0))
		})
	})
}

// givenByLibrary returns what a library passes to a function literal that it is given:
// a value of its own, unless it is one of ours that it was given too.
//
//	fs.readFile(path, data => data.toString())  // no toString of ours
func (e *calls) givenByLibrary(fn index.Def) value.Set {
	f := fn.File
	p, _ := e.view.Place(index.Expr{File: f, ID: f.Literals[fn.ID]})
	if p.Kind != index.InExpr || f.Exprs[p.Row].Kind != ir.Call || !fn.Decl().Is(ir.Anonymous) {
		return nil
	}
	callees := e.callees(call{File: f, ID: ir.ExprID(p.Row)})
	if len(callees) == 0 || callees.Any(func(v *value.Value) bool { return v.Kind != value.External }) {
		return nil
	}
	return value.One(value.Value{Kind: value.Foreign, Name: callees[0].Name + "(…)", Flags: value.Loose | value.Inferred})
}

// inheritedArgument returns what the method that fn overrides has for a parameter.
//
//	def visit(self, node: Node): …   # in Base
//	def visit(self, node): node.go() # in a subclass: Node.go
func (e *calls) inheritedArgument(fn index.Def, i int) value.Set {
	f, d := fn.File, fn.Decl()
	if !f.Rules.Subclassing || d.Is(ir.Constructor|ir.Static) || d.Owner != 0 || !fn.IsMember() {
		return nil
	}
	self := e.types.ownInstance(fn.Parent()).With(value.Super, 0)
	return e.members.declaredMember(self, self, fn.Name(), callSpace).FlatMap(func(base *value.Value) value.Set {
		if base.Kind != value.Function || base.File.Prelude {
			return nil
		}
		params, own := base.File.ParamsOf(base.ID), f.ParamsOf(fn.ID)
		if i >= len(params) || params[i].Flags&^ir.Omittable != own[i].Flags&^ir.Omittable {
			return nil
		}
		return e.types.substitute(e.argument(base.Def, i), value.Environment{Bindings: base.Env})
	})
}
