package observe

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// A base class may make a library's object for each instance. To the resolver that is one object,
// so each class that inherits it is given an identity of its own here.
//
//	class Controller { router = Router() }
//	class Tags extends Controller { constructor() { super(); this.router.get("/", list) } }
//	app.use("/tags", new Tags().router)

// separateHeirs gives those identities to the receiver and the arguments of a use.
func (o *observer) separateHeirs(d *draft, call term, in index.Def) {
	callee := call.part(call.File.Plain(call.expr().X()))
	if kind := callee.expr().Kind; len(d.Receivers) == 1 && (kind == ir.Member || kind == ir.Index) {
		line := o.heirsHolding(callee.part(callee.expr().X()), d.Receivers[0])
		if len(line) > 1 || len(line) == 1 && in.Decl().Is(ir.Constructor) {
			d.Inherited, d.Receivers = d.Receivers[0], []value.Identity{ownedBy(line[0], d.Receivers[0])}
		}
	}
	for i, id := range call.arguments() {
		things := d.Args[i].Things
		if len(things) != 1 || things[0].Kind != OutsideThing || things[0].Identity == 0 {
			continue
		}
		if line := o.heirsHolding(call.part(call.File.Unnamed(id)), things[0].Identity); len(line) > 1 {
			d.Args[i].Things = slices.Repeat(things, len(line))
			for j, class := range line {
				d.Args[i].Things[j].Identity = ownedBy(class, things[0].Identity)
			}
		}
	}
}

func ownedBy(class index.Def, object value.Identity) value.Identity {
	return value.Identity(index.Mix(uint64(object), class.Key()))
}

// heirsHolding returns, for a term such as `x.router` or `x.getRouter()`, the class of x and its
// ancestors up to the one that makes the object. If none does, it returns nil.
func (o *observer) heirsHolding(t term, object value.Identity) (line []index.Def) {
	if t = o.followed(t, 0); t.expr().Kind == ir.Call {
		t = t.part(t.File.Plain(t.expr().X()))
	}
	if t.expr().Kind != ir.Member {
		return nil
	}
	holder := t.part(t.File.Plain(t.expr().X()))
	if receiver, ok := t.self(); ok && holder.expr().Kind == ir.Self {
		holder = receiver
	}
	types := o.typeOf(holder).Items
	if len(types) != 1 || types[0].Kind != resolve.InstanceType {
		return nil
	}
	for class := types[0].Def; class.File != nil && len(line) < maxSteps; class = o.baseOf(class) {
		if line = append(line, class); o.madeBy(class)[object] {
			return line
		}
	}
	return nil
}

// madeBy returns the identities of the calls whose results a class keeps in its fields.
func (o *observer) madeBy(class index.Def) map[value.Identity]bool {
	if o.made[class] != nil {
		return o.made[class]
	} else if o.made == nil {
		o.made = map[index.Def]map[value.Identity]bool{}
	}
	f, made := class.File, map[value.Identity]bool{}
	for _, en := range index.InScope(f.Members, class.Decl().Body) {
		if b := &f.AllBinds[en.Bind]; b.Flags&ir.Static == 0 {
			made[resolve.IdentityOf(index.Expr{File: f, ID: f.Plain(b.Value)})] = true
		}
	}
	o.made[class] = made
	return made
}

// calleesOf is Callees, with the method of a library's object that a known text chooses: `router[row.method](…)`.
func (o *observer) calleesOf(call term) (callees []resolve.Callee) {
	callee := call.part(call.File.Plain(call.expr().X()))
	if callee.expr().Kind != ir.Index || call.assumed == nil {
		return o.Callees(call.Expr).Items
	}
	names, _ := o.texts(callee.part(callee.expr().Y()), 0)
	if len(names) != 1 || len(names[0]) != 1 {
		return nil
	}
	for _, v := range o.typeOf(callee.part(callee.expr().X())).Items {
		if v.Identity != 0 && v.Kind == resolve.OutsideType {
			callees = append(callees, resolve.Callee{Library: v.Name + call.File.Rules.Separator + names[0][0], Receiver: v.Identity})
		}
	}
	return callees
}

// chosenByRows observes such a call once for each row of a table that feeds it, and reports whether one does.
func (o *observer) chosenByRows(call term, at place) (found bool) {
	if f := call.File; f.Exprs[f.Plain(call.expr().X())].Kind == ir.Index && len(call.arguments()) > 1 && !f.Rules.FixedMembers && !at.in.IsTest() {
		for _, assumed := range o.rows(call) {
			o.use(o.calleesOf(term{call.Expr, assumed}), term{call.Expr, assumed}, at, false)
			found = true
		}
		o.cut, o.steps, o.described = 0, 0, 0
	}
	return found
}
