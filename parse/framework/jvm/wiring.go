package jvm

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// configured makes unknown a text that Spring fills in from its properties, or computes.
func configured(text string) string {
	if strings.Contains(text, "${") || strings.Contains(text, "#{") {
		return fw.Unknown
	}
	return text
}

func destination(slot fw.Slot) fw.Key { return fw.Key{Text: slot, Spell: configured} }

const (
	stereotypes fw.Words = "Component Service Repository Controller RestController Configuration AutoConfiguration ControllerAdvice RestControllerAdvice SpringBootApplication"
	lists       fw.Words = "of asList singleton singletonList listOf setOf arrayOf"
	beanName    fw.Slot  = "@Qualifier.0 @Qualifier.value 0 name value"
)

var springWirings = []fw.Wiring{
	{
		Via: fw.Inject, Channel: "Spring bean", Modules: "org.springframework", Deep: true,
		Container: &fw.Container{
			Managed: stereotypes, Constructs: "RequiredArgsConstructor AllArgsConstructor", Fills: "Autowired Inject Resource Bean", Unless: "Value", Qualifiers: "Qualifier Named Resource",
			Many: "List Set Collection Map Iterable ObjectProvider", Holders: "Optional ObjectFactory Provider Lazy", Primary: "@Primary", Ancestors: true,
		},
		Offers: []fw.End{
			{Names: stereotypes, On: fw.OnClass, Key: fw.Key{Type: fw.Subject}, Label: beanName},
			{Names: "Bean", On: fw.OnFunction, Key: fw.Key{Type: fw.Result}, Label: beanName},
		},
		Asks: []fw.End{
			{Names: "getBean", On: fw.InCall, Lacks: "1", Key: fw.Key{Type: "0 @types.0"}},
			{Names: "getBean", On: fw.InCall, Needs: "1", Key: fw.Key{Type: "1"}, Label: "0"},
			{Names: "getBeansOfType", On: fw.InCall, Key: fw.Key{Type: "0"}, All: true},
		},
	},
	{
		Via: fw.Event, Channel: "Spring event", Modules: "org.springframework.context org.springframework.transaction.event org.springframework.modulith org.springframework.data.domain",
		Offers: []fw.End{
			{Names: "EventListener TransactionalEventListener ApplicationModuleListener", On: fw.OnFunction, Key: fw.Key{Type: "0 value classes " + fw.FirstParameter}},
			{Declared: fw.Declared{Names: "onApplicationEvent", Bases: "*ApplicationListener"}, Key: fw.Key{Type: fw.FirstParameter}},
		},
		Asks: []fw.End{{Names: "publishEvent multicastEvent registerEvent", On: fw.InCall, Key: fw.Key{Type: "0"}}},
	},
	{
		Via: fw.Queue, Channel: "Kafka", Modules: "org.springframework.kafka", Types: "KafkaTemplate KafkaOperations", Deep: true, Opens: "ProducerRecord TopicPartition",
		Offers: []fw.End{
			{Names: "KafkaListener", On: fw.OnFunction, Key: destination("topics topicPartitions.topic topicPartitions.*.topic")},
			{Names: "KafkaHandler", On: fw.OnFunction, Key: destination("@KafkaListener.topics")},
		},
		Asks: []fw.End{{Names: "send sendAndReceive", Via: "KafkaTemplate KafkaOperations ReplyingKafkaTemplate", On: fw.InCall, Key: destination("0.0 0")}},
	},
	{
		Via: fw.Queue, Channel: "RabbitMQ", Modules: "org.springframework.amqp", Types: "RabbitTemplate AmqpTemplate BindingBuilder", Deep: true, Wildcards: true,
		Opens: "Queue QueueBinding Exchange DirectExchange TopicExchange FanoutExchange durable nonDurable directExchange topicExchange fanoutExchange",
		Offers: []fw.End{
			{Names: "RabbitListener", On: fw.OnFunction, Key: destination("queues queuesToDeclare.value queuesToDeclare.name queuesToDeclare.0 bindings.value.value bindings.value.name bindings.value.0")},
			{Names: "RabbitListener", On: fw.OnFunction, Needs: "bindings.exchange", Key: fw.Key{Scope: "bindings.exchange.value bindings.exchange.name bindings.exchange.0", Text: "bindings.key", Spell: configured}},
			{Names: "RabbitHandler", On: fw.OnFunction, Key: destination("@RabbitListener.queues")},
		},
		Relays: []fw.End{
			{Names: "with", On: fw.InCall, Key: fw.Key{Scope: "@to.0.0", Text: "0", Spell: configured}, Target: "@bind.0.0"},
		},
		Asks: []fw.End{
			{Names: rabbitSends, On: fw.InCall, Needs: "1", Lacks: "2", Key: destination("0")},
			{Names: rabbitSends, On: fw.InCall, Needs: "2", Key: fw.Key{Scope: "0", Text: "1", Spell: configured}},
		},
	},
	{
		Via: fw.Queue, Channel: "JMS", Modules: "org.springframework.jms", Types: "JmsTemplate",
		Offers: []fw.End{{Names: "JmsListener", On: fw.OnFunction, Key: destination("destination")}},
		Asks:   []fw.End{{Names: "send convertAndSend sendAndReceive", Via: "JmsTemplate JmsMessagingTemplate JmsOperations", On: fw.InCall, Needs: "1", Key: destination("0")}},
	},
}

const rabbitSends fw.Words = "send convertAndSend sendAndReceive convertSendAndReceive convertSendAndReceiveAsType"

var brokers = []*fw.Framework{
	{Name: "Kafka", Languages: both, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "Kafka", Modules: "org.apache.kafka.clients", Types: "Producer KafkaProducer Consumer KafkaConsumer", Opens: "ProducerRecord " + lists,
		Offers: []fw.End{{Names: "subscribe", On: fw.InCall, Key: fw.Key{Text: "0"}, Target: fw.Caller}},
		Asks:   []fw.End{{Names: "send", On: fw.InCall, Key: fw.Key{Text: "0.0"}}},
	}}},
	{Name: "RabbitMQ", Languages: both, Wirings: []fw.Wiring{{
		Via: fw.Queue, Channel: "RabbitMQ", Modules: "com.rabbitmq.client", Types: "Channel", Wildcards: true,
		Offers: []fw.End{{Names: "basicConsume", On: fw.InCall, Key: fw.Key{Text: "0"}, Target: "1+", Members: "handleDelivery handle"}},
		Relays: []fw.End{{Names: "queueBind", On: fw.InCall, Key: fw.Key{Scope: "1", Text: "2"}, Target: "0"}},
		Asks:   []fw.End{{Names: "basicPublish", On: fw.InCall, Key: fw.Key{Scope: "0", Text: "1"}}},
	}}},
	{Name: "EventBus", Languages: both, Wirings: []fw.Wiring{{
		Via: fw.Event, Channel: "EventBus", Modules: "com.google.common.eventbus org.greenrobot.eventbus", Types: "EventBus AsyncEventBus",
		Offers: []fw.End{{Names: "Subscribe", On: fw.OnFunction, Key: fw.Key{Type: fw.FirstParameter}}},
		Asks:   []fw.End{{Names: "post postSticky", On: fw.InCall, Key: fw.Key{Type: "0"}}},
	}}},
}
