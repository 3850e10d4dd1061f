package surface

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/trailmark-mcp/trailmark/graph"
)

// phpTables reads the files in which Symfony and Magento list their handlers by name.
type phpTables struct {
	*detector
	classes map[string][]graph.NodeID // by the last segment of their names
	file    string
}

// readPHPRoutes lists the routes in such files. One that cannot be parsed has none.
func (d *detector) readPHPRoutes(manifests map[string][]byte) {
	t := phpTables{detector: d}
	for _, t.file = range slices.Sorted(maps.Keys(manifests)) {
		switch content := manifests[t.file]; path.Ext(t.file) {
		case ".yaml", ".yml":
			t.readYAML(content)
		case ".xml":
			t.readXML(content)
		case ".graphqls":
			for _, rest := range strings.Split(string(content), "@resolver")[1:] {
				if quoted := strings.SplitN(rest, `"`, 3); len(quoted) == 3 {
					for _, n := range t.methods(strings.ReplaceAll(quoted[1], `\\`, `\`), "resolve") {
						d.add(byManifest, network, graph.Entrypoint{Node: n, Framework: "Magento", Description: "Magento GraphQL resolver"})
					}
				}
			}
		}
	}
}

// methods returns what runs for a method of a class. The class is the one whose path ends
// most like its name, as autoloaders have it.
func (t *phpTables) methods(class, name string) []graph.NodeID {
	if t.classes == nil {
		t.classes = map[string][]graph.NodeID{}
		for _, s := range t.sources {
			for n := s.module + 1; n < s.end && s.rules == &phpRules; n++ {
				if t.isType(n) {
					t.classes[t.Nodes[n].Name] = append(t.classes[t.Nodes[n].Name], n)
				}
			}
		}
	}
	segments := strings.Split(strings.Trim(class, `\`), `\`)
	var found []graph.NodeID
	best := max(1, min(2, len(segments)-1)) // the first segment often stands for a folder such as src
	for _, c := range t.classes[segments[len(segments)-1]] {
		folders, shared := strings.Split(t.Nodes[c].File, "/"), 1
		for shared < min(len(folders), len(segments)) && folders[len(folders)-1-shared] == segments[len(segments)-1-shared] {
			shared++
		}
		if shared > best {
			best, found = shared, nil
		}
		for _, m := range t.methodsOf(c) {
			if shared == best && strings.EqualFold(t.Nodes[m].Name, name) {
				found = append(found, t.implementations(m)...)
			}
		}
	}
	return found
}

func (t *phpTables) list(framework, route, verbs string, handlers []graph.NodeID) {
	methods := strings.FieldsFunc(strings.ToUpper(verbs), func(c rune) bool { return c < 'A' || c > 'Z' })
	if len(methods) == 0 {
		methods = []string{anyMethod}
	}
	e := graph.Entrypoint{Framework: framework, Path: shown(route)}
	for _, e.Node = range handlers {
		for _, e.Method = range methods {
			e.Description = framework + " route " + e.Method + " " + e.Path + ", in " + t.file
			t.add(byUse, network, e)
		}
	}
}

// listSymfony takes a controller written `Class::method`, or an invokable class.
func (t *phpTables) listSymfony(route, verbs, controller string) {
	if class, method, _ := strings.Cut(strings.TrimSpace(controller), "::"); class != "" {
		t.list("Symfony", route, verbs, t.methods(class, cmp.Or(method, "__invoke")))
	}
}

func (t *phpTables) readYAML(content []byte) {
	var table map[string]yaml.Node
	if !bytes.Contains(content, []byte("controller")) || yaml.Unmarshal(content, &table) != nil {
		return
	}
	scalars := func(n yaml.Node) []string { // one, a list, or one for each locale
		texts := []string{n.Value}
		for i, item := range n.Content {
			if n.Kind != yaml.MappingNode || i%2 == 1 {
				texts = append(texts, item.Value)
			}
		}
		return texts[min(1, len(texts)-1):]
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		var route struct {
			Path, Methods yaml.Node
			Controller    string
			Defaults      struct {
				Controller string `yaml:"_controller"`
			}
		}
		if entry := table[name]; entry.Decode(&route) == nil {
			for _, p := range scalars(route.Path) {
				t.listSymfony(p, strings.Join(scalars(route.Methods), " "), cmp.Or(route.Controller, route.Defaults.Controller))
			}
		}
	}
}

// xmlRoute is a <route> of Symfony, or of Magento's webapi.xml or routes.xml.
type xmlRoute struct {
	Path       string `xml:"path,attr"`
	Methods    string `xml:"methods,attr"`
	Controller string `xml:"controller,attr"`
	Defaults   []struct {
		Key   string `xml:"key,attr"`
		Value string `xml:",chardata"`
	} `xml:"default"`
	URL     string `xml:"url,attr"`
	Method  string `xml:"method,attr"`
	Service struct {
		Class  string `xml:"class,attr"`
		Method string `xml:"method,attr"`
	} `xml:"service"`
	ID        string `xml:"id,attr"`
	FrontName string `xml:"frontName,attr"`
}

func (t *phpTables) readXML(content []byte) {
	var table struct {
		Routes []xmlRoute `xml:"route"`
		Fronts []xmlRoute `xml:"router>route"`
	}
	if xml.Unmarshal(content, &table) != nil {
		return
	}
	for _, r := range table.Routes {
		for _, given := range r.Defaults {
			if given.Key == "_controller" {
				r.Controller = given.Value
			}
		}
		t.listSymfony(r.Path, r.Methods, r.Controller)
		if r.Service.Class != "" {
			t.list("Magento", r.URL, r.Method, t.methods(r.Service.Class, r.Service.Method))
		}
	}
	for _, r := range table.Fronts {
		t.listActions(cmp.Or(r.FrontName, r.ID))
	}
}

// listActions lists the `execute` of each class in the Controller folder of a Magento module.
func (t *phpTables) listActions(front string) {
	module, area, _ := strings.Cut("/"+t.file, "/etc/")
	for _, s := range t.sources {
		action, inside := strings.CutPrefix("/"+t.Nodes[s.module].File, module+"/Controller/")
		action, admin := strings.CutPrefix(action, "Adminhtml/")
		if !inside || admin != strings.HasPrefix(area, "adminhtml/") {
			continue
		}
		folder, name := path.Split(strings.ToLower(strings.TrimSuffix(action, ".php")))
		route := path.Join(front, strings.ReplaceAll(strings.TrimSuffix(folder, "/"), "/", "_"), name)
		for n := s.module + 1; n < s.end; n++ {
			if t.Nodes[n].Name == "execute" && t.Nodes[n].Flags&graph.Abstract == 0 {
				t.list("Magento", route, "", []graph.NodeID{n})
			}
		}
	}
}
