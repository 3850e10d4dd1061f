package python

import (
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func sites(f *ir.File, kind ir.SiteKind) []string {
	var names []string
	for _, s := range f.Sites {
		if s.Kind == kind {
			names = append(names, f.LastName(s.Expr))
		}
	}
	return names
}

const branching = `def f(xs, a, b):
    if a and b or xs:
        pass
    elif b:
        pass
    else:
        pass
    for x in xs:
        while x:
            break
    try:
        g = lambda: 1 if a else 2
    except ValueError:
        pass
    except:
        pass
    finally:
        run(lambda: a or b)
    match a:
        case 1 | 2:
            pass
        case [y] if y:
            pass
        case _:
            pass
    return [x for x in xs if x]
`

func TestDecisionPoints(t *testing.T) {
	f := Language.Lower("a.py", []byte(branching))
	id, _ := langtest.Decl(t, f, "f")
	var got []string
	for _, b := range f.BranchesOf(id) {
		got = append(got, f.Str(b.Condition))
	}
	want := []string{
		"a and b or xs", "and b", "or xs", "b", "for x in xs", "x", "except ValueError", "except", "or b",
		"case 1 | 2", "case [y]", "y", "for x in xs", "x",
	}
	if !slices.Equal(got, want) {
		t.Errorf("decision points of f:\n got %q\nwant %q", got, want)
	}
	if named, _ := langtest.Decl(t, f, "g"); len(f.BranchesOf(named)) != 1 {
		t.Errorf("g has %d decision points, want 1", len(f.BranchesOf(named)))
	}
}

const documented = `"""The module."""
class A:
    @cached
    async def get(self, key: "Key", *rest, timeout: float = 1.5, **named) -> list[int]:
        """Fetch one.

        Details:
            indented
        """
        return self.store.load(
            key)
        # trailing remark
`

func TestSpansDocsAndSignature(t *testing.T) {
	f := Language.Lower("a.py", []byte(documented))
	id, get := langtest.Decl(t, f, "get")
	if want := (ir.Span{Line: 3, Col: 4, EndLine: 11, EndCol: 16}); get.Span != want {
		t.Errorf("span is %v, want %v", get.Span, want)
	}
	if got, want := f.Str(get.Doc), "Fetch one.\n\nDetails:\n    indented"; got != want {
		t.Errorf("doc is %q, want %q", got, want)
	}
	if got := f.Str(f.Decls[0].Doc); got != "The module." {
		t.Errorf("module doc is %q", got)
	}
	var flags []ir.ParamFlags
	for _, p := range f.ParamsOf(id) {
		flags = append(flags, p.Flags)
	}
	if want := []ir.ParamFlags{ir.Receiver, 0, ir.Variadic, ir.KeywordOnly | ir.Omittable, ir.KeywordRest}; !slices.Equal(flags, want) {
		t.Errorf("parameter flags are %v, want %v", flags, want)
	}
	if timeout := f.ParamsOf(id)[3]; f.Str(timeout.TypeText) != "float" || f.Str(timeout.DefaultText) != "1.5" || f.Str(get.TypeText) != "list[int]" {
		t.Errorf("signature reads %q = %q -> %q", f.Str(timeout.TypeText), f.Str(timeout.DefaultText), f.Str(get.TypeText))
	}
	load := f.Sites[slices.IndexFunc(f.Sites, func(s ir.Site) bool { return f.LastName(s.Expr) == "load" })]
	if want := (ir.Span{Line: 10, Col: 26, EndLine: 11, EndCol: 16}); load.Span != want {
		t.Errorf("call site is %v, want %v", load.Span, want)
	}
}

const flagged = `import abc, typing as t
class P(t.Protocol):
    def member(self): ...
class A:
    def __init__(self): ...
    @classmethod
    def make(cls): ...
    @property
    def size(self): ...
    @abc.abstractmethod
    def _hook(self): ...
    def __mangled(self): ...
@t.overload
def signature(x: int): ...
def outer():
    def inner(): ...
`

func TestFlags(t *testing.T) {
	f := Language.Lower("a.py", []byte(flagged))
	for name, want := range map[string]ir.DeclFlags{
		"P": ir.Exported | ir.Structural, "member": ir.Exported | ir.Abstract, "__init__": ir.Exported | ir.Constructor,
		"make": ir.Exported | ir.Static, "size": ir.Exported | ir.Getter, "_hook": ir.Abstract, "__mangled": ir.Final,
		"signature": ir.Exported | ir.Stub, "inner": 0,
	} {
		if _, d := langtest.Decl(t, f, name); d.Flags != want {
			t.Errorf("%s has flags %b, want %b", name, d.Flags, want)
		}
	}
}

func TestRaises(t *testing.T) {
	f := Language.Lower("a.py", []byte("def f():\n    raise errors.Gone('x') from cause()\n    raise Bare\n    raise\n"))
	if got, want := sites(f, ir.RaiseSite), []string{"Gone", "Bare", ""}; !slices.Equal(got, want) {
		t.Errorf("raises %q, want %q", got, want)
	}
	if got, want := sites(f, ir.CallSite), []string{"Gone", "cause"}; !slices.Equal(got, want) {
		t.Errorf("calls %q, want %q", got, want)
	}
}

func TestCallsInOddPlaces(t *testing.T) {
	for _, src := range []string{
		`f"{x:{hit()}}"`, `"a" f"{hit()}"`, `print(*a.hit())`, `[*hit()]`, `type(x).y = hit()`, `del a[hit():]`,
		`def f(x: Annotated[int, hit()]): ...`, `class A(metaclass=hit()): ...`, `print hit()`, `a[hit()] += 1`,
		"def f(:\n    pass\ndef g():\n    hit()\n", "if x\n    hit()\n",
	} {
		if got := sites(Language.Lower("a.py", []byte(src)), ir.CallSite); !slices.Contains(got, "hit") {
			t.Errorf("%q has the calls %q, but not hit", src, got)
		}
	}
}

func TestBodyHashIgnoresLayoutAndComments(t *testing.T) {
	hash := func(src string) uint64 {
		_, d := langtest.Decl(t, Language.Lower("a.py", []byte(src)), "f")
		return d.BodyHash
	}
	plain := hash("def f(a):\n    return g(a)\n")
	if hash("\ndef f( a ):\n    # why\n    return g(\n        a,\n    )\n") != plain || hash("def f(a):\n    return h(a)\n") == plain {
		t.Error("the hash must follow the code, and nothing else")
	}
}

func TestTestFiles(t *testing.T) {
	for path, want := range map[string]bool{
		"tests/util.py": true, "a/test_b.py": true, "a/b_test.py": true, "conftest.py": true,
		"web/test/client.py": false, "contest.py": false,
	} {
		if got := Language.Lower(path, nil).Test; got != want {
			t.Errorf("%s: Test is %v", path, got)
		}
	}
}

func FuzzLower(f *testing.F) {
	for _, src := range []string{branching, documented, flagged} {
		for cut := 0; cut < len(src); cut += 13 {
			f.Add(src[:cut])
			f.Add(src[:cut] + src[min(cut+3, len(src)):])
		}
	}
	f.Fuzz(func(t *testing.T, src string) {
		facts := Language.Lower("pkg/__init__.py", []byte(src))
		for _, d := range facts.Decls {
			if d.Span.EndLine < d.Span.Line || int(d.Span.EndLine) > strings.Count(src, "\n")+1 {
				t.Errorf("%s has the span %v", facts.Str(d.Name), d.Span)
			}
		}
	})
}

func TestTestCodeIsKnownByItsPath(t *testing.T) {
	for path, want := range map[string]bool{
		"app/tests_e2e/e2e_test_login.py": true, "integration_tests/login.py": true, "app/tests/util.py": true,
		"app/contests/rank.py": false, "app/test_tools/client.py": false,
	} {
		if got := Language.Lower(path, nil).Test; got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
