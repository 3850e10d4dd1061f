package php

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var doctrine = &fw.Framework{
	Name:      "Doctrine",
	Languages: php,
	Sinks:     []fw.Sink{{Class: fw.RunsSQL, Modules: "Doctrine", Names: "executeQuery executeStatement executeUpdate createQuery createNativeQuery fetchAllAssociative fetchAssociative fetchOne"}},
}
