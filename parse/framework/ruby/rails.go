package ruby

import (
	"cmp"
	"path"
	"slices"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// railsMapper is the class that the block of config/routes.rb is run on, and railsRouting its methods.
const (
	railsMapper           = "ActionDispatch::Routing::Mapper"
	railsRouting fw.Words = "get post put patch delete head options match root resources resource namespace scope controller member collection " + deviseGuards
	// deviseGuards are the blocks of routes that need a login.
	deviseGuards fw.Words = "authenticate authenticated"
)

var railsFilters = []fw.Wrap{
	{
		Names: "before_action after_action around_action prepend_before_action prepend_after_action prepend_around_action " +
			"append_before_action append_after_action append_around_action before_filter after_filter around_filter",
		Reach: fw.ItsClass, Target: "0+ &block", Only: "only", Except: "except", Condition: "if unless",
	},
	{Names: "rescue_from", Reach: fw.ItsClass, Target: "with &block", Sometimes: true},
	{
		Names: "skip_before_action skip_after_action skip_around_action skip_before_filter",
		Reach: fw.ItsClass, Target: "0+", Only: "only", Except: "except", Skips: true, Condition: "if unless",
	},
}

var rails = &fw.Framework{
	Name:      "Rails",
	Languages: ruby,
	Flows:     railsFlows,
	Reflection: fw.Reflection{
		Hooks: []fw.Convention{
			{Names: ".to_param .to_partial_path .to_key .as_json .serializable_hash .cache_key .cache_version .persisted? .readonly? .reload .save " +
				".save! .destroy .delete .touch .table_name* .human_attribute_name .model_name .default_scope .default_url_options " +
				".default_render .action_missing .url_options .verify_authenticity_token .handle_unverified_request ._* .*_url_options"},
			{Names: "*", Under: "db/migrate app/helpers config"},
			{Names: ".*", Under: "db/migrate config/initializers"},
			{Names: "*Policy Scope .*? .resolve .permitted_attributes*", Under: "app/policies"},
			{Names: ".validate_each .deliver! .delivering_email .delivered_email .previewing_email .matches? .render_in"},
			{Names: "ClassMethods *Validator APP_PATH ENGINE_PATH ENGINE_ROOT"},
			{Names: "*", Bases: "Railtie Engine Application"},
		},
		Known: "ActiveRecord::Base ActionController::Base ActionController::API Concern",
	},
	Interpreters: []string{"rails runner"},
	Macros: slices.Concat(
		fw.Words("belongs_to has_one").Are(ir.MacroRule{Effect: ir.RelatesOne, Word: relatedModel(camelize)}),
		fw.Words("has_many has_and_belongs_to_many").Are(ir.MacroRule{Effect: ir.RelatesMany, Word: relatedModel(classify)}),
		fw.Words("cattr_accessor mattr_accessor class_attribute").Are(ir.MacroRule{Effect: ir.ClassSide | ir.Getters | ir.Setters}),
		fw.Words("cattr_reader mattr_reader").Are(ir.MacroRule{Effect: ir.ClassSide | ir.Getters}),
		fw.Words("included concerning with_options").Are(ir.MacroRule{Effect: ir.Inline}),
		fw.Words("default_scope silence_warnings").Are(ir.MacroRule{Effect: ir.KeepsSelf}),
		fw.Words("before before_* after after_* around around_* prepend_before_* prepend_after_* prepend_around_* "+
			"append_before_* append_after_* append_around_* validate helper_method").Are(ir.MacroRule{Effect: ir.NamesMethods}),
		fw.Words("try try!").Are(ir.MacroRule{Effect: ir.Sends}),
		fw.Words("*Mailer ActionMailer::Base").Are(ir.MacroRule{Effect: ir.LendsMethods}),
		railsRouting.Are(ir.MacroRule{Effect: ir.Belongs, Target: railsMapper}),
		[]ir.MacroRule{
			{Name: "draw", Receiver: "routes", Effect: ir.Evaluates, Target: railsMapper},
			{Name: "scope", Effect: ir.Filters},
			{Name: "delegate", Effect: ir.Forwards, Target: "to", Word: delegateName},
			{Name: "class_methods", Effect: ir.ClassSide},
			{Name: "ActiveSupport::Concern", Effect: ir.OnlyMacros},
			{Name: "find_by_*", Effect: ir.Resembles, Target: "find_by"},
			{Name: "find_by_sql"},
		},
	),
	APIs: []fw.API{{Modules: "ActionDispatch", Spell: railsRoutes, Rules: []fw.Rule{
		{Names: railsRouting, Via: "Mapper", Methods: "via", Method: fw.Named},
	}}},
	Middlewares: []fw.Middlewares{
		{Modules: "ActionController AbstractController ApplicationController Devise DeviseController", Text: fw.MethodName, Members: "before after around", Wraps: railsFilters},
		{Text: fw.MethodName, Members: "before after around", Wraps: railsFilters}, // in a concern
	},
	Declarations: []fw.Declaration{
		{
			What: "action", Names: "*", Exported: true, OfInstances: true,
			Bases: "ApplicationController ActionController.Base ActionController.API ActionController.Metal Devise*Controller",
		},
		{What: "channel action", Names: "*", Exported: true, OfInstances: true, Bases: "ActionCable.Channel.Base"},
	},
	Sinks: []fw.Sink{
		{Class: fw.RunsCode, Modules: "String", Names: "constantize safe_constantize"},
		{Class: fw.TouchesFile, Modules: "ActionController ApplicationController", Names: "send_file"},
	},
}

// relatedModel finds the class of `has_many :posts`, by an inflection unless the options give it.
func relatedModel(inflect func(string) string) func(string, ir.Named) string {
	return func(name string, named ir.Named) string {
		class, _ := named("class_name")
		if _, polymorphic := named("polymorphic"); class != "" || polymorphic {
			return class
		}
		if source, given := named("source"); given {
			name = source
		}
		return inflect(name)
	}
}

// delegateName gives `owner_name` for `delegate :name, to: :owner, prefix: true`.
func delegateName(method string, named ir.Named) string {
	prefix, given := named("prefix")
	if to, _ := named("to"); given && cmp.Or(prefix, to) != "" {
		return cmp.Or(prefix, to) + "_" + method
	}
	return method
}

// railsScope is what the blocks around a route say of it.
type railsScope struct {
	path               string
	module, controller string // as in "admin" and "users"
	member, collection string // the paths of the resource around
	// These are the names of its path helpers: what all start with, and those of the resource around.
	as, memberAs, collectionAs string
	on                         string // member or collection
	around                     []fw.Handler
}

// helperName joins the parts of a path helper's name.
func helperName(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "_")
}

// railsOption returns the text of an option, which is empty if it is nil, or else the usual one.
func railsOption(c *fw.Call, key fw.Slot, usual string) string {
	switch {
	case c.Texts(key) == nil:
		return usual
	case c.Outside(key) == "nil":
		return ""
	}
	return c.Text(key)
}

// railsScopes returns the scopes that a call's block is run in: several for `resources :a, :b`.
func railsScopes(c *fw.Call) (scopes []railsScope) {
	if c == nil {
		return []railsScope{{}}
	}
	const maxScopes = 64
	first := railsOption(c, "0", "")
	outer, names := railsScopes(c.Under), c.Texts("0+")
	if len(outer)*len(names) > maxScopes {
		names = []string{fw.Unknown}
	}
	for _, s := range outer {
		module := railsOption(c, "module", "")
		s.controller = railsOption(c, "controller", s.controller)
		switch c.Name {
		case "namespace":
			s.path, module = fw.Below(s.path, railsOption(c, "path", first)), railsOption(c, "module", first)
			s.as = helperName(s.as, railsOption(c, "as", first))
		case "scope":
			s.path, s.as = fw.Below(s.path, railsOption(c, "path", first)), helperName(s.as, railsOption(c, "as", ""))
		case "controller":
			s.controller = first
		}
		if deviseGuards.Has(c.Name) {
			s.around = append(slices.Clip(s.around), fw.Handler{Kind: fw.Aliased, Name: c.Name})
		}
		s.module = path.Join(s.module, module)
		switch cmp.Or(c.Text("on"), c.Name) {
		case "member":
			s.path, s.on = s.member, "member"
		case "collection":
			s.path, s.on = s.collection, "collection"
		}
		if !strings.HasPrefix(c.Name, "resource") {
			scopes = append(scopes, s)
			continue
		}
		for _, name := range names {
			scopes = append(scopes, s.resource(c, name))
		}
	}
	return scopes
}

func (s railsScope) resource(c *fw.Call, name string) railsScope {
	s.collection = fw.Below(s.path, railsOption(c, "path", name))
	as := railsOption(c, "as", name)
	s.on, s.memberAs, s.collectionAs = "", helperName(s.as, as), helperName(s.as, as)
	if key := railsOption(c, "param", "id"); c.Name == "resources" {
		if s.memberAs = helperName(s.as, singular(as)); s.memberAs == s.collectionAs {
			s.collectionAs += "_index"
		}
		s.member, s.path = s.collection+"/:"+key, s.collection+"/:"+singular(name)+"_"+key
	} else {
		s.member, s.path, name = s.collection, s.collection, plural(name)
	}
	s.as, s.controller = s.memberAs, railsOption(c, "controller", name)
	return s
}

func railsRoutes(c *fw.Call) (routes []fw.Listing) {
	if ("namespace scope controller member collection " + deviseGuards).Has(c.Name) {
		return nil
	}
	for _, s := range railsScopes(c) {
		if strings.HasPrefix(c.Name, "resource") {
			routes = append(routes, s.actions(c)...)
		} else {
			routes = append(routes, s.verb(c)...)
		}
	}
	return routes
}

// actions lists the routes of a resource.
func (s railsScope) actions(c *fw.Call) (routes []fw.Listing) {
	for _, r := range [...]struct{ action, methods, path, as string }{
		{"index", "GET", s.collection, s.collectionAs}, {"create", "POST", s.collection, s.collectionAs},
		{"new", "GET", s.collection + "/new", "new_" + s.memberAs}, {"edit", "GET", s.member + "/edit", "edit_" + s.memberAs},
		{"show", "GET", s.member, s.memberAs}, {"update", "PUT PATCH", s.member, s.memberAs}, {"destroy", "DELETE", s.member, s.memberAs},
	} {
		if (c.Name == "resources" || r.action != "index") && fw.Selects(c.Texts("only"), c.Texts("except"), r.action) {
			routes = append(routes, s.listing(r.path, strings.Fields(r.methods), r.action, r.as))
		}
	}
	return routes
}

// verb reads `get "a", to: "c#a"`, `get "a" => "c#a"`, `get :a, on: :member` and `root "c#a"`.
// A redirect or a Rack application is no action.
func (s railsScope) verb(c *fw.Call) []fw.Listing {
	segment, target := c.Text("0"), c.Text("to")
	var methods []string
	switch key, value := c.FirstNamed(); {
	case c.Name == "root":
		segment, target, methods = "/", cmp.Or(target, segment), []string{"GET"}
	case segment == "":
		segment, target = key, value
	case target == "" && strings.Contains(segment, "#"): // a key that is not constant
		segment, target = fw.Unknown, segment
	}
	controller, action, paired := strings.Cut(target, "#")
	if !paired {
		folder, last := path.Split(strings.Trim(segment, "/"))
		controller, action = cmp.Or(s.controller, strings.TrimSuffix(folder, "/")), cmp.Or(c.Text("action"), target, last)
	}
	if s.controller = cmp.Or(controller, s.controller); segment == "" || s.controller == "" || target == fw.Unknown {
		return nil
	}
	as := strings.NewReplacer("/", "_", "-", "_").Replace(strings.Trim(segment, "/"))
	if c.Name == "root" {
		as = c.Name
	}
	switch as = railsOption(c, "as", as); s.on {
	case "member":
		as = helperName(as, s.memberAs)
	case "collection":
		as = helperName(as, s.collectionAs)
	default:
		as = helperName(s.as, as)
	}
	return []fw.Listing{s.listing(fw.Below(s.path, segment), methods, action, as)}
}

// listing names a route by its path helper, and as "users#show" for the tests of its controller.
func (s railsScope) listing(at string, methods []string, action, as string) fw.Listing {
	if !strings.HasPrefix(s.controller, "/") {
		s.controller = path.Join(s.module, s.controller)
	}
	return fw.Listing{
		Path: at, Methods: methods, Around: s.around, Names: []string{as, strings.TrimPrefix(s.controller, "/") + "#" + action},
		Handler: fw.Handler{Kind: fw.InWords, Root: "controllers", Name: s.controller + "_controller", Member: action},
	}
}

func singular(name string) string {
	for _, rule := range [...][2]string{
		{"ies", "y"}, {"sses", "ss"}, {"statuses", "status"}, {"aliases", "alias"}, {"xes", "x"}, {"tches", "tch"},
		{"nches", "nch"}, {"rches", "rch"}, {"shes", "sh"}, {"children", "child"}, {"people", "person"}, {"news", "news"}, {"s", ""},
	} {
		if stem, ok := strings.CutSuffix(name, rule[0]); ok {
			return stem + rule[1]
		}
	}
	return name
}

func plural(name string) string {
	if stem, ok := strings.CutSuffix(name, "y"); ok && strings.TrimRight(stem, "aeiou") == stem {
		return stem + "ies"
	}
	if fw.Words("*ch *sh *x *ss *status *alias").Matches(name) {
		return name + "es"
	}
	return strings.TrimSuffix(name, "s") + "s"
}

func camelize(name string) string {
	var camel strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		if word != "" {
			camel.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return camel.String()
}

func classify(table string) string { return camelize(singular(table)) }
