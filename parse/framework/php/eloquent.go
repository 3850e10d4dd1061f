package php

import (
	"slices"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const laravelDatabases fw.Words = `Illuminate\Database Illuminate\Support\Facades\DB DB`

const eloquentQuery = `\Illuminate\Database\Eloquent\Builder<T>`

// The methods of a query, by what they give: the query again, one record, or several. A model has them too.
const (
	eloquentSteps fw.Words = "where orWhere whereNot whereIn whereNotIn whereNull whereNotNull whereBetween whereDate whereColumn whereKey whereLike whereExists " +
		"whereHas orWhereHas whereDoesntHave whereRelation whereBelongsTo whereRaw has doesntHave with withCount withTrashed onlyTrashed withoutGlobalScope " +
		"withoutGlobalScopes scopes select addSelect selectRaw distinct join leftJoin groupBy having orderBy orderByDesc orderByRaw latest oldest inRandomOrder " +
		"limit offset take skip when unless lockForUpdate"
	eloquentOne  fw.Words = "find findOrFail findOrNew first firstWhere firstOrFail firstOrNew firstOrCreate createOrFirst updateOrCreate sole create forceCreate"
	eloquentMany fw.Words = "get findMany paginate simplePaginate cursorPaginate cursor lazy"
)

// eloquent includes Laravel's query builder.
var eloquent = &fw.Framework{
	Name:      "Eloquent",
	Languages: php,
	Flows:     eloquentFlows,
	Prelude: `
A query has the scopes of its model.
-- global.php --
namespace Illuminate\Database\Eloquent;
/** @template K @template V @extends \Illuminate\Support\Collection<K, V> */ class Collection extends \Illuminate\Support\Collection {}
/** @template K @template V */ class Builder {
    /** @var V */ public $__deref__;
` + giving("static", "", eloquentSteps) + giving("V", "", eloquentOne+" make") + giving("Collection<int, V>", "", eloquentMany) + `}
class Model {
` + giving("Builder<int, static>", "static ", eloquentSteps+" query newQuery on") + giving("static", "static ", eloquentOne+" make") +
		giving("Collection<int, static>", "static ", eloquentMany+" all") + giving("static", "", "fill forceFill refresh fresh load loadMissing replicate") + `}

namespace Illuminate\Database\Eloquent\Relations;
class Pivot extends \Illuminate\Database\Eloquent\Model {}

namespace Illuminate\Foundation\Auth;
class User extends \Illuminate\Database\Eloquent\Model {}
`,
	Macros: slices.Concat(
		fw.Words(`Illuminate\Database\Eloquent\Collection Illuminate\Database\Eloquent\Builder Illuminate\Database\Eloquent\Model
			Illuminate\Database\Eloquent\Relations\Pivot Illuminate\Foundation\Auth\User`).Are(ir.MacroRule{Effect: ir.InPrelude}),
		fw.Words("scope*").Are(ir.MacroRule{Effect: ir.Filters, Result: eloquentQuery}),
		fw.Words("belongsTo hasOne morphOne hasOneThrough").Are(ir.MacroRule{Effect: ir.RelatesOne, Result: eloquentQuery, Target: "T"}),
		fw.Words("hasMany belongsToMany morphMany morphToMany morphedByMany hasManyThrough").Are(
			ir.MacroRule{Effect: ir.RelatesMany, Result: eloquentQuery, Target: `\Illuminate\Database\Eloquent\Collection<T>`}),
	),
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: eloquentModules, Names: "raw statement unprepared whereRaw orWhereRaw selectRaw orderByRaw havingRaw groupByRaw fromRaw", Text: "0"},
		{Class: fw.RunsSQL, Modules: laravelDatabases, Via: ". connection Connection", Names: "select insert update delete", Text: "0 $query"},
		{Class: fw.Queries, Modules: eloquentQueries, Names: eloquentOne + " " + eloquentMany + " all value pluck count exists doesntExist min max sum avg chunk chunkById " +
			"refresh fresh load loadMissing save saveMany saveQuietly push touch createMany insert insertGetId insertOrIgnore upsert update updateOrInsert " +
			"increment decrement delete forceDelete destroy restore truncate attach detach sync syncWithoutDetaching"},
	},
}

const eloquentModules = laravelDatabases + ` Illuminate\Foundation\Auth\User`

// eloquentQueries leaves out collections, whose methods have the same names.
const eloquentQueries fw.Words = `Illuminate\Database\Eloquent\Model Illuminate\Database\Eloquent\Builder Illuminate\Database\Eloquent\Relations
	Illuminate\Database\Eloquent\SoftDeletes Illuminate\Database\Query Illuminate\Database\Connection Illuminate\Foundation\Auth\User Illuminate\Support\Facades\DB DB`

// giving declares methods that have one result.
func giving(result, modifier string, names fw.Words) string {
	var b strings.Builder
	for _, name := range names.List() {
		b.WriteString("    /** @return " + result + " */ " + modifier + "function " + name + "();\n")
	}
	return b.String()
}
