package php

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const (
	dispatches fw.Words = "dispatch dispatchIf dispatchUnless dispatchSync dispatchNow dispatchAfterResponse"
	bindings   fw.Words = "bind bindIf singleton singletonIf scoped scopedIf instance"
	// containers are what holds Laravel's: a provider, a test, the helper and the facade.
	containers fw.Words = `Illuminate\Support\ServiceProvider Illuminate\Foundation Illuminate\Container Illuminate\Contracts\Container Illuminate\Contracts\Foundation
		Illuminate\Support\Facades\App App app resolve`
	listens fw.Words = "handle __invoke"
)

var laravelContainer = &fw.Container{Methods: "handle __invoke boot", Builds: true}

var laravelWirings = []fw.Wiring{
	{
		Via: fw.Inject, Channel: "Laravel container", Modules: containers, Container: laravelContainer, Deep: true,
		Offers: []fw.End{
			{Names: bindings, On: fw.InCall, Key: fw.Key{Token: "0"}, Target: "1 0", Aliases: true},
			{Names: "alias", On: fw.InCall, Key: fw.Key{Token: "1"}, Target: "0", Aliases: true},
			{Fields: "$bindings $singletons", Rows: "0", Key: fw.Key{Token: fw.RowKey}, Target: fw.RowValue, Aliases: true},
			{Declared: fw.Declared{Names: "getFacadeAccessor", Bases: "Facade"}, Key: fw.Key{Type: fw.Owner}, Target: fw.Returns, Aliases: true},
		},
		Asks: []fw.End{{Names: "app resolve make makeWith", On: fw.InCall, Needs: "0", Key: fw.Key{Token: "0"}}},
	},
	{
		Via: fw.Inject, Channel: "Laravel container", Modules: `Illuminate\Support\Facades\Facade`, Container: laravelContainer,
		Asks: []fw.End{{Names: fw.AnyName, On: fw.InCall, Key: fw.Key{Type: fw.Receiver}, Forwards: true}},
	},
	{
		Via: fw.Inject, Channel: "Laravel container", Modules: "app resolve", Container: laravelContainer, Deep: true,
		Asks: []fw.End{{Names: fw.AnyName, On: fw.InCall, Needs: "@app.0 @resolve.0", Key: fw.Key{Token: "@app.0 @resolve.0"}, Forwards: true}},
	},
	{
		Via: fw.Event, Channel: "Laravel event", Deep: true,
		Modules: `Illuminate\Foundation\Events Illuminate\Support\Facades\Event Illuminate\Events Illuminate\Contracts\Events Event event broadcast`,
		Offers: []fw.End{
			{Declared: fw.Declared{Names: "handle* __invoke", Under: "Listeners"}, Key: fw.Key{Type: fw.FirstParameter}},
			{Names: "listen", On: fw.InCall, Needs: "1", Key: fw.Key{Token: "0"}, Target: "1", Members: listens},
			{Fields: "$listen", Rows: "0", Key: fw.Key{Token: fw.RowKey}, Target: fw.RowValue, Members: listens},
			{Declared: fw.Declared{Names: "subscribe", Under: "Listeners"}, Rows: fw.Returns, Key: fw.Key{Token: fw.RowKey}, Target: fw.RowValue, ByName: true},
		},
		Asks: []fw.End{
			{Names: "event broadcast", Via: fw.Direct, On: fw.InCall, Key: fw.Key{Token: "0"}},
			{Names: "dispatch until", Via: fw.Direct + " Dispatcher", On: fw.InCall, Key: fw.Key{Token: "0"}},
			{Names: "dispatch dispatchIf dispatchUnless broadcast", Via: "Dispatchable", On: fw.InCall, Key: fw.Key{Type: fw.Receiver}},
		},
	},
	{
		Via: fw.Job, Channel: "Laravel job",
		Modules: `Illuminate\Foundation\Bus Illuminate\Foundation\Queue Illuminate\Support\Facades\Bus Illuminate\Support\Facades\Queue Illuminate\Support\Facades\Schedule
			Illuminate\Console\Scheduling Illuminate\Contracts\Bus Bus Queue dispatch dispatch_sync`,
		Asks: []fw.End{
			{Names: dispatches + " withChain", Via: "Dispatchable Queueable", On: fw.InCall, Target: fw.Receiver, Members: listens},
			{Names: dispatches + " dispatch_sync chain batch push job", Via: fw.Direct + " DispatchesJobs Dispatcher Schedule", On: fw.InCall, Target: "0", Members: listens},
			{Names: "withChain", On: fw.InCall, Target: "0", Members: listens},
			{Names: "later pushOn", Via: fw.Direct, On: fw.InCall, Target: "1", Members: listens},
		},
	},
	{
		Via: fw.Job, Channel: "Laravel mail", Modules: `Illuminate\Support\Facades\Mail Illuminate\Mail Illuminate\Contracts\Mail Mail`,
		Asks: []fw.End{{Names: "send sendNow queue later", On: fw.InCall, Target: "0+", Members: "build envelope content attachments headers"}},
	},
	{
		Via: fw.Job, Channel: "Laravel notification", Modules: `Illuminate\Support\Facades\Notification Illuminate\Notifications Illuminate\Foundation\Auth Notification`,
		Asks: []fw.End{{Names: "notify notifyNow send sendNow", On: fw.InCall, Target: "last", Members: "via toMail toArray toDatabase toBroadcast toSlack toVonage shouldSend"}},
	},
}

var symfonyWirings = []fw.Wiring{
	{
		Via: fw.Event, Channel: "Symfony event", Modules: `Symfony\Component\EventDispatcher Symfony\Contracts\EventDispatcher Psr\EventDispatcher`, Deep: true,
		Offers: []fw.End{
			{Declared: fw.Declared{Names: "getSubscribedEvents", Bases: "EventSubscriberInterface"}, Rows: fw.Returns, Key: fw.Key{Token: fw.RowKey}, Target: fw.RowValue, ByName: true},
			{Names: "AsEventListener", On: fw.OnFunction, Key: fw.Key{Token: "0 $event " + fw.FirstParameter}},
			{Names: "AsEventListener", On: fw.OnClass, Needs: "0 $event", Key: fw.Key{Token: "0 $event"}, Target: "1 $method " + fw.Subject, Members: "__invoke", ByName: true},
			{Declared: fw.Declared{Names: "__invoke"}, Needs: "@AsEventListener", Lacks: "@AsEventListener.*", Key: fw.Key{Token: fw.FirstParameter}},
			{Names: "addListener", On: fw.InCall, Key: fw.Key{Token: "0"}, Target: "1", Members: "__invoke"},
		},
		Asks: []fw.End{{Names: "dispatch", On: fw.InCall, Key: fw.Key{Token: "1 $eventName 0"}}},
	},
	{
		Via: fw.Job, Channel: "Symfony Messenger", Modules: `Symfony\Component\Messenger`, Deep: true,
		Offers: []fw.End{
			{Names: "AsMessageHandler", On: fw.OnFunction, Key: fw.Key{Type: fw.FirstParameter}},
			{Declared: fw.Declared{Names: "__invoke"}, Needs: "@AsMessageHandler", Key: fw.Key{Type: fw.FirstParameter}},
			{Declared: fw.Declared{Names: "__invoke", Bases: "MessageHandlerInterface"}, Key: fw.Key{Type: fw.FirstParameter}},
		},
		Asks: []fw.End{{Names: "dispatch handle", On: fw.InCall, Key: fw.Key{Type: "0"}}},
	},
}

var wordPressWirings = []fw.Wiring{{
	Via: fw.Event, Channel: "WordPress hook",
	Offers: []fw.End{{Names: "add_action add_filter", On: fw.InCall, Key: fw.Key{Text: "0"}, Target: "1"}},
	Asks:   []fw.End{{Names: "do_action do_action_ref_array apply_filters apply_filters_ref_array", On: fw.InCall, Key: fw.Key{Text: "0"}}},
}}
