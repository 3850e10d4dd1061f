package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// Watcher asks the linker for what Detect needs.
type Watcher struct{}

// Observe reads one file of a program that was linked with a Watcher as its Libraries.
func Observe(r resolve.Resolver, f *index.File, watched []int32) observe.Found {
	found := observe.File(Watcher{}, r, f, watched)
	found.Implied = impliedIn(r, f, watched)
	return found
}

// Traits implements resolve.Libraries.
func (Watcher) Traits(language, name string) resolve.Traits {
	book := rulebookOf(language)
	traits := book.traits(name) | book.handoverTraits(name)
	if isStub, registers := book.usesService(name); isStub || registers {
		traits |= resolve.Stubbed
	}
	return traits
}

func (book *rulebook) traits(name string) (traits resolve.Traits) {
	for _, r := range book.rulesFor(name) {
		if traits |= resolve.Watched; r.Role == framework.Makes || r.Role == framework.Derives {
			traits |= resolve.Fresh
		}
		if r.has(framework.Lends) {
			traits |= resolve.Lends
		}
	}
	for _, w := range book.wrapsFor(name) {
		if traits |= resolve.Watched; w.Chains {
			traits |= resolve.Fresh
		}
	}
	if _, found := book.attributeFor(name); found {
		traits |= resolve.Watched
	}
	if r, _, found := book.clientRuleFor(name); found && r.Errand != framework.Reverses {
		if traits |= resolve.Watched | resolve.Tested; r.Errand == framework.Creates {
			traits |= resolve.Fresh
		}
	}
	if book.wiresFor(name) != nil {
		traits |= resolve.Watched | resolve.Tested
	}
	if isAmong(book.makers, name) {
		traits |= resolve.Fresh
	}
	if book.inspects(name) {
		traits |= resolve.Inspected
	}
	if traits == 0 && (book.sinkClass(name) != "" || isAmong(book.wiredTypes, name)) {
		return resolve.Known
	}
	return traits
}

// WantsText implements observe.Watcher.
func (Watcher) WantsText(language, name string, args []observe.Arg) bool {
	book := rulebookOf(language)
	return book.repositoryMarkedBy(name) != nil || book.sinkGiven(name, args) != nil
}

// TakesHandlers implements observe.Watcher.
func (Watcher) TakesHandlers(language, name string) bool {
	book := rulebookOf(language)
	return slices.ContainsFunc(book.rulesFor(name), func(r apiRule) bool {
		return r.has(framework.Encloses) || r.Target != "" && !r.has(framework.Lends|framework.OnlyRouters) && r.Role != framework.Injects && r.Role != framework.Runs
	}) || slices.ContainsFunc(book.wrapsFor(name), func(w wrapRule) bool {
		return w.Target != "" && w.Reach != framework.ItsFunction && w.Provides == ""
	}) || slices.ContainsFunc(book.wiresFor(name), func(w wire) bool {
		return !w.asks && !w.relays && w.via != graph.ViaTemplate && w.Target != "" && w.Target != framework.Caller
	})
}

// Encloses implements observe.Watcher.
func (Watcher) Encloses(language, name string) bool {
	return hasTrait(language, name, framework.Encloses)
}

// MayAnswer implements observe.Watcher.
func (Watcher) MayAnswer(language, name string) bool {
	return hasTrait(language, name, framework.MayAnswer)
}

func hasTrait(language, name string, t framework.Trait) bool {
	return slices.ContainsFunc(rulebookOf(language).rulesFor(name), func(r apiRule) bool { return r.has(t) })
}

// WantsContext implements observe.Watcher.
func (Watcher) WantsContext(language, name string) bool {
	return rulebookOf(language).wiresFor(name) != nil
}

// WantsSurroundings implements observe.Watcher.
func (Watcher) WantsSurroundings(language, name string, kind observe.Kind) (deep bool, opens []string) {
	book := rulebookOf(language)
	wires := book.wiresFor(name)
	if kind == observe.Declared {
		wires = slices.DeleteFunc(slices.Clone(book.declaredWires), func(w wire) bool { return !w.Declared.Names.Matches(name) })
	} else if kind != observe.Call {
		wires = book.assigned[name]
	}
	for _, w := range wires {
		deep, opens = deep || w.Deep, append(opens, w.Opens.List()...)
	}
	return deep, opens
}

// IsMatcher implements observe.Watcher.
func (Watcher) IsMatcher(language, name string) bool {
	return slices.Contains(rulebookOf(language).matchers, name)
}

// Injection implements observe.Watcher.
func (Watcher) Injection(language string) *observe.Injection { return rulebookOf(language).injection }

// UsesService implements observe.Watcher.
func (Watcher) UsesService(language, name string) (isStub, registers bool) {
	return rulebookOf(language).usesService(name)
}

// WantsDeclaration implements observe.Watcher.
func (Watcher) WantsDeclaration(language, name string) bool {
	book := rulebookOf(language)
	return name != "" && book.wiredNames.passes(name) && slices.ContainsFunc(book.declaredWires, func(w wire) bool { return w.Declared.Names.Matches(name) })
}

// MayDecorateTests implements observe.Watcher.
func (Watcher) MayDecorateTests(language, last string) bool {
	return rulebookOf(language).wires[last] != nil
}

// Variables implements observe.Watcher.
func (Watcher) Variables(language string) []string { return rulebookOf(language).held }

// DecoratorsWrap implements observe.Watcher.
func (Watcher) DecoratorsWrap(language string) bool { return rulebookOf(language).decoratorsWrap }

// Injects implements observe.Watcher.
func (Watcher) Injects(language, name string) bool {
	return slices.ContainsFunc(rulebookOf(language).rulesFor(name), func(r apiRule) bool { return r.Role == framework.Injects })
}

// SendsRequests implements observe.Watcher.
func (Watcher) SendsRequests(language string) bool { return len(rulebookOf(language).clientCalls) > 0 }

// IsClient implements observe.Watcher.
func (Watcher) IsClient(language, name string) bool {
	_, _, found := rulebookOf(language).clientRuleFor(name)
	return found
}

// Redirects implements observe.Watcher.
func (Watcher) Redirects(language, name string) bool {
	r, _, found := rulebookOf(language).clientRuleFor(name)
	return found && r.Errand == framework.Redirects
}

// Presumed implements observe.Watcher.
func (Watcher) Presumed(language, variable string) string {
	return rulebookOf(language).presumed[variable]
}

// PresumedRouters implements observe.Watcher.
func (Watcher) PresumedRouters(language string) []string { return rulebookOf(language).presumedRouters }

// MayRegister implements observe.Watcher.
func (Watcher) MayRegister(language, method string) bool {
	return slices.ContainsFunc(rulebookOf(language).rules[method], func(r apiRule) bool {
		return r.Presumed != "" && (r.Role == framework.Routes || r.Role == framework.Installs && r.Path != "")
	})
}

// IsTable implements observe.Watcher.
func (Watcher) IsTable(language, last string) bool { return rulebookOf(language).tables.Has(last) }

// WrapsClients implements observe.Watcher.
func (Watcher) WrapsClients(language string) bool { return rulebookOf(language).unnamedClient != nil }

// Sends implements observe.Watcher.
func (Watcher) Sends(language, name string) bool {
	r, _, found := rulebookOf(language).clientRuleFor(name)
	return found && r.Errand == framework.Sends && !r.Local
}

// ClientNamed implements observe.Watcher.
func (w Watcher) ClientNamed(language, receiver, method string) string {
	client := rulebookOf(language).unnamedClient
	if name := string(client.Modules) + "." + strings.TrimPrefix(method, "$"); w.Sends(language, name) && client.Receivers.Matches(strings.ToLower(receiver)) {
		return name
	}
	return ""
}

// RouteNamed implements observe.Watcher.
func (Watcher) RouteNamed(language, name string) (route string, byArgument bool) {
	book := rulebookOf(language)
	for _, suffix := range book.urlSuffixes {
		if route, ok := strings.CutSuffix(framework.LastSegment(name), suffix); ok {
			return route, false
		}
	}
	r, _, found := book.clientRuleFor(name)
	return "", found && r.Errand == framework.Reverses
}

// WantsExport implements observe.Watcher.
func (Watcher) WantsExport(language, name string) bool {
	return rulebookOf(language).exports[name] != nil
}

// HandlersTakeRequests implements observe.Watcher.
func (Watcher) HandlersTakeRequests(language string) bool {
	return rulebookOf(language).handlersTakeRequests
}

// Tracks implements resolve.Libraries.
func (Watcher) Tracks(language, typeName string) bool {
	return isAmong(rulebookOf(language).tracked, typeName)
}

// HasSinks implements resolve.Libraries.
func (Watcher) HasSinks(language, name string) bool {
	_, ok := framework.Within(rulebookOf(language).withSinks, name)
	return ok && framework.LastSegment(name) != name
}
