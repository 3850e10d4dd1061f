package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const moduleParts fw.Slot = "0.imports 0.controllers 0.providers 0.providers.*.useClass 0.providers.*.useFactory"

var nestWirings = []fw.Wiring{
	{
		Via: fw.Inject, Channel: "NestJS provider", Modules: "@nestjs/common @nestjs/core @nestjs/testing", Deep: true, Opens: "forwardRef",
		Container: &fw.Container{Managed: "Injectable Controller Resolver WebSocketGateway Processor Catch CommandHandler QueryHandler EventsHandler", Fills: "Inject", Tokens: "Inject"},
		Offers: []fw.End{
			{Names: "Injectable", On: fw.OnClass, Key: fw.Key{Token: fw.Subject}, Fallback: true},
			{Record: "provide", Key: fw.Key{Token: "provide"}, Target: "useClass useFactory useValue"},
			{Record: "provide", Key: fw.Key{Token: "provide"}, Target: "useExisting", Aliases: true},
		},
		Asks: []fw.End{
			{Names: "get resolve", Via: "ModuleRef TestingModule INestApplication INestApplicationContext compile create createApplicationContext", On: fw.InCall, Key: fw.Key{Token: "0"}},
			{Names: "Module", On: fw.OnClass, Builds: moduleParts},
			{Names: "createTestingModule", On: fw.InCall, Builds: moduleParts},
			{Names: "create createMicroservice createApplicationContext", Via: "NestFactory", On: fw.InCall, Builds: "0"},
		},
	},
	{Via: fw.Inject, Channel: "NestJS provider", Makers: "Symbol"},
	{
		Via: fw.Event, Channel: "NestJS event", Modules: "@nestjs/event-emitter", Wildcards: true,
		Offers: []fw.End{{Names: "OnEvent", On: fw.OnFunction, Key: fw.Key{Text: "0"}}},
		Asks:   []fw.End{{Names: "emit emitAsync", On: fw.InCall, Key: fw.Key{Text: "0"}}},
	},
	{
		Via: fw.Event, Channel: "NestJS CQRS", Modules: "@nestjs/cqrs",
		Offers: []fw.End{{Names: "CommandHandler QueryHandler EventsHandler", On: fw.OnClass, Key: fw.Key{Type: "0+"}, Members: "execute handle"}},
		Asks:   []fw.End{{Names: "execute publish publishAll apply", On: fw.InCall, Key: fw.Key{Type: "0"}}},
	},
	{
		Via: fw.Queue, Channel: "NestJS pattern", Modules: "@nestjs/microservices",
		Offers: []fw.End{{Names: "MessagePattern EventPattern", On: fw.OnFunction, Key: fw.Key{Text: "0.cmd 0"}}},
		Asks:   []fw.End{{Names: "send emit", On: fw.InCall, Key: fw.Key{Text: "0.cmd 0"}}},
	},
	{
		Via: fw.Job, Channel: "BullMQ", Modules: "@nestjs/bull @nestjs/bullmq", Deep: true, Wildcards: true,
		Offers: []fw.End{
			{Names: "Processor", On: fw.OnClass, Key: fw.Key{Scope: "0.name 0"}, Members: "process"},
			{Names: "Process", On: fw.OnFunction, Key: fw.Key{Scope: "@Processor.0.name @Processor.0", Text: "0.name 0"}},
		},
	},
}

// bullQueue is where a queue's name is: in what made it, or in what injects it.
const bullQueue fw.Slot = "@Queue.0 @Bull.0 @InjectQueue.0"

var bullWirings = []fw.Wiring{{
	Via: fw.Job, Channel: "BullMQ", Modules: "bullmq bull", Deep: true, Wildcards: true,
	Offers: []fw.End{
		{Names: "Worker", On: fw.InCall, Key: fw.Key{Scope: "0"}, Target: "1"},
		{Names: "process", On: fw.InCall, Key: fw.Key{Scope: bullQueue, Text: "0", OnlyTexts: true}, Target: "last"},
	},
	Asks: []fw.End{{Names: "add addBulk upsertJobScheduler", On: fw.InCall, Key: fw.Key{Scope: bullQueue, Text: "0", OnlyTexts: true}}},
}}

var brokers = []*fw.Framework{
	{Name: "KafkaJS", Languages: scripts, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "Kafka", Modules: "kafkajs @confluentinc/kafka-javascript",
		Offers: []fw.End{{Names: "subscribe", On: fw.InCall, Key: fw.Key{Text: "0.topic 0.topics"}, Target: fw.Caller}},
		Asks:   []fw.End{{Names: "send sendBatch", On: fw.InCall, Key: fw.Key{Text: "0.topic 0.topicMessages.*.topic"}}},
	}}},
	{Name: "amqplib", Languages: scripts, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "RabbitMQ", Modules: "amqplib amqp-connection-manager", Wildcards: true,
		Offers: []fw.End{{Names: "consume", On: fw.InCall, Key: fw.Key{Text: "0"}, Target: "1"}},
		Relays: []fw.End{{Names: "bindQueue", On: fw.InCall, Key: fw.Key{Scope: "1", Text: "2"}, Target: "0"}},
		Asks:   []fw.End{{Names: "sendToQueue", On: fw.InCall, Key: fw.Key{Text: "0"}}, {Names: "publish", On: fw.InCall, Key: fw.Key{Scope: "0", Text: "1"}}},
	}}},
}

const setUps fw.Words = "beforeEach afterEach beforeAll afterAll before after"

// testRunners need no more than this: a function literal's calls are those of the file around it.
var testRunners = &fw.Framework{
	Name: "Test runners", Unnamed: true, Languages: scripts,
	Wirings: []fw.Wiring{
		{Via: fw.Fixture, Channel: "set-up", Asks: []fw.End{{Names: setUps, On: fw.InCall, Target: "last"}}},
		{Via: fw.Fixture, Channel: "set-up", Modules: "vitest @jest/globals mocha test bun:test @playwright/test", Asks: []fw.End{{Names: setUps, On: fw.InCall, Target: "last"}}},
	},
}
