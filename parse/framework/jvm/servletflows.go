package jvm

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var servletFlows = &flow.Rules{
	Supplied: "HttpServletResponse ServletResponse HttpSession FilterChain",
	Request: flow.Request{
		Types: "HttpServletRequest ServletRequest HttpServletRequestWrapper MultipartHttpServletRequest WebRequest NativeWebRequest",
		Members: "getParameter getParameterValues getParameterMap getParameterNames getHeader getHeaders getHeaderNames getCookies getQueryString " +
			"getInputStream getReader getPart getParts getFile getFiles getFileMap",
		Hosts: "getServerName",
		Paths: "getRequestURI getRequestURL getPathInfo getPathTranslated",
	},
	Models: []flow.Model{
		{Modules: servletModules, Via: responses, Names: "getWriter getOutputStream", Does: flow.Labels, Label: flow.Responds},
		{Modules: anyModule, Names: "print println write append", Sink: flow.HTML, Takes: "0", Form: flow.AsWhole, When: toResponse},
		{Modules: anyModule, Names: "printf format", Sink: flow.HTML, Takes: "0+", Form: flow.AsWhole, When: toResponse},
		{Modules: anyModule, Names: "print println write append printf format", Sink: flow.HTML, Takes: "0+", Form: flow.AsWhole, Gate: "@",
			When: []flow.Condition{{At: "@", Type: "Writer PrintWriter BufferedWriter OutputStreamWriter *OutputStream PrintStream"}}, Unless: toResponse},
		{Modules: servletModules, Via: responses, Names: "setContentType", Does: flow.SendsData, Unless: []flow.Condition{{At: "0", Text: `(?i)html|xml|svg|^$`}}},
		{Modules: servletModules, Via: responses, Names: "sendRedirect", Sink: flow.Redirect, Takes: "0"},
		{Modules: servletModules, Via: responses, Names: "setHeader addHeader", Sink: flow.Redirect, Takes: "1", When: []flow.Condition{{At: "0", Text: "(?i)location$"}}},
		{Modules: servletModules, Via: responses, Names: "setHeader addHeader addCookie sendError setStatus", Does: flow.Drops},
		{Modules: servletModules, Names: "getRequestDispatcher getResourceAsStream", Sink: flow.File, Takes: "0"},
		{Modules: servletModules, Via: requests, Names: "getSession", Does: flow.Reads, Source: flow.TheSession},
		{Modules: servletModules, Via: requests + " HttpSession getSession", Names: "setAttribute putValue", Does: flow.Puts, Key: "0", From: "1"},
		{Modules: servletModules, Via: requests + " HttpSession getSession", Names: "getAttribute getValue", Does: flow.Gets, Key: "0", From: "@"},
	},
}

const (
	servletModules fw.Words = "javax.servlet jakarta.servlet"
	requests       fw.Words = "HttpServletRequest ServletRequest"
	responses      fw.Words = "HttpServletResponse ServletResponse"
)

var toResponse = []flow.Condition{{At: "@", Label: flow.Responds}}
