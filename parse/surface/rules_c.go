package surface

var cRules = language{
	keys: "c",
	libraries: []library{
		{rules: []rule{
			{names: "extern", role: serves, target: "0", what: "function exported from a library"},
		}},
	},
	declarations: []declaration{
		{framework: "libFuzzer", what: "target", names: "LLVMFuzzerTestOneInput"},
		{framework: "JNI", what: "method", names: "Java_* JNI_OnLoad", exported: true},
		{framework: "Linux", what: "system call", names: "SYSCALL_DEFINE* COMPAT_SYSCALL_DEFINE*"},
		{framework: "Linux", what: "ioctl handler", names: "*_ioctl", parameters: "*file* * *"},
	},
	sinks: []sink{
		{runsCommand, "", "", "system popen execl execle execlp execv execve execvp execvpe fexecve posix_spawn posix_spawnp " +
			"CreateProcess CreateProcessA CreateProcessW ShellExecute ShellExecuteA ShellExecuteW WinExec _popen _wsystem"},
		{runsSQL, "", "", "sqlite3_exec sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3 mysql_query mysql_real_query PQexec PQexecParams PQsendQuery PQprepare SQLExecDirect"},
		{runsCode, "", "", "dlopen LoadLibrary LoadLibraryA LoadLibraryW LoadLibraryExA LoadLibraryExW luaL_dostring luaL_loadstring luaL_loadbuffer luaL_dofile PyRun_SimpleString PyRun_String"},
		{deserializes, "", "", "xmlReadMemory xmlReadFile xmlParseFile xmlParseMemory XML_Parse yaml_parser_load yaml_parser_parse"},
		{touchesFile, "", "", "fopen fopen64 freopen open open64 openat creat unlink unlinkat remove rename mkdir rmdir chmod chown symlink opendir CreateFile CreateFileA CreateFileW"},
		{connects, "", "", "connect sendto getaddrinfo gethostbyname curl_easy_perform"},
	},
}
