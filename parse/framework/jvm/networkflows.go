package jvm

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var okHTTPFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "okhttp3 com.squareup.okhttp", Names: "url", Does: flow.Writes, From: "0", When: []flow.Condition{{At: "0"}}},
	{Modules: "okhttp3 com.squareup.okhttp", Names: "header addHeader headers post put patch delete method tag addQueryParameter addPathSegment", Does: flow.Keeps, From: "@"},
	{Modules: "com.squareup.okhttp", Names: "newCall", Sink: flow.Fetch, Takes: "0"},
}}

var apacheHTTPFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "org.apache.http org.apache.hc", Names: "setEntity setHeader addHeader setParameter addParameter", Does: flow.Keeps, From: "@"},
	{Modules: "org.apache.http org.apache.hc", Via: "fluent Request", Names: "Get Post Put Delete get post put delete", Sink: flow.Fetch, Takes: "0"},
	{Modules: "org.apache.commons.httpclient", Names: "executeMethod", Sink: flow.Fetch, Takes: "last"},
}}
