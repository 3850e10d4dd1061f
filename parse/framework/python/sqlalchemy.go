package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

// sqlAlchemy includes the wrappers that hand out its sessions.
var sqlAlchemy = &fw.Framework{
	Name:      "SQLAlchemy",
	Languages: python,
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "sqlalchemy flask_sqlalchemy sqlmodel", Names: "execute executemany executescript exec_driver_sql exec callproc"},
		{Class: fw.RunsSQL, Modules: "sqlalchemy flask_sqlalchemy sqlmodel", Via: ". sql expression SQLAlchemy", Names: "text"},
		{Class: fw.RunsSQL, Modules: "sqlalchemy flask_sqlalchemy sqlmodel", Via: "Session AsyncSession session sessionmaker Connection", Names: "query scalar scalars"},
	},
	Reflection: fw.Reflection{
		Hooks: []fw.Convention{
			{Names: "upgrade downgrade revision down_revision branch_labels depends_on", Under: "versions"},
		},
	},
}
