package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const prismaModules fw.Words = "@prisma/client .prisma/client"

// prisma has no prelude: its records are plain data, whose types are generated.
var prisma = &fw.Framework{
	Name:      "Prisma",
	Languages: scripts,
	Flows:     prismaFlows,
	Generates: fw.Generated{Module: "@prisma/client", Endings: "generated/prisma generated/prisma/client generated/prisma/edge generated/prisma-client " +
		"prisma/generated prisma/generated/client"},
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: prismaModules, Names: "$queryRaw $queryRawUnsafe $executeRaw $executeRawUnsafe", Text: "0"},
		{Class: fw.RunsSQL, Modules: prismaModules, Via: ". Prisma", Names: "raw", Text: "0"},
		{Class: fw.Queries, Modules: prismaModules, Names: "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany create createMany createManyAndReturn " +
			"update updateMany updateManyAndReturn upsert delete deleteMany count aggregate groupBy findRaw aggregateRaw $queryRawTyped"},
	},
}
