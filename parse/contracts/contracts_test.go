package contracts_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
)

func scan(t *testing.T, fsys fs.FS, previous *parse.Result) *parse.Result {
	t.Helper()
	r, err := parse.Scan(t.Context(), fsys, parse.Options{}, previous)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

func expect(t *testing.T, got, want []string) {
	t.Helper()
	for _, line := range got {
		if !slices.Contains(want, line) {
			t.Errorf("unwanted: %s", line)
		}
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("missing: %s", line)
		}
	}
}

func found(g *graph.Graph) (lines []string) {
	short := func(id string) string { return id[strings.IndexByte(id, ':')+1:] }
	for _, e := range g.Entrypoints() {
		if e.Contract.Unguarded != nil {
			lines = append(lines, "unguarded "+short(g.Node(e.Node).ID)+" "+strings.Join(e.Contract.Unguarded, " "))
		}
		if line := "modifiers " + short(g.Node(e.Node).ID); e.Middleware != nil {
			for _, id := range e.Middleware {
				line += " " + short(id)
			}
			lines = append(lines, line)
		}
	}
	for _, s := range g.Sinks() {
		lines = append(lines, fmt.Sprint("sink ", short(g.Node(s.Node).ID), " ", s.Class, " ", s.Callee))
	}
	return lines
}

// TestCases scans each archive in testdata/contracts. After a blank line, its comment lists all that is to be found.
func TestCases(t *testing.T) {
	cases, _ := filepath.Glob("../../testdata/contracts/*.txtar")
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range cases {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			fsys, err := txtar.FS(archive)
			if err != nil {
				t.Fatal(err)
			}
			_, want, _ := strings.Cut(strings.TrimSpace(string(archive.Comment)), "\n\n")
			expect(t, found(scan(t, fsys, nil).Graph), strings.Split(want, "\n"))
		})
	}
}

func TestWrites(t *testing.T) {
	archive, err := txtar.ParseFile("../../testdata/resolve/solidity-storage.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fsys, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	g := scan(t, fsys, nil).Graph
	var got []string
	for e := range g.Edges() {
		if from := g.Node(e.From).Name; e.Kind == graph.Writes || e.Kind == graph.Reads && slices.Contains([]string{"assigned", "stepped", "swapped", "shadowed"}, from) {
			got = append(got, fmt.Sprint(from, " ", e.Kind, " ", g.Node(e.To).Name, " ", e.Confidence))
		}
	}
	expect(t, got, []string{
		"assigned writes count certain", "stepped writes count certain", "stepped reads count certain", "deleted writes orders certain",
		"swapped writes busy certain", "swapped writes orders certain", "swapped reads count certain",
		"viaPointer writes orders inferred", "viaEither writes archive inferred", "viaEither writes orders inferred",
		"viaLibrary writes open inferred", "viaSecond writes closed inferred", "viaResult writes orders inferred", "viaResult writes open inferred",
		"inYul writes count inferred", "hashed writes orders inferred",
	})
}

func TestEntrypoints(t *testing.T) {
	const offered = "contract C { function f() external {} }"
	g := scan(t, files(
		"src/A.sol", `interface I { function a() external; }
			abstract contract A { function a() public view virtual {} function b() external virtual; function main() internal {} constructor() public {} }
			contract B is A { function a() public pure override {} receive() external payable {} fallback() external {} function old() constant {} }`,
		"src/lib/x/Own.sol", offered, "lib/kit/src/C.sol", offered, "app/foundry.toml", "", "app/lib/kit/C.sol", offered,
		"test/C.sol", offered, "script/C.s.sol", offered,
	), nil).Graph
	var got []string
	for _, e := range g.Entrypoints() {
		got = append(got, fmt.Sprint(g.Node(e.Node).ID, " ", e.Contract.Visibility, " ", e.Contract.Mutability, " ", e.Contract.OverriddenBy))
	}
	expect(t, got, []string{
		"src.A:A.a public view [src.A:B.a]", "src.A:B.a public pure []", "src.A:B.receive external payable []", "src.A:B.fallback external nonpayable []",
		"src.A:B.old public view []", "src.lib.x.Own:C.f external nonpayable []",
	})
}

// TestCodePastABoundIsNotTakenForGuarded checks a chain of calls that is too long, and nested calls that would double the work at each level.
func TestCodePastABoundIsNotTakenForGuarded(t *testing.T) {
	src := "contract A { uint n; address o; function deep() external { f0(); } function f200() internal { n = 1; }"
	for i := range 200 {
		src += fmt.Sprintf("function f%d() internal { f%d(); }", i, i+1)
	}
	src += `function a(address x) internal returns (address) { return x; } function b(address x) internal returns (address) { return x; }
		function wide(bool c) external { function (address) internal returns (address) g = c ? a : b; n = 1; ` + strings.Repeat("g(", 60) + "o" + strings.Repeat(")", 60) + "; } }"
	expect(t, found(scan(t, files("A.sol", src), nil).Graph), []string{"unguarded A.deep (code past a bound)", "unguarded A.wide n"})
}

// TestInstalledFiles checks that only what is imported is read of node_modules, through a package manager's links, and that edits are followed.
func TestInstalledFiles(t *testing.T) {
	const owned = `import "./Sender.sol"; contract Owned { address o; modifier only() { %s _; } function give(address to) public { o = to; } }`
	fsys := files(
		"contracts/A.sol", `import "@x/y/Owned.sol"; import "away/Secret.sol"; import "kept/Out.sol"; contract A is Owned { uint n; function f() external only { n = 1; } }`,
		"node_modules/.store/y/Owned.sol", fmt.Sprintf(owned, "require(who() == o);"),
		"node_modules/.store/y/Sender.sol", "function who() view returns (address) { return msg.sender; }",
		"node_modules/.store/y/Unused.sol", "contract Unused {}",
		"kept/Out.sol", "contract Out {}", ".trailmarkignore", "kept/",
	)
	fsys["node_modules/@x/y"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../.store/y")}
	fsys["node_modules/away"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../../elsewhere")}
	r := scan(t, fsys, nil)
	if got, want := fmt.Sprint(r.Graph.Files()), "[{contracts/A.sol solidity} {node_modules/@x/y/Owned.sol solidity} {node_modules/@x/y/Sender.sol solidity}]"; got != want {
		t.Errorf("read %s, want %s", got, want)
	}
	expect(t, found(r.Graph), []string{"modifiers A.f Owned.only"})

	fsys["node_modules/.store/y/Owned.sol"] = &fstest.MapFile{Data: fmt.Appendf(nil, owned, "")}
	r = scan(t, fsys, r)
	expect(t, found(r.Graph), []string{"modifiers A.f Owned.only", "unguarded A.f n"})

	fsys["contracts/A.sol"] = &fstest.MapFile{Data: []byte("contract A {}")}
	if got := scan(t, fsys, r).Graph.Files(); len(got) != 1 {
		t.Errorf("with no import left, read %v", got)
	}
}

// TestAnEditToALibraryChangesWhatItsCallersWrite checks that what a body does to its parameters is in its file's outline.
func TestAnEditToALibraryChangesWhatItsCallersWrite(t *testing.T) {
	const library = "library L { function f(uint[] storage a, uint[] storage b) internal { %s } }"
	fsys := files("A.sol", `import "./L.sol"; contract A { uint[] x; uint[] y; function g() external { L.f(x, y); } }`)
	var r *parse.Result
	for _, c := range [][2]string{{"a.pop();", "x"}, {"b.pop();", "y"}, {"uint[] storage p = a; p[0] = 1;", "x"}, {"uint[] storage p = b; p[0] = 1;", "y"}} {
		fsys["L.sol"] = &fstest.MapFile{Data: fmt.Appendf(nil, library, c[0])}
		r = scan(t, fsys, r)
		expect(t, found(r.Graph), []string{"unguarded A.g " + c[1]})
	}
}
