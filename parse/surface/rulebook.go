package surface

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// rulebook has its tables keyed by the last segment of a name. It never changes once it is built.
type rulebook struct {
	language      string
	rules         map[string][]apiRule
	attributes    map[string][]attribute
	exports       map[string][]export
	sinks         framework.SinkTable
	withSinks     framework.Words // the modules whose values have some
	clientCalls   map[string][]clientRule
	unnamedClient *framework.Client // the one that has Receivers
	urlSuffixes   []string
	wires         map[string][]wire
	makers        map[string][]framework.Words // the modules in which it makes an object of a wiring
	wiredTypes    map[string][]framework.Words // likewise, in which it is one of its Types
	tracked       map[string][]framework.Words // the modules in which it is a type of router or client

	repositories    []*framework.Repository // those that have Bases
	repositoryMarks map[string][]*framework.Repository

	declarations        []declaration
	declaredNames       sieve // lets through the names that those may want
	declaredWires       []wire
	openWires           []wire // those of AnyName
	services, container wire
	injection           *observe.Injection
	impliedRules
	markedWires []wire
	assigned    map[string][]wire // by the name of a field or a mapping
	wiredNames  sieve             // likewise
	controllers []controllers
	views       framework.Views
	matchers    []string
	transparent []string
	marks       map[ir.MarkKind][]mark

	wraps, heldWraps map[string][]wrapRule // the second by the name of a variable
	classWraps       []wrapRule            // those that go by a class's bases alone
	held             []string              // the names in heldWraps

	tables   framework.Words
	presumed map[string]string

	presumedRouters []string

	handlersTakeRequests, decoratorsWrap bool
}

// These are the parts of a framework, each with what it lies in. The field framework is
// the name for entrypoints to show.
type (
	apiRule struct {
		framework string
		*framework.API
		*framework.Rule
	}
	export struct {
		framework string
		*framework.Export
	}
	mark struct {
		framework string
		*framework.Mark
	}
	declaration struct {
		framework string
		*framework.Declaration
	}
	controllers struct {
		framework string
		*framework.Controllers
	}
	attribute struct {
		*framework.Controllers
		*framework.Attribute
	}
	wire struct {
		*framework.Wiring
		*framework.End
		via          graph.Via
		asks, relays bool
	}
	clientRule struct {
		*framework.Client
		*framework.ClientCall
	}
)

func (r apiRule) has(t framework.Trait) bool { return r.Trait&t != 0 }

var (
	// rulebooks builds each language's when it is first needed.
	rulebooks = sync.OnceValue(func() map[string]func() *rulebook {
		books := map[string]func() *rulebook{}
		for _, f := range all.Frameworks {
			for _, key := range f.Languages.List() {
				if books[key] == nil {
					books[key] = sync.OnceValue(func() *rulebook { return newRulebook(key) })
				}
			}
		}
		return books
	})
	noRules = &rulebook{}
)

// rulebookOf takes a language's key. One without frameworks has only its functions named main.
func rulebookOf(language string) *rulebook {
	if book := rulebooks()[language]; book != nil {
		return book()
	}
	return noRules
}

func shownName(f *framework.Framework) string {
	if f.Unnamed {
		return ""
	}
	return f.Name
}

func newRulebook(language string) *rulebook {
	b := &rulebook{
		presumed: map[string]string{}, wraps: map[string][]wrapRule{}, heldWraps: map[string][]wrapRule{},
		language: language, rules: map[string][]apiRule{}, attributes: map[string][]attribute{}, exports: map[string][]export{},
		clientCalls: map[string][]clientRule{}, tracked: map[string][]framework.Words{},
		marks: map[ir.MarkKind][]mark{}, wires: map[string][]wire{}, makers: map[string][]framework.Words{},
		wiredTypes: map[string][]framework.Words{}, repositoryMarks: map[string][]*framework.Repository{}, assigned: map[string][]wire{},
	}
	for _, f := range all.Of(language) {
		b.addEntrypoints(f)
		b.addViews(f.Views)
		b.addOutbound(f)
		b.addWraps(f)
		b.addWirings(f)
		b.addImplied(f)
		b.matchers = append(b.matchers, f.Matchers.List()...)
		b.handlersTakeRequests = b.handlersTakeRequests || f.HandlersTakeRequests
		b.transparent = append(b.transparent, f.Transparent.List()...)
	}
	for _, exports := range b.exports { // those that name a folder come first
		slices.SortStableFunc(exports, func(x, y export) int { return min(len(y.Under), 1) - min(len(x.Under), 1) })
	}
	return b
}

func (b *rulebook) addEntrypoints(f *framework.Framework) {
	name := shownName(f)
	for i := range f.APIs {
		api := &f.APIs[i]
		for j, rule := range api.Rules {
			file(b.rules, rule.Names, apiRule{name, api, &api.Rules[j]})
		}
		if file(b.tracked, api.Types, api.Modules); api.Presumed != "" {
			b.presumedRouters = append(b.presumedRouters, api.Presumed)
		}
	}
	if c := f.Controllers; c != nil {
		b.controllers = append(b.controllers, controllers{name, c})
		for i, a := range c.Attributes {
			file(b.attributes, a.Names, attribute{c, &c.Attributes[i]})
		}
	}
	for i, e := range f.Exports {
		file(b.exports, e.Names, export{name, &f.Exports[i]})
	}
	for i, m := range f.Marks {
		b.marks[m.Kind] = append(b.marks[m.Kind], mark{name, &f.Marks[i]})
	}
	for i := range f.Declarations {
		b.declarations = append(b.declarations, declaration{name, &f.Declarations[i]})
		if f.Declarations[i].Bases == "" {
			b.declaredNames.admit(f.Declarations[i].Names)
		}
	}
}

func (b *rulebook) addViews(v framework.Views) {
	merge := func(into *framework.Words, more framework.Words) {
		for _, word := range more.List() {
			if !into.Has(word) {
				*into += " " + framework.Words(word)
			}
		}
	}
	merge(&b.views.Members, v.Members)
	merge(&b.views.Hooks, v.Hooks)
	merge(&b.views.Delegates, v.Delegates)
	b.views.Provided = append(b.views.Provided, v.Provided...)
}

func (b *rulebook) addOutbound(f *framework.Framework) {
	b.sinks.Add(f)
	for _, s := range f.Sinks {
		if s.Via != framework.Direct {
			b.withSinks += " " + s.Modules
		}
	}
	for i, r := range f.Repositories {
		file(b.repositoryMarks, r.Marks, &f.Repositories[i])
		if r.Bases != "" {
			b.repositories = append(b.repositories, &f.Repositories[i])
		}
	}
	for i := range f.Clients {
		client := &f.Clients[i]
		for j, call := range client.Calls {
			file(b.clientCalls, call.Names, clientRule{client, &client.Calls[j]})
		}
		if file(b.tracked, client.Types, client.Modules); client.Receivers != "" {
			b.unnamedClient = client
		}
		b.urlSuffixes = append(b.urlSuffixes, client.Suffixes.List()...)
		b.tables += " " + client.Tables
		maps.Copy(b.presumed, client.Presumed)
	}
}

func (b *rulebook) addWirings(f *framework.Framework) {
	for i := range f.Wirings {
		w := wire{Wiring: &f.Wirings[i]}
		_ = w.via.UnmarshalText([]byte(w.Wiring.Via)) // a test checks them
		b.addKinds(w)
		file(b.makers, w.Makers, w.Modules)
		if file(b.wiredTypes, w.Types, w.Modules); w.Makers != "" {
			file(b.tracked, w.Types, w.Modules)
		}
		for side, ends := range [][]framework.End{w.Offers, w.Asks, w.Relays} {
			for j := range ends {
				w.End, w.asks, w.relays = &ends[j], side == 1, side == 2
				if w.Names == framework.AnyName {
					b.openWires = append(b.openWires, w)
					continue
				} else if w.Record != "" {
					b.injection.Records = append(b.injection.Records, w.Record)
					b.wires[w.Record] = append(b.wires[w.Record], w)
				}
				b.addForTemplates(w)
				if file(b.wires, w.Names, w); w.Declared.Names != "" {
					b.declaredWires = append(b.declaredWires, w)
					b.wiredNames.admit(w.Declared.Names)
				}
			}
		}
	}
}

// addKinds files a wiring of services or of a container. A language has one of each.
func (b *rulebook) addKinds(w wire) {
	w.asks = true
	if c := w.Container; c != nil && b.injection == nil {
		w.End = &framework.End{Key: framework.Key{Token: "0"}, Label: observe.QualifierPlace}
		list := func(words framework.Words) []string { return slices.Collect(strings.FieldsSeq(string(words))) }
		b.container, b.injection = w, &observe.Injection{
			Managed: list(c.Managed), Constructs: list(c.Constructs), Methods: list(c.Methods), Fills: list(c.Fills), Unless: list(c.Unless),
			Tokens: list(c.Tokens), Qualifiers: list(c.Qualifiers), Many: list(c.Many), Holders: list(c.Holders),
		}
	} else if w.Services != nil {
		w.End = &framework.End{}
		b.services = w
	}
}

func file[T any](table map[string][]T, names framework.Words, entry T) {
	for _, name := range names.List() {
		table[name] = append(table[name], entry)
	}
}

// rulesFor returns the rules of APIs that an external name has.
func (b *rulebook) rulesFor(name string) []apiRule {
	var found []apiRule
	for _, r := range b.rules[framework.LastSegment(name)] {
		rest, ok := framework.Within(r.Modules, name)
		if !ok {
			continue
		}
		if q := b.qualifiers(rest); framework.ComesVia(r.Via, q) && (r.Via != "" || r.Role == framework.Makes || isOnRouter(r.Types, q)) {
			found = append(found, r)
		}
	}
	return found
}

// wiresFor returns the ends of wirings that an external name has.
func (b *rulebook) wiresFor(name string) (found []wire) {
	for _, wires := range [...][]wire{b.wires[framework.LastSegment(name)], b.openWires} {
		for _, w := range wires {
			if rest, ok := framework.Within(w.Modules, name); ok && w.Record == "" && (rest != "" || w.Names != framework.AnyName) && framework.ComesVia(w.End.Via, b.qualifiers(rest)) {
				found = append(found, w)
			}
		}
	}
	return found
}

// isAmong reports whether a table of modules by last segment has an external name.
func isAmong(table map[string][]framework.Words, name string) bool {
	return slices.ContainsFunc(table[framework.LastSegment(name)], func(modules framework.Words) bool {
		_, ok := framework.Within(modules, name)
		return ok
	})
}

// attributeFor returns what an external name means on a controller.
func (b *rulebook) attributeFor(name string) (_ attribute, found bool) {
	for _, a := range b.attributes[framework.LastSegment(name)] {
		if _, ok := framework.Within(a.Modules, name); ok {
			return a, true
		}
	}
	return attribute{}, false
}

// clientRuleFor returns the client's rule that an external name has, and the qualifiers before its last segment.
func (b *rulebook) clientRuleFor(name string) (_ clientRule, before []string, found bool) {
	for _, r := range b.clientCalls[framework.LastSegment(name)] {
		if rest, ok := framework.Within(r.Modules, name); ok {
			if before := b.qualifiers(rest); framework.ComesVia(r.Via, before) {
				return r, before, true
			}
		}
	}
	return clientRule{}, nil, false
}
