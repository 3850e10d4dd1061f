package python

import (
	"path"
	"slices"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

var templates = []*fw.Framework{
	{
		Name: "Jinja", Languages: python, Flows: jinjaFlows, Wirings: slices.Concat(rendering, extensions),
		Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "jinja2", Names: "from_string Template"}},
	},
	{Name: "Mako", Languages: python, Flows: makoFlows, Sinks: []fw.Sink{{Class: fw.RunsCode, Modules: "mako.template", Names: "Template"}}},
}

var loaded = &fw.Templates{Languages: "jinja", Names: manifest.TemplateNames}

func renders(modules, makers fw.Words, asks ...fw.End) fw.Wiring {
	return fw.Wiring{Via: fw.Template, Channel: "Jinja template", Modules: modules, Makers: makers, Templates: loaded, Asks: asks}
}

// byName asks for the template that a slot names.
func byName(names fw.Words, slot fw.Slot) fw.End {
	return fw.End{Names: names, Key: fw.Key{Text: slot, Seek: relativeName}}
}

// relativeName reads `{% include "./row.html" %}`.
func relativeName(name string, at fw.Place) []string {
	if !strings.HasPrefix(name, "./") && !strings.HasPrefix(name, "../") {
		return []string{strings.TrimPrefix(name, "/")}
	}
	return manifest.TemplateNames(path.Join(path.Dir(at[0]), name))
}

const getters fw.Words = "get_template select_template get_or_select_template"

var rendersGotten = fw.End{Names: "render render_async stream generate", Via: getters, On: fw.InCall, Key: fw.Key{Object: fw.Receiver}}

var rendering = []fw.Wiring{
	renders("", "", fw.End{Mark: ir.RendersTemplate, Key: fw.Key{Text: "0", Seek: relativeName}}),
	renders("django.shortcuts", "", byName("render", "1 template_name"), byName("render_to_response", "0 template_name")),
	renders("django.template", getters,
		byName("render_to_string "+getters, "0 template_name template_name_list"), rendersGotten,
		byName("TemplateResponse", "1 template"), byName("SimpleTemplateResponse", "0 template"),
		fw.End{Names: "inclusion_tag", On: fw.OnFunction, Key: fw.Key{Text: "0 filename"}}),
	renders("django", "",
		fw.End{Names: "as_view", Needs: "template_name", Key: fw.Key{Text: "template_name"}},
		fw.End{
			Fields: "template_name email_template_name subject_template_name html_email_template_name option_template_name " +
				"change_form_template change_list_template add_form_template delete_confirmation_template",
			Callers: "get post form_valid form_invalid render_to_response", Key: fw.Key{Text: "0"},
		}),
	renders("flask quart", "", byName("render_template stream_template get_template_attribute", "0 template_name_or_list template_name")),
	renders(engines, getters, byName(getters, "0 name names template_name_or_list"), rendersGotten, byName("TemplateResponse", "name "+fw.FirstText)),
	renders("aiohttp_jinja2", "", byName("render_template render_string render_template_async", "0 template_name"),
		fw.End{Names: "template", On: fw.OnDeclaration, Key: fw.Key{Text: "0 template_name"}}),
}

// engines are the modules whose values lead to a Jinja environment.
const engines fw.Words = "jinja2 flask quart starlette.templating fastapi.templating aiohttp_jinja2"

var extensions = []fw.Wiring{
	registers("Jinja filter", ir.AppliesFilter, "filter", "filters"),
	registers("Jinja test", ir.AppliesTest, "test", "tests"),
	registers("Jinja global", ir.CallsGlobal, "global", "globals"),
	{
		Via: fw.Template, Channel: "Jinja filter", Modules: "django.template", Library: tagLibrary,
		Offers: named("filter", "filter", "name "+fw.FirstText, "filter_func last"),
	},
	{
		Via: fw.Template, Channel: "Django tag", Modules: "django.template", Library: tagLibrary,
		Offers: slices.Concat(named("tag", "tag", "name "+fw.FirstText, "compile_function last"),
			named("simple_tag simple_block_tag inclusion_tag", "simple_tag simple_block_tag", "name", "0 func")),
		Asks: []fw.End{{Mark: ir.UsesTag, Key: fw.Key{Text: "0"}}},
	},
}

// registers describes one of the three mappings of a Jinja environment, and Flask's ways to add to it.
func registers(channel string, mark ir.MarkKind, kind, mapping fw.Words) fw.Wiring {
	ends := named("template_"+kind+" app_template_"+kind, "add_template_"+kind+" add_app_template_"+kind, "name "+fw.FirstText, "0 f")
	return fw.Wiring{
		Via: fw.Template, Channel: channel, Modules: engines, Asks: []fw.End{{Mark: mark, Key: fw.Key{Text: "0"}}},
		Offers: append(ends, fw.End{Names: fw.SetItem + " setdefault", Via: mapping, Key: fw.Key{Text: "0"}, Target: "1"},
			fw.End{Names: "update", Via: mapping, Table: true}),
	}
}

// named offers a function under the name that a decorator or a call gives it, or else its own.
func named(decorators, calls fw.Words, name, target fw.Slot) []fw.End {
	key := fw.Key{Text: name, Default: func(_, name string) string { return name[strings.LastIndexByte(name, '.')+1:] }}
	return []fw.End{{Names: decorators, On: fw.OnFunction, Key: key}, {Names: calls, On: fw.InCall, Key: key, Target: target}}
}

// tagLibrary returns what `{% load %}` calls a file. One that lies elsewhere is a builtin.
func tagLibrary(file string) string {
	_, name, _ := strings.Cut("/"+file, "/templatetags/")
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(name, ".py"), "/__init__"), "/", ".")
}
