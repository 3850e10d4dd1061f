package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const gormModules fw.Words = "gorm.io/gorm github.com/jinzhu/gorm"

var gorm = &fw.Framework{
	Name:      "GORM",
	Languages: golang,
	Flows:     gormFlows,
	Prelude: `
-- gorm.io/gorm.go --
package gorm

func G[T any](db *DB, clauses ...any) Interface[T]

type Interface[T any] interface {
	Where(query any, args ...any) Interface[T]
	Not(query any, args ...any) Interface[T]
	Or(query any, args ...any) Interface[T]
	Select(query string, args ...any) Interface[T]
	Order(value any) Interface[T]
	Limit(n int) Interface[T]
	Offset(n int) Interface[T]
	Joins(target, on any) Interface[T]
	Preload(association string, query any) Interface[T]
	Scopes(scopes ...any) Interface[T]
	Raw(sql string, values ...any) Interface[T]
	First(ctx any) (T, error)
	Last(ctx any) (T, error)
	Take(ctx any) (T, error)
	Find(ctx any) ([]T, error)
}
`,
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: gormModules, Via: "Interface", Names: "Exec", Text: "1"},
		{Class: fw.RunsSQL, Modules: gormModules, Names: "Raw Exec", Text: "0"},
		{Class: fw.RunsSQL, Modules: gormModules, Names: "Where Or Not Order Group Having Joins InnerJoins Select Distinct Table Pluck Expr", Text: "0", If: fw.Spliced},
		{Class: fw.RunsSQL, Modules: gormModules, Names: "First Last Take Find FirstOrCreate FirstOrInit Delete", Text: "1", If: fw.Spliced},
		{Class: fw.Queries, Modules: gormModules, Names: "First Last Take Find FindInBatches FirstOrCreate FirstOrInit Count Pluck Scan Row Rows " +
			"Create CreateInBatches Save Update Updates UpdateColumn UpdateColumns Delete AutoMigrate"},
		{Class: fw.Queries, Modules: gormModules, Via: "Association", Names: "Append Replace Clear"},
	},
	Reflection: fw.Reflection{Hooks: gormHooks},
}
