package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var dramatiq = &fw.Framework{
	Name:      "Dramatiq",
	Languages: python,
	Wirings: []fw.Wiring{{Via: fw.Job, Channel: "Dramatiq", Modules: "dramatiq", Asks: []fw.End{
		{Names: "send send_with_options message message_with_options", Via: "actor", On: fw.InCall, Target: fw.Receiver},
	}}},
	APIs: []fw.API{{Modules: "dramatiq", Rules: []fw.Rule{
		{Names: "actor", On: fw.OnFunction, Role: fw.Serves, Class: fw.Consumer, What: "actor"},
	}}},
}
