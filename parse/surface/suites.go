package surface

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// readSupplies links each test and supplier to the suppliers that it demands. A test also gets those
// that stand by, and those that its classes and its file demand.
func (m *implier) readSupplies() {
	shared := map[index.Def][]index.Def{}
	for _, mark := range m.file.Marks {
		switch s := (index.Def{File: m.file, ID: mark.Decl}); {
		case mark.Kind == ir.Demand && s.Decl().Kind == ir.Function:
			m.linkAll(s.ID, m.Suppliers(s, m.file.KeyText(mark.Named)), mark.Span, graph.ViaFixture)
		case mark.Kind == ir.TakesSupplies:
			suppliers, known := shared[s.Parent()]
			if !known {
				suppliers = m.sharedSuppliers(s)
				shared[s.Parent()] = suppliers
			}
			m.linkAll(s.ID, suppliers, headOf(s), graph.ViaFixture)
		}
	}
}

func (m *implier) sharedSuppliers(test index.Def) []index.Def {
	suppliers, holders := m.Suppliers(test, ""), []index.Def{{File: m.file}}
	for class := test.Parent(); class.ID != 0; class = class.Parent() {
		for _, a := range m.lineageOf(class) {
			if a.File != nil {
				holders = append(holders, a.Def)
			}
		}
	}
	for _, holder := range holders {
		for _, name := range m.demandsOf(holder) {
			suppliers = append(suppliers, m.Suppliers(test, name)...)
		}
	}
	return suppliers
}

func (m *implier) demandsOf(holder index.Def) []string {
	f := holder.File
	if m.demands == nil {
		m.demands = map[index.Def][]string{}
	}
	if _, isRead := m.demands[index.Def{File: f}]; !isRead {
		m.demands[index.Def{File: f}] = nil
		for _, mark := range f.Marks {
			if s := (index.Def{File: f, ID: mark.Decl}); mark.Kind == ir.Demand && s.Decl().Kind != ir.Function {
				m.demands[s] = append(m.demands[s], f.KeyText(mark.Named))
			}
		}
	}
	return m.demands[holder]
}

// surroundings is what decides which code runs around a test.
type surroundings struct {
	suite  *framework.Suite
	parent ir.DeclID
	owner  string // of a method that is declared apart from its type
}

func isTestOf(suite *framework.Suite, fn index.Def) bool {
	return isMarked(fn, suite.TestMarks) || suite.Tests.Matches(fn.Name()) && !suite.Shared.Has(fn.Name())
}

// readTest links a test to what runs around it. A class stands for the tests that have no function in it.
func (m *implier) readTest(s index.Def, known map[surroundings][]index.Def) {
	for _, suite := range m.book.suites {
		if s.Decl().Kind != ir.Function {
			if s.Decl().Kind == ir.Class {
				m.readSuite(suite, s)
			}
			continue
		} else if !isTestOf(suite, s) || s.Parent().Decl().Kind == ir.Function {
			continue
		}
		in := surroundings{suite, s.Parent().ID, m.file.LastName(s.Decl().Owner)}
		around, ok := known[in]
		if !ok {
			if around = m.functions(suite.Shared); s.IsAttached() {
				around = append(around, m.around(suite, s)...)
			} else if s.IsMember() {
				around = append(around, m.around(suite, s.Parent())...)
			} else {
				around = append(around, m.functions(suite.Loose)...)
			}
			known[in] = around
		}
		m.linkAll(s.ID, around, headOf(s), graph.ViaFixture)
		m.linkAll(s.ID, slices.Concat(m.sources(suite, s), m.helpers(suite, s)), headOf(s), graph.ViaFixture)
	}
}

func (m *implier) readSuite(suite *framework.Suite, class index.Def) {
	hasBlocks := false
	callsIn(class, suite.Blocks, func(ir.ExprID) { hasBlocks = true })
	var inherited []index.Def
	if class.Decl().Bases != 0 && !class.Decl().Is(ir.Abstract) && m.lineageOf(class).hasBase(suite.Bases) {
		inherited = slices.DeleteFunc(m.lineageOf(class).methods(func(fn index.Def) bool { return isTestOf(suite, fn) && fn.IsTest() }),
			func(test index.Def) bool { return test.Parent() == class })
	}
	if hasBlocks || len(inherited) > 0 {
		m.linkAll(class.ID, slices.Concat(inherited, m.around(suite, class)), headOf(class), graph.ViaFixture)
	}
}

func (m *implier) functions(names framework.Words) (found []index.Def) {
	for _, name := range names.List() {
		found = append(found, m.Functions(m.file, name)...)
	}
	return found
}

// around returns what runs around the tests of a class, or of a method's type.
func (m *implier) around(suite *framework.Suite, class index.Def) []index.Def {
	own := m.lineageOf(class)
	if !own.hasBase(suite.Bases) {
		return nil
	}
	found := own.methods(func(fn index.Def) bool {
		if fn.Decl().Is(ir.Constructor) {
			return fn.Parent() == own[0].Def && suite.Around.Has(nameOf(fn))
		}
		return suite.Around.Has(fn.Name()) && (!fn.File.Rules.Overloading || len(fn.File.ParamsOf(fn.ID)) == 0) || isMarked(fn, suite.AroundMarks)
	})
	for _, a := range own {
		if a.File == nil {
			continue
		}
		found = append(found, m.helpers(suite, a.Def)...)
		if suite.Blocks != "" && a.Def != class { // a block's calls are its class's
			callsIn(a.Def, suite.Around, func(ir.ExprID) { found = append(found, a.Def) })
		}
	}
	if outer := class.Parent(); suite.Outer && outer.Decl().Kind == ir.Class && class.Decl().Kind == ir.Class && !class.Decl().Is(ir.Static) {
		found = append(found, m.around(suite, outer)...)
	}
	return found
}

// sources returns the methods that give a test its arguments.
func (m *implier) sources(suite *framework.Suite, test index.Def) []index.Def {
	mark, ok := markOf(test, suite.Sources)
	if !ok || !test.IsMember() {
		return nil
	}
	var names []string
	for _, item := range itemsOfMark(m.file, mark) {
		names = append(names, m.file.KeyText(item), m.file.LastName(item))
	}
	if names == nil {
		names = []string{test.Name()}
	}
	return m.lineageOf(test.Parent()).methods(func(fn index.Def) bool { return fn != test && slices.Contains(names, fn.Name()) })
}

// itemsOfMark returns the arguments of an annotation, with the items of lists, and what a call is given, in their place.
func itemsOfMark(f *index.File, mark ir.ExprID) (items []ir.ExprID) {
	for _, arg := range argumentsOf(f, mark) {
		if x := f.Exprs[f.Unnamed(arg)]; x.Kind == ir.Literal || x.Kind == ir.New || x.Kind == ir.Call || x.Kind == ir.Tuple {
			items = append(items, f.List(x.Items())...)
		} else {
			items = append(items, f.Unnamed(arg))
		}
	}
	return items
}

// helpers returns the methods that run of the classes which a test or its class names.
func (m *implier) helpers(suite *framework.Suite, s index.Def) (found []index.Def) {
	if suite.Helpers == "" {
		return nil
	}
	f := s.File
	var named []ir.ExprID
	for _, mark := range f.List(s.Decl().Decorators) {
		if suite.Helpers.Has(f.LastName(mark)) {
			named = append(named, itemsOfMark(f, mark)...)
		}
	}
	for _, base := range f.List(s.Decl().Bases) {
		if x := f.Exprs[base]; x.Kind == ir.Apply && suite.Helpers.Has(f.LastName(base)) {
			named = append(named, f.List(x.Items())...)
		}
	}
	for _, id := range named {
		for _, class := range m.Objects(index.Expr{File: f, ID: id}, resolve.Items).Items {
			found = append(found, m.lineageOf(class.Def).named(suite.HelperMembers)...)
		}
	}
	return found
}
