package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const (
	registrations      fw.Words = "AddSingleton AddScoped AddTransient TryAddSingleton TryAddScoped TryAddTransient AddHostedService"
	keyedRegistrations fw.Words = "AddKeyedSingleton AddKeyedScoped AddKeyedTransient"
)

var container = fw.Wiring{
	Via: fw.Inject, Channel: "service provider", Modules: "Microsoft.Extensions Microsoft.AspNetCore System IServiceProvider", Deep: true,
	Container: &fw.Container{Qualifiers: "FromKeyedServices FromKeyedServicesAttribute", Many: "IEnumerable", Holders: "Lazy"},
	Offers: []fw.End{
		{Names: registrations, On: fw.InCall, Needs: "@types.0", Key: fw.Key{Type: "@types.0"}, Target: "0 @types.1 @types.0"},
		{Names: registrations, On: fw.InCall, Lacks: "@types.0", Key: fw.Key{Type: "0"}, Target: "1 0"},
		{Names: keyedRegistrations, On: fw.InCall, Key: fw.Key{Type: "@types.0"}, Label: "0", Target: "1 @types.1 @types.0"},
		{Names: "AddHttpClient", On: fw.InCall, Key: fw.Key{Type: "@types.0"}, Target: "@types.1 @types.0"},
	},
	Asks: []fw.End{
		{Names: "GetService GetRequiredService", On: fw.InCall, Key: fw.Key{Type: "@types.0 0"}},
		{Names: "GetKeyedService GetRequiredKeyedService", On: fw.InCall, Key: fw.Key{Type: "@types.0"}, Label: "0"},
		{Names: "GetServices", On: fw.InCall, Key: fw.Key{Type: "@types.0 0"}, All: true},
	},
}

var brokers = []*fw.Framework{
	{Name: "Confluent.Kafka", Languages: csharp, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "Kafka", Modules: "Confluent.Kafka", Types: "IProducer IConsumer ProducerBuilder ConsumerBuilder",
		Offers: []fw.End{{Names: "Subscribe", On: fw.InCall, Key: fw.Key{Text: "0"}, Target: fw.Caller}},
		Asks:   []fw.End{{Names: "Produce ProduceAsync", On: fw.InCall, Key: fw.Key{Text: "0 topic"}}},
	}}},
	{Name: "RabbitMQ", Languages: csharp, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "RabbitMQ", Modules: "RabbitMQ.Client", Types: "IModel IChannel ConnectionFactory", Wildcards: true,
		Offers: []fw.End{{Names: "BasicConsume BasicConsumeAsync", On: fw.InCall, Key: fw.Key{Text: "0 queue"}, Target: fw.Caller}},
		Relays: []fw.End{{Names: "QueueBind QueueBindAsync", On: fw.InCall, Key: fw.Key{Scope: "1 exchange", Text: "2 routingKey"}, Target: "0 queue"}},
		Asks:   []fw.End{{Names: "BasicPublish BasicPublishAsync", On: fw.InCall, Key: fw.Key{Scope: "0 exchange", Text: "1 routingKey"}}},
	}}},
}
