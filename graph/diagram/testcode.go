package diagram

import (
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// The external names of what tests are written with, and of what their suites derive from.
var (
	testLibrary = regexp.MustCompile(`(?i)(^|[./@\\:])((unit|py|vi|mini|xc|g|super|ko|http)?test|testing|testify|testng|(j|x|n|php)unit|jest|mocha|chai|rspec|cypress)($|[./\\:-])`)
	testSuite   = regexp.MustCompile(`(?i)TestCase$|Minitest\W+(Test|Spec)$|IntegrationTest$`)
)

// testSupport matches the paths of what is likely written for tests.
var testSupport = regexp.MustCompile(`(?i)(^|/)(test[-_]?(util|helper|support|kit|data)|mock|fake|stub|fixture)s?(/|\.\w+$)`)

// testCode tells test code by what it is, where its file's name and folder did not.
type testCode struct {
	g      *graph.Graph
	suites set             // the types that derive from a library's test case
	files  map[string]bool // written with a test library or named as its helpers are, and used by no other code than tests
}

func findTestCode(g *graph.Graph) testCode {
	t := testCode{g, set{}, map[string]bool{}}
	var suites []graph.NodeID
	for n, node := range g.Nodes() {
		if node.Kind != graph.Proxy {
			continue
		}
		for e := range g.In(n) {
			switch from, name := g.Node(e.From), strings.TrimPrefix(node.ID, graph.ExternalPrefix); {
			case e.Kind == graph.Inherits && testSuite.MatchString(name):
				suites = append(suites, e.From)
			case e.Kind == graph.Imports && !from.Is(graph.Test) && testLibrary.MatchString(name):
				t.files[from.File] = true
			}
		}
	}
	for _, f := range g.Files() {
		if testSupport.MatchString(f.Path) && t.servesTests(f.Path) {
			t.files[f.Path] = true
		}
	}
	for ; len(suites) > 0; suites = suites[1:] {
		if n := suites[0]; !t.suites[n] {
			if t.suites[n] = true; !g.Node(n).Is(graph.Test) {
				t.files[g.Node(n).File] = true
			}
			for e := range g.In(n) {
				if e.Kind == graph.Inherits {
					suites = append(suites, e.From)
				}
			}
		}
	}
	for settled := false; !settled; {
		settled = true
		for file := range t.files {
			if t.isUsed(file) {
				delete(t.files, file)
				settled = false
			}
		}
	}
	return t
}

// servesTests reports whether a test uses a file that is none.
func (t testCode) servesTests(file string) bool {
	for _, n := range t.g.InFile(file) {
		for e := range t.g.In(n) {
			if t.g.Node(e.From).Is(graph.Test) && !t.g.Node(n).Is(graph.Test) {
				return true
			}
		}
	}
	return false
}

// isUsed reports whether a file serves a route, or code that is no test leans on it.
func (t testCode) isUsed(file string) bool {
	for _, n := range t.g.InFile(file) {
		if ways := t.g.EntrypointsAt(n); ways != nil && ways[0].Path != "" {
			return true
		}
		for e := range t.g.In(n) {
			if e.Kind != graph.Dispatches && e.Confidence == graph.Certain && t.g.Node(e.From).File != file && !t.has(e.From) {
				return true
			}
		}
	}
	return false
}

func (t testCode) has(n graph.NodeID) bool {
	node := t.g.Node(n)
	return node.Is(graph.Test) || t.files[node.File] || len(t.suites) > 0 && (t.suites[n] || t.suites[t.g.Owner(n)])
}
