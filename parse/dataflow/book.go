package dataflow

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// book is the Flows of all the frameworks of one language, indexed. It never changes once it is built.
type book struct {
	// Models are filed by their names: those of some modules as they are spelled, the others in lower case.
	ofModules, byName map[string][]*model
	ofMembers         map[string][]*flow.Model
	sinks             fw.SinkTable
	globals           map[string][]*flow.Global
	returns           map[string][]*model      // by the name of their framework
	parameters        map[string][]flow.Source // likewise
	own               map[string]fw.Words      // likewise
	members           map[key]role
	generated         []key // the parts of an upload that are no input
	transparent       []string
	introductions     []string
	merged            flow.Rules // has the Words of all
}

// role is what a member of a request is.
type role uint8

const (
	inputMember role = iota + 1
	textMember
	pathMember
	hostMember
	uploadsMember
	innerRequest
	exceptedMember
)

// model is a framework's, with its places and conditions read.
type model struct {
	*flow.Model
	takes, from, key, into, gate []place
	when, unless                 []condition
	isInferred                   bool // it was chosen by a name alone
	isSanitizer                  bool // of the repository
}

// reshapesReceiver reports whether it gives another form of a call's receiver, and nothing of its arguments.
func (m *model) reshapesReceiver() bool {
	return m.From == "@" && m.Source == 0 && m.Sink == 0 &&
		slices.Contains([]flow.Action{flow.Passes, flow.Keeps, flow.Converts, flow.Maps, flow.JoinsBy, flow.Replaces, flow.ReplacesFirst, flow.ReplacesPattern}, m.Does)
}

type condition struct {
	*flow.Condition
	at   []place
	text *regexp.Regexp
}

// place is one of some framework.Places.
type place struct {
	position int // or one of the constants below
	name     string
	onward   bool // the arguments after it count too
	members  []key
}

const (
	theReceiver = -1 - iota
	theLast
	byName
	everyArgument
)

func placesOf(written flow.Places) (places []place) {
	for each := range strings.FieldsSeq(string(written)) {
		steps := strings.Split(each, ".")
		first, onward := strings.CutSuffix(steps[0], "+")
		p := place{onward: onward}
		if position, err := strconv.Atoi(first); err == nil {
			p.position = position
		} else if p.position = map[string]int{"@": theReceiver, "last": theLast, "*": everyArgument}[first]; p.position == 0 {
			p.position, p.name = byName, first
		}
		for _, member := range steps[1:] {
			p.members = append(p.members, keyOf(member))
		}
		places = append(places, p)
	}
	return places
}

func newModel(m *flow.Model) *model {
	read := func(written []flow.Condition) (conditions []condition) {
		for i, c := range written {
			conditions = append(conditions, condition{&written[i], placesOf(c.At), regexp.MustCompile(c.Text)}) // a test builds every book
		}
		return conditions
	}
	return &model{m, placesOf(m.Takes), placesOf(m.From), placesOf(m.Key), placesOf(m.Into), placesOf(m.Gate), read(m.When), read(m.Unless), m.Modules == flow.AnyModule, false}
}

var books sync.Map // of func() *book, by the key of a language

func bookOf(language string) *book {
	build, ok := books.Load(language)
	if !ok {
		build, _ = books.LoadOrStore(language, sync.OnceValue(func() *book { return newBook(all.Of(language)) }))
	}
	return build.(func() *book)()
}

func newBook(frameworks []*fw.Framework) *book {
	b := &book{
		ofModules: map[string][]*model{}, byName: map[string][]*model{}, ofMembers: map[string][]*flow.Model{},
		globals: map[string][]*flow.Global{}, returns: map[string][]*model{}, parameters: map[string][]flow.Source{}, own: map[string]fw.Words{}, members: map[key]role{},
	}
	for _, f := range frameworks {
		b.transparent = append(b.transparent, f.Transparent.List()...)
		b.sinks.Add(f)
		if f.Flows != nil {
			b.add(f.Name, f.Flows)
		}
	}
	b.introductions = b.merged.Introductions.List()
	r := &b.merged.Request
	for _, name := range r.Generated.List() {
		b.generated = append(b.generated, keyOf(name))
	}
	for is, names := range [...]fw.Words{inputMember: r.Members, textMember: r.Texts, pathMember: r.Paths, hostMember: r.Hosts, uploadsMember: r.Uploads, innerRequest: r.Within, exceptedMember: r.Except} {
		for _, name := range names.List() {
			b.members[keyOf(name).asItem()] = role(is)
		}
	}
	return b
}

func fileUnder[T any](table map[string][]T, names fw.Words, entry T) {
	for _, name := range names.List() {
		table[name] = append(table[name], entry)
	}
}

func (b *book) add(name string, f *flow.Rules) {
	for i := range f.Models {
		m := newModel(&f.Models[i])
		if m.Modules != flow.AnyModule {
			fileUnder(b.ofModules, m.Names, m)
		}
		if m.Modules == flow.AnyModule || m.On != "" {
			guessed := *m
			guessed.isInferred = true
			fileUnder(b.byName, fw.Words(strings.ToLower(string(m.Names))), &guessed)
		}
	}
	for i, m := range f.Members {
		fileUnder(b.ofMembers, m.Names, &f.Members[i])
	}
	for i, g := range f.Globals {
		fileUnder(b.globals, g.Names, &f.Globals[i])
	}
	for i := range f.Returns {
		b.returns[name] = append(b.returns[name], newModel(&f.Returns[i]))
	}
	into, r := &b.merged, &b.merged.Request
	b.parameters[name], b.own[name], into.Binders = f.Parameters, f.Request.Own, append(into.Binders, f.Binders...)
	for words, more := range map[*fw.Words]fw.Words{
		&into.Supplied: f.Supplied, &into.Suppliers: f.Suppliers, &into.Records: f.Records, &into.Keys: f.Keys, &into.Plain: f.Plain, &into.Texts: f.Texts, &into.Services: f.Services, &into.Builders: f.Builders, &into.Lookups: f.Lookups, &into.Hosts: f.Hosts,
		&into.PlainFiles: f.PlainFiles, &into.ViewModel: f.ViewModel, &into.ViewData: f.ViewData,
		&into.Failures: f.Failures, &into.Counters: f.Counters, &into.Introductions: f.Introductions, &into.Shells: f.Shells, &into.Harmless: f.Harmless,
		&r.Types: f.Request.Types, &r.Names: f.Request.Names, &r.Members: f.Request.Members, &r.Texts: f.Request.Texts, &r.Paths: f.Request.Paths, &r.Hosts: f.Request.Hosts,
		&r.Within: f.Request.Within, &r.Sessions: f.Request.Sessions, &r.Uploads: f.Request.Uploads, &r.Generated: f.Request.Generated,
		&r.Open: f.Request.Open, &r.Except: f.Request.Except,
	} {
		if more != "" {
			*words += " " + more
		}
	}
	into.Habits |= f.Habits
}

func (b *book) has(h flow.Habit) bool { return b.merged.Habits&h != 0 }

// fits reports whether an external name is in some modules, and comes via something. Among several
// wildcard imports, a type has no module, and its own name must do.
func (b *book) fits(name string, modules, via fw.Words) bool {
	if rest, ok := fw.Within(modules, name); ok {
		return fw.ComesVia(via, fw.QualifiersIn(rest, b.transparent))
	}
	qualifiers := fw.QualifiersIn(name, b.transparent)
	return modules != "" && via != "" && len(qualifiers) > 0 && isCapitalised(qualifiers[0]) && !strings.Contains(name, "\\") && fw.ComesVia(via, qualifiers)
}

func isCapitalised(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

// modelsOf returns those that fit a callee which is not the repository's. It has some external names, or
// only its last segment. Its receiver is spelled as given, if it has one.
func (b *book) modelsOf(names []string, last, receiver string) (found []*model) {
	for _, name := range names {
		count := len(found)
		for _, m := range b.ofModules[fw.LastSegment(name)] {
			if b.fits(name, m.Modules, m.Via) && !slices.Contains(found, m) {
				found = append(found, m)
			}
		}
		if len(found) > count {
			continue
		}
		if s := b.sinks.First(name, func(s *fw.Sink) bool { return s.Class != fw.Queries && !s.Listed }); s != nil {
			found = append(found, modelOfSink(s))
		} else if s := b.sinks.First(name, func(*fw.Sink) bool { return true }); s != nil {
			found = append(found, modelOfSink(s))
		}
	}
	if slices.ContainsFunc(found, func(m *model) bool { return len(m.when) == 0 && (m.Sink != 0 || m.Does != 0) }) {
		return found
	}
	receiver = strings.ToLower(strings.TrimLeft(receiver, "$@_#"))
	for _, isSpelled := range []bool{true, false} {
		for _, m := range b.byName[strings.ToLower(last)] {
			if isSpelled && receiver != "" && m.On.Matches(receiver) || !isSpelled && m.On == "" {
				found = append(found, m)
			}
		}
	}
	return found
}

// modelOfAssigning returns that of an assignment to a member of something that is spelled as given, or nil.
func (b *book) modelOfAssigning(member, object string) *model {
	if found := b.modelsOf(nil, member+"=", object); len(found) > 0 {
		return found[0]
	}
	return nil
}

var sinkModels sync.Map // of *model, by *framework.Sink

// modelOfSink returns that of a dangerous call which has none of its own.
func modelOfSink(s *fw.Sink) *model {
	if known, ok := sinkModels.Load(s); ok {
		return known.(*model)
	}
	m := &flow.Model{Does: flow.Drops}
	if class := new(graph.FlowClass); class.UnmarshalText([]byte(s.Class)) == nil {
		m = &flow.Model{Sink: 1 << *class, Takes: flow.Places(s.Text), Does: flow.Drops}
		if s.IsConditional() { // it takes an object too, which is harmless
			m.Form = flow.AsMarkup
		} else if s.Class != fw.RunsSQL {
			m.Takes, m.Does = "0", 0
		}
	}
	known, _ := sinkModels.LoadOrStore(s, newModel(m))
	return known.(*model)
}

// sourceOf returns what a value holds that has an external name.
func (b *book) sourceOf(name string) flow.Source {
	for _, g := range b.globals[fw.LastSegment(name)] {
		if b.fits(name, g.Modules, fw.Direct) {
			return g.Holds
		}
	}
	return 0
}

// requestNamed returns the kind of request that one of its Names stands for.
func (b *book) requestNamed(name string) flow.Source {
	if b.merged.Request.Open.Has(name) {
		return flow.TheOpenRequest
	}
	return flow.TheRequest
}

// binderOf returns the first binder that is among the names of some annotations, or nil.
func (b *book) binderOf(notes ...string) *flow.Global {
	for i, g := range b.merged.Binders {
		if slices.ContainsFunc(notes, g.Names.Has) {
			return &b.merged.Binders[i]
		}
	}
	return nil
}

// isKey reports whether the field of a name holds nothing that was stored with its record.
func (b *book) isKey(field string) bool { return b.merged.Keys.Matches(strings.TrimPrefix(field, "$")) }

// isPlain reports whether the values of a type can do no harm.
func (b *book) isPlain(typeName string) bool { return b.merged.Plain.Has(fw.LastSegment(typeName)) }

// compiles reports whether a call of some name gives a pattern.
func (b *book) compiles(last string) bool {
	return slices.ContainsFunc(b.ofModules[last], func(m *model) bool { return m.Does == flow.Compiles })
}
