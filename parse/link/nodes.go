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
	{ir.Getter | ir.Setter, graph.Getter}, {ir.Static, graph.Static},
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

func withoutTypeArguments(text string) string {
	var kept []byte
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '<':
			depth++
		case c == '>' && depth > 0 && text[i-1] != '-':
			depth--
		case depth == 0:
			kept = append(kept, c)
		}
	}
	return string(kept)
}

var tightened = strings.NewReplacer(" *", "*", " &", "&", " [", "[", ", ", ",", " ...", "...")

func (s sym) parameterTypes() string {
	var types []string
	for _, p := range s.file.ParamsOf(s.id) {
		text := s.file.Str(p.TypeText)
		text = withoutTypeArguments(text)
		text = tightened.Replace(text)
		if label := s.file.label(p); label != "" {
			text = label + ":" + text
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
