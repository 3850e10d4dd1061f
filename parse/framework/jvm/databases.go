package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// databases reach a database.
var databases = []*fw.Framework{
	{Name: "JPA", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "javax.persistence jakarta.persistence", Names: "createQuery createNativeQuery"}}},
	{Name: "Hibernate", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "org.hibernate", Names: "createQuery createNativeQuery createSQLQuery createMutationQuery"}}},
	{Name: "Jdbi", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "org.jdbi", Names: "createQuery createUpdate"}}},
	{Name: "jOOQ", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "org.jooq", Names: "fetch execute resultQuery"}}},
	{Name: "MyBatis", Languages: both, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "org.apache.ibatis.session", Names: "selectOne selectList"}}},
	{Name: "Exposed", Languages: kotlin, Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "org.jetbrains.exposed", Names: "exec"}}},
}
