package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// fence is a fenced block in any language.
type fence struct {
	line               int // of the opening, from 0
	marker, info, code string
	closed             bool // by a fence, not by the end of the text, a quotation or a list item
}

var (
	frontMatter = regexp.MustCompile(`\A(?:---[ \t]*\n(?:[ \t]*(?:#.*)?\n)*["']?[\pL\pN_.$ -]+["']?:\s(?s:.*?)(?m:^)(?:---|\.\.\.)|\+\+\+[ \t]*\n(?s:.*?)(?m:^)\+\+\+)[ \t]*\n`)
	fenceMarker = regexp.MustCompile("```+|~~~+")
	admonition  = regexp.MustCompile(`^ *(?:!!! +\S|\?\?\?\+? +\S|===[!+]* +")`)
)

func findFences(lines []string, dialect Dialect) []fence {
	var plain strings.Builder // the parser knows only \n
	for _, line := range lines {
		plain.WriteString(withoutEnd(line) + "\n")
	}
	matter := frontMatter.FindString(plain.String())
	source := []byte(strings.Repeat("\n", strings.Count(matter, "\n")) + plain.String()[len(matter):])

	recorder := &fenceRecorder{BlockParser: parser.NewFencedCodeBlockParser()}
	blocks := []util.PrioritizedValue{
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(indentedParser{dialect}, 450),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(recorder, 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	}
	if dialect != MDX {
		blocks = append(blocks, util.Prioritized(parser.NewHTMLBlockParser(), 900))
	}
	parser.NewParser(parser.WithBlockParsers(blocks...)).Parse(text.NewReader(source))

	for i, node := range recorder.nodes {
		recorder.fences[i].code = string(node.Lines().Value(source))
		if node.Info != nil {
			recorder.fences[i].info = string(node.Info.Value(source))
		}
	}
	return recorder.fences
}

// fenceRecorder notes what the syntax tree leaves out: a fence's line, and how it ended.
type fenceRecorder struct {
	parser.BlockParser
	fences []fence
	nodes  []*ast.FencedCodeBlock
}

func (r *fenceRecorder) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	number, _ := reader.Position()
	line, _ := reader.PeekLine()
	node, state := r.BlockParser.Open(parent, reader, pc)
	if block, ok := node.(*ast.FencedCodeBlock); ok {
		r.fences, r.nodes = append(r.fences, fence{line: number, marker: string(fenceMarker.Find(line))}), append(r.nodes, block)
	}
	return node, state
}

func (r *fenceRecorder) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	state := r.BlockParser.Continue(node, reader, pc)
	r.fences[len(r.fences)-1].closed = state&parser.Continue == 0
	return state
}

// indented holds lines that CommonMark would take for indented code, and that their dialect
// reads as Markdown: the body of an admonition or a tab, or in MDX any fence.
type indented struct {
	ast.Blockquote
	width int
}

type indentedParser struct{ dialect Dialect }

func (p indentedParser) Trigger() []byte {
	if p.dialect == MDX {
		return []byte("`~")
	}
	return []byte("!?=")
}

func (p indentedParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	width, _ := util.IndentWidth(line, reader.LineOffset())
	switch {
	case p.dialect == MDX && width >= 4:
		reader.AdvanceAndSetPadding(util.IndentPosition(line, reader.LineOffset(), width))
		return &indented{width: width}, parser.HasChildren
	case p.dialect != MDX && admonition.Match(line):
		reader.AdvanceToEOL()
		return &indented{width: width + 4}, parser.HasChildren
	}
	return nil, parser.NoChildren
}

func (indentedParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if util.IsBlank(line) {
		reader.AdvanceToEOL()
		return parser.Continue | parser.HasChildren
	}
	position, padding := util.IndentPosition(line, reader.LineOffset(), node.(*indented).width)
	if position < 0 {
		return parser.Close
	}
	reader.AdvanceAndSetPadding(position, padding)
	return parser.Continue | parser.HasChildren
}

func (indentedParser) Close(ast.Node, text.Reader, parser.Context) {}
func (indentedParser) CanInterruptParagraph() bool                 { return true }
func (p indentedParser) CanAcceptIndentedLine() bool               { return p.dialect == MDX }
