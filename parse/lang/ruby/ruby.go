// Package ruby describes Ruby source to the linker.
//
// All files form one unit, as they do once loaded, so a constant is found whether it is
// required or autoloaded, and the parts of a reopened class are one. Types are inferred,
// or read from YARD tags, RBS comments and Sorbet signatures. Methods that macros define
// are nodes: the language's own, such as attr_reader, and those of frameworks (see
// ir.MacroRule). A block is passed as the argument `&block`, and a symbol is a string.
//
// It does not see method_missing, names that are computed, refinements, or
// the self that instance_eval gives a block. Operators and indexing give types but no
// calls. Separate programs in one repository share the classes that they name alike.
package ruby

import (
	"bytes"
	_ "embed"
	"path"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/ruby"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

//go:embed prelude.txtar
var prelude string

// coreClasses starts the prelude's one file, which frameworks continue.
var _, coreClasses, _ = strings.Cut(prelude, "-- "+ir.GlobalModule+".rb --\n")

// Language is the Ruby front end.
var Language = &ir.Language{
	Key:          "ruby",
	Extensions:   []string{".rb", ".rake", ".ru"},
	Interpreters: []string{"ruby", "jruby", "truffleruby", "mruby", "rake", "rackup"},
	LineFeedOnly: true,
	Lower:        expanding(ir.Macros{}),
	Lexicon:      lexicon,
	Expanding:    expanding,
	Isolated:     true,
	Family: &ir.Family{
		IsManifest: isManifest,
		Layout:     newLayout,
		Prelude:    prelude,
		Globals:    []string{ir.GlobalModule},
	},
	Rules: &ir.Rules{
		NameRules: ir.NameRules{
			Separator: ".", TypesAreValues: true, BoundWhenRun: true, ImplicitSelf: true, UnitsSpanPrograms: true,
			UnknownIsExternal: true,
		},
		MemberRules: ir.MemberRules{
			MemberOrder: ir.Linearized, Subclassing: true, StaticsHide: true, InheritedConstructors: true,
			SeparateStatics: true, SeparateMethodNames: true, ReopenedTypes: true,
		},
		CallRules:  ir.CallRules{UncallableVariables: true},
		ValueRules: ir.ValueRules{OperandsAsResults: true},
		Builtins: ir.Builtins{
			Implicit: ".initialize_* .method_missing .respond_to_missing? .const_missing .inherited .included .extended .prepended .method_added " +
				".to_s .to_str .to_a .to_ary .to_h .to_hash .to_i .to_int .to_proc .to_path .to_json .inspect .hash .eql? .each .call .coerce .succ " +
				".marshal_dump .marshal_load .deconstruct .deconstruct_keys .read .readpartial .write .gets .rewind .eof? .flush .close",
			String: "String", Integer: "Integer",
			Boolean: nilType, // like nil, a truth value has no method of a repository
			Null:    nilType, Top: "Object", Sequence: arrayType, Mapping: hashType, CallMember: "call", IndexMember: "[]",
			Collectors: []string{"push", "append", "unshift", "prepend", "add", "store"},
			Formatters: map[string]ir.FormatStyle{"format": ir.Percents, "sprintf": ir.Percents},
			RestSign:   "*",
		},
	},
}

const (
	arrayType = "Array"
	hashType  = "Hash"
	nilType   = "NilClass"
	// blockName is the name of the parameter that takes a block, whatever the source calls it.
	blockName = "&block"
)

var parser = syntax.Bundled(grammar.GetLanguage, syntax.Joining(isProse))

// isProse reports whether a line is a comment that gives no type, and that holds no code if it is part of a string.
func isProse(line []byte) bool {
	return len(line) > 1 && line[0] == '#' && line[1] != ':' && !bytes.ContainsAny(line, "@{\\") && !bytes.Contains(line, []byte("<<"))
}

// lowerer turns one tree into facts.
type lowerer struct {
	lower.File
	frame
	sharing
	class     *class                 // the innermost; at the top, one with no id
	heredocs  map[uint32]syntax.Node // made on demand
	macros    ir.Macros
	path      ir.ExprID // what the blocks around put before a path
	evaluator string    // the class that the block around is run on, if a macro says so
	isPrelude bool
}

// frame is what holds within one method, class body or file, with its blocks.
type frame struct {
	locals  map[string]ir.DeclID // the function or body that each lives in
	method  string               // its name, for `super`
	returns ir.DeclID            // what `return` leaves
	block   ir.ExprID            // what `yield` calls
	passed  []ir.ExprID          // what a bare `super` passes
	rescued ir.ExprID            // what a bare `raise` raises
	retried string               // the label that `retry` goes to
	static  bool                 // self is a class
}

func expanding(macros ir.Macros) func(string, []byte) *ir.File {
	return func(file string, src []byte) *ir.File { return lowerFile(file, src, macros, false) }
}

func lowerFile(file string, src []byte, macros ir.Macros, isTemplate bool) *ir.File {
	l := &lowerer{
		File: lower.Start(parse(src)), frame: frame{locals: map[string]ir.DeclID{}}, class: &class{}, macros: macros,
		isPrelude: file == ir.GlobalModule+".rb" && bytes.HasPrefix(src, []byte(coreClasses)),
	}
	l.Forms, l.Host, l.FunctionScoped, l.Test = forms, l, true, isTestFile(file)
	l.startSharing(file, isTemplate)
	l.Statements(l.Tree.Root())
	l.endSharing()
	l.ReferToClosures("call")
	return l.Done()
}

// parse reads src. The grammar takes the `&` that passes on a block for an operator when
// a line ends after it, so that is blanked.
func parse(src []byte) *syntax.Tree {
	tree := parser.Parse(src)
	var edited []byte
	for n := range tree.Errors() {
		if n.Text() == "&" {
			if edited == nil {
				edited = slices.Clone(src)
			}
			edited[n.Start()] = ' '
		}
	}
	if edited == nil {
		return tree
	}
	return parser.ParseEdited(src, edited)
}

func isTestFile(file string) bool {
	dir, name := path.Split(file)
	if strings.HasPrefix(file, "features/support/") {
		return true
	}
	for segment := range strings.SplitSeq(dir, "/") {
		if segment == "app" || segment == "lib" {
			break
		} else if slices.Contains([]string{"test", "tests", "spec", "step_definitions"}, segment) {
			return true
		}
	}
	return strings.HasSuffix(name, "_spec.rb") && !strings.Contains("/"+dir, "/lib/") || strings.HasSuffix(name, "_test.rb")
}
