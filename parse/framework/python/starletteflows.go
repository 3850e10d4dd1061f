package python

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var starletteFlows = &flow.Rules{
	Supplied:  "@Depends @Security Response BackgroundTasks Session AsyncSession SecurityScopes",
	Suppliers: "Depends Security",
	Request:   flow.Request{Types: "WebSocket", Members: "receive_json receive_bytes", Texts: "path_params receive_text"},
	Models: []flow.Model{
		{Modules: "starlette fastapi", Names: "RedirectResponse", Sink: flow.Redirect, Takes: "0 url"},
		{Modules: "starlette fastapi", Names: "HTMLResponse", Sink: flow.HTML, Takes: "0 content"},
		{Modules: "starlette fastapi", Names: "Response", Sink: flow.HTML, Takes: "0 content", When: []flow.Condition{{At: "media_type", Text: "html"}}},
		{Modules: "starlette fastapi", Names: "FileResponse", Sink: flow.File, Takes: "0 path"},
		{Modules: "starlette fastapi", Names: "Response JSONResponse TemplateResponse url_for", Does: flow.Drops},
	},
}

var fastAPIFlows = &flow.Rules{
	Returns: []flow.Model{
		{Sink: flow.HTML, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{Type: "*.response_class=HTMLResponse"}}},
		{Sink: flow.Redirect, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{Type: "*.response_class=RedirectResponse"}}},
		{Sink: flow.File, Takes: "0", Form: flow.AsMarkup, When: []flow.Condition{{Type: "*.response_class=FileResponse"}}},
	},
}
