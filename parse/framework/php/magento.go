package php

import (
	"cmp"
	"encoding/xml"
	"path"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

var magento = &fw.Framework{
	Name:      "Magento",
	Languages: php,
	Manifests: []fw.Manifest{
		{Is: inEtc("routes.xml"), Read: frontRoutes, Faults: xmlFaults},
		{Is: inEtc("webapi.xml"), Read: webAPIRoutes, Faults: xmlFaults},
		{Is: inEtc("*.graphqls"), Read: resolvers},
	},
}

func inEtc(names fw.Words) func(string) bool {
	return func(file string) bool {
		return (strings.HasPrefix(file, "etc/") || strings.Contains(file, "/etc/")) && names.Matches(path.Base(file))
	}
}

// frontRoutes lists the `execute` of each class in a module's Controller folder. With
//
//	<router><route id="shop" frontName="store"/></router>
//
// in etc/frontend/routes.xml, Controller/Cart/Item/Add.php serves store/cart_item/add. The
// routes in etc/adminhtml are those of Controller/Adminhtml.
func frontRoutes(file fw.File) []fw.Listing {
	var table struct {
		Fronts []struct {
			ID   string `xml:"id,attr"`
			Name string `xml:"frontName,attr"`
		} `xml:"router>route"`
	}
	if xml.Unmarshal(file.Content, &table) != nil {
		return nil
	}
	module, area, _ := strings.Cut("/"+file.Path, "/etc/")
	controllers := strings.TrimPrefix(module+"/Controller/", "/")
	var routes []fw.Listing
	for source := range file.Sources(controllers) {
		action, admin := strings.CutPrefix(source[len(controllers):], "Adminhtml/")
		if admin != strings.HasPrefix(area, "adminhtml/") {
			continue
		}
		folder, name := path.Split(strings.ToLower(strings.TrimSuffix(action, ".php")))
		for _, front := range table.Fronts {
			routes = append(routes, fw.Listing{
				Path:    path.Join(cmp.Or(front.Name, front.ID), strings.ReplaceAll(strings.TrimSuffix(folder, "/"), "/", "_"), name),
				Handler: fw.Handler{Kind: fw.InFile, Name: source, Member: "execute"},
			})
		}
	}
	return routes
}

// webAPIRoutes reads
//
//	<route url="/V1/carts" method="GET"><service class="Shop\Api\Carts" method="list"/></route>
func webAPIRoutes(file fw.File) []fw.Listing {
	var table struct {
		Routes []struct {
			URL     string `xml:"url,attr"`
			Method  string `xml:"method,attr"`
			Service struct {
				Class  string `xml:"class,attr"`
				Method string `xml:"method,attr"`
			} `xml:"service"`
		} `xml:"route"`
	}
	if xml.Unmarshal(file.Content, &table) != nil {
		return nil
	}
	var routes []fw.Listing
	for _, r := range table.Routes {
		routes = append(routes, fw.Listing{Path: r.URL, Methods: methodsIn(r.Method), Handler: fw.Handler{Kind: fw.InClass, Name: r.Service.Class, Member: r.Service.Method}})
	}
	return routes
}

// resolvers reads
//
//	cart: Cart @resolver(class: "Shop\\Resolver\\Cart")
func resolvers(file fw.File) []fw.Listing {
	var found []fw.Listing
	for _, rest := range strings.Split(string(file.Content), "@resolver")[1:] {
		if quoted := strings.SplitN(rest, `"`, 3); len(quoted) == 3 {
			found = append(found, fw.Listing{What: "GraphQL resolver", Handler: fw.Handler{Kind: fw.InClass, Name: quoted[1], Member: "resolve"}})
		}
	}
	return found
}
