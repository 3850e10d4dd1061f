package resolve

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Raise is a type that a declaration raises.
type Raise struct {
	From ir.DeclID
	Name string
	// Types are the type itself, then its ancestors. There are none if only its Name is known.
	Types []Target
}

// raise notes the types of a raised value. If none is known, a name that looks like a type's
// stands for one: `raise Missing(key)`.
func (e *tasks) raise(from ir.DeclID, id ir.ExprID) {
	f := e.view.File
	if x := f.Exprs[id]; f.Stateful && (x.Kind == ir.Name || x.Kind == ir.Member) { // an error that is only a name
		e.found.Raises = append(e.found.Raises, Raise{From: from, Name: f.LastName(id)})
		return
	}
	for _, v := range e.types.concrete(e.eval(f, id)).FlatMap(e.widen).FlatMap(e.calls.instancesOrSelf) {
		if v.Kind != value.Instance && (v.Kind != value.Foreign || strings.HasSuffix(v.Name, ")")) || v.IsBuiltin(f.Rules.Null) || v.TypeName() == "" {
			continue
		}
		types := v.Alone()
		if v.Kind == value.Instance {
			types = e.types.ancestry(v.Def).Filter(func(a *value.Value) bool { return a.Kind != value.Module })
		}
		raised := Raise{From: from, Name: v.TypeName()}
		for _, t := range types {
			if t.IsOutside() {
				raised.Types = append(raised.Types, Target{Kind: ExternalTarget, Name: t.QualifiedName()})
			} else {
				raised.Types = append(raised.Types, Target{Def: t.Def})
			}
		}
		e.found.Raises = append(e.found.Raises, raised)
	}
	if len(e.found.Raises) > 0 {
		return
	}
	if name := f.LastName(id); isTypeName(name) && !f.Rules.CapitalisedMembers {
		e.found.Raises = append(e.found.Raises, Raise{From: from, Name: name})
	} else if f.Rules.RaiseName != "" {
		e.found.Raises = append(e.found.Raises, Raise{From: from, Name: f.Rules.RaiseName})
	}
}
