package c

import "github.com/trailmark-mcp/trailmark/parse/framework/flow"

var libcFlows = &flow.Rules{
	Plain: "int long short unsigned size_t ssize_t float double bool int32_t uint32_t int64_t uint64_t",
	Models: []flow.Model{
		{Names: "execl execle execlp execv execve execvp execvpe", Sink: flow.Exec, Takes: "0 2+", Form: flow.AsCommand},
		{Names: "execv execve execvp execvpe", Sink: flow.Exec, Takes: "1", Form: flow.AsCommand},
		{Names: "posix_spawn posix_spawnp", Sink: flow.Exec, Takes: "1"},
		{Names: "posix_spawn posix_spawnp", Sink: flow.Exec, Takes: "4", Form: flow.AsCommand},
		{Names: "openat unlinkat", Sink: flow.File, Takes: "1"},
		{Names: "rename symlink link", Sink: flow.File, Takes: "0 1"},
		{Names: "connect sendto", Does: flow.Drops},
		{Names: "getenv secure_getenv", Does: flow.Reads, Source: flow.RemoteText, When: []flow.Condition{{At: "0", Text: "^(QUERY_STRING|PATH_INFO|REQUEST_URI|HTTP_)"}}},
		{Names: "getenv secure_getenv readline", Does: flow.Reads, Source: flow.LocalData},
		{Names: "gets fgets fread getline", Does: flow.Reads, Source: flow.LocalData, Into: "0", When: []flow.Condition{{At: "last", Text: "^stdin$"}}},
		{Names: "scanf", Does: flow.Reads, Source: flow.LocalData, Into: "1"},
		{Names: "recv recvfrom SSL_read", Does: flow.Reads, Source: flow.PeerData, Into: "1"},
		{Names: "exit _exit abort", Does: flow.Halts},
		{Names: "atoi atol atof strtol strtoul strtoll strtod strlen strcmp strncmp malloc calloc", Does: flow.Drops},
		{Names: "strdup strndup strchr strrchr strstr strtok", Does: flow.Passes, From: "0"},
		{Names: "strcpy strncpy strlcpy strcat strncat strlcat memcpy memmove", Does: flow.Writes, From: "1", Into: "0"},
		{Names: "sprintf asprintf", Does: flow.Writes, From: "2+", Key: "1", Into: "0"},
		{Names: "snprintf", Does: flow.Writes, From: "3+", Key: "2", Into: "0"},
		{Names: "sscanf", Does: flow.Fills, From: "0", Into: "2+"},
		{Names: "basename", Does: flow.Passes, From: "0", Cleans: flow.File},
	},
}

var cppFlows = &flow.Rules{Models: []flow.Model{
	{Modules: "std", Names: "getenv", Does: flow.Reads, Source: flow.LocalData},
	{Modules: "std", Names: "getline", Does: flow.Reads, Source: flow.LocalData, Into: "1", When: []flow.Condition{{At: "0", Text: "cin$"}}},
	{Modules: "std", Names: "getline", Does: flow.Fills, From: "0", Into: "1"},
	{Modules: "std", Names: "stoi stol stoul stod atoi to_string", Does: flow.Drops},
	{Modules: "std", Names: "move forward", Does: flow.Keeps, From: "0"},
	{Modules: "std", Names: "format", Does: flow.Formats, From: "1+", Key: "0"},
	{Modules: "std", Names: "append", Does: flow.Writes, From: "0"},
	{Modules: "std", Names: "c_str data str", Does: flow.Converts, From: "@"},
	{Modules: "std", Names: "filename", Does: flow.Passes, From: "@", Cleans: flow.File},
	{Modules: "std", Names: "canonical weakly_canonical", Does: flow.Converts, From: "0", Cleans: flow.Canonical},
}}
