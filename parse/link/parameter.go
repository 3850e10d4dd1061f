package link

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// parameterType returns the type of a parameter's variable, as declared.
func (e *evaluator) parameterType(fn sym, i int) set {
	p := &fn.file.ParamsOf(fn.id)[i]
	return e.gathered(fn.file, p, e.typeOf(fn.file, p.Type))
}

// gathered returns what a parameter holds, given what each of its arguments is.
func (e *evaluator) gathered(f *file, p *ir.Param, each set) set {
	switch {
	case p.Flags&ir.Variadic != 0 && f.rules.Sequence != "":
		return e.container(f.rules.Sequence, each)
	case p.Flags&ir.KeywordRest != 0 && f.rules.Mapping != "":
		return e.container(f.rules.Mapping, e.builtinInstance(f.rules.String), each)
	}
	return each
}

// parameter returns what a parameter may be: its declared type, else the one that
// the function's place expects, else whatever is passed.
func (e *evaluator) parameter(fn sym, i int) set {
	f := fn.file
	p := &f.ParamsOf(fn.id)[i]
	if p.Flags&ir.Receiver != 0 && p.Type == 0 {
		return e.self(f, fn.decl().Body)
	}
	return e.gathered(f, p, e.argument(fn, i))
}

func (e *evaluator) argument(fn sym, i int) set {
	return e.memo(valueOfArgument, mix(fn.key(), uint64(i)), func() set {
		f := fn.file
		p := &f.ParamsOf(fn.id)[i]
		declared := e.typeOf(f, p.Type)
		if p.Type == 0 {
			declared = e.expectedParameter(fn, i)
		}
		return e.typed(declared, func() set {
			passed := one(value{kind: flowing, sym: fn, index: int32(i)})
			return passed.union(e.givenByLibrary(fn)).union(e.inheritedArgument(fn, i)).union(e.eval(f, p.Default).with(inferred|indirect, 0))
		})
	})
}

// givenByLibrary returns what a library passes to a function literal that it is given:
// a value of its own, unless it is one of ours that it was given too.
func (e *evaluator) givenByLibrary(fn sym) set {
	f := fn.file
	p := f.places[f.declared[fn.id]]
	if p.kind != inExpr || f.Exprs[p.index].Kind != ir.Call || !fn.decl().Is(ir.Anonymous) {
		return nil
	}
	callees := e.callees(call{f, ir.ExprID(p.index)})
	if len(callees) == 0 || callees.any(func(v *value) bool { return v.kind != external }) {
		return nil
	}
	return one(value{kind: foreign, name: callees[0].name + "(…)", flags: loose | inferred})
}

// inheritedArgument returns what the method that fn overrides has for a parameter.
func (e *evaluator) inheritedArgument(fn sym, i int) set {
	f, d := fn.file, fn.decl()
	if !f.rules.Overriding || d.Is(ir.Constructor|ir.Static) || d.Owner != 0 || !fn.isMember() {
		return nil
	}
	self := e.ownInstance(fn.parent()).with(isSuper, 0)
	return e.declaredMember(self, self, fn.name(), callSpace).flatMap(func(base *value) set {
		if base.kind != function || base.file.prelude {
			return nil
		}
		params, own := base.file.ParamsOf(base.id), f.ParamsOf(fn.id)
		if i >= len(params) || params[i].Flags&^ir.Omittable != own[i].Flags&^ir.Omittable {
			return nil
		}
		return e.substitute(e.argument(base.sym, i), environment{bindings: base.env})
	})
}
