package diagrams_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func TestServices(t *testing.T) {
	d := tooltest.NewDesk(t)
	d.Sh(`mkdir web api worker kit idle
echo 'export const load = () => fetch("/orders")' >web/a.js
cat >api/app.py <<E
import requests, kit
from flask import Flask
from kafka import KafkaProducer
app = Flask(__name__)
@app.get("/orders")
def orders():
    KafkaProducer().send("placed", kit.pack())
    requests.post("https://pay.example.com/charge")
def load(url): requests.get(url)
E
printf 'import app\ndef test_load(): app.load("https://fake.example.com/a")\n' >api/test_app.py
cat >worker/job.py <<E
from kafka import KafkaConsumer
def consume():
    for message in KafkaConsumer("placed"): print(message)
E
printf '[project]\nname = "kit"\n' >kit/pyproject.toml
echo 'def pack(): pass' >kit/kit.py
echo 'def nap(): pass' >idle/nap.py`)
	r := d.Open("web")
	for _, name := range []string{"api", "worker", "kit", "idle"} {
		r.Ask("open_repository", "repo_path="+d.Dir+"/"+name)
	}
	p := draw(t, r, "type=services")
	if p.has("web > api HTTP GET /orders", "api > worker queue placed", "api > kit imports, in 1 module", "api > pay.example.com 1 request", "api|python|1 route|1 untraced call", "idle|python"); len(p.arrows) != 4 {
		t.Errorf("got %q", p.arrows)
	}
	draw(t, d.Open("."), "type=services").has("web/ > api/ HTTP GET /orders", "!idle")
}

// service is the files of one in Flask, which serves /NAME and requests some addresses.
func service(folder, name string, addresses ...string) string {
	text := fmt.Sprintf("-- %s%s/requirements.txt --\n-- %[1]s%[2]s/%[2]s.py --\nimport requests\nfrom flask import Flask\napp = Flask(__name__)\n@app.get('/%[2]s')\ndef serve():\n    pass\n", folder, name)
	for _, address := range addresses {
		text += fmt.Sprintf("    requests.get(%q)\n", address)
	}
	return text
}

func TestManifestsTellWhichFoldersAreServices(t *testing.T) {
	hosts := []string{"http://stock/stock", "http://mail:8080/unknown", "http://localhost:9/x"}
	for i := range 6 {
		hosts = append(hosts, fmt.Sprintf("https://h%d.example.com/", i))
	}
	p := draw(t, openText(t, service("src/", "shop", hosts...)+service("src/", "stock")+service("src/", "mail")+`
-- src/stock/a/package.json --
-- src/stock/a/a.js --
export const a = 1
-- src/stock/b/package.json --
-- src/stock/b/b.js --
export const b = 1
-- src/stock/c.js --
export const c = 1
`), "type=services")
	p.has("shop/ > stock/ HTTP GET /stock", "shop/ > mail/ HTTP GET /unknown", "shop/|python|1 route|1 untraced call", "stock/|python|1 route",
		"shop/ > h0.example.com 6 requests", "h0.example.com|h1.example.com|h2.example.com|h3.example.com|and 2 more hosts", "!localhost", "!a/")
	p.says("Services under src/")

	monolith := strings.ReplaceAll(service("src/", "shop")+service("src/", "stock"), "requirements.txt", "notes.txt")
	draw(t, openText(t, monolith), "type=services").has("src/|python|2 routes")
}

func TestALargeSystemKeepsEveryTieOfWhatItDraws(t *testing.T) {
	const services = 24
	var all []string
	archive := ""
	for i := range services {
		var called []string
		for next := i + 1; next < min(services, i+3); next++ {
			called = append(called, fmt.Sprintf("/s%d", next))
		}
		archive, all = archive+service("", fmt.Sprint("s", i), called...), append(all, fmt.Sprintf("/s%d", i))
	}
	r := openText(t, archive+service("", "gate", all...))
	p := draw(t, r, "type=services")
	p.has("gate/|python|1 route|HTTP to 24 services", "s10/ > s11/ 1", "!gate/ >")
	p.says("most tied of 25 services", "24 arrows", "more ties", "Each arrow is HTTP")
	for i := range services {
		for next := i + 1; next < i+3; next++ {
			if strings.Contains(p.source, fmt.Sprintf(`"s%d/<`, i)) && strings.Contains(p.source, fmt.Sprintf(`"s%d/<`, next)) {
				p.has(fmt.Sprintf("s%d/ > s%d/ 1", i, next))
			}
		}
	}
	if p = draw(t, r, "type=services", "max_nodes=41"); len(p.arrows) != 3*services-3 {
		t.Errorf("with room there are %d arrows", len(p.arrows))
	}
	if p = draw(t, r, "type=services", "path=s20"); len(p.arrows) != 5 {
		t.Errorf("got %q", p.arrows)
	}
	p.has("gate/ > s20/ HTTP GET /s20", "s20/ > s22/ HTTP GET /s22")
}
