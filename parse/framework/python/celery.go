package python

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var celery = &fw.Framework{
	Name:      "Celery",
	Languages: python,
	Flows:     &flow.Rules{Supplied: "self"}, // of a bound task
	APIs: []fw.API{{Modules: "celery", Rules: []fw.Rule{
		{Names: "task shared_task periodic_task", On: fw.OnFunction, Role: fw.Serves, Class: fw.Consumer, What: "task"},
	}}},
	Wirings: []fw.Wiring{{
		Via: fw.Job, Channel: "Celery", Modules: "celery",
		Offers: []fw.End{{Names: "task shared_task", On: fw.OnFunction, Key: fw.Key{Text: "name", Default: dottedName}}},
		Asks: []fw.End{
			{Names: "delay apply_async apply delay_on_commit apply_async_on_commit s si signature subtask map starmap chunks", Via: "task shared_task Task", On: fw.InCall, Target: fw.Receiver, Members: "run"},
			{Names: "send_task", On: fw.InCall, Key: fw.Key{Text: "0 name"}},
			{Names: "signature", Via: fw.Direct + " Celery canvas", On: fw.InCall, Key: fw.Key{Text: "0"}},
		},
	}},
}

// dottedName is the name by which Python imports a function.
func dottedName(module, name string) string { return strings.TrimPrefix(module, "src.") + "." + name }
