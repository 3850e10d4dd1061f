package surface

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// schemas is the services that the manifests of a program declare, by name. It is immutable.
type schemas struct {
	manifests map[string][]byte
	services  map[string][]framework.Service
}

// readSchemas reads the manifests again only if they differ from earlier, which may be nil.
func (p *program) readSchemas(books []*rulebook, earlier *schemas) *schemas {
	at := slices.IndexFunc(books, func(b *rulebook) bool { return b.services.Wiring != nil })
	if at < 0 {
		return &schemas{}
	} else if earlier != nil && maps.EqualFunc(p.Manifests, earlier.manifests, bytes.Equal) {
		return earlier
	}
	now, kind := &schemas{p.Manifests, map[string][]framework.Service{}}, books[at].services.Services.Schema
	for _, file := range slices.Sorted(maps.Keys(p.Manifests)) {
		if kind.Is(file) {
			for _, s := range kind.Read(file, p.Manifests[file]) {
				now.services[s.Name] = append(now.services[s.Name], s)
			}
		}
	}
	return now
}

var dotter = strings.NewReplacer("::", ".", "->", ".", ":", ".", "/", ".", `\`, ".", "()", "", framework.Elided, "")

// dotted returns a name in the form that framework.Services takes.
func dotted(name string) string { return dotter.Replace(name) }

// receiverIn returns what an external name's last segment is a member of.
func receiverIn(name string) string {
	return strings.TrimRightFunc(strings.TrimSuffix(name, framework.LastSegment(name)), framework.IsSeparator)
}

// usesService reports whether an external name is a method of a stub, or registers a server.
func (b *rulebook) usesService(name string) (isStub, registers bool) {
	if b.services.Wiring == nil {
		return false, false
	}
	s := b.services.Services
	name = dotted(name)
	return s.Stub(receiverIn(name)) != "", s.Registrar != nil && s.Registrar(name) != ""
}

func (b *rulebook) serviceOfBase(name string) string {
	if b.services.Wiring == nil || b.services.Services.Server == nil {
		return ""
	}
	return b.services.Services.Server(dotted(name))
}

// plainName is the form in which the names of all generators are the same: `GetUser`, `getUser`, `get_user`.
func plainName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

var versionSegment = regexp.MustCompile(`\bv\d+((alpha|beta)\d*)?\b`)

// procedure returns the key of a service's method, and the package that the service is of as far as that is
// known. Origin is the name that told the service. It is not ok if a schema has the service without the method.
func (b *switchboard) procedure(w wire, origin, service, method string) (k key, realm string, ok bool) {
	origin = plainName(dotted(origin))
	declared := slices.DeleteFunc(slices.Clone(b.schemas.services[service]), func(s framework.Service) bool {
		return !slices.ContainsFunc(s.Methods, func(m string) bool { return plainName(m) == plainName(method) })
	})
	if len(declared) == 0 {
		if plain, cut := strings.CutSuffix(method, w.Services.Async); cut && plain != method {
			return b.procedure(w, origin, service, plain)
		} else if b.schemas.services[service] != nil || !b.usesAny(w.Modules) {
			return key{}, "", false
		}
	}
	longest := 0
	for _, s := range declared {
		if length := nearness(origin, s.Homes); length > longest {
			longest, realm = length, s.Package
		} else if length == longest && realm != s.Package {
			realm = ""
		}
	}
	if versions := versionSegment.FindAllString(origin, -1); longest == 0 && len(declared) == 1 {
		realm = declared[0].Package
	} else if longest == 0 && versions != nil {
		realm = versions[len(versions)-1]
	}
	return key{channel: w.Channel, text: service + "/" + plainName(method)}, realm, true
}

// nearness returns the length of the longest end of one of some homes that a name has among its segments.
func nearness(name string, homes []string) (longest int) {
	for _, home := range homes {
		for end := plainName(dotted(home)); len(end) > longest; _, end, _ = strings.Cut(end, ".") {
			if strings.Contains("."+name+".", "."+end+".") {
				longest = len(end)
			}
		}
	}
	return longest
}

// inRealm returns the key of a procedure as a Terminal has it.
func inRealm(realm, text string) string { return strings.TrimPrefix(realm+"."+text, ".") }

// splitRealm undoes inRealm.
func splitRealm(shown string) (realm, text string) {
	at := strings.LastIndexByte(shown, '.')
	return shown[:max(at, 0)], shown[at+1:]
}

// mayBeOneRealm reports whether two packages, of which only the end may be known, can be the same.
func mayBeOneRealm(a, b string) bool {
	return a == "" || b == "" || strings.HasSuffix("."+a, "."+b) || strings.HasSuffix("."+b, "."+a)
}

// procedureOffer is a method of a server.
type procedureOffer struct {
	method graph.NodeID
	realm  string
}

func (b *switchboard) offerProcedure(w wire, origin, service, name string, method graph.NodeID) {
	if b.Nodes[method].Flags&(graph.Abstract|graph.Generated|graph.Constructor) != 0 || service == "" {
		return
	}
	if k, realm, ok := b.procedure(w, origin, service, name); ok && !slices.Contains(b.procedures[k], procedureOffer{method, realm}) {
		b.procedures[k] = append(b.procedures[k], procedureOffer{method, realm})
		b.terminals = append(b.terminals, graph.Terminal{Node: method, Via: w.via, Channel: w.Channel, Key: inRealm(realm, k.text)})
	}
}

// offerServers offers the methods of those among some types that have a server's base.
func (b *switchboard) offerServers(types []graph.NodeID) {
	for _, class := range types {
		book := b.sourceOf(class).book
		if book.services.Wiring == nil || b.Nodes[class].Is(graph.Generated) {
			continue
		}
		for _, base := range b.ancestry(class)[1:] {
			if service := book.serviceOfBase(b.qualifiedName(base)); service != "" && (b.isProxy(base) || b.Nodes[base].Is(graph.Generated)) {
				for _, m := range b.methodsOf(class) {
					b.offerProcedure(book.services, b.qualifiedName(base), service, b.Nodes[m].Name, m)
				}
			}
		}
	}
}

// offerRegistered offers the methods of a server that a call registers, or the function that a decorator does.
func (b *switchboard) offerRegistered(u plug) {
	origin, service, slot := u.Name, "", u.Target
	if u.Names == "" {
		service, slot = u.Services.Registrar(dotted(u.Name)), u.Services.Registered
	}
	for _, t := range leaves(find(u.Key.Text, u.places)) {
		if origin, service = t.Name, textOf(t); t.Kind != observe.TextThing {
			service = u.Services.Server(dotted(t.Name))
		}
	}
	if u.Decorated != nil {
		fn := u.Decorated.Node
		name := b.Nodes[fn].Name
		if class, ok := b.owner(fn); ok && service == "" {
			service = b.Nodes[class].Name
		}
		if given := texts(find(slot, u.places)); len(given) == 1 {
			name = given[0]
		}
		b.offerProcedure(u.wire, origin, service, name, fn)
		return
	}
	for _, server := range thingsOf(find(slot, u.places)) {
		if server.Kind == observe.InstanceThing || server.Kind == observe.ClassThing {
			for _, m := range b.methodsOf(server.Node) {
				b.offerProcedure(u.wire, origin, service, b.Nodes[m].Name, m)
			}
		}
		for _, item := range server.Items {
			for _, fn := range item.Things {
				if fn.Kind == observe.FunctionThing && item.Name != "" {
					b.offerProcedure(u.wire, origin, service, item.Name, fn.Node)
				}
			}
		}
	}
}

// callProcedure visits the methods that a call on a stub runs.
func (b *switchboard) callProcedure(u plug, visit func(graph.NodeID, graph.Confidence)) {
	name := dotted(u.Name)
	k, realm, ok := b.procedure(u.wire, name, u.Services.Stub(receiverIn(name)), framework.LastSegment(name))
	if !ok {
		return
	} else if !u.InTest {
		b.note(u, u.Node, inRealm(realm, k.text))
	}
	for _, offer := range b.procedures[k] {
		if mayBeOneRealm(realm, offer.realm) {
			visit(offer.method, graph.Inferred)
		}
	}
}
