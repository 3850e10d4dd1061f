package link

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// moduleIDs returns the node id of each input. Those that would collide keep their
// file name whole.
func moduleIDs(inputs []Input, old []*file) []string {
	ids := make([]string, len(inputs))
	if slices.EqualFunc(inputs, old, func(in Input, f *file) bool { return in.Path == f.path }) {
		for i, f := range old {
			ids[i] = f.module
		}
		return ids
	}
	uses := make(map[string]int, len(inputs))
	for i, in := range inputs {
		stem := strings.TrimSuffix(in.Path, path.Ext(in.Path))
		if dir := path.Dir(stem); path.Base(stem) == in.Language.Rules.ModuleFile && dir != "." {
			stem = dir
		}
		ids[i] = dotted.Replace(stem)
		uses[ids[i]]++
	}
	for collided := true; collided; {
		collided = false
		for i, in := range inputs {
			if uses[ids[i]] < 2 {
				continue
			}
			if whole := dotted.Replace(in.Path); ids[i] != whole {
				ids[i], collided = whole, true
				uses[whole]++
			}
		}
	}
	return ids
}

var dotted = strings.NewReplacer(`\`, `\\`, ".", `\.`, ":", `\:`, "/", ".")

var nodeKinds = [...]graph.NodeKind{
	ir.Module: graph.Module, ir.Function: graph.Function, ir.Class: graph.Class, ir.Struct: graph.Struct,
	ir.Interface: graph.Interface, ir.Trait: graph.Trait, ir.Enum: graph.Enum, ir.Namespace: graph.Namespace,
}

var nodeFlags = [...]struct {
	decl ir.DeclFlags
	node graph.NodeFlags
}{
	{ir.Exported, graph.Exported}, {ir.Abstract, graph.Abstract}, {ir.Constructor, graph.Constructor},
	{ir.Getter | ir.Setter, graph.Getter},
}

func (f *file) makeNodes() {
	paths := make([]string, len(f.Decls))
	isTest := make([]bool, len(f.Decls))
	isTest[0] = f.Test || f.Decls[0].Is(ir.Test)
	uses := map[string]int{}
	count := 1
	for i := 1; i < len(f.Decls); i++ {
		s := sym{f, ir.DeclID(i)}
		paths[i] = s.pathBelow(paths[s.parent().id])
		isTest[i] = isTest[s.parent().id] || s.decl().Is(ir.Test)
		if s.decl().IsNode() {
			uses[paths[i]]++
			count++
		}
	}
	nodes := make([]graph.Node, 0, count)
	f.nodeOf = make([]int32, len(f.Decls))
	taken := make(map[string]int, count)
	for i := range f.Decls {
		s := sym{f, ir.DeclID(i)}
		if i > 0 && !s.decl().IsNode() {
			f.nodeOf[i] = f.nodeOf[s.parent().id]
			continue
		}
		n := s.node()
		if isTest[i] {
			n.Flags |= graph.Test
		}
		if i > 0 {
			n.ID = f.module + ":" + paths[i]
			if uses[paths[i]] > 1 && f.rules.Overloading && s.decl().Kind == ir.Function {
				n.ID += s.parameterTypes()
			}
			if taken[n.ID]++; taken[n.ID] > 1 {
				n.ID += "#" + strconv.Itoa(taken[n.ID])
			}
		}
		f.nodeOf[i] = int32(len(nodes))
		nodes = append(nodes, n)
	}
	f.nodes = make([]*graph.Node, len(nodes))
	for i := range nodes {
		f.nodes[i] = &nodes[i]
	}
}

// pathBelow returns the dotted path of s within its module, given its parent's.
func (s sym) pathBelow(parent string) string {
	d := s.decl()
	for _, part := range [...]string{s.file.LastName(d.Owner), s.name()} {
		switch {
		case part == "" || d.Is(ir.Anonymous) && d.Kind == ir.Function && !s.file.prelude:
		case parent == "":
			parent = part
		default:
			parent += s.file.pathSeparator() + part
		}
	}
	return parent
}

func (f *file) pathSeparator() string {
	if f.prelude {
		return f.rules.Separator
	}
	return "."
}

// externalName returns the qualified name of a declaration that has no node.
func (s sym) externalName() string {
	if s.id == 0 {
		if s.file.prelude && s.file.module != ir.GlobalModule {
			return s.file.module
		}
		return ""
	}
	return s.pathBelow(s.parent().externalName())
}

func (s sym) parameterTypes() string {
	var types []string
	for _, p := range s.file.ParamsOf(s.id) {
		text := strings.ReplaceAll(s.file.Str(p.TypeText), " ", "")
		if open, end := strings.IndexByte(text, '<'), strings.LastIndexByte(text, '>'); open >= 0 && end > open {
			text = text[:open] + text[end+1:]
		}
		types = append(types, text)
	}
	return "(" + strings.Join(types, ",") + ")"
}

func (s sym) node() graph.Node {
	f, d := s.file, s.decl()
	n := graph.Node{Name: s.name(), File: f.path, Kind: nodeKinds[d.Kind], Span: graph.Span(d.Span), BodyHash: d.BodyHash}
	if s.id == 0 {
		n.ID, n.Name = f.module, strings.TrimSuffix(path.Base(f.path), path.Ext(f.path))
		if dir := path.Dir(f.path); n.Name == f.rules.ModuleFile && dir != "." {
			n.Name = path.Base(dir)
		}
	}
	if d.Kind == ir.Function {
		n.Complexity = 1 + d.Branches.End - d.Branches.Start
		if s.isMember() {
			n.Kind = graph.Method
		}
	}
	for _, flag := range nodeFlags {
		if d.Is(flag.decl) {
			n.Flags |= flag.node
		}
	}
	if f.Generated {
		n.Flags |= graph.Generated
	}
	n.Describe = s.detail
	return n
}

func (s sym) detail() graph.Detail {
	f, d := s.file, s.decl()
	detail := graph.Detail{Docstring: f.Str(d.Doc)}
	for _, id := range s.declaredIn(f.typeParams) {
		if s.id != 0 {
			detail.TypeParameters = append(detail.TypeParameters, sym{f, id}.name())
		}
	}
	if d.Kind != ir.Function {
		return detail
	}
	detail.ReturnType = f.writtenType(d.Type, d.TypeText)
	params, branches := f.ParamsOf(s.id), f.BranchesOf(s.id)
	detail.Parameters = slices.Grow(detail.Parameters, len(params))
	for _, p := range params {
		detail.Parameters = append(detail.Parameters, graph.Parameter{
			Name: f.Str(p.Name), Type: f.writtenType(p.Type, p.TypeText), Default: f.Str(p.DefaultText),
		})
	}
	detail.Branches = slices.Grow(detail.Branches, len(branches))
	for _, b := range branches {
		detail.Branches = append(detail.Branches, graph.Branch{Span: graph.Span(b.Span), Condition: f.Str(b.Condition)})
	}
	return detail
}

// writtenType describes a type. One that is more than a qualified name with type
// arguments, such as a pointer or a union, is named by its text.
func (f *file) writtenType(id ir.ExprID, written ir.Str) *graph.Type {
	text := f.Str(written)
	if t, ok := f.plainType(id); ok && (text == "" || isPlain(text, t)) {
		return &t
	}
	if text == "" {
		return nil
	}
	return &graph.Type{Name: text}
}

// isPlain reports whether text has no more in it than t.
func isPlain(text string, t graph.Type) bool {
	next := func(word string) bool {
		var found bool
		text, found = strings.CutPrefix(strings.TrimLeft(text, ".:<>[], "), word)
		return found
	}
	var match func(graph.Type) bool
	match = func(t graph.Type) bool {
		return (text == "" || text[0] != '[' || t.Name == "") && next(t.Module) && next(t.Name) &&
			!slices.ContainsFunc(t.GenericArgs, func(arg graph.Type) bool {
				text = strings.TrimPrefix(text, "[")
				return !match(arg)
			})
	}
	return match(t) && (text == "" || len(t.GenericArgs) > 0 && strings.Trim(text, "]>") == "")
}

func (f *file) plainType(id ir.ExprID) (t graph.Type, ok bool) {
	switch x := f.Exprs[id]; x.Kind {
	case ir.Name:
		return graph.Type{Name: f.LastName(id)}, true
	case ir.Member, ir.Path:
		return graph.Type{Name: f.LastName(id), Module: f.spell(x.X())}, true
	case ir.Apply:
		t, ok = f.plainType(x.X())
		for _, item := range f.List(x.Items()) {
			arg, plain := f.plainType(item)
			t.GenericArgs, ok = append(t.GenericArgs, arg), ok && plain
		}
	}
	return t, ok
}

// spell returns a short text for an expression, such as `self.items[].save`.
func (f *file) spell(id ir.ExprID) string { return f.spellPart(id, 5) }

func (f *file) spellPart(id ir.ExprID, room int) string {
	x := f.Exprs[f.Plain(id)]
	switch {
	case x.Kind == ir.Name || x.Kind == ir.Builtin:
		return f.Str(ir.Str(x.A))
	case x.Kind == ir.Self || x.Kind == ir.SelfType:
		return "self"
	case x.Kind == ir.Super:
		return "super"
	case room == 0:
		return "…"
	}
	switch x.Kind {
	case ir.Member:
		return f.spellPart(x.X(), room-1) + "." + f.Str(ir.Str(x.B))
	case ir.Path:
		return f.spellPart(x.X(), room-1) + f.rules.Separator + f.Str(ir.Str(x.B))
	case ir.Call, ir.New:
		return f.spellPart(x.X(), room-1) + "()"
	case ir.Index:
		return f.spellPart(x.X(), room-1) + "[]"
	case ir.Apply, ir.Await, ir.Cast:
		return f.spellPart(x.X(), room-1)
	}
	return "…"
}

// lastSegment returns what follows the last separator of a qualified name.
func lastSegment(name string) string { return name[strings.LastIndexAny(name, "./:\\")+1:] }
