package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// key is what code is offered under. A part that its rule does not have is zero.
type key struct {
	channel string
	text    string
	typ     named
	object  object
}

// named is a declaration of ours, or else something of a library's.
type named struct {
	node    graph.NodeID
	outside string
	isOurs  bool
	exact   bool // for a type, it is of the very value and no subtype is meant
}

// object is one value if it has an identity, and else any of its class, or the library's that has a name.
type object struct {
	identity value.Identity
	named
}

func namedBy(t observe.Thing) (_ named, ok bool) {
	switch {
	case t.Kind == observe.ClassThing, t.Kind == observe.InstanceThing, t.Derived:
		return named{node: t.Node, isOurs: true, exact: t.Exact || t.Kind == observe.ClassThing}, true
	case t.Kind == observe.OutsideThing:
		return named{outside: t.Name, exact: true}, true
	}
	return named{}, false
}

// objectOf returns the object that a thing is. Of a library's values, only one that is named, such
// as `post_save`, is the same wherever it is written; one of a declared type, or a result, may be any.
func (u plug) objectOf(t observe.Thing) (_ object, ok bool) {
	name, ok := namedBy(t)
	switch name.exact = false; {
	case t.Kind != observe.OutsideThing:
		return object{named: name}, ok
	case t.Identity != 0 && t.Derived:
		return object{t.Identity, name}, true
	case t.Identity != 0:
		return object{identity: t.Identity}, true
	}
	_, isItsOwn := framework.Within(u.Modules, t.Name)
	return object{named: name}, isItsOwn && !strings.Contains(t.Name, "(") && !u.Types.Has(framework.LastSegment(t.Name)) && !u.Makers.Has(framework.LastSegment(t.Name))
}

// maxKeys bounds the keys of one plug. Past it they count as not known.
const maxKeys = 256

// keysOf returns the keys of a plug that could be computed, and whether those are all. The target is that of an offer.
func (p *program) keysOf(u plug, target graph.NodeID) (keys []key, complete bool) {
	keys, complete = []key{{channel: u.Channel}}, true
	// vary gives each key so far each of n values of a part.
	vary := func(n int, set func(k *key, i int) bool) {
		var more []key
		for _, k := range keys {
			for i := range n {
				if set(&k, i) && len(more) < maxKeys {
					more = append(more, k)
				} else {
					complete = false
				}
			}
		}
		keys, complete = slices.Compact(more), complete && n > 0
	}
	if u.Key.Object != "" {
		things := leaves(find(u.Key.Object, u.places))
		vary(len(things), func(k *key, i int) (ok bool) { k.object, ok = u.objectOf(things[i]); return ok })
	}
	if u.Key.Type != "" {
		things := leaves(find(u.Key.Type, u.places))
		vary(len(things), func(k *key, i int) (ok bool) { k.typ, ok = namedBy(things[i]); return ok })
	}
	if u.Key.Token != "" {
		things := leaves(find(u.Key.Token, u.places))
		vary(len(things), func(k *key, i int) bool { return setToken(k, things[i]) })
	}
	if u.Key.Text != "" || u.Key.Scope != "" || u.Key.Default != nil {
		all := p.textsOf(u, target)
		vary(len(all), func(k *key, i int) bool { k.text = all[i]; return k.text != "" && !strings.Contains(k.text, hole) })
	}
	return keys, complete
}

// setToken makes a thing the part of a key that its kind is for. It reports whether that tells it from others.
func setToken(k *key, t observe.Thing) (ok bool) {
	switch {
	case t.Kind == observe.TextThing:
		k.text = textOf(t)
		return k.text != "" && !strings.Contains(k.text, hole)
	case t.Kind == observe.FunctionThing && len(thingsOf(t.Items)) == 1: // `forwardRef(() => Cats)`
		return setToken(k, thingsOf(t.Items)[0])
	case t.Kind == observe.OutsideThing && !t.Derived && t.Identity != 0:
		k.object.identity = t.Identity
		return true
	}
	k.typ, ok = namedBy(t)
	return ok && !strings.Contains(k.typ.outside, "(")
}

// scoped puts each of a plug's scopes before each of its texts.
func (u plug) scoped(all []string) (found []string) {
	if all == nil {
		all = []string{""}
	}
	for _, scope := range texts(find(u.Key.Scope, u.places)) {
		for _, text := range all {
			if scope != "" && text == "" && !u.asks {
				text = "#"
			}
			if scope != "" {
				text = strings.ReplaceAll(scope, scopeEnd, "_") + scopeEnd + text
			}
			found = append(found, text)
		}
	}
	return found
}

func (p *program) textsOf(u plug, target graph.NodeID) []string {
	given := find(u.Key.Text, u.places)
	all := texts(given)
	if u.Key.OnlyTexts && (strings.Contains(strings.Join(all, ""), hole) || slices.ContainsFunc(thingsOf(given), func(t observe.Thing) bool { return t.Kind != observe.TextThing })) {
		all = nil
	}
	if u.Key.Scope != "" {
		all = u.scoped(all)
	}
	if all == nil && u.Key.Default != nil {
		module, name, _ := strings.Cut(p.Nodes[target].ID, ":")
		all = []string{u.Key.Default(module, name)}
	}
	if u.Key.Spell != nil {
		for i, text := range all {
			all[i] = u.Key.Spell(text)
		}
	}
	return all
}

// shown returns a key as users know it.
func (p *program) shown(k key) string {
	var parts []string
	for _, name := range []named{k.object.named, k.typ} {
		if name.isOurs {
			parts = append(parts, p.Nodes[name.node].Name)
		} else if name.outside != "" {
			parts = append(parts, name.outside)
		}
	}
	if k.text != "" || parts == nil {
		parts = append(parts, k.text)
	}
	if shown := strings.Join(parts, " "); shown != "" {
		return shown
	}
	return "an object"
}
