package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
)

type place struct {
	file string
	line int
}

// topLevel is the line of the place that stands for a file's own code.
const topLevel = 0

type pair struct{ caller, callee place }

type lines struct{ first, last int }

func (l lines) hold(line int) bool { return l.first <= line && line <= l.last }

// definition is a function or a class. Its lines start at its doc comment or decorators.
type definition struct {
	lines
	place
	kind, name string
}

// The kinds of definition.
const function, class = "function", "class"

// siteClass is what the compiler made of a site.
type siteClass string

const (
	static    siteClass = "static"   // a call with one possible target
	dispatch  siteClass = "dispatch" // a call of a declared method, which others implement
	bound     siteClass = "bound"    // a call of a typed constant's member, which is as good as its signature
	reference siteClass = "ref"      // a function that is named and not called
	value     siteClass = "value"    // a call of a variable
	untyped   siteClass = "untyped"  // a call on a receiver of unknown type
)

// site is a call or a reference, as the compiler saw it.
type site struct {
	place
	owner      int // the line of the definition whose code it is
	class      siteClass
	name       string
	target     place
	hasTarget  bool
	acceptable []place
}

// opaque reports whether the compiler could not tell what the site calls.
func (s *site) opaque() bool { return s.class == value || s.class == untyped }

// truth is what a compiler says of a folder.
type truth struct {
	covered    map[string]bool // files
	extensions map[string]bool // of the covered files
	blind      map[string][]lines
	inFile     map[string][]*definition
	named      map[place]*definition
	sameAs     map[place]place // a constructor's class, a prototype's body

	sitesIn    map[place][]*site
	required   map[pair]*site
	respelled  map[pair]pair // other ways to report a required pair
	acceptable map[pair]bool
	referenced map[place]bool
}

func readTruth(name string) (*truth, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	var text []byte
	if err == nil {
		text, err = io.ReadAll(unzipped)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; pass a truth file that gzip compressed", name, err)
	}
	return parseTruth(name, string(text))
}

func parseTruth(name, table string) (*truth, error) {
	t := &truth{
		covered: map[string]bool{}, extensions: map[string]bool{}, blind: map[string][]lines{},
		inFile: map[string][]*definition{}, named: map[place]*definition{}, sameAs: map[place]place{},
		sitesIn: map[place][]*site{}, required: map[pair]*site{}, respelled: map[pair]pair{},
		acceptable: map[pair]bool{}, referenced: map[place]bool{},
	}
	var sites []*site
	err := eachRow(name, table, func(r *row) {
		switch tag, file := r.text(), r.text(); tag {
		case "file":
			t.covered[file], t.extensions[path.Ext(file)] = true, true
		case "blind":
			t.blind[file] = append(t.blind[file], lines{r.number(), r.number()})
		case "def":
			t.define(file, r)
		case "call":
			sites = append(sites, readSite(file, r))
		default:
			r.err = fmt.Errorf("a row cannot start with %q", tag)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, s := range sites { // they may name definitions that come later
		t.expect(s)
	}
	return t, nil
}

func (t *truth) define(file string, r *row) {
	first, line, last := r.number(), r.number(), r.number()
	d := &definition{lines{first, last}, place{file, line}, r.text(), r.text()}
	t.inFile[file] = append(t.inFile[file], d)
	if t.named[d.place] == nil {
		t.named[d.place] = d
	}
	if other, given := r.place(); given {
		t.sameAs[d.place] = other
	}
}

func readSite(file string, r *row) *site {
	s := &site{place: place{file, r.number()}, owner: r.number(), class: siteClass(r.text()), name: r.text()}
	for s.target, s.hasTarget = r.place(); r.more(); {
		if p, given := r.place(); given {
			s.acceptable = append(s.acceptable, p)
		}
	}
	return s
}

// expect records the pair that a site requires, and those that it excuses.
func (t *truth) expect(s *site) {
	s.target = t.canonical(s.target)
	for i, p := range s.acceptable {
		s.acceptable[i] = t.canonical(p)
		t.referenced[s.acceptable[i]] = t.referenced[s.acceptable[i]] || s.class == reference
	}
	owner := place{s.file, s.owner}
	caller := t.canonical(owner)

	// A decorator may be given to what it decorates, and a field's initialiser to the file.
	callers := []place{caller, t.enclosing(s.place)}
	if d := t.named[owner]; d != nil && d.kind == class {
		callers = append(callers, place{s.file, topLevel})
	}
	callees := s.acceptable
	if s.hasTarget {
		t.require(s, callers)
		callees = append(slices.Clip(callees), s.target)
	}
	for _, d := range t.inFile[s.file] {
		if !d.hold(s.line) {
			continue
		}
		if d.kind == function { // a nested function's call may be given to any function around it
			callers = append(callers, t.canonical(d.place))
		}
		if s.hasTarget && s.line < d.line { // @retry(3) also runs the function that retry returns
			callees = slices.Concat(callees, t.nestedIn(s.target))
		}
	}
	for i, from := range callers {
		for _, to := range callees {
			t.acceptable[pair{from, to}] = true
		}
		if i == 0 || s.opaque() {
			t.sitesIn[from] = append(t.sitesIn[from], s)
		}
	}
}

// require records the pair from the first of callers to the target of s.
func (t *truth) require(s *site, callers []place) {
	wanted := pair{callers[0], s.target}
	if t.required[wanted] == nil {
		t.required[wanted] = s
	}
	callees := []place{s.target}
	switch s.class {
	case bound:
		callees = append(callees, s.acceptable...)
	case dispatch:
		for _, implementation := range s.acceptable {
			t.acceptable[pair{s.target, implementation}] = true
		}
	}
	for _, from := range callers {
		for _, to := range callees {
			t.respelled[pair{from, to}] = wanted
		}
	}
}

func (t *truth) nestedIn(p place) (nested []place) {
	if outer := t.named[p]; outer != nil {
		for _, d := range t.inFile[p.file] {
			if p.line < d.line && d.line <= outer.last {
				nested = append(nested, d.place)
			}
		}
	}
	return nested
}

// canonical returns the place that p counts as. It takes two steps at most, as from a
// constructor's prototype to its body, and on to the class.
func (t *truth) canonical(p place) place {
	for range 2 {
		if other, ok := t.sameAs[p]; ok {
			p = other
		}
	}
	return p
}

// definitionAt returns the definition that is named on a line, or else the innermost around it.
func (t *truth) definitionAt(p place) *definition {
	if d := t.named[p]; d != nil {
		return d
	}
	var inner *definition
	for _, d := range t.inFile[p.file] {
		if d.hold(p.line) && (inner == nil || d.first > inner.first || d.first == inner.first && d.last < inner.last) {
			inner = d
		}
	}
	return inner
}

// enclosing returns the place that a line belongs to.
func (t *truth) enclosing(p place) place {
	if d := t.definitionAt(p); d != nil {
		return t.canonical(d.place)
	}
	return t.canonical(place{p.file, topLevel})
}

func (t *truth) compiled(p place) bool {
	return t.covered[p.file] && !slices.ContainsFunc(t.blind[p.file], func(l lines) bool { return l.hold(p.line) })
}
