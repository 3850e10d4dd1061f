package solidity

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// head is what lies between the name of a function and its body.
type head struct {
	parameters, results    []variable
	invocations            []*node // of modifiers, and of the constructors of bases
	visibility, mutability string
	overrides              bool
}

// body is what holds for the code of one function.
type body struct {
	results    []string // their names, if they have any
	isReadOnly bool
	isModifier bool
	refers     bool // it has a parameter that refers to storage
	effects    []ir.ExprID
	assembly   assembly
}

func isQualifier(w string) bool {
	return slices.Contains([]string{"public", "external", "internal", "private", "pure", "view", "constant", "payable", "virtual", "override"}, w)
}

func (l *lowerer) head() (h head) {
	h.parameters = l.variables()
	for l.isWord(0) && !l.is("function") && !l.is("modifier") && !l.is("event") {
		switch w := l.peek(0); {
		case l.take("returns"):
			h.results = l.variables()
		case !isQualifier(w):
			h.invocations = append(h.invocations, l.invocation())
		case l.take("override"):
			h.overrides = true
			l.overridden()
		case l.take("virtual"):
		case l.take("constant"):
			h.mutability = "view"
		case w == "pure" || w == "view" || w == "payable":
			h.mutability = l.word()
		default:
			h.visibility = l.word()
		}
	}
	return h
}

// overridden reads the bases in `override(A, B)`.
func (l *lowerer) overridden() {
	if l.is("(") {
		l.each(func() { l.Cast(0, l.typ(l.qualified())) })
	}
}

func (h *head) readOnly() ir.DeclFlags {
	if h.mutability == "view" || h.mutability == "pure" {
		return ir.ReadOnly
	}
	return 0
}

// function lowers a function of any kind, or a modifier.
func (l *lowerer) function() {
	first := l.at
	keyword := l.word()
	at, name := first, keyword
	if keyword == "function" || keyword == "modifier" {
		at = l.at
		name = cmp.Or(l.word(), "fallback")
	}
	h, decl := l.head(), l.declaration(ir.Function, first, name)
	inContract := l.owner.keyword == "contract"
	switch decl.Flags = h.readOnly(); {
	case keyword == "constructor" || inContract && keyword == "function" && name == l.owner.name:
		decl.Flags |= ir.Constructor | ir.Unbound
	case keyword == "modifier" || l.owner.keyword == "" || l.owner.keyword == "struct" || h.visibility == "internal":
	case h.visibility == "private":
		decl.Flags |= ir.Internal
	default:
		decl.Flags |= ir.Exported
	}
	if l.owner.keyword == "library" {
		decl.Flags |= ir.Static | ir.Final
	}
	if !l.is("{") {
		decl.Flags |= ir.Abstract
	}
	if h.overrides {
		decl.Flags |= ir.Overrides
	}
	for _, result := range h.results {
		decl.Flags |= result.pointer()
	}
	d := l.Open(decl)
	l.body = body{isReadOnly: decl.Is(ir.ReadOnly), isModifier: keyword == "modifier"}
	l.signature(d, &h)
	l.body.refers = slices.ContainsFunc(h.parameters, func(p variable) bool { return p.pointer() != 0 })
	for _, result := range h.results {
		if result.name != "" && !decl.Is(ir.Abstract) {
			l.body.results = append(l.body.results, result.name)
		}
	}
	l.invoke(d, h.invocations)
	if l.is("{") {
		if l.enclosed(l.statements); l.body.results != nil {
			l.Return(l.namedResults())
		}
	} else {
		l.finish()
	}
	l.Decl(d).Effects = l.List(l.body.effects...)
	l.body = body{}
	l.Leave()
	if l.conclude(d, first, at); decl.Is(ir.Exported) && !decl.Is(ir.Abstract) {
		l.Qualify(ir.Visibility, d, cmp.Or(h.visibility, "public"))
		l.Qualify(ir.Mutability, d, cmp.Or(h.mutability, "nonpayable"))
	}
}

// signature gives the open function its parameters and results.
func (l *lowerer) signature(d ir.DeclID, h *head) {
	l.parameters(h.parameters)
	var types []ir.ExprID
	for _, result := range h.results {
		if types = append(types, l.typ(result.typ)); result.name != "" {
			l.Bind(ir.Declare, result.name, types[len(types)-1], 0).Flags = result.pointer()
		}
	}
	if len(types) == 0 {
		return
	}
	text := l.written(h.results[0])
	if len(types) > 1 {
		for _, result := range h.results[1:min(len(types), maxSpelled)] {
			text += ", " + l.written(result)
		}
		text = "(" + text + ")"
	}
	typ, written := l.oneOrTuple(types), l.Excerpt(text)
	l.Decl(d).Type, l.Decl(d).TypeText = typ, written
}

// maxSpelled is more results than an excerpt has room for.
const maxSpelled = 64

func (l *lowerer) parameters(list []variable) {
	for _, v := range list {
		l.Param(ir.Param{Name: l.Str(v.name), Pos: l.PosOf(v.name), Type: l.typ(v.typ), TypeText: l.Excerpt(l.written(v))})
		if v.name != "" {
			l.Binds[len(l.Binds)-1].Flags = v.pointer()
		}
	}
}

// namedResults returns the value that a function has without saying so. It is written nowhere.
func (l *lowerer) namedResults() ir.ExprID {
	names := make([]ir.ExprID, min(len(l.body.results), maxSpelled))
	for i := range names {
		names[i] = l.Place(l.Name(l.body.results[i]), "")
	}
	return l.oneOrTuple(names)
}

// invoke runs the modifiers of the open function, and the constructors of the bases that it names.
func (l *lowerer) invoke(d ir.DeclID, invocations []*node) {
	var modifiers []ir.ExprID
	for _, n := range invocations {
		if n.form != callForm {
			n = &node{form: callForm, x: n, first: n.first, last: n.last}
		}
		if l.Decl(d).Is(ir.Constructor) && l.isBase(l.tokens[n.x.at].text) {
			l.Eval(l.construct(n.x, n))
		} else {
			modifiers = append(modifiers, l.plainCall(n.x, n))
			l.Eval(modifiers[len(modifiers)-1])
		}
	}
	l.Decl(d).Decorators = l.List(modifiers...)
}

// isBase tells a base from a modifier. One that this contract does not name is known by its capital.
func (l *lowerer) isBase(name string) bool {
	_, isModifier := slices.BinarySearch(l.owner.modifiers, name)
	return !isModifier && (name[0] >= 'A' && name[0] <= 'Z' || slices.Contains(l.owner.bases[:min(len(l.owner.bases), maxSpelled)], name))
}
