package dataflow

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Analysis is the summaries of the functions that the entrypoints of a graph lead to. It is immutable.
type Analysis struct {
	*program
	// Summarised counts those functions, and Reused the ones whose summary an earlier Analysis had.
	Summarised, Reused int
}

type program struct {
	state    *link.State
	graph    *graph.Graph
	custom   *customBook
	guesses  bool
	readings *link.Readings[*reading]

	files      map[string]*file
	functions  map[uint64]*function
	wanted     []*function
	entries    []entry
	leftOut    []graph.Entrypoint
	byName     map[string][]string   // the paths of all files, by their last parts; made when first needed
	saved      map[uint64]bool       // the classes that some code saves
	dispatched map[graph.NodeID]bool // the methods whose overriders' files are at hand
}

// function is one of the repository's, a module's own code, or all the methods that may run in the place of one.
type function struct {
	key     uint64
	def     index.Def
	node    graph.NodeID
	book    *book
	reading *reading
	body    *body

	constants  []sketch // of a variant, by parameter
	variedWork int      // the expressions in all of its variants

	links    map[ir.ExprID]links
	includes []inclusion
	closing  []wire // what a framework runs when it has returned
	// middleware runs before it, if it is a handler.
	middleware      []*function
	implementations []*function
	cutDispatch     string
	// callees are those whose summaries it needs. Guessed are only thought to be called.
	callees, guessed []*function

	isWanted, mayHandle, givesErrors bool
	// isPressed says that it is in a large program or a large cycle, where heavy summaries would make work for many.
	isPressed bool
	// isRegistered says that it is a handler or middleware, which a library that is given it does not run at once.
	isRegistered bool

	order       int
	fingerprint uint64
	outcome     *outcome
}

// Settings say what an Analysis is of, beside the code.
type Settings struct {
	Custom
	// Guesses adds the functions that calls are only thought to run, which a Query for Uncertain flows needs.
	Guesses bool
	// Local says that a Query will seek local data, so no entrypoint may be left out.
	Local bool
}

// Analyze summarises the functions that the entrypoints of g lead to. That is a graph of the code that s
// has linked, perhaps with more entrypoints and edges. Earlier may be nil, and changes only how long it takes.
func Analyze(ctx context.Context, s *link.State, g *graph.Graph, settings Settings, earlier *Analysis) (*Analysis, error) {
	before := &program{custom: newCustomBook(settings.Custom)}
	if earlier != nil && reflect.DeepEqual(earlier.custom.Custom, settings.Custom) {
		before = earlier.program
	}
	p := &program{
		state: s, graph: g, custom: before.custom, guesses: settings.Guesses, readings: link.NewReadings(s, before.custom.read, before.readings),
		files: map[string]*file{}, functions: map[uint64]*function{}, saved: map[uint64]bool{}, dispatched: map[graph.NodeID]bool{},
	}
	surface := g.AttackSurface()
	if !settings.Local {
		surface, p.leftOut = p.withoutLargeCommands(surface)
	}
	if err := p.gather(ctx, surface); err != nil {
		return nil, err
	}
	slices.SortStableFunc(p.wanted, func(a, b *function) int {
		return cmp.Or(strings.Compare(a.def.File.Path, b.def.File.Path), cmp.Compare(a.def.ID, b.def.ID), len(a.implementations)-len(b.implementations))
	})
	for i, f := range p.wanted {
		f.order = i
	}
	reused, err := p.summarise(ctx, before)
	if err != nil {
		return nil, err
	}
	return &Analysis{p, len(p.wanted), reused}, nil
}

func (p *program) isStored(r record) bool { return r.class != 0 && (r.isDeclared || p.saved[r.class]) }

// gather finds the entries, and wants all that they lead to. Each wave reads the files that the one before has named.
func (p *program) gather(ctx context.Context, surface []graph.Entrypoint) error {
	var starts []graph.NodeID
	for _, e := range surface {
		starts = append(append(starts, e.Node), p.middlewareBeforeLibrary(e)...)
	}
	var paths []string
	for _, n := range starts {
		paths = append(paths, p.graph.Node(n).File)
	}
	if err := p.load(ctx, paths); err != nil {
		return err
	}
	for _, n := range starts {
		p.want(p.functionAt(n))
	}
	for done := 0; done < len(p.wanted); {
		wave := p.wanted[done:]
		done, paths = len(p.wanted), nil
		for _, f := range wave {
			paths = p.addPaths(paths, f)
		}
		if err := p.load(ctx, paths); err != nil {
			return err
		}
		for _, f := range wave {
			p.connect(f)
		}
	}
	for _, e := range surface {
		p.addEntry(e)
	}
	return nil
}

func (p *program) want(f *function) {
	if f == nil || f.isWanted {
		return
	}
	f.isWanted, p.wanted = true, append(p.wanted, f)
	p.want(p.functions[index.Def{File: f.def.File}.Key()]) // for what its globals start as
}

// file is one whose reading is at hand.
type file struct {
	*index.File
	functionAt map[graph.NodeID]*function
	within     map[ir.DeclID][]*function // the function literals and local functions of each function
	// edges are those of the graph that a reading does not tell of, by their sites.
	edges map[graph.Span][]*graph.Edge
}

func (p *program) load(ctx context.Context, paths []string) error {
	var files []*index.File
	for _, path := range paths {
		if _, isKnown := p.files[path]; isKnown {
			continue
		}
		p.files[path] = nil
		if i, ok := slices.BinarySearchFunc(p.state.Files(), path, func(f *index.File, path string) int { return strings.Compare(f.Path, path) }); ok {
			files = append(files, p.state.Files()[i])
		}
	}
	readings, err := p.readings.Of(ctx, files)
	for i, r := range readings {
		p.files[files[i].Path] = p.newFile(files[i], r)
	}
	return err
}

func (p *program) newFile(f *index.File, r *reading) *file {
	loaded := &file{f, map[graph.NodeID]*function{}, map[ir.DeclID][]*function{}, map[graph.Span][]*graph.Edge{}}
	nodes := map[string]graph.NodeID{} // a graph that was restored has numbers of its own
	for _, n := range p.graph.InFile(f.Path) {
		nodes[p.graph.Node(n).ID] = n
		for e := range p.graph.Out(n) {
			if e.Kind == graph.Calls && (e.Dynamic || e.Via != graph.Written || e.Confidence == graph.Uncertain || len(p.splices(e.To)) > 0) {
				loaded.edges[e.Site] = append(loaded.edges[e.Site], e)
			}
		}
	}
	known := bookOf(f.Language.CodeKey())
	for id, b := range r.bodies {
		def := index.Def{File: f, ID: ir.DeclID(id)}
		if b == nil {
			continue
		}
		node, isInGraph := nodes[p.state.Graph().Node(p.state.Node(def)).ID]
		if !isInGraph {
			continue
		}
		made := &function{key: def.Key(), def: def, node: node, book: known, reading: r, body: b, givesErrors: known.merged.Failures.Has(f.Str(def.Decl().TypeText))}
		isMarkup := f.Language.IsTemplate() && def.IsMember() && !p.graph.Node(node).Kind.IsCallable() // of a template that is compiled to a class
		if p.functions[made.key] = made; loaded.functionAt[node] == nil && p.graph.Node(node).Kind.IsCallable() == (id != 0) || isMarkup {
			loaded.functionAt[node] = made
		}
		around := def
		for around = around.Parent(); around.ID != 0 && around.Decl().Kind != ir.Function; {
			around = around.Parent()
		}
		if id != 0 && (around.ID != 0 || def.Decl().Is(ir.Anonymous)) {
			loaded.within[around.ID] = append(loaded.within[around.ID], made)
		}
		for _, c := range b.calls {
			if slices.ContainsFunc(c.models, func(m *model) bool { return m.Does == flow.Saves }) {
				p.saved[c.record.class] = true
			}
		}
	}
	return loaded
}

// functionAt returns that of a node whose file is at hand, or nil.
func (p *program) functionAt(n graph.NodeID) *function {
	if f := p.files[p.graph.Node(n).File]; f != nil {
		return f.functionAt[n]
	}
	return nil
}
