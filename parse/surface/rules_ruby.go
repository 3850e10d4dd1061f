package surface

var rubyRules = language{
	keys: "ruby",
	libraries: []library{
		// The front end spells out each route of config/routes.rb as a call of match.
		{framework: "Rails", modules: "ActionDispatch", rules: []rule{
			{names: "match", via: direct, path: "0", methods: "1", target: "2"},
		}},
		{framework: "Sinatra", modules: "Sinatra", rules: []rule{
			{names: lowerVerbs, via: "Base Application", path: "0", target: "&block", method: named},
		}},
		{framework: "Grape", modules: "Grape", rules: []rule{
			{names: lowerVerbs, via: "API Instance", path: "0", target: "&block", method: named},
		}},
		{framework: "Rack", rules: []rule{
			{names: "rack_application", on: onFunction, role: serves, what: "application"},
		}},
	},
	declarations: []declaration{
		{
			framework: "Rails", what: "action", names: "*", exported: true,
			bases: "ApplicationController ActionController.Base ActionController.API ActionController.Metal Devise*Controller",
		},
		{framework: "Rails", what: "channel action", names: "*", exported: true, bases: "ActionCable.Channel.Base"},
		{framework: "Sidekiq", what: "job", class: consumer, names: "perform", bases: "Worker Job", imports: "Sidekiq"},
		{framework: "ActiveJob", what: "job", class: consumer, names: "perform", bases: "ApplicationJob ActiveJob.Base"},
		{framework: "Thor", what: "command", class: command, names: "*", exported: true, bases: "Thor"},
	},
	sinks: []sink{
		{runsCommand, "", "", "system exec spawn `"},
		{runsCommand, "Kernel Process IO PTY", direct, "system exec spawn popen"},
		{runsCommand, "Open3", direct, "popen2 popen2e popen3 capture2 capture2e capture3 pipeline pipeline_r pipeline_rw pipeline_w"},
		{runsSQL, "ActiveRecord", "", "find_by_sql count_by_sql execute exec_query exec_update exec_delete select_all select_one select_rows select_value select_values update_all"},
		{runsSQL, "Arel", direct, "sql"},
		{runsSQL, "PG Mysql2 SQLite3 Sequel", "", "exec exec_params async_exec query execute execute_batch run lit"},
		{runsCode, "", "", "eval load"},
		{runsCode, "Kernel Object", direct, "eval instance_eval class_eval module_eval"},
		{runsCode, "String", "", "constantize safe_constantize"},
		{runsCode, "ERB", "", "result result_with_hash"},
		{deserializes, "Marshal YAML Psych Oj", direct, "load load_file load_stream unsafe_load unsafe_load_file restore object_load"},
		{touchesFile, "", "", "open File"},
		{touchesFile, "File IO Dir Kernel", direct, "open read binread readlines foreach write binwrite delete unlink rename chmod chown symlink mkdir rmdir"},
		{touchesFile, "FileUtils", direct, "cp cp_r copy mv move rm rm_f rm_r rm_rf remove_entry mkdir mkdir_p chmod chown ln_s touch"},
		{touchesFile, "ActionController Sinatra ApplicationController", "", "send_file"},
		{connects, "Net.HTTP Faraday HTTParty RestClient Excon HTTP Typhoeus", "", lowerVerbs + " get_response post_form request start"},
		{connects, "URI OpenURI TCPSocket Net.FTP Net.SMTP Net.SSH", direct, "open open_uri start"},
	},
}
