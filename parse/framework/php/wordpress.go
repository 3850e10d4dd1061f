package php

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var wordPress = &fw.Framework{
	Name:      "WordPress",
	Languages: php,
	APIs: []fw.API{{Rules: []fw.Rule{
		{Names: "add_action add_filter", Role: fw.Serves, What: "hook", Path: "0", Target: "1"},
		{Names: "add_shortcode", Role: fw.Serves, What: "shortcode", Path: "0", Target: "1"},
		{Names: "register_rest_route", Path: "route", Methods: "2.methods", Target: "2.callback 2.*.callback"},
	}}},
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "wpdb", Via: fw.Direct, Names: "query prepare get_results get_row get_var get_col"},
		{Class: fw.Deserializes, Names: "maybe_unserialize"},
		{Class: fw.Connects, Names: "wp_remote_get wp_remote_post wp_remote_request"},
	},
}
