package link

import (
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// part returns what destructuring gives at a position.
func (e *evaluator) part(wholes set, i int) set {
	return e.within(wholes, func(v *value) set {
		switch {
		case v.kind == tuple && i < 0 && -i <= len(v.args):
			return v.args[len(v.args)+i]
		case v.kind == tuple && i >= 0 && i < len(v.args):
			return v.args[i]
		case v.kind == tuple:
			return nil
		case v.kind == foreign && e.pass.file.rules.ClosedLibraries: // one of the results of a library's function
			return set{v}
		case v.kind == instance && v.origin.file != nil && len(v.args) == 0 && len(e.typeParameters(v.sym)) == 1:
			return e.itemAt(v, seal(value{kind: constant, flags: numeric, name: strconv.Itoa(i)}))
		}
		if v.isOurs() || v.kind == instance && len(v.file.bound(v.decl().Body, ir.ElemField)) == 0 && v.file.rules.StaticTypes {
			if fields := v.recordFields(); i >= 0 && i < len(fields) && len(v.file.bound(v.decl().Body, v.file.rules.IterateMember)) == 0 {
				return e.declaredMember(v, v, fields[i], valueSpace)
			}
		}
		return e.elements(set{v})
	})
}

// recordFields returns the names of the fields that a type declares with a type, in order.
func (s sym) recordFields() []string {
	var names []string
	for _, en := range inScope(s.file.members, s.decl().Body) {
		if b := &s.file.binds[en.bind]; b.Kind != ir.Define && b.Type != 0 && int(en.bind) < len(s.file.Binds) {
			names = append(names, s.file.Str(b.Name))
		}
	}
	return names
}

// unwrap returns what awaiting some values gives.
func (e *evaluator) unwrap(values set) set {
	return values.flatMap(func(v *value) set {
		if v.kind == instance && v.file.prelude {
			if found := e.declaredMember(v, v, ir.ValueField, valueSpace); found != nil {
				return e.field(v, ir.ValueField).like(v)
			}
		}
		if v.kind == foreign && len(v.args) > 0 { // a library's own result or future
			return v.args[0].like(v)
		}
		return set{v}
	})
}

// payload returns what a pattern binds from a variant or a tuple-like type.
func (e *evaluator) payload(f *file, x ir.Expr) set {
	operands := f.List(x.Items())
	name, i := f.keyText(operands[1]), int(f.Exprs[operands[1]].A)
	subjects := e.concrete(e.eval(f, x.X()))
	return e.concrete(e.resolve(f, operands[0], callSpace)).flatMap(func(pattern *value) set {
		if pattern.kind == class {
			if name == "" {
				name = strconv.Itoa(i)
			}
			return e.members(e.narrow(subjects, e.instances(set{pattern})), name, valueSpace)
		}
		if pattern.kind != function || pattern.decl().Kind != ir.Variant {
			return nil
		}
		params := pattern.file.ParamsOf(pattern.id)
		if name != "" {
			i = slices.IndexFunc(params, func(p ir.Param) bool { return pattern.file.Str(p.Name) == name })
		}
		if i < 0 || i >= len(params) {
			return nil
		}
		held := e.typeOf(pattern.file, params[i].Type)
		if !held.any((*value).isOpen) {
			return held
		}
		return subjects.flatMap(func(subject *value) set {
			switch {
			case subject.kind == instance && subject.sym == pattern.parent():
				return e.substitute(held, e.environmentOf(subject, subject)).like(subject)
			case subject.kind == foreign && len(subject.args) > 0 && held[0].sym == e.typeParameters(pattern.parent())[0].sym:
				return subject.args[0]
			case subject.kind == foreign && !isTypeName(subject.name):
				return set{subject}
			}
			return nil
		})
	})
}
