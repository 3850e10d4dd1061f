package export_test

import (
	"fmt"
	"testing"

	"golang.org/x/tools/txtar"
)

func TestDeclaredLinksAreExported(t *testing.T) {
	links := ""
	for _, l := range [][3]string{
		{"publish", "@billing/worker:consume"},
		{"publish", "@billing/Ledger.post"},
		{"publish", "only_here", "target_external = true"},
		{"publish", "@billing/Bank.keep(int)"},
		{"@billing/notify", "main:hear"},
		{"hear", "@mail/consume", `confidence = "uncertain"`},
		{"hear", "consume", "target_external = true"}, // two repositories have it
		{"hear", "@billing/keep"},                     // two overloads
		{"hear", "@billing/dger.post"},
		{"hear", "@absent/only_here"},
		{"hear", "publish"},
	} {
		links += fmt.Sprintf("[[link]]\nsource = %q\ntarget = %q\n%s\n", l[0], l[1], l[2])
	}
	o := unpack(t, txtar.Parse([]byte(`-- orders/.trailmark/links.toml --
`+links+`-- orders/main.py --
from flask import Flask
app = Flask(__name__)
@app.post("/orders")
def place(): publish()
def publish(): ...
def hear(): ...
-- billing/worker.py --
def consume(): ...
def notify(): ...
class Ledger:
    def post(self): ...
class SubLedger:
    def post(self): ...
-- billing/Bank.java --
class Bank { void keep(int a) {} void keep(String a) {} }
-- mail/worker.py --
def consume(): ...
def only_here(): ...
`))).exportAll()
	o.expect(`SELECT source_repo, source, target_repo, target, via FROM links ORDER BY ALL;
SELECT 'unsure', target_repo FROM link_sites WHERE NOT is_sure;
SELECT DISTINCT r.node_id, count(*) FROM link_sites l JOIN reaches r ON r.repo = l.source_repo AND r.name = l.name GROUP BY ALL`, `
billing | worker:notify | orders | main:hear | declared
orders | main:publish | billing | Bank:Bank.keep(int) | declared
orders | main:publish | billing | worker:Ledger.post | declared
orders | main:publish | billing | worker:consume | declared
orders | main:publish | mail | worker:only_here | declared
unsure | mail
main:place | 4`)
}
