package jvm

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

const webSocketAPI = "javax.websocket jakarta.websocket"

var webSocket = &fw.Framework{
	Name:      "WebSocket",
	Languages: both,
	Flows:     &flow.Rules{Supplied: "Session EndpointConfig CloseReason WebSocketSession"},
	APIs: []fw.API{{Modules: webSocketAPI, Rules: []fw.Rule{
		{Names: "ServerEndpoint", On: fw.OnClass, Role: fw.Narrows, Path: "0 value"},
		{Names: "ClientEndpoint", On: fw.OnClass, Role: fw.Disowns},
		{Names: "OnOpen OnMessage", On: fw.OnFunction, Role: fw.Annotates, Method: "GET"},
	}}},
	Declarations: []fw.Declaration{
		{What: "handler", Names: "onOpen", Bases: "Endpoint", Imports: webSocketAPI, Parameters: "*Session *EndpointConfig"},
		{What: "handler", Names: "onMessage", Bases: "Whole Partial", Imports: webSocketAPI},
		{
			What: "handler", Names: "afterConnectionEstablished handleMessage handleTextMessage handleBinaryMessage",
			Bases: "WebSocketHandler AbstractWebSocketHandler TextWebSocketHandler BinaryWebSocketHandler", Imports: "org.springframework.web.socket",
		},
	},
}
