package link_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

const pythonShop = `
-- lib.py --
class Cat:
    def speak(self): ...
class Dog:
    def speak(self): ...
def log(): ...
def first(): ...
def second(): ...
def plain(a):
    log()
def made():
    log()
    return Cat()
def kept():
    pet = Cat()
    return pet
def chosen(flag):
    pet = Cat()
    if flag:
        pet = Dog()
        log()
    return pet
class Home:
    def __init__(self):
        self.pet = Cat()
        log()
    def tidy(self):
        log()
class Cage:
    def __init__(self, size): ...
def hooks():
    return [first]
from user import run, run_all
def wire():
    run(lambda: Cat())
    run(typed)
    run_all([log, first])
def typed() -> Home: ...
-- user.py --
from lib import *
def use(home: Home):
    plain(1)
    made().speak()
    kept().speak()
    chosen(True).speak()
    home.pet.speak()
    home.paint()
    hooks()[0]()
    later()
def run(make):
    make().speak()
def run_all(steps):
    for step in steps: step()
`

const goShop = `
-- go.mod --
module shop
-- lib/lib.go --
package lib
type Cat struct{}
type Dog struct{}
func (Cat) Speak() {}
func (Dog) Speak() {}
type Pair struct { A, B func() }
func Log() {}
func Pet() Cat { Log(); return Cat{} }
func Other(n int) {}
-- user.go --
package shop
import "shop/lib"
type Both struct { lib.Cat }
func one() {}
func two() {}
func use(b Both) {
	lib.Pet().Speak()
	b.Purr()
	p := lib.Pair{one, two}
	p.A()
}
`

const javaShop = `
-- Lib.java --
class Lib {
    interface Base { void run(); }
    static class Plain { void go() {} }
    static class Sub extends Plain { void idle() {} }
    static void put(Object o) { log(); }
    static void log() {}
}
-- User.java --
class User {
    void use(Lib.Plain p) { Lib.put("x"); p.go(); new Lib.Plain(); }
}
`

const wrappedShop = `
-- lib.ts --
class Cat { speak() {} }
class Dog { speak() {} }
function traced(f: () => void): () => Cat { return null as any }
function untraced(f: () => void): () => Dog { return null as any }
export const pet = traced(() => {})
-- user.ts --
import { pet } from "./lib"
export function use() { pet().speak() }
`

const cShop = `
-- lib.c --
#include "cat.h"
pet *make(void) { return 0; }
-- cat.h --
typedef struct cat { void (*speak)(void); } pet;
static void meow(void) {}
static pet cat = { meow };
-- dog.h --
typedef struct dog { void (*speak)(void); } pet;
static void bark(void) {}
static pet dog = { bark };
-- log.h --
#define LOG(x) x
-- user.c --
void use(void) { make()->speak(); }
`

// Each edit is to the first source file of its program. It must change the calls that the last one
// makes, or else leave that one's pass alone.
var editsOfALibrary = []struct {
	name, program, old, new string
	changes                 bool
}{
	{"lines move", pythonShop, "class Cat:", "\n\n# Pets\nclass Cat:", false},
	{"a call in a body", pythonShop, "def plain(a):\n", "def plain(a):\n    first(); second()\n", false},
	{"a call before a return", pythonShop, "    log()\n    return Cat()", "    if first(): log()\n    return Cat()", false},
	{"a call between assignments", pythonShop, "        pet = Dog()\n", "        pet = Dog()\n        second()\n", false},
	{"a call beside a field", pythonShop, "        self.pet = Cat()\n", "        first()\n        self.pet = Cat()\n", false},
	{"a call before a literal that is passed on", pythonShop, "def wire():\n", "def wire():\n    log([second])\n", false},
	{"a new function", pythonShop, "def log()", "def extra(x=[1]): return log()\ndef log()", false},
	{"a new method", pythonShop, "    def tidy", "    def dust(self): ...\n    def tidy", false},
	{"the signature of another function", pythonShop, "def second()", "def second(n)", false},
	{"the signature of a constructor that is not called", pythonShop, "__init__(self, size)", "__init__(self, size, age=1)", false},
	{"a new import", pythonShop, "class Cat:", "import os\nclass Cat:", false},
	{"what is returned", pythonShop, "    return Cat()", "    return Dog()", true},
	{"a local that is returned", pythonShop, "    pet = Cat()\n    return", "    pet = Dog()\n    return", true},
	{"a branch that no longer comes back", pythonShop, "        log()\n    return pet", "        raise Error\n    return pet", true},
	{"a local that hides a class", pythonShop, "    log()\n    return Cat()", "    Cat = Dog\n    return Cat()", true},
	{"a field's value", pythonShop, "self.pet = Cat()", "self.pet = Dog()", true},
	{"a field that another method sets", pythonShop, "def tidy(self):\n", "def tidy(self):\n        self.pet = Dog()\n", true},
	{"a method that was missing", pythonShop, "    def tidy", "    def paint(self): ...\n    def tidy", true},
	{"a function that was missing", pythonShop, "def log()", "def later(): ...\ndef log()", true},
	{"an item of a returned list", pythonShop, "return [first]", "return [second]", true},
	{"what a passed literal returns", pythonShop, "lambda: Cat()", "lambda: Dog()", true},
	{"an item of a passed list", pythonShop, "[log, first]", "[log, second]", true},
	{"the head of a passed function", pythonShop, "typed() -> Home", "typed() -> Dog", true},
	{"a function that goes", pythonShop, "def plain(a):", "def other(a):", true},

	{"a body", goShop, "{ Log(); return", "{ if true { Other(1) }; return", false},
	{"a new function and a new method", goShop, "func Log", "func Extra() {}\nfunc (Dog) Sit() {}\nfunc Log", false},
	{"another signature", goShop, "Other(n int)", "Other(n, m int)", false},
	{"a result", goShop, "Pet() Cat", "Pet() Dog", true},
	{"a promoted method", goShop, "func Log", "func (Cat) Purr() {}\nfunc Log", true},
	{"the order of fields", goShop, "A, B func()", "B, A func()", true},

	{"an include that brings nothing sought", cShop, "pet *make", "#include \"log.h\"\npet *make", false},
	{"a library's header", cShop, "pet *make", "#include <stdio.h>\npet *make", false},
	{"an include that gives a result its type", cShop, "cat.h", "dog.h", true},

	{"what wraps a function", wrappedShop, "traced(() =>", "untraced(() =>", true},

	{"a body", javaShop, "{ log(); }", "{ log(); if (o == null) log(); }", false},
	{"a new method", javaShop, "    static void log", "    static void extra() {}\n    static void log", false},
	{"a new constructor", javaShop, "static class Plain { ", "static class Plain { Plain() {} ", true},
	{"a better overload", javaShop, "    static void log", "    static void put(String s) {}\n    static void log", true},
}

// callsFrom lists the calls that one file makes.
func callsFrom(g *graph.Graph, file string) (calls []string) {
	for e := range g.Edges() {
		if e.Kind == graph.Calls && g.Node(e.From).File == file {
			calls = append(calls, fmt.Sprint(g.Node(e.To).ID, e.Site, e.Confidence, e.Dynamic))
		}
	}
	return calls
}

// relinked links a program, edits its first source file, and links it again.
func relinked(t *testing.T, archive, old, text string) (before, after *link.State, user string) {
	files := txtar.Parse([]byte(archive)).Files
	program := programOf(files)
	_, before = mustLink(t, program, nil)
	library := files[slices.IndexFunc(files, func(f txtar.File) bool { return f.Name == program.Files[0].Path })]
	if !strings.Contains(string(library.Data), old) {
		t.Fatalf("%s has no %q", library.Name, old)
	}
	library.Data = []byte(strings.Replace(string(library.Data), old, text, 1))
	program.Files[0], _ = lower(library, nil)
	got, after := mustLink(t, program, before)
	if want, _ := mustLink(t, program, nil); dump(got) != dump(want) {
		t.Fatalf("\n got %s\nwant %s", dump(got), dump(want))
	}
	return before, after, files[len(files)-1].Name
}

func TestAnEditRerunsThePassesThatReadItAndNoOthers(t *testing.T) {
	for _, c := range editsOfALibrary {
		t.Run(c.name, func(t *testing.T) {
			before, after, user := relinked(t, c.program, c.old, c.new)
			if changed := !slices.Equal(callsFrom(before.Graph(), user), callsFrom(after.Graph(), user)); changed != c.changes {
				t.Errorf("the calls of %s changed: %t", user, changed)
			}
			if reran := slices.Contains(after.Reran(before), user); reran != c.changes {
				t.Errorf("%s got a new pass: %t", user, reran)
			}
		})
	}
}

func TestAShardIsWrittenAgainForWhatItLeansOn(t *testing.T) {
	for name, c := range map[string][3]string{
		"a new override": {javaShop, "void idle()", "void go()"},
		"a new namesake": {"-- a.py --\nclass A:\n    def save(self): ...\n-- b.py --\ndef f(x): x.load()\n", "save", "load"},
	} {
		t.Run(name, func(t *testing.T) {
			before, after, user := relinked(t, c[0], c[1], c[2])
			if slices.Equal(callsFrom(before.Graph(), user), callsFrom(after.Graph(), user)) {
				t.Errorf("the calls of %s are as they were", user)
			}
		})
	}
}

func TestANewMethodOfABaseLeavesItsSubclassesAlone(t *testing.T) {
	const family = "-- a.py --\nclass Base:\n    a = b = c = d = 0\n    def save(self): ...\n-- b.py --\nfrom a import Base\nclass Disk(Base):\n    def load(self): ...\n"
	for method, wanted := range map[string]bool{"extra": false, "load": true} {
		before, after, user := relinked(t, family, "    def save", "    def "+method+"(self): ...\n    def save")
		if slices.Contains(after.Reran(before), user) != wanted {
			t.Errorf("%s reran %q", method, after.Reran(before))
		}
	}
}

func TestANewFileRerunsOnlyThoseWhoSoughtWhatItHas(t *testing.T) {
	program := parse(goShop + "-- lib/more.go --\npackage lib\n")
	_, before := mustLink(t, program, nil)
	for text, wanted := range map[string]bool{"func Extra() { Log() }": false, "func (Cat) Purr() {}": true} {
		added, _ := lower(txtar.File{Name: "lib/new.go", Data: []byte("package lib\n" + text)}, nil)
		grown := program
		grown.Files = append(slices.Clone(program.Files), added)
		if _, after := mustLink(t, grown, before); slices.Contains(after.Reran(before), "user.go") != wanted {
			t.Errorf("%s reran %q", text, after.Reran(before))
		}
	}
}

func TestANewFunctionRenumbersNothing(t *testing.T) {
	before, after, _ := relinked(t, goShop, "func Log", "func Extra() { missing() }\nfunc Log")
	old, now := before.Graph(), after.Graph()
	for n, node := range old.Nodes() {
		if now.Node(n).ID != node.ID {
			t.Errorf("%d was %s, and is %s", n, node.ID, now.Node(n).ID)
		}
	}
	if a, b := old.Parts().Shards, now.Parts().Shards; a[0] == b[0] || a[1] != b[1] {
		t.Errorf("the library's shard is shared: %t; its user's: %t", a[0] == b[0], a[1] == b[1])
	}
}
