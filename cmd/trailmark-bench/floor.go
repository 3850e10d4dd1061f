package main

import (
	"bufio"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// A floor is the least that a scan must do: to read every source file once, on all cores, and
// keep nothing. It is done by one process for each core, since a process has one native parser.
//
// The floor "parse" builds each file's tree with go/parser or with its tree-sitter grammar. For
// C++ there is none, so it runs the front end. The floor "lower" runs every front end.
const floorMarker = "TRAILMARK_BENCH_FLOOR"

var grammars = map[string]*syntax.Grammar{
	"c": syntax.Bundled(c.GetLanguage), "c_sharp": syntax.Bundled(csharp.GetLanguage), "java": syntax.Bundled(java.GetLanguage),
	"javascript": syntax.Bundled(javascript.GetLanguage), "kotlin": syntax.Bundled(kotlin.GetLanguage), "php": syntax.Upstream(php.LanguagePHP),
	"python": syntax.Upstream(python.Language), "ruby": syntax.Bundled(ruby.GetLanguage), "rust": syntax.Upstream(rust.Language),
	"swift": syntax.Bundled(swift.GetLanguage), "typescript": syntax.Bundled(typescript.GetLanguage), ".tsx": syntax.Bundled(tsx.GetLanguage),
}

// languageOf goes by a file's name alone. It returns nil for one that is not named as code.
func languageOf(path string) *ir.Language {
	i := slices.IndexFunc(lang.All, func(l *ir.Language) bool { return slices.Contains(l.Extensions, strings.ToLower(filepath.Ext(path))) })
	if i < 0 {
		return nil
	}
	return lang.All[i]
}

func languageOfText(path string, text []byte) *ir.Language {
	if claim, ok := lang.Claims[filepath.Ext(path)]; ok && claim.Holds(text) {
		return claim.Language
	}
	return languageOf(path)
}

// serveIfFloor, in a process that was started for a floor, does the files named on stdin and exits.
func serveIfFloor() {
	floor := os.Getenv(floorMarker)
	if floor == "" {
		return
	}
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		text, err := os.ReadFile(paths.Text())
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		language := languageOfText(paths.Text(), text)
		grammar := grammars[filepath.Ext(paths.Text())]
		if grammar == nil {
			grammar = grammars[language.Key]
		}
		switch {
		case floor == "parse" && language.Key == "go":
			_, _ = parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution) // broken code counts too
		case floor == "parse" && grammar != nil:
			grammar.Parse(text)
		default:
			language.Lower(paths.Text(), text)
		}
	}
	os.Exit(0)
}

// deal divides files into hands of about the same size.
func deal(sources []source, hands int) [][]string {
	paths, sizes := make([][]string, hands), make([]int64, hands)
	for _, s := range sources {
		least := slices.Index(sizes, slices.Min(sizes))
		paths[least], sizes[least] = append(paths[least], s.path), sizes[least]+s.size
	}
	return paths
}

func (b *bench) floorCost(floor string) (cost, error) {
	self, err := os.Executable()
	if err != nil {
		return cost{}, err
	}
	hands := deal(b.sources, runtime.GOMAXPROCS(0))
	costs, failures := make([]cost, len(hands)), make([]error, len(hands))
	var running sync.WaitGroup
	for i, paths := range hands {
		cmd := b.command(self)
		cmd.Env, cmd.Stdin = append(cmd.Env, floorMarker+"="+floor, "GOGC=400"), strings.NewReader(strings.Join(paths, "\n"))
		running.Go(func() { costs[i], failures[i] = measure(cmd) })
	}
	running.Wait()
	var total cost
	for _, c := range costs { // the mean, so that an uneven deal does not raise the floor
		total = cost{total.wall + c.wall/time.Duration(len(costs)), total.cpu + c.cpu, total.peak + c.peak}
	}
	return total, errors.Join(failures...)
}

func (b *bench) floors() error {
	for _, floor := range [][2]string{{"parse", "parsing alone"}, {"lower", "parsing and lowering alone"}} {
		if !b.wants(floor[0]) {
			continue
		}
		c, err := repeated(*runs, func() (cost, error) { return b.floorCost(floor[0]) })
		if err != nil {
			return err
		}
		b.row(floor[1], c.String(), fmt.Sprintf("a cold scan takes %.1f× as long", b.scan.wall.Seconds()/c.wall.Seconds()))
	}
	return nil
}
