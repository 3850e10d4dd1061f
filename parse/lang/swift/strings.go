package swift

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// text lowers a string of any kind. With `#` around it, as many follow the backslash of an
// escape. With three quotes, its lines lose the indent of the last.
func (l *lowerer) text(n syntax.Node) ir.ExprID {
	written, height := n.Text(), l.Height()
	at, quotes := lower.Quoted(written)
	hashes, end := written[:at-quotes], len(written)-at
	indent := ""
	if last := strings.LastIndexByte(written[:end], '\n'); quotes == 3 && last >= at {
		indent, end = written[last+1:end], len(strings.TrimSuffix(written[:last], "\r"))
	}
	constant := func(until int) {
		text := strings.ReplaceAll(written[at:max(at, until)], "\r\n", "\n")
		if quotes == 3 {
			if text = strings.ReplaceAll(text, "\n"+indent, "\n"); at == len(hashes)+quotes {
				text = strings.TrimPrefix(text, "\n")
			}
		}
		if hashes != "" {
			text = strings.NewReplacer(`\`+hashes, `\`, `\`, `\\`).Replace(text)
		}
		if text != "" {
			l.Push(l.String(lower.Backslashed(text, "")))
		}
	}
	for part := range n.All() {
		switch part.Kind() {
		case `\(`:
			constant(int(part.Start() - n.Start()))
		case "raw_str_interpolation":
			constant(int(part.Start() - n.Start()))
			l.Push(l.Value(part.Field("interpolation").Last()))
		case "interpolated_expression":
			if x := l.Value(part.Field("value")); part.Has(":") { // it is shown in some way of its own
				l.Push(l.Unary(ir.OtherOp, x))
			} else {
				l.Push(x)
			}
		case syntax.ErrorKind:
			l.Statement(part)
			continue
		case ")":
		default:
			continue
		}
		at = int(part.End() - n.Start())
	}
	constant(end)
	return l.Joined(l.Pop(height)...)
}
