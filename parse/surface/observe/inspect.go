package observe

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// inspect observes a use of a library for its texts as they are written, under no assumption.
func (o *observer) inspect(name string, t term, at place, decorates bool) {
	var args []Arg
	if t.File != nil {
		args = o.inspectItems(t, true)
	}
	if !o.watcher.WantsText(o.language, name, args) {
		return
	}
	d := o.newDraft(Inspected, name, at)
	if d.Args = args; decorates {
		d.Decorated = new(declaredThing(d, at.in))
	}
	o.found.drafts = append(o.found.drafts, *d)
}

// inspectItems describes the arguments of a call, or the items of a list among them.
func (o *observer) inspectItems(list term, withLists bool) (args []Arg) {
	for _, id := range list.arguments() {
		var arg Arg
		if x := list.File.Exprs[id]; x.Kind == ir.Pair {
			arg.Name = list.File.KeyText(x.X())
		}
		switch item := list.part(list.File.Unnamed(id)); {
		case withLists && (item.expr().Kind == ir.Literal || item.expr().Kind == ir.Tuple):
			arg.Things = []Thing{{Kind: ListThing, Items: o.inspectItems(item, false)}}
		case item.expr().Kind == ir.Scalar:
			arg.Things = []Thing{{Kind: OutsideThing, Name: item.File.Str(ir.Str(item.expr().B))}}
		case item.ID != 0 && item.expr().Kind != ir.Declared:
			arg.Things = o.inspectValue(item.Expr)
		}
		args = append(args, arg)
	}
	return args
}

// inspectValue returns the texts of an expression that is known to be a string, and else its libraries' types.
func (o *observer) inspectValue(at index.Expr) (things []Thing) {
	opaque := false
	for _, text := range o.TextOf(at).Items {
		whole := parts{""}
		for _, p := range text {
			if p.Hole.File != nil {
				whole = whole.followedBy(unknownText)
			} else {
				whole = whole.followedBy(parts{p.Constant})
			}
		}
		if whole.isKnown() {
			things = append(things, Thing{Kind: TextThing, Parts: whole})
		} else {
			opaque = true
		}
	}
	if !opaque {
		return things
	}
	for _, v := range o.TypeOf(at).Items {
		switch {
		case v.Kind == resolve.ConstantType && !v.Inferred:
			things = append(things, Thing{Kind: TextThing, Parts: parts{v.Name}})
		case v.Kind != resolve.OutsideType:
		case index.LastSegment(v.Name) == at.File.Rules.String:
			things = append(things, Thing{Kind: TextThing, Parts: unknownText})
		default:
			things = append(things, Thing{Kind: OutsideThing, Name: v.Name})
		}
	}
	return things
}
