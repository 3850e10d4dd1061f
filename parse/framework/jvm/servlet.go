package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

const servletAPI = "javax.servlet jakarta.servlet"

var servlet = &fw.Framework{
	Name:       "Servlet",
	Languages:  both,
	Flows:      servletFlows,
	Qualifiers: "jakarta",
	APIs: []fw.API{{Modules: "javax.servlet.annotation jakarta.servlet.annotation", Rules: []fw.Rule{
		{Names: "WebServlet", On: fw.OnClass, Path: "0 value urlPatterns"},
	}}},
	Declarations: []fw.Declaration{
		{What: "handler", Names: "doGet doPost doPut doDelete doHead doOptions doTrace service", Bases: "*Servlet", Imports: servletAPI, Parameters: "*ServletRequest *ServletResponse"},
		{What: "filter", Names: "doFilter doFilterInternal", Bases: "*Filter GenericFilterBean", Imports: servletAPI, Parameters: "*ServletRequest *ServletResponse FilterChain"},
	},
	Views: fw.Views{Members: "doGet=GET doPost=POST doPut=PUT doDelete=DELETE doHead=HEAD doOptions=OPTIONS doTrace=TRACE service=ANY"},
}
