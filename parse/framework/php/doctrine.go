package php

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var doctrine = &fw.Framework{
	Name:      "Doctrine",
	Languages: php,
	Flows:     doctrineFlows,
	Prelude: `
-- global.php --
namespace Doctrine\Common\Collections;
/** @template K @template V @extends \ArrayIterator<K, V> */ class Collection extends \ArrayIterator {
    /** @return V */ function first();
    /** @return V */ function last();
    /** @return V */ function get();
    /** @return V[] */ function toArray();
    /** @param callable(V): bool $test @return static */ function filter($test);
}
`,
	Macros: []ir.MacroRule{{Name: `Doctrine\Common\Collections\Collection`, Effect: ir.InPrelude}},
	Sinks:  []fw.Sink{{Class: fw.RunsSQL, Modules: "Doctrine", Names: "executeQuery executeStatement executeUpdate createQuery createNativeQuery fetchAllAssociative fetchAssociative fetchOne", Text: "0"}},
	Reflection: fw.Reflection{
		Hooks: append([]fw.Convention{
			{Names: "*", Bases: "AbstractMigration Fixture"},
			{Names: ".prePersist .postPersist .preUpdate .postUpdate .preRemove .postRemove .postLoad .preFlush .onFlush .postFlush " +
				".loadClassMetadata"},
		}, doctrineHooks...),
		Known: "EntityRepository ServiceEntityRepository",
	},
}
