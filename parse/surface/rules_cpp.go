package surface

// cppRules are those of C, and the libraries of C++.
var cppRules = language{
	keys:      "cpp",
	libraries: cRules.libraries,
	declarations: append([]declaration{
		{framework: "gRPC", what: "method", bases: "*Service", parameters: "*ServerContext* * *"},
	}, cRules.declarations...),
	sinks: append([]sink{
		{runsCommand, "std boost::process", "", "system child spawn"},
		{runsCommand, "QProcess", direct, "start startDetached execute"},
		{runsSQL, "QSqlQuery pqxx SQLite sql", "", "exec exec_params prepare execute executeQuery executeUpdate prepareStatement"},
		{runsCode, "QJSEngine QLibrary", direct, "evaluate load"},
		{deserializes, "YAML", direct, "Load LoadFile"},
		{deserializes, "boost::archive", direct, "text_iarchive binary_iarchive xml_iarchive"},
		{touchesFile, "std", direct, "fopen freopen rename ifstream ofstream fstream"},
		{touchesFile, "std QFile", ". ifstream ofstream fstream", "open"},
		{touchesFile, "std::filesystem boost::filesystem", direct, "remove remove_all rename copy copy_file create_directory create_directories create_symlink permissions"},
		{connects, "asio boost::asio", "", "connect async_connect"},
		{connects, "cpr httplib", ". Client SSLClient", "Get Post Put Patch Delete Head"},
	}, cRules.sinks...),
}
