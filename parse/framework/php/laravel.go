package php

import (
	"path"
	"slices"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var laravel = &fw.Framework{
	Name:      "Laravel",
	Languages: php,
	Flows:     laravelFlows,
	Prelude:   laravelPrelude,
	Macros: slices.Concat(
		fw.Words(`Illuminate\Support\Collection`).Are(ir.MacroRule{Effect: ir.InPrelude}),
		fw.Words("app resolve").Are(ir.MacroRule{Effect: ir.Locates}),
	),
	APIs: []fw.API{{Modules: `Illuminate\Support\Facades\Route Route`, Spell: laravelRoutes, Rules: []fw.Rule{
		{Names: verbs, On: fw.InCall, Role: fw.Derives, Path: "0 $uri", Target: "1 $action", Method: fw.Named},
		{Names: "match", On: fw.InCall, Role: fw.Derives, Methods: "0 $methods", Path: "1 $uri", Target: "2 $action"},
		{Names: "resource apiResource", On: fw.InCall, Role: fw.Derives, Path: "0 $name", Target: "1 $controller"},
		{Names: "group prefix namespace controller only except name as middleware withoutMiddleware", On: fw.InCall, Role: fw.Derives},
	}}},
	Middlewares: laravelMiddlewares,
	Declarations: []fw.Declaration{
		{What: "command", Class: fw.Command, Names: "handle __invoke", Bases: "Command", Imports: `Illuminate\Console`},
		{What: "queued job", Class: fw.Consumer, Names: "handle", Bases: "ShouldQueue", Imports: "Illuminate"},
	},
	Wirings: laravelWirings,
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: `Illuminate\Support\Facades\Process`, Names: "run start"},
		{Class: fw.RunsCode, Modules: `Illuminate\Support\Facades\Blade`, Via: fw.Direct, Names: "compileString"},
		{Class: fw.TouchesFile, Modules: `Illuminate\Support\Facades\Storage Illuminate\Support\Facades\File`, Names: "put get delete move copy download"},
		{Class: fw.Connects, Modules: `Illuminate\Support\Facades\Http`, Via: ". withHeaders withToken timeout", Names: "get post put patch delete request send sendRequest"},
	},
	Reflection: fw.Reflection{
		Hooks: []fw.Convention{
			{Names: ".scope* .get*Attribute .set*Attribute .boot* .initialize* .casts .handle .failed .middleware .rules .authorize .messages .via " +
				".to* .broadcast*"},
			{Names: ".subscribe .on* .handle* .shouldQueue", Under: "Listeners Subscribers"},
			{Names: "* .*", Under: "Policies"},
			{Names: "*", Under: "Listeners View/Components"},
			{Names: ".retrieved .creat* .updat* .sav* .delet* .trashed .restor* .forceDelet* .replicating", Under: "Observers"},
			{Names: ".terminate .retryUntil .backoff .uniqueId .uniqueFor .uniqueVia .displayName .tags .routeNotificationFor* LARAVEL_START"},
			{Names: "*", Under: "database/migrations database/seeders database/factories"},
		},
	},
}

// laravelGroup is what the groups around a route say of it.
type laravelGroup struct {
	prefix, namespace, name string
	controller              fw.Handler
	around, without         []fw.Handler
}

// laravelGroupOf reads `Route::prefix('a')->group(…)` and `Route::group(['prefix' => 'a'], …)`.
// The routes of routes/api.php are taken to be under /api, as a new application has them.
func laravelGroupOf(c *fw.Call) laravelGroup {
	g := laravelGroup{namespace: `App\Http\Controllers`}
	if c.Under != nil {
		g = laravelGroupOf(c.Under)
	} else if strings.HasSuffix("/"+c.File, "/routes/api.php") {
		g.prefix, g.around = "/api", []fw.Handler{{Kind: fw.Aliased, Name: "api"}}
	} else if strings.HasSuffix("/"+c.File, "/routes/web.php") {
		g.around = []fw.Handler{{Kind: fw.Aliased, Name: "web"}}
	}
	g.addMiddleware(c)
	slot := func(key string) fw.Slot {
		switch c.Name {
		case key:
			return "0"
		case "group":
			return fw.Slot("0." + key)
		}
		return ""
	}
	g.prefix = fw.Below(g.prefix, c.Text(slot("prefix")))
	g.name += c.Text(slot("name")) + c.Text(slot("as"))
	if namespace := c.Text(slot("namespace")); namespace != "" {
		g.namespace = g.class(namespace)
	}
	if c.Texts(slot("controller")) != nil {
		g.controller = g.classIn(c, slot("controller"))
	}
	return g
}

func (g laravelGroup) class(name string) string {
	if strings.HasPrefix(name, `\`) || strings.HasPrefix(name, `App\`) {
		return name
	}
	return g.namespace + `\` + name
}

// classIn reads `Users::class` or 'Users'.
func (g laravelGroup) classIn(c *fw.Call, s fw.Slot) fw.Handler {
	if name := c.Text(s); name != fw.Unknown {
		return fw.Handler{Kind: fw.InClass, Name: g.class(name)}
	}
	return fw.Handler{Kind: fw.InArguments, Of: c.Arguments, Name: string(s)}
}

func laravelRoutes(c *fw.Call) []fw.Listing {
	if c.Rule.Target == "" || c.Texts(c.Rule.Target) == nil {
		return nil
	}
	g, written := laravelGroupOf(c), c.Text(c.Rule.Path)
	for then := c.Then; then != nil; then = then.Then {
		g.addMiddleware(then)
	}
	if c.Name == "resource" || c.Name == "apiResource" {
		return []fw.Listing{{Path: fw.Below(g.prefix, nestedResource(written)), Names: []string{g.name + path.Base(written)}, Handler: g.classIn(c, c.Rule.Target), Resource: laravelResource(c), Around: g.around, Without: g.without}}
	}
	// The action is 'Users@show', 'Users', a method of the group's controller, or `['uses' => …]`.
	target, route := c.Rule.Target, fw.Listing{Path: fw.Below(g.prefix, written), Around: g.around, Without: g.without}
	if uses := fw.Slot(fw.Words(target).List()[0] + ".uses"); c.Texts(uses) != nil {
		target = uses
	}
	if as := c.Text("1.as"); as != "" {
		route.Names = []string{g.name + as}
	}
	for then := c.Then; then != nil; then = then.Then {
		if then.Name == "name" {
			route.Names = []string{g.name + then.Text("0")}
		}
	}
	action := c.Text(target)
	switch class, method, paired := strings.Cut(action, "@"); {
	case strings.Contains(action, fw.Unknown):
	case !paired && g.controller.Name != "":
		route.Handler = g.controller
		route.Handler.Member = action
	default:
		route.Handler = fw.Handler{Kind: fw.InClass, Name: g.class(class), Member: method}
	}
	return []fw.Listing{route}
}

// nestedResource turns "photos.comments" into "photos/{photo}/comments".
func nestedResource(name string) string {
	parts := strings.Split(strings.Trim(name, "/"), ".")
	for i, parent := range parts[:len(parts)-1] {
		parts[i] += "/{" + strings.TrimSuffix(path.Base(parent), "s") + "}"
	}
	return strings.Join(parts, "/")
}

// laravelResource returns the routes of a resource controller, as `only` and `except` leave them.
func laravelResource(c *fw.Call) *fw.Resource {
	only, except := c.Texts("2.only"), c.Texts("2.except")
	for then := c.Then; then != nil; then = then.Then {
		switch then.Name {
		case "only":
			only = then.Texts("*")
		case "except":
			except = then.Texts("*")
		}
	}
	kept := func(members fw.Words) fw.Words {
		return fw.Words(strings.Join(slices.DeleteFunc(members.List(), func(member string) bool {
			action, _, _ := strings.Cut(member, "=")
			return !fw.Selects(only, except, action)
		}), " "))
	}
	if c.Name == "apiResource" {
		except = append(except, "create", "edit")
	}
	return &fw.Resource{
		Collection: kept("index=GET store=POST create=GET/create"), Item: kept("show=GET update=PUT update=PATCH destroy=DELETE edit=GET/edit"),
		Key: "{id}", Name: func(resource, action string) string { return resource + "." + action },
	}
}

const laravelPrelude = `
-- global.php --
namespace Illuminate\Support;
/** @template K @template V @extends \ArrayIterator<K, V> */ class Collection extends \ArrayIterator {
    /** @param callable(V): bool $test @return static */ function each($test);
    /** @param callable(V): bool $test @return static */ function filter($test);
    /** @param callable(V): bool $test @return static */ function reject($test);
    /** @param callable(V): bool $test @return static */ function sortBy($test);
    /** @param callable(V): bool $test @return static */ function sortByDesc($test);
    /** @param callable(V): bool $test @return static */ function keyBy($test);
    /** @param callable(V): bool $test @return static */ function unique($test);
    /** @param callable(V): bool $test @return static */ function values($test);
    /** @param callable(V): bool $test @return static */ function where($test);
    /** @param callable(V): bool $test @return V */ function first($test);
    /** @param callable(V): bool $test @return V */ function last($test);
    /** @param callable(V): bool $test @return V */ function get($test);
    /** @return V[] */ function all();
    /** @template R @param callable(V): R $map @return Collection<int, R> */ function map($map);
}
`
