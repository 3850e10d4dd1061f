package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var boost = &fw.Framework{
	Name:       "Boost",
	Languages:  cpp,
	Qualifiers: "boost",
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "boost::process", Names: "system child spawn"},
		{Class: fw.Deserializes, Modules: "boost::archive", Via: fw.Direct, Names: "text_iarchive binary_iarchive xml_iarchive"},
		{Class: fw.TouchesFile, Modules: "boost::filesystem", Via: fw.Direct, Names: "remove remove_all rename copy copy_file create_directory create_directories create_symlink permissions"},
		{Class: fw.Connects, Modules: "boost::asio", Names: "connect async_connect"},
	},
}
