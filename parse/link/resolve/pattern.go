package resolve

import (
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// part returns what destructuring gives at a position.
func (e *containers) part(wholes value.Set, i int) value.Set {
	return e.within(wholes, func(v *value.Value) value.Set {
		switch {
		case v.Kind == value.Tuple && i < 0 && -i <= len(v.Args):
			return v.Args[len(v.Args)+i]
		case v.Kind == value.Tuple && i >= 0 && i < len(v.Args):
			return v.Args[i]
		case v.Kind == value.Tuple:
			return nil
		case v.Kind == value.Foreign && e.view.File.Rules.ClosedLibraries: // one of the results of a library's function
			return v.Alone()
		case v.Kind == value.Instance && v.Origin.File != nil && len(v.Args) == 0 && len(e.types.typeParameters(v.Def)) == 1:
			return e.itemAt(v, value.Seal(value.Value{Kind: value.Constant, Flags: value.Numeric, Name: strconv.Itoa(i)}))
		}
		if v.IsOurs() || v.Kind == value.Instance && len(e.view.Member(v.Def, ir.ElemField)) == 0 && v.File.Rules.FixedMembers {
			if fields := e.view.RecordFields(v.Def); i >= 0 && i < len(fields) && len(e.view.Member(v.Def, v.File.Rules.IterateMember)) == 0 {
				return e.members.declaredMember(v, v, fields[i], valueSpace)
			}
		}
		return e.elements(v.Alone())
	})
}

// unwrap returns what awaiting some values gives.
func (e *containers) unwrap(values value.Set) value.Set {
	return values.FlatMap(func(v *value.Value) value.Set {
		if v.Kind == value.Instance && v.File.Prelude {
			if found := e.members.declaredMember(v, v, ir.ValueField, valueSpace); found != nil {
				return e.field(v, ir.ValueField).Like(v)
			}
		}
		if v.Kind == value.Foreign && len(v.Args) > 0 && !v.Is(value.Asked) { // a library's own result or future
			return v.Args[0].Like(v)
		}
		return v.Alone()
	})
}

// payload returns what a pattern binds from a variant or a tuple-like type.
//
//	if let Some(user) = found { user.save() }
func (e *containers) payload(f *index.File, x ir.Expr) value.Set {
	operands := f.List(x.Items())
	name, i := f.KeyText(operands[1]), int(f.Exprs[operands[1]].A)
	subjects := e.types.concrete(e.eval(f, x.X()))
	return e.types.concrete(e.resolve(f, operands[0], callSpace)).FlatMap(func(pattern *value.Value) value.Set {
		if pattern.Kind == value.Class {
			if name == "" {
				name = strconv.Itoa(i)
			}
			return e.members.of(e.types.narrow(subjects, e.types.instances(pattern.Alone())), name, valueSpace)
		}
		if pattern.Kind == value.External && name == "" && i == 0 { // a library's wrapper: `State(app): State<App>`
			return subjects.FlatMap(func(subject *value.Value) value.Set {
				if subject.Kind != value.Foreign || len(subject.Args) != 1 || subject.TypeName() != pattern.TypeName() {
					return nil
				}
				return subject.Args[0].With(value.Inferred, 0)
			})
		}
		if pattern.Kind != value.Function || pattern.Decl().Kind != ir.Variant {
			return nil
		}
		params := pattern.File.ParamsOf(pattern.ID)
		if name != "" {
			i = slices.IndexFunc(params, func(p ir.Param) bool { return pattern.File.Str(p.Name) == name })
		}
		if i < 0 || i >= len(params) {
			return nil
		}
		held := e.types.typeOf(pattern.File, params[i].Type)
		if !held.Any((*value.Value).IsOpen) {
			return held
		}
		return subjects.FlatMap(func(subject *value.Value) value.Set {
			switch {
			case subject.Kind == value.Instance && subject.Def == pattern.Parent():
				return e.types.substitute(held, e.types.environmentOf(subject, subject)).Like(subject)
			case subject.Kind == value.Foreign && len(subject.Args) > 0 && held[0].Def == e.types.typeParameters(pattern.Parent())[0].Def:
				return subject.Args[0]
			case subject.Kind == value.Foreign && !isTypeName(subject.Name):
				return subject.Alone()
			}
			return nil
		})
	})
}
