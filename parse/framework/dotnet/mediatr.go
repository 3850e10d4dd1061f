package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var mediatR = &fw.Framework{
	Name:      "MediatR",
	Languages: csharp,
	Wirings: []fw.Wiring{{
		Via: fw.Event, Channel: "MediatR", Modules: "MediatR", Types: "IMediator ISender IPublisher",
		Offers: []fw.End{{
			Declared: fw.Declared{Names: "Handle", Bases: "IRequestHandler INotificationHandler IStreamRequestHandler NotificationHandler"},
			Key:      fw.Key{Type: fw.FirstParameter},
		}},
		Asks: []fw.End{{Names: "Send Publish CreateStream", On: fw.InCall, Key: fw.Key{Type: "0 request notification"}}},
	}},
}
