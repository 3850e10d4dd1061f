package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var celery = &fw.Framework{
	Name:      "Celery",
	Languages: python,
	APIs: []fw.API{{Modules: "celery", Rules: []fw.Rule{
		{Names: "task shared_task periodic_task", On: fw.OnFunction, Role: fw.Serves, Class: fw.Consumer, What: "task"},
	}}},
}
