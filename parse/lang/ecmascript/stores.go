package ecmascript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// A store keeps its functions in groups, such as `actions`, and runs them by keys. A key starts with
// the names of the modules around the group, if those are namespaced.
//
//	store.dispatch("cart/add")  // runs modules.cart.actions.add
//
// Each file of a store shares its functions under the keys that its path suggests. A key is also
// followed from the options of the whole store, which may give a module another name.

// wholeStore is the name under which those options are shared.
const wholeStore = "<store>"

func storeKey(group, key string) string { return "<" + group + " " + key + ">" }

// storeFolders hold the files of a store.
var storeFolders = set("store stores")

// namespaceOf returns the start of the keys that a file's path suggests, and whether it is in a store's folder.
//
//	store/modules/cart/actions.js  // cart/
func (l *lowerer) namespaceOf() (prefix string, inStore bool) {
	for segment := range strings.SplitSeq(path.Join(path.Dir(l.path), ir.Stem(l.path)), "/") {
		switch {
		case storeFolders[segment]:
			prefix, inStore = "", true
		case inStore && segment != "modules" && segment != "index" && !l.macros.Has(segment, ir.HoldsKeyed):
			prefix += segment + "/"
		}
	}
	return prefix, inStore
}

var saysNamespaced = regexp.MustCompile(`\bnamespaced\s*[:=]\s*true`)

// isNamespaced reports whether the file says that it is. One that holds just a group cannot.
func (l *lowerer) isNamespaced() bool {
	if l.namespaced == nil {
		l.namespaced = new(saysNamespaced.MatchString(l.Tree.Root().Text()))
	}
	return *l.namespaced
}

// shareKeyed shares the functions in the groups of a store's file.
func (l *lowerer) shareKeyed() {
	prefix, inStore := l.namespaceOf()
	if !inStore || l.component != nil || l.hasOptions {
		return
	}
	members := membersOf(l.Binds, 0)
	shareGroup := func(group string, scope ir.ScopeID, holder ir.ExprID) {
		for _, i := range members[scope] {
			name := l.Spelling(l.Binds[i].Name)
			if name == ir.ItemField || name == defaultExport {
				continue
			}
			key, value := keyOf(name), l.Member(holder, name)
			if l.Binds[i].Kind != ir.Link {
				value = l.Binds[i].Value
			}
			if l.share(storeKey(group, prefix+key), value); prefix != "" && (!l.isNamespaced() || key != name) {
				l.share(storeKey(group, key), value)
			}
		}
	}
	stem := ir.Stem(l.path)
	for i, count := 1, len(l.Decls); i < count; i++ {
		d := l.Decls[i]
		group, holder := l.Spelling(d.Name), l.Decls[l.Scopes[d.Scope].Decl]
		if group == defaultExport {
			group = stem
		}
		if d.Kind == ir.Object && holder.Scope == 0 && l.macros.Has(group, ir.HoldsKeyed) {
			shareGroup(group, d.Body, l.Declared(ir.DeclID(i)))
		}
	}
	if l.macros.Has(stem, ir.HoldsKeyed) && l.Exports != 0 {
		shareGroup(stem, l.Exports, l.Declared(0))
	}
}

// keyOf returns the key of a member. That of `[types.ADD]` is taken to be the constant's name.
func keyOf(member string) string {
	inner, isComputed := strings.CutPrefix(member, "[")
	if !isComputed {
		return member
	}
	parts := strings.Split(strings.TrimSuffix(inner, "]"), "·")
	return parts[len(parts)-1]
}

// writtenKey returns the key that an argument spells: a string, a constant's name, or the `type` of an object.
func writtenKey(n syntax.Node) (key string) {
	switch n = bare(n); n.Kind() {
	case "string":
		return unquote(n)
	case "identifier", "member_expression":
		if name := calleeName(n).Text(); name == strings.ToUpper(name) {
			return name
		}
	case "template_string":
		for part := range n.Children() {
			piece := part.Text()
			if shown := substituted(part); shown.Exists() {
				if piece = writtenKey(shown); piece == "" {
					return ""
				}
			}
			key += piece
		}
	case "object":
		for property := range n.Children() {
			if value := property.Field("value"); property.Field("key").Text() == "type" && value.Kind() != "object" {
				return writtenKey(value)
			}
		}
	}
	return key
}

// keyed returns the function that a store has in a group under a key.
func (l *lowerer) keyed(group, key string) ir.ExprID {
	modules := strings.Split(key, "/")
	x := l.Name(wholeStore)
	for _, name := range modules[:len(modules)-1] {
		x = l.Member(l.Member(x, "modules"), name)
	}
	return l.Union(l.Name(storeKey(group, key)), l.Member(l.Member(x, group), modules[len(modules)-1]))
}

// keyedFor is keyed for the store that some code names, or with none for the context of the store's own functions.
// It returns zero if that is neither.
func (l *lowerer) keyedFor(store syntax.Node, group, key string, fromRoot bool) ir.ExprID {
	name := strings.ToLower(calleeName(store).Text())
	if store.Kind() == "call_expression" {
		name = strings.ToLower(store.Field("function").Text())
	}
	prefix, inStore := l.namespaceOf()
	switch {
	case key == "":
		return 0
	case strings.HasSuffix(name, "store") || inStore && (name == "this" || fromRoot):
		return l.keyed(group, key)
	case !inStore || name != "" && name != "context" && name != "ctx":
		return 0
	case prefix == "" || l.isNamespaced():
		return l.Name(storeKey(group, prefix+key))
	}
	return l.Union(l.Name(storeKey(group, prefix+key)), l.Name(storeKey(group, key)))
}

// runKeyed adds, to `store.dispatch("cart/add", item)`, the call of that action.
func (l *lowerer) runKeyed(n syntax.Node, m ir.MacroRule, args []ir.ExprID) {
	callee, written := bare(n.Field("function")), n.Field("arguments")
	fromRoot := written.Child(2).Child(0).Field("key").Text() == "root"
	if run := l.keyedFor(callee.Field("object"), m.Target, writtenKey(written.Child(0)), fromRoot); run != 0 {
		l.Site(ir.ImpliedSite, l.Call(run, append([]ir.ExprID{0}, args[min(1, len(args)):min(2, len(args))]...)...), l.Between(calleeName(callee), n))
		l.Sites[len(l.Sites)-1].Keyed = true
	}
}

// readKeyed adds, to `store.getters["cart/total"]`, the call of that getter.
func (l *lowerer) readKeyed(n syntax.Node) {
	holder := n.Field("object")
	m := l.macros.Find(calleeName(holder).Text(), ir.ReadsKeyed)
	if m.Effect == 0 {
		return
	}
	key := n.Field("property").Text()
	if key == "" {
		key = writtenKey(n.Field("index"))
	}
	if run := l.keyedFor(holder.Field("object"), m.Target, key, m.Name != m.Target); run != 0 {
		l.Site(ir.ImpliedSite, l.Call(run), lower.Span(calleeName(n)))
		l.Sites[len(l.Sites)-1].Keyed = true
	}
}

// mapKeyed returns the object that a call makes of some functions of a store.
//
//	mapActions("cart", ["add"])
//	mapActions(useCart, { buy: "add" })
func (l *lowerer) mapKeyed(n syntax.Node, m ir.MacroRule, args []ir.ExprID) ir.ExprID {
	first, list := n.Field("arguments").Child(0), n.Field("arguments").Last()
	find := func(key string) ir.ExprID {
		switch {
		case len(args) == 1:
			return l.keyed(m.Target, key)
		case first.Kind() == "string":
			return l.keyed(m.Target, strings.TrimSuffix(unquote(first), "/")+"/"+key)
		}
		return l.Member(l.Call(args[0]), key)
	}
	d := l.open(ir.Object, list, naming{flags: ir.Internal})
	for item := range list.Children() {
		name, key := writtenKey(item), writtenKey(item)
		if item.Kind() == "pair" {
			name, key = unquote(item.Field("key")), writtenKey(item.Field("value"))
		}
		if name == key && key != "" {
			l.Bind(ir.Link, name, 0, find(key))
		} else if key != "" {
			l.Bind(ir.Declare, name, 0, l.Site(ir.ReferenceSite, find(key), lower.Span(item.Field("value"))))
		}
	}
	l.Leave()
	return l.Declared(d)
}

// storeResult applies the macro, if any, by which a call that has been lowered uses a store, and returns its value.
func (l *lowerer) storeResult(n syntax.Node, call ir.ExprID) ir.ExprID {
	m := l.macroOf(n, ir.MakesStore|ir.RunsKeyed|ir.MapsKeyed)
	if m.Effect == 0 {
		return call
	}
	switch args := slices.Clone(l.Builder.File.List(l.Exprs[call].Items())); {
	case len(args) == 0:
	case m.Effect&ir.MakesStore != 0:
		l.share(wholeStore, args[0])
	case m.Effect&ir.RunsKeyed != 0:
		l.runKeyed(n, m, args)
	default:
		return l.mapKeyed(n, m, args)
	}
	return call
}

// generated returns what a member that a library names after another may stand for, beside itself.
//
//	api.useListPostsQuery  // api.endpoints.listPosts
func (l *lowerer) generated(object, member ir.ExprID, name string) ir.ExprID {
	if !strings.HasPrefix(name, "use") {
		return member
	}
	m := l.macros.Find(name, ir.Resembles)
	if m.Effect == 0 {
		return member
	}
	before, after, _ := strings.Cut(m.Name, "*")
	if name = name[len(before) : len(name)-len(after)]; name == "" {
		return member
	}
	return l.Union(member, l.Member(l.Member(object, m.Target), strings.ToLower(name[:1])+name[1:]))
}
