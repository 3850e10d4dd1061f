package golang

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var brokers = []*fw.Framework{
	{Name: "kafka-go", Languages: golang, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "Kafka", Modules: "github.com/segmentio/kafka-go", Deep: true, Opens: "Message ReaderConfig WriterConfig",
		Offers: []fw.End{{Names: "ReadMessage FetchMessage", On: fw.InCall, Key: fw.Key{Text: "@NewReader.0.Topic @NewReader.0.GroupTopics"}, Target: fw.Caller}},
		Asks:   []fw.End{{Names: "WriteMessages", On: fw.InCall, Key: fw.Key{Text: "1+.Topic @Writer.Topic @NewWriter.0.Topic"}}},
	}}},
	{Name: "Sarama", Languages: golang, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "Kafka", Modules: "github.com/IBM/sarama github.com/Shopify/sarama", Opens: "ProducerMessage",
		Offers: []fw.End{
			{Names: "Consume", On: fw.InCall, Key: fw.Key{Text: "1"}, Target: "2", Members: "ConsumeClaim"},
			{Names: "ConsumePartition", On: fw.InCall, Key: fw.Key{Text: "0"}, Target: fw.Caller},
		},
		Asks: []fw.End{{Names: "SendMessage", On: fw.InCall, Key: fw.Key{Text: "0.Topic"}}},
	}}},
	{Name: "amqp091", Languages: golang, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "RabbitMQ", Modules: "github.com/rabbitmq/amqp091-go github.com/streadway/amqp", Wildcards: true, Opens: "QueueDeclare",
		Offers: []fw.End{
			{Names: "Consume", On: fw.InCall, Key: fw.Key{Text: "0.0 0"}, Target: fw.Caller},
			{Names: "ConsumeWithContext", On: fw.InCall, Key: fw.Key{Text: "1.0 1"}, Target: fw.Caller},
		},
		Relays: []fw.End{{Names: "QueueBind", On: fw.InCall, Key: fw.Key{Scope: "2", Text: "1"}, Target: "0.0 0"}},
		Asks: []fw.End{
			{Names: "Publish", On: fw.InCall, Key: fw.Key{Scope: "0", Text: "1.0 1"}},
			{Names: "PublishWithContext", On: fw.InCall, Key: fw.Key{Scope: "1", Text: "2.0 2"}},
		},
	}}},
	{Name: "Asynq", Languages: golang, Wirings: []fw.Wiring{{
		Via: fw.Job, Channel: "Asynq", Modules: "github.com/hibiken/asynq",
		Offers: []fw.End{{Names: "Handle HandleFunc", On: fw.InCall, Key: fw.Key{Text: "0"}, Target: "1", Members: "ProcessTask"}},
		Asks:   []fw.End{{Names: "NewTask", On: fw.InCall, Key: fw.Key{Text: "0"}}},
	}}},
}
