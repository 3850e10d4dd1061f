package dataflow

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// entry is a way in which input arrives at some functions.
type entry struct {
	graph.Entrypoint
	// Functions are its handlers, then those of its middleware.
	functions []*function
	handlers  int
}

func isLocal(e graph.Entrypoint) bool {
	return e.Trust == graph.TrustedInternal || e.Kind == "user_input" && !e.Configured
}

func (e *entry) origin() graph.Origin {
	if isLocal(e.Entrypoint) {
		return graph.Local
	}
	return graph.Remote
}

// maxLocalFunctions is the most that only entrypoints with local input lead to, if they are to be examined for stored data.
const maxLocalFunctions = 10_000

// withoutLargeCommands leaves out the entrypoints whose input is local, if they lead to too much code of their own.
func (p *program) withoutLargeCommands(surface []graph.Entrypoint) (kept, leftOut []graph.Entrypoint) {
	g, isReached := p.graph, map[graph.NodeID]bool{}
	reach := func(from []graph.Entrypoint) (count int) {
		var stack []graph.NodeID
		for _, e := range from {
			stack = append(stack, e.Node)
		}
		for len(stack) > 0 {
			n := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; isReached[n] || g.Node(n).Is(graph.Test) {
				continue
			}
			isReached[n], count = true, count+index.OneIf(g.Node(n).File != "")
			for e := range g.Out(n) {
				if e.Kind == graph.Calls && e.Confidence != graph.Uncertain {
					stack = append(stack, e.To)
				}
			}
			if overriders := p.overridersOf(n); !p.isTooWide(overriders) {
				stack = append(stack, overriders...)
			}
		}
		return count
	}
	kept = slices.DeleteFunc(slices.Clone(surface), isLocal)
	leftOut = slices.DeleteFunc(slices.Clone(surface), func(e graph.Entrypoint) bool { return !isLocal(e) })
	if reach(kept); reach(leftOut) <= maxLocalFunctions {
		return surface, nil
	}
	return kept, leftOut
}

// addEntry finds the functions of an entrypoint, all of whose callees are connected.
func (p *program) addEntry(e graph.Entrypoint) {
	at := p.functionAt(e.Node)
	made := entry{Entrypoint: e, functions: p.handlersIn(p.literalAt(at, e), 0)}
	made.handlers = len(made.functions)
	var middleware []*function
	if at != nil {
		middleware = at.middleware
	}
	for _, n := range p.middlewareBeforeLibrary(e) {
		middleware = append(middleware, p.functionAt(n))
	}
	for _, each := range middleware {
		made.functions = append(made.functions, p.handlersIn(each, 0)...)
	}
	for i, f := range made.functions {
		f.isRegistered, f.mayHandle = true, f.mayHandle || i < made.handlers
	}
	p.entries = append(p.entries, made)
}

// middlewareBeforeLibrary returns that of an entrypoint whose handler is a library's, from which no edge leads to it.
func (p *program) middlewareBeforeLibrary(e graph.Entrypoint) (found []graph.NodeID) {
	for i := 0; i < len(e.Middleware) && p.graph.Node(e.Node).File == ""; i++ {
		found = append(found, p.graph.WithID(e.Middleware[i])...)
	}
	return found
}

// literalAt returns the function literal that is registered as an entrypoint, if that has only the node of the function around it. Else it returns that.
func (p *program) literalAt(around *function, e graph.Entrypoint) *function {
	if around == nil || e.File != around.def.File.Path {
		return around
	}
	within := p.files[e.File].within
	for queue := slices.Clone(within[around.def.ID]); len(queue) > 0; queue = queue[1:] {
		if f, span := queue[0], queue[0].def.Decl().Span; f.node == e.Node && span.Line == e.Line {
			return f
		} else if f.node == e.Node && span.Line < e.Line && e.Line <= span.EndLine {
			queue = append(queue, within[f.def.ID]...)
		}
	}
	return around
}

// maxFactories is how many functions may lie between an entrypoint's node and its handler.
const maxFactories = 3

func (f *function) takesRequest() bool {
	return slices.ContainsFunc(f.body.parameters, func(p parameter) bool { return isRequest(p.holds) || p.isAnnotated })
}

// handlersIn returns the functions that a factory of handlers returns, or else the function itself.
func (p *program) handlersIn(f *function, depth int) []*function {
	if f == nil {
		return nil
	} else if handlers := p.madeBy(f, depth); handlers != nil {
		return handlers
	}
	return []*function{f}
}

// madeBy returns the handlers that a function returns, if it takes no request itself.
func (p *program) madeBy(f *function, depth int) (handlers []*function) {
	if f == nil || depth == maxFactories || f.takesRequest() || f.def.ID == 0 {
		return nil
	}
	file := f.def.File
	var made func(id ir.ExprID, room int, isArgument bool)
	made = func(id ir.ExprID, room int, isArgument bool) {
		id = file.Plain(id)
		switch x := file.Exprs[id]; {
		case room == 0:
		case x.Kind == ir.Declared && file.Decls[x.A].Kind == ir.Function:
			// What a wrapper is given may be any callback, such as that of a map.
			for _, inner := range p.handlersIn(p.functions[index.Def{File: file, ID: ir.DeclID(x.A)}.Key()], depth+1) {
				if inner.takesRequest() || !isArgument && !f.def.IsMember() {
					handlers = append(handlers, inner)
				}
			}
		case x.Kind == ir.Name:
			if entries := file.EntriesOf(x); len(entries) > 0 && entries[0].Home == f.def.Decl().Body {
				made(file.AllBinds[entries[0].Bind].Value, room-1, isArgument)
			}
		case x.Kind == ir.Cast:
			made(x.X(), room-1, isArgument)
		case x.Kind == ir.Call || x.Kind == ir.New || x.Kind == ir.Literal:
			for _, arg := range file.List(x.Items()) {
				made(arg, room-1, true)
			}
			if c := f.callAt(id); c != nil && len(c.targets) == 1 {
				handlers = append(handlers, slices.DeleteFunc(p.madeBy(p.functions[c.targets[0].function], depth+1), func(inner *function) bool { return !inner.takesRequest() })...)
			}
		}
	}
	for _, r := range file.ReturnsOf(f.def.ID) {
		made(r.Value, maxFactories, false)
	}
	return handlers
}
