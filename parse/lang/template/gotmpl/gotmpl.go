// Package gotmpl reads the templates of Go's text/template and html/template, with their own parser.
//
// A `define` or a `block` is a function. A `template` action is a RendersTemplate mark, and a function that is not built in
// a CallsGlobal mark. The dot is what the code that executes the template gives it: see ir.Dot.
//
// It does not know other delimiters. A template with a syntax error gives no facts, as it gives no output.
package gotmpl

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/golang"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

// Language describes them.
var Language = template.Language(ir.Language{
	Key: "go_template", Extensions: []string{".gohtml", ".gotmpl"}, Shared: []string{".tmpl", ".tpl", ".html", ".txt"},
	MayHold: func(file string) bool { return path.Ext(file) != ".txt" || manifest.InTemplateFolder(file) },
	Holds:   holds, Lower: lowerFile,
	Lexicon: &ir.Lexicon{
		Forms: []*ir.Form{ir.BlockComment, ir.Quoted(`"`), ir.Quoted(`'`), {Open: "`", Close: "`"}},
		Start: &ir.Form{Kind: ir.MarkupForm, Inner: []*ir.Form{{Kind: ir.CodeForm, Open: `\{\{`, Close: "}}"}}},
	},
}, golang.Language)

var ownAction = regexp.MustCompile(`\{\{-?\s*(?:(?:end|define|template|range|block)\b|/\*|(?:[\w ]+ \(?)?\$?\.[A-Za-z]|\.\s*-?\}\})`)

// holds takes a file that has an action which other engines would not write so, and a page with none in a folder of templates.
func holds(file string, src []byte) bool {
	if !bytes.Contains(src, []byte("{{")) {
		return path.Ext(file) == ".tmpl" || path.Ext(file) == ".html" && manifest.InTemplateFolder(file)
	}
	return ownAction.Match(src) && !bytes.Contains(src, []byte("{%"))
}

// The parser looks through all variables for each use of one, and recurses into each block.
const (
	maxDeclarations = 2000
	maxDepth        = 200
)

var declaration = regexp.MustCompile(`:=|\{\{-?\s*block\b`)

// lowerer makes the facts of one template.
type lowerer struct {
	*ir.Builder
	src       string
	dot, root ir.ExprID // `.` and `$`
	ends      [][]int   // where each `{{end}}` lies
	tooDeep   bool
	part      string // the name of the define at hand
	depth     int
	given     ir.Given
}

func lowerFile(file string, text []byte) *ir.File {
	src := string(text)
	l := &lowerer{Builder: ir.NewBuilder(src), src: src}
	l.Test, l.Package = strings.Contains("/"+file, "/testdata/"), l.Str(ir.TemplateImport+file)
	l.Hint(ir.IsLoadedByName, "", "")
	l.Decl(0).BodyHash = template.Hash(src)
	if len(declaration.FindAllStringIndex(src, maxDeclarations+1)) > maxDeclarations {
		l.Diagnose(1, "it declares over "+strconv.Itoa(maxDeclarations)+" variables and blocks")
		return l.Finish()
	}
	const name = "\x00"
	top, trees := parse.New(name), map[string]*parse.Tree{}
	top.Mode = parse.SkipFuncCheck
	if _, err := top.Parse(src, "", "", trees); err != nil {
		place, message, _ := strings.Cut(strings.TrimPrefix(err.Error(), "template: "+name+":"), ": ")
		line, _ := strconv.ParseUint(place, 10, 32)
		l.Diagnose(uint32(max(line, 1)), l.Spelling(l.Excerpt(strings.ReplaceAll(message, name, "line"))))
		return l.Finish()
	}
	l.body(top.Root)
	delete(trees, name)
	for _, t := range slices.SortedFunc(maps.Values(trees), func(a, b *parse.Tree) int {
		return cmp.Or(cmp.Compare(a.Root.Pos, b.Root.Pos), cmp.Compare(a.Name, b.Name))
	}) {
		l.define(t)
	}
	l.given.Export(l.Builder)
	return l.Finish()
}

func (l *lowerer) define(t *parse.Tree) {
	if t.Name == "" {
		return
	}
	start := max(0, strings.LastIndex(l.src[:t.Root.Pos], "{{"))
	if t.Root.Pos > 0 && !strings.Contains(l.src[start:t.Root.Pos], t.Name) { // its first action
		start = max(0, strings.LastIndex(l.src[:start], "{{"))
	}
	l.Hint(ir.IsLoadedByName, "", t.Name)
	l.part = t.Name
	l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(t.Name), Flags: ir.Unbound | ir.Exported, Span: l.span(l.src[start:l.end(t.Root)])})
	l.body(t.Root)
	if !l.tooDeep {
		l.Decl(l.Current()).BodyHash = template.Hash(t.Root.String())
	}
	l.Leave()
}

var endAction = regexp.MustCompile(`\{\{-?\s*end\s*-?\}\}`)

// end returns the offset past the `{{end}}` of a list.
func (l *lowerer) end(list *parse.ListNode) int {
	at, ends := int(list.Pos), 1
	for ; list != nil && len(list.Nodes) > 0 && ends < maxDepth; ends++ {
		last := list.Nodes[len(list.Nodes)-1]
		branch := branchOf(last)
		if at = int(last.Position()); branch == nil {
			break
		}
		if list = cmp.Or(branch.ElseList, branch.List); list == branch.ElseList && len(list.Nodes) == 1 && strings.HasSuffix(strings.TrimSpace(l.src[:list.Pos]), "else") {
			ends-- // `else if` has none of its own
		}
	}
	if l.ends == nil {
		l.ends = endAction.FindAllStringIndex(l.src, -1)
	}
	next, _ := slices.BinarySearchFunc(l.ends, at, func(found []int, at int) int { return found[0] - at })
	if next == len(l.ends) {
		return len(l.src)
	}
	return l.ends[min(next+ends, len(l.ends))-1][1]
}

func branchOf(n parse.Node) *parse.BranchNode {
	switch n := n.(type) {
	case *parse.IfNode:
		return &n.BranchNode
	case *parse.RangeNode:
		return &n.BranchNode
	case *parse.WithNode:
		return &n.BranchNode
	}
	return nil
}

func (l *lowerer) span(text string) ir.Span { return l.SpanOf(l.ExtentOf(text)) }
