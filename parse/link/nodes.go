package link

import (
	"path"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

var nodeKinds = [...]graph.NodeKind{
	ir.Module: graph.Module, ir.Function: graph.Function, ir.Class: graph.Class, ir.Struct: graph.Struct,
	ir.Interface: graph.Interface, ir.Trait: graph.Trait, ir.Enum: graph.Enum, ir.Namespace: graph.Namespace, ir.State: graph.StateVariable,
}

var nodeFlags = [...]struct {
	decl ir.DeclFlags
	node graph.NodeFlags
}{
	{ir.Exported, graph.Exported}, {ir.Abstract, graph.Abstract}, {ir.Constructor, graph.Constructor},
	{ir.Getter | ir.Setter, graph.Getter}, {ir.Static, graph.Static},
}

// fileNodes is the nodes of a file: those of its declarations, then any synthetic ones. It is immutable.
type fileNodes struct {
	file     *index.File
	nodes    []graph.Node
	literals []ir.DeclID // those that have a node
	nodeOf   []int32     // by declaration: its own node, or the one around it
}

func nodesOf(f *index.File, labels map[ir.DeclID]string, hooks Hooks) *fileNodes {
	own := &fileNodes{file: f}
	paths := make([]string, len(f.Decls))
	isTest := make([]bool, len(f.Decls))
	isTest[0] = f.Test || f.Decls[0].Is(ir.Test)
	uses := map[string]int{}
	count := 1
	for i := 1; i < len(f.Decls); i++ {
		s := index.Def{File: f, ID: ir.DeclID(i)}
		paths[i] = s.PathBelow(paths[s.Parent().ID])
		isTest[i] = isTest[s.Parent().ID] || s.Decl().Is(ir.Test)
		if s.Decl().IsNode() {
			uses[paths[i]]++
			count++
		}
	}
	nodes := make([]graph.Node, 0, count+len(labels))
	own.nodeOf = make([]int32, len(f.Decls))
	var flagsOf func(index.Def) graph.NodeFlags
	taken := make(map[string]int, count)
	for i := range f.Decls {
		s := index.Def{File: f, ID: ir.DeclID(i)}
		if i > 0 && !s.Decl().IsNode() {
			own.nodeOf[i] = own.nodeOf[s.Parent().ID]
			continue
		}
		n := nodeOf(s)
		if isTest[i] {
			n.Flags |= graph.Test
		} else if hooks != nil && n.Kind.IsCallable() && !n.Is(graph.Exported) {
			if flagsOf == nil {
				flagsOf = hooks(f)
			}
			n.Flags |= flagsOf(s)
		}
		if i > 0 {
			n.ID = f.Module + ":" + paths[i]
			if uses[paths[i]] > 1 && f.Rules.Overloading && s.Decl().Kind == ir.Function {
				n.ID += parameterTypes(s)
			}
			if taken[n.ID]++; taken[n.ID] > 1 {
				n.ID += "#" + strconv.Itoa(taken[n.ID])
			}
		}
		own.nodeOf[i] = int32(len(nodes))
		nodes = append(nodes, n)
	}
	own.nodes = nodes
	own.addSynthetic(labels)
	return own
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

func parameterTypes(s index.Def) string {
	var types []string
	for _, p := range s.File.ParamsOf(s.ID) {
		text := s.File.Str(p.TypeText)
		text = withoutTypeArguments(text)
		text = tightened.Replace(text)
		if label := s.File.Label(p); label != "" {
			text = label + ":" + text
		}
		types = append(types, text)
	}
	return "(" + strings.Join(types, ",") + ")"
}

func nodeOf(s index.Def) graph.Node {
	f, d := s.File, s.Decl()
	n := graph.Node{Name: s.Name(), File: f.Path, Kind: nodeKinds[d.Kind], Span: graph.Span(d.Span), BodyHash: d.BodyHash}
	if s.ID == 0 {
		n.ID, n.Name = f.Module, strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))
		if dir := path.Dir(f.Path); n.Name == f.Rules.ModuleFile && dir != "." {
			n.Name = path.Base(dir)
		}
	}
	if d.Kind == ir.Class && d.Is(ir.Deployed) {
		if n.Kind = graph.Contract; d.Is(ir.Static) {
			n.Kind = graph.Library
		}
	}
	if d.Kind == ir.Function {
		n.Complexity = 1 + d.Branches.End - d.Branches.Start
		if s.IsMember() {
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
	n.Describe = func() graph.Detail { return detail(s) }
	return n
}
