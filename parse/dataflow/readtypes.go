package dataflow

import (
	"slices"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// maxTypeDepth bounds the aliases and type arguments that are followed, and maxLineage the ancestors.
const maxTypeDepth, maxLineage = 4, 64

// isEnforcedPlain reports whether what has a type of the file at hand can do no harm.
func (d *reader) isEnforcedPlain(typ ir.ExprID) bool {
	return !d.book.has(flow.IgnoresAnnotations) && d.isPlainType(d.file, typ, 0)
}

// isPlainType reports whether a type is a number's, an enum's or the like, or holds only such.
func (d *reader) isPlainType(f *index.File, typ ir.ExprID, depth int) bool {
	x := f.Exprs[typ]
	arePlain := func(types ...ir.ExprID) bool {
		return len(types) > 0 && !slices.ContainsFunc(types, func(t ir.ExprID) bool { return !d.isPlainType(f, t, depth+1) })
	}
	switch {
	case depth > maxTypeDepth:
		return false
	case x.Kind == ir.Scalar || x.Kind == ir.Integer || x.Kind == ir.String && depth > 0 && !f.Rules.TypesAreValues:
		return true
	case x.Kind == ir.Union || x.Kind == ir.Tuple:
		return arePlain(f.List(x.Items())...)
	case x.Kind == ir.Binary:
		return arePlain(x.X(), x.Y())
	case x.Kind == ir.Apply:
		return arePlain(x.X()) || d.classOf(f, x.X()).File == nil && arePlain(f.List(x.Items())...)
	case x.Kind == ir.Index:
		if y := f.Exprs[x.Y()]; y.Kind == ir.Tuple && y.B != 0 && f.Exprs[f.List(y.Items())[len(f.List(y.Items()))-1]].Kind == ir.Call { // a type with notes on it
			return arePlain(f.List(y.Items())[0])
		}
		return arePlain(x.X()) || arePlain(x.Y())
	case x.Kind != ir.Name && x.Kind != ir.Member && x.Kind != ir.Path && x.Kind != ir.Builtin:
		return false
	}
	class := d.classOf(f, typ)
	if class.File == nil {
		return d.book.isPlain(f.LastName(typ))
	}
	return class.Decl().Kind == ir.Enum && len(class.RecordFields()) == 0 && !hasPayloads(class) || d.isPlainType(class.File, class.Decl().Type, depth+1) ||
		slices.ContainsFunc(d.lineage(class), func(base string) bool { return strings.HasSuffix(base, "Enum") })
}

// hasPayloads reports whether some case of an enum holds values.
func hasPayloads(enum index.Def) bool {
	for id := enum.ID + 1; int(id) < len(enum.File.Decls) && enum.File.Decls[id].Scope >= enum.Decl().Body && enum.File.Encloses(enum.Decl().Body, enum.File.Decls[id].Scope); id++ {
		if enum.File.Decls[id].Kind == ir.Variant && len(enum.File.ParamsOf(id)) > 0 {
			return true
		}
	}
	return false
}

// classOf returns the type of the repository that an expression names, if any.
func (d *reader) classOf(f *index.File, typ ir.ExprID) index.Def {
	for x := f.Exprs[typ]; x.Kind == ir.Apply || x.Kind == ir.Index; x = f.Exprs[typ] {
		typ = x.X()
	}
	if kind := f.Exprs[typ].Kind; kind == ir.Name || kind == ir.Member || kind == ir.Path {
		for _, s := range d.Denotes(index.Expr{File: f, ID: typ}).Items {
			if s.Kind() == index.TypeSymbol {
				return s.Def
			}
		}
	}
	return index.Def{}
}

// definitionOf returns the value of the variable that a name of a type means: `Base = declarative_base()`.
func (d *reader) definitionOf(f *index.File, typ ir.ExprID) (index.Expr, bool) {
	if kind := f.Exprs[typ].Kind; f.Rules.TypesAreValues && (kind == ir.Name || kind == ir.Member) {
		for _, s := range d.Denotes(index.Expr{File: f, ID: typ}).Items {
			if row, ok := s.Bind(); ok {
				return index.Expr{File: s.Def.File, ID: s.Def.File.AllBinds[row].Value}, true
			}
		}
	}
	return index.Expr{}, false
}

// lineage returns the last names of the annotations of a class and its ancestors, and of those ancestors that are a library's.
func (d *reader) lineage(class index.Def) []string {
	names, known := d.lineages[class]
	for seen := []index.Def{class}; !known && len(seen) > 0 && len(names) < maxLineage; seen = seen[1:] {
		f, decl := seen[0].File, seen[0].Decl()
		for _, annotation := range f.List(decl.Decorators) {
			names = append(names, "@"+fw.LastSegment(f.LastName(annotation)))
		}
		for _, base := range f.List(decl.Bases) {
			if f.Exprs[base].Kind == ir.Index {
				base = f.Exprs[base].X()
			}
			if ours := d.classOf(f, base); ours.File != nil {
				seen, names = append(seen, ours), append(names, "")
			} else if value, ok := d.definitionOf(f, base); ok {
				names = append(names, value.File.LastName(value.ID))
			} else {
				names = append(names, fw.LastSegment(f.LastName(base)))
			}
		}
	}
	d.lineages[class] = names
	return names
}

func (d *reader) recordOfClass(class index.Def) record {
	if !hasFields(class) {
		return record{}
	}
	isDeclared := slices.ContainsFunc(d.lineage(class), d.book.merged.Records.Matches)
	if !isDeclared && class.Decl().Kind != ir.Struct && !d.book.has(flow.SavesAnyClass) {
		return record{}
	}
	return record{class.Key(), isDeclared}
}

// recordOf returns the class that an expression is, or is an instance of, if that may be stored.
func (d *reader) recordOf(id ir.ExprID) record {
	return d.recordAmong(d.TypeOf(index.Expr{File: d.file, ID: id}).Items)
}

// recordKeptBy is recordOf for what a query or a repository is of: `Repository<Order>`.
func (d *reader) recordKeptBy(id ir.ExprID) record {
	return d.recordAmong(d.Objects(index.Expr{File: d.file, ID: id}, resolve.Items).Items)
}

func (d *reader) recordAmong(types []resolve.Type) record {
	for _, t := range types {
		if t.Kind == resolve.InstanceType || t.Kind == resolve.ClassType {
			if r := d.recordOfClass(t.Def); r.class != 0 {
				return r
			}
		}
	}
	return record{}
}

// typeNames returns the last segments of the names of an expression's types, and of their ancestors in libraries.
func (d *reader) typeNames(id ir.ExprID) (names []string) {
	for _, t := range d.TypeOf(index.Expr{File: d.file, ID: id}).Items {
		switch t.Kind {
		case resolve.OutsideType:
			names = append(names, fw.Uncalled(fw.LastSegment(t.Name)))
		case resolve.InstanceType:
			names = append(append(names, t.Def.Name()), d.lineage(t.Def)...)
		}
	}
	return names
}

// parameter is one of a function's.
type parameter struct {
	name  string
	label string // the name that an annotation gives it
	flags ir.ParamFlags
	line  uint32
	// holds is what a framework would give it, were the function a handler.
	holds                         flow.Source
	supplier                      uint64 // the key of the function whose result it would be given
	isPlain, isTyped, isAnnotated bool
}

// signature returns a hash of all that callers read of a body.
func (b *body) signature() (h uint64) {
	for _, p := range b.parameters {
		h = index.Mix(index.Mix(h, index.HashOf(p.name)), uint64(p.flags)<<8|uint64(p.holds))
	}
	return h
}

// inputOf returns the input that the parameter at a position is.
func inputOf(position int, flags ir.ParamFlags) int {
	if flags&ir.Receiver != 0 {
		return 0
	}
	return position + 1
}

func (d *reader) parametersOf(function index.Def) (parameters []parameter) {
	f := d.file
	for _, p := range f.ParamsOf(function.ID) {
		line, _ := f.LineCol(p.Pos)
		own := parameter{name: f.Str(p.Name), flags: p.Flags, line: max(line, function.Decl().Span.Line), isPlain: d.isEnforcedPlain(p.Type) || f.Rules.FixedTypes && d.book.merged.Plain.Has(f.Str(p.TypeText)), isTyped: p.Type != 0}
		notes := notesOn(f, p.Type)
		if definition, ok := d.definitionOf(f, p.Type); ok {
			notes = notesOn(definition.File, definition.ID)
		}
		for _, annotation := range d.annotations[annotated{function.ID, p.Name}] {
			if notes = append(notes, fw.LastSegment(f.LastName(annotation))); f.Exprs[annotation].Kind == ir.Call && f.Exprs[annotation].B != 0 {
				own.label = f.KeyText(f.Unnamed(f.List(f.Exprs[annotation].Items())[0]))
				for _, arg := range f.List(f.Exprs[annotation].Items()) {
					if name := f.LastName(arg); d.book.binderOf(name) != nil {
						notes = append(notes, name)
					}
				}
			}
		}
		own.holds, own.isAnnotated = d.heldBy(p, append(notes, f.LastName(p.Default))), len(notes) > 0
		own.supplier = d.supplierOf(p)
		parameters = append(parameters, own)
	}
	return parameters
}

func traitsOf(function index.Def) (traits []string) {
	f := function.File
	if function.ID == 0 || len(f.List(function.Decl().Decorators)) == 0 {
		return nil
	}
	for _, annotation := range slices.Concat(f.List(function.Decl().Decorators), f.List(function.Parent().Decl().Decorators)) {
		name := "@" + fw.LastSegment(f.LastName(annotation))
		if traits = append(traits, name); f.Exprs[annotation].Kind != ir.Call {
			continue
		}
		for _, arg := range f.List(f.Exprs[annotation].Items()) {
			if x := f.Exprs[arg]; x.Kind == ir.Pair {
				traits = append(traits, name+"."+f.KeyText(x.X()), name+"."+f.KeyText(x.X())+"="+f.LastName(x.Y()))
			}
		}
	}
	return append(traits, f.LastName(function.Decl().Type))
}

// annotated is a parameter of a function.
type annotated struct {
	function ir.DeclID
	name     ir.Str
}

// notesOn returns the names of the calls that a type has beside it: `Annotated[User, Depends(login)]`.
func notesOn(f *index.File, typ ir.ExprID) (names []string) {
	if x := f.Exprs[typ]; x.Kind == ir.Index && f.Exprs[x.Y()].Kind == ir.Tuple {
		for _, note := range f.List(f.Exprs[x.Y()].Items()) {
			if f.Exprs[note].Kind == ir.Call {
				names = append(names, f.LastName(note))
			}
		}
	}
	return names
}

// heldBy returns what a framework gives to a parameter with some annotations.
func (d *reader) heldBy(p ir.Param, notes []string) flow.Source {
	f, known := d.file, &d.book.merged
	class, name := d.classOf(f, p.Type), strings.TrimLeft(f.Str(p.Name), "$_")
	types := []string{fw.LastSegment(f.LastName(p.Type))}
	if class.File != nil {
		types = d.lineage(class)
	} else if x := f.Exprs[p.Type]; x.Kind == ir.Index {
		types[0] = f.LastName(x.X())
	}
	written := strings.TrimLeft(f.Str(p.TypeText), "*&")
	switch isUntyped := p.Type == 0 || class.File != nil && class.Decl().Kind == ir.Alias; {
	case d.book.binderOf(notes...) != nil && !d.isEnforcedPlain(p.Type):
		return d.book.binderOf(notes...).Holds
	case p.Flags&ir.Receiver != 0 || class.File == nil && known.Supplied.Has(written):
		return 0
	case slices.ContainsFunc(types, known.Request.Open.Has):
		return flow.TheOpenRequest
	case slices.ContainsFunc(types, known.Request.Types.Has):
		return flow.TheRequest
	case slices.ContainsFunc(notes, func(note string) bool { return known.Supplied.Matches("@" + note) }):
		return 0
	case known.Request.Names.Has(name) && (isUntyped || class.File == nil && !f.Rules.FixedTypes):
		return d.book.requestNamed(name)
	case d.isEnforcedPlain(p.Type), class.File != nil && known.Services.Matches(class.Name()), slices.ContainsFunc(types, known.Supplied.Matches), isUntyped && known.Supplied.Has(name):
		return 0
	case class.File != nil && (d.book.has(flow.InjectsClasses) || class.Decl().Kind == ir.Interface && !d.mayDescribeInput(class)):
		return 0
	case class.File == nil && d.book.has(flow.InjectsClasses) && isCapitalised(types[0]):
		return 0
	case d.isTextType(f, p.Type) && !d.book.has(flow.IgnoresAnnotations):
		return flow.RemoteText
	}
	return flow.RemoteData
}

// mayDescribeInput reports whether an interface may be that of data, or of a wrapper around a request, rather than of a service.
func (d *reader) mayDescribeInput(face index.Def) bool {
	isWrapper := func(name string) bool { return strings.HasSuffix(face.Name(), name) }
	return face.Decl().Is(ir.Structural) && (d.book.has(flow.IgnoresAnnotations) || slices.ContainsFunc(d.book.merged.Request.Types.List(), isWrapper))
}

// isTextType reports whether a type is that of strings, perhaps as an option or with notes on it.
func (d *reader) isTextType(f *index.File, typ ir.ExprID) bool {
	switch x := f.Exprs[typ]; {
	case x.Kind == ir.Union && len(f.List(x.Items())) == 2 && d.isPlainType(f, f.List(x.Items())[1], 0):
		typ = f.List(x.Items())[0]
	case x.Kind == ir.Index && notesOn(f, typ) != nil:
		typ = f.List(f.Exprs[x.Y()].Items())[0]
	case x.Kind == ir.Index:
		typ = x.Y()
	}
	return d.book.merged.Texts.Has(f.LastName(typ))
}
