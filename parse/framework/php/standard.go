package php

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var standard = &fw.Framework{
	Name:      "PHP",
	Languages: php,
	Flows:     standardFlows,
	Marks:     []fw.Mark{{Kind: ir.ReadsRequest, What: "script that reads the request", OfScripts: true}},
	Views:     fw.Views{Members: "__invoke=ANY"},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Names: "exec shell_exec system passthru popen proc_open pcntl_exec"},
		{Class: fw.RunsSQL, Names: "mysql_query", Text: "0 $query"},
		{Class: fw.RunsSQL, Names: "mysqli_query mysqli_real_query mysqli_multi_query mysqli_prepare mysqli_execute_query sqlsrv_query oci_parse odbc_exec", Text: "1 $query"},
		{Class: fw.RunsSQL, Names: "pg_query pg_prepare", Text: "last"},
		{Class: fw.RunsSQL, Names: "pg_query_params", Text: "1"},
		{Class: fw.RunsSQL, Modules: "PDO mysqli SQLite3", Via: fw.Direct, Names: "query exec prepare real_query multi_query execute_query querySingle", Text: "0"},
		{Class: fw.RunsCode, Names: "eval create_function include include_once require require_once"},
		{Class: fw.Deserializes, Names: "unserialize yaml_parse simplexml_load_string simplexml_load_file SimpleXMLElement"},
		{Class: fw.Deserializes, Modules: "DOMDocument", Via: fw.Direct, Names: "load loadXML"},
		{Class: fw.TouchesFile, Names: "fopen file file_get_contents file_put_contents readfile unlink rename copy mkdir " +
			"rmdir chmod chown symlink move_uploaded_file opendir scandir SplFileObject"},
		{Class: fw.TouchesFile, Modules: "ZipArchive PharData", Names: "extractTo delete copy"},
		{Class: fw.Connects, Names: "curl_exec curl_multi_exec fsockopen stream_socket_client ftp_connect mail"},
	},
	Reflection: fw.Reflection{
		Hooks:     standardHooks,
		Inert:     "Override ReturnTypeWillChange Deprecated *Exception Stringable",
		Accessors: "get is has set",
	},
}
