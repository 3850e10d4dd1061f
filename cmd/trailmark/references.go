package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session"
)

// cell keeps a path or a name within its column.
var cell = strings.NewReplacer("\t", `\t`, "\n", `\n`, "\r", `\r`)

// printReferences prints each line that uses a field, a property, a constant, a variable or a
// type: its file and line, those of the declaration, the name and the role.
func printReferences(ctx context.Context, to io.Writer, state *session.State) error {
	code, err := state.Code(ctx)
	if err != nil {
		return err
	}
	type row struct {
		line   uint32
		target *graph.Node
		role   graph.Role
	}
	out, lines := bufio.NewWriter(to), map[*graph.Node][]uint32{}
	err = code.All(ctx, func(uses []graph.Use) error {
		printed := map[row]bool{}
		for i, u := range uses {
			if u.Role == graph.CallRole {
				u.Role = graph.ReadRole
			}
			n, r := u.Target, row{u.Line, u.Target, u.Role}
			if _, known := lines[n]; !known {
				if lines[n] = nil; code.IsData(n) {
					lines[n] = code.Definitions(n)
				}
			}
			if printed[r] || u.Confidence == graph.Uncertain || isNamedByAlias(uses, i) {
				continue
			}
			printed[r] = true
			for _, line := range lines[n] {
				if _, err := fmt.Fprintf(out, "%s\t%d\t%s\t%d\t%s\t%s\n", cell.Replace(u.File), u.Line, cell.Replace(n.File), line, cell.Replace(n.Name), u.Role); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// isNamedByAlias reports whether a use reaches a type through an alias that announces it, and whose
// own use comes before: `typedef struct node node;`. The name as it is written means that alias.
func isNamedByAlias(uses []graph.Use, i int) bool {
	return i > 0 && uses[i].Target.Kind.IsType() && uses[i-1].Place == uses[i].Place && uses[i-1].Target.Kind == graph.TypeAlias && uses[i-1].Target.Is(graph.Abstract)
}
