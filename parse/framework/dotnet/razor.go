package dotnet

import (
	"path"
	"regexp"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

const pageHandlers fw.Words = "OnGet* OnPost* OnPut* OnPatch* OnDelete* OnHead*"

const partials fw.Words = "Partial PartialAsync RenderPartial RenderPartialAsync"

var razorPages = &fw.Framework{
	Name:      "Razor Pages",
	Languages: csharp,
	Prelude: `
-- Microsoft.AspNetCore.Mvc.Rendering.cs --
interface IHtmlHelper<T> {
  object DisplayFor(Func<T, object> f, params object[] a); object DisplayNameFor(Func<T, object> f); object DisplayTextFor(Func<T, object> f); object EditorFor(Func<T, object> f, params object[] a);
  object LabelFor(Func<T, object> f, params object[] a); object TextBoxFor(Func<T, object> f, params object[] a); object TextAreaFor(Func<T, object> f, params object[] a); object HiddenFor(Func<T, object> f, params object[] a);
  object PasswordFor(Func<T, object> f, params object[] a); object CheckBoxFor(Func<T, object> f, params object[] a); object RadioButtonFor(Func<T, object> f, params object[] a); object DropDownListFor(Func<T, object> f, params object[] a);
  object ListBoxFor(Func<T, object> f, params object[] a); object ValidationMessageFor(Func<T, object> f, params object[] a); object IdFor(Func<T, object> f); object NameFor(Func<T, object> f); object ValueFor(Func<T, object> f, params object[] a);
}
`,
	Declarations: []fw.Declaration{{What: "handler", Bases: "PageModel", Names: pageHandlers, Exported: true}},
	Wirings: []fw.Wiring{
		{
			Via: fw.Template, Channel: "Razor view",
			Modules:   "Html Controller PageModel ViewComponent Microsoft.AspNetCore.Mvc System.Web.Mvc",
			Templates: &fw.Templates{Languages: "razor", Names: razorNames, Implied: pageRenderer},
			Asks: []fw.End{
				{Mark: ir.RendersTemplate, Key: fw.Key{Text: "0", Seek: razorViews}},
				{Names: partials, Key: fw.Key{Text: "0 partialViewName viewName", Seek: razorViews}},
				{Names: "View PartialView", Key: fw.Key{Text: "viewName " + fw.LeadingText, Default: ownView, Seek: razorViews}},
			},
		},
		{
			Via: fw.Template, Channel: "Razor tag", Modules: "Component Controller PageModel Microsoft.AspNetCore.Mvc Microsoft.AspNetCore.Razor HtmlTargetElement",
			Offers: []fw.End{
				{Declared: fw.Declared{Names: "Invoke InvokeAsync", Bases: "ViewComponent"}, Key: fw.Key{Default: ownTag, Spell: viewComponentTag}},
				{Declared: fw.Declared{Names: tagMethods, Bases: "TagHelper"}, Key: fw.Key{Default: ownTag, Spell: kebab}},
				{Names: "HtmlTargetElement HtmlTargetElementAttribute", On: fw.OnClass, Needs: "0", Key: fw.Key{Text: "0"}, Members: tagMethods},
			},
			Asks: []fw.End{
				{Mark: ir.UsesTag, Key: fw.Key{Text: "0"}},
				{Names: "InvokeAsync", Via: fw.Direct + " IViewComponentHelper", Needs: "0", Key: fw.Key{Text: fw.FirstClass + " 0", Spell: viewComponentTag}},
				{Names: "ViewComponent", Needs: "0", Key: fw.Key{Text: fw.FirstClass + " 0", Spell: viewComponentTag}},
			},
		},
	},
}

const tagMethods fw.Words = "Process ProcessAsync"

// razorNames has a view's whole path after a slash, and its paths from Views and Pages.
func razorNames(file string) []string {
	stem, isView := strings.CutSuffix("/"+file, ".cshtml")
	if !isView {
		return nil
	}
	names := []string{stem}
	for _, folder := range [...]string{"/Views/", "/Pages/"} {
		if i := strings.LastIndex(stem, folder); i >= 0 {
			names = append(names, strings.ToLower(stem[i+len(folder):]))
		}
	}
	return names
}

// ownView names the view of `return View()`.
func ownView(_, member string) string {
	member, _, _ = strings.Cut(member, "(")
	if name := strings.TrimSuffix(member[strings.LastIndexByte(member, '.')+1:], "Async"); name != "Invoke" {
		return name
	}
	return "Components/" + strings.TrimSuffix(ownTag("", member), "ViewComponent") + "/Default"
}

// razorViews lists where a view is sought from a controller, a view component or another view.
func razorViews(name string, at fw.Place) (names []string) {
	name = strings.TrimSuffix(name, ".cshtml")
	rooted, isRooted := strings.CutPrefix(strings.TrimPrefix(name, "~"), "/")
	if isRooted || strings.HasSuffix(at[0], ".cshtml") || strings.HasSuffix(at[0], ".cshtml.cs") {
		for folder := range manifest.Upward(path.Dir(at[0])) {
			names = append(names, path.Join("/", folder, rooted))
		}
	}
	class := strings.ToLower(path.Base(manifest.Stem(at[0])))
	own := strings.TrimSuffix(class, "controller")
	if isRooted || name == "_ViewStart" {
		return names
	} else if name = strings.ToLower(name); own == class && !strings.Contains(name, "/") && strings.HasSuffix(at[0], ".cs") && !strings.HasSuffix(at[0], ".cshtml.cs") {
		name = path.Join("components", strings.TrimSuffix(class, "viewcomponent"), name)
	}
	return append(names, path.Join(own, name), path.Join("shared", name))
}

func pageRenderer(file string) fw.Renderer {
	return fw.Renderer{Files: []string{file + ".cs"}, Method: pageHandlers}
}

// ownTag gives "Email" for EmailTagHelper.Process.
func ownTag(_, member string) string {
	member, _, _ = strings.Cut(member, "(")
	class := member[:max(0, strings.LastIndexByte(member, '.'))]
	return strings.TrimSuffix(class[strings.LastIndexByte(class, '.')+1:], "TagHelper")
}

func viewComponentTag(name string) string {
	return "vc:" + kebab(strings.TrimSuffix(name[strings.LastIndexAny(name, "."+fw.ClassPrefix)+1:], "ViewComponent"))
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func kebab(name string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "$1-$2")) }
