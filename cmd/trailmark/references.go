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
	out, lines := bufio.NewWriter(to), map[*graph.Node]uint32{}
	err = code.All(ctx, func(uses []graph.Use) error {
		printed := map[row]bool{}
		for _, u := range uses {
			if u.Role == graph.CallRole {
				u.Role = graph.ReadRole
			}
			n, r := u.Target, row{u.Line, u.Target, u.Role}
			if _, known := lines[n]; !known {
				if lines[n] = 0; code.IsData(n) {
					lines[n] = code.Declaration(n).Line
				}
			}
			if printed[r] || u.Confidence == graph.Uncertain || lines[n] == 0 {
				continue
			}
			printed[r] = true
			if _, err := fmt.Fprintf(out, "%s\t%d\t%s\t%d\t%s\t%s\n", cell.Replace(u.File), u.Line, cell.Replace(n.File), lines[n], cell.Replace(n.Name), u.Role); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return out.Flush()
}
