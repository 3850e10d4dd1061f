package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var brokers = []*fw.Framework{
	{Name: "Kafka", Languages: python, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "Kafka", Modules: "kafka aiokafka confluent_kafka",
		Offers: []fw.End{
			{Names: "KafkaConsumer AIOKafkaConsumer", On: fw.InCall, Needs: "0", Key: fw.Key{Text: "0+"}, Target: fw.Caller},
			{Names: "subscribe", On: fw.InCall, Key: fw.Key{Text: "0 topics"}, Target: fw.Caller},
		},
		Asks: []fw.End{{Names: "send send_and_wait produce", On: fw.InCall, Key: fw.Key{Text: "0 topic"}}},
	}}},
	{Name: "Pika", Languages: python, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "RabbitMQ", Modules: "pika", Wildcards: true,
		Offers: []fw.End{{Names: "basic_consume", On: fw.InCall, Key: fw.Key{Text: "0 queue"}, Target: "1 on_message_callback"}},
		Relays: []fw.End{{Names: "queue_bind", On: fw.InCall, Key: fw.Key{Scope: "1 exchange", Text: "2 routing_key"}, Target: "0 queue"}},
		Asks:   []fw.End{{Names: "basic_publish", On: fw.InCall, Key: fw.Key{Scope: "0 exchange", Text: "1 routing_key"}}},
	}}},
	{Name: "RQ", Languages: python, Wirings: []fw.Wiring{{
		Via: fw.Job, Channel: "RQ", Modules: "rq django_rq",
		Asks: []fw.End{
			{Names: "enqueue enqueue_call", On: fw.InCall, Target: "0 f func"},
			{Names: "enqueue_at enqueue_in", On: fw.InCall, Target: "1"},
			{Names: "delay", Via: "job", On: fw.InCall, Target: fw.Receiver},
		},
	}}},
	{Name: "Blinker", Languages: python, Wirings: []fw.Wiring{{
		Via: fw.Event, Channel: "Blinker", Modules: "blinker", Makers: "Signal signal", Types: "Signal NamedSignal",
		Offers: []fw.End{{Names: "connect", On: fw.InCall, Key: fw.Key{Object: fw.Receiver}, Target: "0 receiver"}},
		Asks:   []fw.End{{Names: "send send_async", On: fw.InCall, Key: fw.Key{Object: fw.Receiver}}},
	}}},
}

// modelSignal links the calls on a model to the receivers of some of Django's own signals for that model.
func modelSignal(channel string, signals, calls fw.Words) fw.Wiring {
	return fw.Wiring{
		Via: fw.Event, Channel: channel, Modules: "django", Quiet: true,
		Offers: []fw.End{
			{Names: "receiver", On: fw.OnFunction, When: "0 signal", Is: signals, Key: fw.Key{Type: "sender"}},
			{Names: "connect", Via: signals, On: fw.InCall, Key: fw.Key{Type: "1 sender"}, Target: "0 receiver"},
		},
		Asks: []fw.End{{Names: calls, On: fw.InCall, Key: fw.Key{Type: fw.Held + " " + fw.Receiver}}},
	}
}

// mapperEvent links the calls of a session to the listeners of some of SQLAlchemy's events for the class that they are given.
func mapperEvent(channel string, events, calls fw.Words) fw.Wiring {
	return fw.Wiring{
		Via: fw.Hook, Channel: channel, Modules: "sqlalchemy flask_sqlalchemy sqlmodel", Quiet: true,
		Offers: []fw.End{
			{Names: "listens_for", On: fw.OnFunction, When: "1", Is: events, Key: fw.Key{Type: "0"}},
			{Names: "listen", On: fw.InCall, When: "1", Is: events, Key: fw.Key{Type: "0"}, Target: "2"},
		},
		Asks: []fw.End{{Names: calls, On: fw.InCall, Key: fw.Key{Type: "0"}}},
	}
}
