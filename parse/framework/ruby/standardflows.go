package ruby

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var standardFlows = &flow.Rules{
	Habits:  flow.AnchorsLines,
	Globals: []flow.Global{{Names: "ARGV ARGF ENV STDIN $stdin", Holds: flow.LocalData}},
	Models: []flow.Model{
		{Names: "system exec spawn", Sink: flow.Exec, Takes: "0+", Form: flow.AsCommand},
		{Modules: "Kernel Process IO PTY Open3", Via: fw.Direct, Sink: flow.Exec, Takes: "0+", Form: flow.AsCommand,
			Names: "system exec spawn popen2 popen2e popen3 capture2 capture2e capture3"},
		{Modules: "IO", Via: fw.Direct, Names: "popen", Sink: flow.Exec, Takes: "0", Form: flow.AsCommand},
		{Modules: anyModule, Sink: flow.Eval, Takes: "0", Form: flow.AsMarkup, Does: flow.Passes,
			Names:  "send public_send __send__ const_get",
			Unless: []flow.Condition{{At: "0", Text: `[^\x00]`}}},
		{Modules: anyModule, Names: "instance_eval class_eval module_eval", Sink: flow.Eval, Takes: "0"},
		{Modules: "ERB Erubi Haml Slim", Via: ". Engine", Names: "ERB Engine new", Sink: flow.TemplateSource, Takes: "0"},
		{Modules: "ERB", Names: "result result_with_hash", Does: flow.Drops},
		{Modules: "YAML Psych", Via: fw.Direct, Names: "load_file unsafe_load_file safe_load_file", Sink: flow.File, Takes: "0"},
		{Names: "open", Sink: flow.File | flow.Exec, Takes: "0"},
		{Modules: "File FileUtils", Via: fw.Direct, Names: "rename symlink link cp cp_r copy mv move ln_s", Sink: flow.File, Takes: "0 1"},
		{Modules: "Dir", Via: fw.Direct, Names: "glob entries children", Sink: flow.File, Takes: "0"},
		{Modules: "File", Via: fw.Direct, Names: "exist? file? directory? size", Does: flow.Drops},
		{Modules: "Pathname", Names: "read binread readlines write binwrite open delete unlink rmtree children", Sink: flow.File, Takes: "@"},
		{Modules: "Net.HTTP", Via: fw.Direct, Names: "HTTP new start get get_response post post_form", Sink: flow.Fetch, Takes: "0"},
		{Modules: "Net.HTTP", Names: "request", Does: flow.Drops},
		{Names: "gets readline", Does: flow.Reads, Source: flow.LocalData},
		{Names: "exit abort", Does: flow.Halts},

		{Names: "Integer Float puts p", Does: flow.Drops},
		{Modules: "Date Time DateTime IPAddr Digest OpenSSL", Names: "parse strptime iso8601 new", Does: flow.Drops},
		{Modules: anyModule, Names: "is_a? kind_of? respond_to? any?", Does: flow.Inspects},
		{Modules: anyModule, Names: "to_sym squish freeze", Does: flow.Converts, From: "@"},
		{Modules: anyModule, Does: flow.Keeps, From: "@",
			Names: "presence with_indifferent_access symbolize_keys stringify_keys to_unsafe_h tap each each_with_index select reject compact uniq except without deep_dup delete_if"},
		{Modules: anyModule, Names: "collect filter_map with_index", Does: flow.Maps, From: "@"},
		{Modules: anyModule, Names: "keys", Does: flow.ListsKeys, From: "@"},
		{Modules: anyModule, Names: "<<", Does: flow.Appends, From: "0"},
		{Modules: anyModule, Names: "join", Does: flow.JoinsBy, From: "@", Key: "0",
			When: []flow.Condition{{At: "0", Text: `^[^a-zA-Z]*$|\s`}}, Unless: []flow.Condition{{At: "1"}}},
		{Names: "format sprintf", Does: flow.Formats, From: "1+", Key: "0"},
		{Modules: anyModule, Names: "gsub", Does: flow.Replaces, From: "@", Key: "0", Into: "1"},
		{Modules: anyModule, Names: "match match?", Does: flow.Finds, From: "0", Key: "@", When: []flow.Condition{{At: "@", Text: "^/"}}},
		{Modules: anyModule, Names: "match match?", Does: flow.Finds, From: "@", Key: "0"},
		{Modules: anyModule, Names: "in?", Does: flow.IsAmong, From: "@", Key: "0"},
		{Modules: "JSON YAML Psych", Via: fw.Direct, Names: "parse safe_load", Does: flow.Passes, From: "0"},
		{Modules: "File", Via: fw.Direct, Names: "join", Does: flow.JoinsPaths, From: "0+"},
		{Modules: "File", Via: fw.Direct, Names: "expand_path realpath absolute_path", Does: flow.Converts, From: "0", Cleans: flow.Canonical},
		{Modules: anyModule, Names: "cleanpath realpath", Does: flow.Converts, From: "@", Cleans: flow.Canonical},
		{Modules: "File", Via: fw.Direct, Names: "basename extname", Does: flow.Passes, From: "0", Cleans: flow.File},
		{Modules: "URI", Via: fw.Direct, Names: "URI parse", Does: flow.Converts, From: "0"},
		{Modules: anyModule, Names: "h html_escape escapeHTML escape_html", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: "CGI URI ERB Rack", Names: "escape url_encode encode_www_form encode_www_form_component", Does: flow.Passes, From: "0", Cleans: flow.Encoded},
		{Modules: "CGI URI", Names: "unescape decode_www_form_component", Does: flow.Passes, From: "0", Undoes: flow.Encoded | flow.Canonical},
		{Modules: "Shellwords", Names: "escape shellescape join", Does: flow.Passes, From: "0", Cleans: flow.Exec},
		{Modules: anyModule, Names: "shellescape shelljoin", Does: flow.Passes, From: "@", Cleans: flow.Exec},
		{Modules: anyModule, Names: "merge deep_merge", Does: flow.Merges},
		{Modules: anyModule, Names: "class", Does: flow.Drops},
	},
}

const anyModule = flow.AnyModule
