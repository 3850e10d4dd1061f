package ruby

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var standard = &fw.Framework{
	Name:      "Ruby",
	Languages: ruby,
	Flows:     standardFlows,
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Names: "system exec spawn `"},
		{Class: fw.RunsCommand, Modules: "Kernel Process IO PTY", Via: fw.Direct, Names: "system exec spawn popen"},
		{Class: fw.RunsCommand, Modules: "Open3", Via: fw.Direct, Names: "popen2 popen2e popen3 capture2 capture2e capture3 pipeline pipeline_r pipeline_rw pipeline_w"},
		{Class: fw.RunsCode, Names: "eval load"},
		{Class: fw.RunsCode, Modules: "Kernel Object", Via: fw.Direct, Names: "eval instance_eval class_eval module_eval"},
		{Class: fw.RunsCode, Modules: "ERB", Names: "result result_with_hash"},
		{Class: fw.Deserializes, Modules: "Marshal YAML Psych", Via: fw.Direct, Names: "load load_file load_stream unsafe_load unsafe_load_file restore"},
		{Class: fw.TouchesFile, Names: "open File"},
		{Class: fw.TouchesFile, Modules: "File IO Dir Kernel", Via: fw.Direct, Names: "open read binread readlines foreach write binwrite delete unlink rename chmod chown symlink mkdir rmdir"},
		{Class: fw.TouchesFile, Modules: "FileUtils", Via: fw.Direct, Names: "cp cp_r copy mv move rm rm_f rm_r rm_rf remove_entry mkdir mkdir_p chmod chown ln_s touch"},
		{Class: fw.Connects, Modules: "Net.HTTP", Names: fw.LowerVerbs + " get_response post_form request start"},
		{Class: fw.Connects, Modules: "URI OpenURI TCPSocket Net.FTP Net.SMTP", Via: fw.Direct, Names: "open open_uri start"},
	},
	Reflection: fw.Reflection{
		Hooks:  standardHooks,
		Takers: "register* add_* use subscribe",
		Inert:  "Object *Error Exception Comparable Enumerable Singleton",
	},
}
