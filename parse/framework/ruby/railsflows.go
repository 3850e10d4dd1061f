package ruby

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var railsFlows = &flow.Rules{
	Parameters: []flow.Source{flow.NoInput}, // but for the `data` of a channel's action
	Request:    flow.Request{Names: "data", Open: "data"},
	Models: []flow.Model{
		{Modules: anyModule, Names: "require", Does: flow.Gets, From: "@", Key: "0", When: []flow.Condition{{At: "@"}}},
		{Modules: anyModule, Names: "permit slice", Does: flow.Validates, From: "@", Key: "0+", When: []flow.Condition{{At: "0", Text: "^[a-z_]+$"}}},
		{Modules: anyModule, Names: "permit!", Does: flow.Keeps, From: "@"},
		{Modules: anyModule, Names: "permit expect", Does: flow.Passes, From: "@", Cleans: flow.Opaque},
		{Modules: anyModule, Names: "tempfile current_path signed encrypted errors", Does: flow.Drops},
		{Modules: anyModule, Names: "redirect_to", Sink: flow.Redirect, Takes: "0", Form: flow.AsMarkup, Unless: []flow.Condition{{At: "allow_other_host", Text: "^false$"}}},
		{Modules: anyModule, Names: "send_file", Sink: flow.File, Takes: "0"},
		{Modules: anyModule, Names: "render render_to_string", Sink: flow.TemplateSource, Takes: "inline"},
		{Modules: anyModule, Names: "render render_to_string", Sink: flow.File, Takes: "file"},
		{Modules: anyModule, Names: "constantize safe_constantize", Sink: flow.Eval, Takes: "@"},
		{Modules: anyModule, Names: "render render_to_string redirect_to redirect_back send_data url_for url_from", Does: flow.Drops},
		{Modules: "I18n", Names: "l localize", Does: flow.Drops},
		{Modules: anyModule, Names: "to_query", Does: flow.Passes, From: "@", Cleans: flow.Encoded},
	},
}

var actionViewFlows = &flow.Rules{Models: []flow.Model{
	{Modules: anyModule, Names: "html_safe", Sink: flow.HTML, Takes: "@", Form: flow.AsBody},
	{Modules: anyModule, Names: "raw safe_concat", Sink: flow.HTML, Takes: "0", Form: flow.AsBody, Unless: []flow.Condition{{At: "@"}}},
	{Modules: anyModule, Names: "sanitize strip_tags simple_format j escape_javascript json_escape", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	{Modules: anyModule, Does: flow.Passes, Cleans: flow.HTML,
		Names: "link_to link_to_if button_to content_tag tag image_tag mail_to safe_join truncate highlight to_json " +
			"label_tag text_field_tag text_area_tag hidden_field_tag check_box_tag radio_button_tag select_tag submit_tag options_for_select"},
}}
