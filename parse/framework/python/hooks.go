package python

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

func builtins(calls fw.Words, depth fw.Depth) []fw.Handover {
	return []fw.Handover{{Calls: calls, Of: "0", Depth: depth}}
}

// onSelf is the inherited methods that run others of their object.
func onSelf(modules, calls fw.Words) []fw.Handover {
	return []fw.Handover{{Modules: modules, Calls: calls, Of: fw.Receiver}}
}

var standardHooks = []fw.Convention{
	{Names: ".__str__ .__repr__", Either: true, RunBy: []fw.Handover{
		{Calls: "str print", Of: "0+"}, {Modules: "logging", Calls: "debug info warning error exception critical", Of: "0+"},
	}},
	{Names: ".__format__ .__str__ .__repr__", Either: true, RunBy: []fw.Handover{{Calls: "format", Of: "0"}, {Modules: "str", Calls: "format", Of: "*"}}},
	{Names: ".__repr__", RunBy: append(builtins("repr ascii", fw.Items), fw.Handover{Modules: "pprint", Calls: "pprint pformat pp", Of: "0", Depth: fw.Items})},
	{Names: ".__len__", RunBy: builtins("len", fw.Itself)},
	{Names: ".__bool__ .__len__", Either: true, RunBy: builtins("bool", fw.Itself)},
	{Names: ".__hash__", RunBy: builtins("hash", fw.Itself)},
	{Names: ".__int__", RunBy: builtins("int", fw.Itself)},
	{Names: ".__float__", RunBy: builtins("float", fw.Itself)},
	{Names: ".__bytes__", RunBy: builtins("bytes", fw.Itself)},
	{Names: ".__abs__", RunBy: builtins("abs", fw.Itself)},
	{Names: ".__round__", RunBy: builtins("round", fw.Itself)},
	{Names: ".__dir__", RunBy: builtins("dir", fw.Itself)},
	{Names: ".__iter__", RunBy: builtins("iter list tuple set frozenset sorted sum min max any all enumerate zip", fw.Itself)},
	{Names: ".__reversed__", RunBy: builtins("reversed", fw.Itself)},
	{Names: ".__next__", RunBy: builtins("next", fw.Itself)},
	{Names: ".__lt__", RunBy: []fw.Handover{{Calls: "sorted min max", Of: "0+", Depth: fw.Items, Unless: "key"}, {Modules: "list", Calls: "sort", Of: fw.Receiver, Depth: fw.Items, Unless: "key"}}},
	{Names: ".__copy__", RunBy: []fw.Handover{{Modules: "copy", Calls: "copy", Of: "0"}}},
	{Names: ".__deepcopy__", RunBy: []fw.Handover{{Modules: "copy", Calls: "deepcopy", Of: "0", Depth: fw.Items}}},
	{Names: ".__reduce_ex__ .__reduce__ .__getstate__", Either: true, RunBy: []fw.Handover{{Modules: "pickle", Calls: "dump dumps", Of: "0", Depth: fw.Items}}},
	{Names: ".__fspath__", RunBy: []fw.Handover{{Modules: "os", Calls: "fspath", Of: "0"}}},
	{Names: ".__post_init__", OnConstruction: true},
	{Names: ".visit_* .generic_visit", Bases: "NodeVisitor NodeTransformer", RunBy: onSelf("ast", "visit generic_visit")},
	{Names: ".run", Bases: "Thread Timer Process", RunBy: onSelf("threading multiprocessing", "start")},
	{Names: ".handle_* .unknown_decl", Bases: "HTMLParser", RunBy: onSelf("html.parser", "feed close")},
	{Names: ".do_* .default .emptyline .precmd .postcmd .preloop .postloop", Bases: "Cmd", RunBy: onSelf("cmd", "cmdloop onecmd")},
	{Names: ".default .encode .iterencode", Bases: "*JSONEncoder", RunBy: append(onSelf("json", "encode iterencode"), fw.Handover{Modules: "json", Calls: "dump dumps", Of: "cls", Classes: true})},
	{Names: ".emit .handle .format", Bases: "*Handler", RunBy: []fw.Handover{{Modules: "logging", Calls: "addHandler", Of: "0"}}},
	{Names: ".format .formatTime .formatException .formatMessage", Bases: "Formatter", RunBy: []fw.Handover{{Modules: "logging", Calls: "setFormatter", Of: "0"}}},
	{Names: ".filter", Bases: "Filter", RunBy: []fw.Handover{{Modules: "logging", Calls: "addFilter", Of: "0"}}},
	{Names: ".do_* .handle .setup .finish .log_message", Bases: "*RequestHandler", RunBy: []fw.Handover{
		{Modules: "http.server socketserver", Calls: "HTTPServer ThreadingHTTPServer TCPServer ThreadingTCPServer UDPServer", Of: "1", Classes: true},
	}},
	{Names: ".__call__", Bases: "Action", RunBy: []fw.Handover{{Modules: "argparse", Calls: "add_argument", Of: "action", Classes: true}}},
	{Names: "load_tests setup"},
	{Names: "*", Files: "conf setup noxfile"},
}

var djangoHooks = []fw.Convention{
	{Names: ".save", Bases: "Model AbstractUser AbstractBaseUser", RunBy: []fw.Handover{
		{Modules: "django", Calls: "create acreate get_or_create aget_or_create update_or_create aupdate_or_create", Of: fw.Receiver, Depth: fw.Items},
	}},
	{Names: ".clean .clean_fields .validate_unique .validate_constraints", Bases: "Model AbstractUser AbstractBaseUser", RunBy: onSelf("django", "full_clean")},
	{Names: ".get_absolute_url", Bases: "Model", RunBy: []fw.Handover{{Modules: "django.shortcuts", Calls: "redirect resolve_url", Of: "0"}}},
	{Names: ".clean .clean_* .full_clean", Bases: "*Form *FormSet", RunBy: onSelf("django", "is_valid full_clean")},
}

var restFrameworkHooks = []fw.Convention{
	{Names: ".validate .validate_* .to_internal_value .run_validation", Bases: "*Serializer", RunBy: onSelf("rest_framework", "is_valid")},
	{Names: ".create .update", Bases: "*Serializer", RunBy: onSelf("rest_framework", "save")},
}

const validators fw.Words = "field_validator model_validator validator root_validator"

var pydantic = &fw.Framework{
	Name:      "Pydantic",
	Languages: python,
	Reflection: fw.Reflection{Hooks: []fw.Convention{
		{Names: ".model_post_init", Marks: validators, OnConstruction: true, RunBy: []fw.Handover{
			{Modules: "pydantic pydantic_settings sqlmodel", Calls: "model_validate model_validate_json parse_obj parse_raw from_orm", Of: fw.Receiver, Classes: true, Depth: fw.Fields},
		}},
		{Marks: "field_serializer model_serializer computed_field", RunBy: onSelf("pydantic sqlmodel", "model_dump model_dump_json")},
	}},
}
