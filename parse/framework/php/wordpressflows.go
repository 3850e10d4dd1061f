package php

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var wordPressFlows = &flow.Rules{
	Parameters: []flow.Source{flow.NoInput}, // a hook is given what WordPress has made
	Request:    flow.Request{Open: "WP_REST_Request atts", Names: "atts", Except: "get_method get_route"},
	Returns:    []flow.Model{{Sink: flow.HTML, Takes: "0", Form: flow.AsBody, When: []flow.Condition{{At: "0", Text: flow.Markup}}}},
	Models: []flow.Model{
		{Modules: "wpdb", Via: fw.Direct, On: "wpdb", Names: "query prepare get_results get_row get_var get_col", Sink: flow.SQL, Takes: "0"},
		{Modules: "wpdb", Via: fw.Direct, On: "wpdb", Names: "insert update delete replace", Does: flow.Drops},
		{Modules: "WP_REST_Request", Via: fw.Direct, On: requests, Names: "get_param get_header", Does: flow.Gets, From: "@", Key: "0"},
		{Names: "get_query_var", Does: flow.Reads, Source: flow.RemoteData},
		{Names: "shortcode_atts", Does: flow.Passes, From: "1"},
		{Names: "update_option add_option set_transient", Does: flow.Puts, From: "1", Key: "0", Source: flow.TheSession, When: []flow.Condition{{At: "0", Text: `^[^\x00]+$`}}},
		{Names: "get_option get_transient", Does: flow.Gets, From: "@", Key: "0", Source: flow.TheSession, When: []flow.Condition{{At: "0", Text: `^[^\x00]+$`}}},
		{Names: "update_post_meta add_post_meta update_user_meta add_user_meta", Does: flow.Puts, From: "2", Key: "1", Source: flow.TheSession,
			When: []flow.Condition{{At: "1", Text: `^[^\x00]+$`}}},
		{Names: "get_post_meta get_user_meta", Does: flow.Gets, From: "@", Key: "1", Source: flow.TheSession, When: []flow.Condition{{At: "1", Text: `^[^\x00]+$`}}},

		{Names: "wp_redirect", Sink: flow.Redirect, Takes: "0"},
		{Names: "wp_remote_get wp_remote_head wp_remote_post wp_remote_request wp_remote_fopen download_url", Sink: flow.Fetch, Takes: "0"},
		{Names: "wp_delete_file load_template get_template_part locate_template unzip_file", Sink: flow.File, Takes: "0"},
		{Names: "wp_die", Sink: flow.HTML, Takes: "0", Form: flow.AsBody, Does: flow.Halts},
		{Names: "_e", Sink: flow.HTML, Takes: "0"},
		{Names: "wp_send_json wp_send_json_success wp_send_json_error", Does: flow.Halts},

		{Names: "esc_html esc_attr esc_js esc_textarea esc_xml esc_html__ esc_attr__", Does: flow.Passes, From: "0", Cleans: flow.HTML | flow.Escaped},
		{Does: flow.Passes, From: "0", Cleans: flow.HTML,
			Names: "esc_url esc_url_raw sanitize_url wp_kses wp_kses_post wp_kses_data wp_strip_all_tags wp_json_encode sanitize_text_field sanitize_textarea_field " +
				"sanitize_email sanitize_user"},
		{Names: "esc_sql wp_slash", Does: flow.Passes, From: "0", Cleans: flow.Escaped},
		{Names: "wp_unslash stripslashes_deep", Does: flow.Keeps, From: "0", Undoes: flow.Escaped},
		{Names: "wp_validate_redirect", Does: flow.Passes, From: "0", Cleans: flow.Redirect},
		{Names: "admin_url home_url site_url network_admin_url rest_url", Does: flow.Passes, From: "0", Cleans: flow.URLs},
		{Does: flow.Drops,
			Names: "absint sanitize_key sanitize_title sanitize_file_name sanitize_html_class sanitize_sql_orderby sanitize_hex_color wp_parse_id_list wp_safe_redirect " +
				"wp_safe_remote_get wp_safe_remote_post wp_create_nonce wp_hash selected checked get_option get_transient get_post_meta get_user_meta get_post " +
				"get_posts get_term get_terms get_user_by get_userdata get_permalink get_the_title wp_insert_post wp_handle_upload WP_Query WP_REST_Response " +
				"rest_ensure_response"},
	},
}
