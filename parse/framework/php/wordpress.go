package php

import (
	"slices"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var wordPress = &fw.Framework{
	Name:      "WordPress",
	Languages: php,
	Flows:     wordPressFlows,
	Wirings:   wordPressWirings,
	Macros: slices.Concat(
		fw.Words("add_action add_filter add_shortcode register_activation_hook register_deactivation_hook").Are(ir.MacroRule{Effect: ir.TakesCallable, Position: 1}),
		fw.Words("add_menu_page add_options_page add_management_page add_theme_page").Are(ir.MacroRule{Effect: ir.TakesCallable, Position: 4}),
		fw.Words("add_submenu_page").Are(ir.MacroRule{Effect: ir.TakesCallable, Position: 5}),
	),
	APIs: []fw.API{{Rules: []fw.Rule{
		{Names: "add_action add_filter", Role: fw.Serves, What: "hook", Path: "0", Target: "1"},
		{Names: "add_shortcode", Role: fw.Serves, What: "shortcode", Path: "0", Target: "1"},
	}}, {Spell: restRoute, Rules: []fw.Rule{
		{Names: "register_rest_route", Methods: "2.methods", Target: "2.callback 2.*.callback"},
	}}},
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "wpdb", Via: fw.Direct, Names: "query prepare get_results get_row get_var get_col", Text: "0"},
		{Class: fw.Deserializes, Names: "maybe_unserialize"},
		{Class: fw.Connects, Names: "wp_remote_get wp_remote_post wp_remote_request"},
	},
}

// restRoute joins the two parts of the path in `register_rest_route('notes/v1', '/all', […])`.
func restRoute(c *fw.Call) []fw.Listing {
	return []fw.Listing{{Path: fw.Below("/wp-json", c.Text("0")) + "/" + strings.TrimPrefix(c.Text("1"), "/")}}
}
