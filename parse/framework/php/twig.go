package php

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

var twig = &fw.Framework{
	Name:      "Twig",
	Languages: php,
	Flows:     twigFlows,
	Sinks:     []fw.Sink{{Class: fw.RunsCode, Modules: "Twig", Via: "Environment .", Names: "createTemplate"}},
	Wirings: []fw.Wiring{
		twigTemplates("", fw.End{Mark: ir.RendersTemplate, In: "twig", Key: twigKey("0")}),
		twigTemplates(`Symfony\Bundle\FrameworkBundle\Controller`,
			fw.End{Names: "render renderView renderForm renderBlock renderBlockView stream", Key: twigKey("0 $view")}),
		twigTemplates(`Twig\Environment Twig_Environment Symfony\Component\Templating`,
			fw.End{Names: "render display load resolveTemplate", Via: fw.Direct + " EngineInterface", Key: twigKey("0 $name")}),
		twigTemplates(`Symfony\Bridge\Twig Sensio\Bundle\FrameworkExtraBundle`,
			fw.End{Names: "htmlTemplate textTemplate", Key: twigKey("0")},
			fw.End{Names: "Template", On: fw.OnFunction, Needs: "0 $template", Key: twigKey("0 $template")}),
		twigTemplates(`Slim\Views`, fw.End{Names: "render", Key: twigKey("1")}, fw.End{Names: "fetch", Key: twigKey("0")}),
		twigExtension("Filter", ir.AppliesFilter),
		twigExtension("Function", ir.CallsGlobal),
		twigExtension("Test", ir.AppliesTest),
	},
}

var twigFiles = &fw.Templates{Languages: "twig", Names: manifest.TemplateNames}

func twigTemplates(modules fw.Words, asks ...fw.End) fw.Wiring {
	return fw.Wiring{Via: fw.Template, Channel: "Twig template", Modules: modules, Templates: twigFiles, Asks: asks}
}

// twigKey also reads "@Blog/post.html.twig", which the application may have a copy of, and "BlogBundle:Post:show.html.twig".
func twigKey(slot fw.Slot) fw.Key {
	return fw.Key{Text: slot, Seek: func(name string, _ fw.Place) []string {
		if space, rest, _ := strings.Cut(name, "/"); strings.HasPrefix(space, "@") && !strings.HasPrefix(space, "@!") {
			return []string{"bundles/" + space[1:] + "Bundle/" + rest, rest}
		}
		return []string{manifest.WithoutNamespace(name)}
	}}
}

func twigExtension(kind fw.Words, mark ir.MarkKind) fw.Wiring {
	name := fw.Key{Text: "0 $name"}
	return fw.Wiring{
		Via: fw.Template, Channel: "Twig " + strings.ToLower(string(kind)), Modules: "Twig Twig_" + kind + " Twig_Simple" + kind,
		Offers: []fw.End{
			{Names: "Twig" + kind + " Twig_" + kind + " Twig_Simple" + kind, Key: name, Target: "1 $callable"},
			{Names: "AsTwig" + kind, On: fw.OnFunction, Key: name},
		},
		Asks: []fw.End{{Mark: mark, In: "twig", Key: fw.Key{Text: "0"}}},
	}
}
