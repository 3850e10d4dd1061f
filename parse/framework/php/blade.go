package php

import (
	"regexp"
	"slices"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

const (
	viewFactories fw.Words = `view View Illuminate\Support\Facades\View Illuminate\View\Factory Illuminate\Contracts\View\Factory`
	mailMessages  fw.Words = `Illuminate\Mail Illuminate\Notifications\Messages`
)

var blade = &fw.Framework{
	Name:      "Blade",
	Languages: php,
	Flows:     bladeFlows,
	Macros: slices.Concat(
		fw.Words("view markdown loadView renderEach "+ir.RendersTemplate.AsCallee()).Are(ir.MacroRule{Effect: ir.GivesVariables, Word: viewGiven}),
		fw.Words("render build content").Are(ir.MacroRule{Effect: ir.GivesMembers}),
		[]ir.MacroRule{
			{Name: "make", Receiver: "View", Effect: ir.GivesVariables, Word: viewGiven},
			{Name: "make", Receiver: "view", Effect: ir.GivesVariables, Word: viewGiven},
			{Name: "Content", Effect: ir.GivesVariables, Word: viewGiven},
			{Name: "with", Receiver: "$view", Effect: ir.AddsVariables}, // in a composer
			{Name: "with", Effect: ir.AddsVariables},
			{Name: "share", Receiver: "View", Effect: ir.AddsVariables},
			{Name: "share", Receiver: "view", Effect: ir.AddsVariables},
			{Name: ir.UsesTag.AsCallee(), Effect: ir.GivesVariables, Word: componentGiven},
		},
	),
	Wirings: []fw.Wiring{
		bladeViews("",
			fw.End{Mark: ir.RendersTemplate, In: "blade", Key: viewKey("0")},
			fw.End{Mark: ir.UsesTag, In: "blade", Key: fw.Key{Text: "0", Seek: bladeTag}}),
		bladeViews(viewFactories, showsView("view make first renderEach", "0 $view"), showsView("renderWhen renderUnless", "1 $view"),
			fw.End{Names: "composer creator", Attaches: true, Key: viewKey("0"), Target: "1", Members: "compose create"}),
		bladeViews(`response Response Illuminate\Support\Facades\Response Illuminate\Contracts\Routing Illuminate\Routing\ResponseFactory`, showsView("view", "0 $view")),
		bladeViews(`Route Illuminate\Support\Facades\Route`, showsView("view", "1 $view")),
		bladeViews(mailMessages, showsView("view markdown text", "0 $view"), showsView("Content", "0 $view $html $markdown"), showsView("Content", "$text")),
		bladeViews(`Mail Illuminate\Support\Facades\Mail`, fw.End{Names: "send", Via: fw.Direct, Needs: "2", Key: viewKey("0")}),
		bladeViews(`PDF Pdf Barryvdh`, showsView("loadView", "0")),
		{
			Via: fw.Template, Channel: bladeChannel, Modules: `Blade Illuminate\Support\Facades\Blade Illuminate\View\Compilers`,
			Offers: []fw.End{
				{Names: "directive if", Key: prefixed("@", "0"), Target: "1"},
				{Names: "component", Key: prefixed("x-", fw.FirstText), Target: "0+", Members: componentMethods},
				componentClass("x-", "View.Components", componentMethods),
				componentClass("livewire:", "Livewire", "mount boot render"),
			},
		},
		{
			Via: fw.Template, Channel: bladeChannel, Modules: "Livewire",
			Offers: []fw.End{{Names: "component", Key: prefixed("livewire:", "0"), Target: "1", Members: "mount boot render"}},
		},
	},
}

const (
	bladeChannel              = "Blade view"
	componentMethods fw.Words = "__construct render shouldRender"
)

var bladeFiles = &fw.Templates{Languages: "blade", Names: func(file string) []string {
	return manifest.TemplateNames(file[:len(file)-len(".blade.php")])
}}

func bladeViews(modules fw.Words, asks ...fw.End) fw.Wiring {
	return fw.Wiring{Via: fw.Template, Channel: bladeChannel, Modules: modules, Templates: bladeFiles, Asks: asks}
}

func showsView(names fw.Words, slot fw.Slot) fw.End {
	return fw.End{Names: names, Needs: slot, Key: viewKey(slot)}
}

func viewKey(slot fw.Slot) fw.Key {
	return fw.Key{Text: slot, Seek: func(name string, _ fw.Place) []string { return viewPaths(name) }}
}

// viewPaths reads "trips.show", and "billing::invoice", which the application may have a copy of.
func viewPaths(name string) []string {
	name = strings.ReplaceAll(name, ".", "/")
	if pack, rest, ok := strings.Cut(name, "::"); ok {
		return []string{"vendor/" + pack + "/" + rest, rest}
	}
	return []string{name}
}

func viewGiven(first string, named ir.Named) string {
	for _, key := range [...]string{"$view", "$markdown", "$html"} {
		if text, ok := named(key); ok {
			first = text
		}
	}
	paths := viewPaths(first)
	return paths[len(paths)-1]
}

func componentGiven(tag string, _ ir.Named) string {
	if paths := bladeTag(tag, nil); strings.HasPrefix(tag, "x-") {
		return paths[1]
	}
	return ""
}

// bladeTag lists what a tag or a directive may mean: a class or a function, and else a view.
func bladeTag(tag string, _ fw.Place) []string {
	if name, ok := strings.CutPrefix(tag, "livewire:"); ok {
		return []string{tag, "livewire:" + kebab(name), "livewire/" + strings.ReplaceAll(name, ".", "/")}
	}
	name, ok := strings.CutPrefix(tag, "x-")
	if !ok {
		return []string{tag}
	}
	if _, rest, ok := strings.Cut(name, "::"); ok {
		name = rest
	}
	last := name[strings.LastIndexByte(name, '.')+1:]
	view := "components/" + strings.ReplaceAll(name, ".", "/")
	return []string{tag, view, "x-" + name + "." + last, view + "/index", view + "/" + last}
}

func prefixed(prefix string, slot fw.Slot) fw.Key {
	return fw.Key{Text: slot, Spell: func(name string) string { return prefix + name }}
}

// componentClass offers some methods of App\View\Components\Forms\DatePicker as "x-forms.date-picker".
func componentClass(prefix, folder string, methods fw.Words) fw.End {
	return fw.End{
		Declared: fw.Declared{Names: methods, Under: fw.Words(strings.ReplaceAll(folder, ".", "/"))},
		Key: fw.Key{Default: func(module, _ string) string {
			_, name, _ := strings.Cut("."+module, "."+folder+".")
			return prefix + kebab(name)
		}},
	}
}

var wordStart = regexp.MustCompile(`([^.])([A-Z])`)

func kebab(name string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "$1-$2")) }
