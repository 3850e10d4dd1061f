package ruby

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var (
	quoted = lower.Text{Delimiters: delimiters, Hole: hole, Unescape: unescape}
	// word is an item of `%w[a b]`.
	word  = lower.Text{Delimiters: func(string) (int, int) { return 0, 0 }, Hole: hole, Unescape: interpreted}
	regex = lower.Text{Delimiters: delimiters, Hole: hole, Unescape: func(text, _ string) string { return text }}
)

// delimiters measures those of `"…"`, `:"…"`, `%(…)`, `%q(…)` and `/…/i`.
func delimiters(written string) (opening, closing int) {
	switch opening = 1; {
	case len(written) > 2 && written[0] == '%' && isWord(written[1:]):
		opening = 3
	case strings.HasPrefix(written, "%"), strings.HasPrefix(written, ":"):
		opening = 2
	}
	return opening, 1 + len(written) - len(strings.TrimRight(written, "imxounse"))
}

func hole(child syntax.Node) syntax.Node {
	if child.Kind() != "interpolation" {
		return syntax.Node{}
	}
	return child
}

func unescape(text, written string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	if start := strings.TrimPrefix(written, ":"); start[0] == '\'' || strings.HasPrefix(start, "%q") || strings.HasPrefix(start, "%s") {
		closing := written[len(written)-1:]
		return strings.NewReplacer(`\\`, `\`, `\`+closing, closing).Replace(text)
	}
	return interpreted(text, written)
}

var ownEscapes = strings.NewReplacer(`\\`, `\\`, `\e`, "\x1b", `\s`, " ")

func interpreted(text, _ string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return lower.Unescaped(ownEscapes.Replace(text), func(byte) bool { return true })
}

// heredoc lowers the text that `<<~TAG` stands for, which is written after its line.
func (l *lowerer) heredoc(start syntax.Node) ir.ExprID {
	if l.heredocs == nil {
		l.heredocs = heredocsOf(l.Tree.Root())
	}
	content, opener := l.heredocs[start.Start()], start.Text()
	if !content.Exists() {
		return l.SomeString()
	}
	all := content.Text()
	first, end := strings.IndexByte(all, '\n')+1, strings.LastIndexByte(all, '\n')+1
	margin := 0
	if strings.HasPrefix(opener, "<<~") {
		margin = indentation(all[first:end])
	}
	dedent := strings.NewReplacer("\n"+all[first:first+margin], "\n")
	text := lower.Text{
		Delimiters: func(string) (int, int) { return first + margin, len(all) - end },
		Hole:       hole,
		Unescape: func(text, _ string) string {
			if text = dedent.Replace(text); strings.HasSuffix(opener, "'") {
				return text
			}
			return interpreted(text, "")
		},
	}.Lower(&l.File, content)
	if strings.HasSuffix(opener, "`") {
		return l.shell(text, start)
	}
	return text
}

// indentation returns the least that a line of text has, of those that are not blank, and of the first.
func indentation(text string) int {
	least := len(text) - len(strings.TrimLeft(text, " \t"))
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " \t"); strings.TrimSpace(rest) != "" {
			least = min(least, len(line)-len(rest))
		}
	}
	return least
}

// heredocsOf returns the body of each heredoc, by the offset of its beginning.
func heredocsOf(root syntax.Node) map[uint32]syntax.Node {
	bodies, waiting := map[uint32]syntax.Node{}, map[string][]uint32{}
	for n := range root.Descendants() {
		switch n.Kind() {
		case "heredoc_beginning":
			tag := strings.Trim(strings.TrimLeft(n.Text(), "<~-"), "'\"`")
			waiting[tag] = append(waiting[tag], n.Start())
		case "heredoc_body":
			if tag := strings.TrimSpace(n.Last().Text()); len(waiting[tag]) > 0 {
				bodies[waiting[tag][0]], waiting[tag] = n, waiting[tag][1:]
			}
		}
	}
	return bodies
}

// shell lowers a command in backquotes.
func (l *lowerer) shell(command ir.ExprID, n syntax.Node) ir.ExprID {
	return l.Site(ir.CallSite, l.Call(l.Builtin("`"), command), lower.Span(n))
}
