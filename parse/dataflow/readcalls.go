package dataflow

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// call is what the resolver said of a Call or a New. One with no expression only names a function.
type call struct {
	at      ir.ExprID
	site    ir.Span
	targets []target
	models  []*model
	fields  []key     // by argument, the field that it sets in a class with no constructor
	scripts []string  // the paths that it may include
	schema  []rule    // that it validates by
	source  *variable // that it only names: `params`
	repeat  *variable // that stands for it and for the calls of its function that are spelled alike
	record  record    // that it makes, saves or loads, or whose method it is
	method  key

	confidence graph.Confidence
	// isOutside says that it may run something that is not the repository's, or is not known.
	isOutside, isUnknown bool
	constructs           bool // a class of the repository that has no constructor
	builds               bool // it is named like a method that puts its arguments into its receiver
	looksUp              bool // it is named like one that gives a record for its key
	isPlain, isHost      bool
}

// target is a function of the repository that a call may run.
type target struct {
	function uint64
	file     string
	inputs   []int32 // by argument; negative if it goes to none
	// field is what a generated method reads or sets.
	field      key
	constructs bool
}

func targetOf(function index.Def) target {
	t := target{function: function.Key(), file: function.File.Path}
	if field := function.Decl().Field; field != 0 {
		t.field = keyOf(function.File.Str(field)).asDeclared()
	}
	return t
}

// calleeOf returns what a call applies, without its type arguments.
func calleeOf(f *index.File, id ir.ExprID) ir.ExprID {
	for id = f.Plain(f.Exprs[id].X()); f.Exprs[id].Kind == ir.Apply; {
		id = f.Plain(f.Exprs[id].X())
	}
	return id
}

// receiverOf returns the expression that a call is made on, or zero.
func receiverOf(f *index.File, id ir.ExprID) ir.ExprID {
	if callee := f.Exprs[calleeOf(f, id)]; callee.Kind == ir.Member && f.Exprs[id].Kind == ir.Call {
		return callee.X()
	}
	return 0
}

// spellReceiver returns the name of what a chain of calls starts on: `res` for `res.status(404).send()`.
func spellReceiver(f *index.File, id ir.ExprID) string {
	for id = receiverOf(f, id); id != 0; {
		switch x := f.Exprs[f.Plain(id)]; {
		case x.Kind == ir.Await || x.Kind == ir.Cast:
			id = x.X()
		case x.Kind == ir.Call && receiverOf(f, f.Plain(id)) != 0 && f.Exprs[f.Plain(receiverOf(f, f.Plain(id)))].Kind != ir.Self:
			id = receiverOf(f, f.Plain(id))
		case x.Kind == ir.Index && f.LastName(x.X()) != "":
			return f.LastName(x.X())
		case f.LastName(id) != "":
			return f.LastName(id)
		default:
			return "()"
		}
	}
	return ""
}

func (d *reader) readCall(id ir.ExprID) call {
	f, last := d.file, fw.LastSegment(d.file.LastName(id))
	answer := d.Callees(index.Expr{File: f, ID: id})
	c := call{at: id, site: d.sites[id], method: keyOf(last), isUnknown: len(answer.Items) == 0}
	var outside, own []string
	for _, callee := range answer.Items {
		switch {
		case callee.Def.File == nil || callee.Def.File.Prelude || callee.Kind == resolve.SignatureType:
			if c.isOutside = true; callee.Library != "" {
				outside = append(outside, callee.Library)
			}
		case callee.Def.IsTest():
		default:
			own = append(own, nameOf(callee.Def))
			d.addCallee(&c, callee)
		}
	}
	if len(own) > 0 {
		c.confidence = min(answer.Confidence, graph.Inferred)
	}
	if c.models = d.custom.modelsOf(append(own, outside...), f.Spell(calleeOf(f, id))); c.isOutside || c.isUnknown {
		c.models = append(c.models, slices.DeleteFunc(d.modelsOf(id, outside, last), func(m *model) bool {
			return !d.fitsTypes(id, m) || m.isInferred && (m.Sink != 0 && len(own) > 0 || m.reshapesReceiver() && d.isQualified(id, outside))
		})...)
	}
	c.isOutside = c.isOutside && (len(own) == 0 || len(outside) > 0) || c.isUnknown
	if receiver := receiverOf(f, id); c.isOutside {
		c.builds, c.isHost = receiver != 0 && d.book.merged.Builders.Matches(strings.ToLower(last)), d.book.merged.Hosts.Has(last)
		c.looksUp = d.book.merged.Lookups.Matches(strings.ToLower(last))
		c.isPlain = f.Rules.FixedTypes && d.givesPlain(id)
		d.addParticulars(&c, outside)
		if source := d.book.sourceOf(last); source != 0 && receiver == 0 && f.Exprs[id].B == 0 {
			c.source = d.shared(slotOf(source))
		}
	} else if receiver != 0 && slices.ContainsFunc(c.targets, func(t target) bool { return t.field != 0 }) {
		c.record = d.recordOf(receiver)
	}
	return c
}

// modelsOf returns those that fit a call of a library. A type that one of several wildcard imports gives is sought in each.
func (d *reader) modelsOf(id ir.ExprID, names []string, last string) []*model {
	found := d.book.modelsOf(names, last, spellReceiver(d.file, id))
	if len(names) != 1 || !isCapitalised(names[0]) || !d.file.Rules.FixedTypes || slices.ContainsFunc(found, func(m *model) bool { return !m.isInferred }) {
		return found
	}
	var qualified []string
	for _, w := range d.file.Wildcards {
		for _, t := range d.TypeOf(index.Expr{File: d.file, ID: w.From}).Items {
			if t.Kind == resolve.OutsideType {
				qualified = append(qualified, t.Name+d.file.Rules.Separator+names[0])
			}
		}
	}
	return append(slices.DeleteFunc(d.book.modelsOf(qualified, "", ""), func(m *model) bool { // it is too wide to be trusted with cleaning
		return m.Via == "" && m.Sink == 0 && m.Does < flow.Labels
	}), found...)
}

// isQualified reports whether a call has arguments, and is made on the name of a module or a class: `Arrays.stream(names)`.
func (d *reader) isQualified(id ir.ExprID, libraryNames []string) bool {
	f, on := d.file, receiverOf(d.file, id)
	if len(f.List(f.Exprs[id].Items())) == 0 {
		return false
	} else if f.Exprs[on].Kind != ir.Name { // a class with its package
		return f.Rules.FixedTypes && isCapitalised(f.LastName(on)) && slices.Contains(libraryNames, f.Spell(calleeOf(f, id)))
	}
	at, meanings := int(d.ofExpr[on]), d.bodies[d.in].meanings
	return at == 0 || at > len(meanings) || meanings[at-1].at != int32(on)
}

// nameOf returns the id of a declaration's node.
func nameOf(def index.Def) string {
	var below func(index.Def) string
	below = func(def index.Def) string {
		if def.ID == 0 {
			return ""
		}
		return def.PathBelow(below(def.Parent()))
	}
	return def.File.Module + ":" + below(def)
}

func (d *reader) addCallee(c *call, callee resolve.Callee) {
	args := d.file.List(d.file.Exprs[c.at].Items())
	if callee.Kind == resolve.ClassType {
		c.constructs, c.record, c.fields = true, d.recordOfClass(callee.Def), make([]key, len(args))
		for _, a := range callee.Arguments {
			if i := positionOf(d.file, args, a.Expr); i >= 0 && a.Field != "" && !d.goesToLibrary(args[i]) {
				c.fields[i] = keyOf(a.Field).asDeclared()
			}
		}
		return
	}
	t := targetOf(callee.Def)
	t.constructs, t.inputs = callee.Constructs, slices.Repeat([]int32{-1}, len(args))
	for _, a := range callee.Arguments {
		if i, parameters := positionOf(d.file, args, a.Expr), callee.Def.File.ParamsOf(callee.Def.ID); i >= 0 && a.Parameter >= 0 && a.Parameter < len(parameters) {
			t.inputs[i] = int32(inputOf(a.Parameter, parameters[a.Parameter].Flags))
		}
	}
	if c.targets = append(c.targets, t); callee.Constructs {
		c.record = d.recordOf(c.at)
	}
}

// goesToLibrary reports whether an argument of a class with no constructor is named for none of its fields: `Form(data=text)`.
func (d *reader) goesToLibrary(arg ir.ExprID) bool {
	x := d.file.Exprs[arg]
	return x.Kind == ir.Pair && len(d.Denotes(index.Expr{File: d.file, ID: x.X()}).Items) == 0
}

func positionOf(f *index.File, args []ir.ExprID, arg ir.ExprID) int {
	return slices.IndexFunc(args, func(a ir.ExprID) bool { return a == arg || f.Unnamed(a) == arg })
}

func (d *reader) givesPlain(id ir.ExprID) bool {
	types := d.TypeOf(index.Expr{File: d.file, ID: id}).Items
	return len(types) == 1 && types[0].Kind == resolve.OutsideType && d.book.isPlain(types[0].Name)
}

// exprAt returns the receiver of a call, or the argument at a position.
func (d *reader) exprAt(id ir.ExprID, p place) ir.ExprID {
	switch args := d.file.List(d.file.Exprs[id].Items()); {
	case p.position == theReceiver:
		return receiverOf(d.file, id)
	case p.position >= 0 && p.position < len(args):
		return d.file.Unnamed(args[p.position])
	}
	return 0
}

// fitsTypes reports whether a call meets those conditions of a model that are about types.
func (d *reader) fitsTypes(id ir.ExprID, m *model) bool {
	return m.fitsTypes(func(c condition) bool {
		return slices.ContainsFunc(c.at, func(p place) bool { return slices.ContainsFunc(d.typeNames(d.exprAt(id, p)), c.Type.Matches) })
	})
}

// fitsTypes reports whether those of a model's conditions that are about types are met, given which of them hold.
func (m *model) fitsTypes(holds func(condition) bool) bool {
	return !slices.ContainsFunc(m.when, func(c condition) bool { return c.Type != "" && !holds(c) }) &&
		!slices.ContainsFunc(m.unless, func(c condition) bool { return c.Type != "" && holds(c) })
}

// addParticulars asks what the actions of a library's call need to know.
func (d *reader) addParticulars(c *call, names []string) {
	receiver := receiverOf(d.file, c.at)
	for _, m := range c.models {
		switch m.Does {
		case flow.Includes:
			for _, t := range d.TextOf(index.Expr{File: d.file, ID: d.exprAt(c.at, m.from[0])}).Items {
				c.scripts = append(c.scripts, spell(t))
			}
		case flow.Validates:
			for p := m.key[0]; d.exprAt(c.at, p) != 0 && (p.onward || p.position == m.key[0].position); p.position++ {
				c.schema = append(c.schema, d.rulesIn(index.Expr{File: d.file, ID: d.exprAt(c.at, p)}, m, new(maxSchemaParts))...)
			}
		case flow.Saves, flow.Loads:
			for _, p := range m.from {
				if c.record.class == 0 && d.exprAt(c.at, p) != 0 {
					c.record = d.recordOf(d.exprAt(c.at, p))
				}
			}
			for on := receiver; on != 0 && c.record.class == 0; on = d.inner(on) {
				if c.record = d.recordOf(on); c.record.class == 0 && m.Does == flow.Saves {
					c.record = d.recordKeptBy(on)
				}
			}
			if callee := d.file.Exprs[calleeOf(d.file, c.at)]; c.record.class == 0 && callee.Kind == ir.Path {
				c.record = d.recordOf(callee.X())
			}
			if c.record.class == 0 && m.Key == "@" && (len(names) > 0 && !m.isInferred || isCapitalised(d.file.LastName(receiver))) { // it has no class: `client.user.create(…)`
				c.record = record{index.HashOf(d.file.LastName(receiver)), true}
			}
			return
		}
	}
	if args := d.file.Exprs[c.at].Items(); receiver != 0 && !d.file.Rules.FixedMembers && d.file.Rules.SeparateMethodNames && len(d.file.List(args)) <= 1 &&
		!d.book.isKey(d.file.LastName(c.at)) && !isCapitalised(d.file.LastName(receiver)) {
		c.record = d.recordOf(receiver) // an instance's columns are methods that no code declares
	}
}

// inner returns what a member or a method's result was taken from, or zero.
func (d *reader) inner(id ir.ExprID) ir.ExprID {
	switch x := d.file.Exprs[d.file.Plain(id)]; x.Kind {
	case ir.Member, ir.Await:
		return x.X()
	case ir.Call:
		return receiverOf(d.file, d.file.Plain(id))
	}
	return 0
}
