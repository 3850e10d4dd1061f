package gotmpl

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// body lowers a file's own actions, or those of a define.
func (l *lowerer) body(list *parse.ListNode) {
	l.Block()
	l.dot = l.variable(ir.Dot)
	l.root = l.dot
	l.list(list)
	l.Leave()
}

// variable is what the part at hand is given under a name.
func (l *lowerer) variable(name string) ir.ExprID {
	return l.Name(ir.GivenName("", ir.InPart(l.part, name)))
}

func (l *lowerer) descend(n parse.Node) bool {
	if l.depth == maxDepth {
		if !l.tooDeep {
			l.Diagnose(l.span(l.at(n, 1)).Line, "this is nested too deep")
		}
		l.tooDeep = true
		return false
	}
	l.depth++
	return true
}

// at returns some bytes of the source, from where a node starts.
func (l *lowerer) at(n parse.Node, length int) string {
	start := min(int(n.Position()), len(l.src)-1)
	return l.src[start:min(start+length, len(l.src))]
}

func (l *lowerer) list(list *parse.ListNode) {
	if list == nil || !l.descend(list) {
		return
	}
	for _, n := range list.Nodes {
		switch n := n.(type) {
		case *parse.ActionNode:
			l.declare(n.Pipe, l.pipe(n.Pipe))
		case *parse.TemplateNode:
			if value := l.pipe(n.Pipe); value == l.root {
				l.Hint(ir.IncludesTemplate, n.Name, l.part)
			} else {
				l.given.Add(l.Builder, n.Name, ir.Dot, value)
			}
			l.mark(ir.RendersTemplate, n.Name, l.at(n, len(n.Name)+len(`""`)))
		case *parse.IfNode, *parse.RangeNode, *parse.WithNode:
			l.branch(branchOf(n))
		}
	}
	l.depth--
}

func (l *lowerer) branch(n *parse.BranchNode) {
	head, _, _ := strings.Cut(l.at(n, 80), "}}")
	l.Decision(head)
	l.Block()
	outer, value := l.dot, l.pipe(n.Pipe)
	if n.NodeType == parse.NodeRange {
		value = l.Elem(value)
	}
	if n.NodeType != parse.NodeIf {
		l.dot = l.named(value)
	}
	l.declare(n.Pipe, value)
	l.list(n.List)
	l.dot = outer
	l.list(n.ElseList)
	l.Leave()
}

// named binds a value, so that an expression does not grow with each block around it.
func (l *lowerer) named(value ir.ExprID) ir.ExprID {
	name := strings.Repeat(".", l.depth)
	l.Bind(ir.Declare, name, 0, value)
	return l.Name(name)
}

// declare gives a value to the last variable of `$i, $item := …`.
func (l *lowerer) declare(p *parse.PipeNode, value ir.ExprID) {
	l.Eval(value)
	for i, v := range p.Decl {
		if i < len(p.Decl)-1 {
			l.Bind(ir.Declare, v.Ident[0], 0, 0)
		} else if !p.IsAssign {
			l.Bind(ir.Declare, v.Ident[0], 0, value)
		}
	}
}

func (l *lowerer) mark(kind ir.MarkKind, name, written string) {
	l.Mark(kind, l.Current(), l.span(written))
	l.Marks[len(l.Marks)-1].Named = l.String(name)
}

// pipe lowers commands, each of which gets the value of the one before as its last argument.
func (l *lowerer) pipe(p *parse.PipeNode) (value ir.ExprID) {
	if p == nil || !l.descend(p) {
		return 0
	}
	for i, command := range p.Cmds {
		var args []ir.ExprID
		for _, arg := range command.Args[1:] {
			args = append(args, l.operand(arg, nil))
		}
		if i > 0 {
			args = append(args, value)
		}
		value = l.operand(command.Args[0], args)
	}
	l.depth--
	return value
}

var builtins = strings.Fields("and call html index slice js len not or print printf println urlquery eq ge gt le lt ne")

func (l *lowerer) operand(n parse.Node, args []ir.ExprID) ir.ExprID {
	switch n := n.(type) {
	case *parse.DotNode:
		return l.dot
	case *parse.PipeNode:
		return l.pipe(n)
	case *parse.FieldNode:
		return l.chain(l.dot, n.Ident, int(n.Pos), min(1, len(n.Ident)-1), args)
	case *parse.ChainNode:
		return l.chain(l.operand(n.Node, nil), n.Field, int(n.Pos), 0, args)
	case *parse.VariableNode:
		if n.Ident[0] == "$" {
			return l.chain(l.root, n.Ident[1:], int(n.Pos), 0, args)
		}
		return l.chain(l.Name(n.Ident[0]), n.Ident[1:], int(n.Pos), 0, args)
	case *parse.IdentifierNode:
		return l.function(n, args)
	}
	return 0
}

func (l *lowerer) function(n *parse.IdentifierNode, args []ir.ExprID) ir.ExprID {
	written := l.at(n, len(n.Ident))
	switch l.Namesake(written); {
	case !slices.Contains(builtins, n.Ident):
		l.mark(ir.CallsGlobal, n.Ident, written)
	case len(args) == 0:
	case n.Ident == "index":
		return l.Index(args[0], 0)
	case n.Ident == "slice":
		return args[0]
	case n.Ident == "and", n.Ident == "or":
		return l.Union(args...)
	case n.Ident == "call":
		return l.Site(ir.ImpliedSite, l.Call(args[0], args[1:]...), l.span(written))
	}
	return 0
}

// chain lowers `.A.B`, of which each name is a field, a key or a method. The parser's offset is that of the dot before one of them.
func (l *lowerer) chain(x ir.ExprID, names []string, offset, placed int, args []ir.ExprID) ir.ExprID {
	for _, name := range names[:placed] {
		offset -= len(name) + 1
	}
	for i, name := range names[:min(len(names), maxDepth)] {
		if end := offset + 1 + len(name); offset >= 0 && end <= len(l.src) && l.src[offset+1:end] == name {
			name = l.src[offset+1 : end]
		}
		member, at := l.Member(x, name), l.span(name)
		if offset += 1 + len(name); at.Line == 0 {
			return 0
		} else if i == len(names)-1 && len(args) > 0 {
			return l.Site(ir.CallSite, l.Call(member, args...), at)
		}
		values := []ir.ExprID{member, l.Site(ir.ImpliedSite, l.Call(member), at)}
		if x == l.root {
			values = append(values, l.variable(name))
		}
		x = l.Union(values...)
	}
	return x
}
