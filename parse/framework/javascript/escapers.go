package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// escapers make text harmless, or prove that it is harmless or signed by the application.
var escapers = []*fw.Framework{
	{Name: "validator.js", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "validator", Names: "escape", Does: flow.Passes, From: "0", Cleans: flow.HTML | flow.Textual},
		{Modules: "validator class-validator", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm,
			Names: "isInt isNumeric isFloat isUUID isAlpha isAlphanumeric isMongoId isHexadecimal isIP isSlug"},
		{Modules: "validator", Names: "isIn", Does: flow.IsAmong, From: "0", Key: "1"},
		{Modules: "validator", Names: "toInt toFloat toBoolean toDate", Does: flow.Drops},
	}}},
	{Name: "uuid.js", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "uuid", Names: "validate", Does: flow.Proves, From: "0", Cleans: flow.EveryHarm},
	}}},
	{Name: "HTML escapers", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "he html-entities entities dompurify isomorphic-dompurify", Does: flow.Passes, From: "0", Cleans: flow.HTML,
			Names: "escape encode encodeHTML escapeUTF8 sanitize"},
		{Names: "escape-html sanitize-html xss serialize-javascript", Does: flow.Passes, From: "0", Cleans: flow.HTML},
		{Modules: anyModule, Names: "escapeHtml sanitizeHtml xss", Does: flow.Passes, From: "0", Cleans: flow.HTML},
	}}},
	{Name: "Markdown renderers", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{ // it escapes nothing
		{Modules: "marked showdown", Names: "marked parse parseInline makeHtml", Does: flow.Passes, From: "0"},
	}}},
	{Name: "sanitize-filename", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		{Names: "sanitize-filename filenamify", Does: flow.Passes, From: "0", Cleans: flow.File},
	}}},
	{Name: "shell-quote", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "shell-quote shescape", Names: "quote quoteAll", Does: flow.Passes, From: "0", Cleans: flow.Exec},
		{Names: "shell-escape", Does: flow.Passes, From: "0", Cleans: flow.Exec},
	}}},
	{Name: "Zod", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		validates("zod", "parse parseAsync", "0", "@", ""),
		validates("zod", "safeParse safeParseAsync", "0", "@", "data"),
	}}},
	{Name: "Joi", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		validates("joi @hapi/joi", "validateAsync", "0", "@", ""),
		validates("joi @hapi/joi", "validate", "0", "@", "value"),
		validates("joi @hapi/joi", "attempt", "0", "1", ""),
	}}},
	{Name: "Yup", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{validates("yup", "validate validateSync", "0", "@", "")}}},
	{Name: "Valibot", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		validates("valibot", "parse parseAsync", "1", "0", ""),
		validates("valibot", "safeParse safeParseAsync", "1", "0", "output"),
	}}},
	{Name: "jsonwebtoken", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "jsonwebtoken jose", Names: "verify jwtVerify sign", Does: flow.Drops},
	}}},
	{Name: "express-validator", Languages: scripts, Flows: &flow.Rules{Models: []flow.Model{
		{Modules: "express-validator", Via: fw.Direct, Names: "validationResult", Does: flow.Drops},
		{Modules: "express-validator", Via: fw.Direct, Names: "matchedData", Does: flow.Passes, From: "0", Cleans: flow.Textual},
	}}},
}

// validates describes the calls of a schema library. No field that it accepts is taken for an operator of a filter.
func validates(modules, names fw.Words, data, schema, under flow.Places) flow.Model {
	return flow.Model{
		Modules: modules, Names: names, Does: flow.Validates, From: data, Key: schema, Into: under, Cleans: flow.Textual,
		Strict: "number int integer bigint boolean bool date datetime enum nativeEnum literal picklist valid oneOf uuid guid cuid cuid2 ulid nanoid " +
			"alphanum token hex ip ipv4 Number parseInt",
		Loose: "string any unknown object record",
	}
}
