package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// This file says what a name denotes under Rules.TextualInclusion, where a macro takes the place
// of whatever has its name, and where one thing may be declared in several files.

// preprocessed returns what a Name or a Member denotes, given what it would without macros.
func (e *Evaluator) preprocessed(f *index.File, id ir.ExprID, found value.Set) value.Set {
	x, name := f.Exprs[id], f.LastName(id)
	if macro := macroAround(f, f.ScopeOf(id)); macro.File != nil {
		if parameter := parameterNamed(macro, untagged(name)); parameter != nil { // also after a dot, or as a tag
			return parameter
		}
	}
	if x.Kind == ir.Member {
		return e.expandedMember(f, id, found)
	}
	if field, ok := e.memberArgument(f, id); ok {
		return field
	}
	isLocal := func(v *value.Value) bool { return v.Kind == value.Variable && v.Decl().Kind == ir.Function }
	if own := e.resolve(f, id, symbolSpace); own.Any(isLocal) && !f.RoleOf(id).IsType {
		return own
	}
	if own := ownInitializer(f, id); own != nil {
		return own
	}
	if macros := e.macros(f, untagged(name)); macros != nil { // what it expands to is used where it is defined, unless that is a function
		return macros.Union(found.Filter(func(v *value.Value) bool {
			return v.Kind == value.Function || v.Kind == value.Class && v.Def.Name() == name && !v.Decl().Is(ir.Anonymous) || isGlobal(v) && nameOf(v) == name
		}))
	}
	if found.Any(isGlobal) {
		return e.declarations(f, ir.ScopeID(x.B), name, found)
	}
	return e.withTags(found)
}

// expandedMember is preprocessed for a Member.
func (e *Evaluator) expandedMember(f *index.File, id ir.ExprID, found value.Set) value.Set {
	name, through := f.LastName(id), expansion{Evaluator: e, site: f}
	receivers := through.valueOf(f, f.Exprs[id].X(), nil)
	if !f.Rules.Overloading || len(found) == 0 {
		found = through.fields(receivers, name, symbolSpace)
	}
	if found.Any(isInside) {
		return found
	} else if macros := e.macros(f, name); macros != nil {
		return macros
	}
	isOfLibrary := func(v *value.Value) bool { // a type that nothing of ours declares, or a member of one
		for v.Kind == value.External && v.Recv != nil {
			v = v.Recv
		}
		return v.Kind == value.Foreign && !strings.Contains(v.Name, "()")
	}
	if !f.Rules.Overloading && len(receivers) > 0 && len(receivers.Filter(isOfLibrary)) == len(receivers) && macroAround(f, f.ScopeOf(id)).File == nil {
		return outside(name)
	}
	return found
}

// untagged returns a name without the keyword that a tag is bound with: `struct node`.
func untagged(name string) string { return name[strings.IndexByte(name, ' ')+1:] }

// ownInitializer returns the local variable that a Name means within the value that it is declared with.
//
//	struct job *job = malloc(sizeof *job);
func ownInitializer(f *index.File, id ir.ExprID) value.Set {
	x, at := f.Exprs[id], f.Positions[id]
	entries := index.InScope(f.Named(ir.Str(x.A)), ir.ScopeID(x.B))
	next, _ := slices.BinarySearchFunc(entries, id+1, func(en index.Entry, id ir.ExprID) int { return cmp.Compare(f.AllBinds[en.Bind].At, id) })
	if next == len(entries) || !f.IsLocal(ir.ScopeID(x.B)) {
		return nil
	}
	if b := &f.AllBinds[entries[next].Bind]; b.Kind != ir.Declare || b.Pos > at {
		return nil
	}
	return value.One(value.Value{Kind: value.Variable, Def: index.Def{File: f, ID: f.Scopes[x.B].Decl}, Position: entries[next].Bind})
}

func macroAround(f *index.File, scope ir.ScopeID) index.Def {
	if d := (index.Def{File: f, ID: f.NodeAround(scope)}); d.Decl().Is(ir.Macro) {
		return d
	}
	return index.Def{}
}

func nameOf(variable *value.Value) string {
	return variable.File.Str(variable.File.AllBinds[variable.Position].Name)
}

// isGlobal reports whether v is a variable that other files can declare too.
func isGlobal(v *value.Value) bool {
	return v.Kind == value.Variable && v.ID == 0 && v.File.AllBinds[v.Position].Flags&ir.Internal == 0
}

// inSight returns the files whose top-level binds of a name a file sees.
func (e *names) inSight(f *index.File, name string) []*index.File {
	files := slices.Clip(e.view.IncludedBinders(f, name))
	if len(e.view.Bound(f, 0, name)) > 0 {
		return append(files, f)
	} else if len(files) == 0 {
		files, _ = e.boundAround(f, name)
	}
	return files
}

// topVariables returns the first bind of a name at the top of each file that passes a test.
func (e *names) topVariables(files []*index.File, name string, keep func(*ir.Bind) bool) (found value.Set) {
	for _, f := range files {
		e.view.Touch(f)
		entries := e.view.Bound(f, 0, name)
		if i := slices.IndexFunc(entries, func(en index.Entry) bool { return keep(&f.AllBinds[en.Bind]) }); i >= 0 {
			found = found.Add(value.Seal(value.Value{Kind: value.Variable, Def: index.Def{File: f}, Position: entries[i].Bind}))
		}
	}
	return found
}

// macros returns the macros without parameters that a file sees under a name, in any build.
func (e *Evaluator) macros(f *index.File, name string) value.Set {
	return e.names.topVariables(e.names.inSight(f, name), name, func(b *ir.Bind) bool { return b.Kind != ir.Define && b.Flags&ir.Macro != 0 })
}

// declarations returns each declaration of a global variable that a use sees, and its definition.
//
//	extern int verbose;  // log.h
//	int verbose = 1;     // log.c
func (e *Evaluator) declarations(f *index.File, scope ir.ScopeID, name string, found value.Set) value.Set {
	if !found.Any(func(v *value.Value) bool { return isGlobal(v) && nameOf(v) == name }) {
		return found
	}
	isShared := func(b *ir.Bind) bool { return b.Kind == ir.Declare && b.Flags&ir.Internal == 0 }
	defines := func(b *ir.Bind) bool { return isShared(b) && b.Flags&ir.Weak == 0 }
	files := e.names.inSight(f, name)
	seen := e.names.topVariables(files, name, isShared)
	switch {
	case seen == nil && (scope == 0 || macroAround(f, scope).File != nil): // it is whatever has that name where the macro is used
		return nil
	case e.names.topVariables(files, name, defines) != nil:
		return seen
	}
	_, binders := e.view.Binders(f.Unit, name)
	defined := e.names.topVariables(binders, name, defines).Filter(func(v *value.Value) bool { return v.File.Sees(f) })
	defined = value.Preferring(defined, func(v *value.Value) bool {
		return slices.ContainsFunc(files, func(header *index.File) bool { return e.view.Includes(v.File, header) })
	})
	best := 0
	for _, v := range defined {
		best = max(best, index.SharedFolders(v.File.Path, f.Path))
	}
	return seen.Union(defined.Filter(func(v *value.Value) bool {
		return v.File.IsForSomeBuilds() || index.SharedFolders(v.File.Path, f.Path) == best
	}))
}

// withTags adds the types that some aliases only repeat the names of.
//
//	typedef struct node node;
func (e *Evaluator) withTags(found value.Set) value.Set {
	for _, v := range found {
		if v.Kind == value.Class && v.Decl().Kind == ir.Alias && v.Decl().Is(ir.Weak) {
			found = slices.Clip(found).Union(e.resolve(v.File, v.Decl().Type, typeSpace).Filter(isInside))
		}
	}
	return found
}

// memberArgument returns the field that a Name means as an argument of a macro, if that takes it for one.
//
//	#define OWNER(p, type, member) ((type *)((char *)(p) - offsetof(type, member)))
//	OWNER(next, struct job, link)  // job.link
func (e *Evaluator) memberArgument(f *index.File, id ir.ExprID) (value.Set, bool) {
	owners, ok := (&expansion{Evaluator: e, site: f}).owners(f, id, nil)
	return e.members.of(owners, f.LastName(id), symbolSpace), ok
}
